"""Finds times that are computed from constants and overflow 16 bits.

`nap(60)` may lead to `wait(seconds * 1000)` through any number of variables, calls and loops. This interprets
the IR as far as its values are known. If such a time turns up, the call is inlined or the loop unrolled,
so that the constants keep their full precision.
"""

from typing import NamedTuple

from rcxc.diagnostics import Span
from rcxc.frontend import limits
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.ir import arithmetic, walk
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect


class _Known(NamedTuple):
    value: int
    overflow: Span | None = None  # Where it, or a value that it came from, left 16 bits.


Values = dict[ir.Var, _Known]


def require_short_times(cx: Context, body: ir.Body, known: dict[ir.Var, int]) -> None:
    if cx.int_type is ir.Type.INT16:
        _Interpreter().body(body, {var: _Known(value) for var, value in known.items()})


class _Interpreter:
    def __init__(self) -> None:
        self._steps = 0
        self._jumps: list[tuple[ir.Stmt, Values]] = []

    def body(self, body: ir.Body, values: Values | None) -> Values | None:
        """What is known at the end; `None` if that is never reached."""
        for stmt in body:
            self._steps += 1
            if values is None or self._steps > limits.DURATION_STEPS:
                return None
            for time in _times_in(stmt):
                if (known := _evaluate(time, values)) and known.overflow:
                    message = f"this time does not fit the brick's numbers, which end at {ir.INT_MAX}"
                    raise not_static(known.overflow, message, "wait in several steps, or use a constant")
            values = self._statement(stmt, values)
        return values

    def _statement(self, stmt: ir.Stmt, values: Values) -> Values | None:
        match stmt:
            case ir.Assign():
                _assign(values, stmt.var, _evaluate(stmt.value, values))
            case ir.If():
                test = _evaluate(stmt.condition, values)
                sides = [stmt.then if test.value else stmt.otherwise] if test else [stmt.then, stmt.otherwise]
                return _intersection([self.body(side, dict(values)) for side in sides])
            case ir.Block():
                return self._join_jumps(self.body(stmt.body, values), ir.Break, stmt.label)
            case ir.Loop():
                return self._loop(stmt, values)
            case ir.Call():
                return self._call(stmt, values)
            case ir.Start():
                outer, self._jumps = self._jumps, []
                self.body(stmt.task.body if self._steps < limits.CALL_DEPTH else (), dict(values))
                self._jumps = outer
            case ir.Break() | ir.Continue() | ir.Return() | ir.Fail():
                self._jumps.append((stmt, values))
                return None
        return values

    def _loop(self, loop: ir.Loop, values: Values) -> Values | None:
        ends: list[Values | None] = []
        for iterations in range(limits.UNROLLED_ITERATIONS + 1):
            test = _evaluate(loop.condition, values)
            if test and not test.value:
                ends.append(values)
                break
            # A loop with an unknown trip count is followed once, knowing only its invariants.
            is_last = (
                not test or isinstance(loop.condition, ir.Const) or iterations == limits.UNROLLED_ITERATIONS
            )
            if is_last:
                changed = {s.var for s in walk.statements(loop.body + loop.step) if isinstance(s, ir.Assign)}
                values = {var: known for var, known in values.items() if var not in changed}
                ends.append(dict(values))
            after = self.body(
                loop.step, self._join_jumps(self.body(loop.body, values), ir.Continue, loop.label)
            )
            if is_last or after is None:
                break
            values = after
        return self._join_jumps(_intersection(ends), ir.Break, loop.label)

    def _call(self, call: ir.Call, values: Values) -> Values | None:
        for parameter, argument in zip(call.function.parameters, call.arguments, strict=True):
            _assign(values, parameter, _evaluate(argument, values))
        outer, self._jumps = self._jumps, []
        ends = [self.body(call.function.body, values)]
        for jump, known in self._jumps:
            if isinstance(jump, ir.Return):
                for result, expr in zip(call.results, jump.values, strict=False):
                    _assign(known, result, _evaluate(expr, known))
                ends.append(known)
        self._jumps = outer
        return _intersection(ends)

    def _join_jumps(
        self, values: Values | None, kind: type[ir.Break | ir.Continue], label: ir.Label
    ) -> Values | None:
        ends, others = [values], []
        for jump, known in self._jumps:
            if isinstance(jump, kind) and jump.label is label:
                ends.append(known)
            else:
                others.append((jump, known))
        self._jumps = others
        return _intersection(ends)


def _times_in(stmt: ir.Stmt) -> list[ir.Expr]:
    match stmt:
        case ir.Wait(time) | ir.Do(Effect.TONE, (_, time)):
            return [time]
    comparisons = (part for part in walk.parts_of(stmt) if isinstance(part, ir.Compare))
    return [timeout.right for timeout in comparisons if isinstance(timeout.left, ir.Elapsed)]


def _assign(values: Values, var: ir.Var, known: _Known | None) -> None:
    if known:
        values[var] = known
    else:
        values.pop(var, None)


def _intersection(paths: list[Values | None]) -> Values | None:
    reached = [path for path in paths if path is not None]
    if len(reached) < 2:
        return reached[0] if reached else None
    return {var: known for var, known in reached[0].items() if all(p.get(var) == known for p in reached)}


def _evaluate(expr: ir.Expr, values: Values) -> _Known | None:
    if isinstance(expr, ir.Load):
        return values.get(expr.var)
    operands = [_evaluate(operand, values) for operand in walk.operands(expr)]
    if isinstance(expr, ir.Select):
        test, then, otherwise = operands
        if test:
            return then if test.value else otherwise
        return next((side for side in (then, otherwise) if side and side.overflow), None)
    known = [operand for operand in operands if operand]
    value = _compute(expr, [operand.value for operand in known]) if len(known) == len(operands) else None
    if value is None or value.bit_length() > limits.CONSTANT_BITS:
        return None
    overflow = next((operand.overflow for operand in known if operand.overflow), None)
    if isinstance(expr, ir.Unary | ir.Binary) and not ir.Type.INT16.holds(value):
        overflow = overflow or expr.span
    return _Known(value, overflow)


def _compute(expr: ir.Expr, operands: list[int]) -> int | None:
    match expr, operands:
        case ir.Const(value), _:
            return value
        case ir.Unary(unary), [operand]:
            return arithmetic.UNARY[unary](operand)
        case ir.Binary(binary), [left, right] if (
            ir.Type.INT16.holds(right) or binary is not ir.BinaryOp.SHIFT_LEFT
        ):
            result = arithmetic.binary(binary, left, right)
            if isinstance(result, int) or result is ir.Fault.OVERFLOW:
                return arithmetic.BINARY[binary](left, right)
        case ir.Compare(relation), [left, right]:
            return int(arithmetic.RELATIONS[relation](left, right))
        case ir.Logical(is_and), _:
            return int(all(operands) if is_and else any(operands))
        case ir.Element(ir.LookupTable(values=items)), [index] if -len(items) <= index < len(items):
            return int(items[index])
    return None
