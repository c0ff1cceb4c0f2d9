"""Scale elimination, a form of linear-function test replacement.

A scaled local that only meets constants is kept unscaled, and the constants absorb the scale. After
`level = sensor.reflection()`, both `level < 40` and `level > 60` become tests of the raw reading.
"""

from collections import Counter, defaultdict
from functools import reduce

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, join
from rcxc.ir.rewrite import map_expressions, map_operands, map_statements
from rcxc.ir.walk import parts_of, statements
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.costs import expression_size
from rcxc.optimise.simplify.algebra import substitute
from rcxc.optimise.simplify.comparisons import monotonic_step


def eliminate_scaling(body: ir.Body, info: RoutineInfo) -> ir.Body:
    values: defaultdict[ir.Var, list[ir.Expr]] = defaultdict(list)
    uses: defaultdict[ir.Var, list[ir.Expr]] = defaultdict(list)
    other_uses = Counter(info.parameters)
    for stmt in statements(body):
        if isinstance(stmt, ir.Assign):
            values[stmt.var].append(stmt.value)
        elif isinstance(stmt, ir.Call):
            other_uses.update(stmt.results)
        for part in parts_of(stmt):
            if isinstance(part, ir.Load):
                other_uses[part.var] += 1
            elif var := _with_constant(part):
                other_uses[var] -= 1
                uses[var].append(part)
    unscaled: dict[ir.Var, ir.Var] = {}
    scales: dict[ir.Var, ir.Expr] = {}
    scaled = [var for var in uses if values[var] and all(map(monotonic_step, values[var]))]
    candidates = [var for var in scaled if not var.is_global and not other_uses[var]]
    are_candidates = set(candidates)
    for var in candidates:
        sources = (_innermost(value) for value in values[var])
        # Stripping such a value would leave a bare load of a variable that may itself be replaced.
        if not any(isinstance(source, ir.Load) and source.var in are_candidates for source in sources):
            new = ir.Var(f"{var.name}.unscaled", var.span, type=var.type)
            scale = _common_scale(values[var], new)
            if scale and all(expression_size(substitute(use, var, scale)) <= 3 for use in uses[var]):
                unscaled[var], scales[var] = new, scale
    if not unscaled:
        return body

    def in_expression(expr: ir.Expr) -> ir.Expr:
        var = _with_constant(expr)
        return substitute(expr, var, scales[var]) if var in scales else map_operands(expr, in_expression)

    def in_statement(stmt: ir.Stmt) -> ir.Stmt:
        if isinstance(stmt, ir.Assign) and stmt.var in unscaled:
            stmt = ir.Assign(unscaled[stmt.var], _innermost(stmt.value), stmt.span)
        return map_expressions(stmt, in_expression)

    return map_statements(body, in_statement)


def _with_constant(expr: ir.Expr) -> ir.Var | None:
    if isinstance(expr, ir.Compare | ir.Binary) and isinstance(expr.right, ir.Const):
        return expr.left.var if isinstance(expr.left, ir.Load) else None
    return None


def _common_scale(values: list[ir.Expr], new: ir.Var) -> ir.Expr | None:
    """If all the values are scaled alike, the same scaling of the new variable."""
    load = ir.Load(new, reduce(join, (bounds(_innermost(value)) for value in values)))
    scales = [_around(value, load) for value in values]
    return scales[0] if len(set(scales)) == 1 else None


def _innermost(expr: ir.Expr) -> ir.Expr:
    while (step := monotonic_step(expr)) is not None:
        expr = step[0]
    return expr


def _around(expr: ir.Expr, load: ir.Load) -> ir.Expr:
    if (step := monotonic_step(expr)) is None:
        return load
    return map_operands(expr, lambda operand: _around(operand, load) if operand is step[0] else operand)
