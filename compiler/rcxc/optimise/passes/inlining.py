"""Inline a call where the copy, once its constant arguments are folded, costs no more than the call."""

from collections import defaultdict

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import expand_calls
from rcxc.ir.walk import routines, statements
from rcxc.optimise.analysis.routine_info import Scope
from rcxc.optimise.analysis.sharing import Routine
from rcxc.optimise.costs import Costs, expression_size, size
from rcxc.optimise.tidy import tidy

# The code that may be folded on trial for one function. This keeps the time linear.
TRIAL_BUDGET = 800

_Constants = tuple[int | None, ...]


def inline(program: ir.Program, scopes: dict[Routine, Scope], costs: Costs) -> None:
    """Callees are done first, so a function's size includes all that was copied into it."""
    sites: defaultdict[ir.Function, list[ir.Call]] = defaultdict(list)
    for routine in routines(program):
        for stmt in statements(routine.body):
            if isinstance(stmt, ir.Call):
                sites[stmt.function].append(stmt)
    chosen: set[int] = set()
    for routine in routines(program):
        expanded = expand_calls(routine.body, lambda call: id(call) in chosen)
        if expanded is not routine.body:
            # A function that is about to move into its only caller is tidied there.
            moves_on = isinstance(routine, ir.Function) and len(sites[routine]) == 1
            routine.body = expanded if moves_on else tidy(expanded, scopes[routine])
        if isinstance(routine, ir.Function):
            chosen.update(map(id, _worth_inlining(routine, sites[routine], scopes[routine], costs)))


def _worth_inlining(function: ir.Function, calls: list[ir.Call], scope: Scope, costs: Costs) -> list[ir.Call]:
    if len(calls) <= 1:
        return calls
    whole = size(function.body, costs)
    sizes: dict[_Constants, int] = {(None,) * len(function.parameters): whole}
    growths = []
    for call in calls:
        constants = tuple(value.value if isinstance(value, ir.Const) else None for value in call.arguments)
        if constants not in sizes:
            may_try = whole * len(sizes) <= TRIAL_BUDGET
            sizes[constants] = size(_folded(call, scope), costs) if may_try else whole
        growths.append(sizes[constants] - function.result_count - _overhead(call, costs))
    cheap = [call for call, growth in zip(calls, growths, strict=True) if growth <= costs.growth]
    rest = [growth for growth in growths if growth > costs.growth]
    return calls if len(rest) <= 1 or sum(rest) <= whole + costs.function + costs.growth else cheap


def _folded(call: ir.Call, scope: Scope) -> ir.Body:
    pairs = zip(call.function.parameters, call.arguments, strict=True)
    known = (
        ir.Assign(parameter, value, call.span) for parameter, value in pairs if isinstance(value, ir.Const)
    )
    return tidy((*known, *call.function.body), scope)


def _overhead(call: ir.Call, costs: Costs) -> int:
    """An argument that is more than one operand must be computed either way."""
    return size((call,), costs) - sum(nodes for nodes in map(expression_size, call.arguments) if nodes > 1)
