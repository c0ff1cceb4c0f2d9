"""Parses Kodu text, and says which tiles could stand where one does not fit."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rcxc.diagnostics import CompileError, Diagnostic, Source, Span, did_you_mean
from rcxc.syntax.limits import MAX_SYNTAX_ERRORS

GRAMMAR = Path(__file__).with_name("kodu.lark")
END = "$END"
DOUBLE_QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb'
SINGLE_QUOTES = "'\u2018\u2019\u201a"
TILE = re.compile(
    rf"""\#.*
    | (?P<TEXT>[{DOUBLE_QUOTES}][^{DOUBLE_QUOTES}]*[{DOUBLE_QUOTES}]
        | [{SINGLE_QUOTES}](?:[^{SINGLE_QUOTES}]|[{SINGLE_QUOTES}](?=\w))*[{SINGLE_QUOTES}])
    | (?P<UNCLOSED>[{DOUBLE_QUOTES}{SINGLE_QUOTES}].*)
    | (?P<NUMBER>-?[0-9]*\.?[0-9]+)
    | (?P<WORD>[^\W\d]+|\S)""",
    re.VERBOSE,
)
STRUCTURE = {"page": "PAGE", "when": "WHEN", "do": "DO", ":": "':'"}
PLACEHOLDERS = {"NUMBER": "a number", "TEXT": '"text" in quotes'}
NEXT_RULE = ("WHEN", "PAGE", "COLON")

# Tiles of Kodu that this body cannot carry out.
IMPOSSIBLE = {
    tile: reason
    for tiles, reason in {
        "far": "its light sensors see only the floor right under them",
        "north south east west northeast northwest southeast southwest": "it has no compass",
        "hear": "it has no microphone",
        "jump shoot launch eat": "it has only wheels, a gripper and a speaker",
    }.items()
    for tile in tiles.split()
}

# Words that people try, where the rules have another way.
ADVICE = {
    "always": "leave the WHEN empty for a rule that always runs;",
    "and": "put the second part in a rule below this one, indented with ':';",
    "or": "write one rule for each case;",
    "stop": "the wheels stop whenever no rule moves them;",
}


@cache
def _grammar() -> Lark:
    text = GRAMMAR.read_text("utf-8")
    return Lark(
        text, start="program", parser="lalr", lexer="basic", keep_all_tokens=True, maybe_placeholders=False
    )


@cache
def _terminals() -> dict[str, str]:
    """lark's name for each tile, in the grammar's order."""
    return {terminal.pattern.value: terminal.name for terminal in _grammar().terminals}


def span_of(source: Source, first: Token, last: Token | None = None) -> Span:
    """From the first tile to the last, or to the end of the first one's line."""
    assert first.line is not None and first.column is not None
    last = last or first
    end = last.end_column if last.line == first.line else len(source.lines[first.line - 1])
    return Span(source, first.line, first.column, end or 0)


def read_program(source: Source) -> Tree[Token]:
    """The tree holds every tile, spelt as in the grammar."""
    parser = _grammar().parse_interactive()
    diagnostics: list[Diagnostic] = []
    rule: list[Token] = []  # The tiles since the last WHEN or PAGE.
    is_skipping = False
    for token in _tiles(source):
        starts_rule = token.type in ("WHEN", "PAGE")
        if is_skipping:
            if not starts_rule:
                continue
            parser, is_skipping = _parser_on_a_page(), False  # Only to find more faults.
        try:
            tree: Tree[Token] = parser.feed_token(token)
        except UnexpectedToken:
            diagnostics.append(_explain(source, rule, token))
            is_skipping = True
            if not rule or len(diagnostics) == MAX_SYNTAX_ERRORS:
                break
        if starts_rule:
            rule = []
        rule.append(token)
    if diagnostics:
        raise CompileError(*diagnostics)
    return tree


def _parser_on_a_page() -> InteractiveParser:
    parser = _grammar().parse_interactive()
    parser.feed_token(Token("PAGE", "page"))
    parser.feed_token(Token("NUMBER", "1"))
    return parser


def _accepted_after(rule: list[Token]) -> set[str]:
    """Found by reading again, because an LALR parser may close optional parts before it sees a fault."""
    parser = _parser_on_a_page()
    for token in rule:
        parser.feed_token(token)
    accepted: set[str] = parser.accepts()  # type: ignore[no-untyped-call]
    return accepted


def _tiles(source: Source) -> Iterator[Token]:
    terminals = _terminals()
    for number, line in enumerate(source.lines, start=1):
        for found in TILE.finditer(line):
            kind, text = found.lastgroup, found[0]
            if kind == "WORD":
                text = unicodedata.normalize("NFKC", text).lower()
                if text not in terminals and text.removesuffix("s") in terminals:
                    text = text.removesuffix("s")
                kind = terminals.get(text, kind)
            if kind and unicodedata.category(found[0][0]) != "Cf":  # Invisible marks come with pasted text.
                yield Token(kind, text, line=number, column=found.start(), end_column=found.end())
    yield Token(END, "", line=1, column=0, end_column=0)


def _explain(source: Source, rule: list[Token], token: Token) -> Diagnostic:
    span = span_of(source, token)
    if not rule:
        return Diagnostic(span, "a Kodu program starts with a page", "write 'PAGE 1', and then its rules")
    if token.type == "UNCLOSED":
        return Diagnostic(span, "this text is never closed", "add a quotation mark where it ends")
    accepted = _accepted_after(rule)
    tiles = [tile for tile, name in _terminals().items() if name in accepted]
    shown = [STRUCTURE.get(tile, tile) for tile in sorted(tiles, key=lambda tile: tile in STRUCTURE)]
    shown = [text for name, text in PLACEHOLDERS.items() if name in accepted] + shown
    hint = f"these can stand here: {', '.join(shown)}"
    if token.type in (*NEXT_RULE, END) or (token.type == "DO" and "WHEN" not in accepted):
        before = span_of(source, rule[-1])
        missing = "DO is" if "DO" in accepted else "something is"
        return Diagnostic(before, f"{missing} missing after {_as_typed(before)}", hint)
    if reason := IMPOSSIBLE.get(token.value):
        return Diagnostic(span, f"this robot cannot use {_as_typed(span)}: {reason}", hint)
    # `switch` for `switch_to_page`, or `score` for `scored`.
    meant = next((tile for tile in tiles if token.value in (tile.partition("_")[0], tile[:-1])), "")
    if token.type == "WORD":
        message = f"there is no tile {_as_typed(span)}"
    else:
        message = f"{_as_typed(span)} cannot stand here"
    suggestion = ADVICE.get(token.value) or (meant and f"did you mean '{STRUCTURE.get(meant, meant)}'?")
    if not suggestion and token.type == "WORD":
        suggestion = did_you_mean(token.value[:40], [STRUCTURE.get(t, t) for t in tiles])
    return Diagnostic(span, message, f"{suggestion} {hint}".strip())


def _as_typed(span: Span) -> str:
    return repr(span.text[span.column : span.end_column][:40])
