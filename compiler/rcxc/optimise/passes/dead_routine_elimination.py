"""Dead routine elimination: functions that are never called, and tasks that are empty or never start."""

from rcxc.ir import nodes as ir
from rcxc.ir.call_graph import reachable
from rcxc.ir.rewrite import map_statements
from rcxc.ir.walk import routines
from rcxc.optimise.manager import PassManager


def eliminate_dead_routines(manager: PassManager) -> None:
    program = manager.program
    used = set(reachable(program.tasks[0].body))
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
