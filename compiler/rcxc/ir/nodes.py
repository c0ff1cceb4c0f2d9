"""The IR: structured statements over 16-bit integers, with Python's arithmetic.

Objects, tuples, enums and `None` are gone by now; a truth value is 0 or 1, and a condition is true when it
is not 0. There is no recursion. Every value fits -32768..32767 in a correct program, so passes may assume
that nothing overflows, no divisor is zero and no index is out of range. Where they can, they leave such an
operation in place with its span, so that the simulator can name the line.

Expressions change nothing, and are evaluated from left to right. A `Read`, and a load of a global that
another task writes, can differ from one evaluation to the next: never evaluate one twice, or move it across
a statement with an effect. Nodes are immutable; storage, labels and routines compare by identity.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from rcxc.diagnostics import Diagnostic, Span
from rcxc.ir.primitives import Effect, Reading
from rcxc.options import DEFAULT_OPTIONS, Options

INT_MIN = -32768
INT_MAX = 32767


class Bounds(NamedTuple):
    """Both ends are included."""

    low: int
    high: int


ANY_INT = Bounds(INT_MIN, INT_MAX)


class Fault(Enum):
    """An error in the program that shows only when it runs. The value is what the user is told."""

    OVERFLOW = "the result does not fit -32768..32767"
    ZERO_DIVISOR = "division by zero"
    BAD_INDEX = "index out of range"
    NEGATIVE_SHIFT = "negative shift count"
    BAD_VALUE = "a value is outside what this call accepts"
    ASSERTION = "assertion failed"


# Storage. A local belongs to one routine, and each task that runs the routine has its own copy. Nothing has
# a value until it is assigned. Names are the user's: not unique, and not always identifiers ("left.speed").


@dataclass(eq=False, slots=True)
class Var:
    name: str
    span: Span
    is_global: bool = False


@dataclass(eq=False, slots=True)
class Array:
    name: str
    span: Span
    length: int
    is_global: bool = False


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
    values: tuple[int, ...]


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
    SHIFT_LEFT = "<<"  # The count may be a variable, and may exceed 15.
    SHIFT_RIGHT = ">>"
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
    bounds: Bounds = field(default=ANY_INT, compare=False)  # The range proved for this load.


@dataclass(frozen=True, slots=True)
class Element:
    """`sequence[index]`. A negative index counts from the end."""

    sequence: Array | LookupTable
    index: Expr
    span: Span = field(compare=False)
    bounds: Bounds = field(default=ANY_INT, compare=False)


@dataclass(frozen=True, slots=True)
class Unary:
    op: UnaryOp
    operand: Expr
    span: Span = field(compare=False)


@dataclass(frozen=True, slots=True)
class Binary:
    op: BinaryOp
    left: Expr
    right: Expr
    span: Span = field(compare=False)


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
    """Whole milliseconds or seconds since the watch was restarted. Both stay at 32767 once they reach it."""

    watch: Watch
    in_seconds: bool = False


Expr = Const | Load | Element | Unary | Binary | Compare | Logical | Select | Read | Elapsed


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
    """Block this task, unless the time is 0 or less. Only here may a `Const` exceed 16 bits."""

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
    detail: str = ""  # An assert's message, for the source map.


Stmt = (
    Assign | Store | Fill | Restart | Do | Wait | Idle | Call | Return
    | If | Loop | Block | Break | Continue | Start | Stop | Fail
)  # fmt: skip
Body = tuple[Stmt, ...]


@dataclass(eq=False, slots=True)
class Function:
    """Parameters are locals, passed by value. With `result_count` above 0, no path runs off the end."""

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
