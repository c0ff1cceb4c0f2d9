"""Splits a program into the tokens of python.lark, as CPython's tokenizer would."""

import keyword
import re
import unicodedata
from typing import NamedTuple

from rcxc.syntax.errors import ParseError, ParseLimitError
from rcxc.syntax.limits import MAX_BLOCK_DEPTH, MAX_BRACKET_DEPTH, MAX_TOKENS
from rcxc.syntax.literals import OPENING, string_end
from rcxc.syntax.tables import END

NAME, NUMBER, STRING = "NAME", "NUMBER", "STRING"
NEWLINE, INDENT, DEDENT = "_NEWLINE", "_INDENT", "_DEDENT"
LAYOUT = frozenset({NEWLINE, INDENT, DEDENT})
# No rule takes these three, so the parser stops there, unless it finds an earlier fault.
STRAY = "STRAY"  # A character that means nothing in Python.
BAD_NUMBER = "BAD_NUMBER"
UNREADABLE = "UNREADABLE"  # The last token, if the tokenizer had to give up.

CLOSERS = {"(": ")", "[": "]", "{": "}"}
BRACKET_STEPS = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSERS.values(), -1)
KEYWORDS = {word: f'"{word}"' for word in keyword.kwlist}
TAB_WIDTH = 8

_DIGITS = r"[0-9](?:_?[0-9])*"
_WORD = r"[^\x00-/:-@\[-^`{-\x7f]+"  # Letters, digits, `_` and all that is not ASCII.
TOKEN = re.compile(
    rf"""[ \t\f]*(?:
      (?P<string>{OPENING})
    | (?P<number>0[xX](?:_?[0-9a-fA-F])+ | 0[bB](?:_?[01])+ | 0[oO](?:_?[0-7])+
        | (?:{_DIGITS}(?:\.(?:{_DIGITS})?)? | \.{_DIGITS}) (?:[eE][-+]?{_DIGITS})? [jJ]?)
    | (?P<word>{_WORD})
    | (?P<operator>\.\.\. | -> | != | (?:\*\*|//|<<|>>|[-+*/%@&|^<>=:])=? | [][(){{}},;.~])
    | (?P<newline>(?:\#.*)?\n)
    | (?P<continuation>\\\n(?!\Z))
    | (?P<stray>.)
    )""",
    re.VERBOSE,
)
# CPython still reads `1if x else 2`, but takes `0or` for the start of an octal number.
NUMBER_TAIL = re.compile(r"(?!and|else|for|i[fns]|not|or)\w+|(?<=\b0)(?<!\.0)or\w*", re.ASCII)
INDENTATION = re.compile(r"(?:[ \t\f]|\\\n(?!\Z))*")


class Token(NamedTuple):
    """Its position has the fields of an `ast` node, but columns count characters."""

    kind: str
    text: str
    lineno: int
    col_offset: int
    end_lineno: int
    end_col_offset: int


class Tokenizer:
    """`tokens` ends with END, or with UNREADABLE, and then `error` says why."""

    def __init__(self, text: str) -> None:
        self.tokens: list[Token] = []
        self.error: ParseError | None = None
        self._text = text if text.endswith("\n") else text + "\n"
        self._line = 1
        self._line_start = 0
        self._indents = [(0, 0)]
        try:
            self._read_all()
        except ParseError as error:
            self.error = error
            self._add_layout(UNREADABLE)

    def _read_all(self) -> None:
        text, position = self._text, 0
        while position < len(text):
            indent = INDENTATION.match(text, position)
            assert indent is not None
            self._pass_lines(position, indent.end())
            position = indent.end()
            if text[position] in "#\n":
                position = self._line_start = text.index("\n", position) + 1
                self._line += 1
            else:
                self._indent_to(indent[0], position - self._line_start)
                position = self._read_statement_line(position)
        if self.tokens and self.tokens[-1].kind == NEWLINE:
            for _ in self._indents[1:]:
                self._add_layout(DEDENT)
        self._add_layout(END)

    def _read_statement_line(self, position: int) -> int:
        """Read up to a line end that is outside all brackets, and return the offset after it."""
        text, tokens, depth = self._text, self.tokens, 0
        while found := TOKEN.match(text, position):
            group = found.lastgroup or ""
            start, position = found.span(group)
            word, line, column = found[group], self._line, start - self._line_start
            if group == "word":
                kind = KEYWORDS.get(word, NAME)
                if not word.isascii():
                    kind, word, length = _non_ascii_word(word)
                    if kind == STRAY:  # The line is wrong anyway, so the rest of the word is not read again.
                        tokens.append(self._here(column, column + 1)._replace(kind=kind, text=word))
                        continue
                    position = start + length
            elif group == "operator":
                kind = f'"{word}"'
                if word in BRACKET_STEPS:
                    depth = max(0, depth + BRACKET_STEPS[word])
                    if depth > MAX_BRACKET_DEPTH:
                        raise ParseLimitError(
                            f"brackets are nested too deeply: the limit is {MAX_BRACKET_DEPTH} levels",
                            "give the inner parts names of their own",
                            self._here(column, column + 1),
                        )
            elif group == "number":
                kind = NUMBER
                if tail := NUMBER_TAIL.match(text, position):
                    kind, word, position = BAD_NUMBER, word + tail[0], tail.end()
            elif group == "string":
                position = self._read_string(start, word)
                kind, word = STRING, text[start:position]
            elif group == "stray":
                kind = STRAY
            else:
                self._line, self._line_start = line + 1, position
                if group == "newline" and not depth:
                    self._add_layout(NEWLINE)
                    break
                continue
            tokens.append(Token(kind, word, line, column, self._line, position - self._line_start))
            if len(tokens) > MAX_TOKENS:
                raise ParseLimitError(
                    f"this file is too long: the limit is {MAX_TOKENS:,} words, numbers and signs",
                    "no brick has room for so much; make the program and its tables shorter",
                    tokens[-1],
                )
        return position

    def _read_string(self, start: int, opening: str) -> int:
        try:
            end = string_end(self._text, start + len(opening), opening)
        except ParseError as error:
            column = start - self._line_start
            error.place = self._here(column, self._text.index("\n", start) - self._line_start)
            raise
        self._pass_lines(start, end)
        return end

    def _indent_to(self, indent: str, column: int) -> None:
        """Open or close blocks. The indentation must compare alike whether a tab is eight spaces or one."""
        indents = self._indents
        wide, narrow = _measure(indent)
        if wide > indents[-1][0] and narrow > indents[-1][1]:
            if len(indents) > MAX_BLOCK_DEPTH:
                raise ParseLimitError(
                    f"blocks are nested too deeply: the limit is {MAX_BLOCK_DEPTH} levels",
                    "move the inner blocks into functions",
                    self._here(column, column + 1),
                )
            indents.append((wide, narrow))
            self.tokens.append(self._here(0, column)._replace(kind=INDENT))
        elif (wide, narrow) in indents:
            while indents[-1][0] > wide:
                indents.pop()
                self._add_layout(DEDENT)
        elif wide != narrow or indents[-1][0] != indents[-1][1]:
            only_tabs = all(w == n * TAB_WIDTH for w, n in [*indents, (wide, narrow)])
            raise ParseError(
                "this line's indentation matches no block above it"
                if only_tabs
                else "tabs and spaces are mixed in the indentation of this block",
                "indent the whole file in one way, best with four spaces for each level",
                self._here(0, column),
            )
        else:
            *others, innermost = (str(width) for width, _ in indents)
            raise ParseError(
                "this line's indentation matches no block above it",
                f"it is indented by {wide}; make that {', '.join(others)} or {innermost} spaces",
                self._here(column, column + 1),
            )

    def _pass_lines(self, start: int, end: int) -> None:
        if count := self._text.count("\n", start, end):
            self._line += count
            self._line_start = self._text.rindex("\n", start, end) + 1

    def _here(self, column: int, end_column: int) -> Token:
        return Token(UNREADABLE, "", self._line, column, self._line, end_column)

    def _add_layout(self, kind: str) -> None:
        """Place it at the end of the previous token: where a node ends, or something is missing."""
        line, column = self.tokens[-1][-2:] if self.tokens else (1, 0)
        self.tokens.append(Token(kind, "", line, column, line, column))


def _measure(indent: str) -> tuple[int, int]:
    """An indentation's width with wide tabs and with narrow ones. A form feed starts it afresh."""
    if not indent.strip(" "):
        return len(indent), len(indent)
    *continued, last = (part.rpartition("\f")[2] for part in indent.split("\\\n"))
    for part in filter(None, continued):
        width = len(part.expandtabs(TAB_WIDTH))
        return width, width
    return len(last.expandtabs(TAB_WIDTH)), len(last)


def _non_ascii_word(word: str) -> tuple[str, str, int]:
    """The kind, text and length of the first token in a word that is not all ASCII."""
    if not word[0].isidentifier():
        return STRAY, word[0], 1
    length = next((index for index, c in enumerate(word) if not f"_{c}".isidentifier()), len(word))
    return KEYWORDS.get(word[:length], NAME), unicodedata.normalize("NFKC", word[:length]), length
