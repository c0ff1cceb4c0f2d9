"""Which tasks may still be running when a piece of IR ends, and which may be started more than once.

A brick's tasks are fixed at build time. So code that makes a task may run again only once it has ended.
"""

from collections import Counter
from collections.abc import Mapping

from rcxc.diagnostics import error_at
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.ir import nodes as ir
from rcxc.ir import walk
from rcxc.ir.call_graph import reachable

Running = frozenset[ir.Task] | None  # None where control never arrives.
Flags = Mapping[ir.Var, ir.Task]  # The variables behind `running()`.


MAKE_IT_ONCE = "make the task once, at the top level: its start() runs it again from the beginning"


def require_ended(cx: Context, code: ir.Function | ir.Loop, serial: int) -> None:
    """A task made since `serial` may outlive a call or iteration only if that is inlined or unrolled."""
    made = [task for value, (task, _) in cx.cache.tasks.items() if value.home.serial > serial]
    if not made:
        return
    search = _RunningTasks({flag: task for task, flag in cx.cache.tasks.values() if flag})
    if isinstance(code, ir.Function):
        turn, running = "call", search.call(code, frozenset())
    else:
        turn, running = "pass of the loop", search.iteration(code, frozenset())
    for task in made:
        if running and task in running:
            raise not_static(
                code.span if task.span.source in cx.inputs.library_sources else task.span,
                f"each {turn} makes a new task '{task.name}' while the last may still run, "
                "and a brick has a fixed number of tasks",
                f"stop() it before the {turn} ends; or {MAKE_IT_ONCE}",
            )


def refuse_remade_by_restart(cx: Context, program: ir.Program) -> None:
    """A task can be stopped anywhere, so a task that it has made may outlive it."""
    makers = {task: value.home.routine.task for value, (task, _) in cx.cache.tasks.items()}
    nested = [
        task for task in program.tasks[1:] if task in cx.cache.started and makers[task] is not cx.main.task
    ]
    restarted = _restarted(program) if nested else set()
    for task in nested:
        if (maker := makers[task]) in restarted:
            raise error_at(
                maker.span if task.span.source in cx.inputs.library_sources else task.span,
                f"each start of '{maker.name}' makes a new task '{task.name}', "
                "and a brick has a fixed number of tasks",
                MAKE_IT_ONCE,
            )


def _restarted(program: ir.Program) -> set[ir.Task]:
    runs: Counter[ir.Routine] = Counter()

    def enter(routine: ir.Routine, times: int) -> None:
        if times := min(times, 2 - runs[routine]):
            runs[routine] += times
            visit(routine.body, times)

    def visit(body: ir.Body, times: int) -> None:
        for stmt in body:
            if isinstance(stmt, ir.Call | ir.Start):
                enter(stmt.function if isinstance(stmt, ir.Call) else stmt.task, times)
            for inner in walk.bodies(stmt):
                visit(inner, 2 if isinstance(stmt, ir.Loop) else times)

    enter(program.tasks[0], 1)
    return {task for task in program.tasks if runs[task] > 1}


class _RunningTasks:
    def __init__(self, flags: Flags) -> None:
        self._flags = flags
        self._at_jump: dict[tuple[type, ir.Label | None], Running] = {}
        self._after_call: dict[tuple[ir.Function, Running], Running] = {}
        self._started_by: dict[ir.Task, set[ir.Task]] = {}

    def call(self, function: ir.Function, running: Running) -> Running:
        if (function, running) not in self._after_call:
            self._after_call[function, running] = running  # For a call of itself.
            outer, self._at_jump = self._at_jump, {}
            self._after_call[function, running] = self._join_jumps(
                self._body(function.body, running), ir.Return
            )
            self._at_jump = outer
        return self._after_call[function, running]

    def iteration(self, loop: ir.Loop, running: Running) -> Running:
        at_end = self._body(loop.body, self._assume(running, loop.condition, True))
        return self._join_jumps(at_end, ir.Continue, loop.label)

    def _body(self, body: ir.Body, running: Running) -> Running:
        for stmt in body:
            if running is not None:
                running = self._statement(stmt, running)
        return running

    def _statement(self, stmt: ir.Stmt, running: frozenset[ir.Task]) -> Running:
        match stmt:
            case ir.Start():
                return self._with_descendants(running | {stmt.task})
            case ir.Stop():
                return self._with_descendants(running - {stmt.task})
            case ir.Call():
                return self.call(stmt.function, running)
            case ir.If():
                then = self._body(stmt.then, self._assume(running, stmt.condition, True))
                return _union(then, self._body(stmt.otherwise, self._assume(running, stmt.condition, False)))
            case ir.Block():
                return self._join_jumps(self._body(stmt.body, running), ir.Break, stmt.label)
            case ir.Loop():
                while not (again := self.iteration(stmt, running) or frozenset()) <= running:
                    running |= again
                return self._join_jumps(self._assume(running, stmt.condition, False), ir.Break, stmt.label)
            case ir.Break() | ir.Continue() | ir.Return():
                jump = type(stmt), None if isinstance(stmt, ir.Return) else stmt.label
                self._at_jump[jump] = _union(self._at_jump.get(jump), running)
                return None
        return None if isinstance(stmt, ir.Fail) else running

    def _join_jumps(self, running: Running, jump: type, label: ir.Label | None = None) -> Running:
        return _union(running, self._at_jump.pop((jump, label), None))

    def _assume(self, running: Running, condition: ir.Expr, truth: bool) -> Running:
        match condition:
            case ir.Const(value) if bool(value) != truth:
                return None
            case ir.Unary(ir.UnaryOp.NOT, operand):
                return self._assume(running, operand, not truth)
            case ir.Compare(ir.Relation.NOT_EQUAL, operand, ir.Const(0)):
                return self._assume(running, operand, truth)
            case ir.Logical(is_and, left, right) if is_and == truth:
                return self._assume(self._assume(running, left, truth), right, truth)
            case ir.Load(flag) if running and flag in self._flags and not truth:
                return self._with_descendants(running - {self._flags[flag]})
        return running

    def _with_descendants(self, running: frozenset[ir.Task]) -> frozenset[ir.Task]:
        """A running task may start others at any time."""
        for task in running - self._started_by.keys():
            self._started_by[task] = {each for each in reachable(task.body) if isinstance(each, ir.Task)}
        return running.union(*(self._started_by[task] for task in running))


def _union(first: Running, second: Running) -> Running:
    return second if first is None else first if second is None else first | second
