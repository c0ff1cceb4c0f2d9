"""What a loop computes from its counter, such as `i * 37 + 5`, `i % 3` or `1 << i`, is stepped with it."""

from collections import defaultdict
from dataclasses import replace

from rcxc.backends.lego.analysis.trip_counts import LOOK_BACK, CountedLoop, find_counted_loops
from rcxc.backends.lego.lowering.induction_variables import Finder, Progression
from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir
from rcxc.ir.nodes import BinaryOp, Relation
from rcxc.ir.rewrite import map_bodies, map_expressions, map_operands, map_statements
from rcxc.ir.walk import loads_in, parts_of, statements

FEWEST_ROUNDS = 4
MOST_SERIES = 3  # In one loop. Each takes a slot.
BRANCH_CHANCE = 0.5


def reduce_strength(body: ir.Body) -> ir.Body:
    counts = find_counted_loops(body)

    def visit(inner: ir.Body) -> ir.Body:
        result: list[ir.Stmt] = []
        for stmt in inner:
            count = counts.get(id(stmt))
            result.append(map_bodies(stmt, visit))
            for _ in range(MOST_SERIES):
                if not count or not (reduced := _reduced(count, tuple(result[-LOOK_BACK:]))):
                    break
                result[-1:] = reduced
        return tuple(result)

    return visit(body) if counts else body


def _reduced(count: CountedLoop, before: ir.Body) -> tuple[ir.Assign, ir.Loop] | None:
    """The loop that ends `before`, with its most rewarding series in a variable, after the first value."""
    loop = before[-1]
    assert isinstance(loop, ir.Loop)
    if (count.rounds or 0) < FEWEST_ROUNDS or (loop.step or loop.body)[-1] is not count.increment:
        return None
    if any(isinstance(stmt, ir.Wait | ir.Idle) for stmt in statements(loop.body)):
        return None  # There is no time to be gained.
    var = ir.Var(f"{count.var.name}.scaled", loop.span)
    finder = Finder(count, before, var)
    savings = _savings(loop, count, finder)
    if not savings:
        return None
    progression = max(savings, key=savings.__getitem__)

    def in_expression(expr: ir.Expr) -> ir.Expr:
        use = finder.use(expr)
        return map_operands(use.rest if use and use.progression == progression else expr, in_expression)

    body, step = (
        map_statements(part, lambda s: () if s is count.increment else map_expressions(s, in_expression))
        for part in (loop.body, loop.step)
    )
    needs_counter = count.outlives_loop or count.var in loads_in(body + step)
    if savings[progression] <= needs_counter:
        return None
    first, step = ir.Assign(var, progression.first, loop.span), (*step, _advance(var, progression, loop.span))
    match progression:
        case Progression(ir.Const(start), BinaryOp.ADD, modulus=0) if count.rounds and not needs_counter:
            relation = Relation.LESS if progression.step > 0 else Relation.GREATER
            goes_on = ir.Compare(relation, ir.Load(var), ir.Const(start + count.rounds * progression.step))
            return first, replace(loop, condition=goes_on, body=body, step=step)
    return first, replace(loop, body=body, step=(*step, count.increment))


def _savings(loop: ir.Loop, count: CountedLoop, finder: Finder) -> dict[Progression, float]:
    savings: dict[Progression, float] = defaultdict(float)
    every_round = set(map(id, loop.body))
    for stmt in statements(loop.body):
        chance = 1 if id(stmt) in every_round else BRANCH_CHANCE
        for part in parts_of(stmt):
            if stmt is not count.increment and (use := finder.use(part)):
                savings[use.progression] = max(savings[use.progression], use.saving * chance)
    return savings


def _advance(var: ir.Var, progression: Progression, span: Span) -> ir.Assign:
    value = ir.Binary(progression.op, ir.Load(var, progression.values), ir.Const(progression.step), span)
    if progression.modulus:
        value = ir.Binary(BinaryOp.MODULO, value, ir.Const(progression.modulus), span)
    return ir.Assign(var, value, span)
