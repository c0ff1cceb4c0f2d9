"""The tokens around a syntax error, for mistakes.py to examine."""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

from rcxc.syntax.tables import END
from rcxc.syntax.tokens import BRACKET_STEPS, LAYOUT, NEWLINE, Token


class ErrorContext:
    """The token that stopped the parser, and the statement's line around it."""

    def __init__(self, tokens: list[Token], index: int, would_accept: Callable[[str], bool]) -> None:
        self.tokens = tokens
        self.index = index
        self.would_accept = would_accept
        self.token = tokens[index]
        self.previous = tokens[index - 1] if index else self.token._replace(kind=NEWLINE, text="")
        self.start = self.line_start(index)
        self.end = next((i for i in range(index, len(tokens)) if tokens[i].kind == NEWLINE), len(tokens) - 1)
        self.first = tokens[self.start]
        self.words = [token.text for token in tokens[self.start : self.end]]
        self.position = index - self.start

    def line_start(self, index: int) -> int:
        while index and self.tokens[index - 1].kind not in LAYOUT:
            index -= 1
        return index

    @cached_property
    def bracket(self) -> int | None:
        """The index of the innermost bracket that is open."""
        depth = 0
        for index in reversed(range(self.start, self.index)):
            depth += BRACKET_STEPS.get(self.tokens[index].text, 0)
            if depth > 0:
                return index
        return None

    def has_passed_colon(self) -> bool:
        """A colon in brackets, as in a parameter's annotation, opens no block."""
        before = self.words[: self.position]
        depths = accumulate(BRACKET_STEPS.get(word, 0) for word in before)
        return any(word == ":" and depth == 0 for word, depth in zip(before, depths, strict=True))

    def closes_bracket(self) -> bool:
        """Whether the rest of the file closes all the brackets that are open, as far as it can be read."""
        return self.tokens[self.end].kind != END
