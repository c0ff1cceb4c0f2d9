"""`rcxpy play --mode stockcar`."""

from pathlib import Path

from rcxhost.games import game_of
from rcxhost.games.stockcar.rules import StockCars
from rcxhost.games.stockcar.sim.simulation import StockCarSimulation
from rcxhost.stock import stock_folder

HERE = Path(__file__).parent
GAME = game_of(
    StockCars, stock_folder() / "stockcar.toml", HERE / "sim/ring.toml", StockCarSimulation, HERE / "page"
)
