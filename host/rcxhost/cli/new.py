"""`rcxpy new`: a copy of the stock robots to edit, or a game to start from."""

import os
import re
from pathlib import Path

import click

from rcxc.errors import UserError
from rcxhost.stock import game_template, stock_folder

SUFFIXES = (".py", ".toml")
_TEMPLATES_MODE = re.compile(r"(?<![a-z])race(?![a-z])")


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--game", is_flag=True, help="Start a game of your own, whose mode is the folder's name.")
def command(folder: Path, game: bool) -> None:
    """Copy the stock robots and their rosters into DIR. No file is ever overwritten."""
    if game:
        mode = _mode_for(folder)
        _copy(folder, _game_files(mode))
        click.echo(
            f"Next: pip install --editable {folder.absolute()}, then rcxpy play --sim --mode {mode}", err=True
        )
    else:
        originals = sorted(path for path in stock_folder().iterdir() if path.suffix in SUFFIXES)
        _copy(folder, {path.name: path.read_bytes() for path in originals})
        click.echo(f"Next: cd {folder}, then rcxpy play --sim", err=True)


def _mode_for(folder: Path) -> str:
    from rcxhost.games.kit.definition import can_be_mode
    from rcxhost.games.registry import games_by_mode

    mode = re.sub(r"[- ]", "_", folder.resolve().name.lower())
    if not can_be_mode(mode) or mode in games_by_mode():
        problem = "is another game's mode" if mode in games_by_mode() else "cannot be a mode"
        raise UserError(f"'{mode}' {problem}", "give the folder another name, of plain letters, such as tag")
    return mode


def _game_files(mode: str) -> dict[str, bytes]:
    template = game_template()
    paths = sorted(
        path for pattern in ("*", "rcxpy_*/*") for path in template.glob(pattern) if path.suffix in SUFFIXES
    )
    return {
        _TEMPLATES_MODE.sub(mode, path.relative_to(template).as_posix()): _TEMPLATES_MODE.sub(
            mode, path.read_text("utf-8")
        ).encode()
        for path in paths
    }


def _copy(folder: Path, files: dict[str, bytes]) -> None:
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise UserError(
            f"{folder} already has {', '.join(taken)}, so nothing was copied",
            "choose another folder, or move those files away first",
        )
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as copy:
                copy.write(content)
            click.echo(folder / name)
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}", "choose another folder") from error
