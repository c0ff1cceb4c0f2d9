from tests.rcxhost.web.browser import browser, open_page
from tests.rcxhost.web.live import start_game

__all__ = ["browser", "open_page", "start_game"]
