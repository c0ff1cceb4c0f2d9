"""An assembler for the few H8/300 instructions that the fast-mode stub uses, in GNU syntax."""

import re
from collections.abc import Callable, Mapping

# Each form, and its machine code from its operands. W is a word register, B a byte register and N a number.
FORMS: dict[str, Callable[..., tuple[int, ...]]] = {
    "mov.b #N,B": lambda value, b: (0xF0 | b, _byte(value)),
    "mov.b B,@N:8": lambda b, address: (0x30 | b, _short(address)),
    "mov.b B,@N:16": lambda b, address: (0x6A, 0x80 | b, *_word(address)),
    "mov.b @N:16,B": lambda address, b: (0x6A, b, *_word(address)),
    "mov.w #N,W": lambda value, w: (0x79, w, *_word(value)),
    "mov.w W,W": lambda source, w: (0x0D, source << 4 | w),
    "mov.w W,@N:16": lambda w, address: (0x6B, 0x80 | w, *_word(address)),
    "mov.w @N:16,W": lambda address, w: (0x6B, w, *_word(address)),
    "push W": lambda w: (0x6D, 0xF0 | w),
    "pop W": lambda w: (0x6D, 0x70 | w),
    "subs #1,W": lambda w: (0x1B, w),
    "jsr @N:16": lambda address: (0x5E, 0, *_word(address)),
    "rts": lambda: (0x54, 0x70),
    ".word N": lambda value: _word(value),
}
BRANCHES = {"bne": 0x46, "bsr": 0x55}
_OPERANDS = {"W": r"(r[0-7])", "B": r"(r[0-7][hl])", "N": r"(\w+)"}
_PATTERNS = {"".join(_OPERANDS.get(c, re.escape(c)) for c in form): code for form, code in FORMS.items()}


def assemble(source: str, origin: int, symbols: Mapping[str, int]) -> bytes:
    """Raises `ValueError` for what it does not know. `symbols` adds to the source's own `.equ` lines."""
    known = dict(symbols)
    lines = [text for line in source.splitlines() if (text := " ".join(line.partition(";")[0].split()))]
    for final in (False, True):  # The first pass only places the labels.
        code = bytearray()
        for line in lines:
            address = origin + len(code)
            if line.endswith(":"):
                known[line[:-1]] = address
            elif equation := re.fullmatch(r"\.equ (\w+), ?(\w+)", line):
                known[equation[1]] = int(equation[2], 0)
            else:
                code += bytes(_encode(line.replace(", ", ","), address, known, final))
    return bytes(code)


def _encode(line: str, address: int, known: Mapping[str, int], final: bool) -> tuple[int, ...]:
    def value(text: str) -> int:
        if register := re.fullmatch(r"r([0-7])([hl]?)", text):
            return int(register[1]) | (8 if register[2] == "l" else 0)
        if text[0].isdigit():
            return int(text, 0)
        if final and text not in known:
            raise ValueError(f"unknown symbol in '{line}'")
        return known.get(text, address)

    mnemonic, _, operand = line.partition(" ")
    if mnemonic in BRANCHES:
        distance = value(operand) - address - 2
        if not -128 <= distance < 128:
            raise ValueError(f"'{line}' is too far from its label")
        return BRANCHES[mnemonic], distance & 0xFF
    for pattern, code in _PATTERNS.items():
        if match := re.fullmatch(pattern, line):
            return code(*map(value, match.groups()))
    raise ValueError(f"unknown instruction '{line}'")


def _byte(value: int) -> int:
    if value > 0xFF:
        raise ValueError(f"{value:#x} does not fit in a byte")
    return value


def _word(value: int) -> tuple[int, int]:
    return _byte(value >> 8), value & 0xFF


def _short(address: int) -> int:
    if address >> 8 != 0xFF:
        raise ValueError(f"{address:#x} has no 8-bit form")
    return address & 0xFF
