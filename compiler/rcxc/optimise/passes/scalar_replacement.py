"""Scalar replacement of lists that have only constant indices. A constant list becomes a lookup table."""

from collections import defaultdict
from dataclasses import dataclass, field

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import is_valid_index
from rcxc.ir.faults import can_drop
from rcxc.ir.rewrite import map_all_expressions, map_statements
from rcxc.ir.walk import parts_of, routines, statements
from rcxc.optimise.analysis.temporaries import TEMPORARY
from rcxc.optimise.manager import PassManager

# Filling more variables than this, one by one, is larger than the loop that fills a list.
MAX_FILLED = 16


@dataclass
class _Uses:
    read: set[int] = field(default_factory=set)
    writes: list[ir.Store | ir.Fill] = field(default_factory=list)
    has_variable_index: bool = False


def replace_arrays(manager: PassManager) -> None:
    program = manager.program
    tables: dict[ir.Array, ir.LookupTable] = {}
    scalars: dict[ir.Array, dict[int, ir.Var]] = {}
    for array, uses in _find_uses(program).items():
        if (values := _constant_values(array, uses.writes, program.tasks[0].body)) is not None:
            tables[array] = ir.LookupTable(array.name, values, array.type)
        elif not uses.has_variable_index and (
            len(uses.read) <= MAX_FILLED or not any(isinstance(write, ir.Fill) for write in uses.writes)
        ):
            scalars[array] = {
                place: ir.Var(f"{array.name}[{place}]", array.span, array.is_global, array.type)
                for place in sorted(uses.read)
            }
    if not tables and not scalars:
        return

    def load(expr: ir.Expr) -> ir.Expr:
        if not (isinstance(expr, ir.Element) and isinstance(array := expr.sequence, ir.Array)):
            return expr
        if array in tables:
            return ir.Element(tables[array], expr.index, expr.span, expr.bounds)
        if array in scalars and (place := _place(array, expr.index)) is not None:
            return ir.Load(scalars[array][place], expr.bounds)
        return expr

    def store(stmt: ir.Stmt) -> ir.Stmt | ir.Body:
        if not isinstance(stmt, ir.Store | ir.Fill) or not (stmt.array in tables or stmt.array in scalars):
            return stmt
        variables = scalars.get(stmt.array, {})
        if isinstance(stmt, ir.Store):
            place = _place(stmt.array, stmt.index)
            variables = {place: variables[place]} if place is not None and place in variables else {}
        if len(variables) == 1 or (not variables and can_drop(stmt.value)):
            return tuple(ir.Assign(var, stmt.value, stmt.span) for var in variables.values())
        value = ir.Var(TEMPORARY, stmt.span, type=stmt.array.type)
        copies = (ir.Assign(var, ir.Load(value), stmt.span) for var in variables.values())
        return ir.Assign(value, stmt.value, stmt.span), *copies

    for routine in routines(program):
        routine.body = map_statements(map_all_expressions(routine.body, load), store)


def _place(array: ir.Array, index: ir.Expr) -> int | None:
    return (
        index.value % array.length if isinstance(index, ir.Const) and is_valid_index(array, index) else None
    )


def _find_uses(program: ir.Program) -> dict[ir.Array, _Uses]:
    uses: defaultdict[ir.Array, _Uses] = defaultdict(_Uses)
    every = [stmt for routine in routines(program) for stmt in statements(routine.body)]
    for stmt in every:
        if isinstance(stmt, ir.Store | ir.Fill):
            uses[stmt.array].writes.append(stmt)
            if isinstance(stmt, ir.Store) and _place(stmt.array, stmt.index) is None:
                uses[stmt.array].has_variable_index = True
    for stmt in every if uses else ():
        for part in parts_of(stmt):
            if isinstance(part, ir.Element) and isinstance(array := part.sequence, ir.Array):
                if (place := _place(array, part.index)) is None:
                    uses[array].has_variable_index = True
                else:
                    uses[array].read.add(place)
    return uses


def _constant_values(
    array: ir.Array, writes: list[ir.Store | ir.Fill], main: ir.Body
) -> tuple[float, ...] | None:
    """The elements, if each only ever gets one constant, or the top-level code sets them all at once."""
    values: dict[int, ir.Const | ir.FloatConst] = {}
    is_overwritten = False
    for write in writes:
        place = _place(array, write.index) if isinstance(write, ir.Store) else 0
        if place is None or not isinstance(write.value, ir.Const | ir.FloatConst):
            return None
        for each in (place,) if isinstance(write, ir.Store) else range(array.length):
            is_overwritten |= values.get(each, write.value) != write.value
            values[each] = write.value
    if len(values) < array.length or (is_overwritten and not _are_consecutive(writes, main)):
        return None
    return tuple(values[place].value for place in range(array.length))


def _are_consecutive(writes: list[ir.Store | ir.Fill], body: ir.Body) -> bool:
    """Whether the writes follow one another, before any task can start and see them half done."""
    for index, stmt in enumerate(body):
        if stmt is writes[0]:
            return list(map(id, body[index : index + len(writes)])) == list(map(id, writes))
        if any(isinstance(inner, ir.Start | ir.Call) for inner in statements((stmt,))):
            break
    return False
