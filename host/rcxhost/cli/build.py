"""`rcxpy build`: write the generated source and the image."""

from pathlib import Path

import click

from rcxc.artifact import Artifact
from rcxc.outputs import write
from rcxc.targets import Target
from rcxhost.cli.build_options import define_option, target_option
from rcxhost.cli.requests import build_and_warn, requests_for


@click.command("build")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@target_option
@define_option
@click.option(
    "-o", "--output", metavar="DIR", type=click.Path(path_type=Path), help="By default build/TARGET."
)
@click.option("--robot", metavar="NAME", help="Build only this robot of a roster.")
def command(
    file: Path, target: Target | None, defines: dict[str, str], output: Path | None, robot: str | None
) -> None:
    """Compile a program, or every robot of a roster, and report sizes against the brick's limits."""
    artifacts = build_and_warn(requests_for(file, target, defines, robot))
    for artifact, image in zip(artifacts, write(artifacts, output), strict=True):
        click.echo(f"{image}: {_sizes(artifact)}")


def _sizes(artifact: Artifact) -> str:
    return ", ".join(f"{usage.used} of {usage.limit} {usage.resource}" for usage in artifact.usage)
