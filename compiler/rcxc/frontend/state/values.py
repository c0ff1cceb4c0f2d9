"""What an expression can be while the program is built. Only `Number`s and arrays reach the brick."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir

if TYPE_CHECKING:
    from rcxc.frontend.state.environment import Cell, Home, Scope
    from rcxc.frontend.state.undoable import Guards

# Names a variable, a list or an object by its place in the program, the same in every run of the translation.
Key = tuple[object, ...]


class Scalar(Enum):
    INT = auto()
    BOOL = auto()
    FLOAT = auto()


@dataclass(frozen=True, eq=False)
class Constant:
    value: int | float | str | None
    # Made only of literals and `Final`s, so a fault in it does not depend on the path taken.
    is_literal: bool = True
    # The assignment that gave a variable a value which the brick cannot hold; or, for a None that no
    # `return` gave, the function.
    origin: Span | None = None

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Constant)
            and type(self.value) is type(other.value)
            and self.value == other.value
            and (self.value != 0 or repr(self.value) == repr(other.value))  # -0.0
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
    """Where a shape has a number. Floats, members of a plain `Enum` and pooled objects mix with no others."""

    owner: Class | None = None
    is_float: bool = False
    kind: Kind = field(default=Scalar.INT, compare=False)  # Of the numbers that it was made from.


class Items:
    """A tuple. A named tuple has an `owner`."""

    def __init__(self, items: tuple[Value, ...], owner: Class | None = None) -> None:
        self.items = items
        self.owner = owner
        self.size: int = len(items) + sum(map(size_of, items))
        self.is_static: bool = all(map(is_static, items))
        self._hash = hash(items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Items) and (self.owner, self.items) == (other.owner, other.items)

    def __hash__(self) -> int:
        return self._hash


@dataclass(frozen=True)
class Record:
    """An object that never changes, and is therefore copied like a tuple."""

    owner: Class
    names: tuple[str, ...]
    values: Items


@dataclass(frozen=True)
class Text:
    """Strings and numbers that have been put together. Unless all are constants, it can only be printed."""

    pieces: tuple[Value, ...]
    specs: tuple[str, ...]


@dataclass(eq=False)
class StaticList:
    """A list whose length is known at each point of the program. Its items are constants or `Slot`s."""

    first_items: Items
    edits: Cell  # Holds the items once they have been changed at build time.
    guards: Guards
    span: Span
    name: str = "list"
    slot_count: int = 0
    holders: Holders = field(default_factory=lambda: Holders())

    @property
    def home(self) -> Home:
        return self.edits.home


@dataclass(frozen=True)
class Slot:
    """An item of a `StaticList` that is a variable."""

    cell: Cell


UNNAMED = "list"  # Until a variable holds it.


@dataclass(eq=False)
class Columns:
    """The arrays behind a list: one for each number in an item."""

    key: Key
    name: str
    span: Span
    home: Home
    length: int
    item: Value | None = None  # The shape of each item, once there is one.
    arrays: list[ir.Array] = field(default_factory=list)
    room: ir.Room | None = None  # In place of `length`.
    count: ir.Var | None = None  # The items in use, if it grows.
    is_read: bool = False
    holders: Holders = field(default_factory=lambda: Holders())


@dataclass(frozen=True)
class ArrayList:
    """A list in arrays. The rows of a nested list lie one after another in the same arrays."""

    columns: Columns
    start: Value | None = None  # Of a row.
    row_length: int = 0

    @property
    def home(self) -> Home:
        return self.columns.home

    @property
    def holders(self) -> Holders:
        return self.columns.holders


@dataclass(eq=False)
class Holders:
    """All that may refer to a list or an object. With only one, a new value can take over its storage."""

    members: set[object] = field(default_factory=set)
    reused_by: Cell | None = None


@dataclass(frozen=True)
class Choice:
    """One of several values of different shapes, selected at run time. The selector is a valid index."""

    selector: Value
    options: tuple[Value, ...]

    @cached_property
    def size(self) -> int:
        return len(self.options) + sum(map(size_of, self.options))

    @cached_property
    def payloads(self) -> tuple[Value, ...]:
        """The options that have run-time numbers of their own."""
        return tuple(option for option in self.options if not is_static(option))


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
class Window:
    """Items of a list from `start` to before `stop`: a slice that is not copied, or what `reversed` gives."""

    iterable: Value
    start: Value
    stop: Value
    is_reversed: bool = False


@dataclass(frozen=True)
class Zipped:
    iterables: Items


@dataclass(frozen=True)
class Generator:
    """A call that has not begun. It is inlined into the loop that consumes it."""

    function: Function
    arguments: Items
    span: Span
    is_context_manager: bool = False


@dataclass(frozen=True)
class IteratorValue:
    """A generator, or what `enumerate`, `reversed` and `zip` give. The first loop over it exhausts it."""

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
    assigned_fields: set[str] = field(default_factory=set)  # Through `self`, anywhere.
    layout: Layout | None = None  # Of a dataclass or a named tuple.
    is_lasting: bool = False  # Every run of the translation has this same object.

    def lineage(self) -> list[Class]:
        return [self, *(self.base.lineage() if self.base else [])]

    def distinct_members(self) -> tuple[Member, ...]:
        return tuple(dict.fromkeys(self.members.values()))


class Layout(NamedTuple):
    """The fields of a dataclass or a named tuple."""

    fields: tuple[FieldSpec, ...]
    is_tuple: bool = False
    is_frozen: bool = False
    has_equality: bool = True
    has_order: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.fields)


@dataclass(frozen=True)
class FieldSpec:
    """What `dataclasses.field` gives."""

    name: str = ""
    default: Value | None = None
    factory: Value | None = None
    is_parameter: bool = True
    is_compared: bool = True
    is_shown: bool = True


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
    key: Key = ()
    fields: dict[str, Cell] = field(default_factory=dict)
    holders: Holders = field(default_factory=Holders)


@dataclass(eq=False)
class Function:
    name: str
    node: ast.FunctionDef | ast.Lambda
    scope: Scope  # Where it was defined.
    defaults: dict[str, Value]
    home: Home
    is_shared: bool = False  # Part of the API, but too long to be inlined.
    is_context_manager: bool = False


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
    NAMED_TUPLE = auto()
    NOT_IMPLEMENTED = auto()


Kind = Scalar | Class
Value = (
    Constant | Number | Hole | Items | Record | Text | StaticList | Slot | ArrayList | Choice | Range
    | Enumerated | Window | Zipped | Generator | IteratorValue
    | Class | FieldSpec | Member | Instance | Function | Method | Descriptor | TaskValue | Super | Module
    | Builtin | Marker | ir.Watch
)  # fmt: skip
List = StaticList | ArrayList


def parts(value: Value) -> tuple[Value, ...]:
    """The values inside this one that can be run-time numbers."""
    match value:
        case Constant() | Number() | Instance() | Function():
            return ()
        case Items(items=items) | Record(values=Items(items=items)) | Text(items):
            return items
        case Choice():
            return value.selector, *value.payloads
        case Range():
            return value.start, value.stop, value.step
        case Enumerated():
            return value.iterable, value.start
        case Window():
            return value.iterable, value.start, value.stop
        case IteratorValue(only) | Zipped(only) | Generator(arguments=only) | Method(receiver=only):
            return (only,)
        case ArrayList(start=only) | Builtin(receiver=only) | Super(receiver=only) if only:
            return (only,)
    return ()


def with_parts(value: Value, new: list[Value]) -> Value:
    match value:
        case Items():
            return Items(tuple(new), value.owner)
        case Record():
            return replace(value, values=Items(tuple(new)))
        case Text():
            return Text(tuple(new), value.specs)
        case Choice():
            payloads = iter(new[1:])
            options = (option if is_static(option) else next(payloads) for option in value.options)
            return Choice(new[0], tuple(options) if value.payloads else value.options)
        case Range() | Enumerated():
            return type(value)(*new)
        case Window():
            return Window(new[0], new[1], new[2], value.is_reversed)
        case IteratorValue():
            return IteratorValue(new[0], value.used)
        case Zipped() | Generator():
            assert isinstance(new[0], Items)
            return Zipped(new[0]) if isinstance(value, Zipped) else replace(value, arguments=new[0])
        case Method() | Builtin() | Super() if new:
            return replace(value, receiver=new[0])
        case ArrayList() if new:
            return replace(value, start=new[0])
    return value


def size_of(value: Value) -> int:
    """How many values lie inside this one, at any depth."""
    if isinstance(value, Items | Choice):
        return value.size
    return sum(1 + size_of(part) for part in parts(value))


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
        case Constant(value=str()) | Text():
            return "a string"
        case Constant(value=float()) | Number(kind=Scalar.FLOAT) | Hole(is_float=True):
            return "a float"
        case Constant(value=bool()) | Number(kind=Scalar.BOOL):
            return "True or False"
        case Member(owner=enum) | Number(kind=Class() as enum) | Hole(Class() as enum):
            return f"a member of {enum.name}" if enum.is_enum else f"a {enum.name} object"
        case Constant() | Number() | Hole():
            return "a number"
        case StaticList() | ArrayList() | Window():
            return "a list"
        case Instance(Class(name="dict" | "set" | "deque" as name)):
            return f"a {name}"
        case Instance(owner) | Record(owner) | Items(owner=Class() as owner):
            return f"{'an' if owner.name[0] in 'AEIOU' else 'a'} {owner.name} object"
        case Items():
            return f"a tuple of {len(value.items)}"
        case Choice():
            return " or ".join(dict.fromkeys(map(describe, value.options)))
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
        case IteratorValue(Generator()):
            return "a generator"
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
        case Instance(cls) | Member(cls) | Record(cls) | Number(kind=Class() as cls):
            return cls
        case Items():
            return value.owner
    return None
