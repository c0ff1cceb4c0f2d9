"""Compare generated programs with CPython: `python -m tests.differential --count 2000 --target direct`."""

import re
import sys
from collections import Counter
from pathlib import Path

import click

from rcxc.optimise.pipeline import PASS_NAMES
from rcxc.options import Options
from rcxc.targets import Target
from tests.differential.compare import STAGES, STOPPED, Verdict, compare, is_roomy
from tests.differential.generator import control_loops, programs
from tests.differential.oracle import answer
from tests.differential.shrink import shrink

BATCH = 50
GENERATORS = {"mixed": programs.generate, "loops": lambda seed, _: control_loops.generate(seed)}


@click.command()
@click.option("--count", default=2000, show_default=True, help="Programs for each target.")
@click.option("--seed", default=0, show_default=True, help="The first program's seed; the others count on.")
@click.option(
    "--target",
    "targets",
    multiple=True,
    type=click.Choice([*(target.value for target in Target), *STAGES]),
    help="A target, or a stage at which to interpret the IR. By default every target.",
)
@click.option("--kind", default="mixed", show_default=True, type=click.Choice(list(GENERATORS)))
@click.option("-O0", "no_passes", is_flag=True, help="Run no pass of the optimiser.")
@click.option("--disable-pass", "disabled", multiple=True, type=click.Choice(PASS_NAMES))
@click.option("--shrink", "shrinks", default=3, show_default=True, help="How many failures to shrink.")
@click.option(
    "--output",
    default="build/differential",
    show_default=True,
    type=click.Path(path_type=Path),
    help="Where failures are saved.",
)
def main(count, seed, targets, kind, no_passes, disabled, shrinks, output):
    """Exits with 1 if any program prints what CPython does not, or crashes a tool."""
    tallies = {target: Counter() for target in targets or [target.value for target in Target]}
    options = Options(optimise=not no_passes, disabled_passes=frozenset(disabled))
    refusals = {}
    for first in range(seed, seed + count, BATCH):
        numbers = range(first, min(first + BATCH, seed + count))
        for target, tally in tallies.items():
            cases = [GENERATORS[kind](number, is_roomy(target)) for number in numbers]
            answers = [answer(case) for case in cases]
            for case, result in zip(cases, compare(cases, answers, target, options), strict=True):
                tally[result.verdict] += 1
                tally[STOPPED] += result.detail == STOPPED
                if result.verdict in (Verdict.REFUSED, Verdict.NO_ROOM):
                    refusals.setdefault((target, re.sub(r"\d+", "N", result.detail)), []).append(case.name)
                elif result.verdict is not Verdict.SAME:
                    _report(case, result, target, options, output, shrinks > 0)
                    shrinks -= 1
        click.echo(f"{first + len(cases) - seed} of {count}\r", err=True, nl=False)
    for (target, message), names in refusals.items():
        click.echo(f"{target} refused {len(names)}, such as {names[0]}: {message}")
    for target, tally in tallies.items():
        click.echo(f"{target}: {', '.join(f'{tally[verdict]} {verdict}' for verdict in (*Verdict, STOPPED))}")
    sys.exit(any(tally[Verdict.DIFFERENT] or tally[Verdict.CRASHED] for tally in tallies.values()))


def _report(case, result, target, options, output, should_shrink):
    path = output / f"{case.name}-{target}.case"
    click.echo(f"{path}: {result.verdict}\n{result.detail}")
    output.mkdir(parents=True, exist_ok=True)
    path.write_text(str(shrink(case, result, target, options) if should_shrink else case), encoding="utf-8")


if __name__ == "__main__":
    main()
