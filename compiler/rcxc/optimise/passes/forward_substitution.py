"""Forward substitution of a value that is read once, and elimination of dead assignments to locals.

The two share a walk, since each makes work for the other.
"""

from collections.abc import Iterable, Iterator

from rcxc.ir import nodes as ir
from rcxc.ir.faults import can_drop, checks_of
from rcxc.ir.rewrite import map_expressions
from rcxc.ir.walk import expressions, operands
from rcxc.optimise.analysis.liveness import Later, Liveness
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.costs import expression_size
from rcxc.optimise.simplify.algebra import substitute

MAX_DISTANCE = 6  # Statements.
MAX_SIZE = 48  # Nodes in one statement. This also keeps trees shallow.


def substitute_forward(body: ir.Body, info: RoutineInfo) -> ir.Body:
    return _Substituter(info).rewrite(body)[0]


def substitute_in_fragment(fragment: ir.Body, info: RoutineInfo, read_elsewhere: Iterable[ir.Var]) -> ir.Body:
    """A fragment may be inside a loop, so what is live at its start is also live at its end."""
    substituter = _Substituter(info)
    substituter.outside = substituter.live_before(fragment)
    for var in read_elsewhere:
        substituter.outside |= substituter.bit(var)
    return substituter.rewrite(fragment, substituter.outside)[0]


class _Substituter(Liveness):
    def __init__(self, info: RoutineInfo) -> None:
        super().__init__()
        self._info = info

    def visit(self, stmt: ir.Stmt, live: int, later: list[Later]) -> ir.Stmt | None:
        if isinstance(stmt, ir.Assign) and not stmt.var.is_global:
            if not live & self.bit(stmt.var):
                if can_drop(stmt.value):
                    return None
            elif self._forward(stmt, later):
                return stmt
        return super().visit(stmt, live, later)

    def _forward(self, source: ir.Assign, later: list[Later]) -> bool:
        var, bit = source.var, self.bit(source.var)
        passed = []
        for item in later[: -MAX_DISTANCE - 1 : -1]:
            if any(self.uses(expr) & bit for expr in expressions(item.stmt)):
                break
            if not isinstance(item.stmt, ir.Assign) or item.stmt.var is var:
                return False
            passed.append(item)
        else:
            return False
        reader = item.stmt
        is_overwritten = (isinstance(reader, ir.Assign) and reader.var is var) or (
            isinstance(reader, ir.Call) and var in reader.results
        )
        if isinstance(reader, ir.Loop) or (item.live & bit and not is_overwritten):
            return False
        if not self._can_move(source, [other.stmt for other in passed], reader):
            return False
        item.stmt = map_expressions(reader, lambda expr: substitute(expr, var, source.value))
        for other in passed:
            other.live |= self.uses(source.value)
        return True

    def _can_move(self, source: ir.Assign, passed: list[ir.Stmt], reader: ir.Stmt) -> bool:
        value, used = source.value, self.uses(source.value)
        leaves = [leaf for expr in expressions(reader) for leaf in _evaluation_order(expr, True)]
        places = [
            place
            for place, (node, _) in enumerate(leaves)
            if isinstance(node, ir.Load) and node.var is source.var
        ]
        if len(places) != 1 or len(leaves) + expression_size(value) > MAX_SIZE:
            return False
        is_volatile, must_run = self._info.is_volatile(value), not can_drop(value)
        for stmt in passed:
            assert isinstance(stmt, ir.Assign)
            if used & self.bit(stmt.var) or (must_run and not can_drop(stmt.value)):
                return False
            if is_volatile and (stmt.var.is_global or self._info.is_volatile(stmt.value)):
                return False
        earlier, is_sure = [node for node, _ in leaves[: places[0]]], leaves[places[0]][1]
        if must_run and (not is_sure or any(map(checks_of, earlier))):
            return False
        return not (is_volatile and any(map(self._is_reading, earlier)))

    def _is_reading(self, node: ir.Expr) -> bool:
        return (not operands(node) or isinstance(node, ir.Element)) and self._info.is_volatile(node)


def _evaluation_order(expr: ir.Expr, is_sure: bool) -> Iterator[tuple[ir.Expr, bool]]:
    """Every node in post-order, and whether it is sure to be evaluated."""
    inner = operands(expr)
    if isinstance(expr, ir.Logical | ir.Select):
        yield from _evaluation_order(inner[0], is_sure)
        inner, is_sure = inner[1:], False
    for operand in inner:
        yield from _evaluation_order(operand, is_sure)
    yield expr, is_sure
