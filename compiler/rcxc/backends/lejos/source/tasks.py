"""Deciding where tasks give way to each other, and which code must therefore be part of a state machine."""

from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.call_graph import callees
from rcxc.ir.walk import bodies, parts_of, routines, statements, subexpressions, written_by

# A counted loop of so few turns, with no loop inside it, holds the others up less than a switch would.
SHORT_LOOP_TURNS = 16


def needs_state_machines(program: ir.Program) -> bool:
    is_managed = any(isinstance(s, ir.Start | ir.Stop) for r in routines(program) for s in statements(r.body))
    return len(program.tasks) > 1 or is_managed


def is_yield(stmt: ir.Stmt) -> bool:
    """A wait for no time, which only lets the other tasks have their turn."""
    return (
        isinstance(stmt, ir.Wait) and isinstance(stmt.milliseconds, ir.Const) and stmt.milliseconds.value <= 0
    )


class TaskPlan:
    """The constructor also inserts a yield wherever a loop could go round without a wait."""

    def __init__(self, program: ir.Program) -> None:
        self.main = program.tasks[0]
        self._called = {task: callees(task.body) for task in program.tasks}
        run_by: dict[ir.Task, list[ir.Routine]] = {
            task: [task, *self._called[task]] for task in program.tasks
        }
        self._runners: dict[ir.Routine, set[ir.Task]] = {routine: set() for routine in routines(program)}
        for task, found in run_by.items():
            for routine in found:
                self._runners[routine].add(task)
        self.suspending: set[ir.Function] = set()
        self._suspending_statements: set[int] = set()
        self._with_loops: set[ir.Function] = set()
        self._always_waiting: set[ir.Function] = set()
        self._polling: set[ir.Function] = set()
        self.polls_for_ever = False
        for routine in routines(program):
            self._plan(routine)

        everything = {
            task: [s for routine in found for s in statements(routine.body)] for task, found in run_by.items()
        }
        self.timed = {task for task, found in everything.items() if any(map(self._is_timed, found))}
        self.stoppable = {s.task for found in everything.values() for s in found if isinstance(s, ir.Stop)}

    def suspends(self, stmt: ir.Stmt) -> bool:
        return id(stmt) in self._suspending_statements

    def kept_variables(self, task: ir.Task) -> set[ir.Var]:
        """The locals whose values must last from one turn of the task to the next."""
        search = _KeptSearch(self)
        search.visit(task.body, frozenset())
        for function in self._called[task]:
            if function in self.suspending:
                search.visit(function.body, frozenset(function.parameters))
        return search.kept

    def _is_timed(self, stmt: ir.Stmt) -> bool:
        is_timed_poll = isinstance(stmt, ir.Idle) and not self.polls_for_ever
        return is_timed_poll or (isinstance(stmt, ir.Wait) and not is_yield(stmt))

    def _plan(self, routine: ir.Routine) -> None:
        yields = _YieldInserter(self._always_waiting, self._with_loops)
        routine.body, has_waited = yields.body(routine.body, has_waited=False)
        suspends = self._note_suspensions(routine.body, self._runners[routine])
        for stmt in statements(routine.body):
            if (
                isinstance(stmt, ir.Loop)
                and _is_endless(stmt)
                and _reaches(stmt.body, ir.Idle, self._polling)
            ):
                self.polls_for_ever = True
        if isinstance(routine, ir.Function):
            for found, is_member in (
                (self.suspending, suspends),
                (self._always_waiting, has_waited and yields.waited_at.get(None, True)),
                (self._with_loops, _reaches(routine.body, ir.Loop, self._with_loops)),
                (self._polling, _reaches(routine.body, ir.Idle, self._polling)),
            ):
                if is_member:
                    found.add(routine)

    def _note_suspensions(self, body: ir.Body, runners: set[ir.Task]) -> bool:
        found = False
        for stmt in body:
            match stmt:
                case ir.Wait() | ir.Idle():
                    suspends = True
                case ir.Start() | ir.Stop():
                    suspends = stmt.task in runners
                case ir.Call():
                    suspends = stmt.function in self.suspending
                case _:
                    suspends = sum(self._note_suspensions(inner, runners) for inner in bodies(stmt)) > 0
            if suspends:
                self._suspending_statements.add(id(stmt))
                found = True
        return found


def _is_endless(loop: ir.Loop) -> bool:
    if not isinstance(loop.condition, ir.Const):
        return False
    inside = list(statements(loop.body))
    labels = {stmt.label for stmt in inside if isinstance(stmt, ir.Loop | ir.Block)}
    return not any(
        isinstance(s, ir.Return) or (isinstance(s, ir.Break) and s.label not in labels) for s in inside
    )


def _reaches(body: ir.Body, kind: type[ir.Loop | ir.Idle], functions: set[ir.Function]) -> bool:
    return any(
        isinstance(s, kind) or (isinstance(s, ir.Call) and s.function in functions) for s in statements(body)
    )


def _is_short(loop: ir.Loop, with_loops: set[ir.Function]) -> bool:
    """Whether it steps a local through a small range by a constant, and has no loop inside."""
    match loop.step or loop.body[-1:]:
        case (ir.Assign(var, ir.Binary(op, ir.Load(source), ir.Const(stride))),) if var is source:
            is_counter = op in (ir.BinaryOp.ADD, ir.BinaryOp.SUBTRACT) and not var.is_global
        case _:
            return False
    for stmt in statements(loop.body if loop.step else loop.body[:-1]):
        if var in written_by(stmt) or (isinstance(stmt, ir.Continue) and not loop.step):
            return False
    ranges = [bounds(e) for e in subexpressions(loop.condition) if isinstance(e, ir.Load) and e.var is var]
    is_brief = len(ranges) == 1 and ranges[0].high - ranges[0].low <= SHORT_LOOP_TURNS * abs(stride)
    return is_counter and stride != 0 and is_brief and not _reaches(loop.body, ir.Loop, with_loops)


class _YieldInserter:
    """`has_waited` says that every way here has waited since the innermost loop began its turn."""

    def __init__(self, always_waiting: set[ir.Function], with_loops: set[ir.Function]) -> None:
        self._always_waiting = always_waiting
        self._with_loops = with_loops
        self._short: set[ir.Label] = set()
        self.waited_at: dict[ir.Label | None, bool] = {}  # At the breaks of a label; None is for returns.

    def body(self, body: ir.Body, has_waited: bool, ends: ir.Loop | None = None) -> tuple[ir.Body, bool]:
        """If the body `ends` the turn of a loop, each way out of it gets a yield unless it has waited."""
        result: list[ir.Stmt] = []
        for index, stmt in enumerate(body):
            if isinstance(stmt, ir.Continue) and not has_waited and stmt.label not in self._short:
                result.append(ir.Wait(ir.Const(0), stmt.span))
            changed, has_waited = self._statement(stmt, has_waited, ends if index == len(body) - 1 else None)
            result.append(changed)
        if ends and not has_waited:
            return (*result, ir.Wait(ir.Const(0), ends.span)), True
        return tuple(result), has_waited

    def _statement(self, stmt: ir.Stmt, has_waited: bool, ends: ir.Loop | None) -> tuple[ir.Stmt, bool]:
        match stmt:
            case ir.Wait() | ir.Idle() | ir.Continue():
                return stmt, True
            case ir.Call():
                return stmt, has_waited or stmt.function in self._always_waiting
            case ir.Break() | ir.Return():
                label = stmt.label if isinstance(stmt, ir.Break) else None
                self.waited_at[label] = has_waited and self.waited_at.get(label, True)
                return stmt, True
            case ir.If():
                # One yield after it is smaller, unless that would also follow a wait inside it.
                if not any(isinstance(s, ir.Wait | ir.Idle) for s in (*stmt.then, *stmt.otherwise)):
                    ends = None
                then, then_waited = self.body(stmt.then, has_waited, ends)
                otherwise, otherwise_waited = self.body(stmt.otherwise, has_waited, ends)
                return replace(stmt, then=then, otherwise=otherwise), then_waited and otherwise_waited
            case ir.Block():
                body, end_waited = self.body(stmt.body, has_waited)
                return replace(stmt, body=body), has_waited or (
                    end_waited and self.waited_at.get(stmt.label, True)
                )
            case ir.Loop():
                if is_short := _is_short(stmt, self._with_loops):
                    self._short.add(stmt.label)
                return replace(
                    stmt, body=self.body(stmt.body, False, None if is_short else stmt)[0]
                ), has_waited
        # A copy, since `TaskPlan.suspends` tells statements apart by identity.
        return replace(stmt) if isinstance(stmt, ir.Start | ir.Stop) else stmt, has_waited


Fresh = frozenset[ir.Var] | None  # What is surely assigned since the last suspension; None if unreachable.


class _KeptSearch:
    def __init__(self, plan: TaskPlan) -> None:
        self._plan = plan
        self.kept: set[ir.Var] = set()
        self._at_label: dict[tuple[ir.Label, bool], Fresh] = {}  # The flag is for `continue`.

    def visit(self, body: ir.Body, fresh: Fresh) -> Fresh:
        for stmt in body:
            if fresh is None:
                break
            fresh = self._statement(stmt, fresh)
        return fresh

    def _statement(self, stmt: ir.Stmt, fresh: frozenset[ir.Var]) -> Fresh:
        suspends = self._plan.suspends(stmt)
        if isinstance(stmt, ir.Loop) and suspends:
            fresh = frozenset()
        for part in parts_of(stmt):
            if isinstance(part, ir.Load) and part.var not in fresh:
                self.kept.add(part.var)
        match stmt:
            case ir.Assign():
                return fresh if stmt.var in fresh else fresh | {stmt.var}
            case ir.Call():
                return frozenset(stmt.results) if suspends else fresh.union(stmt.results)
            case ir.If():
                return _common(self.visit(stmt.then, fresh), self.visit(stmt.otherwise, fresh))
            case ir.Block():
                return _common(self.visit(stmt.body, fresh), self._at_label.pop((stmt.label, False), None))
            case ir.Loop():
                at_end = self.visit(stmt.body, fresh)
                self.visit(stmt.step, _common(at_end, self._at_label.pop((stmt.label, True), None)))
                by_test = None if isinstance(stmt.condition, ir.Const) else fresh
                return _common(by_test, self._at_label.pop((stmt.label, False), None))
            case ir.Break() | ir.Continue():
                key = stmt.label, isinstance(stmt, ir.Continue)
                self._at_label[key] = _common(fresh, self._at_label.get(key))
                return None
            case ir.Return():
                return None
        return frozenset() if suspends else fresh


def _common(first: Fresh, second: Fresh) -> Fresh:
    return second if first is None else first if second is None else first & second
