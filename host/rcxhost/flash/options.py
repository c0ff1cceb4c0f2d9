"""What the user has asked of a flash."""

from dataclasses import dataclass

from rcxc.errors import UserError
from rcxhost.flash.firmware_files import FirmwareFile


@dataclass(frozen=True)
class Options:
    slot: int = 1  # As on the display, 1-5.
    firmware: FirmwareFile | None = None  # Installed only where the brick needs it.
    fast: bool = False
    clear: bool = False
    is_rehearsal: bool = False  # The brick is virtual, so no file is written.
    is_attended: bool = False  # A person answers questions, so one may be asked only to save time.
    keeps_firmware: UserError | None = None  # Raised in place of a question whether to replace a working one.
    stamp: int | None = None  # Left on a brick with LEGO's firmware, to know it again.
