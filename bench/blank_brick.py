"""Air time from a blank brick to the stock bug"""

import tempfile
from pathlib import Path

from bench._table import print_table
from bench.air_time import made_up_firmware, srecords
from rcxc.build import build
from rcxc.targets import Target
from rcxhost.flash import Reporter, flash_program, load_firmware
from rcxhost.link.towers import Tower
from rcxhost.platforms import Firmware
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.stock import stock_folder

LEJOS_BYTES = 17_518  # Of version 3.0.


class Agreeing(Reporter):
    def confirm(self, question: str) -> bool:
        return True


def air_time(target: Target, firmware: Path | None = None) -> float:
    timeline = Timeline()
    air = Air(timeline)
    Brick(air, firmware="none")
    file = load_firmware(firmware) if firmware else None
    bug = build(stock_folder() / "bug.py", target)
    flash_program(Tower(VirtualTower(air), timeline), bug, Agreeing(), firmware=file, is_rehearsal=True)
    return air.air_time


def main() -> None:
    if not Target.LEJOS.is_at_hand:
        print("Skipped: this needs javac.")
        return
    with tempfile.TemporaryDirectory() as folder:
        firmware = Path(folder, "made-up.srec")
        firmware.write_text(srecords(made_up_firmware(Firmware.LEJOS, 300, LEJOS_BYTES)), encoding="ascii")
        lejos, native = air_time(Target.LEJOS, firmware), air_time(Target.NATIVE)
    print_table(
        ["leJOS, and the bug's image", "The bug as `native`", "Ratio"],
        [[f"{lejos:.0f} s", f"{native:.0f} s", f"{native / lejos:.2f}"]],
    )
