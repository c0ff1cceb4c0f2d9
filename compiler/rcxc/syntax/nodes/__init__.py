"""A function for each rule of python.lark, which builds its `ast` node from the rule's children.

A token arrives as its text, and an absent optional part as None. The parser adds each node's place.
"""

import ast
from collections.abc import Callable

from rcxc.syntax.nodes import definitions, expressions, patterns, statements

# These rules' children are just their node's fields, in order.
BUILDERS: dict[str, Callable[..., object]] = {
    "slice_expression": ast.Slice,
    "keyword_argument": ast.keyword,
    "await_expression": ast.Await,
    "lambda_expression": ast.Lambda,
    "yield_expression": ast.Yield,
    "yield_from": ast.YieldFrom,
    "expression_statement": ast.Expr,
    "return_statement": ast.Return,
    "raise_statement": ast.Raise,
    "assert_statement": ast.Assert,
    "alias": ast.alias,
    "handler": ast.ExceptHandler,
    "parameter_name": ast.arg,
    "match_case": ast.match_case,
    "value_pattern": ast.MatchValue,
}
BUILDERS |= {
    name: function
    for module in (definitions, expressions, patterns, statements)
    for name, function in vars(module).items()
    if callable(function) and function.__module__ == module.__name__
}
