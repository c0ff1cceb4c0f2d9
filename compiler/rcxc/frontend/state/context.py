"""Everything that one translation keeps track of."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from rcxc.diagnostics import CompileError, Diagnostic, Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.analysis.modules import File, Origin
from rcxc.frontend.state.environment import Cell, Changes, Checkpoint, Flow, Home, Routine, Scope
from rcxc.frontend.state.shapes import hole_for, join_kinds
from rcxc.frontend.state.values import Function, Kind, Module, Number, Plain, TaskValue, Value
from rcxc.ir import nodes as ir

T = TypeVar("T")


class SetupNeededError(CompileError):
    """This must be known at build time. Expanding a call or a loop around it may yet make it so."""


class LimitError(CompileError):
    """The program is too large to go on with."""


class AlreadyReportedError(Exception):
    """Give up this statement: it rests on an error that the user has been told of."""


class EnoughErrorsError(Exception):
    """No more errors would be shown."""


class NotConstantError(Exception):
    """The call being folded does something that only the brick can."""


class UnreachableError(Exception):
    """The rest of this statement never runs."""


@dataclass(eq=False)
class Exit:
    """Where a `break`, `continue` or `return` leads."""

    label: ir.Label
    checkpoint: Checkpoint
    certainty: (
        tuple[int, int] | None
    )  # A jump made at this `Context.certainty` is taken whenever we get here.
    jump: type[ir.Break] | type[ir.Continue] = ir.Break


class Jump(NamedTuple):
    exit: Exit
    changes: Changes
    returned: tuple[Value, list[Number], Span] | None = None  # From an IR function.


@dataclass(eq=False)
class Frame:
    scope: Scope
    function: Function | None = None
    user_call: Span | None = None  # In a library: the line of the user's that led here.
    entry: tuple[int, int] = (0, 0)  # The certainty of that call.
    site: Span | None = None  # In the API: the call, whose line its code takes.
    loops: list[tuple[Exit, Exit]] = field(default_factory=list)  # For `break` and for `continue`.
    on_return: Callable[[Value, Span], None] | None = None


class Specialisation(NamedTuple):
    function: ir.Function
    routine: Routine
    result: Value | None  # Its shape; `None` if the function never returns.
    kinds: list[Kind]
    has_errors: bool


CallKey = tuple[Function, tuple[Value, ...]]


class Evaluator(NamedTuple):
    """The three ways back into the evaluator. Its modules recurse through these, never through imports."""

    expression: Callable[[Context, ast.expr], Value]
    statements: Callable[[Context, list[ast.stmt], Changes | None], None]
    call: Callable[[Context, Value, list[Value], Span], Value]


class Context:
    def __init__(
        self,
        evaluator: Evaluator,
        files: dict[str, File],
        folder: Path,
        defines: Mapping[ast.AST, int | float | str],
    ) -> None:
        self._evaluator = evaluator
        self.files = files
        self.folder = folder
        self.defines = defines
        self.modules: dict[str, Module] = {}
        self.mentioned = {name for file in files.values() if file.origin is not Origin.CORE
                          for name in file.facts.attributes}  # fmt: skip
        changed = {pair for file in files.values() for pair in file.facts.changed_attributes}
        classes = {"cls", *(node.name for file in files.values() for node in file.facts.changed_fields)}
        self.assigned_attributes = {
            name for file in files.values() for name in file.facts.assigned_attributes
        }
        self.changed_attributes = {name for _, name in changed}
        self.changed_class_attributes = {name for owner, name in changed if owner in classes}

        self.library_sources = [file.source for file in files.values() if file.origin is not Origin.USER]

        main = files["__main__"]
        self.main = self.routine = Routine(ir.Task("main", main.span(main.tree)))
        self.flow = Flow()
        self.body: list[ir.Stmt] = []
        self.depth = 0  # Run-time branches and loops around this point.
        self.loop = 0  # The serial of the innermost run-time loop.
        self.jumps: list[Jump] = []  # Taken on some paths, and not yet joined again.
        self.frame = Frame(Scope(main, main.facts.scopes[main.tree], None, self.home()))

        self.kinds: dict[ir.Var | ir.Array, Kind] = {}
        # A variable can be read as a bool or a member before a later line puts a plain number in it.
        self.narrow_reads: dict[ir.Var | ir.Array, Kind] = {}
        self.widened: dict[Span, Kind] = {}
        self.relied_on: set[Kind] = set()
        self.known_wide: set[Span] = set()  # From an earlier try.

        self.active_calls: list[CallKey] = []
        self.specialisations: dict[CallKey, list[Specialisation]] = {}
        self.expand_only: set[CallKey] = set()
        self.expands_all_setup = False
        self.tags_objects = False  # So that a variable can switch between them.
        self.lacked_tags = False
        self.keeps_large = False  # So that a variable in a branch or a loop can hold a long time.
        self.lacked_large = False
        self.folding_since: Checkpoint | None = None
        self.unfoldable: set[ast.AST] = set()
        self.folding_steps = 0

        self.tasks: dict[TaskValue, tuple[ir.Task, ir.Var | None]] = {}  # With the flag behind `running()`.
        self.started: dict[ir.Task, Routine] = {}
        self.read_by_tasks: dict[Cell, Value | None] = {}
        self.tuple_parts: set[ir.Var] = set()  # These take several steps to assign.
        self.written_by_tasks: set[Cell] = set()
        self.locks: dict[Value, ir.Var] = {}  # By the object that each guards.
        self.sensors: dict[int, tuple[int, Span]] = {}

        self.diagnostics: list[Diagnostic] = []
        self.error_places: set[Span] = set()
        self.failures = 0  # Statements given up so far.
        self.lacked_setup = False
        self.fallbacks = 0  # Calls and loops around this point that could be expanded instead.
        self.steps = 0
        self.step_limit = limits.STEPS

    def evaluate(self, node: ast.expr) -> Value:
        return self._evaluator.expression(self, node)

    def run(self, body: list[ast.stmt], assigned: Changes | None = None) -> None:
        """`assigned` is what the test that guards these statements has bound."""
        self._evaluator.statements(self, body, assigned)

    def call(self, callee: Value, arguments: list[Value], span: Span) -> Value:
        return self._evaluator.call(self, callee, arguments, span)

    @property
    def file(self) -> File:
        return self.frame.scope.file

    @property
    def certainty(self) -> tuple[int, int]:
        return self.depth, len(self.jumps)

    @property
    def is_setup(self) -> bool:
        """Whether this point is sure to run, and only once."""
        return self.routine is self.main and self.certainty == (0, 0)

    def home(self) -> Home:
        return Home(self.flow.next_serial(), self.routine, self.loop)

    def span(self, node: ast.AST) -> Span:
        if self.file.origin is Origin.CORE and self.frame.site:
            return self.frame.site
        return self.file.span(node)

    def step(self, span: Span, count: int = 1) -> None:
        self.steps += count
        if self.steps > self.step_limit:
            self.need_brick()
            raise LimitError(
                Diagnostic(
                    self.frame.user_call or span,
                    f"the program is too large: its calls and loops expand to more than {limits.STEPS} steps",
                    "pass numbers rather than objects or functions, so that calls can share their code",
                )
            )

    def look_through(self, count: int, span: Span) -> None:
        self.step(span, count // limits.ITEMS_PER_STEP)

    def need_brick(self) -> None:
        if self.folding_since is not None:
            raise NotConstantError

    def emit(self, stmt: ir.Stmt) -> None:
        self.need_brick()
        self.body.append(stmt)

    @contextmanager
    def capture(self) -> Iterator[list[ir.Stmt]]:
        outer, self.body = self.body, []
        try:
            yield self.body
        finally:
            self.body = outer

    @contextmanager
    def conditionally(self, loop: int = 0) -> Iterator[None]:
        self.need_brick()
        self.depth += 1
        outer, self.loop = self.loop, loop or self.loop
        try:
            yield
        finally:
            self.depth -= 1
            self.loop = outer

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        outer, self.frame = self.frame, frame
        try:
            yield
        except CompileError as error:
            # A user is never sent into a library.
            first = error.diagnostics[0]
            if frame.user_call and first.span.source in self.library_sources:
                raise type(error)(Diagnostic(frame.user_call, first.message, first.hint)) from None
            raise
        finally:
            self.frame = outer

    @contextmanager
    def writing(self, routine: Routine) -> Iterator[list[ir.Stmt]]:
        """Write another routine, which sees the cells as they are now and leaves them so."""
        saved = self.routine, self.depth, self.loop, self.jumps
        self.routine, self.depth, self.loop, self.jumps = routine, 0, 0, []
        checkpoint = self.flow.checkpoint()
        try:
            with self.capture() as body:
                yield body
        finally:
            self.flow.undo(checkpoint)
            self.routine, self.depth, self.loop, self.jumps = saved

    def savepoint(self) -> Callable[[], None]:
        """A function that takes back all that is done from now on."""
        checkpoint, body, written, jumps = self.flow.checkpoint(), self.body, len(self.body), list(self.jumps)
        modules = len(self.modules)

        def roll_back() -> None:
            self.flow.undo(checkpoint)
            del body[written:]
            self.jumps[:] = jumps
            while len(self.modules) > modules:
                self.modules.popitem()

        return roll_back

    def attempt(self, compact: Callable[[], T], expanded: Callable[[SetupNeededError], T]) -> T:
        """Take the first way, unless something inside it has to be known at build time."""
        roll_back = self.savepoint()
        self.fallbacks += 1
        try:
            return compact()
        except SetupNeededError as error:
            roll_back()
            self.step(error.diagnostics[0].span, limits.STEPS_PER_RETRY)
            need = error
        finally:
            self.fallbacks -= 1
        return expanded(need)

    def recover(self, error: CompileError | AlreadyReportedError) -> None:
        """Note an error so as to go on and find more, or raise it again if it is not final here."""
        self.need_brick()
        if isinstance(error, LimitError) or self.file.origin is not Origin.USER:
            raise error
        if isinstance(error, SetupNeededError):
            if self.fallbacks:
                raise error
            self.lacked_setup = True
        if isinstance(error, CompileError):
            self.diagnostics += error.diagnostics
            self.error_places.add(error.diagnostics[0].span)
        self.failures += 1
        if len(self.error_places) >= limits.ERRORS:
            raise EnoughErrorsError
        self.flow.is_reachable = True

    def fault(
        self, fault: ir.Fault, span: Span, message: str, hint: str, is_literal: bool, detail: str = ""
    ) -> Exception:
        """What to raise for an operation that must fail: an error, unless it may never be reached."""
        if is_literal or self.is_setup:
            return error_at(span, message, hint)
        self.fail(fault, span, detail)
        warning = f"if this line is reached, {message}"
        self.diagnostics.append(Diagnostic(self.frame.user_call or span, warning, hint, "warning"))
        return UnreachableError()

    def warn(self, span: Span, message: str, hint: str) -> None:
        """About the user's own code only."""
        if self.file.origin is Origin.USER:
            self.diagnostics.append(Diagnostic(span, message, hint, "warning"))

    def fail(self, fault: ir.Fault, span: Span, detail: str = "") -> None:
        self.emit(ir.Fail(fault, self.frame.user_call or span, detail))
        self.flow.is_reachable = False

    def note_kind(self, storage: ir.Var | ir.Array, kind: Kind) -> None:
        self.kinds[storage] = joined = join_kinds([self.kinds.get(storage, kind), kind])
        if joined is Plain.INT and storage in self.narrow_reads:
            self.widened[storage.span] = self.narrow_reads[storage]

    def kind_of(self, storage: ir.Var | ir.Array) -> Kind:
        kind = self.kinds[storage]
        if kind is Plain.INT or hole_for(kind).enum:
            return kind
        if storage.span in self.known_wide:
            return Plain.INT
        self.narrow_reads[storage] = kind
        return kind

    def rely_on_kind(self, value: Value) -> None:
        if isinstance(value, Number):
            self.relied_on.add(value.kind)

    def load(self, var: ir.Var, is_settled: bool = True) -> Number:
        return Number(ir.Load(var), self.kind_of(var), is_settled)

    def assign(self, var: ir.Var, number: Number, span: Span) -> None:
        self.note_kind(var, number.kind)
        self.emit(ir.Assign(var, number.expr, span))


def setup_needed(span: Span, message: str, hint: str) -> SetupNeededError:
    return SetupNeededError(Diagnostic(span, message, hint))
