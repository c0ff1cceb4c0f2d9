"""Running a module, and the modules that the compiler supplies itself."""

import collections.abc
import typing
from functools import cache

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.analysis.modules import (
    ALWAYS_LOADED,
    LIBRARY_MODULES,
    NATIVE_MODULES,
    STATEFUL,
    library_names,
    shown_name,
)
from rcxc.frontend.evaluate import definitions, primitives, variables
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Scope
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.undoable import Frame
from rcxc.frontend.state.values import FALSE, Builtin, Items, Marker, Module, Value


def load_api(cx: Context) -> None:
    """Loading these has no effect, so it is done first, and then any line may import them."""
    for name in ("rcx", *ALWAYS_LOADED, *LIBRARY_MODULES.values()):
        if name in cx.inputs.files and name not in STATEFUL:
            load_module(cx, name, cx.main.task.span)


def load_module(cx: Context, name: str, span: Span) -> Module:
    if "." in name and name != "collections.abc" and (name in cx.inputs.files or name in NATIVE_MODULES):
        load_module(cx, name.rpartition(".")[0], span)
    if name in cx.state.modules:
        return cx.state.modules[name]
    if name in NATIVE_MODULES and name not in cx.inputs.files:
        return cx.state.modules.setdefault(name, Module(name))
    if name not in cx.inputs.files:
        neighbours = [path.stem for path in cx.inputs.folder.glob("*.py")]
        raise error_at(
            span,
            *advice.unknown_module(
                name, [*neighbours, *library_names(), "rcx", *LIBRARY_MODULES, *sorted(NATIVE_MODULES)]
            ),
        )
    cx.abort_folding()
    if not cx.is_setup:
        raise not_static(
            span, "a module must first be imported by code that is sure to run", "move this to the top"
        )
    file = cx.inputs.files[name]
    scope = Scope(file, file.facts.scopes[file.tree], None, cx.home(), (file.tree,))
    module = cx.state.modules[name] = Module(name, scope, is_loading=True)
    with cx.inside(Frame(scope)):
        cx.run(file.tree.body)
    module.is_loading = False
    return module


def name_in(cx: Context, module: Module, name: str, span: Span) -> Value | None:
    if module.scope and variables.is_bound(cx, module.scope, name):
        return variables.load(cx, module.scope.cells[name], span)
    inner = f"{shown_name(module.name) if module.name in LIBRARY_MODULES.values() else module.name}.{name}"
    if inner in cx.inputs.files or inner in NATIVE_MODULES:
        return load_module(cx, inner, span)
    return None if module.scope else _native_names(module.name).get(name)


def public_names(cx: Context, module: Module) -> list[str]:
    if module.scope is None:
        return list(_native_names(module.name))
    if isinstance(listed := cx.env.shape_in(module.scope, "__all__"), Items):
        return [str(getattr(item, "value", "")) for item in listed.items]
    return [
        name for name in module.scope.cells if name[0] != "_" and variables.is_bound(cx, module.scope, name)
    ]


@cache
def _native_names(module: str) -> dict[str, Value]:
    unchanged = Builtin("unchanged")
    match module:
        case "enum":
            bases = {base.name: base for base in (definitions.ENUM, definitions.INT_ENUM)}
            return {**bases, "auto": Builtin("enum.auto"), "unique": unchanged}
        case "typing":
            types: dict[str, Value] = dict.fromkeys({*typing.__all__} - {"TypedDict"}, Marker.ANNOTATION)
            types["NamedTuple"] = Marker.NAMED_TUPLE
            functions = {name: Builtin(f"typing.{name}") for name in ("cast", "NewType", "TypeVar")}
            return types | functions | {"TYPE_CHECKING": FALSE, "final": unchanged, "override": unchanged}
        case "collections.abc":
            return dict.fromkeys((name for name in dir(collections.abc) if name[0] != "_"), Marker.ANNOTATION)
        case "dataclasses":
            return {
                "dataclass": Builtin("dataclass"),
                **{name: Builtin(f"dataclasses.{name}") for name in ("field", "replace")},
            }
        case "abc":
            return {"ABC": Marker.ANNOTATION, "abstractmethod": unchanged}
        case "__future__":
            return {"annotations": Marker.ANNOTATION}
        case "rcx._brick":
            marks = {name: Builtin(name) for name in ("shared", "contextmanager", "namedtuple")}
            return {**{name: Builtin(f"_brick.{name}") for name in primitives.NAMES}, **marks}
        case "rcx._tasks":
            return {"task": Builtin("task"), "Task": Marker.ANNOTATION}
    return {}
