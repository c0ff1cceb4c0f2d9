from random import Random

from rcxc.diagnostics import Source, Span
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import map_tree
from rcxc.optimise.simplify.algebra import simplify

SPAN = Span(Source("test.py", ""), 1)
X = ir.Var("x", SPAN)
CONSTANTS = (-32768, -32767, -156, -8, -3, -2, -1, 0, 1, 2, 3, 4, 6, 15, 16, 25, 100, 255, 1023, 32767)
RANGES = ((-32768, 32767), (0, 1023), (-20, 20), (0, 1), (1, 9), (-9, -1))


def evaluate(expr, x):
    """A number, or a `Fault`."""
    match expr:
        case ir.Const():
            return expr.value
        case ir.Load():
            return x
        case ir.Unary():
            operand = evaluate(expr.operand, x)
            return operand if isinstance(operand, ir.Fault) else arithmetic.unary(expr.op, operand)
        case ir.Logical():
            value = evaluate(expr.left, x)
            if not isinstance(value, ir.Fault) and bool(value) == expr.is_and:
                value = evaluate(expr.right, x)
            return value if isinstance(value, ir.Fault) else int(bool(value))
    left, right = evaluate(expr.left, x), evaluate(expr.right, x)
    if fault := next((side for side in (left, right) if isinstance(side, ir.Fault)), None):
        return fault
    if isinstance(expr, ir.Compare):
        return int(arithmetic.RELATIONS[expr.relation](left, right))
    return arithmetic.binary(expr.op, left, right)


def chain(random, expr):
    for _ in range(random.randint(1, 3)):
        constant = ir.Const(random.choice(CONSTANTS))
        if random.random() < 0.15:
            expr = ir.Unary(random.choice(list(ir.UnaryOp)), expr, SPAN)
        else:
            sides = (constant, expr) if random.random() < 0.25 else (expr, constant)
            expr = ir.Binary(random.choice(list(ir.BinaryOp)), *sides, SPAN)
    return expr


def test_simplifying_keeps_every_value_and_adds_no_fault():
    random = Random(4)
    for _ in range(4000):
        low, high = random.choice(RANGES)
        expr = chain(random, ir.Load(X, ir.Bounds(low, high)))
        x = random.randint(low, high)
        # A constant that the expression really takes puts the test's edge next to `x`.
        if random.random() < 0.5 and isinstance(value := evaluate(expr, x), int):
            expr = ir.Compare(random.choice(list(ir.Relation)), expr, ir.Const(value))
        simple = map_tree(expr, simplify)
        for argument in {low, high, x, max(x - 1, low), min(x + 1, high), random.randint(low, high)}:
            expected = evaluate(expr, argument)
            if expected is not ir.Fault.OVERFLOW:
                assert evaluate(simple, argument) == expected, (expr, argument)
