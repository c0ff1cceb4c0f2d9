"""Numbers that change by the same step in every pass of a loop, such as a clock or a counter.

An unchanged interpreter runs one pass on these. Every decision that it takes on one of them limits the
number of further passes that are sure to go the same way.
"""

from collections.abc import Callable
from typing import Any, cast

UNLIMITED = 1 << 62


class Proof:
    """How many more passes repeat the one under trial."""

    def __init__(self) -> None:
        self.passes = UNLIMITED

    def number(self, value: int, step: int) -> int:
        """`value` in this pass, and `step` more in each that follows. It stands in for an `int`."""
        return cast(int, Drift(value, step, self)) if step else value

    def keep_sign(self, value: int, step: int) -> bool:
        """Whether the value is negative, which it must then stay or not become."""
        if value < 0 < step:
            self.passes = min(self.passes, (-1 - value) // step)
        elif step < 0 <= value:
            self.passes = min(self.passes, value // -step)
        return value < 0


def parts(number: "int | Drift") -> tuple[int, int]:
    """Its value and its step."""
    return (number.value, number.step) if isinstance(number, Drift) else (number, 0)


def _as_plain(name: str) -> Callable[..., Any]:
    return lambda *operands: getattr(int, name)(*map(int, operands))


class Drift:
    __slots__ = ("proof", "step", "value")

    def __init__(self, value: int, step: int, proof: Proof) -> None:
        self.value = value
        self.step = step
        self.proof = proof

    def __index__(self) -> int:
        """Whatever takes the plain value will get another one in the next pass."""
        self.proof.passes = 0
        return self.value

    def __hash__(self) -> int:
        return hash(int(self))

    def __add__(self, other: int) -> int:
        value, step = parts(other)
        return self.proof.number(self.value + value, self.step + step)

    def __sub__(self, other: int) -> int:
        value, step = parts(other)
        return self.proof.number(self.value - value, self.step - step)

    def __rsub__(self, other: int) -> int:
        return -self + other

    def __neg__(self) -> int:
        return self * -1

    def __abs__(self) -> int:
        return self * (-1 if self < 0 else 1)

    def __mul__(self, other: int) -> int:
        factor = int(other)
        return self.proof.number(self.value * factor, self.step * factor)

    def __floordiv__(self, other: int) -> int:
        divisor = int(other)
        if divisor < 0:
            return -self // -divisor
        quotient, remainder = divmod(self.value, divisor)
        if self.step % divisor == 0:
            return self.proof.number(quotient, self.step // divisor)
        self.proof.keep_sign(remainder, self.step)
        self.proof.keep_sign(remainder - divisor, self.step)
        return quotient

    def __mod__(self, other: int) -> int:
        return self - self // other * other

    def __lshift__(self, other: int) -> int:
        return self * (1 << int(other))

    def __rshift__(self, other: int) -> int:
        return self // (1 << int(other))

    def __and__(self, other: int) -> int:
        mask = int(other)
        if mask > 0 and mask & (mask + 1) == 0:  # The low bits, as when a number is made to wrap.
            self.proof.keep_sign(self.value & mask, self.step)
            self.proof.keep_sign((self.value & mask) - mask - 1, self.step)
            return self.proof.number(self.value & mask, self.step)
        return int(self) & mask

    def __lt__(self, other: int) -> bool:
        return self.proof.keep_sign(*parts(self - other))

    def __gt__(self, other: int) -> bool:
        return self.proof.keep_sign(*parts(other - self))

    def __le__(self, other: int) -> bool:
        return not self > other

    def __ge__(self, other: int) -> bool:
        return not self < other

    def __eq__(self, other: Any) -> bool:
        return parts(other) == (self.value, self.step) or not (self < other or self > other)

    def __bool__(self) -> bool:
        return self != 0

    __radd__ = __add__
    __rmul__ = __mul__
    __rand__ = __and__
    __or__ = __ror__ = _as_plain("__or__")
    __xor__ = __rxor__ = _as_plain("__xor__")
    __rfloordiv__ = _as_plain("__rfloordiv__")
    __rmod__ = _as_plain("__rmod__")
    __rlshift__ = _as_plain("__rlshift__")
    __rrshift__ = _as_plain("__rrshift__")
