"""Where the stock robots and the example game are: inside an installed package, or else in the checkout."""

from pathlib import Path

ROSTER_NAME = "game.toml"


def stock_folder() -> Path:
    return _find("stock_robots", "firmware_src")


def game_template() -> Path:
    return _find("game_template", "examples/race")


def _find(installed: str, in_checkout: str) -> Path:
    package = Path(__file__).parent
    return package / installed if (package / installed).is_dir() else package.parents[1] / in_checkout
