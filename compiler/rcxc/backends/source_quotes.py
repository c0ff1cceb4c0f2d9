"""Python lines as they are quoted in generated text."""

from pathlib import PurePath

from rcxc.diagnostics import Span, printable

WIDTH = 90


def one_line(text: str) -> str:
    """A user's text, with nothing in it that could end a comment or carry it on to the next line."""
    text = printable(text).strip()
    return (text if len(text) <= WIDTH else text[: WIDTH - 3] + "...").rstrip("\\ ")


def quote(span: Span, whole_program: Span) -> str:
    if span is whole_program:
        return "(added by rcxpy)"
    return f"{one_line(PurePath(span.source.name).name)}:{span.line}  {one_line(span.text)}".rstrip()
