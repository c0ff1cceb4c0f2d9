"""Compares our parser with CPython's."""

import ast
import warnings

from rcxc.diagnostics import CompileError, Source
from rcxc.syntax import parse

FORMATTED = ("JoinedStr", "TemplateStr")


def cpython_tree(text):
    """CPython's tree with columns in characters, or None if it rejects the text."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError):
            return None
    if not text.isascii():
        lines = [line.encode() for line in text.split("\n")]
        for node in _nodes(tree):
            if hasattr(node, "lineno"):
                node.col_offset = len(lines[node.lineno - 1][: node.col_offset].decode())
                node.end_col_offset = len(lines[node.end_lineno - 1][: node.end_col_offset].decode())
    return tree


def our_tree(text):
    try:
        return parse(Source("test.py", text))
    except CompileError as error:
        for diagnostic in error.diagnostics:
            assert 1 <= diagnostic.span.line <= text.count("\n") + 1, text
        return None


def dump(tree):
    """Every field and position, as `ast.dump` would show them, but faster and without f-strings' parts."""
    found, pending = [], [tree]
    while pending:
        item = pending.pop()
        found.append(type(item))
        if isinstance(item, ast.AST):
            found += [getattr(item, name) for name in item._attributes]
            if type(item).__name__ not in FORMATTED:
                pending += [getattr(item, name) for name in item._fields]
        elif isinstance(item, list):
            found.append(len(item))
            pending += item
        else:
            found.append(item)
    return found


def _nodes(node):
    yield node
    if type(node).__name__ not in FORMATTED:
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def assert_same_tree(text):
    expected = cpython_tree(text)
    assert expected is not None, text
    assert dump(parse(Source("test.py", text))) == dump(expected), text
