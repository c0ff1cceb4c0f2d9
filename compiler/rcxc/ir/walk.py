"""Traversals of expressions, statements and routines."""

from collections import Counter
from collections.abc import Iterator

from rcxc.ir import nodes as ir

# Most nodes are leaves or simple statements. One test for those is much quicker than failing every case.
_LEAVES = (ir.Const, ir.Load)
_COMPOUND = (ir.If, ir.Loop, ir.Block)


def operands(expr: ir.Expr) -> tuple[ir.Expr, ...]:
    """The expressions directly inside this one, in the order of evaluation."""
    if isinstance(expr, _LEAVES):
        return ()
    match expr:
        case ir.Binary() | ir.Compare() | ir.Logical():
            return expr.left, expr.right
        case ir.Unary():
            return (expr.operand,)
        case ir.Element():
            return (expr.index,)
        case ir.Select():
            return expr.condition, expr.then, expr.otherwise
        case ir.Read():
            return ()
        case ir.FloatBinary() | ir.FloatCompare():
            return expr.left, expr.right
        case (
            ir.Scale(value=only)
            | ir.FloatUnary(operand=only)
            | ir.SignBit(only)
            | ir.ToFloat(only)
            | ir.ToInt(only)
        ):
            return (only,)
    return ()


def subexpressions(expr: ir.Expr) -> Iterator[ir.Expr]:
    """This expression and all inside it."""
    pending = [expr]
    while pending:
        current = pending.pop()
        yield current
        pending += operands(current)[::-1]


def expressions(stmt: ir.Stmt) -> tuple[ir.Expr, ...]:
    """The expressions that a statement evaluates itself, in order; not those of statements inside it."""
    match stmt:
        case ir.Assign() | ir.Fill():
            return (stmt.value,)
        case ir.If() | ir.Loop():
            return (stmt.condition,)
        case ir.Do() | ir.Call():
            return stmt.arguments
        case ir.Store():
            return stmt.value, stmt.index
        case ir.Wait():
            return (stmt.milliseconds,)
        case ir.Return():
            return stmt.values
    return ()


def parts_of(stmt: ir.Stmt) -> Iterator[ir.Expr]:
    """Every node of the expressions that a statement evaluates itself."""
    for expr in expressions(stmt):
        yield from subexpressions(expr)


def written_by(stmt: ir.Stmt) -> tuple[ir.Storage, ...]:
    """The storage that a statement writes itself; not what inner statements or a callee write."""
    match stmt:
        case ir.Assign(storage) | ir.Store(storage) | ir.Fill(storage) | ir.Restart(storage):
            return (storage,)
        case ir.Call():
            return stmt.results
    return ()


def bodies(stmt: ir.Stmt) -> tuple[ir.Body, ...]:
    match stmt:
        case ir.If():
            return stmt.then, stmt.otherwise
        case ir.Loop():
            return stmt.body, stmt.step
        case ir.Block():
            return (stmt.body,)
    return ()


def statements(body: ir.Body) -> Iterator[ir.Stmt]:
    """Every statement at any depth, in the order of the text. Calls are not followed."""
    pending = list(reversed(body))
    while pending:
        stmt = pending.pop()
        yield stmt
        if isinstance(stmt, _COMPOUND):
            for inner in reversed(bodies(stmt)):
                pending += inner[::-1]


def loads_in(body: ir.Body) -> Counter[ir.Var]:
    parts = (part for stmt in statements(body) for part in parts_of(stmt))
    return Counter(part.var for part in parts if isinstance(part, ir.Load))


def storage_in(routine: ir.Routine) -> Iterator[ir.Storage]:
    """The storage that a routine names itself, once for each use."""
    if isinstance(routine, ir.Function):
        yield from routine.parameters
    for stmt in statements(routine.body):
        yield from written_by(stmt)
        for part in parts_of(stmt):
            match part:
                case ir.Load(storage) | ir.Element(ir.Array() as storage) | ir.Elapsed(storage):
                    yield storage


def routines(program: ir.Program) -> list[ir.Routine]:
    return [*program.functions, *program.tasks]
