"""Whole commands, start-up included"""

import subprocess
import sys
import tempfile
import time
from statistics import median

from bench._table import print_table
from rcxhost.stock import stock_folder

REPEATS = 7


def wall_seconds(arguments: list[str], folder: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "rcxhost", *arguments], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    print(f"Seconds on the wall clock, the median of {REPEATS} runs.\n")
    bug = str(stock_folder() / "bug.py")
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            [
                f"`rcxpy {verb} bug.py`",
                f"{median(wall_seconds([verb, bug], folder) for _ in range(REPEATS)):.2f}",
            ]
            for verb in ("check", "build")
        ]
    print_table(["Command", "Seconds"], rows)
