"""The cost model: what a target pays for code, in units of about one operand or operator."""

from dataclasses import dataclass

from rcxc.ir import nodes as ir
from rcxc.ir.walk import bodies, expressions, operands


@dataclass(frozen=True)
class Costs:
    call: int  # The size of a call, without its arguments and results.
    passing: int  # What each argument or result adds, beyond its expression.
    function: int  # The size of an empty function.
    growth: int  # How much larger the code may become to save one call, test or jump at run time.


# A growth of 10 is enough to unroll a sum over a list, which makes each item a plain operand.
FOR_SPEED = Costs(call=1, passing=2, function=2, growth=10)
FOR_SIZE = Costs(call=2, passing=0, function=8, growth=0)


def expression_size(expr: ir.Expr) -> int:
    total = 1
    for operand in operands(expr):
        total += expression_size(operand)
    return total


def size(body: ir.Body, costs: Costs) -> int:
    total = 0
    for stmt in body:
        if isinstance(stmt, ir.Call):
            total += (
                costs.call + (costs.passing * len(stmt.arguments)) + (costs.passing + 1) * len(stmt.results)
            )
        elif isinstance(stmt, ir.If):
            total += 2 if stmt.otherwise else 1
        elif not isinstance(stmt, ir.Block):
            total += 1
        for expr in expressions(stmt):
            total += expression_size(expr)
        for inner in bodies(stmt):
            total += size(inner, costs)
    return total
