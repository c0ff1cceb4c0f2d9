"""What each pass of the optimiser gives

Every program is built with all passes, and again without one. A cell is the change without it, by geometric
mean, and the number of images that differ. Programs that end are also run, and must print the same.
"""

import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean
from unittest.mock import patch

from bench._table import print_table
from bench.kernels_vs_nqc import KERNELS, readings
from rcxc.artifact import Artifact
from rcxc.build import Request, translate
from rcxc.diagnostics import CompileError
from rcxc.ir.nodes import Program
from rcxc.ir.rewrite import copy_program
from rcxc.optimise.pipeline import PASS_NAMES
from rcxc.options import Options
from rcxc.targets import Target
from rcxhost.testing import Robot

ROOT = Path(__file__).parents[1]
GENERATED = 25  # Of each kind.

# The rewrites of LEGO's back end have no switch, so each is replaced by a function that finds nothing.
REWRITES: dict[str, Callable[..., object]] = {
    "lowering.expressions._as_choice": lambda *_: None,
    "lowering.statements._prints_at_once": lambda _: False,
    "lowering.stopwatches.Stopwatches.drop_needless_age_tests": lambda *_: None,
    "lowering.prologue_epilogue.select_view_once": lambda *_, **__: [],
    "plan.watch_printed_variable": lambda *_: None,
    "peepholes.copy_propagation._commute": lambda *_: None,
    "direct.block_layout._copy_loop_ends": lambda code: code,
    "direct.block_layout._copy_short_targets": lambda code: code,
    "direct.block_layout._count_down": lambda code: code,
}


class Sample:
    """A program, and its figures with all passes. One that has `sensors` or is a kernel runs to its end."""

    def __init__(self, path: Path, sensors: tuple[int, ...] = ()) -> None:
        self.program, self._sensors = translate(Request(path)), sensors
        [self.artifact] = generate([self.program], Target.DIRECT, Options())
        self.run = self._run(self.artifact) if sensors or path in KERNELS else None

    def ratios(self, options: Options) -> tuple[float, float] | None:
        """Of bytes and of bytecodes; None if the image is the same."""
        [artifact] = generate([self.program], Target.DIRECT, options)
        if artifact.image == self.artifact.image:
            return None
        bytes_ratio = artifact.usage[0].used / self.artifact.usage[0].used
        if self.run is None:
            return bytes_ratio, 1
        printed, bytecodes = self._run(artifact)
        if printed != self.run[0]:
            raise AssertionError(f"{self.program.tasks[0].span} prints {printed} with {options}")
        return bytes_ratio, bytecodes / self.run[1]

    def _run(self, artifact: Artifact) -> tuple[list[int | float], int]:
        robot = Robot(artifact)
        robot.brick.sensors[0].set(readings().__next__)
        for sensor, raw in zip(robot.brick.sensors, self._sensors, strict=False):
            sensor.set(raw)
        return robot.run_to_end(timeout=900), robot.bytecodes


def generate(programs: list[Program], target: Target, options: Options) -> list[Artifact]:
    copies = [replace(copy_program(program), options=options) for program in programs]
    return list(import_module(target.backend).generate(copies))


def robots(folder: Path) -> Iterator[Sample]:
    """The stock robots, the examples, and the manual's programs: all that compile by themselves."""
    paths = [ROOT / "firmware_src" / f"{name}.py" for name in ("bug", "hammer", "piece")]
    paths += sorted([*ROOT.glob("examples/*.py"), *ROOT.glob("examples/kodu/*.kodu")])
    for page in sorted(ROOT.glob("docs/*.md")):
        blocks = re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text(encoding="utf-8"))
        for number, text in enumerate(blocks):
            paths.append(folder / f"{page.stem}{number}.py")
            paths[-1].write_text(text, encoding="utf-8")
    for path in paths:
        try:
            yield Sample(path)
        except CompileError:
            continue


def generated(folder: Path, kind: str) -> Iterator[Sample]:
    """The differential tests' programs, without those that fault."""
    oracle = import_module("tests.differential.oracle")
    for seed in range(GENERATED):
        case = import_module(f"tests.differential.generator.{kind}").generate(seed)
        if oracle.answer(case).fault_line is None:
            try:
                yield Sample(case.write(folder / f"{kind}{seed}"), case.sensors)
            except CompileError:
                continue


def cell(samples: list[Sample], options: Options) -> str:
    changed: list[tuple[float, float]] = []
    refused = 0
    for sample in samples:
        try:
            changed += filter(None, [sample.ratios(options)])
        except CompileError:
            refused += 1
    columns = list(zip(*changed, *[(1, 1)] * (len(samples) - len(changed) - refused), strict=True))
    means = ", ".join(
        f"{geometric_mean(column) - 1:+.1%}" for column in columns[: 2 if samples[0].run else 1]
    )
    return (f"{means} ({len(changed)})" if changed else "") + (f"; {refused} too large" if refused else "")


def lejos_cell(samples: list[Sample], options: Options, before: list[Artifact]) -> str:
    after = generate([sample.program for sample in samples], Target.LEJOS, options)
    pairs = list(zip(before, after, strict=True))
    mean = geometric_mean(len(new.image) / len(old.image) for old, new in pairs)
    changed = sum(old.image != new.image for old, new in pairs)
    return f"{mean - 1:+.1%} ({changed})" if changed else ""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        real = list(robots(folder))
        groups = {
            "robots: bytes": real,
            "mixed programs: bytes, bytecodes": list(generated(folder, "programs")),
            "control loops": list(generated(folder, "control_loops")),
            "kernels": [Sample(path) for path in KERNELS],
        }
    on_lejos = (
        generate([each.program for each in real], Target.LEJOS, Options()) if Target.LEJOS.is_at_hand else []
    )

    def rows() -> Iterator[list[str]]:
        for function, stand_in in REWRITES.items():
            with patch(f"rcxc.backends.lego.{function}", stand_in):
                name = f"`{function.rpartition('.')[2].lstrip('_')}`"
                yield [name, *(cell(samples, Options()) for samples in groups.values()), ""]
        choices = {f"`{name}`": Options(disabled_passes=frozenset({name})) for name in PASS_NAMES}
        for name, options in (choices | {"`-O0`": Options(optimise=False)}).items():
            cells = [cell(samples, options) for samples in groups.values()]
            yield [name, *cells, lejos_cell(real, options, on_lejos) if on_lejos else ""]

    titles = [f"{len(samples)} {title}" for title, samples in groups.items()]
    print_table(["Without", *titles, "Robots on `lejos`: bytes"], rows())
