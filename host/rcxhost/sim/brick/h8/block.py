"""The Python source of one block, as it is being written.

Inside a block every value is a constant or a temporary that is set once. Registers and flags are only
expressions over those until the block is left, so what is overwritten before then is never worked out.
"""

import re
from collections.abc import Container
from dataclasses import dataclass

REGISTERS = tuple(f"r{number}" for number in range(8))
# `c` is 0 or 1. The next four count only as true or false, and `nonzero` is the opposite of Z.
# `upper` holds I and the two user bits, in their places.
FLAGS = ("c", "v", "nonzero", "n", "h", "upper")
VARIABLES = (*REGISTERS, *FLAGS, "left")  # `left` counts states down to the processor's next deadline.

_ATOM = re.compile(r"t?\d+")
_NAME = re.compile(r"[a-z]")


@dataclass(slots=True)
class _Register:
    """Its value is `whole`, but for the halves that have been set since."""

    whole: str
    needs_wrap: bool = False  # `whole` may be a little outside 16 bits.
    high: str | None = None
    low: str | None = None
    is_split: bool = False
    is_changed: bool = False

    def expression(self) -> str:
        if not self.is_split:
            return f"{self.whole} & 65535" if self.needs_wrap else self.whole
        if self.high is None:
            return f"{self.whole} & 65280 | {self.low}"
        low = self.low or f"({self.whole} & 255)"
        return low if self.high == "0" else f"{self.high} * 256 + {low}"


class Block:
    def __init__(self) -> None:
        self.states = 0  # From its start to here.
        self.comparison: tuple[str, str, int] | None = None  # What set the flags: two values and a sign bit.
        self._lines: list[str] = []
        self._registers = [_Register(name) for name in REGISTERS]
        self._flags: dict[str, str] = {}
        self._assigned = {"left"}

    def emit(self, *lines: str) -> None:
        self._lines += lines

    def let(self, expression: str) -> str:
        """A constant or a temporary with the value that the expression has here."""
        if _ATOM.fullmatch(expression):
            return expression
        if not _NAME.search(expression) and (constant := int(eval(expression))) >= 0:
            return str(constant)
        name = f"t{len(self._lines)}"
        self.emit(f"{name} = {expression}")
        return name

    def word(self, number: int) -> str:
        register = self._registers[number]
        register.whole = self.let(register.expression())
        register.is_split = register.needs_wrap = False
        return register.whole

    def pointer(self, number: int) -> str:
        """Like `word`, but it may be a little outside 16 bits."""
        register = self._registers[number]
        return register.whole if register.needs_wrap and not register.is_split else self.word(number)

    def byte(self, number: int) -> str:
        register = self._registers[number & 7]
        if number & 8:
            register.low = register.low or self.let(f"{register.whole} & 255")
            return register.low
        register.high = register.high or self.let(f"{register.whole} >> 8{' & 255' * register.needs_wrap}")
        return register.high

    def set_word(self, number: int, value: str) -> None:
        self._registers[number] = _Register(value, is_changed=True)

    def move_pointer(self, number: int, step: int) -> str:
        moved = self.let(f"{self.pointer(number)} + {step}")
        self._registers[number] = _Register(moved, needs_wrap=True, is_changed=True)
        return moved

    def set_byte(self, number: int, value: str) -> None:
        register = self._registers[number & 7]
        register.is_split = register.is_changed = True
        if number & 8:
            register.low = value
        else:
            register.high = value

    def flag(self, name: str) -> str:
        """An expression for use at once. One that goes into another flag must pass through `let`."""
        expression = self._flags.get(name, name)
        return expression if expression.isalnum() else f"({expression})"

    def set_flags(self, **expressions: str) -> None:
        self._flags.update(expressions)
        self.comparison = None

    def leaving(self, target: str, dead_flags: Container[str] = ()) -> str:
        """One line that brings the processor up to date, and returns the next address."""
        changes = {
            name: register.expression()
            for name, register in zip(REGISTERS, self._registers, strict=True)
            if register.is_changed
        }
        changes.update({name: value for name, value in self._flags.items() if name not in dead_flags})
        self._assigned.update(changes)
        assignments = "".join(f"{name} = {value}; " for name, value in changes.items())
        return f"{assignments}left -= {self.states}; return {target}"

    def text(self) -> str:
        """The block is an inner function, because Python reaches shared variables fastest as a closure's."""
        head = f"def outer({', '.join(VARIABLES)}):\n def block():"
        return "\n  ".join([head, f"nonlocal {', '.join(sorted(self._assigned))}", *self._lines])
