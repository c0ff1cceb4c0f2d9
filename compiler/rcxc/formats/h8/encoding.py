"""The H8/300's instructions and their machine code. What only the 300H has is not here."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from rcxc.formats.h8.nodes import (
    BRANCHES,
    Absolute,
    AssemblyError,
    ConditionCodes,
    Displaced,
    Immediate,
    Indirect,
    Instruction,
    Operand,
    PostIncrement,
    PreDecrement,
    Register,
    Symbol,
    Value,
)

# A form's operands: B and W are byte and word registers, @8 and @16 addresses, and L is a branch's target.
# Its code has a character for each four bits. Besides hex digits, these stand for fields:
#   s, t  the register of the first and of the second operand; S, T the same with the top bit set
#   v     the instruction's value, which has as many bits as there are `v`s; k a bit's number; K that plus 8
#   n     the step of `adds` and `subs`
_FORMS = {
    "nop": "0000", "sleep": "0180", "rts": "5470", "rte": "5670", "eepmov": "7b5c598f",
    "stc CCR,B": "020t", "ldc B,CCR": "030s", "ldc #,CCR": "07vv",
    "orc #,CCR": "04vv", "xorc #,CCR": "05vv", "andc #,CCR": "06vv",
    "add.w W,W": "09st", "sub.w W,W": "19st", "cmp.w W,W": "1dst", "sub.b B,B": "18st",
    "adds #,W": "0bnt", "subs #,W": "1bnt", "mulxu B,W": "50st", "divxu B,W": "51st",
    "inc B": "0a0s", "dec B": "1a0s", "daa B": "0f0s", "das B": "1f0s", "not B": "170s", "neg B": "178s",
    "shll B": "100s", "shal B": "108s", "shlr B": "110s", "shar B": "118s",
    "rotxl B": "120s", "rotl B": "128s", "rotxr B": "130s", "rotr B": "138s",
    "bsr L": "55vv", "jmp @W": "59s0", "jmp @16": "5a00vvvv", "jsr @W": "5ds0", "jsr @16": "5e00vvvv",
    "push W": "6dfs", "pop W": "6d7s",
    "mov.b @8,B": "2tvv", "mov.b B,@8": "3svv", "mov.w W,W": "0dst", "mov.w #,W": "790tvvvv",
}  # fmt: skip
_BYTE_OPERATIONS = {
    "add.b": ("08", "8"), "addx": ("0e", "9"), "cmp.b": ("1c", "a"), "subx": ("1e", "b"),
    "or": ("14", "c"), "xor": ("15", "d"), "and": ("16", "e"), "mov.b": ("0c", "f"),
}  # fmt: skip
_BIT_CHANGES = {"bset": "70k", "bnot": "71k", "bclr": "72k", "bst": "67k", "bist": "67K"}
_BIT_TESTS = {
    "btst": "73k", "bor": "74k", "bior": "74K", "bxor": "75k", "bixor": "75K",
    "band": "76k", "biand": "76K", "bld": "77k", "bild": "77K",
}  # fmt: skip
_BITS_BY_REGISTER = {"bset": "60s", "bnot": "61s", "bclr": "62s", "btst": "63s"}
_KINDS = {
    ConditionCodes: "CCR", Symbol: "L", Immediate: "#", Displaced: "@(W)",
    Indirect: "@W", PostIncrement: "@W+", PreDecrement: "@-W",
}  # fmt: skip
_SHORT_PAGE = 0xFF00


def _all_forms() -> dict[str, str]:
    forms = _FORMS | {f"{branch} L": f"4{code:x}vv" for code, branch in enumerate(BRANCHES)}
    for name, (by_register, by_value) in _BYTE_OPERATIONS.items():
        forms |= {f"{name} B,B": f"{by_register}st", f"{name} #,B": f"{by_value}tvv"}
    for name, data, (plain, absolute, stepping, displaced) in (
        ("mov.b", "B", "8ace"),
        ("mov.w", "W", "9bdf"),
    ):
        forms |= {
            f"{name} @W,{data}": f"6{plain}st",
            f"{name} {data},@W": f"6{plain}Ts",
            f"{name} @16,{data}": f"6{absolute}0tvvvv",
            f"{name} {data},@16": f"6{absolute}8svvvv",
            f"{name} @W+,{data}": f"6{stepping}st",
            f"{name} {data},@-W": f"6{stepping}Ts",
            f"{name} @(W),{data}": f"6{displaced}stvvvv",
            f"{name} {data},@(W)": f"6{displaced}Tsvvvv",
        }
    for bit, codes in (("#", _BIT_CHANGES | _BIT_TESTS), ("B", _BITS_BY_REGISTER)):
        for name, code in codes.items():
            indirect, short = "df" if name in _BIT_CHANGES else "ce"
            forms |= {
                f"{name} {bit},B": f"{code}t",
                f"{name} {bit},@W": f"7{indirect}t0{code}0",
                f"{name} {bit},@8": f"7{short}vv{code}0",
            }
    return forms


FORMS = _all_forms()


class _Layout(NamedTuple):
    size: int
    fixed: int
    fields: tuple[tuple[str, int, int], ...]  # Each with its letter, its shift and its bits.


def size_of(instruction: Instruction) -> int:
    """In bytes, before the linker has lengthened any branch."""
    return _layout_of(instruction).size


def resolve(value: Value, symbols: Mapping[str, int]) -> int:
    return value if isinstance(value, int) else symbols[value.name] + value.offset


def fitted(number: int, bits: int) -> int:
    """It may be signed or unsigned."""
    if not -(1 << bits - 1) <= number < 1 << bits:
        raise AssemblyError(f"{number} does not fit in {bits} bits")
    return number % (1 << bits)


def encode(instruction: Instruction, address: int, symbols: Mapping[str, int]) -> bytes:
    size, code, fields = _layout_of(instruction)
    try:
        for letter, shift, bits in fields:
            code |= _field(letter, bits, instruction.operands, address, symbols) << shift
    except AssemblyError as error:
        raise AssemblyError(f"'{instruction}': {error}") from None
    return code.to_bytes(size, "big")


def _layout_of(instruction: Instruction) -> _Layout:
    form = f"{instruction.mnemonic} {','.join(map(_kind, instruction.operands))}".rstrip()
    if form not in FORMS:
        raise AssemblyError(f"the H8/300 has no instruction '{instruction}'")
    return _layout(FORMS[form])


@cache
def _layout(code: str) -> _Layout:
    runs = re.finditer(r"v+|[^0-9a-f]", code)
    fields = tuple((run[0][0], 4 * (len(code) - run.end()), 4 * len(run[0])) for run in runs)
    return _Layout(len(code) // 2, int(re.sub(r"[^0-9a-f]", "0", code), 16), fields)


def _kind(operand: Operand) -> str:
    if isinstance(operand, Register):
        return "B" if operand.half else "W"
    if isinstance(operand, Absolute):
        return "@8" if operand.is_short else "@16"
    return _KINDS[type(operand)]


def _field(
    letter: str, bits: int, operands: tuple[Operand, ...], address: int, symbols: Mapping[str, int]
) -> int:
    if letter in "sStT":
        return _register_code(operands[letter in "tT"]) | 8 * letter.isupper()
    if letter == "v":
        return _value(operands, bits, address, symbols)
    assert isinstance(operands[0], Immediate)
    number = resolve(operands[0].value, symbols)
    if number not in ((1, 2) if letter == "n" else range(8)):
        raise AssemblyError(f"{number} is not allowed here")
    return 8 * (number - 1) if letter == "n" else number | 8 * letter.isupper()


def _register_code(operand: Operand) -> int:
    if isinstance(operand, Register):
        return operand.number | 8 * (operand.half == "l")
    assert isinstance(operand, Indirect | Displaced | PostIncrement | PreDecrement)
    if operand.register.half:
        raise AssemblyError("an address needs a whole register")
    return operand.register.number


def _value(operands: tuple[Operand, ...], bits: int, address: int, symbols: Mapping[str, int]) -> int:
    for operand in reversed(operands):  # A bit's number comes before its address.
        if isinstance(operand, Symbol):
            distance = resolve(operand, symbols) - address - 2
            if not -128 <= distance < 128:
                raise AssemblyError("the target is too far away")
            return distance & 0xFF
        if isinstance(operand, Immediate | Absolute | Displaced):
            number = resolve(operand.value, symbols)
            if isinstance(operand, Absolute) and operand.is_short:
                if number & ~0xFF != _SHORT_PAGE:
                    raise AssemblyError(f"{number:#x} has no 8-bit form")
                return number & 0xFF
            return fitted(number, bits)
    raise AssertionError(operands)
