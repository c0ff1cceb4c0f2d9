"""Decides how much room each growing list and each recursion gets: what ranges prove, or else a share.

The proof runs on a copy, with every pass, so that a program's meaning does not depend on its options.
"""

from collections.abc import Callable
from dataclasses import replace

from rcxc.artifact import Allowance
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.primitives import Effect
from rcxc.ir.rewrite import copy_program, map_all_expressions, map_statements
from rcxc.ir.walk import routines, statements, storage_in
from rcxc.optimise.costs import FOR_SIZE
from rcxc.optimise.pipeline import optimise
from rcxc.options import Options

LARGEST = 4096  # A need beyond this counts as unknown.
LARGEST_SHARE = 500
SMALLEST_SHARE = 2


def allot_rooms(program: ir.Program, thrift: float = 1.0) -> tuple[Allowance, ...]:
    """`thrift` scales the shares down, for another try at a program that did not fit."""
    if not program.rooms:
        return ()
    needs, words_in_use = _prove(program)
    free = (program.capabilities.data_words - words_in_use) * thrift
    sizes: dict[ir.Room, int] = {}
    by_need = sorted(program.rooms, key=lambda room: (not _is_certain(room, needs), needs[room]))
    for place, room in enumerate(by_need):
        columns = max(sum(len(other.arrays) for other in by_need[place:]), 1)
        share = max(
            int(min(free / columns, LARGEST if needs[room] <= LARGEST else LARGEST_SHARE)), SMALLEST_SHARE
        )
        sizes[room] = needs[room] if _is_certain(room, needs) else min(needs[room], share)
        free -= sizes[room] * len(room.arrays)
    proved = {room for room, size in sizes.items() if size == needs[room]}
    _apply(program, sizes, lambda room, stmt: () if room in proved else stmt)
    return tuple(
        Allowance(room.span, room.name, sizes[room], room.unit, room in proved) for room in program.rooms
    )


def _is_certain(room: ir.Room, needs: dict[ir.Room, int]) -> bool:
    return room.is_needed_whole and needs[room] <= LARGEST


def _prove(original: ir.Program) -> tuple[dict[ir.Room, int], int]:
    """The most that each room can need, and a guess at the words that all else takes."""
    program, rooms = copy_program(original), original.rooms
    program.options = Options()

    def probe(room: ir.Room, check: ir.If) -> ir.Stmt:
        assert isinstance(check.condition, ir.Compare)
        return ir.Do(Effect.NOTE, (ir.Const(rooms.index(room)), check.condition.left), check.span)

    _apply(program, dict.fromkeys(rooms, LARGEST + 1), probe)
    optimise(program, FOR_SIZE)
    needs = dict.fromkeys(rooms, 1)
    for stmt in (stmt for routine in routines(program) for stmt in statements(routine.body)):
        match stmt:
            case ir.Do(Effect.NOTE, (ir.Const(number), used)):
                needs[rooms[number]] = max(needs[rooms[number]], bounds(used).high + 1)
    storage = {item for routine in routines(program) for item in storage_in(routine)}
    lengths = (item.length for item in storage if isinstance(item, ir.Array) and item.length <= LARGEST)
    variables = sum(item.is_global for item in storage if not isinstance(item, ir.Array))
    return needs, sum(lengths) + variables + min(len(storage) - variables, 10)


def _apply(
    program: ir.Program, sizes: dict[ir.Room, int], on_check: Callable[[ir.Room, ir.If], ir.Stmt | ir.Body]
) -> None:
    rooms = {room.size: room for room in sizes}

    def check(stmt: ir.Stmt) -> ir.Stmt | ir.Body:
        match stmt:
            case ir.If(ir.Compare(right=ir.Load(var)), (ir.Fail() as failure,)) if var in rooms:
                room = rooms[var]
                detail = f"'{room.name}' has room for {sizes[room]} {room.unit}"
                return on_check(room, replace(stmt, then=(replace(failure, detail=detail),)))
        return stmt

    def constant(expr: ir.Expr) -> ir.Expr:
        return ir.Const(sizes[rooms[expr.var]]) if isinstance(expr, ir.Load) and expr.var in rooms else expr

    for room, size in sizes.items():
        for array in room.arrays:
            array.length = size
    for routine in routines(program):
        routine.body = map_all_expressions(map_statements(routine.body, check), constant)
