"""The kernels on `native`, against the same in C under gcc -O2, and against `lejos`

The C is each kernel's NQC, with its globals made local. It has 16 bits, checks nothing, and runs on our
runtime. Every read of the sensor gives the next of the same series, and all must print the same.
"""

import re
import subprocess
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from bench._table import print_table
from bench.kernels_vs_nqc import KERNELS, readings
from rcxc.artifact import Artifact, SourceMap
from rcxc.backends.h8.runtime.image import TaskStack, link_program
from rcxc.build import Request, build, build_all
from rcxc.formats.h8.listing import listing
from rcxc.formats.h8.parser import parse
from rcxc.formats.native_image import srecords
from rcxc.targets import Target, find_tool
from rcxhost.sim.brick.happenings import Printed
from rcxhost.testing import Robot

GCC = "h8300-hms-gcc"
PROGRAMS = Path(__file__).with_name("programs")
C_STACK = 120
# From gcc's spelling to that of our assembler.
RESPELLINGS = (
    (r"(?m)^\s*\.(file|align|global|end|ident|section)\b.*", ""),
    (r"\b(and|or|xor|not|neg|inc|dec|shll|shal|shlr|shar|rotx?[lr]|addx|subx)\.b\b", r"\1"),
    (r"\badd\s+(#|r\d[lh])", r"add.b \1"),
    (r"\b(push|pop|adds|subs)\.[wl]\b", r"\1"),
    (r"\bjsr\s+@(\w\w\w+)", r"bsr \1"),
    (r"\bjmp\s+@(\.L\w+)", r"bra \1"),
    (r"\bbhs\b", "bcc"),
    (r"\bblo\b", "bcs"),
    (r"\b_sensor_reading\b", "rt_raw_0"),
)


class Measure(NamedTuple):
    printed: list[int | float]
    seconds: float  # From the first reading to the last print.
    states: int = 0


def by_gcc(kernel: Path) -> Artifact:
    source, declaration = kernel.with_suffix(".nqc").read_text(encoding="utf-8"), re.compile(r"(?m)^int .*;")
    variables = "\n".join(declaration.findall(source))
    source = declaration.sub("", source).replace("task main()\n{", f"task main()\n{{\n{variables}")
    source = re.sub(r"(?m)^void (.*)\n\{", lambda found: f"static void {found[1]}\n{{\n{variables}", source)
    command = [GCC, "-O2", "-std=gnu99", "-fomit-frame-pointer", "-include", str(PROGRAMS / "kernel.h")]
    command += ["-S", "-o", "-", "-x", "c", "-"]
    text = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    for pattern, ours in RESPELLINGS:
        text = re.sub(pattern, ours, text)
    sections = parse((PROGRAMS / "kernel.s").read_text(encoding="utf-8") + text)
    linked = link_program(sections, [TaskStack("start", C_STACK)])
    texts = {f"{kernel.stem}.s": listing(linked)}
    return Artifact(kernel.stem, Target.NATIVE, srecords(linked.data).encode(), texts, SourceMap(), ())


def measure(artifact: Artifact) -> Measure:
    robot, series, times = Robot(artifact), readings(), []

    def next_reading() -> int:
        times.append(robot.brick.now)
        return next(series)

    if artifact.target is Target.NATIVE:
        memory, word = robot.brick.processor.memory, bytearray(2)
        [raw] = re.findall(r"equ rt_raw_0, (\w+)", artifact.texts[f"{artifact.name}.s"])

        def high_byte() -> int:
            word[:] = next_reading().to_bytes(2)
            return word[0]

        memory.connect(int(raw, 16), high_byte)
        memory.connect(int(raw, 16) + 1, lambda: word[1])
        states = robot.brick.count_states()
    else:
        robot.brick.sensors[0].set(next_reading)
        states = int
    printed = robot.run_to_end(timeout=600)
    last = max(each.time for each in robot.happenings if isinstance(each, Printed))
    return Measure(printed, last - times[0], states())


def states_against_gcc(kernel: Path) -> tuple[Measure, float]:
    ours, theirs = measure(build(kernel, Target.NATIVE)), measure(by_gcc(kernel))
    assert ours.printed == theirs.printed != [], f"{kernel.name} prints {ours.printed}, not {theirs.printed}"
    return ours, ours.states / theirs.states


def main() -> None:
    if not (find_tool(GCC) and Target.LEJOS.is_at_hand):
        print(f"Skipped: this needs {GCC} and javac.")
        return
    results = [states_against_gcc(kernel) for kernel in KERNELS]
    on_lejos = map(measure, build_all([Request(kernel, Target.LEJOS) for kernel in KERNELS]))
    gains = [slow.seconds / ours.seconds for slow, (ours, _) in zip(on_lejos, results, strict=True)]
    rows: list[list[object]] = [
        [kernel.stem, ours.states, f"{ratio:.2f}", f"{gain:.0f}"]
        for kernel, (ours, ratio), gain in zip(KERNELS, results, gains, strict=True)
    ]
    means = geometric_mean(ratio for _, ratio in results), geometric_mean(gains)
    rows.append(["**Geometric mean**", "", f"**{means[0]:.2f}**", f"**{means[1]:.0f}**"])
    print_table(["Kernel", "States", "Against gcc", "Times quicker than `lejos`"], rows)
