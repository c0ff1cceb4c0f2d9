"""Marks the tokens whose meaning depends on more of the line than an LALR(1) parser can see."""

from rcxc.syntax.tokens import BRACKET_STEPS, DEDENT, INDENT, LAYOUT, NAME, NEWLINE, NUMBER, STRING, Token

MATCH, CASE, TYPE, WITH_BRACKET = "_MATCH", "_CASE", "_TYPE", "_WITH_BRACKET"


def mark_soft_keywords(tokens: list[Token]) -> None:
    in_match = [False]  # For each open block: whether it holds the cases of a `match`.
    line_start = 0
    for index, token in enumerate(tokens):
        kind = token.kind
        if kind == INDENT:
            in_match.append(tokens[line_start].kind == MATCH)
        elif kind == DEDENT:
            in_match.pop()
        elif kind != NEWLINE and (index == 0 or tokens[index - 1].kind in LAYOUT):
            line_start = index
            if token.text == "case" and in_match[-1]:
                tokens[index] = token._replace(kind=CASE)
            elif token.text == "match" and _opens_match(tokens, index):
                tokens[index] = token._replace(kind=MATCH)
        if token.text == "type" and tokens[index + 1].kind == NAME:
            tokens[index] = token._replace(kind=TYPE)
        elif kind == '"with"' and tokens[index + 1].text == "(" and _holds_with_items(tokens, index + 1):
            tokens[index + 1] = tokens[index + 1]._replace(kind=WITH_BRACKET)


def _opens_match(tokens: list[Token], start: int) -> bool:
    """No other line that starts with a name can end in a colon, or go on with a second value."""
    end = start
    while tokens[end].kind != NEWLINE and end < len(tokens) - 1:
        end += 1
    return tokens[end - 1].text == ":" or tokens[start + 1].kind in (NAME, NUMBER, STRING)


def _holds_with_items(tokens: list[Token], start: int) -> bool:
    """Whether a bracket after `with` surrounds all the items, and is not a part of the first."""
    depth = open_lambdas = 0
    for index in range(start, len(tokens) - 1):
        text = tokens[index].text
        depth += BRACKET_STEPS.get(text, 0)
        if depth == 0:
            return index > start + 1 and tokens[index + 1].text == ":"
        if text == "with":
            break
        if depth == 1:
            open_lambdas += (text == "lambda") - (text == ":")
            is_starred = text == "*" and tokens[index - 1].text in ("(", ",") and not open_lambdas
            if is_starred or text in ("for", "yield", ":="):
                break
    return False
