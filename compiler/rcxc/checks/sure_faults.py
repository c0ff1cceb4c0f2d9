"""Refuses a program that is sure to overflow, divide by zero, shift by a negative count or use a bad index.

This is abstract interpretation of the top-level code over intervals. It follows both arms of a branch that
it cannot decide, and refuses a fault only where a single path is left. It ends at the first loop that it
cannot count through, so a typical robot costs it no more than its set-up.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from rcxc.diagnostics import Span, error_at
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import (
    FALSE,
    TRUE,
    bounds,
    compare_bounds,
    exact_bounds,
    join,
    length,
    meet,
    result_bounds,
)
from rcxc.ir.call_graph import reachable
from rcxc.ir.control_flow import has_jump, is_endless
from rcxc.ir.faults import describe
from rcxc.ir.nodes import BinaryOp, Bounds, Fault, Relation
from rcxc.ir.walk import expressions, statements, written_by

MAX_ITERATIONS = 16  # Of one loop.
MAX_STEPS = 5000  # Statements, which nested calls and loops would otherwise multiply.


@dataclass(eq=False, slots=True)
class _Value:
    """Copies share one object, so `x - x` is known to be 0."""

    range: Bounds


# What is known of each variable and each element of a list. An absent one may hold anything.
_State = dict[ir.Var | tuple[ir.Array, int], _Value]


class _UnsureError(Exception):
    """Nothing from here on is sure to be reached."""


def refuse_sure_faults(program: ir.Program) -> None:
    with suppress(_UnsureError):
        _Interpreter(program.capabilities.int_type).run(program.tasks[0].body, {}, None)


class _Interpreter:
    def __init__(self, int_type: ir.Type) -> None:
        self._any = int_type.bounds
        self._steps = 0
        self._other_paths = 0  # Those that have branched or jumped away, and not yet joined this one.
        self._jumps: defaultdict[object, list[_State]] = defaultdict(list)  # By destination.
        self._started: set[ir.Routine] = set()
        self._volatile: set[ir.Storage] = set()

    def run(self, body: ir.Body, state: _State | None, call: ir.Call | None) -> _State | None:
        """The state at the end of a body, or None if control does not get there."""
        for stmt in body:
            if state is None:
                break
            self._steps += 1
            if self._steps > MAX_STEPS or isinstance(stmt, ir.Fail):
                raise _UnsureError
            state = self._statement(stmt, state, call)
        return state

    def _statement(self, stmt: ir.Stmt, state: _State, call: ir.Call | None) -> _State | None:
        values = [self._value(expr, state) for expr in expressions(stmt)]
        match stmt:
            case ir.Assign():
                state[stmt.var] = values[0]
            case ir.Fill(array):
                self._steps += array.length // 10
                state.update({(array, place): values[0] for place in range(array.length)})
            case ir.Store(array):
                if (place := self._place(array, values[1].range, stmt.span)) is not None:
                    state[array, place] = values[0]
                else:
                    return {
                        key: old
                        for key, old in state.items()
                        if not isinstance(key, tuple) or key[0] is not array
                    }
            case ir.If():
                if (holds := _decided(values[0])) is not None:
                    return self.run(stmt.then if holds else stmt.otherwise, state, call)
                self._other_paths += 1
                ends = [self.run(arm, state.copy(), call) for arm in (stmt.then, stmt.otherwise)]
                self._other_paths -= 1
                return _joined(ends)
            case ir.Loop():
                return self._land((ir.Break, stmt.label), self._loop(stmt, state, call))
            case ir.Block():
                return self._land((ir.Break, stmt.label), self.run(stmt.body, state, call))
            case ir.Break() | ir.Continue():
                return self._jump((type(stmt), stmt.label), state)
            case ir.Call(function):
                state.update(zip(function.parameters, values, strict=True))
                return self._land(function, self.run(function.body, state, stmt))
            case ir.Return():
                state.update(zip(call.results if call else (), values, strict=True))
                return self._jump(call and call.function, state)
            case ir.Start(task) if task not in self._started:
                for routine in {task, *reachable(task.body)} - self._started:
                    self._started.add(routine)
                    written = (storage for inner in statements(routine.body) for storage in written_by(inner))
                    self._volatile.update(storage for storage in written if storage.is_global)
        return state

    def _loop(self, loop: ir.Loop, first: _State, call: ir.Call | None) -> _State | None:
        state: _State | None = first
        can_break = has_jump(loop.body, ir.Break, loop.label)
        for _ in range(MAX_ITERATIONS + 1):
            if state is None or (holds := _decided(self._value(loop.condition, state))) is False:
                return state
            if holds is None:
                break
            state = self._land((ir.Continue, loop.label), self.run(loop.body, state, call))
            state = self.run(loop.step, state, call)
            if state is not None and is_endless(loop) and (self._other_paths or not can_break):
                break  # A main loop or a wait. Going round again would only cost time.
        raise _UnsureError

    def _jump(self, destination: object, state: _State) -> _State | None:
        self._jumps[destination].append(state)
        self._other_paths += 1
        return None

    def _land(self, destination: object, state: _State | None) -> _State | None:
        arrivals = self._jumps.pop(destination, [])
        self._other_paths -= len(arrivals)
        return _joined([state, *arrivals])

    def _value(self, expr: ir.Expr, state: _State) -> _Value:
        match expr:
            case ir.Load(var) if var not in self._volatile:
                return state.setdefault(var, _Value(self._any))
            case ir.Element(sequence, index):
                place = self._place(sequence, self._value(index, state).range, expr.span)
                if sequence.type is ir.Type.FLOAT:
                    return _Value(self._any)
                if isinstance(sequence, ir.LookupTable):
                    choices = sequence.values if place is None else (sequence.values[place],)
                    return _Value(Bounds(min(choices), max(choices)) if choices else self._any)
                if place is not None and sequence not in self._volatile:
                    return state.setdefault((sequence, place), _Value(self._any))
            case ir.Unary(operand=operand) | ir.Scale(value=operand):
                return self._result(expr, self._value(operand, state))
            case ir.Binary():
                return self._binary(expr, self._value(expr.left, state), self._value(expr.right, state))
            case ir.Compare(relation):
                left, right = self._value(expr.left, state), self._value(expr.right, state)
                return _Value(
                    compare_bounds(
                        relation, *((FALSE, FALSE) if left is right else (left.range, right.range))
                    )
                )
            case ir.Logical(is_and):
                rest, early = (
                    ir.Compare(Relation.NOT_EQUAL, expr.right, ir.Const(0)),
                    ir.Const(int(not is_and)),
                )
                return self._value(ir.Select(expr.left, *((rest, early) if is_and else (early, rest))), state)
            case ir.Select(condition, then, otherwise):
                if (holds := _decided(self._value(condition, state))) is not None:
                    return self._value(then if holds else otherwise, state)
                self._other_paths += 1
                either = _either(self._value(then, state), self._value(otherwise, state))
                self._other_paths -= 1
                return either
        return _Value(bounds(expr))

    def _binary(self, expr: ir.Binary, left: _Value, right: _Value) -> _Value:
        if expr.op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO) and right.range == FALSE:
            self._fault(expr.span, Fault.ZERO_DIVISOR.value, "the divisor is always 0 here")
        if expr.op in (BinaryOp.SHIFT_LEFT, BinaryOp.SHIFT_RIGHT) and right.range.high < 0:
            self._fault(expr.span, Fault.NEGATIVE_SHIFT.value, "shift the other way by a positive count")
        if left is right and expr.op in (BinaryOp.SUBTRACT, BinaryOp.XOR, BinaryOp.MODULO):
            return _Value(FALSE)
        return self._result(expr, left, right)

    def _result(self, expr: ir.Arithmetic, *operands: _Value) -> _Value:
        ranges = [operand.range for operand in operands]
        if expr.overflow is ir.Overflow.CHECKED and not meet(exact_bounds(expr, *ranges), self._any):
            bits = expr.type.bits
            hint = f"the brick has {bits}-bit integers: use smaller units, or divide before you multiply"
            self._fault(expr.span, f"overflow: {describe(Fault.OVERFLOW, expr.type)}", hint)
        return _Value(result_bounds(expr, *ranges))

    def _place(self, sequence: ir.Array | ir.LookupTable, index: Bounds, span: Span) -> int | None:
        """The element that an index picks, if there is just one."""
        count, (low, high) = length(sequence), index
        if low >= count or high < -count:
            value = str(low) if low == high else f"at least {low}" if low >= count else f"at most {high}"
            self._fault(span, Fault.BAD_INDEX.value, f"the index is {value} here, and the length is {count}")
            return None
        return low % count if low == high else None

    def _fault(self, span: Span, message: str, hint: str) -> None:
        """A fault on only some paths is left for run time."""
        if not self._other_paths:
            raise error_at(span, message, hint)


def _decided(condition: _Value) -> bool | None:
    return {TRUE: True, FALSE: False}.get(compare_bounds(Relation.NOT_EQUAL, condition.range, FALSE))


def _either(first: _Value, second: _Value) -> _Value:
    return first if first is second else _Value(join(first.range, second.range))


def _joined(states: list[_State | None]) -> _State | None:
    joined = None
    for state in states:
        if joined is None or state is None:
            joined = joined if state is None else state
        else:
            joined = {key: _either(value, state[key]) for key, value in joined.items() if key in state}
    return joined
