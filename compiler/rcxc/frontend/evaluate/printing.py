"""`print`. `rcxc.output` says what is logged."""

from contextlib import nullcontext

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate import library, text
from rcxc.frontend.evaluate.branches import choose
from rcxc.frontend.evaluate.numbers import (
    collapse,
    expr_of,
    is_numeric,
    is_real,
    numeric,
    stabilise,
    string_of,
    without_none,
)
from rcxc.frontend.evaluate.text import Piece
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.shapes import as_number
from rcxc.frontend.state.values import NONE, ArrayList, Choice, Constant, Number, Scalar, Value, options_of
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect
from rcxc.output import END_OF_VALUE, Field, Fixed, Format, Line, Variable

PRINTER = "print"  # The lock that keeps the lines of two tasks apart.


def print_(
    cx: Context, span: Span, *values: Value, sep: Value = NONE, end: Value = NONE, flush: Value = NONE
) -> None:
    if len(values) == 1 and end in (NONE, Constant("\n")):
        lone = values[0]
        if (
            isinstance(lone, Choice)
            and all(map(is_numeric, options_of(lone)))
            and not any(map(is_real, lone.options))
        ):
            lone = collapse(cx, lone, span)
        elif isinstance(lone, Choice) and any(
            getattr(option, "origin", None) for option in lone.options if option == NONE
        ):
            without_none(cx, lone, span)  # Which reports the forgotten `return`.
        if is_numeric(lone) and not is_real(lone):
            return _emit(cx, [(Number(expr_of(cx, lone, span)), ""), (Constant("\n"), "")], span)
    stable = [stabilise(cx, value, span) for value in values]
    pieces = text.join(cx, Constant(" ") if sep == NONE else sep, stable, span)
    _emit(
        cx,
        [*pieces, *text.pieces_of(cx, Constant("\n") if end == NONE else end, span)],
        span,
        is_stable=False,
    )


def log_variable(cx: Context, variable: Variable, pieces: list[Piece], span: Span) -> None:
    pieces = [(stabilise(cx, value, span), spec) for value, spec in pieces]
    with library.locked(cx, PRINTER, span):
        if any(isinstance(value, ArrayList | Choice) for value, _ in pieces):
            _begin(cx, (variable,), span)
            _emit_parts(cx, pieces, span)
            _begin(cx, (END_OF_VALUE,), span)
        else:
            _log(cx, pieces, span, variable)


def log_line(cx: Context, line: Line, span: Span) -> None:
    with library.locked(cx, PRINTER, span) if cx.inputs.capabilities.is_preemptive else nullcontext():
        _begin(cx, (line,), span)


def _begin(cx: Context, form: Format, span: Span) -> None:
    """Log the number of a format. The values for its fields must follow."""
    number = cx.cache.formats.setdefault(form, len(cx.cache.formats))
    cx.emit(ir.Do(Effect.BEGIN_PRINT, (ir.Const(number),), span))


def _emit(cx: Context, pieces: list[Piece], span: Span, is_stable: bool = True) -> None:
    if not is_stable:
        pieces = [(stabilise(cx, value, span), spec) for value, spec in pieces]
    # The library prints only the items of a long list, for a print that has the lock already.
    lock = nullcontext() if cx.file.name in library.MODULES else library.locked(cx, PRINTER, span)
    with lock, cx.state.override(is_printing=True):
        _emit_parts(cx, pieces, span)


def _emit_parts(cx: Context, pieces: list[Piece], span: Span) -> None:
    """A long list, or a choice with numbers in it, splits the print into several."""
    start = 0
    for place, (value, _) in enumerate(pieces):
        if isinstance(value, ArrayList) or (isinstance(value, Choice) and not _is_among_words(value)):
            _log(cx, pieces[start:place], span)
            start = place + 1
            if isinstance(value, ArrayList):
                cx.cache.prints_in_loops = True
                library.call_in(cx, library.LISTS, "_print", span, value)
            else:
                choose(
                    cx, value, span, lambda option: _emit_parts(cx, text.pieces_of(cx, option, span), span)
                )
    _log(cx, pieces[start:], span)


def _is_among_words(choice: Choice) -> bool:
    return all(isinstance(option, Constant) for option in choice.options)


def _log(cx: Context, pieces: list[Piece], span: Span, variable: Variable | None = None) -> None:
    form: list[str | Field | Fixed | Variable] = []
    logged: list[ir.Expr] = []
    shown: tuple[Value, int | None] | None = None  # The last number, and its place among those logged.
    for value, spec in pieces:
        if isinstance(value, Choice):
            form.append(Field(texts=tuple(enumerate(string_of(option) or "" for option in value.options))))
            logged.append(expr_of(cx, value.selector, span))
        elif (words := string_of(value)) is not None:
            form.append((str(form.pop()) if form and isinstance(form[-1], str) else "") + words)
        elif number := as_number(cx, value):
            form.append(Field(spec, number.kind is Scalar.BOOL))
            shown = value, len(logged)
            logged.append(number.expr)
        else:
            form.append(Fixed(_constant(value), spec))
            shown = value, None
    if variable:
        form = [variable, *form, END_OF_VALUE]
    if not any(form):
        return
    _begin(cx, tuple(piece for piece in form if piece != ""), span)
    shown = None if cx.state.is_tracing else shown
    for place, expr in enumerate(logged):
        is_shown = shown is not None and shown[1] == place and not is_real(shown[0])
        cx.emit(ir.Do(Effect.PRINT if is_shown else Effect.LOG, (expr,), span))
    if shown and is_real(shown[0]):
        library.call_in(cx, library.FLOATS, "_show", span, shown[0])


def _constant(value: Value) -> int | float:
    number = numeric(value)
    assert number is not None
    return number
