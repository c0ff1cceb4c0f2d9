"""Inlining of calls whose body, with constant arguments folded, costs no more than the call."""

from rcxc.ir import nodes as ir
from rcxc.ir.call_graph import call_sites
from rcxc.ir.rewrite import expand_calls
from rcxc.ir.walk import routines
from rcxc.optimise.costs import Costs, expression_size, size
from rcxc.optimise.manager import PassManager

# How much code may be folded on trial for one function. The limit keeps compile time linear.
TRIAL_BUDGET = 800

_Constants = tuple[int | None, ...]


def inline_calls(manager: PassManager) -> None:
    """Callees are done first, so a function's size includes all that was copied into it."""
    sites = call_sites(manager.program)
    chosen: set[int] = set()
    for routine in routines(manager.program):
        expanded = expand_calls(routine.body, lambda call: id(call) in chosen)
        if expanded is not routine.body:
            # A function that is about to move into its only caller is cleaned up there.
            moves_on = isinstance(routine, ir.Function) and len(sites[routine]) == 1
            routine.body = expanded if moves_on else manager.cleaned_up(expanded, manager.infos[routine])
        if isinstance(routine, ir.Function):
            chosen.update(map(id, _worth_inlining(routine, sites[routine], manager)))


def _worth_inlining(function: ir.Function, calls: list[ir.Call], manager: PassManager) -> list[ir.Call]:
    if len(calls) <= 1:
        return calls
    costs = manager.costs
    whole = size(function.body, costs)
    sizes: dict[_Constants, int] = {(None,) * len(function.parameters): whole}
    growths = []
    for call in calls:
        constants = tuple(value.value if isinstance(value, ir.Const) else None for value in call.arguments)
        if constants not in sizes:
            may_try = whole * len(sizes) <= TRIAL_BUDGET
            sizes[constants] = size(_folded(call, manager), costs) if may_try else whole
        growths.append(sizes[constants] - function.result_count - _overhead(call, costs))
    cheap = [call for call, growth in zip(calls, growths, strict=True) if growth <= costs.growth]
    rest = [growth for growth in growths if growth > costs.growth]
    return calls if len(rest) <= 1 or sum(rest) <= whole + costs.function + costs.growth else cheap


def _folded(call: ir.Call, manager: PassManager) -> ir.Body:
    pairs = zip(call.function.parameters, call.arguments, strict=True)
    known = (
        ir.Assign(parameter, value, call.span) for parameter, value in pairs if isinstance(value, ir.Const)
    )
    return manager.cleaned_up((*known, *call.function.body), manager.infos[call.function])


def _overhead(call: ir.Call, costs: Costs) -> int:
    """The size that inlining saves. A compound argument must be computed either way."""
    return size((call,), costs) - sum(nodes for nodes in map(expression_size, call.arguments) if nodes > 1)
