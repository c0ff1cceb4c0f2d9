"""`rcxpy check`: diagnostics only."""

from pathlib import Path

import click

from rcxc.build import check
from rcxc.errors import UserError
from rcxc.options import Options
from rcxc.targets import Target
from rcxhost.cli.build_options import checked_option, define_option, target_option
from rcxhost.cli.requests import requests_for


@click.command("check")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@target_option
@define_option
@checked_option
def command(files: tuple[Path, ...], target: Target | None, defines: dict[str, str], checked: bool) -> None:
    """Look for mistakes in programs or rosters, and write nothing.

    With --target, a program must also fit that brick.
    """
    messages: dict[str, bool] = {}  # Whether each is an error. Robots that share a file share its faults.
    for path in files:
        try:
            requests = requests_for(path, target, defines)
        except UserError as error:
            messages[str(error)] = True
            continue
        for request in requests:
            try:
                warnings = check(request.path, target, request.defines, Options(checked=checked))
                messages |= dict.fromkeys(map(str, warnings), False)
            except UserError as error:
                messages[str(error)] = True
    for message in messages:
        click.echo(message, err=True)
    if any(messages.values()):
        raise SystemExit(1)
