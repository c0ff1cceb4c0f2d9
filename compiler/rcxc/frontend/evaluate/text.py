"""Text: f-strings, `str`, `repr`, `%`, `format` and `join`. Only its numbers reach the brick."""

import re
import string
from collections.abc import Iterable, Mapping

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.evaluate import enums, methods, records, sequences
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import (
    collapse,
    hint_for_number,
    is_numeric,
    is_real,
    reading_of,
    string_of,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.shapes import check_length
from rcxc.frontend.state.values import (
    ArrayList,
    Builtin,
    Choice,
    Constant,
    Items,
    List,
    Member,
    Number,
    Text,
    Value,
    class_of,
    describe,
    options_of,
)

Piece = tuple[Value, str]  # A string, a number, a choice among texts or a long list; and its format.

LONGEST = 10_000
_LONGEST_SPELT_OUT = 8  # A longer list is printed by a loop.
_PERCENT = re.compile(r"%([-+ #0]*)(\d*(?:\.\d+)?)(.?)", re.DOTALL)


def make(cx: Context, pieces: Iterable[Piece], span: Span) -> Value:
    merged: list[Piece] = []
    for value, spec in pieces:
        if _is_string(value) and merged and _is_string(merged[-1][0]):
            value = Constant(f"{string_of(merged.pop()[0])}{string_of(value)}")
        merged.append((value, spec))
    cx.charge_items(len(merged), span)
    check_length(len(merged), span)
    if sum(len(string_of(value) or "") for value, _ in merged) > LONGEST:
        raise too_long(span)
    if len(merged) <= 1 and all(_is_string(value) for value, _ in merged):
        return merged[0][0] if merged else Constant("")
    return Text(tuple(value for value, _ in merged), tuple(spec for _, spec in merged))


def too_long(span: Span) -> Exception:
    return error_at(span, f"this string is too long: the limit is {LONGEST} characters", "make it shorter")


def is_text(value: Value) -> bool:
    return all(isinstance(option, Text) or _is_string(option) for option in options_of(value))


def pieces_of(cx: Context, value: Value, span: Span, spec: str = "", is_repr: bool = False) -> list[Piece]:
    """What `format(value, spec)` gives, or with `is_repr`, `format(repr(value), spec)`."""
    if is_numeric(value) and not (isinstance(value, Member | Number) and is_repr and class_of(value)):
        cx.cache.kinds.rely_on(value)
        _formatted(0.0 if is_real(value) else 0, spec, span)
        return [(Constant(value.code) if isinstance(value, Member) else value, spec)]
    if isinstance(value, Number) and (enum := class_of(value)) and enum.is_enum:
        value = enums.as_choice(cx, value, enum, span)
    if isinstance(value, Choice):
        sorts = {describe(option) if is_numeric(option) else "" for option in options_of(value)}
        if len(sorts) == 1 and "" not in sorts and isinstance(number := collapse(cx, value, span), Number):
            return pieces_of(cx, number, span, spec)
        texts = distribute(
            cx, [value], span, lambda each: make(cx, pieces_of(cx, each, span, spec, is_repr), span)
        )
        return [(texts, "")] if isinstance(texts, Choice) else pieces_of(cx, texts, span)
    pieces = _unformatted(cx, value, span, is_repr)
    if not spec:
        return pieces
    if (whole := string_of(make(cx, pieces, span))) is None:
        raise error_at(
            span, f"{describe(value)} with numbers in it cannot have a format", "format each number"
        )
    return [_words(_formatted(whole, spec, span))]


def join(
    cx: Context, separator: Value, items: Iterable[Value], span: Span, is_repr: bool = False
) -> list[Piece]:
    between = pieces_of(cx, separator, span)
    return [piece for item in items for piece in (*between, *pieces_of(cx, item, span, is_repr=is_repr))][
        len(between) :
    ]


def percent(cx: Context, template: str, given: Value, span: Span) -> Value:
    values = list(given.items if isinstance(given, Items) else [given])[::-1]
    literal, *rest = _PERCENT.split(template)
    pieces = [_words(literal)]
    for flags, size, kind, literal in zip(*[iter(rest)] * 4, strict=True):
        if kind == "%":
            pieces.append(_words("%"))
        elif not values or not kind or kind not in "diufeEgGxXosr":
            raise error_at(
                span, f"'%{flags}{size}{kind}' has no value, or is not supported", "use an f-string"
            )
        else:
            value, align = values.pop(), "<" if "-" in flags else ">" * bool(size and kind in "sr")
            spec = (
                align
                + "".join(flag for flag in "+ #0" if flag in flags and (flag != "0" or not align))
                + size
            )
            if kind in "diu":
                value = cx.call(Builtin("int"), [value], span)
            pieces += pieces_of(cx, value, span, spec + kind.strip("diusr"), kind == "r")
        pieces.append(_words(literal))
    if values:
        raise error_at(span, "there are more values than the string has places for", "use an f-string")
    return make(cx, pieces, span)


def fill_fields(cx: Context, template: str, values: Mapping[str, Value], span: Span) -> Value:
    """`str.format`. Positional values are named by their numbers."""
    pieces, automatic = [], 0
    try:
        fields = list(string.Formatter().parse(template))
    except ValueError as error:
        raise error_at(span, f"this format is wrong: {error}", "use an f-string") from None
    for literal, name, spec, conversion in fields:
        pieces.append(_words(literal))
        if name is not None:
            name, automatic = name or str(automatic), automatic + (not name)
            if name not in values:
                raise error_at(span, f"format() has no value for '{{{name}}}'", "use an f-string")
            pieces += pieces_of(cx, values[name], span, spec or "", conversion in ("r", "a"))
    return make(cx, pieces, span)


def _unformatted(cx: Context, value: Value, span: Span, is_repr: bool) -> list[Piece]:
    for name in ("__repr__",) if is_repr else ("__str__", "__repr__"):
        if (own := methods.call_special(cx, value, name, span)) is not None:
            return pieces_of(cx, own, span)
    if (words := string_of(value)) is not None and is_repr:
        return [_words(repr(words))]
    match value:
        case Constant(constant):
            return [_words(str(constant))]
        case Text():
            quote = [_words("'")] * is_repr
            return [*quote, *zip(value.pieces, value.specs, strict=True), *quote]
        case Member(enum, name):
            inner = pieces_of(cx, value.value, span, is_repr=True)
            return (
                [_words(f"<{enum.name}.{name}: "), *inner, _words(">")]
                if is_repr
                else [_words(f"{enum.name}.{name}")]
            )
        case ArrayList() if (sequences.known_length(cx, value, span) or LONGEST) > _LONGEST_SPELT_OUT:
            return [(value, "")]
    if (cls := class_of(value)) and cls.layout:
        shown = (each.name for each in cls.layout.fields if each.is_shown)
        fields = (
            make(
                cx,
                [
                    _words(f"{name}="),
                    *pieces_of(cx, records.field_of(cx, value, name, span), span, is_repr=True),
                ],
                span,
            )
            for name in shown
        )
        return [_words(f"{cls.name}("), *join(cx, Constant(", "), fields, span), _words(")")]
    if isinstance(value, Items | List):
        items = sequences.items_of(cx, value, span)
        opening, closing = ("[", "]") if isinstance(value, List) else ("(", ",)" if len(items) == 1 else ")")
        return [_words(opening), *join(cx, Constant(", "), items, span, is_repr=True), _words(closing)]
    hint = "give its class a __str__" if cls and not reading_of(value) else hint_for_number(value)
    raise error_at(span, f"{describe(value)} cannot be printed", hint)


def _formatted(value: object, spec: str, span: Span) -> str:
    if any(int(number) > LONGEST for number in re.findall(r"\d+", spec)):
        raise too_long(span)
    try:
        return format(value, spec)
    except ValueError:
        sort = (
            "a string"
            if isinstance(value, str)
            else "a float"
            if isinstance(value, float)
            else "a whole number"
        )
        raise error_at(
            span, f"the format '{spec}' does not suit {sort}", "use one such as '4' or '.1f'"
        ) from None


def _words(text: str) -> Piece:
    return Constant(text), ""


def _is_string(value: Value) -> bool:
    return isinstance(value, Constant) and isinstance(value.value, str)
