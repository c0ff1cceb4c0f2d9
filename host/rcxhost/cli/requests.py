"""From a FILE on the command line, be it a program or a roster, to what is built from it."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rcxc.artifact import Artifact
from rcxc.build import Request, build_all
from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.platforms import DEFAULT

if TYPE_CHECKING:
    from rcxhost.roster import Roster

NUMBER_HINT = "set each robot's 'number' in the roster, or give one --robot a number that no other has"


def is_roster(path: Path) -> bool:
    return path.suffix.lower() == ".toml" or path.is_dir()


def requests_for(
    path: Path, target: Target | None, defines: dict[str, str], robot: str | None = None
) -> list[Request]:
    if not is_roster(path):
        if robot is not None:
            raise click.UsageError(f"--robot needs a roster, and {path} is not one")
        return [Request(path, target or DEFAULT.target, defines)]
    from rcxhost.games.registry import load_roster
    from rcxhost.roster import find_roster

    return roster_requests(load_roster(find_roster(path)).choose(target), defines, [robot] if robot else [])


def roster_requests(roster: "Roster", defines: dict[str, str], only: Sequence[str]) -> list[Request]:
    """For the robots named, or else for all."""
    wanted = {roster.robot(name).name for name in only}
    requests = [request for request in roster.requests() if not wanted or request.name in wanted]
    if "NUMBER" in defines:
        _check_number(roster, defines["NUMBER"], {request.name for request in requests})
    return [replace(request, defines={**request.defines, **defines}) for request in requests]


def _check_number(roster: "Roster", text: str, chosen: Container[str | None]) -> None:
    try:
        number = int(text, 0)
    except ValueError:
        raise UserError(f"-D NUMBER={text} is not a whole number", NUMBER_HINT) from None
    sharing = [robot.name for robot in roster.robots if robot.name in chosen or 0 < robot.number == number]
    if len(sharing) > 1:
        raise UserError(
            f"-D NUMBER={text} would give one number to several robots: {', '.join(sharing)}", NUMBER_HINT
        )


def build_and_warn(requests: Sequence[Request]) -> list[Artifact]:
    artifacts = build_all(requests)
    show_warnings(artifacts)
    return artifacts


def show_warnings(artifacts: Iterable[Artifact]) -> None:
    """Each only once, though several robots share its file."""
    for warning in dict.fromkeys(
        str(each) for made in artifacts for each in (made.note, *made.warnings) if each
    ):
        click.echo(warning, err=True)
