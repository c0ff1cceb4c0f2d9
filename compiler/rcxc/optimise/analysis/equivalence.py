"""Structural equivalence of statements, for tail merging."""

from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.faults import checks_of
from rcxc.ir.rewrite import forget_bounds, map_all_expressions
from rcxc.ir.walk import expressions, parts_of


def same_code(first: ir.Body, second: ir.Body) -> bool:
    return len(first) == len(second) and all(map(same_statement, first, second))


def same_statement(first: ir.Stmt, second: ir.Stmt) -> bool:
    """Statements that can fault are equal only on the same line, since a stop names it."""
    if type(first) is not type(second) or expressions(first) != expressions(second):
        return False
    if isinstance(first, ir.If):
        assert isinstance(second, ir.If)
        if not (same_code(first.then, second.then) and same_code(first.otherwise, second.otherwise)):
            return False
    elif isinstance(first, ir.Loop | ir.Block) or replace(first, span=second.span) != second:
        return False
    return _risky_lines(first) == _risky_lines(second)


def without_ranges(body: ir.Body) -> ir.Body:
    """For a body that replaces its twin too: the ranges proved for one may not hold for the other."""
    return map_all_expressions(body, forget_bounds)


def _risky_lines(stmt: ir.Stmt) -> list[tuple[str, int]]:
    spans = [
        node.span for node in (*parts_of(stmt), stmt) if isinstance(node, ir.Fallible) and checks_of(node)
    ]
    if isinstance(stmt, ir.Fail):
        spans.append(stmt.span)
    return [(span.source.name, span.line) for span in spans]
