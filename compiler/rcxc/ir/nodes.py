"""The IR: structured statements over integers and floats, with Python's arithmetic.

Objects, tuples, enums and `None` are gone by now; a truth value is 0 or 1, and a condition is an integer
that is true when it is not 0. Floats have nodes of their own, so that no integer rule can match one.

A check is part of the operation that can fail: it gives Python's answer, or stops the program as `Fail` does,
at its span. `faults.checks_of` says which checks the proved ranges have left. No pass may assume that a value
fits, or drop an operation that has a check.

Expressions change nothing, and are evaluated from left to right. A `Read`, and a load of a global that
another task writes, can differ from one evaluation to the next: never evaluate one twice, or move it across
a statement with an effect. Nodes are immutable; storage, labels and routines compare by identity.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from rcxc.capabilities import SMALLEST, Capabilities
from rcxc.diagnostics import Diagnostic, Span
from rcxc.ir.primitives import Device, Effect, Reading
from rcxc.options import DEFAULT_OPTIONS, Options
from rcxc.output import Catalogue
from rcxc.types import Bounds as Bounds
from rcxc.types import Type as Type

# The word of LEGO's firmware.
ANY_INT = Type.INT16.bounds
INT_MIN, INT_MAX = ANY_INT

BLANK = "\0"


class Fault(Enum):
    """An error in the program that shows only when it runs. The value is what the user is told."""

    OVERFLOW = "overflow"
    FLOAT_OVERFLOW = "the result is too large for a float"
    ZERO_DIVISOR = "division by zero"
    BAD_INDEX = "index out of range"
    NEGATIVE_SHIFT = "negative shift count"
    BAD_VALUE = "a value is outside what this call accepts"
    ASSERTION = "assertion failed"
    NO_ROOM = "there is no more room"
    TOO_DEEP = "the recursion is too deep"
    UNCAUGHT = "uncaught exception"


class Overflow(Enum):
    """What an integer operation does about an exact result that its type does not hold."""

    CHECKED = "checked"
    PROVED = "proved"  # There is none.
    WRAPS = "wraps"  # It keeps the low bits, which are all that a mask above it lets through.


# Storage. A local belongs to one routine, and each task that runs the routine has its own copy. Nothing has
# a value until it is assigned. Names are the user's: not unique, and not always identifiers ("left.speed").
# The front end only says what is FLOAT. `checks.insertion` gives all other storage, and each integer
# operation, the type of the target's `int`; a pass that makes a new one must hand that on.


@dataclass(eq=False, slots=True)
class Var:
    name: str
    span: Span
    is_global: bool = False
    type: Type = Type.INT16


@dataclass(eq=False, slots=True)
class Room:
    """How many items a growing list, or calls a recursion, can hold. `optimise.rooms` decides.

    Until then `size` stands for that number, and the length of each of the `arrays` is open.
    """

    name: str
    span: Span
    size: Var
    unit: str = "items"
    arrays: list[Array] = field(default_factory=list)
    is_needed_whole: bool = True  # Nothing but counted loops fills it, so less than was proved is useless.


@dataclass(eq=False, slots=True)
class Array:
    name: str
    span: Span
    length: int
    is_global: bool = False
    type: Type = Type.INT16


@dataclass(eq=False, slots=True)
class Watch:
    """A stopwatch. It is restarted before it is first read."""

    name: str
    span: Span
    is_global: bool = False


Storage = Var | Array | Watch


@dataclass(frozen=True, slots=True)
class LookupTable:
    """A constant tuple that is indexed at run time."""

    name: str = field(compare=False)
    values: tuple[Any, ...]  # All ints, or all floats.
    type: Type = Type.INT16


@dataclass(eq=False, slots=True)
class Label:
    name: str


class UnaryOp(Enum):
    NEGATE = "-"
    INVERT = "~"
    ABS = "abs"
    NOT = "not"


class BinaryOp(Enum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    FLOOR_DIVIDE = "//"
    MODULO = "%"
    AND = "&"
    OR = "|"
    XOR = "^"
    SHIFT_LEFT = "<<"  # The count may be a variable, and may exceed the width.
    SHIFT_RIGHT = ">>"
    MIN = "min"
    MAX = "max"


class FloatUnaryOp(Enum):
    NEGATE = "-"
    ABS = "abs"


class FloatOp(Enum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    MIN = "min"
    MAX = "max"


class Relation(Enum):
    EQUAL = "=="
    NOT_EQUAL = "!="
    LESS = "<"
    LESS_EQUAL = "<="
    GREATER = ">"
    GREATER_EQUAL = ">="


@dataclass(frozen=True, slots=True)
class Const:
    value: int


@dataclass(frozen=True, slots=True)
class Load:
    var: Var
    bounds: Bounds | None = field(default=None, compare=False)  # The range proved for this load, if any.


@dataclass(frozen=True, slots=True)
class Element:
    """`sequence[index]`. A negative index counts from the end."""

    sequence: Array | LookupTable
    index: Expr
    span: Span = field(compare=False)
    bounds: Bounds | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Unary:
    op: UnaryOp
    operand: Expr
    span: Span = field(compare=False)
    type: Type = Type.INT16
    overflow: Overflow = Overflow.CHECKED


@dataclass(frozen=True, slots=True)
class Binary:
    op: BinaryOp
    left: Expr
    right: Expr
    span: Span = field(compare=False)
    type: Type = Type.INT16
    overflow: Overflow = Overflow.CHECKED


@dataclass(frozen=True, slots=True)
class Scale:
    """`value * factor // divisor`, or the same with `%` or `>>`, however large the product.

    It occurs only where `int` has 16 bits.
    """

    op: BinaryOp
    value: Expr
    factor: int
    divisor: int
    span: Span = field(compare=False)
    type: Type = Type.INT16
    overflow: Overflow = Overflow.CHECKED


@dataclass(frozen=True, slots=True)
class Compare:
    relation: Relation
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Logical:
    """`and` or `or` as a truth value, 0 or 1. `right` is evaluated only if `left` does not decide."""

    is_and: bool
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Select:
    """`then if condition else otherwise`. Only the chosen side is evaluated."""

    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class Read:
    reading: Reading
    argument: int = 0


@dataclass(frozen=True, slots=True)
class Elapsed:
    """Whole milliseconds or seconds since the watch was restarted. Both stay at the type's largest value."""

    watch: Watch
    in_seconds: bool = False
    type: Type = Type.INT16
    skipped: int = 0  # Milliseconds for which it stays at 0. Only where `int` has 16 bits.


# Floats are IEEE singles, and each operation rounds. No infinity or NaN outlives its expression.


@dataclass(frozen=True, slots=True)
class FloatConst:
    value: float  # Already rounded to a single.

    def __eq__(self, other: object) -> bool:
        """0.0 is not -0.0."""
        return isinstance(other, FloatConst) and self.value.hex() == other.value.hex()


@dataclass(frozen=True, slots=True)
class FloatUnary:
    op: FloatUnaryOp
    operand: Expr


@dataclass(frozen=True, slots=True)
class FloatBinary:
    op: FloatOp
    left: Expr
    right: Expr
    span: Span = field(compare=False)
    is_checked: bool = True  # If not, it stays finite, or the operation above it carries an infinity on.


@dataclass(frozen=True, slots=True)
class FloatCompare:
    relation: Relation
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class SignBit:
    """1 for a float below 0, and for -0.0."""

    operand: Expr


@dataclass(frozen=True, slots=True)
class ToFloat:
    operand: Expr


@dataclass(frozen=True, slots=True)
class ToInt:
    """Rounds toward zero."""

    operand: Expr
    span: Span = field(compare=False)
    type: Type = Type.INT16
    bounds: Bounds | None = field(default=None, compare=False)  # If a range is proved, there is no check.


Arithmetic = Unary | Binary | Scale
Expr = (
    Const | Load | Element | Unary | Binary | Scale | Compare | Logical | Select | Read | Elapsed
    | FloatConst | FloatUnary | FloatBinary | FloatCompare | SignBit | ToFloat | ToInt
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Assign:
    """Atomic, as `Store` is: other tasks see the old value or the new one, never a partial result."""

    var: Var
    value: Expr
    span: Span


@dataclass(frozen=True, slots=True)
class Store:
    """`array[index] = value`. The value is evaluated first, and a negative index counts from the end."""

    array: Array
    index: Expr
    value: Expr
    span: Span


@dataclass(frozen=True, slots=True)
class Fill:
    """Evaluate `value` once and put it in every element."""

    array: Array
    value: Expr
    span: Span


@dataclass(frozen=True, slots=True)
class Restart:
    watch: Watch
    span: Span


@dataclass(frozen=True, slots=True)
class Do:
    effect: Effect
    arguments: tuple[Expr, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Wait:
    """Block this task, unless the time is 0 or less. Only here may a `Const` exceed the target's `int`."""

    milliseconds: Expr
    span: Span


@dataclass(frozen=True, slots=True)
class Idle:
    """The pause in a polling loop. The target chooses its length, from 0 to one sensor sample (3 ms)."""

    span: Span


@dataclass(frozen=True, slots=True)
class Call:
    """`results` has a variable for each value that is returned. A callee sees no local of its caller."""

    function: Function
    arguments: tuple[Expr, ...]
    results: tuple[Var, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Return:
    """Leave a function. In a task's own body it ends the task."""

    values: tuple[Expr, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class If:
    condition: Expr
    then: Body
    otherwise: Body
    span: Span


@dataclass(frozen=True, slots=True)
class Loop:
    """`while condition: body; step`. `Continue` goes on at `step`, which holds only `Assign`s."""

    label: Label
    condition: Expr
    body: Body
    step: Body
    span: Span


@dataclass(frozen=True, slots=True)
class Block:
    """Statements that a `Break` can leave: an inlined function, or a loop together with its `else`."""

    label: Label
    body: Body
    span: Span


@dataclass(frozen=True, slots=True)
class Break:
    """Leave the enclosing loop or block that has this label, however far out it is."""

    label: Label
    span: Span


@dataclass(frozen=True, slots=True)
class Continue:
    label: Label
    span: Span


@dataclass(frozen=True, slots=True)
class Start:
    """Run a task from its beginning. A running task is restarted, even the current one."""

    task: Task
    span: Span


@dataclass(frozen=True, slots=True)
class Stop:
    task: Task
    span: Span


@dataclass(frozen=True, slots=True)
class Fail:
    """End the whole program: brake the motors, buzz, and show the line number on the display."""

    fault: Fault
    span: Span
    detail: str = ""  # For the source map. It has a `BLANK` for each NOTE that comes just before.


Stmt = (
    Assign | Store | Fill | Restart | Do | Wait | Idle | Call | Return
    | If | Loop | Block | Break | Continue | Start | Stop | Fail
)  # fmt: skip
Body = tuple[Stmt, ...]
Fallible = Arithmetic | Element | FloatBinary | ToInt | Store  # The nodes that can have a check.


@dataclass(eq=False, slots=True)
class Function:
    """Parameters are locals, passed by value. With `result_count` above 0, no path runs off the end.

    None is recursive: the front end has made each recursion a loop over a stack of its own.
    """

    name: str
    span: Span
    parameters: tuple[Var, ...] = ()
    result_count: int = 0
    body: Body = field(default=(), repr=False)


@dataclass(eq=False, slots=True)
class Task:
    name: str
    span: Span
    body: Body = field(default=(), repr=False)


Routine = Function | Task


@dataclass(eq=False, slots=True)
class Program:
    """`tasks[0]` is the top-level code, and starts alone, with the motors coasting and no message held.

    The program ends when no task runs, and the motors then brake. Passes replace the bodies in place.
    """

    name: str  # The main file's stem, which may be any text.
    tasks: list[Task]
    functions: list[Function]  # Callees come before their callers.
    warnings: list[Diagnostic] = field(default_factory=list)
    options: Options = DEFAULT_OPTIONS
    capabilities: Capabilities = SMALLEST
    rooms: list[Room] = field(default_factory=list)
    catalogue: Catalogue | None = None  # None if each print is a lone number.
    devices: tuple[Device, ...] = ()
