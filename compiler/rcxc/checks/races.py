"""Warnings for `x += 1` and its like, where another task may write `x` between the read and the write."""

from collections.abc import Iterator

from rcxc.diagnostics import Diagnostic, Source, error_at
from rcxc.ir import nodes as ir
from rcxc.ir import walk
from rcxc.ir.call_graph import callees

Shared = ir.Var | ir.Array


def find_races(
    program: ir.Program, libraries: list[Source], tuple_parts: set[ir.Var], locks: set[ir.Var]
) -> list[Diagnostic]:
    """The warnings. A tuple that another task could see half assigned is an error."""
    if len(program.tasks) < 2:
        return []
    bodies = concurrent_bodies(program)
    writers: dict[Shared, dict[ir.Task, ir.Stmt]] = {}
    for task, own in bodies.items():
        for stmt in (stmt for body in own for stmt in walk.statements(body)):
            if (target := _target(stmt)) and target.is_global:
                writers.setdefault(target, {}).setdefault(task, stmt)
    _refuse_shared_tuples(bodies, {var: writers[var] for var in tuple_parts if var in writers})
    warnings = []
    for task, own in bodies.items():
        for stmt, target in (update for body in own for update in _read_modify_writes(body, locks)):
            conflicts = (
                (other, write)
                for other, write in writers[target].items()
                if other is not task and _may_alias(stmt, write)
            )
            if stmt.span.source not in libraries and (conflict := next(conflicts, None)):
                other, write = conflict
                who = "the top-level code" if other is program.tasks[0] else f"the task '{other.name}'"
                message = (
                    f"changing '{target.name}' races with {who}, which writes it on line {write.span.line}"
                )
                hint = (
                    "a switch between the read and the write loses one of them; let only one task change it"
                )
                warnings.append(Diagnostic(stmt.span, message, hint, "warning"))
    return warnings


def _refuse_shared_tuples(
    bodies: dict[ir.Task, list[ir.Body]], writers: dict[ir.Var, dict[ir.Task, ir.Stmt]]
) -> None:
    for task, own in bodies.items() if writers else ():
        for stmt in (stmt for body in own for stmt in walk.statements(body)):
            loads = (part.var for part in walk.parts_of(stmt) if isinstance(part, ir.Load))
            for var in (*walk.written_by(stmt), *loads):
                for other, write in writers.get(var, {}).items() if isinstance(var, ir.Var) else ():
                    if other is not task:
                        name = var.name.rpartition(".")[0]
                        raise error_at(
                            write.span,
                            f"another task uses the tuple or record '{name}', and could see it half assigned",
                            "share each number in a variable of its own, or pack them into one",
                        )


def concurrent_bodies(program: ir.Program) -> dict[ir.Task, list[ir.Body]]:
    """The code of each task that can run beside another's: not the top level's, until it starts one."""
    starters: set[ir.Function] = set()

    def starts(body: ir.Body) -> bool:
        return any(
            isinstance(stmt, ir.Start) or (isinstance(stmt, ir.Call) and stmt.function in starters)
            for stmt in walk.statements(body)
        )

    def after_start(body: ir.Body) -> ir.Body:
        for place, stmt in enumerate(body):
            if starts((stmt,)):
                if isinstance(stmt, ir.Start | ir.Loop):
                    return body[place:]
                inside = (stmt.function.body,) if isinstance(stmt, ir.Call) else walk.bodies(stmt)
                return (*(later for part in inside for later in after_start(part)), *body[place + 1 :])
        return ()

    for function in program.functions:
        if starts(function.body):
            starters.add(function)
    main, *others = program.tasks
    own = {main: after_start(main.body)} | {task: task.body for task in others}
    return {task: [body, *(function.body for function in callees(body))] for task, body in own.items()}


def _target(stmt: ir.Stmt) -> Shared | None:
    if isinstance(stmt, ir.Store | ir.Fill):
        return stmt.array
    return stmt.var if isinstance(stmt, ir.Assign) else None


def _may_alias(first: ir.Stmt, second: ir.Stmt) -> bool:
    places = [
        stmt.index
        for stmt in (first, second)
        if isinstance(stmt, ir.Store) and isinstance(stmt.index, ir.Const)
    ]
    return len(places) < 2 or places[0] == places[1]


def _read_modify_writes(body: ir.Body, locks: set[ir.Var]) -> Iterator[tuple[ir.Stmt, Shared]]:
    """Writes of a global with a value that came from it, directly or through locals."""
    origins: dict[Shared, set[Shared]] = {}
    is_locked = False
    for stmt in walk.statements(body):
        if isinstance(stmt, ir.Assign) and stmt.var in locks:
            is_locked = stmt.value != ir.Const(0)
        elif isinstance(stmt, ir.Assign | ir.Store) and not is_locked and (target := _target(stmt)):
            sources: set[Shared] = set()
            for expr in walk.subexpressions(stmt.value):
                match expr:
                    case ir.Load(var=read) | ir.Element(sequence=ir.Array() as read):
                        sources |= {read} if read.is_global else origins.get(read, set())
            if not target.is_global:
                origins[target] = sources
            elif target in sources:
                yield stmt, target
