"""Mutual exclusion for the library's objects, at no cost unless two tasks use the same one.

The evaluator only marks each critical section, by assigning 1 and then 0 to the object's lock. A lock that
tasks contend for holds its owner's number, and is taken by Fischer's algorithm. That needs no atomic
instruction, only tasks that run at the same pace: LEGO's firmware gives each a bytecode in turn, and on
leJOS one runs until it loops.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from rcxc.checks.races import concurrent_bodies
from rcxc.ir import nodes as ir
from rcxc.ir import walk
from rcxc.ir.rewrite import map_statements

FREE, TAKEN = ir.Const(0), ir.Const(1)


def lower_locks(program: ir.Program, locks: Collection[ir.Var]) -> None:
    if not locks:
        return
    users: dict[ir.Var, dict[ir.Task, None]] = defaultdict(dict)
    for task, bodies in concurrent_bodies(program).items():
        for stmt in (stmt for body in bodies for stmt in walk.statements(body)):
            if isinstance(stmt, ir.Assign) and stmt.var in locks:
                users[stmt.var][task] = None
    contended = {lock: tasks for lock, tasks in users.items() if len(tasks) > 1}
    # The number of the task that runs each routine. A function that needs it gets it as a last parameter.
    owners: dict[ir.Routine, ir.Expr] = {
        task: ir.Const(number) for number, task in enumerate(program.tasks, 1)
    }

    def owner(routine: ir.Routine) -> ir.Expr:
        if routine not in owners and isinstance(routine, ir.Function):
            routine.parameters += (ir.Var("task", routine.span),)
            owners[routine] = ir.Load(routine.parameters[-1])
        return owners[routine]

    def abandon(task: ir.Task) -> ir.Body:
        """A task that is stopped or restarted may have been holding locks."""
        return tuple(
            ir.If(_holds(lock, owners[task]), (ir.Assign(lock, FREE, lock.span),), (), lock.span)
            for lock, tasks in contended.items()
            if task in tasks
        )

    def lower(routine: ir.Routine, stmt: ir.Stmt) -> ir.Stmt | ir.Body:
        match stmt:
            case ir.Assign(var) if var in locks and var not in contended:
                return ()
            case ir.Assign(var, value) if var in locks and value == TAKEN:
                return _acquire(stmt, owner(routine))
            case ir.Call() if stmt.function in owners:
                return replace(stmt, arguments=(*stmt.arguments, owner(routine)))
            case ir.Stop():
                return (stmt, *abandon(stmt.task))
        return stmt

    for routine in walk.routines(program):
        routine.body = map_statements(routine.body, partial(lower, routine))
    main, *others = program.tasks
    main.body = (*(ir.Assign(lock, FREE, lock.span) for lock in contended), *main.body)
    for task in others:
        task.body = (*abandon(task), *task.body)
    for lock in contended:
        lock.is_global = True


def _holds(lock: ir.Var, owner: ir.Expr) -> ir.Expr:
    return ir.Compare(ir.Relation.EQUAL, ir.Load(lock), owner)


def _acquire(mark: ir.Assign, owner: ir.Expr) -> ir.Stmt:
    lock, span = mark.var, mark.span
    is_taken = ir.Compare(ir.Relation.NOT_EQUAL, ir.Load(lock), FREE)
    claim = ir.Loop(ir.Label("taken"), is_taken, (), (), span), ir.Assign(lock, owner, span)
    # Tasks that found it free together all claim it, and the last one wins. Reading twice is the delay.
    has_won = ir.Logical(True, _holds(lock, owner), _holds(lock, owner))
    return ir.Loop(ir.Label("lock"), ir.Unary(ir.UnaryOp.NOT, has_won, span), claim, (), span)
