"""Finding and parsing a program's files. None of them is ever executed."""

import ast
from collections.abc import Container
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

from rcxc import syntax
from rcxc.diagnostics import Source, Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.analysis.scopes import ModuleFacts, analyse

# Modules that the compiler supplies itself.
NATIVE_MODULES = frozenset(
    {"__future__", "abc", "collections.abc", "dataclasses", "enum", "typing", "rcx._brick", "rcx._tasks"}
)
# Modules of the standard library that are written in the subset.
LIBRARY_MODULES = {
    "random": "rcx.random",
    **{
        name: f"rcx._{name}"
        for name in ("collections", "contextlib", "itertools", "math", "statistics", "sys")
    },
    "time": "rcx._clock",
}
ALWAYS_LOADED = ("rcx._builtins", "rcx._lists", "rcx._floats")
STATEFUL = ("rcx._clock",)  # Loading it starts a watch, so it is loaded where the program imports it.
# A file of the user's takes the place of any other, as it would in Python.
_RESERVED = ("__future__", "collections", "enum", "random", "typing")


class Origin(Enum):
    USER = auto()
    LIBRARY = auto()  # Part of `rcx`. Its errors are shown at the user's call.
    CORE = auto()  # The API itself. It is always inlined, and its code takes the user's line.


@dataclass(eq=False)
class File:
    name: str  # As imported.
    source: Source
    tree: ast.Module
    origin: Origin
    is_package: bool = False
    facts: ModuleFacts = field(init=False)

    def __post_init__(self) -> None:
        self.facts = analyse(self.tree)
        self._spans: dict[ast.AST, Span] = {}

    def span(self, node: ast.AST) -> Span:
        if node not in self._spans:
            line, column = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
            is_one_line = getattr(node, "end_lineno", line) == line
            end = getattr(node, "end_col_offset", 0) if is_one_line else len(Span(self.source, line).text)
            self._spans[node] = Span(self.source, line, column, end)
        return self._spans[node]

    def absolute_name(self, node: ast.ImportFrom) -> str | None:
        """The module that a `from` names; `None` if its dots lead out of every package."""
        if node.level == 0:
            return node.module
        parts = self.name.split(".")
        kept = len(parts) + self.is_package - node.level
        return ".".join([*parts[:kept], *filter(None, [node.module])]) if kept > 0 else None


def load_files(source: Source, tree: ast.Module, folder: Path) -> dict[str, File]:
    """The main file, as `__main__`, and all that it can import."""
    files = {"__main__": File("__main__", source, tree, Origin.USER)}
    pending = [files["__main__"]]
    missing: set[str] = set()

    def load(dotted: str, by_user: bool) -> None:
        for name in accumulate(dotted.split("."), "{}.{}".format):
            if name in files:
                continue
            is_ours = name.partition(".")[0] in _RESERVED or name in ("rcx._brick", "rcx._tasks")
            is_ours |= not by_user and not name.startswith("rcx")
            if name in missing or is_ours or not (found := _load(name, folder)):
                missing.add(name)
                return load(LIBRARY_MODULES[name], by_user) if name in LIBRARY_MODULES else None
            files[name] = found
            pending.append(found)

    for name in ALWAYS_LOADED:
        load(name, by_user=False)
    while pending:
        importer = pending.pop()
        for node in importer.facts.imports:
            for dotted in _names_imported(importer, node):
                load(dotted, importer.origin is Origin.USER)
            if sum(file.origin is Origin.USER for file in files.values()) > limits.MODULES:
                raise error_at(
                    importer.span(node), f"a program may have {limits.MODULES} modules", "join some of them"
                )
    return files


def canonical_name(files: Container[str], name: str) -> str:
    return name if name in files else LIBRARY_MODULES.get(name, name)


def shown_name(name: str) -> str:
    return next((public for public, own in LIBRARY_MODULES.items() if own == name), name.removeprefix("rcx."))


def library_names() -> list[str]:
    return [f"rcx.{path.stem}" for path in _library_folder().glob("[a-z]*.py")]


def _names_imported(importer: File, node: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    module = importer.absolute_name(node)
    return [f"{module}.{alias.name}" for alias in node.names] if module else []


def _load(name: str, folder: Path) -> File | None:
    if name.split(".")[0] == "rcx":
        return _library_file(name)
    path = _find(folder, name.split("."))
    if path is None:
        return None
    source = Source(str(path), "") if path.is_dir() else syntax.load_source(path)
    return File(name, source, syntax.parse(source), Origin.USER, path.is_dir() or path.stem == "__init__")


@cache
def _library_file(name: str) -> File | None:
    folder = _library_folder()
    path = _find(folder.parent, name.split("."))
    if path is None or path.is_dir():
        return None
    source = Source(f"rcx/{path.relative_to(folder).as_posix()}", syntax.load_source(path).text)
    origin = Origin.CORE if path.stem.startswith("_") or name == "rcx.random" else Origin.LIBRARY
    # The library has no syntax errors to explain, and CPython's parser gives the same tree much sooner.
    return File(name, source, ast.parse(source.text), origin, path.stem == "__init__")


def _find(folder: Path, parts: list[str]) -> Path | None:
    """Python's order: a package, a module, a plain folder. Letter case counts on every system."""
    parent, name = folder.joinpath(*parts[:-1]), parts[-1]
    try:
        if not ((parent / name).exists() or (parent / f"{name}.py").exists()):
            return None
        entries = {entry.name for entry in parent.iterdir()}
    except OSError:
        return None
    if name in entries and (parent / name / "__init__.py").is_file():
        return parent / name / "__init__.py"
    if f"{name}.py" in entries:
        return parent / f"{name}.py"
    return parent / name if name in entries and (parent / name).is_dir() else None


@cache
def _library_folder() -> Path:
    spec = find_spec("rcx")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent
