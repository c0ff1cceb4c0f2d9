"""`rcxpy build`: write the generated source and the image."""

from dataclasses import replace
from pathlib import Path

import click

from rcxc.artifact import Artifact
from rcxc.build import build_all
from rcxc.options import Options
from rcxc.outputs import remove_image, write
from rcxc.targets import Target
from rcxhost.cli.build_options import (
    checked_option,
    define_option,
    disable_pass_option,
    optimise_option,
    target_option,
)
from rcxhost.cli.requests import is_roster, requests_for, show_warnings
from rcxhost.platforms import DEFAULT
from rcxhost.programs import build_for_any


@click.command("build")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@target_option
@define_option
@checked_option
@optimise_option
@disable_pass_option
@click.option("--dump-ir", is_flag=True, help="Also write NAME.ir: the IR after each pass.")
@click.option("--list-checks", is_flag=True, help="List the checks that no proof has removed, by line.")
@click.option(
    "-o", "--output", metavar="DIR", type=click.Path(path_type=Path), help="By default build/TARGET."
)
@click.option("--robot", metavar="NAME", help="Build only this robot of a roster.")
def command(
    file: Path,
    target: Target | None,
    defines: dict[str, str],
    checked: bool,
    optimise: bool,
    disabled_passes: frozenset[str],
    dump_ir: bool,
    list_checks: bool,
    output: Path | None,
    robot: str | None,
) -> None:
    """Compile a program, or every robot of a roster, and report sizes against the brick's limits."""
    options = Options(optimise, disabled_passes, dump_ir, checked=checked)
    requests = requests_for(file, target, defines, robot)
    requests = [replace(request, options=options) for request in requests]
    artifacts = build_all(requests) if target or is_roster(file) else [build_for_any(requests[0])]
    show_warnings(artifacts)
    for artifact, image in zip(artifacts, write(artifacts, output), strict=True):
        if artifact.note:
            remove_image(artifact.name, DEFAULT.target, output)  # So that nobody flashes the older program.
        click.echo(f"{image}: {_sizes(artifact)}")
        for room in artifact.rooms:
            click.echo(room)
        if list_checks:
            click.echo("\n".join(map(str, artifact.checks)) or f"{artifact.name} needs no check")


def _sizes(artifact: Artifact) -> str:
    return ", ".join(f"{usage.used} of {usage.limit} {usage.resource}" for usage in artifact.usage)
