"""The ROM's reader of packets, a byte at a time."""

from collections.abc import Callable, Generator

from rcxc.formats.opcodes import TOGGLE, Op, packet_operand_count
from rcxhost.link.packets import HEADER
from rcxhost.sim.brick.h8.memory import SIZE, Memory

HAS_HEADER, HAS_COMPLEMENTS = 0xEF50, 0xEF51


class _Damaged(Exception):
    pass


class Receiver:
    """It has one buffer, so the next opcode, or any noise that looks like one, overwrites a waiting packet.

    A block's data goes to `pointer` as it comes, before any sum has been checked.
    """

    def __init__(self, memory: Memory, on_packet: Callable[[], None]) -> None:
        self.packet = bytearray()
        self.is_waiting = False
        self.pointer = self._block_start = 0
        self._block_number: int | None = None
        self._memory, self._on_packet = memory, on_packet
        self._sum = 0
        self.is_in_block = False
        self.restart()

    def restart(self) -> None:
        """Forget the packet that is under way."""
        self._reader = self._read()
        next(self._reader)

    def take(self, byte: int) -> None:
        self._reader.send(byte)

    def set_pointer(self, pointer: int) -> None:
        self.pointer, self._block_number = pointer, None

    def _read(self) -> Generator[None, int, None]:
        while True:
            self.is_in_block = False
            opcode = yield
            if opcode in HEADER and self._memory.byte(HAS_HEADER):
                continue
            self.packet, self._sum = bytearray([opcode]), 0
            try:
                yield from self._accept(opcode)
                if opcode & ~TOGGLE == Op.BLOCK:
                    yield from self._read_block()
                else:
                    for _ in range(packet_operand_count(opcode)):
                        yield from self._read_operand()
                expected = self._sum
                if (yield from self._accept((yield))) == expected:
                    self.is_waiting = True
                    self._on_packet()
            except _Damaged:
                pass

    def _accept(self, byte: int) -> Generator[None, int, int]:
        self._sum = self._sum + byte & 0xFF
        if self._memory.byte(HAS_COMPLEMENTS) and (yield) != byte ^ 0xFF:
            raise _Damaged
        return byte

    def _read_operand(self) -> Generator[None, int, None]:
        byte = yield
        self.packet.append(byte)
        yield from self._accept(byte)

    def _read_block(self) -> Generator[None, int, None]:
        """The packet gets the block's number, its sum as sent, and its sum as found."""
        self.is_in_block = True
        for _ in range(2):
            yield from self._read_operand()
        low = yield from self._accept((yield))
        length = low | (yield from self._accept((yield))) << 8
        number = int.from_bytes(self.packet[1:3], "little")
        if number == self._block_number:
            self.pointer = self._block_start
        self._block_number, self._block_start = number, self.pointer
        total = 0
        for _ in range(length):
            byte = yield from self._accept((yield))
            total += byte
            if self.pointer:
                self._memory.set_byte(self.pointer, byte)
                self.pointer = (self.pointer + 1) % SIZE
        yield from self._read_operand()
        self.packet.append(total & 0xFF)
