"""Each instruction's result, flags and states, by the programming manual."""

from itertools import product

import pytest

from rcxhost.sim.brick.h8.errors import ProcessorError
from tests.rcxhost.sim.h8.chip import DEVICE, FAST, SLEEP, SLOW, STACK, chip, run, step

H, N, Z, V, C = 0x20, 0x08, 0x04, 0x02, 0x01
BYTES = (0, 1, 2, 0x0F, 0x10, 0x3F, 0x40, 0x55, 0x7F, 0x80, 0x81, 0xC0, 0xF0, 0xFE, 0xFF)
WORDS = (0, 1, 0xFF, 0x100, 0xFFF, 0x1000, 0x7FFF, 0x8000, 0x8001, 0xFFFF)


def signed(value, bits):
    return value - (1 << bits) if value >> bits - 1 else value


def sign_and_zero(value, bits=8):
    return N * (value >> bits - 1) | Z * (value == 0)


def arithmetic(a, b, carry, sign, bits=8):
    size, half = 1 << bits, 1 << bits - 4
    total, low = a + sign * (b + carry), a % half + sign * (b % half + carry)
    overflows = signed(a, bits) + sign * (signed(b, bits) + carry) != signed(total % size, bits)
    flags = H * (not 0 <= low < half) | V * overflows | C * (not 0 <= total < size)
    return total % size, flags | sign_and_zero(total % size, bits)


def extended(a, b, ccr, sign):
    result, flags = arithmetic(a, b, ccr & C, sign)
    return result, flags & (ccr | ~Z)


def logic(result, ccr, v=False):
    return result, ccr & (H | C) | sign_and_zero(result) | V * v


def shift(result, carry, ccr, v=False):
    return logic(result & 0xFF, ccr & H | carry, v)


def to_carry(a, ccr, carry):
    return a, ccr & ~C | carry & 1


# With r0l as the destination, r1l as the source, and bit 6 where a bit is named.
BYTE_OPERATIONS = {
    "add 0898": lambda a, b, f: arithmetic(a, b, 0, 1),
    "addx 0e98": lambda a, b, f: extended(a, b, f, 1),
    "sub 1898": lambda a, b, f: arithmetic(a, b, 0, -1),
    "sub-itself 1888": lambda a, b, f: (0, Z),
    "subx 1e98": lambda a, b, f: extended(a, b, f, -1),
    "cmp 1c98": lambda a, b, f: (a, arithmetic(a, b, 0, -1)[1]),
    "add# 8881": lambda a, b, f: arithmetic(a, 0x81, 0, 1),
    "addx# 9881": lambda a, b, f: extended(a, 0x81, f, 1),
    "cmp# a881": lambda a, b, f: (a, arithmetic(a, 0x81, 0, -1)[1]),
    "subx# b881": lambda a, b, f: extended(a, 0x81, f, -1),
    "neg 1788": lambda a, b, f: arithmetic(0, a, 0, -1),
    "inc 0a08": lambda a, b, f: logic(a + 1 & 0xFF, f, a == 0x7F),
    "dec 1a08": lambda a, b, f: logic(a - 1 & 0xFF, f, a == 0x80),
    "mov 0c98": lambda a, b, f: logic(b, f),
    "or 1498": lambda a, b, f: logic(a | b, f),
    "xor 1598": lambda a, b, f: logic(a ^ b, f),
    "and 1698": lambda a, b, f: logic(a & b, f),
    "not 1708": lambda a, b, f: logic(a ^ 0xFF, f),
    "shll 1008": lambda a, b, f: shift(a << 1, a >> 7, f),
    "shal 1088": lambda a, b, f: shift(a << 1, a >> 7, f, a >> 6 in (1, 2)),
    "shlr 1108": lambda a, b, f: shift(a >> 1, a & 1, f),
    "shar 1188": lambda a, b, f: shift(signed(a, 8) >> 1, a & 1, f),
    "rotxl 1208": lambda a, b, f: shift(a << 1 | f & C, a >> 7, f),
    "rotl 1288": lambda a, b, f: shift(a << 1 | a >> 7, a >> 7, f),
    "rotxr 1308": lambda a, b, f: shift(a >> 1 | (f & C) << 7, a & 1, f),
    "rotr 1388": lambda a, b, f: shift(a >> 1 | a << 7, a & 1, f),
    "bset 6098": lambda a, b, f: (a | 1 << b % 8, f),
    "bnot 6198": lambda a, b, f: (a ^ 1 << b % 8, f),
    "bclr 6298": lambda a, b, f: (a & ~(1 << b % 8), f),
    "btst 6398": lambda a, b, f: (a, f & ~Z | Z * (not a >> b % 8 & 1)),
    "bst 6768": lambda a, b, f: (a & 0xBF | (f & C) << 6, f),
    "bist 67e8": lambda a, b, f: (a & 0xBF | (~f & C) << 6, f),
    "bor 7468": lambda a, b, f: to_carry(a, f, f | a >> 6),
    "bior 74e8": lambda a, b, f: to_carry(a, f, f | ~a >> 6),
    "bxor 7568": lambda a, b, f: to_carry(a, f, f ^ a >> 6),
    "bixor 75e8": lambda a, b, f: to_carry(a, f, f ^ ~a >> 6),
    "band 7668": lambda a, b, f: to_carry(a, f, f & a >> 6),
    "biand 76e8": lambda a, b, f: to_carry(a, f, f & ~a >> 6),
    "bld 7768": lambda a, b, f: to_carry(a, f, a >> 6),
    "bild 77e8": lambda a, b, f: to_carry(a, f, ~a >> 6),
    "stc 0208": lambda a, b, f: (f, f),
    "ldc 0309": lambda a, b, f: (a, b),
    "orc 0451": lambda a, b, f: (a, f | 0x51),
    "xorc 0555": lambda a, b, f: (a, f ^ 0x55),
    "andc 06fa": lambda a, b, f: (a, f & 0xFA),
}
WORD_OPERATIONS = {
    "add 0910": lambda a, b, f: arithmetic(a, b, 0, 1, 16),
    "sub 1910": lambda a, b, f: arithmetic(a, b, 0, -1, 16),
    "cmp 1d10": lambda a, b, f: (a, arithmetic(a, b, 0, -1, 16)[1]),
    "mov 0d10": lambda a, b, f: (b, f & (H | C) | sign_and_zero(b, 16)),
    "adds 0b80": lambda a, b, f: (a + 2 & 0xFFFF, f),
    "subs 1b00": lambda a, b, f: (a - 1 & 0xFFFF, f),
    "mulxu 5090": lambda a, b, f: (a % 256 * (b % 256), f),
}
SOME_FLAGS = (0, C | Z, H | N | V, H | N | Z | V | C)


def try_one(cpu, a, b, ccr):
    cpu.pc, cpu.registers[0], cpu.registers[1], cpu.ccr = SLOW, a, b, ccr
    step(cpu)
    return cpu.registers[0], cpu.ccr


@pytest.mark.parametrize("case", BYTE_OPERATIONS)
def test_byte_operation(case):
    cpu = chip(case.split()[1])
    for a, b, ccr in product(BYTES, BYTES, SOME_FLAGS):
        result, flags = BYTE_OPERATIONS[case](a, b, ccr)
        assert try_one(cpu, 0xA500 | a, b, ccr) == (0xA500 | result, flags), (a, b, ccr)


@pytest.mark.parametrize("case", WORD_OPERATIONS)
def test_word_operation(case):
    cpu = chip(case.split()[1])
    for a, b, ccr in product(WORDS, WORDS, SOME_FLAGS):
        assert try_one(cpu, a, b, ccr) == WORD_OPERATIONS[case](a, b, ccr), (a, b, ccr)


def test_division_describes_the_divisor_and_never_traps():
    cpu = chip("5190")
    assert try_one(cpu, 1000, 7, C | N) == (6 << 8 | 142, C)
    assert try_one(cpu, 1000, 200, 0) == (5, N)
    assert try_one(cpu, 1000, 0, 0)[1] == Z


@pytest.mark.parametrize(("code", "sign"), [("0898 0f08", 1), ("1898 1f08", -1)])
def test_decimal_adjustment(code, sign):
    cpu = chip(code)
    for a, b in product(range(0, 100, 3), range(0, 100, 7)):
        try_one(cpu, int(str(a), 16), int(str(b), 16), 0)
        step(cpu)
        total = a + sign * b
        assert (cpu.registers[0], cpu.ccr & C) == (int(str(total % 100), 16), not 0 <= total < 100)


@pytest.mark.parametrize("condition", range(16))
def test_branch_after_a_comparison(condition):
    cpu = chip(f"1d10 4{condition:x}02 {SLEEP} {SLEEP}")
    for (a, b), is_stepped in product(product(WORDS, WORDS), (False, True)):
        x, y = signed(a, 16), signed(b, 16)
        fits = -0x8000 <= x - y < 0x8000
        holds = (True, a > b, a >= b, a != b, fits, not a - b & 0x8000, x >= y, x > y)[condition // 2]
        cpu.pc, cpu.registers[0], cpu.registers[1], cpu.is_asleep = SLOW, a, b, False
        run(cpu, 100 if is_stepped else 10_000)
        assert (cpu.pc == SLOW + 8) == (holds != condition % 2), (a, b)


def test_addressing_modes():
    cpu = chip(
        "6d01 6c0a 6f03fffd 6e0c0001 6df1 6cfa 0b07 6b829010 6a8c9013 7d007070 3a10 2d10" + SLEEP, r0=0x9000
    )
    cpu.memory.write(0x9000, bytes.fromhex("1234 5601 9a"))
    run(cpu)
    assert [cpu.registers[number] for number in range(6)] == [0x9003, 0x1234, 0x56, 0x1234, 0x9A, 0x56]
    assert cpu.memory.read(STACK - 3, 3).hex() == "561234"
    assert cpu.memory.read(0x9010, 4).hex() + cpu.memory.read(0x9003, 1).hex() == "0056009a81"


def test_addresses_wrap():
    cpu = run(chip("6f019000 6dd1" + SLEEP, r0=0xF000, r5=0))
    assert (cpu.registers[1], cpu.registers[5], cpu.memory.word(0xFFFE)) == (0x6F01, 0xFFFE, 0x6F01)


def test_block_move():
    cpu = chip("7b5c598f", at=FAST, r4=0x7703, r5=0xFE00, r6=0xFE10)
    cpu.memory.write(0xFE00, b"abcd")
    assert step(cpu) == 8 + 4 * 3
    assert cpu.memory.read(0xFE10, 4) == b"abc\0"
    assert [cpu.registers[number] for number in (4, 5, 6)] == [0x7700, 0xFE03, 0xFE13]


@pytest.mark.parametrize(
    ("code", "on_chip", "external"),
    [
        ("0898", 2, 6),
        ("f801", 2, 6),
        ("79000001", 4, 12),
        ("4002", 4, 12),
        ("4102", 4, 12),
        ("6818", 5, 9),
        ("6910", 8, 12),
        ("6c18", 7, 11),
        ("6d90", 10, 14),
        ("6f100002", 10, 18),
        ("6b009000", 10, 18),
        ("6920", 4, 8),  # Through a pointer to the chip's own memory.
        (f"28{DEVICE & 0xFF:x}", 5, 9),
        (f"7f{DEVICE & 0xFF:x}7000", 10, 18),
        ("6df0", 6, 10),
        ("6d70", 6, 10),
        ("5910", 4, 12),
        ("5a009000", 6, 14),
        ("5b10", 8, 16),
        ("5502", 6, 14),
        ("5d10", 6, 14),
        ("5e009000", 8, 16),
        ("5f10", 8, 16),
        ("5470", 8, 16),
        ("5670", 10, 18),
        ("5090", 14, 18),
        ("5190", 14, 18),
    ],
)
def test_states(code, on_chip, external):
    registers = {"r1": 0x9000, "r2": 0xFE00, "r7": 0xFF00}
    assert [step(chip(code, at=at, **registers)) for at in (FAST, SLOW)] == [on_chip, external]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("6610", "0x6610 is no instruction of the H8/300, at 0x8002"),  # The 300H's and.w
        ("0b90", "0x0b90 is no instruction of the H8/300, at 0x8002"),  # adds #4
        ("5efffdc0", "0x5eff is no instruction of the H8/300, at 0x8002"),
        ("7d107300", "0x7d10 is no instruction of the H8/300, at 0x8002"),
        ("6910", "a word is read at the odd address 0x9001, at 0x8002"),
        ("6b80fe01", "a word is written at the odd address 0xfe01, at 0x8002"),
        ("6a085000", "there is no memory at 0x5000, at 0x8002"),
        ("5910", "a jump leads where no instruction can be, at 0x9001"),
    ],
)
def test_errors_give_their_address(code, message):
    with pytest.raises(ProcessorError) as caught:
        run(chip("0000" + code, r1=0x9001))
    assert str(caught.value) == message
