"""The `nqc` target: NQC source for people to read, which the real nqc compiles.

Slots are planned as for `direct`, and the source is written so that nqc emits just the planned instructions,
with jumps of its own. So nqc cannot run out of anything, and each instruction has its Python line.
"""

from collections.abc import Sequence

from rcxc.artifact import Artifact
from rcxc.backends.nqc.source import Source
from rcxc.backends.nqc.tool import align, run_nqc
from rcxc.backends.stock.plan import Output, Plan, build
from rcxc.ir.nodes import Program
from rcxc.targets import Target, require_tool


def generate(programs: Sequence[Program]) -> list[Artifact]:
    nqc = require_tool("nqc")
    return [build(program, Target.NQC, lambda plan: _write(nqc, plan)) for program in programs]


def _write(nqc: str, plan: Plan) -> Output:
    source = Source(plan)
    plan.size_datalog(0)
    text = source.text()
    image = run_nqc(nqc, text)
    if plan.size_datalog(image.size):
        text = source.text()
        image = run_nqc(nqc, text)
    placed = [
        each for chunk in image.chunks for each in align(chunk, source.expected[chunk.kind, chunk.number])
    ]
    return Output(image, placed, {f"{plan.name}.nqc": text})
