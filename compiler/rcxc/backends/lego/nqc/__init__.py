"""The `nqc` target: NQC source for people to read, which the real nqc compiles.

Slots are planned as for `direct`, and the source is written so that nqc emits just the planned instructions,
with jumps of its own. So nqc cannot run out of anything, and each instruction has its Python line.
"""

from collections.abc import Sequence

from rcxc.artifact import Artifact
from rcxc.backends.lego.datalog import size_datalog
from rcxc.backends.lego.liveness import named_registers
from rcxc.backends.lego.nqc.source import Source
from rcxc.backends.lego.nqc.tool import align, run_nqc
from rcxc.backends.lego.plan import Output, Plan, build
from rcxc.ir.nodes import Program
from rcxc.targets import Target, require_tool


def generate(programs: Sequence[Program]) -> list[Artifact]:
    nqc = require_tool("nqc")
    return [build(program, Target.NQC, lambda plan: _write(nqc, plan)) for program in programs]


def _write(nqc: str, plan: Plan) -> Output:
    slots = {reg: reg.slot for routine in plan.routines for reg in named_registers(routine.code)}
    size_datalog(plan.routines[0], plan.prints, 0)
    while True:
        source = Source(plan)
        text = source.text()
        image = run_nqc(nqc, text)
        if not size_datalog(plan.routines[0], plan.prints, image.size):
            break
        for reg, slot in slots.items():  # `Source` has renumbered the locals as nqc will.
            reg.slot = slot
    placed = [
        each for chunk in image.chunks for each in align(chunk, source.expected[chunk.kind, chunk.number])
    ]
    return Output(image, placed, {f"{plan.name}.nqc": text})
