"""`match`, as a chain of tests."""

import ast
from functools import partial

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.evaluate import attributes, comparisons, conditions, sequences, variables
from rcxc.frontend.evaluate.branches import Condition, branch, distribute
from rcxc.frontend.evaluate.numbers import expr_of, numeric, stabilise, truth_value
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import AlreadyReportedError
from rcxc.frontend.state.values import (
    FALSE,
    TRUE,
    Builtin,
    Choice,
    Class,
    Constant,
    Items,
    List,
    Number,
    Range,
    Scalar,
    Value,
)
from rcxc.ir import nodes as ir

_ALWAYS, _NEVER = Condition(ir.Const(1)), Condition(ir.Const(0))


def run_match(cx: Context, node: ast.Match) -> None:
    span = cx.span(node)
    for case in node.cases[:-1]:
        if isinstance(case.pattern, ast.MatchAs) and not (case.pattern.pattern or case.guard):
            hint = "a bare name takes any value: use a dotted one, such as Mode.FAST, or move this case last"
            raise error_at(
                cx.span(case.pattern), "this case matches everything, so those after it never run", hint
            )
    subject = stabilise(cx, cx.evaluate(node.subject), span)
    has_sequences = any(isinstance(case.pattern, ast.MatchSequence | ast.MatchClass) for case in node.cases)
    if isinstance(subject, Choice) and has_sequences:
        distribute(cx, [subject], span, lambda option: _run_cases(cx, option, node.cases, None))
    else:
        possible = _possible_values(subject)
        cx.charge_items(len(possible or ()), span)
        _run_cases(cx, subject, node.cases, possible)


def _possible_values(subject: Value) -> set[Value] | None:
    match subject:
        case Number(kind=Class(is_enum=True) as enum):
            return set(enum.distinct_members())
        case Number(kind=Scalar.BOOL):
            return {TRUE, FALSE}
    return None


def _run_cases(cx: Context, subject: Value, cases: list[ast.match_case], left: set[Value] | None) -> None:
    if not cases:
        return
    case, span = cases[0], cx.span(cases[0].pattern)
    test = _test(cx, subject, case.pattern)
    if left is not None and not case.guard:
        left = left - _values_named(cx, case.pattern)
        if not left and len(cases) == 1:
            # Every member has its case, so nothing falls through.
            cx.cache.kinds.rely_on(subject)
            test = _ALWAYS
    if _has_names(case.pattern):
        test = conditions.combine(cx, True, test, partial(_capture, cx, subject, case.pattern), span)
    if case.guard:
        test = conditions.combine(
            cx, True, test, partial(conditions.condition_or_guess, cx, case.guard), span
        )

    def otherwise() -> None:
        cx.env.apply(test.if_false)
        _run_cases(cx, subject, cases[1:], left)

    branch(cx, test.expr, span, partial(cx.run, case.body, test.if_true), otherwise)


def _values_named(cx: Context, pattern: ast.pattern) -> set[Value]:
    match pattern:
        case ast.MatchValue():
            return {cx.evaluate(pattern.value)}
        case ast.MatchSingleton():
            return {Constant(pattern.value)}
        case ast.MatchOr():
            return {value for option in pattern.patterns for value in _values_named(cx, option)}
    return set()


def _test(cx: Context, subject: Value, pattern: ast.pattern) -> Condition:
    span = cx.span(pattern)
    if subset.refusal(pattern):
        raise AlreadyReportedError
    match pattern:
        case ast.MatchValue():
            wanted = cx.evaluate(pattern.value)
            return Condition(comparisons.compare(cx, ast.Eq(), subject, wanted, span))
        case ast.MatchSingleton():
            return Condition(comparisons.compare(cx, ast.Is(), subject, Constant(pattern.value), span))
        case ast.MatchOr():
            return _each(cx, False, [(subject, option) for option in pattern.patterns], span)
        case ast.MatchSequence() | ast.MatchClass():
            if any(subset.refusal(inner) for inner in pattern.patterns):
                raise AlreadyReportedError

            def of_option(option: Value) -> Value:
                pairs = _pairs(cx, option, pattern)
                return FALSE if pairs is None else truth_value(_each(cx, True, pairs, span).expr)

            return Condition(expr_of(cx, distribute(cx, [subject], span, of_option), span))
    assert isinstance(pattern, ast.MatchAs)
    return _test(cx, subject, pattern.pattern) if pattern.pattern else _ALWAYS


def _pairs(
    cx: Context, subject: Value, pattern: ast.MatchSequence | ast.MatchClass
) -> list[tuple[Value, ast.pattern]] | None:
    """Each item or field with its pattern, if the subject has the right length or class."""
    span = cx.span(pattern)
    if isinstance(pattern, ast.MatchClass):
        cls = cx.evaluate(pattern.cls)
        if not numeric(cx.call(Builtin("isinstance"), [subject, cls], span)):
            return None
        if isinstance(cls, Builtin):
            return [(subject, inner) for inner in pattern.patterns]
        names = cls.layout.names if isinstance(cls, Class) and cls.layout else ()
        if len(pattern.patterns) > len(names):
            raise error_at(
                span, "this pattern has more items than the class has fields", "name them, as in Point(x=0)"
            )
        named = (
            *zip(names, pattern.patterns, strict=False),
            *zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True),
        )
        return [(attributes.get(cx, subject, name, span), inner) for name, inner in named]
    if not isinstance(subject, Items | List | Range):
        return None
    items = sequences.items_of(cx, subject, span)
    return list(zip(items, pattern.patterns, strict=True)) if len(items) == len(pattern.patterns) else None


def _has_names(pattern: ast.pattern) -> bool:
    return any(isinstance(inner, ast.MatchAs) and inner.name for inner in ast.walk(pattern))


def _capture(cx: Context, subject: Value, pattern: ast.pattern) -> Condition:
    """Assign the names in a pattern that has matched. One that fails halfway assigns none."""
    span = cx.span(pattern)
    if not _has_names(pattern):
        return _ALWAYS
    match pattern:
        case ast.MatchAs():
            if pattern.pattern:
                _capture(cx, subject, pattern.pattern)
            if pattern.name:
                variables.store(cx, variables.cell_named(cx, pattern.name), subject, span)
        case ast.MatchSequence() | ast.MatchClass():

            def of_option(option: Value) -> None:
                pairs = _pairs(cx, option, pattern)
                if pairs is None:
                    cx.fail(ir.Fault.BAD_VALUE, span)  # The test has ruled this out.
                for item, inner in pairs or ():
                    _capture(cx, item, inner)

            distribute(cx, [subject], span, of_option)
        case ast.MatchOr():
            _capture_first(cx, subject, pattern.patterns)
    return _ALWAYS


def _capture_first(cx: Context, subject: Value, options: list[ast.pattern]) -> None:
    first, *others = options

    def capture() -> None:
        _capture(cx, subject, first)

    test = _test(cx, subject, first) if others else _ALWAYS
    branch(cx, test.expr, cx.span(first), capture, partial(_capture_first, cx, subject, others))


def _each(cx: Context, is_and: bool, pairs: list[tuple[Value, ast.pattern]], span: Span) -> Condition:
    result = _ALWAYS if is_and else _NEVER
    for subject, pattern in pairs:
        result = conditions.combine(cx, is_and, result, partial(_test, cx, subject, pattern), span)
    return result
