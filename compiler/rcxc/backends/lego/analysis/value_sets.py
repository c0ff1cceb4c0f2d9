"""Value-set analysis: every value that an expression can have, if they are few, like a tune's lengths."""

from collections import defaultdict
from itertools import product

from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.walk import routines, statements

MOST = 16
DEEPEST = 12


class ValueSets:
    def __init__(self, program: ir.Program) -> None:
        self._sources: dict[ir.Var, list[ir.Expr | None]] = defaultdict(list)  # None may be anything.
        self._known: dict[ir.Var, set[int] | None] = {}
        for stmt in (stmt for routine in routines(program) for stmt in statements(routine.body)):
            if isinstance(stmt, ir.Assign):
                self._sources[stmt.var].append(stmt.value)
            elif isinstance(stmt, ir.Call):
                for parameter, argument in zip(stmt.function.parameters, stmt.arguments, strict=True):
                    self._sources[parameter].append(argument)
                for result in stmt.results:
                    self._sources[result].append(None)

    def of(self, expr: ir.Expr | None, depth: int = DEEPEST) -> set[int] | None:
        """None if there may be many."""
        if expr is None:
            return None
        low, high = bounds(expr)
        found = self._derive(expr, depth - 1) if depth else None
        if found is None:
            return set(range(low, high + 1)) if high - low < MOST else None
        found = {value for value in found if low <= value <= high}
        return found if len(found) <= MOST else None

    def _derive(self, expr: ir.Expr, depth: int) -> set[int] | None:
        match expr:
            case ir.Element(sequence=ir.LookupTable(values=values)):
                return set(values)
            case ir.Select():
                return self._union([expr.then, expr.otherwise], depth)
            case ir.Load(var):
                if var not in self._known:
                    self._known[var] = None  # For a variable that depends on itself.
                    self._known[var] = self._union(self._sources[var], depth)
                return self._known[var]
            case ir.Binary() if (left := self.of(expr.left, depth)) and (right := self.of(expr.right, depth)):
                results = (arithmetic.binary(expr.op, *pair) for pair in product(left, right))
                return {result for result in results if isinstance(result, int)}
        return None

    def _union(self, exprs: list[ir.Expr | None], depth: int) -> set[int] | None:
        union: set[int] = set()
        for expr in exprs:
            if (values := self.of(expr, depth)) is None:
                return None
            union |= values
        return union
