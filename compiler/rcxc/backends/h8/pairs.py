"""Instruction selection for 32 bits, in pairs of registers. An overflow branches to `overflow`, if given."""

from rcxc.backends.h8 import words
from rcxc.backends.h8.emitter import Emitter, high_byte, low_byte
from rcxc.backends.h8.steps import Word, Words
from rcxc.formats.h8.nodes import Register, Symbol
from rcxc.ir.nodes import Bounds, Type

_LONGEST_SHIFT = 4  # A bit at a time, in line.
_LONGEST_CHAIN = 5


def constant(number: int) -> Words:
    return number >> 16 & 0xFFFF, number & 0xFFFF


def extend(out: Emitter, word: Word, values: Bounds) -> Words:
    return 0 if values.low >= 0 else 0xFFFF if values.high < 0 else words.sign_of(out, word), word


def add(out: Emitter, left: Words, right: Words, overflow: Symbol | None = None) -> Words:
    if sum(isinstance(word, int) for word in left) > sum(isinstance(word, int) for word in right):
        left, right = right, left
    high, low = map(out.copy, left)
    with out.together():
        if isinstance(right[1], int):
            out.emit("add.b", low_byte(right[1]), low.low)
            out.emit("addx", high_byte(right[1]), low.high)
        else:
            out.emit("add.w", right[1], low)
        _carry_on(out, "addx", right[0], high, overflow)
    return high, low


def subtract(out: Emitter, left: Words, right: Words, overflow: Symbol | None = None) -> Words:
    match right:
        case int(upper), int(lower) if (number := Type.INT32.wrap(upper << 16 | lower & 0xFFFF)) > -(2**31):
            return add(out, left, constant(-number), overflow)
    first, (high, low) = out.register(right[1]), map(out.copy, left)
    with out.together():
        out.emit("sub.w", first, low)
        _carry_on(out, "subx", right[0], high, overflow)
    return high, low


def _carry_on(out: Emitter, mnemonic: str, operand: Word, high: Register, overflow: Symbol | None) -> None:
    out.emit(mnemonic, low_byte(operand), high.low)
    out.emit(mnemonic, high_byte(operand), high.high)
    if overflow:
        out.emit("bvs", overflow)


def shift_left(out: Emitter, value: Words, count: int, overflow: Symbol | None = None) -> Words:
    if count >= 16 and not overflow:
        return out.copy(words.shift_left(out, value[1], count - 16)), 0
    if count > _LONGEST_SHIFT and (overflow or not 8 <= count <= 8 + _LONGEST_SHIFT):
        return out.routine("rt_shift_left32", (*value, min(count, 32)), 2, overflow)
    high, low = map(out.copy, value)
    if count >= 8:
        for source, target in (
            (high.low, high.high),
            (low.high, high.low),
            (low.low, low.high),
            (0, low.low),
        ):
            out.emit("mov.b", source, target)
    for _ in range(count % 8):
        with out.together():
            out.emit("add.w", low, low)
            _carry_on(out, "addx", high, high, overflow)
    return high, low


def shift_right(out: Emitter, value: Words, count: int, values: Bounds) -> Words:
    if count >= 16:
        upper = Bounds(values.low >> 16, values.high >> 16)
        return extend(out, out.copy(words.shift_right(out, value[0], count - 16, upper)), values)
    if count % 8 > _LONGEST_SHIFT:
        return out.routine("rt_shift_right32", (*value, count), 2)
    high, low = map(out.copy, value)
    if count >= 8:
        for source, target in ((low.high, low.low), (high.low, low.high), (high.high, high.low)):
            out.emit("mov.b", source, target)
        words.extend_byte(out, high, values.low < 0)
    for _ in range(count % 8):
        with out.together():
            for mnemonic, half in (
                ("shar", high.high),
                ("rotxr", high.low),
                ("rotxr", low.high),
                ("rotxr", low.low),
            ):
                out.emit(mnemonic, half)
    return high, low


def has_short_chain(factor: int, is_checked: bool) -> bool:
    """A step of a chain that subtracts may overflow where the product does not."""
    chain = words.chain_for(factor)
    return factor > 0 and len(chain) <= _LONGEST_CHAIN and not (is_checked and ("-" in chain or "8" in chain))


def multiply_by_chain(out: Emitter, value: Words, factor: int, overflow: Symbol | None) -> Words:
    result = value
    for link in words.chain_for(factor):
        if link in "28":
            result = shift_left(out, result, 1 if link == "2" else 8, overflow)
        else:
            result = (add if link == "+" else subtract)(out, result, value, overflow)
    return result
