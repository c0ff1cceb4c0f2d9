"""`-D NAME=VALUE` and the roster: other values for module-level `Final`s."""

import ast
from collections.abc import Mapping

from rcxc import syntax
from rcxc.diagnostics import CompileError, Source, did_you_mean, error_at
from rcxc.errors import UserError
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import File, Origin
from rcxc.frontend.evaluate.numbers import numeric
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import Constant, Member, Value

Define = int | float | str


def locate(files: dict[str, File], defines: Mapping[str, Define]) -> dict[ast.AST, Define]:
    """The assignments to replace: the main file's if it has that name, else those of every other module."""
    settable = [file for file in files.values() if file.origin is not Origin.CORE]
    located: dict[ast.AST, Define] = {}
    for name, value in defines.items():
        owners = [file for file in settable if name in file.facts.finals]
        if not owners:
            raise _unknown(settable, name)
        for file in [files["__main__"]] if files["__main__"] in owners else owners:
            located[file.facts.finals[name]] = value
    return located


def value_of(cx: Context, node: ast.AnnAssign, written: ast.expr) -> Value:
    if node not in cx.inputs.defines:
        return cx.evaluate(written)
    given = cx.inputs.defines[node]
    has_effects = any(isinstance(inner, ast.Call) for inner in ast.walk(written))
    usual = None if has_effects else cx.evaluate(written)
    try:
        return _parse_like(cx, usual, given)
    except CompileError as error:
        raise error_at(
            cx.span(node),
            f"'{given}' is not a valid value for {ast.unparse(node.target)}: {error.message}",
            f"give a constant like the present one, {ast.unparse(written)}",
        ) from None


def _parse_like(cx: Context, usual: Value | None, given: Define) -> Value:
    text = str(given).strip()
    if isinstance(usual, Member):
        for name, member in usual.owner.members.items():
            if text.lower() in (name.lower(), str(numeric(member.value))):
                return member
    if isinstance(usual, Constant) and isinstance(usual.value, str) and text[:1] not in ("'", '"'):
        return Constant(text)
    if not isinstance(given, str):
        return Constant(given)
    if text.lower() in ("true", "false"):
        return Constant(text.lower() == "true")
    match syntax.parse(Source("-D", text)).body:
        case [ast.Expr(value=expr)] if not any(
            subset.refusal(inner) or isinstance(inner, ast.Lambda | ast.NamedExpr | ast.Call)
            for inner in ast.walk(expr)
        ):
            return cx.evaluate(expr)
    raise error_at(cx.span(cx.file.tree), "it is not a constant")


def _unknown(files: list[File], name: str) -> UserError:
    main = files[0]
    if name in main.facts.scopes[main.tree].bindings:
        hint = f"declare it as '{name}: Final = ...', with Final from typing"
    else:
        own = sorted({n for file in files if file.origin is Origin.USER for n in file.facts.finals})
        listed = f"it has {', '.join(own)}" if own else f"declare it as '{name}: Final = ...'"
        hint = did_you_mean(name, [n for file in files for n in file.facts.finals]) or listed
    return UserError(f"{main.source.name} has no module-level Final named '{name}' to set", hint)
