"""What the arithmetic, logic and bit instructions compute, and the conditions of the branches.

An operation is given the block, the destination's value, the source's and the width. It sets the flags, and
returns the destination's new value, or None if that stays.
"""

from collections.abc import Callable
from functools import partial

from rcxhost.sim.brick.h8.block import Block
from rcxhost.sim.brick.h8.instructions import BRANCHES

Operation = Callable[[Block, str, str, int], str | None]


def _limits(width: int) -> tuple[int, int, int]:
    """The largest value, the sign bit, and the bits below the half carry."""
    return (0xFF, 0x80, 0xF) if width == 1 else (0xFFFF, 0x8000, 0xFFF)


def set_sign_and_zero(block: Block, value: str, width: int = 1, v: str = "0", **others: str) -> str:
    """Set N and Z by a value, and clear V unless it is given."""
    block.set_flags(n=f"{value} >= {_limits(width)[1]}", nonzero=value, v=v, **others)
    return value


def _add(block: Block, a: str, b: str, width: int, with_carry: bool = False) -> str:
    top, sign, half = _limits(width)
    carry = f" + {block.let(block.flag('c'))}" if with_carry else ""
    total = block.let(f"{a} + {b}{carry}")
    result = block.let(f"{total} & {top}")
    block.set_flags(
        c=f"{total} > {top}",
        v=f"({a} ^ {total}) & ({b} ^ {total}) & {sign}",
        nonzero=f"{result} or {block.flag('nonzero')}" if with_carry else result,
        n=f"{result} >= {sign}",
        h=f"({a} ^ {b} ^ {total}) & {half + 1}",
    )
    return result


def _compare(block: Block, a: str, b: str, width: int) -> None:
    _, sign, half = _limits(width)
    if a == b:
        block.set_flags(c="0", v="0", nonzero="0", n="0", h="0")
        return
    block.set_flags(
        c=f"{a} < {b}",
        v=f"({a} ^ {b}) & ({a} ^ {a} - {b}) & {sign}",
        nonzero=f"{a} != {b}",
        n=f"{a} - {b} & {sign}",
        h=f"{a} & {half} < {b} & {half}",
    )
    block.comparison = (a, b, sign)


def subtract(block: Block, a: str, b: str, width: int) -> str:
    _compare(block, a, b, width)
    return "0" if a == b else block.let(f"{a} - {b} & {_limits(width)[0]}")


def _subtract_with_borrow(block: Block, a: str, b: str, _: int) -> str:
    total = block.let(f"{a} - {b} - {block.flag('c')}")
    result = block.let(f"{total} & 255")
    block.set_flags(
        c=f"{total} < 0",
        v=f"({a} ^ {b}) & ({a} ^ {total}) & 128",
        nonzero=f"{result} or {block.flag('nonzero')}",
        n=f"{result} >= 128",
        h=f"({a} ^ {b} ^ {total}) & 16",
    )
    return result


def _simple(result: str, **flags: str) -> Operation:
    """From templates in `a`, `b` and the carry `c`. N and Z follow the result."""

    def operate(block: Block, a: str, b: str, _: int) -> str:
        value = block.let(result.format(a=a, b=b, c=block.flag("c")))
        return set_sign_and_zero(block, value, 1, **{name: flag.format(a=a) for name, flag in flags.items()})

    return operate


def _adjust_sum(block: Block, a: str, *_: object) -> str:
    carry = block.let(f"1 if {block.flag('c')} or {a} > 153 else 0")
    result = block.let(f"{a} + 96 * {carry} + (6 if {block.flag('h')} or {a} & 15 > 9 else 0) & 255")
    return set_sign_and_zero(block, result, c=carry)


def _adjust_difference(block: Block, a: str, *_: object) -> str:
    return set_sign_and_zero(
        block, block.let(f"{a} - 96 * {block.flag('c')} - (6 if {block.flag('h')} else 0) & 255")
    )


def _divide(block: Block, a: str, b: str, _: int) -> str:
    """Where the quotient does not fit a byte, the manual leaves the result open."""
    block.set_flags(n=f"{b} >= 128", nonzero=b)
    return block.let(f"{a} % {b} * 256 + ({a} // {b} & 255) if {b} else {a}")


def _change_bit(result: str) -> Operation:
    def operate(block: Block, a: str, b: str, _: int) -> str:
        return block.let(result.format(a=a, bit=block.let(f"1 << ({b} & 7)"), c=block.flag("c")))

    return operate


def _test_bit(block: Block, a: str, b: str, _: int) -> None:
    block.set_flags(nonzero=f"{a} & {block.let(f'1 << ({b} & 7)')}")


def _bit_to_carry(carry: str, is_inverted: bool) -> Operation:
    def operate(block: Block, a: str, b: str, _: int) -> None:
        bit = f"({'~' * is_inverted}{a} >> {b} & 1)"
        block.set_flags(c=block.let(carry.format(bit=bit, c=block.flag("c"))))

    return operate


OPERATIONS: dict[str, Operation] = {
    "add": _add,
    "addx": partial(_add, with_carry=True),
    "sub": subtract,
    "subx": _subtract_with_borrow,
    "cmp": _compare,
    "neg": lambda block, a, _, width: subtract(block, "0", a, width),
    "inc": _simple("{a} + 1 & 255", v="{a} == 127"),
    "dec": _simple("{a} - 1 & 255", v="{a} == 128"),
    "daa": _adjust_sum,
    "das": _adjust_difference,
    "mulxu": lambda block, a, b, _: block.let(f"({a} & 255) * {b}"),
    "divxu": _divide,
    "and": _simple("{a} & {b}"),
    "or": _simple("{a} | {b}"),
    "xor": _simple("{a} ^ {b}"),
    "not": _simple("255 - {a}"),
    "shll": _simple("{a} * 2 & 255", c="{a} >= 128"),
    "shal": _simple("{a} * 2 & 255", c="{a} >= 128", v="({a} ^ {a} * 2) & 128"),
    "shlr": _simple("{a} >> 1", c="{a} & 1"),
    "shar": _simple("{a} >> 1 | {a} & 128", c="{a} & 1"),
    "rotl": _simple("{a} * 2 & 255 | {a} >> 7", c="{a} >= 128"),
    "rotr": _simple("{a} >> 1 | ({a} & 1) * 128", c="{a} & 1"),
    "rotxl": _simple("{a} * 2 & 255 | {c}", c="{a} >= 128"),
    "rotxr": _simple("{a} >> 1 | {c} * 128", c="{a} & 1"),
    "bset": _change_bit("{a} | {bit}"),
    "bclr": _change_bit("{a} & ~{bit}"),
    "bnot": _change_bit("{a} ^ {bit}"),
    "bst": _change_bit("{a} & ~{bit} | {c} * {bit}"),
    "bist": _change_bit("({a} | {bit}) ^ {c} * {bit}"),
    "btst": _test_bit,
    **{
        f"b{'i' * is_inverted}{name}": _bit_to_carry(carry, is_inverted)
        for name, carry in {
            "ld": "{bit}",
            "and": "{c} & {bit}",
            "or": "{c} | {bit}",
            "xor": "{c} ^ {bit}",
        }.items()
        for is_inverted in (False, True)
    },
}

# The instructions that read no flag, and the flags that each overwrites.
OVERWRITES: dict[str, frozenset[str]] = {
    name: frozenset(flags.split())
    for flags, names in {
        "": "nop adds subs mulxu bset bclr bnot bra bsr jmp jsr",
        "nonzero": "btst",
        "c": "bld bild",
        "n nonzero v": "mov and or xor not inc dec",
        "n nonzero v c": "shll shal shlr shar rotl rotr",
        "n nonzero v c h": "add sub cmp neg",
    }.items()
    for name in names.split()
}

# For the first branch of each pair: by the flags, and by the values that were compared.
_CONDITIONS = {
    "bra": ("True", ""),
    "bhi": ("{nonzero} and not {c}", "{a} > {b}"),
    "bcc": ("not {c}", "{a} >= {b}"),
    "bne": ("{nonzero}", ""),
    "bvc": ("not {v}", ""),
    "bpl": ("not {n}", ""),
    "bge": ("(not {n}) == (not {v})", "{a} ^ {sign} >= {b} ^ {sign}"),
    "bgt": ("{nonzero} and (not {n}) == (not {v})", "{a} ^ {sign} > {b} ^ {sign}"),
}


def condition(block: Block, branch: str) -> str:
    index = BRANCHES.index(branch)
    by_flags, by_values = _CONDITIONS[BRANCHES[index & ~1]]
    if by_values and block.comparison:
        a, b, sign = block.comparison
        holds = by_values.format(a=a, b=b, sign=sign)
    else:
        holds = by_flags.format(**{name: block.flag(name) for name in ("c", "v", "nonzero", "n")})
    return f"not ({holds})" if index & 1 else holds


# The flags' places in the condition code register, but for Z.
CCR_BITS = {"c": 0x01, "v": 0x02, "n": 0x08, "h": 0x20}
ZERO_BIT, UPPER_BITS = 0x04, 0xD0


def read_ccr(block: Block) -> str:
    bits = "".join(f" | ({bit} if {block.flag(name)} else 0)" for name, bit in CCR_BITS.items())
    return block.let(f"{block.flag('upper')} | (0 if {block.flag('nonzero')} else {ZERO_BIT}){bits}")


def write_ccr(block: Block, value: str) -> None:
    bits = {name: f"{value} & {bit}" for name, bit in CCR_BITS.items()}
    block.set_flags(upper=f"{value} & {UPPER_BITS}", nonzero=f"~{value} & {ZERO_BIT}", **bits)
