"""Telling LEGO's firmware, leJOS, a native program and the bare ROM apart by how they answer."""

import struct

from rcxc.formats import native_image
from rcxc.formats.opcodes import KEY, Op
from rcxhost.link.downloads.dialogue import BrickLostError, Dialogue, Setback, Steps
from rcxhost.link.downloads.lejos import is_lejos
from rcxhost.link.downloads.queries import is_bare_rom, read_battery
from rcxhost.link.firmware_image import BLANK, NATIVE, FirmwareImage, Release
from rcxhost.link.packets import NORMAL
from rcxhost.platforms import Firmware


def read_version(dialogue: Dialogue) -> Steps[Release]:
    """LEGO's firmware gives its version. Both the bare ROM and leJOS give 0, which comes back as leJOS."""
    if dialogue.line != NORMAL:
        return BLANK
    reply = yield from dialogue.probe(bytes([Op.VERSIONS]) + KEY, 9)
    if reply is None:  # A download may work all the same. Only LEGO's kind tells its battery.
        if (yield from read_battery(dialogue)) is not None:
            return Release(Firmware.LEGO, 0)
        if dialogue.has_lost_packets:
            raise Setback("the brick answers only some requests")
        return Release(Firmware.LEJOS, 0)
    if reply[5:7] == native_image.VERSION_MARK[:2]:
        return NATIVE
    major, tens, units = struct.unpack(">HBB", reply[5:])
    version = major * 100 + tens * 10 + units
    return Release(Firmware.LEGO if version else Firmware.LEJOS, version)


def identify(dialogue: Dialogue) -> Steps[Release]:
    release = yield from read_version(dialogue)
    if release.firmware is Firmware.LEJOS and (yield from is_bare_rom(dialogue)):
        return BLANK
    return release


def identify_installed(dialogue: Dialogue, image: FirmwareImage, accepted: bool) -> Steps[Release | None]:
    """What runs after `image` was unlocked, or None if that does not answer. It may delete a program."""
    is_published_lejos = image.release is not None and image.release.firmware is Firmware.LEJOS
    try:
        yield from dialogue.require_brick()
        release = yield from read_version(dialogue)
        if release.firmware in (Firmware.LEGO, Firmware.NATIVE) or (accepted and is_published_lejos):
            return release
        if (yield from is_lejos(dialogue)):
            return release
        return BLANK if (yield from is_bare_rom(dialogue)) else None
    except (Setback, BrickLostError):
        return None
