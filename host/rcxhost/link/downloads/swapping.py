"""Waiting, with nobody to ask, until one brick has been swapped for another."""

import math
import struct

from rcxc.formats import limits
from rcxc.formats.opcodes import Op, Source
from rcxhost.link.downloads.dialogue import Dialogue, Pause, Steps
from rcxhost.link.downloads.identify import read_version
from rcxhost.link.downloads.queries import SEARCH_PATIENCE, poll
from rcxhost.platforms import FIRMWARES

# Globals outlast switching off, and programs take the first ones first.
STAMP_SLOT = limits.GLOBALS - 1
STAMPED = {firmware for firmware, platform in FIRMWARES.items() if platform.has_variables}
FEWEST_SILENT_PINGS = 8
FALSE_ABSENCE = 1e-7  # The chance that lost packets alone make a brick seem gone.
PING_INTERVAL = 0.1


def stamp(dialogue: Dialogue, value: int) -> Steps[None]:
    yield from dialogue.demand(struct.pack("<BBBh", Op.SET, STAMP_SLOT, Source.CONSTANT, value))


def has_stamp(dialogue: Dialogue, value: int) -> Steps[bool]:
    if (yield from read_version(dialogue)).firmware not in STAMPED:
        return False
    return (yield from poll(dialogue, Source.VARIABLE, STAMP_SLOT)) == value


def has_gone(dialogue: Dialogue) -> Steps[bool]:
    """Whether the brick is silent for longer than this link's losses explain."""
    yield Pause(PING_INTERVAL)
    tries = max(FEWEST_SILENT_PINGS, math.ceil(math.log(FALSE_ABSENCE, dialogue.loss)))
    return not (yield from dialogue.ping(tries, SEARCH_PATIENCE))
