"""The H8/300's instruction set, and its decoder."""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

STACK_POINTER = 7


class Mode(Enum):
    """Each with its spelling."""

    BYTE_REGISTER = "r{number}{half}"  # 0-7 are the high halves, and 8-15 the low ones.
    WORD_REGISTER = "r{number}"
    CCR = "ccr"
    IMMEDIATE = "#{value:#x}"
    INDIRECT = "@r{number}"
    DISPLACED = "@({value:#x},r{number})"
    POST_INCREMENT = "@r{number}+"
    PRE_DECREMENT = "@-r{number}"
    ABSOLUTE = "@{value:#x}"
    RELATIVE = ".{value:+}"  # From the next instruction.
    VECTOR = "@@{value:#x}"


class Operand(NamedTuple):
    mode: Mode
    register: int = 0
    value: int = 0

    def __str__(self) -> str:
        return self.mode.value.format(
            number=self.register & 7, half="hl"[self.register >> 3], value=self.value
        )


class Instruction(NamedTuple):
    name: str
    width: int  # Of its data, in bytes.
    length: int  # Of itself.
    operands: tuple[Operand, ...]

    def __str__(self) -> str:
        suffix = ".w" if self.width == 2 else ""
        return f"{self.name}{suffix} {','.join(map(str, self.operands))}".rstrip()


class _Field(NamedTuple):
    bits: int  # Those of the first word that it takes.
    read: Callable[[int, int], Operand]  # From both words.
    takes_word: bool = False


def _register(mode: Mode, shift: int) -> _Field:
    mask = 15 if mode is Mode.BYTE_REGISTER else 7
    takes_word = mode is Mode.DISPLACED
    return _Field(
        mask << shift,
        lambda first, second: Operand(mode, first >> shift & mask, second * takes_word),
        takes_word,
    )


def _number(mode: Mode, bits: int, value: Callable[[int], int]) -> _Field:
    return _Field(bits, lambda first, _: Operand(mode, 0, value(first & bits)))


def _second_word(mode: Mode) -> _Field:
    return _Field(0, lambda _, second: Operand(mode, 0, second), takes_word=True)


# A digit after a register is the position of its lowest bit.
_FIELDS = {
    **{f"b{shift}": _register(Mode.BYTE_REGISTER, shift) for shift in (0, 4, 8)},
    **{f"w{shift}": _register(Mode.WORD_REGISTER, shift) for shift in (0, 4)},
    "@w4": _register(Mode.INDIRECT, 4),
    "@w4+": _register(Mode.POST_INCREMENT, 4),
    "@-w4": _register(Mode.PRE_DECREMENT, 4),
    "@d+w4": _register(Mode.DISPLACED, 4),
    "ccr": _number(Mode.CCR, 0, int),
    "#step": _number(Mode.IMMEDIATE, 0x80, lambda bit: 2 if bit else 1),
    "#bit": _number(Mode.IMMEDIATE, 0x70, lambda bits: bits >> 4),
    "#8": _number(Mode.IMMEDIATE, 0xFF, int),
    "#16": _second_word(Mode.IMMEDIATE),
    "@8": _number(Mode.ABSOLUTE, 0xFF, lambda low: 0xFF00 | low),
    "@16": _second_word(Mode.ABSOLUTE),
    "@@8": _number(Mode.VECTOR, 0xFF, int),
    ".8": _number(Mode.RELATIVE, 0xFE, lambda distance: (distance ^ 0x80) - 0x80),
}

# In pairs, of which the second is the opposite of the first.
BRANCHES = (
    *("bra", "brn", "bhi", "bls", "bcc", "bcs", "bne", "beq"),
    *("bvc", "bvs", "bpl", "bmi", "bge", "blt", "bgt", "ble"),
)

# The first word with its fields at zero, the name, and the operands.
_FORMS = """
    0000 nop            | 0180 sleep          | 0200 stc ccr b0     | 0300 ldc b0 ccr
    0400 orc #8 ccr     | 0500 xorc #8 ccr    | 0600 andc #8 ccr    | 0700 ldc #8 ccr
    0800 add b4 b0      | 0900 add.w w4 w0    | 0a00 inc b0         | 0b00 adds #step w0
    0c00 mov b4 b0      | 0d00 mov.w w4 w0    | 0e00 addx b4 b0     | 0f00 daa b0
    1000 shll b0        | 1080 shal b0        | 1100 shlr b0        | 1180 shar b0
    1200 rotxl b0       | 1280 rotl b0        | 1300 rotxr b0       | 1380 rotr b0
    1400 or b4 b0       | 1500 xor b4 b0      | 1600 and b4 b0      | 1700 not b0
    1780 neg b0         | 1800 sub b4 b0      | 1900 sub.w w4 w0    | 1a00 dec b0
    1b00 subs #step w0  | 1c00 cmp b4 b0      | 1d00 cmp.w w4 w0    | 1e00 subx b4 b0
    1f00 das b0         | 2000 mov @8 b8      | 3000 mov b8 @8      | 5000 mulxu b4 w0
    5100 divxu b4 w0    | 5470 rts            | 5500 bsr .8         | 5670 rte
    5900 jmp @w4        | 5a00 jmp @16        | 5b00 jmp @@8        | 5d00 jsr @w4
    5e00 jsr @16        | 5f00 jsr @@8        | 6000 bset b4 b0     | 6100 bnot b4 b0
    6200 bclr b4 b0     | 6300 btst b4 b0     | 6700 bst #bit b0    | 6780 bist #bit b0
    6800 mov @w4 b0     | 6880 mov b0 @w4     | 6900 mov.w @w4 w0   | 6980 mov.w w0 @w4
    6a00 mov @16 b0     | 6a80 mov b0 @16     | 6b00 mov.w @16 w0   | 6b80 mov.w w0 @16
    6a40 movfpe @16 b0  | 6ac0 movtpe b0 @16  | 7900 mov.w #16 w0
    6c00 mov @w4+ b0    | 6c80 mov b0 @-w4    | 6d00 mov.w @w4+ w0  | 6d80 mov.w w0 @-w4
    6e00 mov @d+w4 b0   | 6e80 mov b0 @d+w4   | 6f00 mov.w @d+w4 w0 | 6f80 mov.w w0 @d+w4
    7000 bset #bit b0   | 7100 bnot #bit b0   | 7200 bclr #bit b0   | 7300 btst #bit b0
    7400 bor #bit b0    | 7480 bior #bit b0   | 7500 bxor #bit b0   | 7580 bixor #bit b0
    7600 band #bit b0   | 7680 biand #bit b0  | 7700 bld #bit b0    | 7780 bild #bit b0
    7c00 read @w4       | 7d00 write @w4      | 7e00 read @8        | 7f00 write @8
    8000 add #8 b8      | 9000 addx #8 b8     | a000 cmp #8 b8      | b000 subx #8 b8
    c000 or #8 b8       | d000 xor #8 b8      | e000 and #8 b8      | f000 mov #8 b8
""" + "\n".join(f"4{condition:x}00 {name} .8" for condition, name in enumerate(BRANCHES))
_EEPMOV = (0x7B5C, 0x598F)

# "read" and "write" are prefixes: their operand takes the place of r0h in the bit instruction that follows.
_AFTER_PREFIX = {
    "read": {"btst", "bor", "bior", "bxor", "bixor", "band", "biand", "bld", "bild"},
    "write": {"bset", "bnot", "bclr", "bst", "bist"},
}


def _forms_by_mask() -> dict[int, dict[int, tuple[str, list[_Field]]]]:
    forms: dict[int, dict[int, tuple[str, list[_Field]]]] = {}
    for form in _FORMS.strip().replace("\n", "|").split("|"):
        code, name, *operands = form.split()
        fields = [_FIELDS[operand] for operand in operands]
        forms.setdefault(~sum(field.bits for field in fields), {})[int(code, 16)] = (name, fields)
    return forms


_BY_MASK = _forms_by_mask()


@lru_cache(maxsize=1 << 14)
def decode(first: int, second: int) -> Instruction | None:
    """The instruction that begins with these words, or None if the H8/300 has none."""
    if (first, second) == _EEPMOV:
        return Instruction("eepmov", 1, 4, ())
    form = next((forms[first & mask] for mask, forms in _BY_MASK.items() if first & mask in forms), None)
    if form is None:
        return None
    name, fields = form
    operands = tuple(field.read(first, second) for field in fields)
    if name in _AFTER_PREFIX:
        inner = None if second & 0xF else decode(second, 0)
        if inner is None or inner.name not in _AFTER_PREFIX[name]:
            return None
        return Instruction(inner.name, 1, 4, (inner.operands[0], *operands))
    length = 4 if any(field.takes_word for field in fields) else 2
    return Instruction(name.removesuffix(".w"), 2 if name.endswith(".w") else 1, length, operands)
