"""Firmware as the ROM takes it, and its published releases."""

from dataclasses import dataclass
from typing import NamedTuple

from rcxc.formats import native_image
from rcxhost.platforms import FIRMWARES, SELF_CONTAINED, Firmware

LOAD_ADDRESS = 0x8000
CHECKED_BYTES = 0xCC00 - LOAD_ADDRESS  # The ROM's checksum covers no more than these.
LARGEST_FIRMWARE = native_image.END - LOAD_ADDRESS  # The ROM's variables follow.
PASSWORD = b"Do you byte, when I knock?"  # LEGO's ROM starts only an image that holds this text.
UNKNOWN = "an unknown firmware"


class Release(NamedTuple):
    firmware: Firmware
    version: int  # 332 is 3.32, and 0 is not known.

    def __str__(self) -> str:
        if not self.version:
            return self.firmware.label
        return f"{self.firmware.label} {self.version / 100:.{self.firmware.platform.version_decimals}f}"

    @property
    def is_usable(self) -> bool:
        """Whether it runs our programs. An unknown version is assumed to."""
        return self.firmware in FIRMWARES and not 0 < self.version < self.firmware.platform.oldest_version

    def runs(self, needed: Firmware) -> bool:
        return self.firmware is needed and self.is_usable


BLANK = Release(Firmware.NONE, 0)
NATIVE = Release(SELF_CONTAINED.firmware, 0)
RELEASES = {
    checksum: Release(firmware, version)
    for firmware, platform in FIRMWARES.items()
    for checksum, version in platform.releases.items()
}


@dataclass(frozen=True)
class FirmwareImage:
    data: bytes
    entry: int = LOAD_ADDRESS
    name: str = "the firmware"

    @property
    def checksum(self) -> int:
        return sum(self.data[:CHECKED_BYTES]) & 0xFFFF

    @property
    def release(self) -> Release | None:
        return NATIVE if native_image.is_native(self.data) else RELEASES.get(self.checksum)

    @property
    def label(self) -> str:
        return str(self.release or UNKNOWN)
