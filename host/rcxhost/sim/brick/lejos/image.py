"""Reads the tables of a linked image."""

import struct
from bisect import bisect_right
from enum import IntEnum
from typing import NamedTuple

from rcxhost.sim.brick.vm.faults import damaged

MAGIC = b"\xca\xf6"
MAIN, RUN, INITIALISER = 0, 1, 3  # Signatures.
NATIVE, SYNCHRONIZED = 1, 2  # A method's flags.
HAS_INITIALISER, INTERFACE = 4, 8  # A class's flags.

# The firmware knows these by their places in the table of classes.
Fixed = IntEnum(
    "Fixed",
    "Object Thread String Throwable Error OutOfMemoryError NoSuchMethodError StackOverflowError "
    "NullPointerException ClassCastException ArithmeticException ArrayIndexOutOfBoundsException "
    "IllegalArgumentException InterruptedException IllegalStateException IllegalMonitorStateException "
    "ThreadDeath",
    start=0,
)


class Type(IntEnum):
    REFERENCE = 0
    BOOLEAN = 4
    CHAR = 5
    FLOAT = 6
    DOUBLE = 7
    BYTE = 8
    SHORT = 9
    INT = 10
    LONG = 11


SIZES: dict[int, int] = dict(zip(Type, (4, 1, 2, 4, 8, 1, 2, 4, 8), strict=True))


def size_of(kind: int) -> int:
    if kind not in SIZES:
        raise damaged(f"there is no type {kind}")
    return SIZES[kind]


class Catch(NamedTuple):
    start: int  # These three are offsets in the image.
    end: int
    target: int
    class_index: int


class Method(NamedTuple):
    signature: int
    code: int
    locals: int
    operands: int
    parameters: int
    flags: int
    catches: tuple[Catch, ...]


class Class(NamedTuple):
    size: int  # Of an instance, in bytes.
    parent: int
    flags: int
    methods: tuple[Method, ...]

    def find(self, signature: int) -> Method | None:
        return next((method for method in reversed(self.methods) if method.signature == signature), None)


class Image:
    def __init__(self, data: bytes) -> None:
        self.data = data
        if not data.startswith(MAGIC):
            is_swapped = data.startswith(MAGIC[::-1])
            raise damaged("it is little-endian" if is_swapped else "it does not start with the bytes ca f6")
        _, self._constants, statics, _, _, static_count, entries, entry_count, last = self._read(">7H2B", 0)
        self.classes = [self._class(16 + 10 * index) for index in range(last + 1)]
        self.static_types = [field >> 12 for field in self._read(f">{static_count}H", statics)]
        self.entries = self._read(f"{entry_count}B", entries)
        if len(self.classes) < len(Fixed) or not self.entries:
            raise damaged("it lacks the classes that the firmware needs")
        self._starts = sorted({method.code for each in self.classes for method in each.methods} | {len(data)})

    def class_at(self, index: int) -> Class:
        if index >= len(self.classes):
            raise damaged(f"there is no class {index}")
        return self.classes[index]

    def lineage(self, index: int) -> list[int]:
        """A class and its ancestors."""
        line = [index]
        while line[-1] != Fixed.Object:
            line.append(self.class_at(line[-1]).parent)
            if len(line) > len(self.classes):
                raise damaged(f"class {index} inherits from itself")
        return line

    def constant(self, index: int) -> tuple[int, bytes]:
        """Its type and its bytes."""
        offset, kind, length = self._read(">H2B", self._constants + 4 * index)
        return kind, bytes(self._read(f"{length}B", offset))

    def code_range(self, method: Method) -> range:
        index = bisect_right(self._starts, method.code)
        if not method.code or index == len(self._starts):
            raise damaged(f"method {method.signature} has no code")
        return range(method.code, min(self._starts[index], len(self.data)))

    def _read(self, layout: str, offset: int) -> tuple[int, ...]:
        try:
            return struct.unpack_from(layout, self.data, offset)
        except struct.error:
            raise damaged(f"it is cut short after {len(self.data)} bytes") from None

    def _class(self, offset: int) -> Class:
        words, table, _, _, count, parent, flags = self._read(">3H4B", offset)
        return Class(2 * words, parent, flags, tuple(self._method(table + 12 * n) for n in range(count)))

    def _method(self, offset: int) -> Method:
        signature, table, code, variables, operands, parameters, count, flags = self._read(">3H5B", offset)
        rows = (self._read(">3HB", table + 8 * index) for index in range(count))
        catches = tuple(
            Catch(code + start, code + end, code + target, kind) for start, end, target, kind in rows
        )
        return Method(signature, code, variables, operands, parameters, flags, catches)
