"""A function for each rule of python.lark, which builds its `ast` node from the rule's children.

A token arrives as its text, and an absent optional part as None. The parser adds each node's place.
"""

from collections.abc import Callable

from rcxc.syntax.nodes import definitions, expressions, patterns, statements

BUILDERS: dict[str, Callable[..., object]] = {
    name: function
    for module in (definitions, expressions, patterns, statements)
    for name, function in vars(module).items()
    if callable(function) and function.__module__ == module.__name__
}
