"""Copy a statement to each exit of the branch before it, where that exit has just decided its operand."""

from collections import Counter
from collections.abc import Callable

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import Cloner, map_bodies, map_expressions, same_or_new, with_branches, with_loop_parts
from rcxc.ir.walk import expressions, statements, subexpressions
from rcxc.optimise.algebra import substitute
from rcxc.optimise.conditions import as_condition
from rcxc.optimise.costs import Costs, size
from rcxc.optimise.jumps import completes, is_endless

MAX_EXITS = 24
ASSIGNMENT_SIZE = 2

# What a variable is known to hold: the assignment that it last had on every path, if there is one.
_Known = ir.Assign | None


def thread_results(body: ir.Body, costs: Costs) -> ir.Body:
    reads: Counter[ir.Var] = Counter()

    def visit(part: ir.Body) -> ir.Body:
        result: list[ir.Stmt] = []
        for stmt in part:
            stmt = map_bodies(stmt, visit)
            if (
                result
                and isinstance(result[-1], ir.If | ir.Block | ir.Loop)
                and (loads := _local_loads(stmt))
            ):
                if not reads:
                    reads.update(var for inner in statements(body) for var in _loads(inner))
                for var in list(dict.fromkeys(loads))[:2]:
                    if threaded := _thread(result, stmt, var, reads[var] == loads.count(var), costs):
                        result[-1:] = threaded
                        break
                else:
                    result.append(stmt)
            else:
                result.append(stmt)
        return same_or_new(part, result)

    return visit(body)


def _loads(stmt: ir.Stmt) -> list[ir.Var]:
    return [
        part.var for expr in expressions(stmt) for part in subexpressions(expr) if isinstance(part, ir.Load)
    ]


def _local_loads(stmt: ir.Stmt) -> list[ir.Var]:
    if not isinstance(stmt, ir.If | ir.Assign | ir.Return | ir.Do | ir.Wait):
        return []
    return [var for var in _loads(stmt) if not var.is_global]


def _thread(
    earlier: list[ir.Stmt], reader: ir.Stmt, var: ir.Var, is_only_reader: bool, costs: Costs
) -> ir.Body | None:
    if not is_only_reader and not isinstance(reader, ir.If):
        return None
    before = earlier[-2] if len(earlier) > 1 else None
    known = before if isinstance(before, ir.Assign) and before.var is var else None
    exits: list[_Known] = []

    def record(assignment: _Known) -> ir.Body:
        exits.append(assignment)
        return ()

    _Exits(var, record).tail((earlier[-1],), known)
    if not 1 < len(exits) <= MAX_EXITS:
        return None
    is_copy = not isinstance(reader, ir.If | ir.Do | ir.Wait) and expressions(reader) == (ir.Load(var),)
    if is_copy:
        is_worth_it = all(assignment is not None and assignment is not known for assignment in exits)
    else:
        decided = [assignment for assignment in exits if _constant(assignment) is not None]
        if not decided or (not isinstance(reader, ir.If) and len(decided) < len(exits)):
            return None
        copies = [_specialise(reader, var, assignment) for assignment in exits]
        saved = ASSIGNMENT_SIZE * len(decided) if is_only_reader else 0
        growth = sum(size(copy, costs) for copy in copies) - size((reader,), costs) - saved
        is_worth_it = growth <= costs.growth
    if not is_worth_it:
        return None
    attach = _Exits(
        var, lambda assignment: Cloner(fresh_locals=False).body(_specialise(reader, var, assignment))
    )
    return attach.tail((earlier[-1],), known)


def _constant(assignment: _Known) -> ir.Const | None:
    return assignment.value if assignment and isinstance(assignment.value, ir.Const) else None


def _specialise(reader: ir.Stmt, var: ir.Var, assignment: _Known) -> ir.Body:
    if (value := _constant(assignment)) is not None:
        reader = map_expressions(reader, lambda expr: substitute(expr, var, value))
    if isinstance(reader, ir.If) and isinstance(outcome := as_condition(reader.condition), ir.Const):
        return reader.then if outcome.value else reader.otherwise
    return (reader,)


class _Exits:
    """Adds code to every path by which control leaves a statement for the next."""

    def __init__(self, var: ir.Var, attach: Callable[[_Known], ir.Body]) -> None:
        self._var = var
        self._attach = attach
        self._labels: set[ir.Label] = set()

    def tail(self, body: ir.Body, known: _Known) -> ir.Body:
        last = body[-1] if body else None
        if not (isinstance(last, ir.If | ir.Block) or (isinstance(last, ir.Loop) and is_endless(last))):
            result, known = self._inside(body, known)
            return result + self._attach(known) if completes(body) else result
        result, known = self._inside(body[:-1], known)
        if isinstance(last, ir.If):
            arms = self.tail(last.then, known), self.tail(last.otherwise, known)
            return *result, with_branches(last, last.condition, *arms)
        self._labels.add(last.label)
        if isinstance(last, ir.Block):
            return *result, ir.Block(last.label, self.tail(last.body, known), last.span)
        return result + self._inside((last,), known)[0]

    def _inside(self, body: ir.Body, known: _Known) -> tuple[ir.Body, _Known]:
        """Here only jumps leave. Also gives what is known at the end."""
        result: list[ir.Stmt] = []
        for stmt in body:
            match stmt:
                case ir.Assign() if stmt.var is self._var:
                    known = stmt
                case ir.Call() if self._var in stmt.results:
                    known = None
                case ir.Break() if stmt.label in self._labels:
                    result += self._attach(known)
                case ir.If():
                    (then, in_then), (otherwise, in_otherwise) = (
                        self._inside(arm, known) for arm in (stmt.then, stmt.otherwise)
                    )
                    if not completes(stmt.then):
                        known = in_otherwise
                    else:
                        known = in_then if in_then is in_otherwise or not completes(stmt.otherwise) else None
                    stmt = with_branches(stmt, stmt.condition, then, otherwise)
                case ir.Loop() | ir.Block():
                    if any(self._assigns(inner) for inner in statements((stmt,))):
                        known = None
                    inner_body = self._inside(stmt.body, known)[0]
                    if isinstance(stmt, ir.Loop):
                        stmt = with_loop_parts(stmt, stmt.condition, inner_body, stmt.step)
                    elif inner_body is not stmt.body:
                        stmt = ir.Block(stmt.label, inner_body, stmt.span)
            result.append(stmt)
        return same_or_new(body, result), known

    def _assigns(self, stmt: ir.Stmt) -> bool:
        if isinstance(stmt, ir.Call):
            return self._var in stmt.results
        return isinstance(stmt, ir.Assign) and stmt.var is self._var
