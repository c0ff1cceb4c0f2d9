from tests.rcxhost.games.hammer.page.live import start_game

__all__ = ["start_game"]
