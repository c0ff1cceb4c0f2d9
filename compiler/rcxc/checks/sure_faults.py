"""Refuse a program that is sure to overflow, divide by zero or use a bad index."""

from rcxc.diagnostics import Span, error_at
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import FALSE, binary_bounds, bounds, length, meet, unary_bounds
from rcxc.ir.control_flow import is_endless
from rcxc.ir.nodes import ANY_INT, BinaryOp, Fault
from rcxc.ir.walk import expressions, operands, statements


def refuse_sure_faults(program: ir.Program) -> None:
    _Path().follow(program.tasks[0].body)


class _Path:
    """Follows the top-level code for as long as no run-time condition decides what comes next."""

    def __init__(self) -> None:
        self._is_plain: dict[ir.Function, bool] = {}
        self._followed: set[ir.Function] = set()

    def follow(self, body: ir.Body) -> None:
        for stmt in body:
            for expr in expressions(stmt):
                _check(expr)
            match stmt:
                case ir.Store():
                    _check_index(stmt.array, stmt.index, stmt.span)
                case ir.Call() if stmt.function not in self._followed:
                    self._followed.add(stmt.function)
                    self.follow(stmt.function.body)
                case ir.Block() | ir.Loop() if isinstance(stmt, ir.Block) or is_endless(stmt):
                    self.follow(stmt.body)
            if not self._goes_on((stmt,), may_return=False):
                return

    def _goes_on(self, body: ir.Body, may_return: bool) -> bool:
        for stmt in statements(body):
            if isinstance(stmt, ir.Loop | ir.Break | ir.Continue | ir.Fail):
                return False
            if isinstance(stmt, ir.Return) and not may_return:
                return False
            if isinstance(stmt, ir.Call):
                if stmt.function not in self._is_plain:
                    self._is_plain[stmt.function] = self._goes_on(stmt.function.body, may_return=True)
                if not self._is_plain[stmt.function]:
                    return False
        return True


def _check(expr: ir.Expr) -> None:
    inner = operands(expr)
    for operand in inner[:1] if isinstance(expr, ir.Logical | ir.Select) else inner:
        _check(operand)
    match expr:
        case ir.Element():
            _check_index(expr.sequence, expr.index, expr.span)
        case ir.Unary():
            _check_result(unary_bounds(expr.op, bounds(expr.operand)), expr.span)
        case ir.Binary():
            right = bounds(expr.right)
            if expr.op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO) and right == FALSE:
                raise error_at(expr.span, Fault.ZERO_DIVISOR.value, "the divisor is always 0 here")
            if expr.op in (BinaryOp.SHIFT_LEFT, BinaryOp.SHIFT_RIGHT) and right.high < 0:
                raise error_at(
                    expr.span, Fault.NEGATIVE_SHIFT.value, "shift the other way by a positive count"
                )
            _check_result(binary_bounds(expr.op, bounds(expr.left), right), expr.span)


def _check_result(exact: ir.Bounds, span: Span) -> None:
    if meet(exact, ANY_INT) is None:
        hint = "the brick has 16-bit integers: use smaller units, or divide before you multiply"
        raise error_at(span, f"overflow: {Fault.OVERFLOW.value}", hint)


def _check_index(sequence: ir.Array | ir.Table, index: ir.Expr, span: Span) -> None:
    count, (low, high) = length(sequence), bounds(index)
    if low >= count or high < -count:
        value = str(low) if low == high else f"at least {low}" if low >= count else f"at most {high}"
        raise error_at(span, Fault.BAD_INDEX.value, f"the index is {value} here, and the length is {count}")
