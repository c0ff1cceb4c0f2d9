"""What a name of the IR is called in Java: in the class as a whole, and inside one method."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from rcxc.backends.lejos.source.names import Names
from rcxc.backends.lejos.source.storage import Fields, Sequence
from rcxc.backends.lejos.source.tasks import TaskPlan
from rcxc.backends.lejos.source.text import type_name
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect, Reading
from rcxc.ir.walk import parts_of, routines, statements, written_by


class TaskNames(NamedTuple):
    method: str
    state: str
    wake: str | None  # When its wait ends; None for a task that never waits for a time.


class ClassScope:
    def __init__(self, program: ir.Program, plan: TaskPlan | None) -> None:
        self.primitives: set[Effect | Reading] = set()
        self.can_throw = False
        self.is_checked = program.options.checked
        storage = list(dict.fromkeys(self._scan(program)))
        self.names = Names(item.name for item in (*storage, *routines(program)))
        self.fields = Fields(self.names)
        self.sequences = {
            s: self.fields.add_array(s) for s in storage if s.is_global and isinstance(s, ir.Array)
        }
        self.variables = {
            item: self.fields.add_variable(self.names.user(item.name), _type_of(item))
            for item in storage
            if item.is_global and not isinstance(item, ir.Array)
        }
        self.methods = {function: self.names.user(function.name) for function in program.functions}
        self.own = {
            name: self.names.own(name) for name in ("run", "listen", "now", "busy", "alarm", "STOPPED")
        }
        self.tasks = {task: self._name_task(task, plan) for task in program.tasks} if plan else {}
        self._results: dict[tuple[int, bool], str] = {}

    def result(self, index: int, kind: ir.Type) -> str:
        """A field for a result that a Java method cannot return."""
        key = index, kind is ir.Type.FLOAT
        if key not in self._results:
            self._results[key] = self.fields.add_variable(self.names.own(f"result{index}"), kind)
        return self._results[key]

    def _name_task(self, task: ir.Task, plan: TaskPlan) -> TaskNames:
        method = self.names.user("top_level" if task is plan.main else task.name)
        wake = self.names.own(f"{method}_wake") if task in plan.timed else None
        return TaskNames(method, self.names.own(f"{method}_state"), wake)

    def _scan(self, program: ir.Program) -> Iterator[ir.Storage]:
        for function in program.functions:
            yield from function.parameters
        for stmt in (stmt for routine in routines(program) for stmt in statements(routine.body)):
            yield from written_by(stmt)
            if isinstance(stmt, ir.Do):
                self.primitives.add(stmt.effect)
            for part in parts_of(stmt):
                match part:
                    case ir.Load():
                        yield part.var
                    case ir.Element(sequence=ir.Array() as array):
                        yield array
                    case ir.Elapsed():
                        yield part.watch
                    case ir.Read():
                        self.primitives.add(part.reading)


class MethodScope:
    """Lists, stopwatches and the variables in `kept` outlive the method's return, so they become fields."""

    def __init__(self, outer: ClassScope, kept: Set[ir.Var] = frozenset()) -> None:
        self.outer = outer
        self.names = Names(outer=outer.names)
        self.locals: dict[str, str] = {}  # With their types.
        self._kept = kept
        self._variables: dict[ir.Var | ir.Watch, str] = {}
        self._sequences: dict[ir.Array, Sequence] = {}
        self._temporaries: dict[tuple[int, str], str] = {}

    def variable(self, item: ir.Var | ir.Watch) -> str:
        if item.is_global:
            return self.outer.variables[item]
        if item not in self._variables:
            if isinstance(item, ir.Watch) or item in self._kept:
                self._variables[item] = self.outer.fields.add_variable(
                    self.outer.names.user(item.name), _type_of(item)
                )
            else:
                self._variables[item] = self.names.user(item.name)
                self.locals[self._variables[item]] = type_name(item.type)
        return self._variables[item]

    def array(self, array: ir.Array) -> Sequence:
        if array.is_global:
            return self.outer.sequences[array]
        if array not in self._sequences:
            self._sequences[array] = self.outer.fields.add_array(array)
        return self._sequences[array]

    def temporary(self, index: int, kind: ir.Type) -> str:
        key = index, type_name(kind)
        if key not in self._temporaries:
            self._temporaries[key] = self.names.own("t")
            self.locals[self._temporaries[key]] = type_name(kind)
        return self._temporaries[key]


def _type_of(item: ir.Var | ir.Watch) -> ir.Type:
    return item.type if isinstance(item, ir.Var) else ir.Type.INT32
