"""Python that a brick cannot run, and mistakes with names. These are found in unused code too."""

import ast
from collections.abc import Iterator

from rcxc.diagnostics import Diagnostic
from rcxc.frontend import advice, limits
from rcxc.frontend.analysis.modules import File
from rcxc.frontend.analysis.scopes import ScopeFacts, last_name, parameters_of

_EXCEPTIONS = "test for the problem with 'if' first, or return a value that reports it"
_COMPREHENSION = "make a list of fixed length, such as [0] * 8, and fill it in a 'for' loop"
_ASYNC = "use @task for things that happen side by side, and wait() to pause"
_GENERATOR = "use a plain 'for' loop, or a @task"

# By the node's name, since newer Pythons add some: what it is, and what to write instead.
_UNSUPPORTED = {
    "Dict": ("dictionaries", "use a tuple indexed by an IntEnum, or a 'match' statement"),
    "DictComp": ("dictionaries", "use a tuple indexed by an IntEnum, or a 'match' statement"),
    "MatchMapping": ("dictionaries", "match a number or an enum member"),
    "Set": ("sets", "use a tuple, as in 'x in (1, 2, 3)'"),
    "SetComp": ("sets", "use a tuple, as in 'x in (1, 2, 3)'"),
    "ListComp": ("list comprehensions", _COMPREHENSION),
    "GeneratorExp": ("generators", _GENERATOR),
    "Yield": ("generators", _GENERATOR),
    "YieldFrom": ("generators", _GENERATOR),
    "Try": ("exceptions", _EXCEPTIONS),
    "TryStar": ("exceptions", _EXCEPTIONS),
    "Raise": ("exceptions", "use 'assert condition' to stop the program when something is wrong"),
    "With": ("'with' statements", "call the methods that begin and end the work yourself"),
    "AsyncFunctionDef": ("async functions", _ASYNC),
    "AsyncFor": ("async loops", _ASYNC),
    "AsyncWith": ("async statements", _ASYNC),
    "Await": ("'await' expressions", _ASYNC),
    "Delete": ("'del' statements", "leave it out: memory is shared out when the program is built"),
    "JoinedStr": ("f-strings", "the brick has no strings and shows one number: print(value)"),
    "TemplateStr": ("template strings", "the brick has no strings and shows one number: print(value)"),
    "MatchClass": ("class patterns", "match a number or an enum member, or use isinstance()"),
    "MatchStar": ("starred patterns", "give a pattern for each item"),
    "TypeAlias": ("'type' statements", "write a plain assignment, such as Speed = int"),
}
# The commonest nodes, which need not go through the cases.
_LEAVES = (ast.Name, ast.expr_context, ast.operator, ast.cmpop)
_ALWAYS_ALLOWED = (ast.Name, ast.Attribute, ast.Call, ast.Expr, ast.If, ast.Return)
_SPECIAL_METHODS = ("__init__", "__call__")


def refusal(node: ast.AST) -> tuple[str, str] | None:
    """The message and the hint, if this node lies outside the subset."""
    if isinstance(node, _ALWAYS_ALLOWED):
        return None
    found = _UNSUPPORTED.get(type(node).__name__)
    match node:
        case ast.Constant(value=bytes()):
            found = "bytes", "use a tuple of numbers"
        case ast.Constant(value=complex()):
            found = "complex numbers", "use two whole numbers"
        case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult()):
            found = "matrix products", "multiply numbers with *"
        case ast.FunctionDef() | ast.ClassDef() if getattr(node, "type_params", None):
            found = "type parameters", "use typing.TypeVar"
        case ast.keyword(arg=None):
            found = "** arguments", "name each argument"
        case (
            ast.FunctionDef(args=ast.arguments(kwarg=ast.arg()))
            | ast.Lambda(args=ast.arguments(kwarg=ast.arg()))
        ):
            found = "** parameters", "name each parameter"
        case ast.FunctionDef(name=name) if name[:2] == "__" == name[-2:] and name not in _SPECIAL_METHODS:
            hint = "did you mean '__init__'?" if set(name) == set("__init__") else ""
            found = f"special methods such as {name}", hint or "give it an ordinary name and call it"
        case ast.ClassDef(bases=[_, _, *_]):
            found = "several base classes", "inherit from one, and keep the other in a field"
        case ast.ClassDef(keywords=[_, *_]):
            found = "metaclasses and class keywords", "write a plain class"
        case (
            ast.BoolOp(values=chain)
            | ast.Compare(ops=chain)
            | ast.Match(cases=chain)
            | ast.MatchOr(patterns=chain)
        ):
            if len(chain) > limits.CHAIN_LENGTH:
                found = f"chains of more than {limits.CHAIN_LENGTH} parts", "use a table or a loop"
    return found and (f"{found[0]} are not supported on the brick", found[1])


def check(file: File) -> list[Diagnostic]:
    refused: list[ast.AST] = []
    problems = list(_check_nodes(file, refused))
    hidden = {inner for node in refused for inner in ast.walk(node)}
    errors = 0
    mistakes = (found for scope in file.facts.scopes.values() for found in _check_names(file, scope, hidden))
    for mistake in mistakes:
        problems.append(mistake)
        errors += mistake.severity == "error"
        if errors == limits.ERRORS:
            break  # Each suggestion costs a search through the names.
    if file.name == "__main__":
        problems += _idle_tasks(file)
    return problems


def _idle_tasks(file: File) -> Iterator[Diagnostic]:
    used = {node.id for scope in file.facts.scopes.values() for node in scope.loads}
    for node in file.tree.body:
        is_task = isinstance(node, ast.FunctionDef) and "task" in map(last_name, node.decorator_list)
        if is_task and (name := getattr(node, "name", "")) not in used:
            message = f"the task '{name}' is never started"
            yield Diagnostic(file.span(node), message, f"write {name}.start()", "warning")


def _check_nodes(file: File, refused: list[ast.AST]) -> Iterator[Diagnostic]:
    pending: list[tuple[ast.AST, bool, bool]] = [(file.tree, False, False)]
    while pending:
        node, in_loop, in_function = pending.pop()
        if problem := refusal(node) or _misplaced(node, in_loop, in_function):
            refused.append(node)
            yield Diagnostic(file.span(node), *problem)
            continue
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            in_loop, in_function = False, isinstance(node, ast.FunctionDef)
        for name, value in ast.iter_fields(node):
            if name not in ("annotation", "returns", "msg"):
                is_loop_body = name == "body" and isinstance(node, ast.While | ast.For)
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST) and not isinstance(child, _LEAVES):
                        pending.append((child, in_loop or is_loop_body, in_function))


def _misplaced(node: ast.AST, in_loop: bool, in_function: bool) -> tuple[str, str] | None:
    match node:
        case ast.Break() | ast.Continue() if not in_loop:
            return f"'{type(node).__name__.lower()}' is outside a loop", "check the indentation"
        case ast.Return() if not in_function:
            return "'return' is outside a function", "check the indentation, or put this code in a function"
        case ast.FunctionDef() | ast.Lambda():
            names = [parameter.arg for parameter in parameters_of(node)]
            if len(set(names)) < len(names):
                return "two parameters have the same name", "rename one of them"
    return None


def _check_names(file: File, scope: ScopeFacts, hidden: set[ast.AST]) -> Iterator[Diagnostic]:
    module = file.facts.scopes[file.tree]
    for node in scope.loads:
        known = node.id in scope.home_of(node.id).bindings or node.id in advice.BUILTIN_NAMES
        if not (known or node in hidden or "*" in module.bindings):
            visible = scope.visible_names(node.lineno)
            problem = advice.unknown_name(node.id, visible, file.facts.members_of_self(scope))
            yield Diagnostic(file.span(node), *problem)
    for node in scope.stores:
        final = file.facts.finals.get(node.id)
        if final and node is not final.target and scope.home_of(node.id) is module:
            yield Diagnostic(
                file.span(node),
                f"'{node.id}' is Final, so it cannot change",
                f"use another name, or remove Final on line {final.lineno}",
            )
    for capture in scope.captures:
        if capture.name and capture.name.isupper() and capture.name in file.facts.module_variables:
            yield Diagnostic(
                file.span(capture),
                f"this case matches everything: it assigns '{capture.name}', and does not compare with it",
                f"write 'case value if value == {capture.name}:', or use an enum, as in 'case Mode.FAST:'",
                "warning",
            )
    if isinstance(scope.node, ast.FunctionDef):
        yield from _check_declarations(file, scope, scope.node)
        yield from _check_forgotten_global(file, scope)


def _check_declarations(file: File, scope: ScopeFacts, function: ast.FunctionDef) -> Iterator[Diagnostic]:
    for name in sorted({parameter.arg for parameter in parameters_of(function)} & scope.global_names):
        yield Diagnostic(
            file.span(function), f"'{name}' is both a parameter and global", "rename the parameter"
        )
    for name in sorted(scope.nonlocal_names):
        if scope.home_of(name).enclosing is None:
            yield Diagnostic(
                file.span(function), f"no enclosing function has a '{name}'", f"write 'global {name}'"
            )


def _check_forgotten_global(file: File, scope: ScopeFacts) -> Iterator[Diagnostic]:
    facts = file.facts
    shadowed = (facts.module_variables & set(scope.bindings)) - {"_"}
    unread = {name for name in shadowed if (scope, name) not in facts.names_read}
    for node in scope.stores:
        if node.id in unread and scope.home_of(node.id) is scope and node not in facts.loop_targets:
            unread.remove(node.id)
            yield Diagnostic(
                file.span(node),
                f"this makes a new local '{node.id}' that is never read; the one outside does not change",
                f"write 'global {node.id}' at the start of the function",
                "warning",
            )
