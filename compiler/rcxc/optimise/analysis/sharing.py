"""Side-effect (mod/ref) analysis, and which tasks' accesses to globals may happen in parallel."""

from collections import Counter
from dataclasses import dataclass, field

from rcxc.ir import nodes as ir
from rcxc.ir.walk import bodies, expressions, operands


@dataclass(slots=True)
class Access:
    """The side effects of some code."""

    reads: set[ir.Storage] = field(default_factory=set)
    writes: set[ir.Storage] = field(default_factory=set)
    calls: set[ir.Function] = field(default_factory=set)
    starts: list[ir.Task] = field(default_factory=list)  # Twice, if it can happen more than once.
    stops: set[ir.Task] = field(default_factory=set)

    def note_expression(self, expr: ir.Expr) -> None:
        if isinstance(expr, ir.Load):
            self.reads.add(expr.var)
        elif isinstance(expr, ir.Elapsed):
            self.reads.add(expr.watch)
        elif not isinstance(expr, ir.Const):
            if isinstance(expr, ir.Element) and isinstance(expr.sequence, ir.Array):
                self.reads.add(expr.sequence)
            for operand in operands(expr):
                self.note_expression(operand)

    def note(self, body: ir.Body, repeats: bool = False) -> None:
        for stmt in body:
            for expr in expressions(stmt):
                self.note_expression(expr)
            match stmt:
                case ir.Assign():
                    self.writes.add(stmt.var)
                case ir.If() | ir.Loop() | ir.Block():
                    for inner in bodies(stmt):
                        self.note(inner, repeats or isinstance(stmt, ir.Loop))
                case ir.Call():
                    self.writes.update(stmt.results)
                    self.calls.add(stmt.function)
                case ir.Store() | ir.Fill():
                    self.writes.add(stmt.array)
                case ir.Restart():
                    self.writes.add(stmt.watch)
                case ir.Start():
                    self.starts += [stmt.task] * (2 if repeats else 1)
                case ir.Stop():
                    self.stops.add(stmt.task)


def direct_access(body: ir.Body) -> Access:
    """What a body does itself, to locals and globals. Calls are listed, not followed."""
    access = Access()
    access.note(body)
    return access


class Sharing:
    """Stays conservative after passes that only remove code.

    Top-level code that runs before a task can have started is not in parallel with that task.
    """

    def __init__(self, program: ir.Program) -> None:
        self.main = program.tasks[0]
        self.access: dict[ir.Routine, Access] = {}  # Globals only, and through calls.
        for function in program.functions:
            self.access[function] = self.through_calls(function.body)
        for task in program.tasks[1:]:
            self.access[task] = self.through_calls(task.body)
        self._beside_main = self._scan_main()
        self.access[self.main] = self._beside_main.pop(self.main)

        # The tasks that can be cut short by a stop or a restart, or that can run more than once.
        starts = Counter(self.access[self.main].starts)
        self.interruptible = {task for task in starts if starts[task] > 1} | self.access[self.main].stops
        for task in program.tasks[1:]:
            self.interruptible.update(self.access[task].starts, self.access[task].stops)

        # The tasks that can run each routine.
        self.runners: dict[ir.Routine, list[ir.Task]] = {function: [] for function in program.functions}
        for task in program.tasks:
            self.runners[task] = [task]
            for function in self.access[task].calls:
                self.runners[function].append(task)

        self._volatile = {task: set(self.beside_main(task).writes) for task in program.tasks}
        # Globals that one task can write while another reads or writes them.
        self.shared: set[ir.Storage] = set()
        for task in program.tasks[1:]:
            own, beside = self.access[task], self.beside_main(task)
            for other in program.tasks:
                if other is not task:
                    self._volatile[other] |= own.writes
            self.shared |= own.writes & beside.reads
        for task in program.tasks[1:]:
            self.shared |= self._volatile[task] & (self.access[task].reads | self.access[task].writes)
        # Globals in which a half-done assignment could be seen, also after its task was cut short.
        self.exposed = self.shared.union(*(self.access[task].writes for task in self.interruptible))

    def volatile(self, routine: ir.Routine) -> set[ir.Storage]:
        """The globals that another task can change while this routine runs."""
        return set[ir.Storage]().union(*(self._volatile[task] for task in self.runners[routine]))

    def beside_main(self, task: ir.Task) -> Access:
        """The side effects of the top-level code, from the first statement that can start this task."""
        return self._beside_main.get(task) or Access()

    def through_calls(self, body: ir.Body) -> Access:
        """The side effects of a body and its callees on globals and tasks."""
        access = direct_access(body)
        access.reads = {storage for storage in access.reads if storage.is_global}
        access.writes = {storage for storage in access.writes if storage.is_global}
        for function in list(access.calls):
            _absorb(access, self.access[function])
            access.starts += 2 * list(dict.fromkeys(self.access[function].starts))
        return access

    def _scan_main(self) -> dict[ir.Task, Access]:
        steps = [self.through_calls((stmt,)) for stmt in self.main.body]
        first_start = {self.main: 0}
        for index, step in enumerate(steps):
            pending = list(step.starts)
            while pending:
                if (task := pending.pop()) not in first_start:
                    first_start[task] = index
                    pending += self.access[task].starts
        result = {}
        for task, index in first_start.items():
            rest = result[task] = Access()
            for step in steps[index:]:
                _absorb(rest, step)
                rest.starts += step.starts
        return result


def _absorb(access: Access, other: Access) -> None:
    access.reads |= other.reads
    access.writes |= other.writes
    access.calls |= other.calls
    access.stops |= other.stops
