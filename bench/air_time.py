"""Air time of downloads, beside nqc's on the same virtual brick"""

import random
import statistics
import struct
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from bench._table import print_table
from rcxc.errors import UserError
from rcxc.formats.lego_image import Chunk, Image, Kind, write_image
from rcxc.targets import find_tool
from rcxhost.flash import Reporter, flash_program, load_firmware
from rcxhost.link.downloads.dialogue import Dialogue
from rcxhost.link.downloads.firmware import install_firmware
from rcxhost.link.downloads.identify import identify
from rcxhost.link.downloads.queries import find_brick
from rcxhost.link.firmware_image import LOAD_ADDRESS, PASSWORD, RELEASES, FirmwareImage
from rcxhost.link.runner import run
from rcxhost.link.towers import Tower
from rcxhost.platforms import Firmware
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.serve import Server

PROGRAM_BYTES, FIRMWARE_BYTES = 1000, 24_944
LOSSES, SEEDS = (0.2, 0.3), 5
NQC_SEEDS = 2  # nqc waits in real time.

CODE = b"\x24\x00\x02\x01\x00" * (PROGRAM_BYTES // 5)
PROGRAM = Image((Chunk(Kind.TASK, 0, CODE),))


def made_up_firmware(kind: Firmware, version: int, size: int) -> bytes:
    """Random bytes with the checksum of a published file, so that the virtual brick answers afterwards."""
    (checksum,) = (key for key, release in RELEASES.items() if release == (kind, version))
    rest = random.Random(0).randbytes(size - len(PASSWORD) - 258)
    missing = (checksum - FirmwareImage(PASSWORD + bytes(258) + rest).checksum) & 0xFFFF
    return PASSWORD + bytes((missing + index) // 258 for index in range(258)) + rest


FIRMWARE = made_up_firmware(Firmware.LEGO, 332, FIRMWARE_BYTES)


def srecords(data: bytes) -> str:
    def record(kind: int, address: int, content: bytes) -> str:
        fields = struct.pack(">BH", len(content) + 3, address) + content
        return f"S{kind}{fields.hex().upper()}{~sum(fields) & 0xFF:02X}\n"

    lines = [record(1, LOAD_ADDRESS + start, data[start : start + 16]) for start in range(0, len(data), 16)]
    return "".join([record(0, 0, b"made-up"), *lines, record(9, LOAD_ADDRESS, b"")])


class Desk:
    """A new brick and tower, with what the download should leave on the brick."""

    def __init__(self, file: Path, loss: float, seed: int, *, real_time: bool) -> None:
        self.is_program = file.suffix == ".rcx"
        self.timeline = Timeline(seed, speed=1.0 if real_time else None)
        self.air = Air(self.timeline, loss, instant=real_time)
        self.brick = Brick(self.air, firmware="lego" if self.is_program else "none")
        self.wire = VirtualTower(self.air)

    @property
    def is_exact(self) -> bool:
        if self.is_program:
            return self.brick.stored_program(0) == PROGRAM
        return self.brick.firmware_image == FIRMWARE


def with_nqc(file: Path, loss: float = 0.0, seed: int = 0) -> Desk:
    desk = Desk(file, loss, seed, real_time=True)
    with Server(desk.timeline) as server:
        port = server.add_pty(desk.wire)
        server.start()
        action = "-d" if desk.is_program else "-firmware"
        subprocess.run(["nqc", "-TRCX2", f"-S{port}", action, file], capture_output=True, timeout=600)
    return desk


def with_ours(file: Path, loss: float = 0.0, seed: int = 0, fast: bool = False) -> Desk:
    desk = Desk(file, loss, seed, real_time=False)
    tower = Tower(desk.wire, desk.timeline)
    with suppress(UserError):
        if desk.is_program:
            flash_program(tower, file.read_bytes())
        else:
            # Below `flash_firmware`, which would remember the made-up file in the user's settings.
            dialogue, reporter = Dialogue(tower.fast_line), Reporter()
            run(tower, find_brick(dialogue), reporter)
            run(tower, identify(dialogue), reporter)
            run(tower, install_firmware(dialogue, load_firmware(file).image, fast), reporter)
    return desk


def air_time(desk: Desk | None) -> str:
    return "no nqc" if desk is None else f"{desk.air.air_time:.1f} s" if desk.is_exact else "failed"


def tally(desks: list[Desk]) -> str:
    return f"{sum(desk.is_exact for desk in desks)} of {len(desks)}" if desks else "no nqc"


def main() -> None:
    has_nqc = find_tool("nqc") is not None
    with tempfile.TemporaryDirectory() as folder:
        program, firmware = Path(folder, "made-up.rcx"), Path(folder, "made-up.lgo")
        program.write_bytes(write_image(PROGRAM))
        firmware.write_text(srecords(FIRMWARE), encoding="ascii")
        titles = {
            program: f"Program, {PROGRAM_BYTES:,} bytes",
            firmware: f"Firmware, {FIRMWARE_BYTES:,} bytes",
        }

        rows = []
        for file, title in titles.items():
            theirs = with_nqc(file) if has_nqc else None
            for fast in (False, True) if file is firmware else (False,):
                ours = with_ours(file, fast=fast)
                ratio = f"{ours.air.air_time / theirs.air.air_time:.2f}" if theirs else ""
                name = f"{title}, --fast" if fast else title
                rows.append((name, air_time(theirs), air_time(ours), ratio, f"{ours.timeline.now():.1f} s"))
        print_table(("Air time", "nqc, normal speed", "Ours", "Ratio", "Ours, waits included"), rows)

        rows = []
        for file, title in titles.items():
            for loss in LOSSES:
                nqc_runs = [with_nqc(file, loss, seed) for seed in range(NQC_SEEDS * has_nqc)]
                our_runs = [with_ours(file, loss, seed) for seed in range(SEEDS)]
                seconds = statistics.mean(desk.timeline.now() for desk in our_runs)
                rows.append((title, f"{loss:.0%}", tally(nqc_runs), tally(our_runs), f"{seconds:.0f} s"))
        print_table(
            ("Download", "Lost each way", "Exact with nqc", "Exact with ours", "Ours, mean time"), rows
        )
