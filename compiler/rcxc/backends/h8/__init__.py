"""The `native` target: H8/300 code that is the brick's whole firmware. docs/native.md has the design."""

from collections.abc import Sequence

from rcxc.artifact import Artifact, SourceMap, Usage
from rcxc.backends.h8.routines import compile_routine
from rcxc.backends.h8.runtime.image import MEMORY, TaskStack, link_program
from rcxc.backends.h8.source_map import Points
from rcxc.backends.h8.statements import Shared
from rcxc.checks.listing import remaining_checks
from rcxc.diagnostics import error_at
from rcxc.errors import UserError
from rcxc.formats.h8.listing import listing
from rcxc.formats.h8.nodes import Place, Section
from rcxc.formats.native_image import srecords
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.primitives import Effect
from rcxc.ir.walk import routines, statements
from rcxc.optimise.costs import Costs
from rcxc.optimise.narrowing import narrow_storage
from rcxc.optimise.pipeline import optimise
from rcxc.targets import Target

COSTS = Costs(call=2, passing=1, function=2, growth=4)


def generate(programs: Sequence[ir.Program]) -> list[Artifact]:
    return [_build(program, optimise(program, COSTS)) for program in programs]


def _build(program: ir.Program, dump: dict[str, str]) -> Artifact:
    narrow_storage(program)
    shared, points = Shared(program, _sensor_modes(program)), Points()
    sections, stacks = [], []
    for routine in routines(program):
        items, callee = compile_routine(shared, routine)
        sections.append(Section(Place.TEXT, points.as_labels(items)))
        if isinstance(routine, ir.Function):
            shared.callees[routine] = callee
        else:
            stacks.append(TaskStack(shared.storage.symbol(routine).name, callee.stack))
    try:
        linked = link_program([*sections, *shared.storage.sections()], stacks)
    except UserError as error:
        raise error_at(program.tasks[0].span, error.message, error.hint) from None
    size, room = len(linked.data), len(MEMORY.main)
    return Artifact(
        program.name,
        Target.NATIVE,
        srecords(linked.data).encode(),
        {f"{program.name}.s": listing(linked)} | dump,
        SourceMap(tuple(points.marks(linked.symbols))),
        (Usage("bytes", size, room), Usage("bytes with variables", size + linked.used[Place.BSS], room)),
        tuple(program.warnings),
        checks=remaining_checks(program),
    )


def _sensor_modes(program: ir.Program) -> dict[int, int]:
    return {
        bounds(stmt.arguments[0]).low: bounds(stmt.arguments[2]).low
        for routine in routines(program)
        for stmt in statements(routine.body)
        if isinstance(stmt, ir.Do) and stmt.effect is Effect.SET_SENSOR
    }
