"""The methods of strings. On constants CPython computes them; `join` and `format` may also take numbers."""

from functools import partial
from typing import Any

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.evaluate import lists, sequences, text
from rcxc.frontend.evaluate.arguments import Arguments
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import stabilise, string_of
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.values import Constant, Items, Value

_SIZED = ("center", "ljust", "rjust", "zfill", "expandtabs")


def call(cx: Context, name: str, receiver: Value, arguments: Arguments, span: Span) -> Value:
    words, given = string_of(receiver), arguments.positional
    if name == "join" and len(given) == 1:
        items = sequences.items_of(cx, given[0], span)
        if not all(map(text.is_text, items)):
            raise error_at(span, "join() needs strings", "put str() round each number")
        return text.make(cx, text.join(cx, receiver, items, span), span)
    if name == "format" and words is not None:
        values = {str(place): value for place, value in enumerate(given)} | arguments.keywords
        return text.fill_fields(
            cx, words, {key: stabilise(cx, value, span) for key, value in values.items()}, span
        )
    return distribute(cx, given, span, partial(_fold, cx, name, words, arguments.keywords, span))


def _fold(
    cx: Context, name: str, words: str | None, keywords: dict[str, Value], span: Span, *given: Value
) -> Value:
    def plain(value: Value) -> Any:
        if isinstance(value, Items):
            return tuple(map(plain, value.items))
        if not isinstance(value, Constant) and string_of(value) is None:
            raise not_static(span, f"{name}() works only on constants", advice.NO_NEW_TEXT)
        return value.value if isinstance(value, Constant) else string_of(value)

    if words is None:
        raise not_static(span, f"{name}() works only on constants", advice.NO_NEW_TEXT)
    values = [plain(value) for value in given]
    size = values[0] if name in _SIZED and values and isinstance(values[0], int) else len(words)
    if size * (len(str(values[-1])) if name == "replace" and values else 1) > text.LONGEST * 10:
        raise text.too_long(span)
    try:
        result = getattr(words, name)(*values, **{key: plain(value) for key, value in keywords.items()})
    except (TypeError, ValueError, LookupError) as error:
        raise error_at(span, f"{name}() fails here: {error}", "check its arguments") from None
    if isinstance(result, list | tuple):
        items = [Constant(item) for item in result]
        return lists.make(cx, items, span, is_table=True) if isinstance(result, list) else Items(tuple(items))
    if not isinstance(result, str | int):
        raise error_at(span, f"{name}() is not supported on the brick", "use ord() for a character's code")
    return text.make(cx, [(Constant(result), "")], span) if isinstance(result, str) else Constant(result)
