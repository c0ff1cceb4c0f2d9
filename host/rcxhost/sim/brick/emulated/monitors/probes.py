"""Reads the operands that a native image's source map points to, and says whether their operation fails."""

import operator
import struct
from collections.abc import Callable
from math import isfinite

from rcxc.formats.native_image import Operand, Probe, Source
from rcxc.ir.arithmetic import float_binary
from rcxc.ir.nodes import Fault, FloatOp, Type
from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.instructions import STACK_POINTER

_INTEGER_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda a, b: a // b if b else 0,
    "<<": lambda a, b: a << min(b, Type.INT32.bits),
}


def read(cpu: Cpu, operand: Operand) -> int:
    value, bits = 0, 16 * len(operand.words)
    for source, number in operand.words:
        if source is Source.STACK:
            number = cpu.memory.word(cpu.registers[STACK_POINTER] + number)
        value = value << 16 | (cpu.registers[number] if source is Source.REGISTER else number)
    return value - (value >> bits - 1 << bits) if operand.is_signed else value


def failure_of(cpu: Cpu, probe: Probe) -> str | None:
    """The values for the message, if it fails."""
    first, second = (read(cpu, probe.operands[place]) for place in (0, -1))
    match probe.operator.split():
        case ["index"]:
            fails, detail = not -second <= first < second, f"the index is {first}, and the length is {second}"
        case ["divisor"]:
            fails, detail = first == 0, ""
        case ["count"]:
            fails, detail = first < 0, str(first)
        case ["int"]:
            fails, detail = not -(2**31) <= _float(first) < 2**31, f"{_float(first):.7g}"
        case ["float", "divisor"]:
            fails, detail = _float(first) == 0, ""
        case ["float", sign]:
            left, right = _float(first), _float(second)
            is_carried = not (isfinite(left) and isfinite(right))
            fails = is_carried or float_binary(FloatOp(sign), left, right) is Fault.FLOAT_OVERFLOW
            detail = f"{left:.7g} {sign} {right:.7g}"
        case _:
            fails = not Type.INT32.holds(_INTEGER_OPERATORS[probe.operator](first, second))
            detail = f"{first} {probe.operator} {second}"
    return detail if fails else None


def _float(bits: int) -> float:
    number: float = struct.unpack(">f", struct.pack(">i", bits))[0]
    return number
