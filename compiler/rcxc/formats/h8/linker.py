"""Gives addresses to the sections that are reachable, and makes the image."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.encoding import encode, fitted, resolve
from rcxc.formats.h8.nodes import AssemblyError, Item, Place, Section
from rcxc.formats.h8.parser import parse
from rcxc.formats.h8.reachability import reachable
from rcxc.formats.h8.relaxation import item_size, relaxed

FREE = "__free"  # The linker defines it: the first address of `Memory.main` that is not used.


class Memory(NamedTuple):
    main: range  # For the image, and after it `Place.BSS`.
    chip: range = range(0)
    eight: range = range(0)


class NoRoomError(AssemblyError):
    def __init__(self, place: Place, needed: int, room: int) -> None:
        super().__init__(f"{place.value} needs {needed} bytes, and has {room}")
        self.place, self.needed, self.room = place, needed, room


@dataclass(frozen=True)
class Linked:
    origin: int
    data: bytes
    items: list[Item]  # What `data` was made from.
    symbols: dict[str, int]
    used: dict[Place, int]  # In bytes.


def assemble(text: str, origin: int, constants: Mapping[str, int] | None = None) -> Linked:
    """A text that has one section, and no variables."""
    sections = parse(text, constants)
    sections[0] = Section(Place.TEXT, [asm.Label(".L.start"), *sections[0].items])
    return link(sections, [".L.start"], Memory(range(origin, 0x10000)))


def link(sections: Sequence[Section], roots: Iterable[str], memory: Memory) -> Linked:
    """The first section that is linked lies at the start of the image."""
    constants = {i.name: i.value for section in sections for i in section.items if isinstance(i, asm.Equate)}
    kept = reachable(sections, roots, {*constants, FREE})
    origin, symbols = memory.main.start, dict(constants)
    text = [item for section in kept if section.place is Place.TEXT for item in _padded(section.items)]
    text = relaxed(text, origin, constants)
    end = _place(text, origin, symbols)
    _require_room(Place.TEXT, end - origin, len(memory.main))

    starts = {Place.BSS: end, Place.CHIP: memory.chip.start, Place.EIGHT: memory.eight.start}
    ends = dict(starts)
    variables = [(each, sum(map(item_size, each.items))) for each in kept if each.place is not Place.TEXT]
    # Lone bytes come last, so that every other section begins at an even address.
    for section, size in sorted(variables, key=lambda variable: variable[1] == 1):
        is_crowded_out = section.place is Place.CHIP and ends[Place.CHIP] + size > memory.chip.stop
        place = Place.BSS if is_crowded_out else section.place
        ends[place] = _place(section.items if size == 1 else _padded(section.items), ends[place], symbols)
    used = {Place.TEXT: end - origin} | {place: ends[place] - start for place, start in starts.items()}
    _require_room(Place.BSS, used[Place.BSS], memory.main.stop - end)
    _require_room(Place.EIGHT, used[Place.EIGHT], len(memory.eight))
    symbols[FREE] = ends[Place.BSS] + ends[Place.BSS] % 2
    return Linked(origin, _image(text, origin, symbols), text, symbols, used)


def _require_room(place: Place, needed: int, room: int) -> None:
    if needed > room:
        raise NoRoomError(place, needed, room)


def _padded(items: Iterable[Item]) -> Iterator[Item]:
    is_odd = False
    for item in items:
        if isinstance(item, asm.Data | asm.Space):
            is_odd ^= item_size(item) % 2 == 1
        yield item
    if is_odd:
        yield asm.Space(1)


def _place(items: Iterable[Item], address: int, symbols: dict[str, int]) -> int:
    """Adds the labels to `symbols`, and returns the address after the items."""
    for item in items:
        if isinstance(item, asm.Label):
            if item.name in symbols:
                raise AssemblyError(f"{item.name} is defined twice")
            symbols[item.name] = address
        address += item_size(item)
    return address


def _image(items: Iterable[Item], origin: int, symbols: Mapping[str, int]) -> bytes:
    image = bytearray()
    for item in items:
        if isinstance(item, asm.Instruction):
            if len(image) % 2:
                raise AssemblyError(f"'{item}' is at an odd address")
            image += encode(item, origin + len(image), symbols)
        elif isinstance(item, asm.Data):
            for value in item.values:
                image += fitted(resolve(value, symbols), 8 * item.width).to_bytes(item.width, "big")
        elif isinstance(item, asm.Space):
            image += bytes(item.size)
    return bytes(image)
