"""Turns an expression into the target of an assignment, a loop or `del`."""

import ast

from rcxc.syntax.errors import ParseError

SINGLE_TARGETS = (ast.Name, ast.Attribute, ast.Subscript)
DESCRIPTIONS: dict[type[ast.expr], str] = {
    ast.Call: "a call",
    ast.Constant: "a fixed value",
    ast.Compare: "a comparison",
    ast.Tuple: "several things at once",
    ast.List: "several things at once",
}


def as_target(node: ast.expr, context: type[ast.Store | ast.Del] = ast.Store) -> ast.expr:
    if isinstance(node, ast.Tuple | ast.List):
        for element in node.elts:
            as_target(element, context)
    elif isinstance(node, ast.Starred) and context is ast.Store:
        as_target(node.value, context)
    elif not isinstance(node, SINGLE_TARGETS):
        raise _refuse("assign to" if context is ast.Store else "delete", node)
    node.ctx = context()
    return node


def as_single_target(node: ast.expr, verb: str) -> ast.Name | ast.Attribute | ast.Subscript:
    if not isinstance(node, SINGLE_TARGETS):
        raise _refuse(verb, node)
    node.ctx = ast.Store()
    return node


def _refuse(verb: str, node: ast.expr) -> ParseError:
    description = DESCRIPTIONS.get(type(node), "a calculation")
    hint = "only a variable, a field or a list's item can stand here"
    if isinstance(node, ast.Constant) and (node.value is None or isinstance(node.value, bool)):
        description, hint = str(node.value), "choose another name"
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and verb == "assign to":
        hint = "a name cannot hold '-'; join its words with '_'"
    elif verb == "assign to":
        hint += "; to compare, write '=='"
    return ParseError(f"cannot {verb} {description}", hint, node)
