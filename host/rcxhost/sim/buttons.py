"""Fingers on a brick's buttons, and on the keys of LEGO's remote control."""

from rcx import Button
from rcxc.formats.opcodes import Op
from rcxhost.link.packets import frame
from rcxhost.sim.air import Air
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.timeline import Appointment
from rcxhost.sim.tower import VirtualTower

ON_THE_BRICK = (Button.VIEW, Button.PRGM)
REPEAT_SECONDS = 0.08


class Fingers:
    def __init__(self, air: Air, brick: Brick) -> None:
        self._air, self._brick = air, brick
        self._remote: VirtualTower | None = None
        self._keys = 0
        self._repeat: Appointment | None = None

    def set(self, button: Button, is_down: bool) -> None:
        if button in ON_THE_BRICK:
            self._brick.set_button(button, is_down)
            return
        self._keys = self._keys & ~button.value | button.value * is_down
        if self._repeat is None and self._keys:
            self._send()

    def _send(self) -> None:
        """The remote control repeats its keys while any is down, and then says once that none is."""
        self._remote = self._remote or VirtualTower(self._air)
        self._remote.write(frame(bytes([Op.REMOTE]) + self._keys.to_bytes(2)))
        self._repeat = self._air.timeline.call_later(REPEAT_SECONDS, self._send) if self._keys else None
