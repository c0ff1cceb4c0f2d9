"""Collects the reachable routines into an IR program, and marks the storage that they share as global."""

from collections.abc import Iterator

from rcxc.diagnostics import error_at
from rcxc.frontend import limits
from rcxc.frontend.state.context import Context
from rcxc.ir import nodes as ir
from rcxc.ir import walk
from rcxc.ir.rewrite import map_statements


def assemble(cx: Context, name: str) -> ir.Program:
    main = cx.main.task
    flags = [ir.Assign(flag, ir.Const(0), flag.span) for _, flag in cx.cache.tasks.values() if flag]
    flags += [ir.Assign(pool.used, ir.Const(0), pool.used.span) for pool in cx.cache.pools.values()]
    main.body = (*flags, *cx.state.body)
    program = ir.Program(name, [main], [], devices=tuple(cx.cache.devices))
    seen: set[ir.Routine] = {main}
    users: dict[ir.Storage, ir.Routine] = {}

    def visit(routine: ir.Routine) -> None:
        for parameter in routine.parameters if isinstance(routine, ir.Function) else ():
            parameter.is_global |= users.setdefault(parameter, routine) is not routine
        for stmt in _statements(routine.body):
            for storage in _storage_of(stmt):
                storage.is_global |= users.setdefault(storage, routine) is not routine
            if isinstance(stmt, ir.Call) and stmt.function not in seen:
                seen.add(stmt.function)
                visit(stmt.function)
                program.functions.append(stmt.function)
            elif (
                isinstance(stmt, ir.Start | ir.Stop)
                and stmt.task not in seen
                and stmt.task not in cx.cache.exits
            ):
                seen.add(stmt.task)
                program.tasks.append(stmt.task)

    for task in program.tasks:  # It grows as tasks are found.
        visit(task)
    for task in program.tasks if cx.cache.exits else ():
        _expand_exits(task, program.tasks, cx.cache.exits)
    program.rooms = [room for room in cx.cache.rooms if room.size in users or users.keys() & room.arrays]
    for function in program.functions:
        _copy_shared_parameters(function)
    _check_size(program)
    return program


def _expand_exits(task: ir.Task, tasks: list[ir.Task], exits: set[ir.Task]) -> None:
    def expand(stmt: ir.Stmt) -> ir.Stmt | ir.Body:
        if isinstance(stmt, ir.Stop) and stmt.task in exits:
            return tuple(ir.Stop(other, stmt.span) for other in tasks if other is not task)
        return stmt

    task.body = map_statements(task.body, expand)


def _check_size(program: ir.Program) -> None:
    operations = 0
    for stmt in (stmt for routine in walk.routines(program) for stmt in walk.statements(routine.body)):
        operations += sum(bool(walk.operands(expr)) for expr in walk.parts_of(stmt))
        if operations > limits.OPERATIONS:
            message = f"the program is too large for any brick: it has over {limits.OPERATIONS} operations"
            raise error_at(stmt.span, message, "put repeated lines in a loop or a function")


def _statements(body: ir.Body) -> Iterator[ir.Stmt]:
    """As `walk.statements`, and it also refuses a tree too deep for the later passes."""
    pending = [(stmt, 0) for stmt in reversed(body)]
    while pending:
        stmt, depth = pending.pop()
        level = list(walk.expressions(stmt))
        for _ in range(limits.NESTING - depth):
            if not level:
                break
            level = [operand for expr in level for operand in walk.operands(expr)]
        else:
            message = f"this is nested more than {limits.NESTING} deep once its calls are expanded"
            raise error_at(stmt.span, message, "split it into shorter statements or functions")
        yield stmt
        pending += [(inner, depth + 1) for part in reversed(walk.bodies(stmt)) for inner in reversed(part)]


def _storage_of(stmt: ir.Stmt) -> Iterator[ir.Storage]:
    yield from walk.written_by(stmt)
    for expr in walk.parts_of(stmt):
        match expr:
            case ir.Load(storage) | ir.Element(ir.Array() as storage) | ir.Elapsed(storage):
                yield storage


def _copy_shared_parameters(function: ir.Function) -> None:
    """A parameter is a local, so one that a closure uses elsewhere is copied to its global."""
    own = [ir.Var(var.name, var.span) if var.is_global else var for var in function.parameters]
    pairs = zip(function.parameters, own, strict=True)
    copies = [
        ir.Assign(shared, ir.Load(local), shared.span) for shared, local in pairs if shared is not local
    ]
    function.parameters, function.body = tuple(own), (*copies, *function.body)
