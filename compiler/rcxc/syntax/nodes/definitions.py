"""Builders for functions, classes and type aliases, and their parameters."""

import ast
from typing import Any, NamedTuple

from rcxc.syntax.errors import ParseError
from rcxc.syntax.nodes.expressions import Arguments
from rcxc.syntax.nodes.statements import Block
from rcxc.syntax.nodes.targets import as_target
from rcxc.syntax.nodes.versions import newer_node

TypeParameters = list[ast.AST] | None
NO_TYPE_PARAMETERS = "type parameters are not supported", "remove them: annotations are optional"
NO_TYPE_STATEMENT = "'type' statements are not supported", "write the type itself where it is needed"
PARAMETER_ORDER = "the order is: def f(a, /, b, c=0, *rest, d, **named)"


class Parameter(NamedTuple):
    marker: str  # "", "/", "*" or "**".
    name: ast.arg | None = None
    default: ast.expr | None = None


def parameters(*given: Parameter) -> ast.arguments:
    result = ast.arguments([], [], None, [], [], None, [])
    after_star = False
    for marker, name, default in given:
        if result.kwarg:
            raise ParseError("no parameter can follow the one with '**'", PARAMETER_ORDER, name)
        if marker == "**":
            result.kwarg = name
        elif marker == "*" and not after_star:
            result.vararg, after_star = name, True
        elif marker == "/" and result.args and not (after_star or result.posonlyargs):
            result.posonlyargs, result.args = result.args, []
        elif marker or name is None:
            raise ParseError(f"'{marker}' is out of place among these parameters", PARAMETER_ORDER, name)
        elif after_star:
            result.kwonlyargs.append(name)
            result.kw_defaults.append(default)
        elif default is None and result.defaults:
            raise ParseError(
                "a parameter without a default cannot follow one with a default",
                f"move '{name.arg}' forward, or give it a default too",
                name,
            )
        else:
            result.args.append(name)
            result.defaults += [default] if default else []
    if after_star and not (result.vararg or result.kwonlyargs):
        raise ParseError("a bare '*' needs a named parameter after it", "remove the '*'")
    return result


def function(
    is_async: bool,
    name: str,
    type_parameters: TypeParameters,
    signature: ast.arguments,
    returns: ast.expr | None,
    body: Block,
) -> ast.stmt:
    kind = ast.AsyncFunctionDef if is_async else ast.FunctionDef
    return _generic(kind(name, signature, body, [], returns), type_parameters)


def class_definition(
    name: str, type_parameters: TypeParameters, bases: Arguments | None, body: Block
) -> ast.stmt:
    positional, keywords = bases or Arguments([], [])
    return _generic(ast.ClassDef(name, positional, keywords, body, []), type_parameters)


def _generic(definition: ast.stmt, type_parameters: TypeParameters) -> ast.stmt:
    if "type_params" in definition._fields:
        vars(definition)["type_params"] = type_parameters or []
    return definition


def decorated(decorators: list[ast.expr], definition: ast.FunctionDef | ast.ClassDef) -> ast.stmt:
    definition.decorator_list = decorators
    return definition


def type_statement(name: ast.Name, type_parameters: TypeParameters, value: ast.expr) -> Any:
    fields = {"name": as_target(name), "type_params": type_parameters or [], "value": value}
    return newer_node("TypeAlias", NO_TYPE_STATEMENT, **fields)


def type_parameter(name: str, bound: ast.expr | None, default: ast.expr | None) -> Any:
    return newer_node("TypeVar", NO_TYPE_PARAMETERS, name=name, bound=bound, default_value=default)


def star_type_parameter(name: str, default: ast.expr | None) -> Any:
    return newer_node("TypeVarTuple", NO_TYPE_PARAMETERS, name=name, default_value=default)


def double_star_type_parameter(name: str, default: ast.expr | None) -> Any:
    return newer_node("ParamSpec", NO_TYPE_PARAMETERS, name=name, default_value=default)
