"""Where the evaluator stands, and all that it takes back when it backtracks."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from rcxc.diagnostics import Span
from rcxc.frontend import limits
from rcxc.frontend.state.environment import Changes, Checkpoint, Environment, Routine, Scope
from rcxc.frontend.state.values import Class, Columns, Function, Instance, Key, Module, Number, Value
from rcxc.ir import nodes as ir

CallKey = tuple[Function, tuple[Value, ...]]  # A function, and the shapes of its arguments.
# The run-time branches around a point, and the jumps that may have skipped it. Where two points have the same
# guards, reaching the first means reaching the second.
Guards = tuple[int, int]


@dataclass(eq=False)
class Exit:
    """Where a `break`, `continue` or `return` leads."""

    label: ir.Label
    checkpoint: Checkpoint
    guards: Guards | None  # A jump under these guards is unconditional.
    jump: type[ir.Break] | type[ir.Continue] = ir.Break
    handlers: int = 0  # How many are around the place that it leads to.


@dataclass(eq=False)
class Catch:
    """The `except` clauses of a `try`. Each raise in its body finds its clause at build time."""

    classes: list[tuple[Class, ...] | None]  # None is a bare `except`.
    enter: Callable[[int, Instance, Span], None]

    def clause_for(self, raised: Class) -> int | None:
        lineage = set(raised.lineage())
        return next((n for n, each in enumerate(self.classes) if each is None or lineage & set(each)), None)


class Cleanup(NamedTuple):
    """Code that is written again on each way out of a block, such as a `finally`."""

    on_jump: Callable[[], None] | None
    on_raise: Callable[[Instance], None] | None


Handler = Catch | Cleanup


class Jump(NamedTuple):
    exit: Exit
    changes: Changes
    returned: tuple[Value, list[Number], Span] | None = None  # From an IR function.


class Rows(NamedTuple):
    """While a nested list is made: the arrays that its rows share."""

    nodes: frozenset[ast.AST]  # The expressions that make a row.
    key: Key
    columns: Columns | None = None
    used: int = 0
    filled_with: Value | None = None


@dataclass(eq=False)
class Frame:
    scope: Scope
    user_call: Span | None = None  # In a library: the user's call that led here.
    entry: Guards = (0, 0)  # The guards of that call.
    site: Span | None = None  # In the API: the call, whose line the API's code takes.
    on_return: Callable[[Value, Span], None] | None = None
    on_yield: Callable[[Value, Span], None] | None = None
    statement: ast.stmt | None = None
    handlers: int = 0  # How many are around the call.
    is_context_manager: bool = False
    is_proved_safe: bool = False  # Its floats are known to stay finite.


@dataclass(slots=True)
class State:
    """A savepoint restores every field, new ones too. It copies lists, sets and dicts one level deep."""

    env: Environment
    routine: Routine  # The one being written.
    frame: Frame
    body: list[ir.Stmt] = field(default_factory=list)  # Where statements are emitted.
    depth: int = 0  # Run-time branches and loops around this point.
    loop: int = 0  # The serial of the innermost run-time loop.
    loop_exits: tuple[Exit, Exit] | None = None  # For `break` and for `continue`.
    jumps: list[Jump] = field(default_factory=list)  # Taken on some paths, and not yet joined.
    call_stack: tuple[CallKey, ...] = ()
    handlers: tuple[Handler, ...] = ()  # The innermost is last.
    caught: tuple[Instance, Span] | None = None  # In an `except` clause, for a bare `raise`.
    inlined: tuple[CallKey, ...] = ()  # The calls around this point, with their constants.
    is_doubtful: bool = False  # More than counted loops decides how often this point runs.
    turn: Value | None = None  # How many turns the innermost loop has made, if its counter says that.
    rows: Rows | None = None
    is_printing: bool = False  # Code that runs as part of a print is not traced.
    is_tracing: bool = False  # The print is the debugger's, and leaves the display alone.
    attempts: int = 0  # Calls and loops around this point that could be inlined or unrolled instead.
    folding_since: Checkpoint | None = None  # Set while a call is being folded to a constant.
    folds_outer_cells: bool = False  # What is being folded is a loop, which may assign older variables.
    step_limit: int = field(default_factory=lambda: limits.STEPS)
    modules: dict[str, Module] = field(default_factory=dict)

    def savepoint(self) -> Callable[[], None]:
        """A function that undoes, once, all that happens from now on."""
        saved = {each.name: getattr(self, each.name) for each in fields(self)}
        # The environment and the body are too large to copy, so they are cut back instead.
        checkpoint, length = self.env.checkpoint(), len(self.body)
        for name, value in saved.items():
            if isinstance(value, list | set | dict) and value is not self.body:
                saved[name] = value.copy()

        def roll_back() -> None:
            for name, value in saved.items():
                setattr(self, name, value)
            self.env.undo(checkpoint)
            del self.body[length:]

        return roll_back

    @contextmanager
    def override(self, **values: object) -> Iterator[None]:
        """Give some fields other values for the length of a `with`."""
        outer = [(name, getattr(self, name)) for name in values]
        for name, value in values.items():
            setattr(self, name, value)
        try:
            yield
        finally:
            for name, value in outer:
                setattr(self, name, value)
