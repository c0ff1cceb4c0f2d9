"""Instruction selection for 16 bits. Each result is the low word of the exact one."""

from rcxc.backends.h8.emitter import Emitter, high_byte, low_byte
from rcxc.backends.h8.steps import Word
from rcxc.formats.h8.nodes import Register
from rcxc.ir.bounds import BYTE, contains
from rcxc.ir.nodes import BinaryOp, Bounds, Type

LOGIC = {BinaryOp.AND: "and", BinaryOp.OR: "or", BinaryOp.XOR: "xor"}
_LONGEST_CHAIN = 8  # Of shifts and additions. Two `mulxu` take as long as nine.


def is_byte(values: Bounds) -> bool:
    return contains(BYTE, values)


def is_word(values: Bounds) -> bool:
    """Whether the low word tells the whole value."""
    return contains(Type.INT16.bounds, values) or contains(Type.UINT16.bounds, values)


def add(out: Emitter, left: Word, right: Word, stays_in_byte: bool = False) -> Word:
    if isinstance(left, int):
        if isinstance(right, int):
            return left + right
        left, right = right, left
    result = out.copy(left)
    if isinstance(right, Register):
        out.emit("add.w", right, result)
    elif abs(step := Type.INT16.wrap(right)) <= 2:
        if step:
            out.emit("adds" if step > 0 else "subs", abs(step), result)
    elif stays_in_byte:
        out.emit("add.b", step, result.low)
    elif step % 256 == 0:
        out.emit("add.b", step >> 8, result.high)
    else:
        with out.together():
            out.emit("add.b", step, result.low)
            out.emit("addx", step >> 8, result.high)
    return result


def subtract(out: Emitter, left: Word, right: Word, stays_in_byte: bool = False) -> Word:
    if isinstance(right, int):
        return add(out, left, -right, stays_in_byte)
    result = out.copy(left)
    out.emit("sub.w", right, result)
    return result


def logic(out: Emitter, op: BinaryOp, left: Word, right: Word, are_bytes: bool = False) -> Word:
    """With `are_bytes`, the high byte of `left` is already that of the result."""
    if isinstance(right, int) and right & 0xFFFF in (0, 0xFFFF) and op is not BinaryOp.XOR:
        return left if bool(right & 1) == (op is BinaryOp.AND) else right
    result = out.copy(left)
    for operand, half, shift in ((low_byte(right), result.low, 0), (high_byte(right), result.high, 8))[
        : 2 - are_bytes
    ]:
        if isinstance(right, Register) or right >> shift & 0xFF != (0xFF if op is BinaryOp.AND else 0):
            out.emit(LOGIC[op], operand, half)
    return result


def shift_left(out: Emitter, word: Word, count: int) -> Word:
    if isinstance(word, int) or count >= 16:
        return word << count & 0xFFFF if isinstance(word, int) and count < 16 else 0
    result = out.copy(word)
    if count >= 8:
        out.emit("mov.b", result.low, result.high)
        out.emit("mov.b", 0, result.low)
    for _ in range(count % 8):
        out.emit("add.w", result, result)
    return result


def shift_right(out: Emitter, word: Word, count: int, values: Bounds) -> Word:
    is_signed = values.low < 0
    if count >= 16 - is_signed:
        return sign_of(out, word) if is_signed else 0
    one_place, result = "shar" if is_signed else "shlr", out.copy(word)
    if (
        count > 3
        and count < 8
        and not is_byte(values)
        and Type.INT16.holds(values.high << 8 - count)
        and (Type.INT16.holds(values.low << 8 - count))
    ):
        for _ in range(8 - count):
            out.emit("add.w", result, result)
        count = 8
    elif count in (5, 6, 7) and not is_signed and not is_byte(values):
        return _by_rotation(out, result, 8 - count)
    if count >= 8:
        out.emit("mov.b", result.high, result.low)
        extend_byte(out, result, is_signed)
    for _ in range(count % 8):
        with out.together():
            if count >= 8 or is_byte(values):
                out.emit(one_place, result.low)
            else:
                out.emit(one_place, result.high)
                out.emit("rotxr", result.low)
    return result


def _by_rotation(out: Emitter, word: Register, places: int) -> Register:
    """Shift left into a third byte, and drop the lowest."""
    result = out.copy(0)
    for _ in range(places):
        with out.together():
            out.emit("add.w", word, word)
            out.emit("rotxl", result.high)
    out.emit("mov.b", word.high, result.low)
    return result


def extend_byte(out: Emitter, register: Register, is_signed: bool) -> None:
    with out.together():
        if is_signed:
            out.emit("bld", 7, register.low)
            out.emit("subx", register.high, register.high)
        else:
            out.emit("mov.b", 0, register.high)


def sign_of(out: Emitter, word: Word) -> Word:
    """0 or -1."""
    if isinstance(word, int):
        return -(word >> 15 & 1)
    result = out.temporary()
    with out.together():
        out.emit("bld", 7, word.high)
        out.emit("subx", result.low, result.low)
        out.emit("mov.b", result.low, result.high)
    return result


def multiply(out: Emitter, left: Word, right: Word, of_left: Bounds, of_right: Bounds) -> Word:
    if isinstance(left, int) or (isinstance(right, Register) and not is_byte(of_right)):
        left, right, of_left, of_right = right, left, of_right, of_left
    if isinstance(right, int):
        chain = chain_for(abs(right))
        if len(chain) <= (3 if is_byte(of_left) and is_byte(of_right) else _LONGEST_CHAIN):
            product = _by_chain(out, left, chain) if right else 0
            return subtract(out, 0, product) if right < 0 else product
        if not is_byte(of_right) and is_byte(of_left):
            left, right, of_left, of_right = right, left, of_right, of_left
    if not is_byte(of_right):
        return out.routine("rt_multiply16", (left, right), 1)[0]
    factor, result = out.byte(right), out.copy(left)
    if is_byte(of_left):
        out.emit("mulxu", factor, result)
        return result
    out.emit("mov.b", result.high, (upper := out.temporary()).low)
    out.emit("mulxu", factor, upper)
    out.emit("mulxu", factor, result)
    out.emit("add.b", upper.low, result.high)
    return result


def chain_for(factor: int) -> str:
    """Doublings (`2`), byte shifts (`8`), additions and subtractions that take x to x * factor."""
    if factor <= 1:
        return ""
    if factor % 2 == 0:
        return chain_for(factor >> 8) + "8" if factor % 256 == 0 else chain_for(factor // 2) + "2"
    return chain_for(factor + 1) + "-" if factor % 4 == 3 and factor > 3 else chain_for(factor - 1) + "+"


def _by_chain(out: Emitter, word: Word, chain: str) -> Word:
    result = word
    for link in chain:
        if link in "28":
            result = shift_left(out, result, 1 if link == "2" else 8)
        else:
            result = (add if link == "+" else subtract)(out, result, word)
    return result


def divide(out: Emitter, left: Word, right: Word, of_left: Bounds, of_right: Bounds, is_modulo: bool) -> Word:
    """Both are signed words, or both are not negative."""
    if of_left.low < 0 and is_byte(of_right):
        return _divide_signed_by_byte(out, left, right, of_left, of_right, is_modulo)
    if min(of_left.low, of_right.low) < 0 or not is_byte(of_right):
        name = "rt_divide16" if min(of_left.low, of_right.low) < 0 else "rt_divide16_unsigned"
        return out.routine(name, (left, right), 2)[is_modulo]
    divisor, result = out.byte(right), out.copy(left)
    has_high_byte = of_left.high >> 8 >= max(of_right.low, 1)
    if has_high_byte:
        out.emit("mov.b", result.high, (upper := out.copy(0)).low)
        out.emit("divxu", divisor, upper)
        out.emit("mov.b", upper.high, result.high)
    out.emit("divxu", divisor, result)
    if is_modulo:
        out.emit("mov.b", result.high, result.low)
    out.emit("mov.b", upper.low if has_high_byte and not is_modulo else 0, result.high)
    return result


def _divide_signed_by_byte(
    out: Emitter, left: Word, right: Word, of_left: Bounds, of_right: Bounds, is_modulo: bool
) -> Word:
    """Adding a multiple of the divisor makes the dividend positive, and changes no remainder."""
    times = -(of_left.low // max(of_right.low, 1))
    if isinstance(right, int) and right and Type.UINT16.holds(of_left.high + times * right):
        shifted = Bounds(0, of_left.high + times * right)
        result = divide(out, add(out, left, times * right), right, shifted, of_right, is_modulo)
        return result if is_modulo else add(out, result, -times)
    return out.routine("rt_divide16", (left, right), 2)[is_modulo]
