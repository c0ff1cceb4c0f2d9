"""The bytecodes that only compute, as Python expressions, and the functions that those call.

A word is a signed 32-bit integer, and a float is its bits. A long or a double takes two words, of which
only the upper one on the stack means anything.
"""

import math
import struct
from collections.abc import Callable
from typing import NamedTuple

from rcxc.ir.nodes import Fault, Type
from rcxhost.sim.brick.devices.inputs import wrap16
from rcxhost.sim.brick.lejos.heap import Thrown
from rcxhost.sim.brick.lejos.image import Fixed
from rcxhost.sim.brick.vm.faults import bad_index, fault


def wrap32(value: int) -> int:
    return ((value + 0x8000_0000) & 0xFFFF_FFFF) - 0x8000_0000


def divide(dividend: int, divisor: int) -> int:
    """The firmware cuts the divisor to 16 bits."""
    divisor = wrap16(divisor)
    if not divisor:
        raise Thrown(Fixed.ArithmeticException)
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def shift_count(count: int) -> int:
    """For a shift that the source map guards. Any count from 32 on overflows as surely as 32."""
    if count < 0:
        raise fault(Fault.NEGATIVE_SHIFT)
    return min(count, 32)


def as_float(word: int) -> float:
    return float(struct.unpack(">f", struct.pack(">i", word))[0])


def as_word(number: float) -> int:
    try:
        return int(struct.unpack(">i", struct.pack(">f", number))[0])
    except OverflowError:
        return as_word(math.copysign(math.inf, number))


def float_to_int(word: int) -> int:
    number = as_float(word)
    return 0 if math.isnan(number) else int(max(-(2**31), min(number, 2**31 - 1)))


def divide_floats(left: int, right: int) -> int:
    dividend, divisor = as_float(left), as_float(right)
    return as_word(dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor))


def compare_floats(left: int, right: int, if_unordered: int) -> int:
    first, second = as_float(left), as_float(right)
    return if_unordered if math.isnan(first) or math.isnan(second) else (first > second) - (first < second)


def throw(kind: int) -> int:
    raise Thrown(kind)


def miss(offset: int, length: int) -> None:
    raise bad_index(int(offset), length)


def overflow(detail: str = "") -> None:
    raise fault(Fault.OVERFLOW, detail, int_type=Type.INT32)


def finite(word: int) -> int:
    if not math.isfinite(as_float(word)):
        raise fault(Fault.FLOAT_OVERFLOW)
    return word


def nonzero(word: int) -> int:
    if not as_float(word):
        raise fault(Fault.ZERO_DIVISOR)
    return word


_FUNCTIONS: tuple[Callable[..., object], ...] = (
    wrap16, wrap32, divide, shift_count, as_float, as_word, float_to_int, divide_floats, compare_floats,
    throw, overflow, miss, finite, nonzero,
)  # fmt: skip
HELPERS: dict[str, object] = {function.__name__: function for function in _FUNCTIONS}
for _size, _code in ((1, "b"), (2, "h"), (4, "i")):
    HELPERS[f"read{_size}"] = struct.Struct(f">{_code}").unpack_from
    HELPERS[f"write{_size}"] = struct.Struct(f">{_code.upper()}").pack_into


class Operation(NamedTuple):
    """Takes so many words, `{0}` being the deepest, and leaves one for each result."""

    takes: int
    results: tuple[str, ...]
    may_overflow: bool = False
    guarded: str = ""  # The true result, where a source map promises that it fits.


def _shuffle(takes: int, order: str) -> Operation:
    return Operation(takes, tuple(f"{{{index}}}" for index in order))


# What is left of a word that is stored in so many bytes. `char` is signed.
NARROWING = {1: "(({0} + 128) & 255) - 128", 2: "(({0} + 32768) & 65535) - 32768"}
_FLOAT_RESULTS = {
    0x62: "as_word(as_float({0}) + as_float({1}))",
    0x66: "as_word(as_float({0}) - as_float({1}))",
    0x6A: "as_word(as_float({0}) * as_float({1}))",
    0x6E: "divide_floats({0}, {1})",
}

OPERATIONS: dict[int, Operation] = {
    0x00: Operation(0, ()),  # nop
    0x01: Operation(0, ("0",)),  # aconst_null
    **{0x03 + value: Operation(0, (f"({value})",)) for value in range(-1, 6)},  # iconst
    **{0x09 + value: Operation(0, ("0", str(value))) for value in range(2)},  # lconst
    **{0x0B + value: Operation(0, (str(as_word(value)),)) for value in range(3)},  # fconst
    **{0x0E + value: Operation(0, ("0", str(as_word(value)))) for value in range(2)},  # dconst
    0x57: _shuffle(1, ""),  # pop
    0x58: _shuffle(2, ""),  # pop2
    0x59: _shuffle(1, "00"),  # dup
    0x5A: _shuffle(2, "101"),  # dup_x1
    0x5B: _shuffle(3, "2012"),  # dup_x2
    0x5C: _shuffle(2, "0101"),  # dup2
    0x5D: _shuffle(3, "12012"),  # dup2_x1
    0x5E: _shuffle(4, "230123"),  # dup2_x2
    0x5F: _shuffle(2, "10"),  # swap
    0x60: Operation(2, ("{0} + {1}",), may_overflow=True),  # iadd
    0x64: Operation(2, ("{0} - {1}",), may_overflow=True),  # isub
    0x68: Operation(2, ("{0} * {1}",), may_overflow=True),  # imul
    0x6C: Operation(2, ("divide({0}, {1})",), may_overflow=True),  # idiv
    0x70: Operation(2, ("{0} - divide({0}, {1}) * wrap16({1})",)),  # irem
    0x74: Operation(1, ("-{0}",), may_overflow=True),  # ineg
    0x78: Operation(2, ("{0} << ({1} & 31)",), may_overflow=True, guarded="{0} << shift_count({1})"),  # ishl
    0x7A: Operation(2, ("{0} >> ({1} & 31)",), guarded="{0} >> (shift_count({1}) and {1} & 31)"),  # ishr
    0x7C: Operation(2, ("wrap32(({0} & 0xFFFFFFFF) >> ({1} & 31))",)),  # iushr
    0x7E: Operation(2, ("{0} & {1}",)),  # iand
    0x80: Operation(2, ("{0} | {1}",)),  # ior
    0x82: Operation(2, ("{0} ^ {1}",)),  # ixor
    **{
        opcode: Operation(2, (result,), guarded=f"finite({result})")
        for opcode, result in _FLOAT_RESULTS.items()
    },
    **{
        opcode + 1: Operation(4, ("0", result.format("{1}", "{3}")))
        for opcode, result in _FLOAT_RESULTS.items()
    },
    0x76: Operation(1, ("as_word(-as_float({0}))",)),  # fneg
    0x77: Operation(2, ("0", "as_word(-as_float({1}))")),  # dneg
    0x85: Operation(1, ("0", "{0}")),  # i2l
    0x86: Operation(1, ("as_word(int({0}))",)),  # i2f
    0x87: Operation(1, ("0", "as_word(int({0}))")),  # i2d
    0x88: _shuffle(2, "1"),  # l2i
    0x89: Operation(2, ("as_word(int({1}))",)),  # l2f
    0x8A: Operation(2, ("0", "as_word(int({1}))")),  # l2d
    0x8B: Operation(1, ("float_to_int({0})",), True, "int(as_float({0}))"),  # f2i
    0x8C: Operation(1, ("0", "float_to_int({0})")),  # f2l
    0x8D: Operation(1, ("0", "{0}")),  # f2d
    0x8E: Operation(2, ("float_to_int({1})",)),  # d2i
    0x8F: Operation(2, ("0", "float_to_int({1})")),  # d2l
    0x90: _shuffle(2, "1"),  # d2f
    0x91: Operation(1, (NARROWING[1],)),  # i2b
    0x92: Operation(1, (NARROWING[2],)),  # i2c
    0x93: Operation(1, (NARROWING[2],)),  # i2s
    0x95: Operation(2, ("compare_floats({0}, {1}, -1)",)),  # fcmpl
    0x96: Operation(2, ("compare_floats({0}, {1}, 1)",)),  # fcmpg
    0x97: Operation(4, ("compare_floats({1}, {3}, -1)",)),  # dcmpl
    0x98: Operation(4, ("compare_floats({1}, {3}, 1)",)),  # dcmpg
    0xBE: Operation(1, ("heap.length({0})",)),  # arraylength
}

_RELATIONS = ("==", "!=", "<", ">=", ">", "<=")
# The firmware orders two words by the sign of their wrapped difference.
_DIFFERENCE = "(d if -2147483648 <= (d := {0} - {1}) <= 2147483647 else wrap32(d))"

# For each conditional jump, the words that it takes and its test.
CONDITIONS: dict[int, tuple[int, str]] = {
    **{0x99 + index: (1, f"{{0}} {relation} 0") for index, relation in enumerate(_RELATIONS)},
    **{0x9F + index: (2, f"{_DIFFERENCE} {relation} 0") for index, relation in enumerate(_RELATIONS)},
    **dict.fromkeys((0x9F, 0xA5), (2, "{0} == {1}")),
    **dict.fromkeys((0xA0, 0xA6), (2, "{0} != {1}")),
    0xC6: (1, "{0} == 0"),
    0xC7: (1, "{0} != 0"),
}
