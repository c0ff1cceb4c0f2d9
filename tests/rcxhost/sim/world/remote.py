"""A brick with no program, worked by LEGO's direct commands over an air of its own."""

from rcxc.formats.opcodes import TOGGLE
from rcxhost.link.packets import reply_opcode
from rcxhost.link.towers import Tower
from rcxhost.sim import Air, Brick, VirtualTower


class Remote:
    def __init__(self, timeline):
        air = Air(timeline, instant=True)
        self.brick = Brick(air)
        self._tower = Tower(VirtualTower(air, sleep_after=None), timeline)
        self._toggle = 0

    def _ask(self, opcode, *operands, length=1):
        self._toggle ^= TOGGLE
        opcode |= self._toggle
        return self._tower.ask(bytes([opcode, *operands]), {reply_opcode(opcode): length}, 1.0)

    def motors(self, letters, level):
        """Run at a level from -8 to 8, or brake at 0."""
        mask = sum(1 << "ABC".index(letter) for letter in letters)
        if level:
            self._ask(0x13, mask, 2, abs(level) - 1)
            self._ask(0xE1, mask | (0x80 if level > 0 else 0))
        self._ask(0x21, mask | (0x80 if level else 0x40))

    def set_type(self, port, kind):
        self._ask(0x32, port - 1, kind)

    def raw(self, port):
        return int.from_bytes(self._ask(0x12, 12, port - 1, length=3)[1:], "little")

    def value(self, port):
        return int.from_bytes(self._ask(0x12, 9, port - 1, length=3)[1:], "little", signed=True)
