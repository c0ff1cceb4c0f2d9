"""Facts about the whole program, for the decisions that must be made before any code is written."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from rcxc.backends.lego.analysis.trip_counts import TripCounts
from rcxc.backends.lego.analysis.value_sets import ValueSets
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect, Reading
from rcxc.ir.walk import bodies, expressions, routines, subexpressions
from rcxc.optimise.analysis.sharing import Sharing

LOOP_WEIGHT = 8
GLOBALS_FOR_SPEED = 24  # The most that are spent on speed, which leaves some for a user's additions.
BYTES_PER_NODE = 3


class ProgramFacts:
    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.sharing = Sharing(program)
        self.value_sets = ValueSets(program)
        self.trip_counts = TripCounts(program, self.sharing)
        self.sizes: Counter[Hashable] = Counter()  # Rough bytes of each routine, without what it calls.
        self.calls: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)  # Functions, tables and TONE.
        self.index_weights: Counter[ir.Array | ir.LookupTable] = Counter()  # Weighted by loops.
        self.homes: dict[ir.Array | ir.Watch, ir.Routine] = {}  # A routine that uses it.
        self.thresholds: dict[ir.Watch, set[int | None]] = defaultdict(set)  # None stands for any other use.
        self.readings: set[ir.Read] = set()
        self.displaying: set[ir.Routine] = set()  # Routines that print or show a number, also through calls.
        self.users: dict[ir.Storage, list[ir.Task]] = defaultdict(list)  # Of each global.

        self._weights: Counter[ir.Routine] = Counter(dict.fromkeys(program.tasks, 1))
        for routine in reversed(routines(program)):
            self._visit(routine, routine.body, min(self._weights[routine], LOOP_WEIGHT**3))
        for routine in routines(program):
            if not self.displaying.isdisjoint(self.calls[routine]):
                self.displaying.add(routine)
        for task in program.tasks:
            for storage in self.sharing.access[task].reads | self.sharing.access[task].writes:
                self.users[storage].append(task)

    def is_fixed(self, storage: ir.Storage) -> bool:
        """Whether its value matters outside one run of one task."""
        return storage.is_global and (len(self.users[storage]) > 1 or storage in self.sharing.exposed)

    def has_one_copy(self, storage: ir.Array | ir.Watch) -> bool:
        return storage.is_global or len(self.sharing.runners[self.homes[storage]]) == 1

    def _visit(self, routine: ir.Routine, body: ir.Body, weight: int) -> None:
        for stmt in body:
            inner_weight = weight * LOOP_WEIGHT if isinstance(stmt, ir.Loop) else weight
            self.sizes[routine] += BYTES_PER_NODE
            for expr in expressions(stmt):
                self._visit_expression(routine, expr, inner_weight)
            for inner in bodies(stmt):
                self._visit(routine, inner, inner_weight)
            match stmt:
                case ir.Call():
                    self.calls[routine][stmt.function] += 1
                    self._weights[stmt.function] += weight
                case ir.Store():
                    self._note_index(routine, stmt.array, stmt.index, weight)
                case ir.Restart():
                    self.homes[stmt.watch] = routine
                case ir.Do(effect=Effect.PRINT | Effect.SHOW):
                    self.displaying.add(routine)
                case ir.Do(effect=Effect.TONE, arguments=(_, ticks)) if not self.value_sets.of(ticks):
                    self.calls[routine][Effect.TONE] += 1

    def _visit_expression(self, routine: ir.Routine, expr: ir.Expr, weight: int) -> None:
        compared = None
        for part in subexpressions(expr):
            self.sizes[routine] += 0 if isinstance(part, ir.Const | ir.Load) else 2 * BYTES_PER_NODE
            if isinstance(part, ir.Read):
                self.readings.add(part)
            elif isinstance(part, ir.Element):
                self._note_index(routine, part.sequence, part.index, weight)
            elif isinstance(part, ir.Compare) and (test := watch_test(part)):
                self.thresholds[test[0]].add(test[1])
                compared = part.left
            elif isinstance(part, ir.Elapsed) and part is not compared:
                self.thresholds[part.watch].add(None)

    def _note_index(
        self, routine: ir.Routine, sequence: ir.Array | ir.LookupTable, index: ir.Expr, weight: int
    ) -> None:
        if isinstance(sequence, ir.LookupTable):
            self.calls[routine][sequence] += 1
        else:
            self.homes[sequence] = routine
        if not isinstance(index, ir.Const):
            self.index_weights[sequence] += weight

    def reads(self, reading: Reading) -> list[int]:
        """The arguments with which something is read."""
        return sorted(read.argument for read in self.readings if read.reading is reading)


def watch_test(compare: ir.Compare) -> tuple[ir.Watch, int, bool] | None:
    """A comparison as `(watch, ms, has_reached)`: it holds if `(watch.time() >= ms) == has_reached`."""
    elapsed, relation = compare.left, compare.relation
    if not isinstance(elapsed, ir.Elapsed) or elapsed.skipped or not isinstance(compare.right, ir.Const):
        return None
    if relation in (ir.Relation.EQUAL, ir.Relation.NOT_EQUAL):
        return None
    least = compare.right.value + (relation in (ir.Relation.GREATER, ir.Relation.LESS_EQUAL))
    least *= 1000 if elapsed.in_seconds else 1
    has_reached = relation in (ir.Relation.GREATER, ir.Relation.GREATER_EQUAL)
    return (elapsed.watch, least, has_reached) if 0 < least <= ir.INT_MAX else None
