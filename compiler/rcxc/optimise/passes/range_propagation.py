"""Find the range of every load in the program, leave it on the load, and simplify by it."""

from collections import Counter
from collections.abc import Hashable, Iterable

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, can_drop, meet
from rcxc.ir.rewrite import map_expressions, map_operands
from rcxc.optimise.analysis.dataflow import Tested
from rcxc.optimise.analysis.routine_info import Scope
from rcxc.optimise.analysis.sharing import Routine
from rcxc.optimise.analysis.value_ranges import Intervals, Outcome
from rcxc.optimise.analysis.widening import Cells
from rcxc.optimise.passes.loop_invariant_code_motion import hoist_invariants
from rcxc.optimise.simplify.algebra import plain_index, simplify
from rcxc.optimise.simplify.comparisons import ONE, ZERO
from rcxc.optimise.simplify.conditions import as_condition

# After so many walks of one routine or loop, all that it writes is taken to be anything.
MAX_WALKS = 24


def apply_ranges(scopes: dict[Routine, Scope], hoist: bool) -> None:
    """`scopes` has the top-level code first, and callers before callees."""
    solver = _Solver(scopes)
    solver.solve()
    rewriter = _HoistingRewriter if hoist else _Rewriter
    for routine, scope in scopes.items():
        if routine in solver.given:
            routine.body = rewriter(scope, solver.cells, solver.carried).body(routine.body)


def fold_fragment(fragment: ir.Body, scope: Scope) -> ir.Body:
    """Simplify part of a routine by its own tests and assignments, and the ranges already on its loads."""
    return _FragmentRewriter(scope).body(fragment)


class _Solver:
    def __init__(self, scopes: dict[Routine, Scope]) -> None:
        self.cells = Cells()
        self.carried: dict[ir.Label, list[ir.Var]] = {}
        self.given: dict[Routine, dict[Hashable, ir.Bounds]] = {}
        self._scopes = scopes
        self._walks: Counter[Routine | ir.Label] = Counter()

    def solve(self) -> None:
        self.cells.stale.update(routine for routine in self._scopes if isinstance(routine, ir.Task))
        while self.cells.stale:
            for routine in self._scopes:
                if routine in self.cells.stale:
                    self.walk(routine)
                    self.count_walk(routine, self.given[routine])
        self.cells.narrow(self.given.values())

    def count_walk(self, walked: Routine | ir.Label, keys: Iterable[Hashable]) -> None:
        self._walks[walked] += 1
        if self._walks[walked] >= MAX_WALKS:
            self.cells.give_up(keys)

    def walk(self, routine: Routine) -> None:
        self.cells.stale.discard(routine)
        walker = _Walker(self._scopes[routine], self)
        self.given[routine] = walker.given
        walker.body(routine.body)
        self.cells.grow(walker.given)


class _Walker(Intervals):
    def __init__(self, scope: Scope, solver: _Solver) -> None:
        super().__init__(scope, solver.cells, solver.carried)
        self._solver = solver
        self._has_grown: set[ir.Label] = set()

    def enter_call(self, function: ir.Function) -> None:
        if function not in self._solver.given:
            self._solver.walk(function)

    def loop(self, loop: ir.Loop) -> ir.Body:
        """Cells outlast a walk, so an inner loop repeats only while they grow, and nesting stays cheap."""
        mark = self.mark()
        while True:
            self._has_grown.discard(loop.label)
            super().loop(loop)
            if loop.label not in self._has_grown:
                return (loop,)
            self.undo(mark)
            self.is_reachable = True

    def repeat_loop(self, loop: ir.Loop) -> None:
        values: dict[Hashable, ir.Bounds] = {
            (loop.label, var): self.variable(var) for var in self.carried[loop.label]
        }
        self.given.update(values)
        if self._solver.cells.grow(values):
            self._has_grown.add(loop.label)
            self._solver.count_walk(loop.label, values)


class _Rewriter(Intervals):
    def give(self, key: Hashable, values: ir.Bounds) -> None:
        """The cells are final."""

    def step(self, stmt: ir.Stmt) -> ir.Stmt | None:
        stmt = map_expressions(stmt, self._expression)
        match stmt:
            case ir.Store() if (index := plain_index(stmt.array, stmt.index)) is not stmt.index:
                stmt = ir.Store(stmt.array, index, stmt.value, stmt.span)
            case ir.Wait() if bounds(stmt.milliseconds).high <= 0 and can_drop(stmt.milliseconds):
                return None
        return super().step(stmt)

    def test(self, condition: ir.Expr) -> Tested[ir.Bounds]:
        condition = as_condition(self._expression(condition))
        if_true, if_false = self.outcomes(condition)
        if (
            (if_true is None or if_false is None)
            and not isinstance(condition, ir.Const)
            and can_drop(condition)
        ):
            condition = ZERO if if_true is None else ONE
        return condition, if_true, if_false

    def _expression(self, expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Const():
                return expr
            case ir.Load():
                values = self.range_of(expr)
                if values.low == values.high:
                    return ir.Const(values.low)
                return expr if values == expr.bounds else ir.Load(expr.var, values)
            case ir.Element():
                index = self._expression(expr.index)
                values = self.element(expr.sequence, bounds(index))
                values = meet(values, expr.bounds) or values
                if index is not expr.index or values != expr.bounds:
                    expr = ir.Element(expr.sequence, index, expr.span, values)
            case ir.Logical():
                left, if_true, if_false = self.test(expr.left)
                right = self._assuming(if_true if expr.is_and else if_false, expr.right)
                if left is not expr.left or right is not expr.right:
                    expr = ir.Logical(expr.is_and, left, right)
            case ir.Select():
                condition, if_true, if_false = self.test(expr.condition)
                then, otherwise = self._assuming(if_true, expr.then), self._assuming(if_false, expr.otherwise)
                if (
                    condition is not expr.condition
                    or then is not expr.then
                    or otherwise is not expr.otherwise
                ):
                    expr = ir.Select(condition, then, otherwise)
            case _:
                expr = map_operands(expr, self._expression)
        return simplify(expr)

    def _assuming(self, changes: Outcome, expr: ir.Expr) -> ir.Expr:
        mark = self.mark()
        self.apply(changes or {})
        expr = self._expression(expr)
        self.undo(mark)
        return expr


class _FragmentRewriter(_Rewriter):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope, Cells(), {})
        self.volatile = scope.volatile

    def enter_loop(self, loop: ir.Loop) -> None:
        for var in self.scope.assigned_in((loop,)):
            self.note(var, None)


class _HoistingRewriter(_Rewriter):
    """Hoisting needs the ranges at a loop's entry, and only this walk has them."""

    def loop(self, loop: ir.Loop) -> ir.Body:
        *hoisted, rest = hoist_invariants(loop, self.scope, self._expression)
        assert isinstance(rest, ir.Loop)
        return self.body(tuple(hoisted)) + super().loop(rest)
