"""A function for each rule of python.lark, which builds its `ast` node from the rule's children.

A token arrives as its text, and an absent optional part as None. The parser adds each node's place.
"""

import ast
from collections.abc import Callable
from functools import partial

from rcxc.syntax.nodes import definitions, expressions, patterns, statements


def _variadic(node: Callable[..., object], after: int = 0) -> Callable[..., object]:
    """For a node whose last field lists the remaining children."""
    return lambda *children: node(*children[:after], list(children[after:]))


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
    "name": partial(ast.Name, ctx=ast.Load()),
    "attribute": partial(ast.Attribute, ctx=ast.Load()),
    "subscript": partial(ast.Subscript, ctx=ast.Load()),
    "starred": partial(ast.Starred, ctx=ast.Load()),
    "ellipsis": partial(ast.Constant, ...),
    "double_star_argument": partial(ast.keyword, None),
    "tuple_display": _variadic(partial(ast.Tuple, ctx=ast.Load())),
    "list_display": _variadic(partial(ast.List, ctx=ast.Load())),
    "set_display": _variadic(ast.Set),
    "generator": _variadic(ast.GeneratorExp, after=1),
    "list_comprehension": _variadic(ast.ListComp, after=1),
    "set_comprehension": _variadic(ast.SetComp, after=1),
    "dict_comprehension": _variadic(ast.DictComp, after=2),
    "conjunction": _variadic(partial(ast.BoolOp, ast.And())),
    "disjunction": _variadic(partial(ast.BoolOp, ast.Or())),
    "global_statement": _variadic(ast.Global),
    "nonlocal_statement": _variadic(ast.Nonlocal),
    "import_statement": _variadic(ast.Import),
    "parameter": partial(definitions.Parameter, ""),
    "star_parameter": partial(definitions.Parameter, "*"),
    "double_star_parameter": partial(definitions.Parameter, "**"),
    "parameter_marker": definitions.Parameter,
    "match_statement": _variadic(ast.Match, after=1),
    "or_pattern": _variadic(ast.MatchOr),
    "sequence_pattern": _variadic(ast.MatchSequence),
}
# The others have a function of their name.
BUILDERS |= {
    name: function
    for module in (definitions, expressions, patterns, statements)
    for name, function in vars(module).items()
    if callable(function) and function.__module__ == module.__name__
}
