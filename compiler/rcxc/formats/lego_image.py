"""The `.rcx` file, as nqc writes and downloads it."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from rcxc.errors import UserError
from rcxc.formats import limits

MAGIC = b"RCXI"
VERSION = 0x0102
RCX2 = 3
RUNNABLE_TARGETS = (0, RCX2)  # The newer firmware also runs what was built for RCX 1.0.
OTHER_TARGETS = {1: "CyberMaster", 2: "Scout", 4: "Spybotics", 5: "Swan's firmware"}
LONGEST_NAME = 254

_HEADER = struct.Struct("<4sHHHBx")
_CHUNK = struct.Struct("<BBH")
_SYMBOL = struct.Struct("<BBBx")


class Kind(IntEnum):
    TASK = 0
    SUB = 1
    VARIABLE = 2  # Symbols only.


class Chunk(NamedTuple):
    kind: Kind
    number: int
    code: bytes

    @property
    def unit(self) -> str:
        """Its name in a source map."""
        return f"{self.kind.name.lower()} {self.number}"


class Symbol(NamedTuple):
    kind: Kind
    number: int
    name: str


@dataclass(frozen=True)
class Image:
    chunks: tuple[Chunk, ...]
    symbols: tuple[Symbol, ...] = ()
    target: int = RCX2

    @property
    def tasks(self) -> dict[int, bytes]:
        return {chunk.number: chunk.code for chunk in self.chunks if chunk.kind is Kind.TASK}

    @property
    def subs(self) -> dict[int, bytes]:
        return {chunk.number: chunk.code for chunk in self.chunks if chunk.kind is Kind.SUB}

    @property
    def size(self) -> int:
        """Bytes of the brick's memory. The firmware adds a return to each sub."""
        return sum(len(chunk.code) + (chunk.kind is Kind.SUB) for chunk in self.chunks)


def write_image(image: Image) -> bytes:
    parts = [_HEADER.pack(MAGIC, VERSION, len(image.chunks), len(image.symbols), image.target)]
    for kind, number, code in image.chunks:
        parts += [_CHUNK.pack(kind, number, len(code)), code, bytes(-len(code) % 4)]
    for kind, number, name in image.symbols:
        text = name.encode("latin-1", "replace")[:LONGEST_NAME] + b"\0"
        parts += [_SYMBOL.pack(kind, number, len(text)), text]
    return b"".join(parts)


def read_image(data: bytes, name: str = "the image") -> Image:
    """Check a whole file. `name` stands for it in errors. It may still be too large for a brick."""
    if not data.startswith(MAGIC):
        raise UserError(f"{name} is not an .rcx program image", "make one with 'rcxpy build' or with nqc")
    reader = _Reader(data, name)
    _, version, chunk_count, symbol_count, target = _HEADER.unpack(reader.take(_HEADER.size))
    if version != VERSION:
        raise UserError(
            f"{name} is in version {version:#06x} of the .rcx format, and only {VERSION:#06x} is known",
            "build it again from its source",
        )
    if target not in RUNNABLE_TARGETS:
        brick = OTHER_TARGETS.get(target, f"an unknown kind of brick ({target})")
        raise UserError(f"{name} was built for {brick}", "build it for the RCX (with nqc: -TRCX2)")
    chunks = tuple(reader.chunk() for _ in range(chunk_count))
    symbols = tuple(reader.symbol() for _ in range(symbol_count))
    if reader.position < len(data):
        raise reader.damaged("it goes on past its end")
    if len({chunk.unit for chunk in chunks}) < len(chunks):
        raise reader.damaged("it holds a task or a sub twice")
    image = Image(chunks, symbols, target)
    if 0 not in image.tasks:
        raise reader.damaged("it has no main task")
    return image


class _Reader:
    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        self.name = name
        self.position = 0

    def damaged(self, how: str) -> UserError:
        return UserError(f"{self.name} is damaged: {how}", "copy it again, or build it again from its source")

    def take(self, count: int) -> bytes:
        start, self.position = self.position, self.position + count
        if self.position > len(self.data):
            raise self.damaged(f"it is cut short after {len(self.data)} bytes")
        return self.data[start : self.position]

    def chunk(self) -> Chunk:
        kind, number, length = _CHUNK.unpack(self.take(_CHUNK.size))
        if kind not in (Kind.TASK, Kind.SUB):
            raise self.damaged(f"it has a part of the unknown kind {kind}")
        chunk = Chunk(Kind(kind), number, self.take(length))
        if number >= (limits.TASKS if kind == Kind.TASK else limits.SUBS):
            raise self.damaged(f"a brick has no {chunk.unit}")
        self.take(-length % 4)
        return chunk

    def symbol(self) -> Symbol:
        kind, number, length = _SYMBOL.unpack(self.take(_SYMBOL.size))
        text = self.take(length)
        if kind > Kind.VARIABLE or not text.endswith(b"\0"):
            raise self.damaged("its table of names cannot be read")
        return Symbol(Kind(kind), number, text[:-1].decode("latin-1"))
