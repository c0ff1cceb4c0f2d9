"""The small firmware that puts a brick's ROM into fast mode."""

from functools import cache
from pathlib import Path

from rcxc.formats.h8.linker import assemble
from rcxhost.link.firmware_image import LOAD_ADDRESS, PASSWORD, FirmwareImage
from rcxhost.link.packets import FAST, FAST_WITH_PARITY, Line

TRIAL_SECONDS = 3  # If the stub hears no packet at the new speed in this time, it goes back to the old one.
ODD_PARITY_FORMAT, NO_PARITY_FORMAT = 0x30, 0x00


@cache
def fast_stub(line: Line) -> FirmwareImage:
    source = Path(__file__).with_suffix(".s").read_text(encoding="utf-8")
    symbols = {
        "FRAME_FORMAT": ODD_PARITY_FORMAT if line.parity else NO_PARITY_FORMAT,
        "TRIAL_TICKS": TRIAL_SECONDS * 100,
    }
    return FirmwareImage(
        assemble(source, LOAD_ADDRESS, symbols).data + PASSWORD + b"\0\0", name="the fast-mode stub"
    )


def stub_line(checksum: int) -> Line | None:
    """The line that the stub with this checksum sets, or None if it is not one of ours."""
    return next((line for line in (FAST, FAST_WITH_PARITY) if fast_stub(line).checksum == checksum), None)
