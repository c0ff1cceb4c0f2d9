"""Calls: what is being called, and with what."""

import ast
from dataclasses import replace
from functools import partial

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.evaluate import (
    attributes,
    builtins,
    comparisons,
    enums,
    functions,
    library,
    methods,
    objects,
    raising,
    sequences,
    slices,
    tracing,
    variables,
)
from rcxc.frontend.evaluate.arguments import Arguments, bind
from rcxc.frontend.evaluate.branches import branch, distribute
from rcxc.frontend.evaluate.numbers import (
    chain,
    expr_of,
    in_order,
    is_literal,
    negation,
    stabilise,
    without_none,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import AlreadyReportedError, UnreachableError
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Builtin,
    Choice,
    Class,
    Constant,
    Function,
    Instance,
    Items,
    Marker,
    Method,
    Number,
    StaticList,
    TaskValue,
    Value,
    class_of,
    describe,
    function_name,
)
from rcxc.ir import nodes as ir


def evaluate_call(cx: Context, node: ast.Call) -> Value:
    span = cx.span(node)
    if isinstance(node.func, ast.Attribute) and node.func.end_lineno != node.lineno:
        span = attributes.name_span(cx, node.func)  # One link of a chain of calls.
    if any(subset.refusal(keyword) for keyword in node.keywords):
        raise AlreadyReportedError
    names = [keyword.arg or "" for keyword in node.keywords]
    if len(set(names)) < len(names):
        raise error_at(span, "an argument is named twice", "give each only once")
    name = node.func.id if isinstance(node.func, ast.Name) else ""
    are_consumed = name in slices.CONSUMERS and name not in variables.scope_of(cx, name).facts.bindings
    callee, positional, *named = in_order(
        cx,
        span,
        [
            partial(cx.evaluate, node.func),
            lambda: Items(tuple(slices.evaluate_all(cx, node.args, span, are_consumed))),
            *(partial(cx.evaluate, keyword.value) for keyword in node.keywords),
        ],
    )
    nodes: dict[int | str, ast.expr] = {
        name: keyword.value for name, keyword in zip(names, node.keywords, strict=True)
    }
    if not any(isinstance(argument, ast.Starred) for argument in node.args):
        nodes.update(enumerate(node.args))
    arguments = Arguments(
        list(sequences.items_of(cx, positional, span)), dict(zip(names, named, strict=True)), nodes
    )
    if isinstance(callee, TaskValue):
        name = function_name(callee.target)
        raise error_at(
            span, f"'{name}' is a task, so it cannot be called", f"start it: {ast.unparse(node.func)}.start()"
        )
    if isinstance(callee, Function) and isinstance(node.func, ast.Attribute):
        _check_receiver(callee, arguments, span)
    result = call(cx, callee, arguments, span)
    tracing.after_call(cx, callee)
    return result


def _check_receiver(method: Function, arguments: Arguments, span: Span) -> None:
    """`Motor.dc(50)`, or `watch.time()` after `watch = StopWatch`."""
    cls, first = method.scope.defines, next(iter(arguments.positional), NONE)
    needs_self = [parameter.arg for parameter in method.node.args.args[:1]] == ["self"]
    if cls and not cls.is_enum and needs_self and not (class_of(first) or isinstance(first, Choice)):
        message = f"{function_name(method)}() is called on the class {cls.name}, and not on an object"
        raise error_at(span, message, f"make an object first, with brackets: {cls.name}(...)")


def call(cx: Context, callee: Value, arguments: Arguments, span: Span) -> Value:
    match callee:
        case Function():
            return functions.invoke(cx, callee, bind(cx, callee, arguments, span), span)
        case Method():
            result = call(cx, callee.function, arguments.after(callee.receiver), span)
            if isinstance(result, Number) and _is_stopwatch_time(callee.function):
                return replace(result, has_reached=attributes.get(cx, callee.receiver, "_has_reached", span))
            return result
        case Builtin():
            return builtins.call(cx, callee, arguments, span)
        case Class(is_enum=True, members=members) if not members and len(arguments.positional) == 2:
            return enums.from_names(cx, callee, arguments.positional[0], arguments.positional[1], span)
        case Class(is_enum=True):
            if len(arguments.positional) != 1 or arguments.keywords or not callee.members:
                raise error_at(
                    span,
                    f"{callee.name}() takes one value",
                    "define an enum with 'class', and name its members",
                )
            return distribute(cx, arguments.positional, span, partial(_member_with_value, cx, callee, span))
        case Class():
            if arguments.keywords and callee is library.find(cx, "dict"):
                pairs = (Items((Constant(name), value)) for name, value in arguments.keywords.items())
                arguments = Arguments([*(arguments.positional or [Items(())]), Items(tuple(pairs))])
            return objects.construct(cx, callee, arguments, span, partial(call, cx, span=span))
        case Choice():
            stable = Arguments(
                [stabilise(cx, value, span) for value in arguments.positional],
                {name: stabilise(cx, value, span) for name, value in arguments.keywords.items()},
                arguments.nodes,
            )
            callee = without_none(cx, callee, span)
            return distribute(cx, [callee], span, lambda option: call(cx, option, stable, span))
        case _ if method := methods.special(cx, callee, "__call__", span):
            return call(cx, method, arguments, span)
    hint = "leave out the brackets; or, if a variable has taken a function's name, rename the variable"
    match callee:
        case TaskValue():
            hint = "call its start()"
        case Instance():
            hint = "add a dot and one of its methods"
        case Items() | StaticList() | ArrayList():
            hint = "for one of its items, use square brackets"
        case Marker.ANNOTATION:
            hint = "use it only in annotations; to make a Task, write @task above a function"
    raise error_at(span, f"this is {describe(callee)}, which cannot be called", hint)


def _is_stopwatch_time(function: Function) -> bool:
    return function_name(function) == "time" and function.scope.file.name == "rcx._time"


def call_positional(cx: Context, callee: Value, values: list[Value], span: Span) -> Value:
    return call(cx, callee, Arguments(values), span)


def _member_with_value(cx: Context, enum: Class, span: Span, value: Value) -> Value:
    members = enum.distinct_members()
    cx.charge(span, len(members))
    if class_of(value) is enum:
        return value
    if not isinstance(value, Number):
        for member in members:
            if comparisons.equal(cx, member.value, value, span) == ir.Const(1):
                return member
        message, hint = f"{enum.name} has no member with this value", "use the value of one of its members"
        if raising.is_handled(cx, library.builtin_class(cx, "ValueError")):
            raising.throw_builtin(cx, "ValueError", ir.Fault.BAD_VALUE, message, span)
            raise UnreachableError
        raise cx.fault(ir.Fault.BAD_VALUE, span, message, hint, is_literal(value))
    if any(member.value != Constant(member.code) for member in members):
        raise error_at(
            span, f"the values of {enum.name} are not all small whole numbers", "index a tuple of its members"
        )
    number = stabilise(cx, value, span)
    codes = sorted(member.code for member in members)
    if codes[-1] - codes[0] < len(codes):
        is_member = chain(True, comparisons.between(cx, number, codes[0], codes[-1], span))
    else:
        is_member = chain(False, [comparisons.equal(cx, number, Constant(code), span) for code in codes])
    detail = f"{enum.name} has no member with this value"
    fail = partial(raising.throw_builtin, cx, "ValueError", ir.Fault.BAD_VALUE, detail, span)
    branch(cx, negation(is_member, span), span, fail, lambda: None)
    return Number(expr_of(cx, number, span), enum, is_stable=True)
