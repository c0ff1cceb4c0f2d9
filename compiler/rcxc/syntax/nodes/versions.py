"""Syntax that is newer than the oldest Python that we run on."""

import ast
from typing import Any

from rcxc.syntax.errors import ParseError


def newer_node(name: str, unsupported: tuple[str, str], /, **fields: object) -> Any:
    """Build the node if this Python has it, and else refuse it with this message and hint."""
    kind = getattr(ast, name, None)
    given = {field: value for field, value in fields.items() if value is not None}
    if kind is None or not given.keys() <= set(kind._fields):
        raise ParseError(*unsupported)
    return kind(**given)
