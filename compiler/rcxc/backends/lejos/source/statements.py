"""Statements as ordinary structured Java."""

from dataclasses import dataclass
from pathlib import PurePath
from textwrap import wrap

from rcxc.backends.lejos.source import library
from rcxc.backends.lejos.source.expressions import ExpressionWriter, fold
from rcxc.backends.lejos.source.names import Names, comment
from rcxc.backends.lejos.source.scope import MethodScope
from rcxc.backends.lejos.source.tasks import is_yield
from rcxc.backends.lejos.source.text import Java, Line, call, number
from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, type_of
from rcxc.ir.primitives import Effect
from rcxc.ir.walk import statements

DECLARATIONS_WIDTH = 90
FIRST_STATE = 1


@dataclass
class _Target:
    """A loop or a block that is being written."""

    header: Line
    name: str | None = None
    is_left: bool = False


def where(span: Span) -> str:
    return comment(f"{PurePath(span.source.name).name}:{span.line}: {span.text.strip()}")


def _always_waits(loop: ir.Loop) -> bool:
    has_wait = any(isinstance(stmt, ir.Wait | ir.Idle) for stmt in loop.body)
    return has_wait and not any(isinstance(stmt, ir.Continue) for stmt in statements(loop.body))


class StatementWriter:
    """It follows Java's rules for what can be reached, because javac refuses any statement that cannot."""

    def __init__(self, scope: MethodScope) -> None:
        self.scope = scope
        self.expressions = ExpressionWriter(scope)
        self.lines: list[Line] = []
        self.depth = 0
        self.is_reachable = True
        self.span: Span | None = None
        self.loops: list[ir.Label] = []  # The Java loops around this place.
        self._targets: dict[ir.Label, _Target] = {}
        self._labels = Names()
        self._poll = library.poll(scope.outer.primitives)

    def declarations(self, parameter_count: int = 0) -> list[Line]:
        """javac cannot always see that a variable is assigned in time. The linker drops these zeros."""
        own, lines = list(self.scope.locals.items())[parameter_count:], []
        for kind in ("int", "float"):
            text = ", ".join(f"{name}=0" for name, its_kind in own if its_kind == kind)
            parts = wrap(text, DECLARATIONS_WIDTH, break_long_words=False)
            lines += [Line(0, f"{kind} {part.rstrip(',')};".replace("=", " = ")) for part in parts]
        return lines

    def line(self, text: str) -> Line:
        self.lines.append(Line(self.depth, text, self.span, self.expressions.take_sites()))
        return self.lines[-1]

    def leave(self, text: str) -> None:
        self.line(text)
        self.is_reachable = False

    def locate(self, span: Span) -> None:
        is_new = self.span is None or self.span.line != span.line or self.span.source is not span.source
        if is_new:
            self.line(where(span))
        self.span = span

    def body(self, body: ir.Body) -> None:
        for stmt in body:
            if not self.is_reachable:
                break
            self.statement(stmt)

    def indented(self, body: ir.Body) -> None:
        self.depth += 1
        self.body(body)
        self.depth -= 1

    def statement(self, stmt: ir.Stmt) -> None:
        self.locate(stmt.span)
        value = self.expressions.value
        match stmt:
            case ir.Assign():
                self.line(f"{self.assignment(stmt)};")
            case ir.If():
                self._if(stmt)
            case ir.Loop():
                self._loop(stmt)
            case ir.Block():
                self._block(stmt)
            case ir.Break() | ir.Continue():
                self.jump(stmt)
            case ir.Do():
                self._do(stmt)
            case ir.Call():
                self._call(stmt)
            case ir.Return():
                self.finish(stmt.values)
            case ir.Store():
                self.line(f"{self.expressions.store(stmt)};")
            case ir.Fill():
                self.line(f"Py.fill({self.scope.array(stmt.array).planes[0]}, {value(stmt.value)});")
            case ir.Restart():
                self.line(f"{self.scope.variable(stmt.watch)} = Clock.now();")
            case ir.Wait():
                sleep = self.scope.outer.own["listen"] if self._poll else "Clock.sleep"
                self.line(f"{sleep}({self.duration(stmt)});")
            case ir.Idle():
                self.line("Clock.nap(Clock.POLL);")
                self._listen()
            case ir.Start() | ir.Stop():
                self.manage(stmt)
            case ir.Fail():
                self.line(f"Failure.atLine({stmt.span.line});").failure = stmt

    def assignment(self, stmt: ir.Assign) -> str:
        return self.expressions.assignment(self.scope.variable(stmt.var), stmt.var, stmt.value)

    def duration(self, stmt: ir.Wait) -> Java:
        """A constant may exceed 16 bits here, also below zero."""
        return number(0) if is_yield(stmt) else self.expressions.value(stmt.milliseconds)

    def finish(self, values: tuple[ir.Expr, ...]) -> None:
        self.pass_results(values, first=1)
        self.leave(f"return {self.expressions.value(values[0])};" if values else "return;")

    def pass_results(self, values: tuple[ir.Expr, ...], first: int) -> None:
        for index, expr in enumerate(values[first:], first):
            self.line(f"{self.scope.outer.result(index, type_of(expr))} = {self.expressions.value(expr)};")

    def take_results(self, results: tuple[ir.Var, ...], first: int) -> None:
        for index, var in enumerate(results[first:], first):
            self.line(f"{self.scope.variable(var)} = {self.scope.outer.result(index, var.type)};")

    def manage(self, stmt: ir.Start | ir.Stop) -> None:
        """Start or stop another task."""
        outer = self.scope.outer
        names = outer.tasks[stmt.task]
        self.line(f"{names.state} = {FIRST_STATE if isinstance(stmt, ir.Start) else outer.own['STOPPED']};")
        if isinstance(stmt, ir.Start) and names.wake:
            self.line(f"{names.wake} = {outer.own['now']};")

    def jump(self, stmt: ir.Break | ir.Continue) -> None:
        target = self._targets[stmt.label]
        word = "break" if isinstance(stmt, ir.Break) else "continue"
        target.is_left |= word == "break"
        if self.loops[-1:] == [stmt.label]:
            self.leave(f"{word};")
            return
        if target.name is None:
            target.name = self._labels.user(stmt.label.name)
            target.header.text = f"{target.name}: {target.header.text}"
        self.leave(f"{word} {target.name};")

    def _listen(self) -> None:
        if self._poll:
            self.line(f"{self._poll};")

    def _if(self, stmt: ir.If) -> None:
        opening, goes_on = "if", False
        while True:
            then, otherwise = (stmt.then, stmt.otherwise) if stmt.then else (stmt.otherwise, ())
            self.line(f"{opening} ({self.expressions.condition(stmt.condition, bool(stmt.then))}) {{")
            self.indented(then)
            goes_on |= self.is_reachable
            self.is_reachable = True
            if len(otherwise) != 1 or not isinstance(otherwise[0], ir.If):
                break
            stmt, opening = otherwise[0], "} else if"
            self.locate(stmt.span)
        if otherwise:
            self.line("} else {")
            self.indented(otherwise)
        self.line("}")
        self.is_reachable |= goes_on

    def _loop(self, stmt: ir.Loop) -> None:
        condition = self.expressions.condition(stmt.condition)
        steps = [self.assignment(step) for step in stmt.step if isinstance(step, ir.Assign)]
        header = f"for (; {condition}; {', '.join(steps)}) {{" if steps else f"while ({condition}) {{"
        target = self._targets[stmt.label] = _Target(self.line(header))
        self.loops.append(stmt.label)
        if not _always_waits(stmt):
            self.depth += 1
            self._listen()
            self.depth -= 1
        self.indented(stmt.body)
        self.loops.pop()
        self.line("}")
        self.is_reachable = target.is_left or not isinstance(stmt.condition, ir.Const)

    def _block(self, stmt: ir.Block) -> None:
        target = self._targets[stmt.label] = _Target(self.line("{"))
        self.indented(stmt.body)
        self.line("}")
        self.is_reachable |= target.is_left

    def _call(self, stmt: ir.Call) -> None:
        java = call(self.scope.outer.methods[stmt.function], *map(self.expressions.value, stmt.arguments))
        self.line(f"{self.scope.variable(stmt.results[0])} = {java};" if stmt.results else f"{java};")
        self.take_results(stmt.results, first=1)

    def _do(self, stmt: ir.Do) -> None:
        if stmt.effect is Effect.NOTE:
            self.line(f"{self.expressions.note(stmt.arguments[0], stmt.span)};")
            return
        if stmt.effect is not Effect.MOTOR:
            arguments = [self.expressions.value(argument) for argument in stmt.arguments]
            self.line(f"{library.effect(stmt, arguments, self.scope.outer.primitives)};")
            return
        mask, mode, power = stmt.arguments
        if bounds(power).high > library.FULL_POWER:
            power = fold(
                ir.Binary(ir.BinaryOp.MIN, power, ir.Const(library.FULL_POWER), stmt.span, ir.Type.INT32)
            )
        motors = library.motors(bounds(mask).low)
        java, again = (
            self.expressions.twice(power) if len(motors) > 1 else 2 * (self.expressions.value(power),)
        )
        for motor in motors:
            self.line(f"{library.set_motor(motor, bounds(mode).low, java)};")
            java = again
