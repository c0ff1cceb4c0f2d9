"""Python's operators, dispatched on what their operands are."""

import ast

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.evaluate import arithmetic, library, lists, methods, sequences, stopwatches, text
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import expr_of, is_numeric, is_real, numeric, stabilise, string_of
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.values import (
    ArrayList,
    Constant,
    Items,
    List,
    Marker,
    Number,
    Value,
    describe,
    is_static,
)
from rcxc.ir import nodes as ir

_LONGEST_COPY = 8  # Items of a list that are copied one by one.
_METHODS: dict[type[ast.AST], str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
    ast.LShift: "lshift", ast.RShift: "rshift", ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert",
}  # fmt: skip
_UNARY = {ast.USub: ir.UnaryOp.NEGATE, ast.Invert: ir.UnaryOp.INVERT}
_OPERATORS: dict[type[ast.operator], ir.BinaryOp] = {
    ast.Add: ir.BinaryOp.ADD,
    ast.Sub: ir.BinaryOp.SUBTRACT,
    ast.Mult: ir.BinaryOp.MULTIPLY,
    ast.FloorDiv: ir.BinaryOp.FLOOR_DIVIDE,
    ast.Mod: ir.BinaryOp.MODULO,
    ast.BitAnd: ir.BinaryOp.AND,
    ast.BitOr: ir.BinaryOp.OR,
    ast.BitXor: ir.BinaryOp.XOR,
    ast.LShift: ir.BinaryOp.SHIFT_LEFT,
    ast.RShift: ir.BinaryOp.SHIFT_RIGHT,
}


def apply(
    cx: Context, op: ast.operator, left: Value, right: Value, span: Span, is_in_place: bool = False
) -> Value:
    def on_options(left: Value, right: Value) -> Value:
        if not (is_numeric(left) and is_numeric(right)) and (
            found := _on_others(cx, op, left, right, span, is_in_place)
        ):
            return found
        if isinstance(op, ast.Sub):
            left, right = stopwatches.before_subtraction(cx, left, right, span)
        if isinstance(op, ast.Pow):
            return arithmetic.power(cx, left, right, span)
        if isinstance(op, ast.Div):
            return arithmetic.divide(cx, left, right, span)
        return arithmetic.binary(cx, _OPERATORS[type(op)], left, right, span)

    if isinstance(op, ast.Mod) and (template := string_of(left)) is not None:
        return text.percent(cx, template, stabilise(cx, right, span), span)
    if isinstance(op, ast.Add) and text.is_text(left) and text.is_text(right):
        return text.make(cx, text.join(cx, Constant(""), (left, right), span), span)
    return distribute(cx, arithmetic.as_operands(cx, [left, right], span), span, on_options)


def unary(cx: Context, op: ast.unaryop, span: Span, operand: Value) -> Value:
    if own := methods.call_special(cx, operand, f"__{_METHODS[type(op)]}__", span):
        return own
    if not isinstance(op, ast.UAdd):
        return arithmetic.unary(cx, _UNARY[type(op)], operand, span)
    if numeric(operand) is None:
        return operand if is_real(operand) else Number(expr_of(cx, operand, span))
    return arithmetic.binary(cx, ir.BinaryOp.ADD, operand, Constant(0), span)


def _on_others(
    cx: Context, op: ast.operator, left: Value, right: Value, span: Span, is_in_place: bool
) -> Value | None:
    name = _METHODS[type(op)]
    tries = [(left, f"__i{name}__", right)] * is_in_place + [
        (left, f"__{name}__", right),
        (right, f"__r{name}__", left),
    ]
    for owner, method, other in tries:
        if (
            own := methods.call_special(cx, owner, method, span, other)
        ) and own is not Marker.NOT_IMPLEMENTED:
            return own
    if isinstance(left, List) and is_in_place:
        library.call_in(
            cx, library.LISTS, "extend" if isinstance(op, ast.Add) else "_repeat", span, left, right
        )
        return left
    sequence, other = (right, left) if is_numeric(left) else (left, right)
    if not isinstance(sequence, Items | List) and not text.is_text(sequence):
        return None
    if isinstance(op, ast.Mult) and is_numeric(other):
        return _repeated(cx, sequence, other, span)
    if isinstance(op, ast.Add) and isinstance(left, Items) and isinstance(right, Items):
        return lists.make_tuple(left.items + right.items, span)
    if isinstance(op, ast.Add) and isinstance(left, List) and isinstance(right, List):
        lengths = [sequences.known_length(cx, side, span) for side in (left, right)]
        if None in lengths or any(
            isinstance(side, ArrayList) and (n or 0) > _LONGEST_COPY
            for side, n in zip((left, right), lengths, strict=True)
        ):
            return library.call_in(cx, library.LISTS, "_joined", span, left, right)
        return lists.make(cx, sequences.items_of(cx, left, span) + sequences.items_of(cx, right, span), span)
    hint = (
        "put str() round the number, or use an f-string"
        if text.is_text(sequence)
        else "work on one item at a time"
    )
    raise error_at(span, f"this operator does not work on {describe(left)} and {describe(right)}", hint)


def _repeated(cx: Context, sequence: Value, times: Value, span: Span) -> Value:
    if isinstance(sequence, Items):
        return lists.make_tuple(sequences.repeat(cx, sequence.items, times, span), span)
    if isinstance(sequence, List):
        return lists.make(cx, sequences.repeat(cx, sequences.items_of(cx, sequence, span), times, span), span)
    if not is_static(times):
        raise not_static(span, "this text would be made while the program runs", advice.NO_NEW_TEXT)
    return text.make(
        cx, text.join(cx, Constant(""), sequences.repeat(cx, [sequence], times, span), span), span
    )
