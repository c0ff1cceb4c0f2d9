"""The `direct` target: bytecode for LEGO's firmware, with no outside tool."""

from collections.abc import Sequence

from rcxc.artifact import Artifact
from rcxc.backends.lego.datalog import size_datalog
from rcxc.backends.lego.direct.assembler import assemble
from rcxc.backends.lego.direct.block_layout import improve_layout
from rcxc.backends.lego.direct.listing import write_listing
from rcxc.backends.lego.plan import Output, Plan, build
from rcxc.formats.lego_image import Image, Symbol
from rcxc.ir.nodes import Program
from rcxc.targets import Target


def generate(programs: Sequence[Program]) -> list[Artifact]:
    return [build(program, Target.DIRECT, _write) for program in programs]


def _write(plan: Plan) -> Output:
    for routine in plan.routines:
        routine.code = improve_layout(routine.code, routine.is_sub, plan.for_speed)
    assembled = [assemble(routine) for routine in plan.routines]
    if size_datalog(plan.routines[0], plan.prints, Image(tuple(chunk for chunk, _ in assembled)).size):
        assembled[0] = assemble(plan.routines[0])
    image = Image(tuple(chunk for chunk, _ in assembled), _symbols(plan))
    placed = [each for _, instructions in assembled for each in instructions]
    return Output(image, placed, {f"{plan.name}.lst": write_listing(plan, assembled)})


def _symbols(plan: Plan) -> tuple[Symbol, ...]:
    """Variables share slots, so only the listing can name them."""
    return tuple(Symbol(routine.kind, routine.number, routine.name) for routine in plan.routines)
