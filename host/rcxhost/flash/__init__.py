"""Putting programs and firmware on bricks."""

from rcxc.artifact import Artifact
from rcxhost.flash.firmware_files import FirmwareFile, load_firmware
from rcxhost.flash.flasher import Flasher
from rcxhost.flash.options import Options
from rcxhost.flash.programs import Program
from rcxhost.link.runner import Reporter
from rcxhost.link.towers import Tower

__all__ = [
    "FirmwareFile",
    "Flasher",
    "Options",
    "Program",
    "Reporter",
    "flash_firmware",
    "flash_program",
    "load_firmware",
]


def flash_program(
    tower: Tower,
    program: Artifact | bytes,
    reporter: Reporter | None = None,
    *,
    slot: int = 1,
    firmware: FirmwareFile | None = None,
    is_rehearsal: bool = False,
) -> str:
    """Flash a build or an image, and say what the brick now holds. A `UserError` says what state it is in.

    Where the brick lacks the right firmware and the reporter agrees, the given or remembered file is
    installed first.
    """
    checked = Program.from_image(program) if isinstance(program, bytes) else Program.from_artifact(program)
    options = Options(slot, firmware, is_rehearsal=is_rehearsal)
    with Flasher(tower, reporter or Reporter(), options) as flasher:
        return flasher.flash(checked)


def flash_firmware(
    tower: Tower, file: FirmwareFile, reporter: Reporter, *, fast: bool = False, is_rehearsal: bool = False
) -> str:
    """Install firmware. The reporter must agree before anything on the brick is erased."""
    with Flasher(tower, reporter, Options(fast=fast, is_rehearsal=is_rehearsal)) as flasher:
        return flasher.replace_firmware(file)
