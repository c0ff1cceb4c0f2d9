"""Judge our images, downloads and fast models by the published firmware: `make fidelity FIRMWARE=DIR`."""

import os
import sys
import time
from pathlib import Path
from statistics import median

import click
import pytest

from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.flash import load_firmware
from tests.fidelity import matches, programs
from tests.fidelity.bricks import workbench

FILES = {Target.DIRECT: "firm0332.lgo", Target.LEJOS: "lejos.srec"}
OLDER_FILE = "firm0328.lgo"
PARTS = ("vectors", "examples", "generated", "matches")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--firmware",
    "folder",
    required=True,
    type=click.Path(path_type=Path),
    help=f"A folder with {OLDER_FILE}, {' and '.join(FILES.values())}.",
)
@click.option("--target", type=click.Choice([target.value for target in FILES]), help="By default both.")
@click.option("--count", default=300, show_default=True, help="Generated programs for each target.")
@click.option("--seed", default=0, show_default=True, help="The first program's seed, and the matches'.")
@click.option("--seconds", default=60, show_default=True, help="The length of a match.")
def main(parts, folder, target, count, seed, seconds):
    """Run some parts, or all. Exits with 1 if anything differs."""
    folder, parts = folder.expanduser(), parts or PARTS
    files = {each: folder / name for each, name in FILES.items() if target in (None, each)}
    older = {Target.DIRECT: folder / OLDER_FILE} if Target.DIRECT in files else {}
    try:
        for path in (*files.values(), *older.values()):
            load_firmware(path)
    except UserError as error:
        sys.exit(str(error))
    results = []
    if "vectors" in parts and Target.DIRECT in files:
        results.append(check_vectors(files[Target.DIRECT]))
    if "examples" in parts:
        for each, path in (*files.items(), *older.items()):
            results.append(check_programs("examples", programs.examples(each), path))
    if "generated" in parts:
        for each, path in files.items():
            results.append(check_programs("generated programs", programs.generated(each, count, seed), path))
    if "matches" in parts:
        results.append(matches.check(files, seed, seconds))
    click.echo(
        f"{'All agree' if all(results) else 'Some differ'}, in {time.process_time():.0f} s of CPU time."
    )
    sys.exit(not all(results))


def check_vectors(path):
    os.environ["RCXPY_FIDELITY_FIRMWARE"] = str(path)
    return (
        pytest.main(["-q", "--tb=short", str(Path(__file__).with_name("vectors.py"))]) == pytest.ExitCode.OK
    )


def check_programs(what, jobs, path):
    bench, outcomes = workbench(path), []
    for job in jobs:
        outcomes.append(outcome := programs.compare(job, bench))
        if outcome.difference:
            click.echo(f"{outcome.name}: {outcome.difference}")
    ratios = [each.model_seconds / each.real_seconds for each in outcomes if each.real_seconds]
    agree = sum(not outcome.difference for outcome in outcomes)
    click.echo(
        f"{bench.firmware.label}: {agree} of {len(outcomes)} {what} agree. The model takes "
        f"{min(ratios):.3f} to {max(ratios):.3f} of the firmware's time, median {median(ratios):.3f}."
    )
    return agree == len(outcomes)


if __name__ == "__main__":
    main()
