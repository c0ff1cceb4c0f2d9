"""The address space: RAM, ROM and device registers, each with its speed."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rcxhost.sim.brick.h8.errors import ProcessorError

SIZE = 0x10000


class Kind(Enum):
    RAM = auto()
    ROM = auto()  # It ignores writes.
    DEVICES = auto()  # A register that nothing is connected to just holds its value.


class Region(NamedTuple):
    start: int
    end: int
    kind: Kind
    byte_states: int
    word_states: int

    def states(self, width: int) -> int:
        return self.byte_states if width == 1 else self.word_states


class Lane(NamedTuple):
    """A kind of access, for which a table says where translated code may use `Memory.words` directly."""

    is_write: bool
    width: int
    states: int

    @property
    def name(self) -> str:
        return f"may_{'write' if self.is_write else 'read'}_{self.width}_in_{self.states}"


class Memory:
    """Big-endian. The methods act as the processor's accesses do, but take no time."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self.regions = regions
        self.words = [0] * SIZE  # Only the even places are used: that spares a shift in every access.
        # Twice as long as memory, so that an address that has yet to be wrapped finds a 0.
        self.lanes: dict[Lane, bytearray] = {}
        self.on_code_changed: Callable[[int], None] = lambda _: None
        self.on_guarded: Callable[[int], None] = lambda _: None
        self._region_at: list[Region | None] = [None] * SIZE
        self._readers: dict[int, Callable[[], int]] = {}
        self._writers: dict[int, Callable[[int], None]] = {}
        self._watchers: dict[int, list[Callable[[int], object]]] = {}
        self._code: set[int] = set()
        self._is_plain, self._is_data = bytearray(SIZE), bytearray(SIZE)
        for region in regions:
            self._add(region)

    def region(self, address: int) -> Region:
        region = self._region_at[address]
        if region is None:
            raise ProcessorError(f"there is no memory at {address:#06x}")
        return region

    def holds_data(self, address: int) -> bool:
        """Whether it is RAM or ROM."""
        return bool(self._is_data[address])

    def is_plain(self, address: int) -> bool:
        """Whether it is RAM, and a write to its word concerns nobody."""
        return bool(self._is_plain[address])

    def byte(self, address: int) -> int:
        if address in self._readers:
            return self._readers[address]()
        if not self._is_data[address]:
            self.region(address)
        return self.words[address - 1] & 0xFF if address & 1 else self.words[address] >> 8

    def word(self, address: int) -> int:
        if address & 1:
            raise ProcessorError(f"a word is read at the odd address {address:#06x}")
        if self._is_data[address]:
            return self.words[address]
        return self.byte(address) << 8 | self.byte(address + 1)

    def set_byte(self, address: int, value: int) -> None:
        if address in self._writers:
            self._writers[address](value)
        else:
            even = address & ~1
            old = self.words[even]
            new = old & 0xFF00 | value if address & 1 else value << 8 | old & 0xFF
            if self._is_plain[even]:
                self.words[even] = new
            else:
                self._store(even, new)
        if address in self._watchers:
            self._report(address)

    def set_word(self, address: int, value: int) -> None:
        if address & 1:
            raise ProcessorError(f"a word is written at the odd address {address:#06x}")
        if self._is_plain[address]:
            self.words[address] = value
        elif self.region(address).kind is Kind.DEVICES:
            self.set_byte(address, value >> 8)
            self.set_byte(address + 1, value & 0xFF)
        else:
            self._store(address, value)
            self._report(address)
            self._report(address + 1)

    def read(self, address: int, length: int) -> bytes:
        return bytes(self.byte(each % SIZE) for each in range(address, address + length))

    def write(self, address: int, data: bytes) -> None:
        for each, value in enumerate(data, address):
            self.set_byte(each % SIZE, value)

    def fill_rom(self, address: int, words: Iterable[int]) -> None:
        """Only before anything has run."""
        for index, word in enumerate(words):
            self.words[address + 2 * index] = word

    def connect(
        self, address: int, read: Callable[[], int], write: Callable[[int], None] = lambda _: None
    ) -> None:
        """Put a device's register at an address. A word is two accesses, the high byte first.

        It can also take the place of RAM, for code that has yet to be translated.
        """
        self._readers[address], self._writers[address] = read, write
        for table in (self._is_data, self._is_plain, *self.lanes.values()):
            table[address] = 0

    def watch(self, addresses: Iterable[int], watcher: Callable[[int], object]) -> None:
        """Call `watcher` with the address after each write to one of these bytes. No other write slows."""
        for address in addresses:
            self._watchers.setdefault(address, []).append(watcher)
            self._update_guard(address & ~1)

    def unwatch(self, addresses: Iterable[int], watcher: Callable[[int], object]) -> None:
        for address in addresses:
            # A new list, since the old one may be being called.
            self._watchers[address] = [other for other in self._watchers[address] if other != watcher]
            if not self._watchers[address]:
                del self._watchers[address]
            self._update_guard(address & ~1)

    def mark_code(self, address: int) -> None:
        """Have `on_code_changed` called when this word next changes."""
        if address not in self._code:
            self._code.add(address)
            self._update_guard(address)

    def _add(self, region: Region) -> None:
        start, end = region.start, region.end
        self._region_at[start:end] = [region] * (end - start)
        for width in (1, 2):
            for is_write in (False, True):
                table = self.lanes.setdefault(
                    Lane(is_write, width, region.states(width)), bytearray(2 * SIZE)
                )
                if region.kind is Kind.RAM or (region.kind is Kind.ROM and not is_write):
                    table[start:end:width] = b"\1" * ((end - start) // width)
        if region.kind is not Kind.DEVICES:
            self._is_data[start:end] = b"\1" * (end - start)
        if region.kind is Kind.RAM:
            self._is_plain[start:end] = b"\1" * (end - start)

    def _store(self, address: int, word: int) -> None:
        if self.region(address).kind is not Kind.ROM and word != self.words[address]:
            self.words[address] = word
            if address in self._code:
                self._code.remove(address)
                self._update_guard(address)
                self.on_code_changed(address)

    def _report(self, address: int) -> None:
        for watcher in self._watchers.get(address, ()):
            watcher(address)

    def _update_guard(self, address: int) -> None:
        region = self.region(address)
        if region.kind is Kind.RAM:
            is_plain = not (
                address in self._code or address in self._watchers or address + 1 in self._watchers
            )
            pair = bytes([is_plain] * 2)
            self._is_plain[address : address + 2] = pair
            self.lanes[Lane(True, 1, region.byte_states)][address : address + 2] = pair
            self.lanes[Lane(True, 2, region.word_states)][address] = is_plain
            if not is_plain:
                self.on_guarded(address)
