"""A linked image as one source file, from which Binutils makes the same bytes."""

import re
from collections.abc import Iterator
from itertools import count

from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.linker import Linked
from rcxc.formats.h8.reachability import references

LOCAL = ".L"
VALUES_IN_A_LINE = 16


def listing(linked: Linked) -> str:
    used = {name for item in linked.items for name in references(item)}
    outside = used - {item.name for item in linked.items if isinstance(item, asm.Label)}
    equates = [f".equ {name}, {asm.value_text(linked.symbols[name])}" for name in sorted(outside)]
    numbers, renamed = count(1), dict[str, str]()

    def renumber(match: re.Match[str]) -> str:
        if match[0] not in renamed:
            renamed[match[0]] = f"{LOCAL}{next(numbers)}"
        return renamed[match[0]]

    lines = [f"; Link it at {linked.origin:#x}.", *equates, *_lines(linked.items, used)]
    return "".join(
        (line if line.lstrip().startswith(";") else re.sub(r"(?<![\w.])\.L[\w.]*", renumber, line)) + "\n"
        for line in lines
    )


def _lines(items: list[asm.Item], used: set[str]) -> Iterator[str]:
    for item in items:
        if isinstance(item, asm.Label):
            if not item.name.startswith(LOCAL):
                yield from ("", str(item))
            elif item.name in used:
                yield str(item)
        elif isinstance(item, asm.Data):
            for start in range(0, len(item.values), VALUES_IN_A_LINE):
                yield f"    {asm.Data(item.width, item.values[start : start + VALUES_IN_A_LINE])}"
        else:
            yield f"    {item}"
