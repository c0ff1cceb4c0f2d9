"""Places in a program's source, and messages that point at them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rcxc.errors import UserError

EXCERPT_WIDTH = 120
LONGEST_SUGGESTION = 60  # Comparing two spellings takes up to the cube of their length.


@dataclass(frozen=True)
class Source:
    """A decoded file. `name` is the path as the user wrote it, and lines end in a bare newline."""

    name: str
    text: str = field(repr=False)
    lines: tuple[str, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "lines", tuple(self.text.split("\n")))


class Span(NamedTuple):
    """Part of one line. Lines count from 1; columns count characters from 0, and the end is exclusive."""

    source: Source
    line: int
    column: int = 0
    end_column: int = 0

    @property
    def text(self) -> str:
        """The whole line."""
        lines = self.source.lines
        return lines[self.line - 1] if 0 < self.line <= len(lines) else ""

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column + 1}"


@dataclass(frozen=True)
class Diagnostic:
    span: Span
    message: str
    hint: str = ""
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        lines = [f"{self.span}: {self.severity}: {self.message}", *_excerpt(self.span)]
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return "\n".join(lines)


class CompileError(UserError):
    """One or more faults in a robot program."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(diagnostics[0].message, diagnostics[0].hint)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def error_at(span: Span, message: str, hint: str = "") -> CompileError:
    return CompileError(Diagnostic(span, message, hint))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """A hint that names the nearest spelling, or nothing if none is near."""
    from difflib import get_close_matches

    if len(word) > LONGEST_SUGGESTION:
        return ""
    by_lower_case = {candidate.lower(): candidate for candidate in candidates if candidate != word}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1)
    return f"did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""


def _excerpt(span: Span) -> list[str]:
    if not span.text.strip():
        return []
    first = max(0, span.column - EXCERPT_WIDTH // 2) if len(span.text) > EXCERPT_WIDTH else 0
    # Control characters would move the caret, or the terminal's cursor.
    shown = printable(span.text[first : first + EXCERPT_WIDTH])
    start = span.column - first
    carets = "^" * max(1, min(span.end_column - first, len(shown)) - start)
    number = f"{span.line:5}"
    return [f"{number} | {shown.rstrip()}", f"{' ' * len(number)} | {' ' * start}{carets}"]
