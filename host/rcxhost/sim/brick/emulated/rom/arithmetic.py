"""The routines that compiled C calls: multiplication, division, and copying and clearing memory.

The times of the 32-bit ones follow from those of leJOS's bytecodes. The others are estimates.
"""

from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.rom.routines import Driver, routine
from rcxhost.sim.brick.h8.memory import SIZE

VECTORS = 0x4A
ENTRIES = (0x0130, 0x014A, 0x01BE, 0x0188, 0x0156, 0x01FE, 0x0306, 0x026E)
COPY_STATES, CLEAR_STATES = 20, 17  # For each byte.


def signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


def _divide(a: int, b: int) -> tuple[int, int]:
    """The quotient, towards zero, and the remainder's magnitude. A zero divisor gives all ones."""
    quotient, remainder = divmod(abs(a), abs(b)) if b else (-1, abs(a))
    return quotient if (a < 0) == (b < 0) else -quotient, remainder


class Arithmetic(Driver):
    """Words: R6 with R5. Long words: R5:R6 with R3:R4, into R5:R6, and the remainder into R3:R4."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self._registers = board.cpu.registers
        board.memory.fill_rom(VECTORS, ENTRIES)

    @routine(0x0130, states=70)
    def multiply(self, a: int) -> int:
        return a * self._registers[5]

    @routine(0x01BE, states=200)
    def divide_unsigned(self, a: int) -> int:
        return _divide(a, self._registers[5])[0]

    @routine(0x014A, states=220)
    def remainder_unsigned(self, a: int) -> int:
        return _divide(a, self._registers[5])[1]

    @routine(0x0156, states=260)
    def divide(self, a: int) -> int:
        return _divide(signed(a, 16), signed(self._registers[5], 16))[0]

    @routine(0x0188, states=260)
    def remainder(self, a: int) -> int:
        remainder = _divide(signed(a, 16), signed(self._registers[5], 16))[1]
        return -remainder if signed(a, 16) < 0 else remainder

    @routine(0x01FE, states=220)
    def multiply_long(self) -> int:
        return self._set_long(5, self._long(5) * self._long(3))

    @routine(0x0306, states=1400)
    def divide_long_unsigned(self) -> int:
        return self._divide_long(self._long(5), self._long(3))

    @routine(0x026E, states=1500)
    def divide_long(self) -> int:
        return self._divide_long(signed(self._long(5), 32), signed(self._long(3), 32))

    @routine(0x042A, states=16)
    def copy(self, r6: int) -> int:
        """From R0 up to R1, to R2. It goes upwards byte by byte, which matters where the two overlap."""
        registers, memory = self._registers, self.memory
        start, destination, length = registers[0], registers[2], (registers[1] - registers[0]) % SIZE
        for offset in range(length):
            memory.set_byte((destination + offset) % SIZE, memory.byte((start + offset) % SIZE))
        registers[0], registers[2] = start + length, destination + length
        self.cpu.spend(COPY_STATES * length)
        return r6

    @routine(0x0436, states=16)
    def clear(self, r6: int) -> int:
        """From R0 up to R1."""
        length = (self._registers[1] - self._registers[0]) % SIZE
        self.memory.write(self._registers[0], bytes(length))
        self.cpu.spend(CLEAR_STATES * length)
        return r6

    def _long(self, high: int) -> int:
        return self._registers[high] << 16 | self._registers[high + 1]

    def _set_long(self, high: int, value: int) -> int:
        self._registers[high], self._registers[high + 1] = value >> 16, value
        return value

    def _divide_long(self, a: int, b: int) -> int:
        quotient, remainder = _divide(a, b)
        self._set_long(3, remainder)
        return self._set_long(5, quotient)
