"""The context of one translation: its parts, and the operations that every evaluator needs."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from rcxc.diagnostics import CompileError, Diagnostic, Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.analysis.modules import File, Origin
from rcxc.frontend.state import errors
from rcxc.frontend.state.cache import Cache, Kinds
from rcxc.frontend.state.environment import Changes, Environment, Home, Routine, Scope
from rcxc.frontend.state.inputs import Inputs, Strategy
from rcxc.frontend.state.lessons import Lessons, Need
from rcxc.frontend.state.undoable import Frame, Guards, State
from rcxc.frontend.state.values import Class, Key, Number, Value
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect

T = TypeVar("T")


class Evaluator(NamedTuple):
    """The ways back into the evaluator. Its modules recurse through these, never through imports."""

    expression: Callable[[Context, ast.expr], Value]
    statements: Callable[[Context, list[ast.stmt], Changes | None], None]
    call: Callable[[Context, Value, list[Value], Span], Value]
    unrolled_items: Callable[[Context, Value, Span], tuple[Value, ...]]


@dataclass(frozen=True)
class Context:
    """It is frozen, so what changes must live in `state`, `cache`, `lessons` or `diagnostics`."""

    evaluator: Evaluator
    inputs: Inputs
    strategy: Strategy
    lessons: Lessons
    lessons_known: int  # As this run began. If there are more now, it will be thrown away.
    main: Routine
    state: State
    cache: Cache
    diagnostics: errors.Diagnostics

    @classmethod
    def start(cls, evaluator: Evaluator, inputs: Inputs, strategy: Strategy, lessons: Lessons) -> Context:
        file, env = inputs.files["__main__"], Environment()
        main = Routine(ir.Task("main", file.span(file.tree)))
        scope = Scope(
            file, file.facts.scopes[file.tree], None, Home(env.next_serial(), main, 0), (file.tree,)
        )
        state, cache = State(env, main, Frame(scope)), Cache(Kinds(strategy.widened))
        return cls(
            evaluator, inputs, strategy, lessons, lessons.count, main, state, cache, errors.Diagnostics()
        )

    def evaluate(self, node: ast.expr) -> Value:
        return self.evaluator.expression(self, node)

    def run(self, body: list[ast.stmt], assigned: Changes | None = None) -> None:
        """`assigned` is what the test that guards these statements has bound."""
        self.evaluator.statements(self, body, assigned)

    def call(self, callee: Value, arguments: list[Value], span: Span) -> Value:
        return self.evaluator.call(self, callee, arguments, span)

    @property
    def env(self) -> Environment:
        return self.state.env

    @property
    def routine(self) -> Routine:
        return self.state.routine

    @property
    def frame(self) -> Frame:
        return self.state.frame

    @property
    def file(self) -> File:
        return self.state.frame.scope.file

    @property
    def int_type(self) -> ir.Type:
        return self.inputs.capabilities.int_type

    @property
    def has_floats(self) -> bool:
        return self.inputs.capabilities.has_floats

    @property
    def guards(self) -> Guards:
        return self.state.depth, len(self.state.jumps)

    @property
    def is_setup(self) -> bool:
        """Whether this point is sure to run, and only once."""
        return self.state.routine is self.main and self.guards == (0, 0)

    def home(self) -> Home:
        return Home(self.state.env.next_serial(), self.state.routine, self.state.loop)

    def key_at(self, span: Span) -> Key:
        # All of a library's lines have their caller's span.
        return self.state.frame.scope.key, self.state.frame.statement, span[1:]

    def restart_with(self, key: Key | Class, *needs: Need) -> None:
        """Translate the program again, unless this run knew all that already."""
        self.abort_folding()
        if sum(self.lessons.learn(key, need) for need in needs):
            raise errors.RestartError

    def as_last_resort(self, key: Key | Class, need: Need) -> None:
        """A lesson to try if inlining and unrolling do not help."""
        self.diagnostics.last_resorts.append(partial(self.lessons.learn, key, need))

    def span(self, node: ast.AST) -> Span:
        frame = self.state.frame
        file = frame.scope.file
        return frame.site if frame.site and file.origin is Origin.CORE else file.span(node)

    def charge(self, span: Span, count: int = 1) -> None:
        """Count work against the limit on expansion."""
        self.cache.steps += count
        if self.cache.steps > self.state.step_limit:
            self.abort_folding()
            message = (
                f"the program is too large: its calls and loops expand to more than {limits.STEPS} steps"
            )
            hint = "pass numbers rather than objects or functions, so that calls can share their code"
            raise errors.LimitError(Diagnostic(self.frame.user_call or span, message, hint))

    def charge_items(self, count: int, span: Span) -> None:
        self.charge(span, count // limits.ITEMS_PER_STEP)

    def abort_folding(self) -> None:
        """What follows cannot be part of a constant, so give up any folding that is under way."""
        if self.state.folding_since is not None:
            raise errors.NotFoldableError

    def emit(self, stmt: ir.Stmt) -> None:
        self.abort_folding()
        self.state.body.append(stmt)

    def load(self, var: ir.Var, is_stable: bool = True) -> Number:
        return Number(ir.Load(var), self.cache.kinds.read(var), is_stable)

    def assign(self, var: ir.Var, number: Number, span: Span) -> None:
        self.cache.kinds.write(var, number.kind)
        if self.is_time(number):
            self.cache.times.add(var)
        self.emit(ir.Assign(var, number.expr, span))

    def is_time(self, number: Number) -> bool:
        """Whether it may be what `StopWatch.time()` gave, also by way of variables."""
        is_kept = isinstance(number.expr, ir.Load) and number.expr.var in self.cache.times
        return is_kept or number.has_reached is not None

    @contextmanager
    def capture(self) -> Iterator[list[ir.Stmt]]:
        """Collect the statements that are emitted inside."""
        outer, self.state.body = self.state.body, []
        try:
            yield self.state.body
        finally:
            self.state.body = outer

    def conditionally(self, loop: int = 0, is_counted: bool = False) -> AbstractContextManager[None]:
        self.abort_folding()
        state = self.state
        is_doubtful = state.is_doubtful or not is_counted
        return state.override(depth=state.depth + 1, loop=loop or state.loop, is_doubtful=is_doubtful)

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        try:
            with self.state.override(frame=frame, loop_exits=None):
                yield
        except CompileError as error:
            # An error in a library is shown at the user's call.
            first = error.diagnostics[0]
            if frame.user_call and first.span.source in self.inputs.library_sources:
                raise type(error)(Diagnostic(frame.user_call, first.message, first.hint)) from None
            raise

    def here(self) -> Callable[[], AbstractContextManager[None]]:
        """A way back to this place in the source, for code that is written later and elsewhere."""
        state = self.state
        place = {
            name: getattr(state, name) for name in ("frame", "loop_exits", "call_stack", "inlined", "caught")
        }
        return partial(state.override, **place)

    @contextmanager
    def writing(self, routine: Routine) -> Iterator[list[ir.Stmt]]:
        """Write another routine, which sees the cells as they are now and leaves them so."""
        checkpoint = self.env.checkpoint()
        try:
            with self.state.override(
                routine=routine,
                depth=0,
                loop=0,
                jumps=[],
                body=[],
                handlers=(),
                caught=None,
                is_doubtful=True,
            ):
                yield self.state.body
        finally:
            self.env.undo(checkpoint)

    def attempt(self, compact: Callable[[], T], expanded: Callable[[errors.NotStaticError], T]) -> T:
        """Try `compact`. If something in it must be known at build time, roll back and use `expanded`."""
        roll_back = self.state.savepoint()
        try:
            with self.state.override(attempts=self.state.attempts + 1):
                return compact()
        except errors.NotStaticError as error:
            roll_back()
            self.charge(error.diagnostics[0].span, limits.STEPS_PER_RETRY)
            need = error
        return expanded(need)

    def recover(self, error: CompileError | errors.AlreadyReportedError) -> None:
        """Record an error and go on to find more, or raise it again if code further out must handle it."""
        self.abort_folding()
        if isinstance(error, errors.LimitError) or self.file.origin is not Origin.USER:
            raise error
        if isinstance(error, errors.NotStaticError):
            if self.state.attempts:
                raise error
            self.diagnostics.wants_inline_setup = True
        if isinstance(error, CompileError):
            self.diagnostics.messages += error.diagnostics
            self.diagnostics.error_spans.add(error.diagnostics[0].span)
        self.diagnostics.failures += 1
        if len(self.diagnostics.error_spans) >= limits.ERRORS:
            raise errors.EnoughErrorsError
        self.env.is_reachable = True

    def fault(
        self, fault: ir.Fault, span: Span, message: str, hint: str, is_literal: bool, detail: str = ""
    ) -> Exception:
        """What to raise for an operation that must fail: an error, unless it may never be reached."""
        if is_literal or self.is_setup:
            return error_at(span, message, hint)
        self.fail(fault, span, detail)
        warning = f"if this line is reached, {message}"
        self.diagnostics.messages.append(Diagnostic(self.frame.user_call or span, warning, hint, "warning"))
        return errors.UnreachableError()

    def warn(self, span: Span, message: str, hint: str) -> None:
        """About the user's own code only."""
        if self.file.origin is Origin.USER:
            self.diagnostics.messages.append(Diagnostic(span, message, hint, "warning"))

    def require(self, holds: ir.Expr, fault: ir.Fault, span: Span, detail: str, *noted: ir.Expr) -> None:
        """Stop the program unless a condition holds. `noted` fills the blanks in `detail`."""
        span = self.frame.user_call or span
        notes = [ir.Do(Effect.NOTE, (each,), span) for each in noted]
        failure: ir.Body = (*notes, ir.Fail(fault, span, detail))
        self.emit(ir.If(ir.Unary(ir.UnaryOp.NOT, holds, span), failure, (), span))

    def fail(self, fault: ir.Fault, span: Span, detail: str = "") -> None:
        self.emit(ir.Fail(fault, self.frame.user_call or span, detail))
        self.env.is_reachable = False
