"""Builders for statements, other than definitions and `match`."""

import ast

from rcxc.syntax.errors import ParseError
from rcxc.syntax.nodes.expressions import BINARY_OPERATORS, IN_BRACKETS
from rcxc.syntax.nodes.targets import as_single_target, as_target

Block = list[ast.stmt]
Handlers = list[ast.ExceptHandler]
BARE_STATEMENTS: dict[str, type[ast.stmt]] = {"pass": ast.Pass, "break": ast.Break, "continue": ast.Continue}


def module(*body: ast.stmt) -> ast.Module:
    return ast.Module(list(body), [])


def assignment(*sides: ast.expr) -> ast.Assign:
    return ast.Assign([as_target(target) for target in sides[:-1]], sides[-1])


def augmented_assignment(target: ast.expr, operator: str, value: ast.expr) -> ast.AugAssign:
    kind = BINARY_OPERATORS[operator.removesuffix("=")]
    return ast.AugAssign(as_single_target(target, f"use '{operator}' on"), kind(), value)


def annotated_assignment(target: ast.expr, annotation: ast.expr, value: ast.expr | None) -> ast.AnnAssign:
    is_simple = isinstance(target, ast.Name) and not hasattr(target, IN_BRACKETS)
    return ast.AnnAssign(as_single_target(target, "annotate"), annotation, value, int(is_simple))


def bare_statement(word: str) -> ast.stmt:
    return BARE_STATEMENTS[word]()


def del_statement(*targets: ast.expr) -> ast.Delete:
    return ast.Delete([as_target(target, ast.Del) for target in targets])


def from_statement(origin: str, *names: ast.alias) -> ast.ImportFrom:
    name = origin.lstrip(".")
    return ast.ImportFrom(name or None, list(names), len(origin) - len(name))


def if_statement(test: ast.expr, body: Block, otherwise: Block | None) -> ast.If:
    return ast.If(test, body, otherwise or [])


def while_statement(test: ast.expr, body: Block, otherwise: Block | None) -> ast.While:
    return ast.While(test, body, otherwise or [])


def for_statement(
    is_async: bool, target: ast.expr, source: ast.expr, body: Block, otherwise: Block | None
) -> ast.For | ast.AsyncFor:
    return (ast.AsyncFor if is_async else ast.For)(as_target(target), source, body, otherwise or [])


def with_item(manager: ast.expr, target: ast.expr | None) -> ast.withitem:
    return ast.withitem(manager, target and as_target(target))


def with_statement(is_async: bool, items: list[ast.withitem], body: Block) -> ast.With | ast.AsyncWith:
    return (ast.AsyncWith if is_async else ast.With)(items, body)


def unnamed_handler(exceptions: ast.expr, body: Block) -> ast.ExceptHandler:
    return ast.ExceptHandler(exceptions, None, body)


def try_statement(
    body: Block, handlers: Handlers | None, otherwise: Block | None, last: Block | None
) -> ast.Try:
    if not handlers and not last:
        raise ParseError(
            "'try' needs an 'except' or a 'finally'", "the brick has no exceptions: remove the 'try'"
        )
    return ast.Try(body, handlers or [], otherwise or [], last or [])


def try_star_statement(
    body: Block, handlers: Handlers, otherwise: Block | None, last: Block | None
) -> ast.TryStar:
    return ast.TryStar(body, handlers, otherwise or [], last or [])
