"""What an expression can be while the program is built. Only `Number`s and lists reach the brick."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir

if TYPE_CHECKING:
    from rcxc.frontend.state.environment import Cell, Home, Scope


class Scalar(Enum):
    INT = auto()
    BOOL = auto()


@dataclass(frozen=True, eq=False)
class Constant:
    value: int | float | str | None
    # Made only of literals and `Final`s, so a fault in it does not depend on the path taken.
    is_literal: bool = True
    origin: Span | None = None  # The assignment that gave a variable a value which the brick cannot hold.

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Constant)
            and type(self.value) is type(other.value)
            and self.value == other.value
        )

    def __hash__(self) -> int:
        return hash(self.value)


NONE, TRUE, FALSE = Constant(None), Constant(True), Constant(False)


@dataclass(frozen=True, eq=False)
class Number:
    """A run-time value. Unless it is stable, use it only once, and before emitting any other statement."""

    expr: ir.Expr
    kind: Kind = Scalar.INT
    is_stable: bool = False
    has_reached: Value | None = None  # For a fresh `StopWatch.time()`: the method that can count further.


@dataclass(frozen=True)
class Hole:
    """Where a shape has a number. Members of a plain `Enum` mix with no other numbers."""

    enum: Class | None = None


class Items:
    """A tuple, or a list of things other than numbers, which cannot change."""

    def __init__(self, items: tuple[Value, ...], is_list: bool = False) -> None:
        self.items = items
        self.is_list = is_list
        self.size: int = len(items) + sum(map(size_of, items))
        self.is_static: bool = all(map(is_static, items))
        self._hash = hash(items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Items) and (self.is_list, self.items) == (other.is_list, other.items)

    def __hash__(self) -> int:
        return self._hash


@dataclass(eq=False)
class NumberList:
    array: ir.Array
    hole: Hole
    home: Home
    is_list = True  # As in `Items`.


@dataclass(frozen=True)
class Choice:
    """One of several build-time values, selected at run time. The selector is always a valid index."""

    selector: Value
    options: tuple[Value, ...]

    @cached_property
    def size(self) -> int:
        return len(self.options) + sum(map(size_of, self.options))


@dataclass(frozen=True)
class Range:
    start: Value
    stop: Value
    step: Value


@dataclass(frozen=True)
class Enumerated:
    """The items of `enumerate`."""

    iterable: Value
    start: Value


@dataclass(frozen=True)
class Reversed:
    """The items of `reversed`, for a list."""

    iterable: NumberList


@dataclass(frozen=True)
class IteratorValue:
    """What `enumerate` and `reversed` give: an iterator, which the first loop over it exhausts."""

    iterable: Value
    used: Cell  # Assigned by that loop.


@dataclass(eq=False)
class Class:
    name: str
    base: Class | None
    scope: Scope | None = None  # The built-in bases have none.
    is_enum: bool = False
    is_int_enum: bool = False
    members: dict[str, Member] = field(default_factory=dict)
    changing_fields: set[str] = field(default_factory=set)  # Its methods assign them after construction.

    def lineage(self) -> list[Class]:
        return [self, *(self.base.lineage() if self.base else [])]

    def distinct_members(self) -> tuple[Member, ...]:
        return tuple(dict.fromkeys(self.members.values()))


@dataclass(eq=False)
class Member:
    owner: Class
    name: str
    value: Value
    code: int  # Its run-time representation.


@dataclass(eq=False)
class Instance:
    owner: Class
    home: Home
    name: str
    fields: dict[str, Cell] = field(default_factory=dict)


@dataclass(eq=False)
class Function:
    name: str
    node: ast.FunctionDef | ast.Lambda
    scope: Scope  # Where it was defined.
    defaults: dict[str, Value]
    home: Home


@dataclass(frozen=True)
class Method:
    function: Function
    receiver: Value


@dataclass(frozen=True)
class Descriptor:
    """A function under `@property`, `@staticmethod` or `@classmethod`."""

    decorator: str
    function: Function
    setter: Function | None = None


@dataclass(frozen=True)
class TaskValue:
    target: Function | Method
    serial: int  # Two tasks made of one function are two tasks.
    home: Home  # For a method's task, that of its object.


@dataclass(frozen=True)
class Super:
    after: Class
    receiver: Value


@dataclass(eq=False)
class Module:
    name: str
    scope: Scope | None = None  # Those that the compiler supplies have none.
    is_loading: bool = False


@dataclass(frozen=True)
class Builtin:
    name: str
    receiver: Value | None = None


class Marker(Enum):
    ANNOTATION = auto()  # A type, which matters only to mypy.
    AUTO = auto()


Kind = Scalar | Class
Value = (
    Constant | Number | Hole | Items | NumberList | Choice | Range | Enumerated | Reversed | IteratorValue
    | Class | Member | Instance | Function | Method | Descriptor | TaskValue | Super | Module | Builtin
    | Marker | ir.Watch
)  # fmt: skip


def parts(value: Value) -> tuple[Value, ...]:
    """The values inside this one that can be run-time numbers."""
    match value:
        case Items():
            return value.items
        case Choice():
            return (value.selector,)
        case Range():
            return value.start, value.stop, value.step
        case Enumerated():
            return value.iterable, value.start
        case IteratorValue():
            return (value.iterable,)
        case Method():
            return (value.receiver,)
    return ()


def with_parts(value: Value, new: list[Value]) -> Value:
    match value:
        case Items():
            return Items(tuple(new), value.is_list)
        case Choice():
            return Choice(new[0], value.options)
        case Range() | Enumerated():
            return type(value)(*new)
        case IteratorValue():
            return IteratorValue(new[0], value.used)
        case Method():
            return Method(value.function, new[0])
    return value


def size_of(value: Value) -> int:
    """How many values lie inside this one, at any depth."""
    if isinstance(value, Items | Choice):
        return value.size
    return (
        sum(1 + size_of(part) for part in parts(value))
        if isinstance(value, IteratorValue | Enumerated)
        else 0
    )


def options_of(value: Value) -> list[Value]:
    """The value itself, or the leaves of a `Choice`."""
    if isinstance(value, Choice):
        return [leaf for option in value.options for leaf in options_of(option)]
    return [value]


def is_static(value: Value) -> bool:
    """Whether it is wholly known at build time."""
    if isinstance(value, Items):
        return value.is_static
    return not isinstance(value, Number | Hole) and all(map(is_static, parts(value)))


def describe(value: Value) -> str:
    """A phrase for messages."""
    match value:
        case Constant(value=None):
            return "None"
        case Constant(value=str()):
            return "a string"
        case Constant(value=float()):
            return "a float"
        case Constant(value=bool()) | Number(kind=Scalar.BOOL):
            return "True or False"
        case Member(owner=enum) | Number(kind=Class() as enum) | Hole(enum=Class() as enum):
            return f"a member of {enum.name}"
        case Constant() | Number() | Hole():
            return "a number"
        case Items(is_list=True) | NumberList():
            return "a list"
        case Items():
            return f"a tuple of {len(value.items)}"
        case Choice():
            return " or ".join(dict.fromkeys(map(describe, value.options)))
        case Instance():
            return f"{'an' if value.owner.name[0] in 'AEIOU' else 'a'} {value.owner.name} object"
        case Class():
            return f"the class {value.name}"
        case Module():
            return f"the module {value.name}"
        case Function() | Method() | Builtin() | Descriptor():
            return "a function"
        case TaskValue():
            return "a task"
        case Range():
            return "a range"
        case IteratorValue():
            return "an iterator"
        case Marker.ANNOTATION:
            return "a type"
    return "something that is not a value"


def function_name(value: Value) -> str:
    """The name by which a function is called, or nothing if the value is no function."""
    value = function_of(value)
    return value.name.rpartition(".")[2] if isinstance(value, Function | Builtin) else ""


def function_of(value: Value) -> Value:
    """The function behind a bound method; any other value as it is."""
    return value.function if isinstance(value, Method) else value


def class_of(value: Value) -> Class | None:
    """The class of an object or of an enum's member."""
    match value:
        case Instance(owner=cls) | Member(owner=cls) | Number(kind=Class() as cls):
            return cls
    return None
