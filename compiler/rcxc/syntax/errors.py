"""Errors of the tokenizer, parser and node builders, which do not know the file's name."""

import ast
from typing import TYPE_CHECKING

from rcxc.diagnostics import Diagnostic, Source, Span

if TYPE_CHECKING:
    from rcxc.syntax.tokens import Token

    Located = Token | ast.expr | ast.arg | ast.pattern


class ParseError(Exception):
    """A fault in the text. With no place, it covers the whole token or rule that was being read."""

    def __init__(self, message: str, hint: str = "", place: "Located | None" = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.place = place

    def diagnostic(self, source: Source) -> Diagnostic:
        place = self.place
        assert place is not None
        end = (
            place.end_col_offset if place.end_lineno == place.lineno else len(source.lines[place.lineno - 1])
        )
        return Diagnostic(Span(source, place.lineno, place.col_offset, end or 0), self.message, self.hint)


class ParseLimitError(ParseError):
    """The text is past a stated limit, so the rest of it is not read."""
