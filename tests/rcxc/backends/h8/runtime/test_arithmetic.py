"""Each routine against the PC, on edges and on seeded operands."""

import operator
import os
import random
import struct
from functools import cache

import pytest

from rcxc.backends.h8.runtime.image import STACK_RESERVE
from rcxhost.sim.brick.emulated.layout import REGIONS
from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.memory import Memory
from tests.rcxc.backends.h8.runtime.rig import build

SAMPLES = int(os.environ.get("RCXPY_ARITHMETIC_SAMPLES", "600"))
STACK, INTERRUPT_BYTES, UNTOUCHED = 0xFE80, 8, 0x5AA5
CARRY, OVERFLOW, ZERO, NEGATIVE = 1, 2, 4, 8


class Routine:
    def __init__(self, name):
        linked = build(f"_call: jsr @{name}\nsleep")
        self.memory = Memory(REGIONS)
        self.memory.write(linked.origin, linked.data)
        self.cpu, self._entry = Cpu(self.memory), linked.symbols["_call"]

    def __call__(self, *words):
        """Returns r0-r3 and the carry."""
        cpu, registers = self.cpu, self.cpu.registers
        too_deep = STACK - (STACK_RESERVE - INTERRUPT_BYTES) - 2
        self.memory.set_word(too_deep, UNTOUCHED)
        for number, word in enumerate([*words, *[UNTOUCHED] * (7 - len(words)), STACK]):
            registers[number] = word
        cpu.pc, cpu.is_asleep, cpu.ccr = self._entry, False, 0x80 | sum(words) & 0xF
        cpu.run(cpu.now + 20_000)
        assert cpu.is_asleep
        assert [registers[number] for number in range(4, 8)] == [UNTOUCHED] * 3 + [STACK]
        assert self.memory.word(too_deep) == UNTOUCHED
        return [registers[number] for number in range(4)], bool(cpu.ccr & CARRY)


def words(value, bits=32):
    return [value >> shift & 0xFFFF for shift in range(bits - 16, -1, -16)]


def fits(value, bits):
    return -(1 << bits - 1) <= value < 1 << bits - 1


@cache
def pairs(bits, is_signed=True):
    chance = random.Random(bits)
    edges = {
        sign * (1 << at) + near for at in (0, 7, 8, 15, 16, 31) for sign in (1, -1) for near in (-1, 0, 1)
    }

    def draw():
        return chance.getrandbits(chance.randint(1, bits)) * chance.choice((1, -1))

    both = [(a, b) for a in sorted(edges) for b in sorted(edges)] + [(draw(), draw()) for _ in range(SAMPLES)]
    if is_signed:
        return [(a, b) for a, b in both if fits(a, bits) and fits(b, bits)]
    return [(abs(a) % (1 << bits), b % (1 << bits) if a & 1 else abs(b) % (1 << bits)) for a, b in both]


@pytest.mark.parametrize("bits", [16, 32])
def test_products_wrap(bits):
    multiply = Routine(f"rt_multiply{bits}")
    for a, b in pairs(bits):
        assert multiply(*words(a, bits), *words(b, bits))[0][: bits // 16] == words(a * b, bits), (a, b)


def test_checked_products():
    multiply = Routine("rt_multiply32_checked")
    for a, b in pairs(32):
        result, has_overflowed = multiply(*words(a), *words(b))
        assert has_overflowed != fits(a * b, 32), (a, b)
        assert has_overflowed or result[:2] == words(a * b), (a, b)


@pytest.mark.parametrize(
    ("name", "is_signed"), [("rt_multiply_wide", True), ("rt_multiply_wide_unsigned", False)]
)
def test_wide_products_are_exact(name, is_signed):
    multiply = Routine(name)
    for a, b in pairs(16, is_signed):
        assert multiply(a, b)[0][:2] == words(a * b), (a, b)


@pytest.mark.parametrize("is_signed", [True, False])
@pytest.mark.parametrize("bits", [16, 32])
def test_division_is_pythons(bits, is_signed):
    divide = Routine(f"rt_divide{bits}" + "_unsigned" * (not is_signed))
    for a, b in pairs(bits, is_signed):
        if b:
            result, has_overflowed = divide(*words(a, bits), *words(b, bits))
            assert result[: bits // 8] == words(a // b, bits) + words(a % b, bits), (a, b)
            assert has_overflowed == (is_signed and not fits(a // b, bits)), (a, b)


@pytest.mark.parametrize("bits", [16, 32])
def test_shifts_take_any_count(bits):
    left, right = Routine(f"rt_shift_left{bits}"), Routine(f"rt_shift_right{bits}")
    counts = [*range(35), 255, 256, 32768, 65535]
    for index, (_, a) in enumerate(pairs(bits)):
        count = counts[index % len(counts)]
        result, has_overflowed = left(*words(a, bits), count)
        assert (result[: bits // 16], has_overflowed) == (words(a << count, bits), not fits(a << count, bits))
        assert right(*words(a, bits), count)[0][: bits // 16] == words(a >> count, bits), (a, count)


def as_float(bits):
    return struct.unpack(">f", bits.to_bytes(4))[0]


def rounded(operation, *operands):
    """A single's bits, or None. A double has so many more that rounding twice changes no result."""
    try:
        return int.from_bytes(struct.pack(">f", operation(*map(as_float, operands))))
    except (ArithmeticError, ValueError):
        return None


@cache
def float_pairs():
    chance = random.Random(754)
    sizes = (
        0,
        1,
        3,
        0x7FFFFF,
        0x800000,
        0x33800000,
        0x3F000000,
        0x3F7FFFFF,
        0x3F800000,
        0x3FC00000,
        0x40200000,
    )
    edges = [sign | size for sign in (0, 1 << 31) for size in (*sizes, 0x4B000001, 0x4F000000, 0x7F7FFFFF)]

    def draw(exponent):
        zeros = chance.choice((0, 0, 11, 12, 20))  # Short mantissas make ties.
        mantissa = chance.getrandbits(23) >> zeros << zeros ^ chance.choice((0, 0, 1, 0x7FFFFF))
        return chance.getrandbits(1) << 31 | min(max(exponent, 0), 254) << 23 | mantissa

    def pair():
        first = chance.choice((chance.randint(-8, 262), chance.randint(120, 160)))
        others = (first + chance.randint(-2, 2), first + chance.randint(-34, 34), chance.randint(0, 254))
        return draw(first), draw(chance.choice((*others, 120 - first + chance.randint(-24, 9))))

    return [(a, b) for a in edges for b in edges] + [pair() for _ in range(2 * SAMPLES)]


@pytest.mark.parametrize(
    ("name", "operation"),
    [
        ("add", operator.add),
        ("subtract", operator.sub),
        ("multiply", operator.mul),
        ("divide", operator.truediv),
    ],
)
def test_floats_are_correctly_rounded(name, operation):
    routine = Routine(f"rt_float_{name}")
    for a, b in float_pairs():
        (high, low, *_), has_failed = routine(*words(a), *words(b))
        assert (None if has_failed else high << 16 | low) == rounded(operation, a, b), (hex(a), hex(b))


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide"])
def test_an_overflow_lasts_to_the_end_of_a_chain(name):
    routine = Routine(f"rt_float_{name}")
    for other in (0, 1, 0x3F800000, 0x7F7FFFFF, 0x7F800000, 0xFF800000):
        for a, b in ((0x7F800000, other), (other, 0xFFC00000)):
            (high, *_), has_failed = routine(*words(a), *words(b))
            assert has_failed
            assert high & 0x7F80 == 0x7F80


def test_floats_compare():
    compare = Routine("rt_float_compare")
    for a, b in [*float_pairs(), (0x3F807FFF, 0x3F808000), (0xBF807FFF, 0xBF808000)]:
        compare(*words(a), *words(b))
        flags = compare.cpu.ccr
        found = bool(flags & ZERO), bool(flags & NEGATIVE) != bool(flags & OVERFLOW)
        assert found == (as_float(a) == as_float(b), as_float(a) < as_float(b)), (hex(a), hex(b))


def test_floats_become_integers():
    routine = Routine("rt_float_to_int")
    for a in dict(float_pairs()):
        whole = int(as_float(a))
        result, has_failed = routine(*words(a))
        assert has_failed != fits(whole, 32), hex(a)
        assert has_failed or result[:2] == words(whole), hex(a)


def test_integers_become_floats():
    routine = Routine("rt_float_from_int")
    for a in [*dict(pairs(32)), 2**24 + 1, 2**24 + 3, -(2**25) - 2]:
        assert routine(*words(a))[0][:2] == list(struct.unpack(">2H", struct.pack(">f", a))), a
