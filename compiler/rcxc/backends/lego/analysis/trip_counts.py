"""Trip counts of loops, and from them bounds on how long a program runs and how much it prints."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Relation
from rcxc.ir.primitives import Effect
from rcxc.ir.walk import bodies, loads_in, parts_of, routines, statements, written_by
from rcxc.optimise.analysis.counted_loops import max_trip_count, only_change
from rcxc.optimise.analysis.sharing import Sharing

MS_PER_NODE = 12  # Generous: most parts of an expression take one bytecode or none.
SCALING_NODES = 60
LOOK_BACK = 12  # Statements before a loop in which its counter's start is sought.


class CountedLoop(NamedTuple):
    """A loop that steps a local from `start` until it reaches or passes `stop` + `overshoot`."""

    var: ir.Var
    start: ir.Expr
    stop: ir.Const | ir.Load
    overshoot: int
    step: int
    increment: ir.Assign
    is_read: bool = True  # If not, only the number of rounds matters.

    @property
    def rounds(self) -> int | None:
        if isinstance(self.start, ir.Const) and isinstance(self.stop, ir.Const):
            return len(range(self.start.value, self.stop.value + self.overshoot, self.step))
        return None


class WorstCase(NamedTuple):
    """Upper bounds, which may be infinite."""

    milliseconds: float = 0
    prints: float = 0

    def then(self, other: "WorstCase", times: float = 1) -> "WorstCase":
        return WorstCase(*(a + (b * times if b and times else 0) for a, b in zip(self, other, strict=True)))


class TripCounts:
    def __init__(self, program: ir.Program, sharing: Sharing) -> None:
        self._counts: dict[int, CountedLoop] = {}
        self._worst_cases: dict[ir.Routine, WorstCase] = {}
        for routine in routines(program):
            self._counts |= _find_counted_loops(routine.body)
            self._worst_cases[routine] = self._worst_case(routine.body)
        self.worst_case = WorstCase()
        for task in program.tasks:
            self.worst_case = self.worst_case.then(
                self._worst_cases[task], math.inf if task in sharing.interruptible else 1
            )

    def of(self, loop: ir.Loop) -> CountedLoop | None:
        return self._counts.get(id(loop))

    def _worst_case(self, body: ir.Body) -> WorstCase:
        total = WorstCase()
        for stmt in body:
            own = WorstCase(MS_PER_NODE * (1 + sum(map(_weight, parts_of(stmt)))))
            parts = [self._worst_case(inner) for inner in bodies(stmt)]
            for part in [WorstCase(*map(max, *parts))] if isinstance(stmt, ir.If) else parts:
                own = own.then(part)
            times: float = 1
            match stmt:
                case ir.Loop():
                    rounds = count.rounds if (count := self.of(stmt)) else None
                    times = max_trip_count(stmt) if rounds is None else rounds
                case ir.Call():
                    own = own.then(self._worst_cases[stmt.function])
                case ir.Wait(milliseconds=time):
                    own = own.then(
                        WorstCase(max(time.value, 0) if isinstance(time, ir.Const) else ir.INT_MAX)
                    )
                case ir.Do(effect=Effect.PRINT | Effect.LOG | Effect.BEGIN_PRINT):
                    own = own.then(WorstCase(prints=1))
            total = total.then(own, times)
        return total


def _weight(expr: ir.Expr) -> int:
    """In nodes. A scaling may need a loop."""
    return SCALING_NODES if isinstance(expr, ir.Scale) else 1 + len(checks_of(expr))


def _find_counted_loops(body: ir.Body) -> dict[int, CountedLoop]:
    """Keyed by `id(loop)`, since loops that compare equal may start from different values."""
    places: dict[int, list[tuple[ir.Loop, CountedLoop | None]]] = defaultdict(list)

    def visit(part: ir.Body, lead: ir.Body) -> None:
        for index, stmt in enumerate(part):
            if inner := bodies(stmt):
                before = (lead + part[max(0, index - LOOK_BACK) : index])[-LOOK_BACK:]
                if isinstance(stmt, ir.Loop):
                    places[id(stmt)].append((stmt, _count(stmt, before)))
                for each in inner:
                    visit(each, before if isinstance(stmt, ir.Block) else ())

    visit(body, ())
    # Unrolling can leave one loop in several places, each with a start of its own.
    only = (counts[0] for counts in places.values() if len(counts) == 1)
    found = [(loop, count, loads_in((loop,))[count.var]) for loop, count in only if count]
    outside = loads_in(body) if found else Counter()
    for _, count, loads in found:
        outside[count.var] -= loads
    return {  # Each loop loads its counter to test it and to step it.
        id(loop): count._replace(is_read=outside[count.var] > 0 or loads > 2) for loop, count, loads in found
    }


def _count(loop: ir.Loop, before: ir.Body) -> CountedLoop | None:
    match loop.condition:
        case ir.Compare(relation, ir.Load(var), ir.Const() | ir.Load() as stop):
            pass
        case ir.Load(var):
            relation, stop = Relation.NOT_EQUAL, ir.Const(0)
        case _:
            return None
    if var.is_global or (
        isinstance(stop, ir.Load) and (stop.var.is_global or _is_assigned_in(stop.var, loop))
    ):
        return None
    increment, start = only_change(loop, var), _last_value(var, before)
    match increment:
        case ir.Assign(
            value=ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT as op, ir.Load(same), ir.Const(amount))
        ):
            step = amount if op is BinaryOp.ADD else -amount
        case _:
            return None
    if same is not var or start is None or step == 0:
        return None
    if relation is Relation.NOT_EQUAL and isinstance(start, ir.Const) and isinstance(stop, ir.Const):
        steps, rest = divmod(stop.value - start.value, step)
        return CountedLoop(var, start, stop, 0, step, increment) if steps >= 0 and rest == 0 else None
    overshoots = (
        {Relation.LESS: 0, Relation.LESS_EQUAL: 1}
        if step > 0
        else {Relation.GREATER: 0, Relation.GREATER_EQUAL: -1}
    )
    return (
        CountedLoop(var, start, stop, overshoots[relation], step, increment)
        if relation in overshoots
        else None
    )


def _is_assigned_in(var: ir.Var, stmt: ir.Stmt) -> bool:
    return any(var in written_by(inner) for inner in statements((stmt,)))


def _last_value(var: ir.Var, before: ir.Body) -> ir.Expr | None:
    for stmt in reversed(before):
        if isinstance(stmt, ir.Assign) and stmt.var is var:
            return stmt.value
        if _is_assigned_in(var, stmt):
            break
    return None
