"""What the user has asked of a flash."""

from dataclasses import dataclass

from rcxc.errors import UserError
from rcxhost.flash.firmware_files import FirmwareFile
from rcxhost.flash.programs import Program
from rcxhost.link.firmware_image import Firmware


@dataclass(frozen=True)
class Options:
    slot: int = 1  # As on the display, 1-5.
    firmware: FirmwareFile | None = None  # Installed only where the brick needs it.
    fast: bool = False
    clear: bool = False
    is_rehearsal: bool = False  # The brick is virtual, so no file is written.
    is_attended: bool = False  # A person answers questions, so one may be asked only to save time.
    stamp: int | None = None  # Left on a brick with LEGO's firmware, to know it again.

    def check(self, program: Program) -> None:
        """Refuse what would have no effect on this program."""
        if program.needs is not Firmware.LEJOS:
            return
        for option, is_given in (("--clear", self.clear), (f"--slot {self.slot}", self.slot != 1)):
            if is_given:
                raise UserError(
                    f"{option} needs LEGO's firmware, and {program.name} is for leJOS, "
                    "which holds one program and no datalog",
                    f"leave {option} out: the new program replaces the old one",
                )
