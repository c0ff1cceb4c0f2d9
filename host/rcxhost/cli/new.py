"""`rcxpy new`: a copy of the stock robots to edit."""

import os
from pathlib import Path

import click

from rcxc.errors import UserError
from rcxhost.stock import stock_folder


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Copy the stock robots and their roster into DIR. No file is ever overwritten."""
    originals = sorted(path for path in stock_folder().iterdir() if path.suffix in (".py", ".toml"))
    if taken := [path.name for path in originals if os.path.lexists(folder / path.name)]:
        raise UserError(
            f"{folder} already has {', '.join(taken)}, so nothing was copied",
            "choose another folder, or move those files away first",
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in originals:
            with (folder / path.name).open("xb") as copy:
                copy.write(path.read_bytes())
            click.echo(folder / path.name)
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}", "choose another folder") from error
    click.echo(f"Next: cd {folder}, then rcxpy play --sim", err=True)
