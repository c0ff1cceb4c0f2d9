"""Puts `agent_program.py` on a brick, for whatever firmware that has, and sends it on errands."""

from pathlib import Path

from rcx._errands import Errand
from rcxc.artifact import Artifact
from rcxc.build import Request, build_all
from rcxc.errors import UserError
from rcxc.formats.opcodes import Op
from rcxhost.flash import Reporter, flash_program
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.dialogue import LINK_HINT
from rcxhost.link.downloads.identify import identify
from rcxhost.link.firmware_image import Release
from rcxhost.link.towers import Tower
from rcxhost.platforms import SELF_CONTAINED, Firmware, Platform

PROGRAM = Path(__file__).with_name("agent_program.py")
TRIES = 12
PATIENCE = 0.4
REPLIES = {0x53: 4, 0x5B: 4}  # The opcodes of a packet of three bytes, with its length.


class Agent:
    def __init__(self, tower: Tower, reporter: Reporter, is_rehearsal: bool = False) -> None:
        self._tower, self._reporter, self._is_rehearsal = tower, reporter, is_rehearsal
        self.asked = self.answered = 0

    def find(self) -> Release:
        with Visit(self._tower, self._reporter) as visit:
            visit.find()
            return visit.query(identify)

    def install(self, release: Release) -> Artifact:
        """A blank brick gets it as its firmware. Of several slots it takes the last."""
        platform = platform_for(release)
        [artifact] = build_all([Request(PROGRAM, platform.target)])
        flash_program(
            self._tower, artifact, self._reporter, slot=platform.slots, is_rehearsal=self._is_rehearsal
        )
        return artifact

    def ask(self, errand: Errand) -> int:
        for _ in range(TRIES):
            self.asked += 1
            reply = self._tower.ask(bytes([Op.MESSAGE, errand]), REPLIES, PATIENCE)
            if reply and reply[1] == errand:
                self.answered += 1
                return int.from_bytes(reply[2:])
        raise UserError("the program on the brick does not answer", f"check that it runs; {LINK_HINT}")


def platform_for(release: Release) -> Platform:
    return SELF_CONTAINED if release.firmware is Firmware.NONE else release.firmware.platform


def what_is_replaced(release: Release) -> str:
    slots = platform_for(release).slots
    return f"program {slots}" if slots > 1 else "the program"
