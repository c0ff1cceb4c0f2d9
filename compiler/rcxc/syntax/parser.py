"""Runs the LALR tables over the tokens, and builds each node as its rule is reduced.

The loop is ours, not lark's, because it also gives every node its exact place and keeps count of the tree's
depth, and because it starts without importing lark. It does not recurse, however the input is nested.
"""

import ast
import re
from functools import cached_property
from typing import Any

from rcxc.diagnostics import CompileError, Diagnostic, Source
from rcxc.syntax import fstrings
from rcxc.syntax.error_context import ErrorContext
from rcxc.syntax.errors import ParseError, ParseLimitError
from rcxc.syntax.limits import MAX_SYNTAX_ERRORS, MAX_TREE_DEPTH
from rcxc.syntax.nodes import BUILDERS
from rcxc.syntax.soft_keywords import CASE, mark_soft_keywords
from rcxc.syntax.tables import END, Rule, load_tables
from rcxc.syntax.tokens import DEDENT, INDENT, LAYOUT, UNREADABLE, Token, Tokenizer

# What belongs to a statement on an earlier line.
CONTINUATIONS = frozenset({INDENT, DEDENT, CASE, '"elif"', '"else"', '"except"', '"finally"'})
_F_STRING = re.compile(r"""[fF][rR]?['"]""")


def parse(source: Source, depth: int = 0) -> ast.Module:
    """The tree that `ast.parse` gives, but columns count characters. `depth` counts enclosing f-strings."""
    tokenizer = Tokenizer(source.text)
    tokens = tokenizer.tokens
    mark_soft_keywords(tokens)
    diagnostics: list[Diagnostic] = []
    start = 0
    # After a fault, parsing starts afresh on the next line, only to find more faults.
    while start < len(tokens) and len(diagnostics) < MAX_SYNTAX_ERRORS:
        parser = Parser(tokens, start)
        try:
            module = parser.run()
        except ParseError as raised:
            error, start = raised, parser.line_after_fault()
        else:
            if module is not None:
                if not diagnostics:
                    if _F_STRING.search(source.text):
                        _read_f_strings(module, source, depth)
                    return module
                break
            start = parser.line_after_fault()
            if diagnostics and parser.is_at_continuation():
                continue
            error = _explain(parser, tokenizer)
        diagnostics.append(error.diagnostic(source))
        if isinstance(error, ParseLimitError):
            break
    raise CompileError(*diagnostics)


def _read_f_strings(module: ast.Module, source: Source, depth: int) -> None:
    def parse_field(code: str) -> ast.expr:
        if depth >= fstrings.MAX_DEPTH:
            raise ParseLimitError(
                f"this f-string is nested too deeply: the limit is {fstrings.MAX_DEPTH} levels"
            )
        try:
            [statement] = parse(Source(source.name, f"({code}\n)"), depth + 1).body
        except CompileError as error:
            raise ParseError(error.message, error.hint) from None
        assert isinstance(statement, ast.Expr)
        return statement.value

    for node in [node for node in ast.walk(module) if "tokens" in vars(node)]:
        assert isinstance(node, ast.JoinedStr)
        try:
            node.values = fstrings.read_parts(node, vars(node).pop("tokens"), source, parse_field)
        except ParseError as error:
            error.place = node
            raise CompileError(error.diagnostic(source)) from None
        ast.fix_missing_locations(node)


def _explain(parser: "Parser", tokenizer: Tokenizer) -> ParseError:
    from rcxc.syntax.mistakes import explain

    if tokenizer.error and parser.tokens[parser.index].kind == UNREADABLE:
        return tokenizer.error
    return explain(ErrorContext(parser.tokens, parser.index, parser.would_accept))


class Parser:
    def __init__(self, tokens: list[Token], start: int) -> None:
        self.tokens = tokens
        self.index = start
        self._start = start
        self._tables = load_tables()

    def run(self) -> ast.Module | None:
        """The tree, or None if the grammar has no place for the token at `index`."""
        actions, rules, start_state, end_state = self._tables
        tokens, states = self.tokens, [start_state]
        # Beside each state but the first: its symbol's value, first token, and height in nodes.
        values: list[Any] = []
        firsts: list[Token] = []
        heights: list[int] = []
        shortcuts: dict[tuple[int, int, str], int] = {}
        last = tokens[self._start]
        for index in range(self._start, len(tokens)):
            self.index, token = index, tokens[index]
            kind = token.kind
            while (action := actions[states[-1]].get(kind)) is not None and action < 0:
                name, size, _, _, _, _, is_unit = rule = rules[~action]
                if is_unit:
                    # A lone name passes through a dozen unit rules on its way up to `expression`.
                    key = (states[-2], states[-1], kind)
                    states[-1] = shortcuts.get(key) or shortcuts.setdefault(key, self._after_unit_rules(*key))
                    continue
                symbols = values[-size:] if size else []
                if size > 1:
                    heights[-size] = max(heights[-size:])
                    del states[1 - size :], values[1 - size :], firsts[1 - size :], heights[1 - size :]
                elif size == 0:
                    states.append(start_state)
                    values.append(None)
                    firsts.append(token)
                    heights.append(1)
                values[-1], heights[-1] = _build(rule, symbols, heights[-1], firsts[-1], last)
                states[-1] = actions[states[-2]][name]
                if states[-1] == end_state and kind == END:
                    assert isinstance(values[-1], ast.Module)
                    return values[-1]
            if action is None:
                break
            states.append(action)
            values.append(token.text)
            firsts.append(token)
            heights.append(1)  # Room for the leaf under a node: its operator, or `Load`.
            last = token
        return None

    def _after_unit_rules(self, below: int, state: int, kind: str) -> int:
        actions, rules, _, _ = self._tables
        while (action := actions[state].get(kind, 0)) < 0 and rules[~action].is_unit:
            state = actions[below][rules[~action].name]
        return state

    def would_accept(self, kind: str) -> bool:
        """Whether a token of this kind could have stood where the parser stopped."""
        return self._advance(self._states_before_fault.copy(), kind)

    @cached_property
    def _states_before_fault(self) -> list[int]:
        """Found by reading again, because an LALR parser may close optional parts before it sees a fault."""
        states = [self._tables.start_state]
        for token in self.tokens[self._start : self.index]:
            self._advance(states, token.kind)
        return states

    def _advance(self, states: list[int], kind: str) -> bool:
        actions, rules, _, _ = self._tables
        while (action := actions[states[-1]].get(kind)) is not None and action < 0:
            rule = rules[~action]
            del states[len(states) - rule.size :]
            states.append(actions[states[-1]][rule.name])
        if action is not None:
            states.append(action)
        return action is not None

    def is_at_continuation(self) -> bool:
        """Whether the parser stopped at a part of a statement whose beginning it may have skipped."""
        return self.tokens[self.index].kind in CONTINUATIONS and self.tokens[self.index - 1].kind in LAYOUT

    def line_after_fault(self) -> int:
        tokens, index = self.tokens, self.index
        while index < len(tokens) and tokens[index].kind not in LAYOUT:
            index += 1
        return index + 1


def _build(rule: Rule, symbols: list[Any], height: int, first: Token, last: Token) -> tuple[Any, int]:
    """The value of a rule, and its height."""
    _, _, builder, picks, spliced, is_inline, _ = rule
    children = symbols
    if picks is not None:
        children = []
        for index in picks:
            if index is None:
                children.append(None)
            elif index not in spliced:
                children.append(symbols[index])
            elif children:
                children += symbols[index]
            else:
                children = symbols[index]  # A long list grows in place.
    if not builder:
        return children if is_inline else children[0], height
    try:
        value = BUILDERS[builder](*children)
        if isinstance(value, ast.AST) and not (children and value is children[0]):
            height += 1
            if height > MAX_TREE_DEPTH:
                raise ParseLimitError(
                    f"this is nested too deeply: the limit is {MAX_TREE_DEPTH} levels",
                    "each operator in a row and each 'elif' is a level; split it into several statements",
                )
            if value._attributes and not hasattr(value, "lineno"):
                node: Any = value
                node.lineno, node.col_offset = first.lineno, first.col_offset
                node.end_lineno, node.end_col_offset = last.end_lineno, last.end_col_offset
    except ParseError as error:
        whole = first._replace(end_lineno=last.end_lineno, end_col_offset=last.end_col_offset)
        error.place = error.place or whole
        raise
    return value, height
