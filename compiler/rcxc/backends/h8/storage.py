"""Names and places for a program's globals, lists, tables, stopwatches and routines."""

import re
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterator

from rcxc.formats.h8.nodes import Data, Label, Place, Section, Space, Symbol
from rcxc.ir import nodes as ir
from rcxc.ir.nodes import Type

WATCH_BYTES = 4
REGISTER_WORDS = 4  # Of a call's arguments, or of its results. Any more pass through `PASSED`.
PASSED = Symbol("passed")

Named = ir.Storage | ir.LookupTable | ir.Routine


def word_count(type_: Type) -> int:
    return 2 if type_.size == 4 else 1


def float_bits(number: float) -> int:
    bits: int = struct.unpack(">I", struct.pack(">f", number))[0]
    return bits


class Storage:
    """A sequence of 32 bits is two of 16, all the high words first, so that an index is only doubled."""

    def __init__(self) -> None:
        self.passed_words = 0
        self._symbols: dict[Named, Symbol] = {}
        self._names: Counter[str] = Counter()
        self._heat: Counter[Named] = Counter()

    def symbol(self, thing: Named, weight: int = 0) -> Symbol:
        """`weight` says how often this use runs."""
        if thing not in self._symbols:
            plain = unicodedata.normalize("NFKD", thing.name).encode("ascii", "ignore").decode()
            name = "_" + re.sub(r"\W+", "_", plain)
            self._names[name] += 1
            self._symbols[thing] = Symbol(name if self._names[name] == 1 else f"{name}.{self._names[name]}")
        self._heat[thing] += weight
        return self._symbols[thing]

    def sections(self) -> Iterator[Section]:
        """The busiest for its size comes first, since the linker fills the chip's RAM in this order."""
        sizes = {thing: _size(thing) for thing in self._symbols if isinstance(thing, ir.Storage)}
        for thing in sorted(sizes, key=lambda each: -self._heat[each] / max(sizes[each], 1)):
            yield Section(Place.CHIP, [Label(self._symbols[thing].name), Space(max(sizes[thing], 2))])
        yield Section(Place.BSS, [Label(PASSED.name), Space(2 * self.passed_words)])
        for table, symbol in self._symbols.items():
            if isinstance(table, ir.LookupTable):
                yield Section(Place.TEXT, [Label(symbol.name), _contents(table)])


def _size(thing: ir.Storage) -> int:
    if isinstance(thing, ir.Array):
        return thing.length * thing.type.size
    return WATCH_BYTES if isinstance(thing, ir.Watch) else 2 * word_count(thing.type)


def _contents(table: ir.LookupTable) -> Data:
    values = tuple(map(float_bits, table.values)) if table.type is Type.FLOAT else table.values
    if table.type.size < 4:
        return Data(table.type.size, values)
    return Data(2, tuple(value >> shift & 0xFFFF for shift in (16, 0) for value in values))
