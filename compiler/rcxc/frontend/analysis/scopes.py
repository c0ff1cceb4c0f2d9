"""Which names each scope binds, and which of them can change."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

T = TypeVar("T", bound=ast.AST)
ScopeNode = ast.Module | ast.FunctionDef | ast.Lambda | ast.ClassDef

ITERABLE = ".0"  # The one parameter of a comprehension. No program can spell it.


@dataclass(eq=False)
class ScopeFacts:
    node: ScopeNode
    enclosing: "ScopeFacts | None"  # The next scope out whose names are visible: never a class.
    bindings: Counter[str] = field(default_factory=Counter)  # One inside a loop counts as several.
    global_names: set[str] = field(default_factory=set)
    nonlocal_names: set[str] = field(default_factory=set)
    changed_from_inside: set[str] = field(default_factory=set)  # Through `global` or `nonlocal`.
    loads: list[ast.Name] = field(default_factory=list)
    stores: list[ast.Name] = field(default_factory=list)
    captures: list[ast.MatchAs] = field(default_factory=list)  # Bare names in patterns.
    has_raise: bool = False
    is_generator: bool = False
    is_comprehension: bool = False

    def home_of(self, name: str) -> "ScopeFacts":
        """The scope that this name belongs to when it is used here; the module, if no other."""
        scope, is_global = self, False
        while scope.enclosing is not None:
            is_global |= name in scope.global_names
            if name in scope.bindings and not (is_global or name in scope.nonlocal_names):
                break
            scope = scope.enclosing
        return scope

    def visible_names(self, line: int) -> Iterator[str]:
        """The names that may have a value on this line: not those first assigned by it, or after it."""
        statements = (node for node in ast.walk(self.node) if isinstance(node, ast.Assign | ast.AnnAssign))
        start = min((s.lineno for s in statements if s.lineno <= line <= (s.end_lineno or 0)), default=line)
        later = {node.id for node in self.stores} - {node.id for node in self.stores if node.lineno < start}
        if isinstance(self.node, ast.FunctionDef | ast.Lambda):
            later -= {parameter.arg for parameter in parameters_of(self.node)}
        yield from (name for name in self.bindings if name not in later)
        scope = self.enclosing
        while scope is not None:
            yield from scope.bindings
            scope = scope.enclosing


@dataclass
class ModuleFacts:
    scopes: dict[ast.AST, ScopeFacts] = field(default_factory=dict)
    loop_names: dict[ast.AST, set[str]] = field(default_factory=dict)  # What each loop assigns.
    filling_loops: set[ast.AST] = field(default_factory=set)  # They append, and may only make a table.
    comprehensions: dict[ast.AST, ast.FunctionDef] = field(default_factory=dict)  # Each as a generator.
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)
    finals: dict[str, ast.AnnAssign] = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    assigned_attributes: set[str] = field(default_factory=set)
    assigned_fields: dict[ast.ClassDef, set[str]] = field(default_factory=dict)  # Through `self`.
    # Attributes assigned after construction: through `self` in each class, and through any other name.
    changed_fields: dict[ast.ClassDef, set[str]] = field(default_factory=dict)
    changed_attributes: set[tuple[str, str]] = field(default_factory=set)  # That name, and the attribute.

    @cached_property
    def module_variables(self) -> set[str]:
        return {node.id for node in next(iter(self.scopes.values())).stores}

    @cached_property
    def names_read(self) -> set[tuple[ScopeFacts, str]]:
        """Each with the scope that it belongs to."""
        return {(scope.home_of(node.id), node.id) for scope in self.scopes.values() for node in scope.loads}

    @cached_property
    def loop_targets(self) -> set[ast.expr]:
        return {loop.target for loop in self.loop_names if isinstance(loop, ast.For)}

    def members_of_self(self, scope: ScopeFacts) -> set[str]:
        """Names that a method may have meant to reach through `self`."""
        if "self" not in scope.bindings:
            return set()
        return self.assigned_attributes.union(*(self.scopes[cls].bindings for cls in self.changed_fields))


def analyse(tree: ast.Module) -> ModuleFacts:
    """Collect the facts. Private names are mangled in the tree, as CPython does."""
    collector = _Collector(tree)
    collector.generic_visit(tree)
    for scope in collector.facts.scopes.values():
        if scope.enclosing is not None:
            for name in (scope.global_names | scope.nonlocal_names) & scope.bindings.keys():
                home = scope.home_of(name)
                home.changed_from_inside.add(name)
                home.bindings[name] += 2
    return collector.facts


def parameters_of(node: ast.FunctionDef | ast.Lambda) -> list[ast.arg]:
    arguments = node.args
    rest = [argument for argument in (arguments.vararg, arguments.kwarg) if argument]
    return [*arguments.posonlyargs, *arguments.args, *rest, *arguments.kwonlyargs]


def is_final(annotation: ast.expr) -> bool:
    return last_name(annotation.value if isinstance(annotation, ast.Subscript) else annotation) == "Final"


def last_name(node: ast.AST) -> str:
    """`b` for both `b` and `a.b`."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def _as_generator(node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp) -> ast.FunctionDef:
    def here(made: T) -> T:
        return ast.copy_location(made, node)

    item = here(ast.Tuple([node.key, node.value], ast.Load())) if isinstance(node, ast.DictComp) else node.elt
    body: ast.stmt = here(ast.Expr(here(ast.Yield(item))))
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = ast.copy_location(ast.If(test, [body], []), test)
        source = (
            ast.copy_location(ast.Name(ITERABLE, ast.Load()), clause.iter)
            if clause is node.generators[0]
            else clause.iter
        )
        body = here(ast.For(clause.target, source, [body], []))
    parameters = ast.arguments([], [here(ast.arg(ITERABLE))], None, [], [], None, [])
    return here(ast.FunctionDef("comprehension", parameters, [body], [], None, None))


class _Collector(ast.NodeVisitor):
    def __init__(self, tree: ast.Module) -> None:
        self.scope = ScopeFacts(tree, None)
        self.facts = ModuleFacts({tree: self.scope})
        self.loops: list[set[str]] = []
        self.owner: ast.ClassDef | None = None
        self.self_name = ""
        self.appends = self.departures = 0  # So far. A departure is a `return` or a `yield`.

    def mangle(self, name: str) -> str:
        if self.owner and name.startswith("__") and not name.endswith("__"):
            return f"_{self.owner.name.lstrip('_')}{name}"
        return name

    def bind(self, name: str) -> None:
        self.scope.bindings[name] += 2 if self.loops else 1
        for names in self.loops:
            names.add(name)

    def visit_all(self, nodes: "list[ast.expr] | list[ast.stmt] | list[ast.expr | None]") -> None:
        for node in nodes:
            if node is not None:
                self.visit(node)

    def enter(self, node: ast.FunctionDef | ast.Lambda | ast.ClassDef) -> None:
        saved = self.scope, self.loops, self.owner, self.self_name
        in_class = isinstance(self.scope.node, ast.ClassDef)
        self.scope = self.facts.scopes[node] = ScopeFacts(
            node, self.scope.enclosing if in_class else self.scope
        )
        self.loops = []
        if isinstance(node, ast.ClassDef):
            self.owner, self.self_name = node, ""
            self.facts.changed_fields[node], self.facts.assigned_fields[node] = set(), set()
        else:
            names = [parameter.arg for parameter in parameters_of(node)]
            self.scope.bindings.update(names)
            self.scope.is_comprehension = names == [ITERABLE]
            if in_class and isinstance(node, ast.FunctionDef) and not self.scope.is_comprehension:
                is_plain = not {"staticmethod", "classmethod"} & set(map(last_name, node.decorator_list))
                self.self_name = names[0] if names and is_plain else ""
            elif self.self_name in names:
                self.self_name = ""
        self.visit_all([node.body] if isinstance(node, ast.Lambda) else node.body)
        self.scope, self.loops, self.owner, self.self_name = saved

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        node.name = self.mangle(node.name)
        self.visit_all([*node.decorator_list, *node.args.defaults, *node.args.kw_defaults])
        self.bind(node.name)
        self.enter(node)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self.visit_all([*node.args.defaults, *node.args.kw_defaults])
        self.enter(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.visit_all([*node.decorator_list, *node.bases])
        self.bind(node.name)
        self.enter(node)

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> None:
        self.bind(node.name)

    def visit_While(self, node: ast.While) -> None:
        self.visit_loop(node, node.test)

    def visit_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        self.visit_loop(node, node.target)

    def visit_loop(self, node: ast.While | ast.For, head: ast.expr) -> None:
        appends, departures = self.appends, self.departures
        self.loops.append(self.facts.loop_names.setdefault(node, set()))
        self.visit(head)
        self.visit_all(node.body)
        self.loops.pop()
        if self.appends > appends and self.departures == departures:
            self.facts.filling_loops.add(node)
        self.visit_all(node.orelse)

    def visit_Name(self, node: ast.Name) -> None:
        if self.scope.node is self.owner:
            node.id = self.mangle(node.id)
        if isinstance(node.ctx, ast.Load):
            self.scope.loads.append(node)
        else:
            self.scope.stores.append(node)
            self.bind(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Attribute(self, node: ast.Attribute) -> None:
        node.attr = self.mangle(node.attr)
        self.facts.attributes.add(node.attr)
        self.appends += node.attr == "append"
        if not isinstance(node.ctx, ast.Load):
            self.facts.assigned_attributes.add(node.attr)
            if not (self.owner and isinstance(node.value, ast.Name) and node.value.id == self.self_name):
                self.facts.changed_attributes.add((last_name(node.value), node.attr))
            else:
                self.facts.assigned_fields[self.owner].add(node.attr)
                if self.loops or getattr(self.scope.node, "name", "") not in ("__init__", "__post_init__"):
                    self.facts.changed_fields[self.owner].add(node.attr)
        self.visit(node.value)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.generic_visit(node)
        if isinstance(node.target, ast.Name):
            self.scope.loads.append(node.target)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is None:
            return
        if self.scope.enclosing is None and isinstance(node.target, ast.Name) and is_final(node.annotation):
            self.facts.finals.setdefault(node.target.id, node)
        self.visit_all([node.value, node.target])

    def visit_MatchAs(self, node: ast.MatchAs) -> None:
        if node.name:
            self.bind(node.name)
            self.scope.captures += [] if node.pattern else [node]
        self.generic_visit(node)

    def visit_Global(self, node: ast.Global) -> None:
        self.scope.global_names.update(node.names)

    def visit_Nonlocal(self, node: ast.Nonlocal) -> None:
        self.scope.nonlocal_names.update(node.names)

    def visit_Raise(self, node: ast.Raise) -> None:
        self.scope.has_raise = True
        self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> None:
        self.departures += 1
        self.generic_visit(node)

    def visit_Yield(self, node: ast.Yield | ast.YieldFrom) -> None:
        self.scope.is_generator = True
        self.departures += 1
        self.generic_visit(node)

    def visit_YieldFrom(self, node: ast.YieldFrom) -> None:
        self.visit_Yield(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        if node.name:
            self.bind(node.name)
            self.bind(node.name)  # The clause may be written once for each raise.
        self.generic_visit(node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        """In a comprehension, it assigns a variable of the function around that."""
        home = self.scope
        while home.is_comprehension and home.enclosing:
            home = home.enclosing
        if home is not self.scope:
            home.bindings[node.target.id] += 2
            is_global = home.enclosing is None or node.target.id in home.global_names
            (self.scope.global_names if is_global else self.scope.nonlocal_names).add(node.target.id)
        self.generic_visit(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp) -> None:
        self.visit(node.generators[0].iter)
        departures, self.facts.comprehensions[node] = self.departures, _as_generator(node)
        self.enter(self.facts.comprehensions[node])
        self.departures = departures

    def visit_ListComp(self, node: ast.ListComp) -> None:
        self.visit_GeneratorExp(node)

    def visit_SetComp(self, node: ast.SetComp) -> None:
        self.visit_GeneratorExp(node)

    def visit_DictComp(self, node: ast.DictComp) -> None:
        self.visit_GeneratorExp(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.facts.imports.append(node)
        for alias in node.names:
            self.bind(alias.asname or alias.name.partition(".")[0])

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self.visit_Import(node)
