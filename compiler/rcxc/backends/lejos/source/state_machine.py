"""A task as a state machine: a method that runs until the task gives way, and returns its next state.

Only statements that can suspend are taken apart. A function that can suspend becomes further states of each
task that calls it, with a field for the state to return to.
"""

from dataclasses import dataclass

from rcxc.backends.lejos.source.scope import ClassScope, MethodScope
from rcxc.backends.lejos.source.statements import FIRST_STATE, StatementWriter, where
from rcxc.backends.lejos.source.tasks import TaskPlan, is_yield
from rcxc.backends.lejos.source.text import Line
from rcxc.ir import nodes as ir


@dataclass
class _State:
    number: int | None = None  # Given when something first leads here.


class MachineWriter(StatementWriter):
    def __init__(self, outer: ClassScope, plan: TaskPlan, task: ir.Task) -> None:
        super().__init__(MethodScope(outer, plan.kept_variables(task)))
        self._plan = plan
        self._task = task
        self.names = outer.tasks[task]
        self.origin = "// The top-level code." if task is plan.main else where(task.span)
        self.state = self.scope.names.own("state")
        self.label = self._labels.own("machine")
        self.can_end = False
        self.is_ever_busy = False
        self.always_sets_wake = True  # If not, its wake time may grow so old that the clock wraps.
        self._last_number = FIRST_STATE
        self._start = _State(FIRST_STATE)
        self._exits: dict[ir.Label, _State] = {}
        self._steps: dict[ir.Label, _State] = {}
        self._subroutines: dict[ir.Function, tuple[_State, str]] = {}  # The entry, and the return field.
        self._unwritten: list[ir.Function] = []
        self._return_field: str | None = None
        self._is_giving_way = False  # Its `return` is held back, in case the next state is already known.

    def write(self) -> None:
        self.is_reachable = False
        self._routine(self._start, self._task.body)
        while self._unwritten:
            function = self._unwritten.pop(0)
            entry, self._return_field = self._subroutines[function]
            self.locate(function.span)
            self._routine(entry, function.body)

    def line(self, text: str) -> Line:
        self._settle()
        return super().line(text)

    def statement(self, stmt: ir.Stmt) -> None:
        if self._is_giving_way and isinstance(stmt, ir.Break | ir.Continue) and stmt.label in self._exits:
            self.jump(stmt)
            return
        self._settle()
        if not self._plan.suspends(stmt):
            super().statement(stmt)
            return
        self.locate(stmt.span)
        match stmt:
            case ir.Wait() | ir.Idle():
                self._pause(stmt)
            case ir.If():
                self._branch(stmt)
            case ir.Loop():
                self._repeat(stmt)
            case ir.Block():
                self._exits[stmt.label] = _State()
                self.body(stmt.body)
                self._place(self._exits[stmt.label])
            case ir.Call():
                self._enter(stmt)
            case ir.Start() | ir.Stop() if stmt.task is not self._task:
                self.manage(stmt)
            case ir.Start():
                self._pause(ir.Wait(ir.Const(0), stmt.span))
                self._go(self._start)
            case _:
                self._end()

    def jump(self, stmt: ir.Break | ir.Continue) -> None:
        if stmt.label in self._exits:
            self._go((self._exits if isinstance(stmt, ir.Break) else self._steps)[stmt.label])
        else:
            super().jump(stmt)

    def finish(self, values: tuple[ir.Expr, ...]) -> None:
        if self._return_field is None:
            self._end()
        else:
            self.pass_results(values, first=0)
            self.leave(self._continue_at(self._return_field))

    def _routine(self, entry: _State, body: ir.Body) -> None:
        self._place(entry)
        self.body(body)
        if self.is_reachable:
            self.finish(())

    def _end(self) -> None:
        self.can_end = True
        self.leave(f"return {self.scope.outer.own['STOPPED']};")

    def _pause(self, stmt: ir.Wait | ir.Idle) -> None:
        own = self.scope.outer.own
        if is_yield(stmt):
            self.is_ever_busy, self.always_sets_wake = True, False
            self.line(f"{own['busy']} = true;")
        elif isinstance(stmt, ir.Wait):
            self.line(f"{self.names.wake} = Clock.after({self.duration(stmt)});")
        elif self._plan.polls_for_ever:
            self.always_sets_wake = False
        else:
            self.line(f"{self.names.wake} = Clock.after(Clock.POLL);")
        self._is_giving_way = True

    def _branch(self, stmt: ir.If) -> None:
        end = _State()
        while True:
            then, otherwise = (stmt.then, stmt.otherwise) if stmt.then else (stmt.otherwise, ())
            other = _State() if otherwise else end
            self._go_unless(stmt.condition, bool(stmt.then), other)
            self.indented(then)
            if not otherwise:
                break
            self._go(end)
            self._place(other)
            if (
                len(otherwise) > 1
                or not isinstance(otherwise[0], ir.If)
                or not self._plan.suspends(otherwise[0])
            ):
                self.indented(otherwise)
                break
            stmt = otherwise[0]
            self.locate(stmt.span)
        self._place(end)

    def _repeat(self, stmt: ir.Loop) -> None:
        head, end = _State(), _State()
        self._number(head)
        self._place(head)
        is_endless = isinstance(stmt.condition, ir.Const)
        is_poll = len(stmt.body) == 1 and isinstance(stmt.body[0], ir.Idle) and not stmt.step
        if is_poll and self._plan.polls_for_ever and not is_endless:
            self.line(f"if ({self.expressions.condition(stmt.condition)}) return {head.number};")
            self.always_sets_wake = False
            return
        self._exits[stmt.label] = end
        self._steps[stmt.label] = _State() if stmt.step else head
        if not is_endless:
            self._go_unless(stmt.condition, True, end)
        self.depth += 1
        self.body(stmt.body)
        if stmt.step:
            self._place(self._steps[stmt.label])
            self.body(stmt.step)
        self._go(head)
        self.depth -= 1
        self._place(end)

    def _enter(self, stmt: ir.Call) -> None:
        function, outer = stmt.function, self.scope.outer
        if function not in self._subroutines:
            field = outer.fields.add_variable(outer.names.own(f"{self.names.method}_after_{function.name}"))
            self._subroutines[function] = _State(), field
            self._unwritten.append(function)
        entry, field = self._subroutines[function]
        for parameter, argument in zip(function.parameters, stmt.arguments, strict=True):
            self.line(f"{self.scope.variable(parameter)} = {self.expressions.value(argument)};")
        after = _State()
        self.line(f"{field} = {self._number(after)};")
        self._go(entry)
        self._place(after)
        self.take_results(stmt.results, first=0)

    def _number(self, state: _State) -> int:
        if state.number is None:
            self._last_number += 1
            state.number = self._last_number
        return state.number

    def _settle(self) -> None:
        """Write a `return` that was held back, and the state that follows it."""
        if self._is_giving_way:
            following = _State()
            self._go(following)
            self._place(following)

    def _continue_at(self, state: object) -> str:
        return f"{self.state} = {state}; continue{f' {self.label}' if self.loops else ''};"

    def _go(self, state: _State) -> None:
        if self.is_reachable:
            is_giving_way, self._is_giving_way = self._is_giving_way, False
            number = self._number(state)
            self.leave(f"return {number};" if is_giving_way else self._continue_at(number))

    def _go_unless(self, condition: ir.Expr, wanted: bool, state: _State) -> None:
        test = self.expressions.condition(condition, not wanted)
        self.line(f"if ({test}) {{ {self._continue_at(self._number(state))} }}")

    def _place(self, state: _State) -> None:
        if self._is_giving_way:
            self._go(state)
        if state.number is not None:
            self.lines.append(Line(-1, f"case {state.number}:"))
            self.is_reachable = True
