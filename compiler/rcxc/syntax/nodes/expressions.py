"""Builders for expressions, and for the plain lists and pairs that all rules share."""

import ast
from typing import Any, NamedTuple

from rcxc.syntax.errors import ParseError
from rcxc.syntax.literals import number_value, split_string, string_value
from rcxc.syntax.nodes.targets import as_target
from rcxc.syntax.nodes.versions import newer_node

BINARY_OPERATORS: dict[str, type[ast.operator]] = {
    "+": ast.Add,
    "-": ast.Sub,
    "*": ast.Mult,
    "/": ast.Div,
    "//": ast.FloorDiv,
    "%": ast.Mod,
    "@": ast.MatMult,
    "**": ast.Pow,
    "&": ast.BitAnd,
    "|": ast.BitOr,
    "^": ast.BitXor,
    "<<": ast.LShift,
    ">>": ast.RShift,
}
UNARY_OPERATORS: dict[str, type[ast.unaryop]] = {
    "+": ast.UAdd,
    "-": ast.USub,
    "~": ast.Invert,
    "not": ast.Not,
}
COMPARISONS: dict[str, type[ast.cmpop]] = {
    "==": ast.Eq,
    "!=": ast.NotEq,
    "<": ast.Lt,
    "<=": ast.LtE,
    ">": ast.Gt,
    ">=": ast.GtE,
    "in": ast.In,
    "notin": ast.NotIn,
    "is": ast.Is,
    "isnot": ast.IsNot,
}
SINGLETONS = {"None": None, "True": True, "False": False}
IN_BRACKETS = "in_brackets"  # Set on a name, because `(x): int` and `x: int` give different trees.


class Arguments(NamedTuple):
    positional: list[ast.expr]
    keywords: list[ast.keyword]


def sequence(*items: object) -> list[object]:
    return list(items)


def joined(*texts: str) -> str:
    return "".join(texts)


def pair(key: object, value: object) -> tuple[object, object]:
    return key, value


def unpaired(value: object) -> tuple[None, object]:
    return None, value


def is_async(*words: str) -> bool:
    return "async" in words


def number(text: str) -> ast.Constant:
    return ast.Constant(number_value(text))


def singleton(text: str) -> ast.Constant:
    return ast.Constant(SINGLETONS[text])


def strings(*tokens: str) -> Any:
    parts = [split_string(token) for token in tokens]
    prefixes = "".join(prefix for prefix, _ in parts)
    if "b" in prefixes and prefixes.count("b") < len(parts):
        raise ParseError("bytes and text cannot be joined", "remove the b before the quotes")
    if "t" in prefixes:
        unsupported = "t-strings are not supported", "use an f-string"
        return newer_node("TemplateStr", unsupported, values=[])
    text = "".join(string_value(prefix, body) for prefix, body in parts if "f" not in prefix)
    if "f" in prefixes:
        unread = ast.JoinedStr([])
        vars(unread)["tokens"] = tokens  # The parser reads them once the tree has its positions.
        return unread
    kind = "u" if tokens[0].startswith("u") else None
    return ast.Constant(text.encode("latin-1") if "b" in prefixes else text, kind)


def group(inner: ast.expr) -> ast.expr:
    if isinstance(inner, ast.Name):
        setattr(inner, IN_BRACKETS, True)
    return inner


def dict_display(*entries: tuple[ast.expr | None, ast.expr]) -> ast.Dict:
    return ast.Dict([key for key, _ in entries], [value for _, value in entries])


def comprehension(is_async: bool, target: ast.expr, source: ast.expr, *tests: ast.expr) -> ast.comprehension:
    return ast.comprehension(as_target(target), source, list(tests), int(is_async))


def arguments(*given: ast.expr | ast.keyword) -> Arguments:
    result = Arguments([], [])
    after_double_star = False
    for argument in given:
        if isinstance(argument, ast.keyword):
            result.keywords.append(argument)
            after_double_star |= argument.arg is None
        elif after_double_star or (result.keywords and not isinstance(argument, ast.Starred)):
            raise ParseError(
                "an argument without a name cannot follow one with a name",
                "move it before the named arguments, or name it too",
                argument,
            )
        else:
            result.positional.append(argument)
    return result


def call(function: ast.expr, given: Arguments) -> ast.Call:
    return ast.Call(function, *given)


def call_with_generator(function: ast.expr, argument: ast.GeneratorExp) -> ast.Call:
    return ast.Call(function, [argument], [])


def unary(operator: str, operand: ast.expr) -> ast.UnaryOp:
    return ast.UnaryOp(UNARY_OPERATORS[operator](), operand)


def binary(left: ast.expr, operator: str, right: ast.expr) -> ast.BinOp:
    return ast.BinOp(left, BINARY_OPERATORS[operator](), right)


def comparison(left: ast.expr, *operators_and_operands: Any) -> ast.Compare:
    operators = [COMPARISONS[operator]() for operator in operators_and_operands[::2]]
    return ast.Compare(left, operators, list(operators_and_operands[1::2]))


def conditional(if_true: ast.expr, test: ast.expr, if_false: ast.expr) -> ast.IfExp:
    return ast.IfExp(test, if_true, if_false)


def walrus(target: ast.Name, value: ast.expr) -> ast.NamedExpr:
    target.ctx = ast.Store()
    return ast.NamedExpr(target, value)
