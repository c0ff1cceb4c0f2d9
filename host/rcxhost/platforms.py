"""One row for each target: everything that the host needs to know about it and its firmware.

Other modules ask a row, and never test which target or firmware they have. A row names its code as
`module:attribute`, which is imported on first use, so any module can import this one.
"""

from enum import StrEnum
from importlib import import_module
from typing import Any, NamedTuple

from rcxc.formats.limits import PROGRAMS
from rcxc.formats.native_image import FILE_SIGNATURE
from rcxc.targets import Target


class Firmware(StrEnum):
    """The values are stored in `settings.json`."""

    LEGO = "lego"
    LEJOS = "lejos"
    NATIVE = "native"  # The program itself.
    NONE = "none"  # A blank brick: only the ROM's loader runs.

    @property
    def platform(self) -> "Platform":
        """Its first row, whose target is built when the user names none. A blank brick has no row."""
        return FIRMWARES[self]

    @property
    def label(self) -> str:
        return "no firmware" if self is Firmware.NONE else self.platform.label


class Platform(NamedTuple):
    target: Target
    firmware: Firmware
    label: str  # The firmware's name in messages.
    releases: dict[int, int]  # The published versions (332 is 3.32), by the checksum of their image.
    version_decimals: int
    oldest_version: int  # The oldest that runs our programs.
    published_at: str  # Where a user gets the firmware.
    magic: tuple[bytes, ...]  # The first bytes of a program's image.
    image_check: str  # (image, name): raises `UserError` unless the image is well formed.
    download: str  # A subclass of `rcxhost.flash.programs.Program`.
    virtual_machine: str  # A subclass of the simulator's `System`; with none, the processor is emulated.
    slots: int = 1  # How many programs a brick holds.
    datalog: str = ""  # A query that gives a `Datalog`.
    battery: str = ""  # One that gives millivolts.
    has_variables: bool = False  # That the PC can set and read, which lets it recognise a brick.
    is_slow: bool = False  # A bytecode takes milliseconds, so a game waits longer for replies.
    plays_classic: bool = False  # Whether it can send and receive the packets of the `classic` protocol.
    # Whether the firmware still answers the PC and the Run button while a program runs. If it does not, only
    # On-Off stops a program, or clears a crash.
    is_interruptible: bool = False
    misses_first_packet: bool = False  # After it has been downloaded and unlocked.

    @property
    def is_firmware(self) -> bool:
        """Whether a program's image is the brick's whole firmware."""
        return not self.releases

    @property
    def tool(self) -> str | None:
        """The outside program that the back end runs."""
        return self.target.tool


_DIRECT = Platform(
    Target.DIRECT,
    Firmware.LEGO,
    "LEGO's firmware",
    releases={0xC278: 309, 0x544C: 328, 0x2F8E: 332},
    version_decimals=2,
    oldest_version=328,
    published_at="firm0332.lgo or firm0328.lgo, from the Robotics Invention System 2.0 CD or the firmware "
    "folder of github.com/jverne/nqc",
    magic=(b"RCXI",),
    image_check="rcxc.formats.lego_image:read_image",
    download="rcxhost.flash.lego:LegoProgram",
    virtual_machine="rcxhost.sim.brick.lego.firmware:LegoFirmware",
    slots=PROGRAMS,
    datalog="rcxhost.link.downloads.queries:fetch_datalog",
    battery="rcxhost.link.downloads.queries:read_battery",
    has_variables=True,
    is_slow=True,
    is_interruptible=True,
    misses_first_packet=True,
)
_NQC = _DIRECT._replace(target=Target.NQC)
_LEJOS = Platform(
    Target.LEJOS,
    Firmware.LEJOS,
    "leJOS",
    releases={0x01F2: 210, 0xEFF8: 300},
    version_decimals=1,
    oldest_version=210,
    published_at="lejos.srec, from the bin folder of github.com/BrickBot/leJOS-RCX at the tag v3.0-RC2",
    magic=(b"\xca\xf6", b"\xf6\xca"),  # Its check explains the second, which is made for a PC.
    image_check="rcxc.formats.lejos_image:check_image",
    download="rcxhost.flash.lejos:LejosProgram",
    virtual_machine="rcxhost.sim.brick.lejos.firmware:LejosFirmware",
    plays_classic=True,
)

_NATIVE = Platform(
    Target.NATIVE,
    Firmware.NATIVE,
    "a native program",
    releases={},
    version_decimals=0,
    oldest_version=0,
    published_at="",
    magic=(FILE_SIGNATURE,),
    image_check="rcxhost.flash.native:read_image",
    download="rcxhost.flash.native:NativeProgram",
    virtual_machine="",
    datalog="rcxhost.link.downloads.native:fetch_datalog",
    battery="rcxhost.link.downloads.native:read_battery",
    plays_classic=True,
)

PLATFORMS = {row.target: row for row in (_DIRECT, _NQC, _LEJOS, _NATIVE)}
FIRMWARES: dict[Firmware, Platform] = {}  # The first row of each.
for _row in PLATFORMS.values():
    FIRMWARES.setdefault(_row.firmware, _row)
PUBLISHED = {firmware: row for firmware, row in FIRMWARES.items() if not row.is_firmware}  # Each in a file.
SELF_CONTAINED = _NATIVE  # It needs no tool and no firmware file, and takes every program.
DEFAULT = _DIRECT  # For a lone program. It needs no tool, so it also stands in where a tool is missing.
ROSTER_DEFAULT = _LEJOS


def platform_of_image(image: bytes) -> Platform:
    """An image that no row knows gets the default row, whose check then says what is wrong with it."""
    return next((row for row in FIRMWARES.values() if image.startswith(row.magic)), DEFAULT)


def load(reference: str) -> Any:
    """The code that a row names."""
    module, _, name = reference.partition(":")
    return getattr(import_module(module), name)
