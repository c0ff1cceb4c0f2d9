"""`import`, and the modules that the compiler supplies itself."""

import ast
import collections.abc
import typing
from functools import cache

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.analysis.modules import NATIVE_MODULES, canonical_name, library_names
from rcxc.frontend.evaluate import attributes, definitions, primitives, statements, variables
from rcxc.frontend.state.context import Context, Frame, setup_needed
from rcxc.frontend.state.environment import Scope
from rcxc.frontend.state.values import FALSE, Builtin, Items, Marker, Module, Value


def run_import(cx: Context, node: ast.Import | ast.ImportFrom) -> None:
    span = cx.span(node)
    if isinstance(node, ast.Import):
        for alias in node.names:
            module = load_module(cx, canonical_name(alias.name), span)
            top = alias.name.partition(".")[0]
            named = module if alias.asname else load_module(cx, canonical_name(top), span)
            variables.store(cx, variables.cell_named(cx, alias.asname or top), named, span)
        return
    name = cx.file.absolute_name(node)
    if name is None:
        raise error_at(
            span, "this file is in no package, so a relative import cannot work", "leave out the dots"
        )
    module = load_module(cx, canonical_name(name), span)
    for alias in node.names:
        for wanted in public_names(cx, module) if alias.name == "*" else [alias.name]:
            cx.step(span)
            value = attributes.get(cx, module, wanted, cx.span(alias))
            cell = variables.cell_named(cx, alias.asname or wanted)
            if alias.name == "*" and (wanted in cx.frame.scope.facts.bindings or cell.is_permanent):
                cell.is_once = cell.is_permanent = False
            cell.is_final |= cell.is_once and _is_final(module, wanted)
            variables.store(cx, cell, value, span)


def load_api(cx: Context) -> None:
    """Loading these has no effect, so it is done first, and then any line may import them."""
    for name in ("rcx", "rcx.random"):
        if name in cx.files:
            load_module(cx, name, cx.main.task.span)


def load_module(cx: Context, name: str, span: Span) -> Module:
    if "." in name and (name in cx.files or name in NATIVE_MODULES):
        load_module(cx, name.rpartition(".")[0], span)
    if name in cx.modules:
        return cx.modules[name]
    if name in NATIVE_MODULES:
        return cx.modules.setdefault(name, Module(name))
    if name not in cx.files:
        neighbours = [path.stem for path in cx.folder.glob("*.py")]
        raise error_at(
            span, *advice.unknown_module(name, [*neighbours, *library_names(), "rcx", "random", "enum"])
        )
    cx.need_brick()
    if not cx.is_setup:
        raise setup_needed(
            span, "a module must first be imported by code that is sure to run", "move this to the top"
        )
    file = cx.files[name]
    scope = Scope(file, file.facts.scopes[file.tree], None, cx.home())
    module = cx.modules[name] = Module(name, scope, is_loading=True)
    with cx.inside(Frame(scope)):
        statements.run_body(cx, file.tree.body)
    module.is_loading = False
    return module


def name_in(cx: Context, module: Module, name: str, span: Span) -> Value | None:
    if module.scope and variables.is_bound(cx, module.scope, name):
        return variables.load(cx, module.scope.cells[name], span)
    inner = f"{module.name}.{name}"
    if inner in cx.files or inner in NATIVE_MODULES:
        return load_module(cx, inner, span)
    return None if module.scope else _native_names(module.name).get(name)


def public_names(cx: Context, module: Module) -> list[str]:
    if module.scope is None:
        return list(_native_names(module.name))
    listed = (
        getattr(cx.flow.get(module.scope.cells["__all__"]), "shape", None)
        if "__all__" in module.scope.cells
        else None
    )
    if isinstance(listed, Items):
        return [str(getattr(item, "value", "")) for item in listed.items]
    return [
        name for name in module.scope.cells if name[0] != "_" and variables.is_bound(cx, module.scope, name)
    ]


def _is_final(module: Module, name: str) -> bool:
    return module.scope is not None and name in module.scope.cells and module.scope.cells[name].is_final


@cache
def _native_names(module: str) -> dict[str, Value]:
    unchanged = Builtin("unchanged")
    match module:
        case "enum":
            return {
                "Enum": definitions.ENUM,
                "IntEnum": definitions.INT_ENUM,
                "auto": Builtin("enum.auto"),
                "unique": unchanged,
            }
        case "typing":
            types: dict[str, Value] = dict.fromkeys(
                {*typing.__all__} - {"NamedTuple", "TypedDict"}, Marker.ANNOTATION
            )
            functions = {name: Builtin(f"typing.{name}") for name in ("cast", "NewType", "TypeVar")}
            return types | functions | {"TYPE_CHECKING": FALSE, "final": unchanged, "override": unchanged}
        case "collections.abc":
            return dict.fromkeys((name for name in dir(collections.abc) if name[0] != "_"), Marker.ANNOTATION)
        case "__future__":
            return {"annotations": Marker.ANNOTATION}
        case "rcx._brick":
            return {name: Builtin(f"_brick.{name}") for name in primitives.NAMES}
        case "rcx._tasks":
            return {"task": Builtin("task"), "Task": Marker.ANNOTATION}
    return {}
