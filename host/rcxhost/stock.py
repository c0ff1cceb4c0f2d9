"""Where the stock robots and their roster are."""

from pathlib import Path

ROSTER_NAME = "game.toml"


def stock_folder() -> Path:
    package = Path(__file__).parent
    installed = package / "stock_robots"
    return installed if installed.is_dir() else package.parents[1] / "firmware_src"
