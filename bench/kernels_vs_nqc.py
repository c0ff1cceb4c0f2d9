"""Kernels of robot code, against the same written directly in NQC

Both versions run on the virtual brick, read the same series from a sensor, and must log the same values.
Ours also shows each printed value on the display and keeps the last one there. The NQC versions do not, and
they check nothing.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from bench._table import print_table
from rcxc.artifact import Artifact, SourceMap
from rcxc.backends.lego.nqc.tool import run_nqc
from rcxc.build import build
from rcxc.formats.lego_image import read_image, write_image
from rcxc.options import Options
from rcxc.targets import Target, require_tool
from rcxhost.testing import Robot

KERNELS = sorted(path.with_suffix(".py") for path in (Path(__file__).parent / "kernels").glob("*.nqc"))
BUILDS = {
    "`direct`": (Target.DIRECT, Options()),
    "`direct --unchecked`": (Target.DIRECT, Options(checked=False)),
    "`nqc`": (Target.NQC, Options()),
}


class Measure(NamedTuple):
    bytecodes: int
    size: int
    printed: list[int | float]


def readings() -> Iterator[int]:
    """A floor that is now light and now dark, with noise."""
    chance = random.Random(1)
    while True:
        level = chance.choice((200, 350, 500, 650, 800))
        yield from (level + chance.randint(-150, 150) for _ in range(chance.randint(1, 8)))


def measure(artifact: Artifact) -> Measure:
    robot = Robot(artifact)
    robot.brick.sensors[0].set(readings().__next__)
    printed = robot.run_to_end(timeout=600)
    return Measure(robot.bytecodes, read_image(artifact.image).size, printed)


def compare(kernel: Path) -> tuple[Measure, list[float]]:
    """The NQC version's figures, and for each build the ratios of bytecodes and of bytes to those."""
    image = run_nqc(require_tool("nqc"), kernel.with_suffix(".nqc").read_text(encoding="utf-8"))
    base = measure(Artifact(kernel.stem, Target.NQC, write_image(image), {}, SourceMap(), ()))
    ratios = []
    for name, (target, options) in BUILDS.items():
        ours = measure(build(kernel, target, options=options))
        if ours.printed != base.printed or not base.printed:
            raise AssertionError(f"{kernel.name} on {name} printed {ours.printed}, not {base.printed}")
        ratios += [ours.bytecodes / base.bytecodes, ours.size / base.size]
    return base, ratios


def means(results: list[tuple[Measure, list[float]]]) -> list[float]:
    return [geometric_mean(column) for column in zip(*(ratios for _, ratios in results), strict=True)]


def main() -> None:
    if not Target.NQC.is_at_hand:
        print("Skipped: this needs nqc.")
        return
    results = [compare(kernel) for kernel in KERNELS]
    rows = [
        [kernel.stem, base.bytecodes, base.size, *(f"{ratio:.2f}" for ratio in ratios)]
        for kernel, (base, ratios) in zip(KERNELS, results, strict=True)
    ]
    rows.append(["**Geometric mean**", "", "", *(f"**{mean:.2f}**" for mean in means(results))])
    columns = [f"{name} {what}" for name in BUILDS for what in ("bytecodes", "bytes")]
    print_table(["Kernel", "NQC bytecodes", "NQC bytes", *columns], rows)
