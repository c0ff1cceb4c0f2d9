"""Python that a brick cannot run, and mistakes with names. These are found in unused code too."""

import ast
from collections.abc import Iterator

from rcxc.diagnostics import Diagnostic
from rcxc.frontend import advice, limits
from rcxc.frontend.analysis.modules import File
from rcxc.frontend.analysis.scopes import ScopeFacts, last_name, parameters_of

_ASYNC = "use @task for things that happen side by side, and wait() to pause"

# By the node's name, since newer Pythons add some: what it is, and what to write instead.
_UNSUPPORTED = {
    "MatchMapping": ("mapping patterns", "test for the key with 'in'"),
    "TryStar": ("exception groups", "use a plain 'except'"),
    "AsyncFunctionDef": ("async functions", _ASYNC),
    "AsyncFor": ("async loops", _ASYNC),
    "AsyncWith": ("async statements", _ASYNC),
    "Await": ("'await' expressions", _ASYNC),
    "TemplateStr": ("template strings", "use an f-string"),
    "MatchStar": ("starred patterns", "give a pattern for each item"),
    "TypeAlias": ("'type' statements", "write a plain assignment, such as Speed = int"),
}
# They always stop the robot, so no 'except' may name them. With each, what to write instead.
FAULTS = {
    "ZeroDivisionError": "test the divisor with 'if' first",
    "IndexError": "compare the index with len() first",
    "LookupError": "catch KeyError, and compare an index with len() first",
    "RecursionError": "count the depth in a parameter",
    **dict.fromkeys(
        ("ArithmeticError", "OverflowError", "FloatingPointError"), "test the operands with 'if' first"
    ),
    "MemoryError": "compare len() with a limit of your own first",
}
# The commonest nodes, which need not go through the cases.
_LEAVES = (ast.Name, ast.expr_context, ast.operator, ast.cmpop)
_ALWAYS_ALLOWED = (ast.Name, ast.Attribute, ast.Call, ast.Expr, ast.If, ast.Return)
_OPERATORS = "add sub mul truediv floordiv mod pow and or xor lshift rshift"
_OTHER_METHODS = (
    "init post_init call str repr hash bool int float len getitem setitem delitem contains iter next "
    "enter exit eq ne lt le gt ge neg pos invert abs"
)
_SPECIAL_METHODS = {f"__{name}__" for name in _OTHER_METHODS.split()} | {
    f"__{prefix}{name}__" for name in _OPERATORS.split() for prefix in ("", "r", "i")
}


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
        case ast.FunctionDef(name="__int__") if not any(isinstance(n, ast.Return) for n in ast.walk(node)):
            return "'__int__' must return a number", "did you mean '__init__'?"
        case ast.Delete(targets) if not all(isinstance(target, ast.Subscript) for target in targets):
            found = (
                "'del' statements for names",
                "leave it out: memory is shared out when the program is built",
            )
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            if any(clause.is_async for clause in node.generators):
                found = "async comprehensions", _ASYNC
        case ast.ExceptHandler(ast.expr() as classes):
            if fault := next(
                (last_name(each) for each in ast.walk(classes) if last_name(each) in FAULTS), None
            ):
                return cannot_catch(fault)
        case ast.FunctionDef(decorator_list=[*decorators]) if "contextmanager" in map(last_name, decorators):
            return _check_context_manager(node)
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


def cannot_catch(name: str) -> tuple[str, str]:
    return f"{name} cannot be caught: on the brick it always stops the robot", FAULTS[name]


def _check_context_manager(function: ast.FunctionDef) -> tuple[str, str] | None:
    nodes = list(ast.walk(function))
    first = min((node.lineno for node in nodes if isinstance(node, ast.Yield)), default=0)
    loops = (inner for node in nodes if isinstance(node, ast.For | ast.While) for inner in ast.walk(node))
    is_left_early = any(isinstance(node, ast.Return) and node.lineno > first for node in nodes)
    if not first or is_left_early or any(isinstance(node, ast.Yield) for node in loops):
        message = "a context manager needs a 'yield' outside any loop, and no 'return' after that"
        return message, "write the start, then 'try: yield', then 'finally:' and the end"
    return None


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
            if name not in ("annotation", "returns"):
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
        case ast.Yield() | ast.YieldFrom() if not in_function:
            return "'yield' is outside a function", "check the indentation, or put this code in a function"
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
    if isinstance(scope.node, ast.FunctionDef) and not scope.is_comprehension:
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
