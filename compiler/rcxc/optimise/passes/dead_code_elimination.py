"""Whole-program dead code elimination: variables, lists, stopwatches, parameters and results."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import is_valid_index
from rcxc.ir.faults import can_drop
from rcxc.ir.rewrite import map_statements
from rcxc.ir.walk import expressions, routines, statements, written_by
from rcxc.optimise.analysis.sharing import Access
from rcxc.optimise.manager import PassManager


def eliminate_dead_code(manager: PassManager) -> None:
    program = manager.program
    needed = _needed(program)
    for routine in routines(program):
        routine.body = _without_unneeded(routine, needed)
    for function in program.functions:
        function.parameters = tuple(parameter for parameter in function.parameters if parameter in needed)
        function.result_count = sum((function, index) in needed for index in range(function.result_count))


def _needed(program: ir.Program) -> set[Hashable]:
    """All that an effect or a fault depends on. `(function, index)` is a result; None is the root."""
    sources: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    flows: defaultdict[Hashable, list[ir.Expr]] = defaultdict(list)
    for routine in routines(program):
        for stmt in statements(routine.body):
            for target, expr in _flows(stmt, routine):
                flows[target].append(expr)
            if isinstance(stmt, ir.Call):
                for index, var in enumerate(stmt.results):
                    sources[var].append((stmt.function, index))
            elif isinstance(stmt, ir.Store) and not is_valid_index(stmt.array, stmt.index):
                sources[None].append(stmt.array)
    needed: set[Hashable] = set()

    def need(first: Hashable) -> None:
        pending = [first]
        while pending:
            if (key := pending.pop()) not in needed:
                needed.add(key)
                access = Access()
                for expr in flows.get(key, ()):
                    access.note_expression(expr)
                pending += [*access.reads, *sources.get(key, ())]

    need(None)
    for target, exprs in flows.items():
        if target not in needed and not all(map(can_drop, exprs)):
            need(target)
    return needed


def _flows(stmt: ir.Stmt, routine: ir.Routine) -> Iterator[tuple[Hashable, ir.Expr]]:
    """Where the value of each of the statement's expressions goes."""
    match stmt:
        case ir.Call():
            yield from zip(stmt.function.parameters, stmt.arguments, strict=True)
        case ir.Return():
            yield from (((routine, index), value) for index, value in enumerate(stmt.values))
        case _:
            target = _target(stmt)
            yield from ((target, expr) for expr in expressions(stmt))


def _target(stmt: ir.Stmt) -> Hashable:
    """The storage whose write is all that the statement does, or None."""
    return None if isinstance(stmt, ir.Call) else next(iter(written_by(stmt)), None)


def _without_unneeded(routine: ir.Routine, needed: set[Hashable]) -> ir.Body:
    def prune(stmt: ir.Stmt) -> ir.Stmt | ir.Body:
        match stmt:
            case ir.Call(function=function):
                pairs = zip(function.parameters, stmt.arguments, strict=True)
                arguments = tuple(argument for parameter, argument in pairs if parameter in needed)
                results = tuple(var for index, var in enumerate(stmt.results) if (function, index) in needed)
                if len(arguments) + len(results) < len(stmt.arguments) + len(stmt.results):
                    return replace(stmt, arguments=arguments, results=results)
            case ir.Return():
                values = tuple(value for index, value in enumerate(stmt.values) if (routine, index) in needed)
                if len(values) < len(stmt.values):
                    return ir.Return(values, stmt.span)
        return stmt if _target(stmt) in needed else ()

    return map_statements(routine.body, prune)
