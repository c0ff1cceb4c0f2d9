"""Somebody else's tower, which begins a firmware download at one of our robots."""

import math
from functools import partial

from rcxc.formats.opcodes import KEY, Op
from rcxhost.link.packets import frame
from rcxhost.platforms import Firmware
from rcxhost.sim.air import LONG_REACH, Air, Station, Transmission
from rcxhost.sim.brick.brick import Brick

RETRY_SECONDS = 0.7


class Stranger(Station):
    """It stands close in front of `victim`, and tells it to erase its firmware until that has happened."""

    is_tower = True

    def __init__(self, air: Air, victim: Brick) -> None:
        super().__init__(air, f"a stranger's tower at {victim.name}", victim.infrared.position)
        self._victim = victim
        self._retries = air.timeline.every(RETRY_SECONDS, self._send)
        self._send()

    def hear(self, transmission: Transmission) -> None:
        """Its owner takes no notice of the game."""

    def leave(self) -> None:
        self._retries.cancel()
        if self in self.air.stations:
            self.air.stations.remove(self)

    def _send(self) -> None:
        victim = self._victim
        if victim.firmware is Firmware.NONE:
            self.leave()
            return
        if victim.is_running and victim.firmware and not victim.firmware.platform.is_interruptible:
            # This firmware leaves every packet to a running program, so only a stopped brick can be erased.
            victim.switch_off()
            victim.switch_on()
        transmission = self._aim(frame(bytes([Op.DELETE_FIRMWARE]) + KEY))
        self.air.timeline.call_at(
            transmission.end - transmission.byte_time / 2, partial(_outshine, transmission)
        )

    def _aim(self, data: bytes) -> Transmission:
        """The other bricks are out of its beam, though it spoils what they are sent meanwhile."""
        others = {
            s: s.position for s in self.air.stations if not s.is_tower and s is not self._victim.infrared
        }
        for station in others:
            station.position = lambda: (-2 * LONG_REACH, 0.0)
        transmission = self.air.send(self, data, self.line, self.line.byte_time)
        for station, position in others.items():
            station.position = position
        return transmission


def _outshine(transmission: Transmission) -> None:
    """From so near it gets through while the game's tower sends, which under `classic` is always."""
    transmission.spoilt_from = math.inf
