"""Pieces of Java: expressions that know when they need brackets, and lines that know their Python."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from rcxc.artifact import Limit
from rcxc.diagnostics import Span
from rcxc.ir.arithmetic import single
from rcxc.ir.nodes import Fail, Fault, Type


class Level(IntEnum):
    """How tightly an expression binds."""

    CHOICE = auto()
    OR = auto()
    AND = auto()
    BITS = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    UNARY = auto()
    ATOM = auto()


class Java(NamedTuple):
    text: str
    level: Level = Level.ATOM
    constant: int | None = None

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"

    def __str__(self) -> str:
        return self.text


_LEVELS = {
    "||": Level.OR,
    "&&": Level.AND,
    **dict.fromkeys(("&", "|", "^", "<<", ">>"), Level.BITS),
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), Level.COMPARISON),
    **dict.fromkeys("+-", Level.SUM),
    **dict.fromkeys("*/%", Level.PRODUCT),
}


def number(value: int) -> Java:
    return Java(str(value), Level.ATOM if value >= 0 else Level.UNARY, value)


def real(value: float) -> Java:
    """The shortest literal that gives this single."""
    spellings = (f"{value:.{digits}g}" for digits in range(1, 10))
    text = repr(float(next(each for each in spellings if single(float(each)) == value)))
    return Java(f"{text}f", Level.UNARY if text[0] == "-" else Level.ATOM)


def cast(kind: str, value: Java) -> Java:
    return Java(f"({kind}) {value.within(Level.UNARY)}", Level.UNARY)


def type_name(kind: Type) -> str:
    return "float" if kind is Type.FLOAT else "int"


def call(method: str, *arguments: object) -> Java:
    return Java(f"{method}({', '.join(map(str, arguments))})")


def infix(left: Java, operator: str, right: Java) -> Java:
    level = _LEVELS[operator]
    # Few readers know how the bit operators rank, or && against ||, so these always get brackets.
    if level is Level.BITS:
        sides = [side.within(Level.UNARY) for side in (left, right)]
    elif level in (Level.OR, Level.AND):
        sides = [side.text if side.level is level else side.within(Level.BITS) for side in (left, right)]
    else:
        sides = [left.within(level), right.within(level + 1)]
    return Java(f" {operator} ".join(sides), level)


def choice(condition: Java, then: Java, otherwise: Java) -> Java:
    text = f"{condition.within(Level.OR)} ? {then.within(Level.OR)} : {otherwise}"
    return Java(text, Level.CHOICE)


class Site(NamedTuple):
    """An arithmetic instruction, an array access or a check that can go wrong."""

    span: Span
    no_overflow: bool = False
    indices: range | None = None  # Of the sequence, at an access or at the shift that picks its page.
    pending: Fault | None = None  # At a call of `Check`.
    detail: str = ""
    limit: Limit | None = None


@dataclass
class Line:
    depth: int
    text: str
    span: Span | None = None
    # One for each + - * / % << >> [] (int) and check, in the order of evaluation; None where it is safe.
    sites: tuple[Site | None, ...] = ()
    failure: Fail | None = None
