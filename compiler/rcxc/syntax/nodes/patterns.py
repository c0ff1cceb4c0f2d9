"""Builders for `match` and its patterns."""

import ast
from typing import Any

from rcxc.syntax.errors import ParseError
from rcxc.syntax.nodes.expressions import binary

WILDCARD = "_"


def capture_pattern(name: str) -> ast.MatchAs:
    return ast.MatchAs(None, None if name == WILDCARD else name)


def star_pattern(name: str) -> ast.MatchStar:
    return ast.MatchStar(None if name == WILDCARD else name)


def as_pattern(pattern: ast.pattern, name: str) -> ast.MatchAs:
    return ast.MatchAs(pattern, _captured(name))


def singleton_pattern(constant: Any) -> ast.MatchSingleton:
    return ast.MatchSingleton(constant.value)


def complex_literal(real: ast.expr, operator: str, imaginary: ast.expr) -> ast.BinOp:
    if _is_imaginary(real) or not _is_imaginary(imaginary):
        raise ParseError(
            "a 'case' cannot calculate", "write the result, or use a guard: case _ if x == a + b:"
        )
    return binary(real, operator, imaginary)


def mapping_pattern(*entries: tuple[Any, Any]) -> ast.MatchMapping:
    rest = None
    if entries and entries[-1][0] is None:
        entries, rest = entries[:-1], _captured(entries[-1][1])
    if any(key is None for key, _ in entries):
        raise ParseError("'**' must come last in this pattern", "move it to the end")
    return ast.MatchMapping([key for key, _ in entries], [pattern for _, pattern in entries], rest)


def class_pattern(owner: ast.expr, *arguments: tuple[str | None, ast.pattern]) -> ast.MatchClass:
    result = ast.MatchClass(owner, [], [], [])
    for name, pattern in arguments:
        if name is not None:
            result.kwd_attrs.append(name)
            result.kwd_patterns.append(pattern)
        elif result.kwd_attrs:
            raise ParseError(
                "a pattern without a name cannot follow one with a name", "move it forward", pattern
            )
        else:
            result.patterns.append(pattern)
    return result


def _captured(name: str) -> str:
    if name == WILDCARD:
        raise ParseError("'_' cannot capture a value", "choose another name")
    return name


def _is_imaginary(node: ast.expr) -> bool:
    number = node.operand if isinstance(node, ast.UnaryOp) else node
    return isinstance(number, ast.Constant) and isinstance(number.value, complex)
