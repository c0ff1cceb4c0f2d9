"""The speed of the emulated processor

With FIRMWARE naming a folder, it also measures each firmware file there that rcxpy knows.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench._table import print_table
from bench.simulator import PROGRAMS
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.platforms import Firmware
from rcxhost.programs import open_firmware, open_runnable
from rcxhost.sim import Air, Brick, Timeline
from rcxhost.sim.launch import launch

SECONDS = 5
FILES = ("firm0328.lgo", "firm0332.lgo", "lejos.srec")

# Sum 64 words of external RAM through a subroutine, for ever.
BUSY = "79019000 fa40 5506 1a0a 46fa 40f2 6df3 6d13 0930 6d73 5470"
# Sleep, with a tick of 1 ms that pulses a motor and starts a conversion of a sensor.
TICKING = (
    "7fc47270 79008024 6b80fda2 790001f3 6b80ff94 f802 3896 f801 3891 7f907030 0180 40fc"
    "7f917230 6b06fe00 8e60 6b86fe00 fe00 677e 3e80 6b06ffe4 fe22 3ee8 5470"
)
IMAGES = {"A busy loop": BUSY, "A tick of 1 ms, and sleep": TICKING, "A blank brick": ""}


def blank_brick() -> tuple[Timeline, Brick]:
    timeline = Timeline()
    brick = Brick(Air(timeline), firmware=Firmware.NONE)
    noise = timeline.random("light")
    brick.sensors[0].set(lambda: noise.randrange(1024))
    return timeline, brick


def speeds(timeline: Timeline, brick: Brick) -> list[str]:
    """While code is still being translated, and after that."""
    figures = []
    for _ in range(2):
        begin = time.process_time()
        timeline.sleep(SECONDS)
        figures.append(f"{SECONDS / (time.process_time() - begin):.1f}")
    if brick.fault:
        raise brick.fault
    return figures


def firmware_rows(folder: Path) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "busy.py")
        program.write_text(PROGRAMS["busy"], encoding="utf-8")
        for path in (folder / name for name in FILES if (folder / name).exists()):
            image = open_firmware(path)
            if image.release and image.release.firmware.platform.target.is_at_hand:
                timeline, brick = blank_brick()
                launch(brick, open_runnable(program, firmware=image), image)
                yield [f"{image.release}, a busy program", *speeds(timeline, brick)]


def main() -> None:
    rows: list[list[object]] = []
    for name, code in IMAGES.items():
        timeline, brick = blank_brick()
        brick.emulate(FirmwareImage(bytes.fromhex(code)) if code else None)
        rows.append([name, *speeds(timeline, brick)])
    if folder := os.environ.get("FIRMWARE"):
        rows += firmware_rows(Path(folder))
    print("Times real time, by CPU time.\n")
    print_table(["Image", f"First {SECONDS} s", f"Next {SECONDS} s"], rows)
