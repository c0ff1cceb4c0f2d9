"""Drop the functions that nothing calls and the tasks that nothing starts."""

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import map_statements
from rcxc.ir.walk import routines, statements


def drop_unused_routines(program: ir.Program) -> None:
    used: set[ir.Function | ir.Task] = {program.tasks[0]}
    pending = [program.tasks[0].body]
    while pending:
        for stmt in statements(pending.pop()):
            if isinstance(stmt, ir.Call | ir.Start):
                routine = stmt.function if isinstance(stmt, ir.Call) else stmt.task
                if routine not in used:
                    used.add(routine)
                    pending.append(routine.body)
    program.functions = [function for function in program.functions if function in used]
    gone = {task for task in program.tasks[1:] if task not in used or not task.body}
    if not gone:
        return
    program.tasks = [task for task in program.tasks if task not in gone]
    for routine in routines(program):
        routine.body = map_statements(
            routine.body,
            lambda stmt: () if isinstance(stmt, ir.Start | ir.Stop) and stmt.task in gone else stmt,
        )
