"""Firmware as the ROM takes it, and the kinds that programs need."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rcxc.formats.lego_image import MAGIC
from rcxc.targets import Target

LOAD_ADDRESS = 0x8000
CHECKED_BYTES = 0xCC00 - LOAD_ADDRESS  # The ROM's checksum covers no more than these.
LARGEST_FIRMWARE = 0x7000
PASSWORD = b"Do you byte, when I knock?"  # LEGO's ROM starts only an image that holds this text.
OLDEST_LEGO_VERSION = 328
UNKNOWN = "an unknown firmware"


class Firmware(StrEnum):
    LEGO = "lego"
    LEJOS = "lejos"
    NONE = "none"

    @classmethod
    def needed_by(cls, target: Target) -> "Firmware":
        return cls.LEJOS if target is Target.LEJOS else cls.LEGO

    @classmethod
    def for_image(cls, image: bytes) -> "Firmware":
        return cls.LEGO if image.startswith(MAGIC) else cls.LEJOS

    @property
    def label(self) -> str:
        return {"lego": "LEGO's firmware", "lejos": "leJOS", "none": "no firmware"}[self]


class Release(NamedTuple):
    firmware: Firmware
    version: int  # 332 is 3.32, and 0 is not known.

    def __str__(self) -> str:
        if not self.version:
            return self.firmware.label
        number = f"{self.version / 100:.2f}"
        return f"{self.firmware.label} {number if self.firmware is Firmware.LEGO else number[:-1]}"

    def runs(self, needed: Firmware) -> bool:
        is_too_old = self.firmware is Firmware.LEGO and 0 < self.version < OLDEST_LEGO_VERSION
        return self.firmware is needed and not is_too_old


RELEASES = {  # By checksum.
    0xC278: Release(Firmware.LEGO, 309),
    0x544C: Release(Firmware.LEGO, 328),
    0x2F8E: Release(Firmware.LEGO, 332),
    0x01F2: Release(Firmware.LEJOS, 210),
    0xEFF8: Release(Firmware.LEJOS, 300),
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
        return RELEASES.get(self.checksum)

    @property
    def label(self) -> str:
        return str(self.release or UNKNOWN)
