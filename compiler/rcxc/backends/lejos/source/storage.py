"""Where lists and constant tables live, within leJOS's limits on arrays and strings."""

from typing import NamedTuple

from rcxc.backends.lejos.linker.write import MAX_COUNT, OBJECT_HEADER_BYTES
from rcxc.backends.lejos.source.names import Names, comment
from rcxc.backends.lejos.source.text import number, real, type_name
from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir
from rcxc.types import Bounds, Type, narrowest

MAX_ARRAY_LENGTH = 511
PAGE_BITS = 7  # Longer sequences are cut into pages, which must also fit a string.
PAGE_LENGTH = 1 << PAGE_BITS
STRING_OBJECT_BYTES = 8
# What the image pays, for choosing between the two forms of a table.
BYTES_PER_LITERAL = 6
BYTES_PER_STRING = 12


class Sequence(NamedTuple):
    """An element is `planes[0][i] + bias`; with two planes, the first holds the high byte."""

    planes: tuple[str, ...]
    is_paged: bool = False
    bias: int = 0


class HeapUse(NamedTuple):
    name: str
    span: Span
    size: int


class Fields:
    """The static fields of the program's class."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.declarations: list[str] = []
        self.heap: list[HeapUse] = []
        self._tables: dict[ir.LookupTable, Sequence] = {}

    def add_variable(self, name: str, kind: Type = Type.INT32) -> str:
        self.declarations.append(f"static {type_name(kind)} {name};")
        return name

    def add_array(self, array: ir.Array) -> Sequence:
        name = self._names.user(array.name)
        is_paged = array.length > MAX_ARRAY_LENGTH
        lengths = [len(page) for page in _pages(range(array.length), is_paged)]
        kind = element_type(array.type)
        self._declare(kind, name, [f"new {kind}[{length}]" for length in lengths], is_paged)
        self.heap.append(HeapUse(array.name, array.span, _heap_bytes(lengths, is_paged, 0, kind)))
        return Sequence((name,), is_paged)

    def table(self, table: ir.LookupTable, span: Span) -> Sequence:
        if table not in self._tables:
            self._tables[table] = self._add_table(table, span)
        return self._tables[table]

    def _add_table(self, table: ir.LookupTable, span: Span) -> Sequence:
        """A string costs one byte for each element, and an array literal about six."""
        values, name = table.values, self._names.user(table.name or "table")
        low, high = min(values, default=0), max(values, default=0)
        bias = 0 if low >= 0 and (high < 256 or high - low >= 256) else low
        kind = "float" if table.type is Type.FLOAT else element_type(narrowest(Bounds(low, high)))
        shifts = (0,) if high - bias < 256 else (8, 0)
        extras = len(shifts) * (len(shifts) + bool(bias))  # Strings, and the arithmetic at each use.
        is_short = len(values) * (BYTES_PER_LITERAL - len(shifts)) <= extras * BYTES_PER_STRING
        if is_short or kind == "float" or high - bias >= 1 << 16:
            is_paged, spell = len(values) > MAX_ARRAY_LENGTH, real if kind == "float" else number
            pages = _pages(values, is_paged)
            self._declare(
                kind, name, [f"{{{', '.join(str(spell(v)) for v in page)}}}" for page in pages], is_paged
            )
            self.heap.append(HeapUse(table.name, span, _heap_bytes(list(map(len, pages)), is_paged, 0, kind)))
            return Sequence((name,), is_paged)

        self.declarations.append(comment(f"{table.name} = {values}"))
        is_paged = len(values) > MAX_COUNT
        pages = _pages(values, is_paged)
        planes = (name,) if len(shifts) == 1 else (self._names.own(f"{name}_high"), name)
        for plane, shift in zip(planes, shifts, strict=True):
            texts = ["".join(f"\\{(value - bias) >> shift & 0xFF:o}" for value in page) for page in pages]
            self._declare("char", plane, [f'"{text}".toCharArray()' for text in texts], is_paged)
        size = len(planes) * _heap_bytes([len(page) for page in pages], is_paged, STRING_OBJECT_BYTES)
        self.heap.append(HeapUse(table.name, span, size))
        return Sequence(planes, is_paged, bias)

    def _declare(self, kind: str, name: str, pages: list[str], is_paged: bool) -> None:
        if is_paged:
            self.declarations += [f"static final {kind}[][] {name} = {{", *(f"    {p}," for p in pages), "};"]
        else:
            self.declarations.append(f"static final {kind}[] {name} = {pages[0]};")


def element_type(kind: Type) -> str:
    return "short" if kind in (Type.UINT8, Type.INT8, Type.INT16) else type_name(kind)


def _pages(values: tuple[int, ...] | range, is_paged: bool) -> list[tuple[int, ...] | range]:
    if not is_paged:
        return [values]
    return [values[start : start + PAGE_LENGTH] for start in range(0, len(values), PAGE_LENGTH)]


def _heap_bytes(lengths: list[int], is_paged: bool, extra_per_page: int, kind: str = "char") -> int:
    directory = OBJECT_HEADER_BYTES + 4 * len(lengths) if is_paged else 0
    return directory + sum(
        OBJECT_HEADER_BYTES + (4 if kind in ("int", "float") else 2) * length + extra_per_page
        for length in lengths
    )
