"""`rcxpy play --mode xiangqi`. What is heavy is imported only when a game starts."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.roster import Role, Roster, find_roster, load_roster

if TYPE_CHECKING:
    from rcxhost.games.xiangqi.autosave import Autosave
    from rcxhost.games.xiangqi.game import Game
    from rcxhost.games.xiangqi.session import Session
    from rcxhost.games.xiangqi.sim import Hall
    from rcxhost.games.xiangqi.table import Table

ROSTER_NAME = "xiangqi.toml"

_Command = TypeVar("_Command", bound=Callable[..., Any])


def xiangqi_options(command: _Command) -> _Command:
    file = click.Path(path_type=Path, readable=False)
    for option in (
        click.option(
            "--resume", type=file, metavar="FILE", help="Xiangqi: go on with the game in this file."
        ),
        click.option("--save", type=file, metavar="FILE", help="Xiangqi: keep the game saved in this file."),
        click.option("--fen", metavar="F", help="Xiangqi: start from this position."),
        click.option("--moves", metavar='"b2e2 h9g7"', help="Xiangqi: play these moves first."),
    ):
        command = option(command)
    return command


def play_xiangqi(
    roster_path: Path | None,
    *,
    sim: bool,
    ports: Sequence[str],
    target: Target | None,
    headless: bool,
    seed: int | None,
    loss: float | None,
    as_json: bool,
    http_port: int | None,
    no_browser: bool,
    lan: bool,
    moves: str | None,
    fen: str | None,
    save: Path | None,
    resume: Path | None,
    trace: bool = False,
) -> None:
    from rcxhost.cli.link_options import connect
    from rcxhost.games.xiangqi.game import Game
    from rcxhost.games.xiangqi.messenger import Messenger
    from rcxhost.games.xiangqi.notation import split_moves
    from rcxhost.games.xiangqi.session import Session

    if fen is not None and resume is not None:
        raise click.UsageError("--fen starts a game and --resume goes on with one: give only one of them")
    roster = load_roster(find_roster(roster_path, ROSTER_NAME)).choose(target, fall_back=sim)
    table = _set_table(roster, fen, resume)
    script = split_moves(moves or "")
    # This refuses a bad move before any is made.
    whole_game = Game(table.game.start, [*map(str, table.game.moves), *script])
    with ExitStack() as stack:
        autosave = None
        if save is not None or not headless:
            autosave = stack.enter_context(_open_autosave(table, whole_game, save, resume))
        if sim:
            hall = _build_hall(roster, table, seed or 0, loss or 0.0, trace)
            towers = [hall.tower]
        else:
            hall = None
            towers = [stack.enter_context(connect(port, trace)) for port in (*ports,) or (None,)]
            _tell("Put the robots in their places, and press On and Run:")
            for robot in sorted(table.cast):
                _tell(f"  {table.whereabouts(robot)}")
        # A headless run measures how the robots do with no one to watch over them.
        session = Session(table, Messenger(towers), script, autosave, None if headless else hall)
        if headless and hall:
            _print_report(_play_headless(session, roster, hall), as_json)
        else:
            from rcxhost.games.xiangqi.live import LiveBoard
            from rcxhost.games.xiangqi.page import BoardSite
            from rcxhost.web.server import serve

            board = stack.enter_context(LiveBoard(session))
            serve(BoardSite(board), http_port=http_port, open_browser=not no_browser, lan=lan)


def _tell(text: str) -> None:
    click.echo(text, err=True)


def _set_table(roster: Roster, fen: str | None, resume: Path | None) -> "Table":
    from rcxhost.games.xiangqi import saved
    from rcxhost.games.xiangqi.notation import OPENING, parse_fen
    from rcxhost.games.xiangqi.table import Table

    numbers = {robot.number for robot in roster.robots if robot.role is Role.PIECE}
    if not numbers:
        hint = f"name a roster such as {ROSTER_NAME}, or none for the stock one"
        raise UserError(f'{roster.path} has no robot with role = "piece"', hint)
    if resume is None:
        return Table.set_up(OPENING if fen is None else parse_fen(fen), numbers)
    table = saved.load(resume)
    if missing := sorted(table.cast.keys() - numbers):
        hint = "name the roster that the game was played with"
        raise UserError(f"{resume} needs robot {missing[0]}, which {roster.path} does not have", hint)
    return table


def _open_autosave(table: "Table", whole_game: "Game", save: Path | None, resume: Path | None) -> "Autosave":
    from rcxhost.games.xiangqi.autosave import Autosave

    autosave = Autosave(table, _tell)
    if save is not None:
        autosave.use(save, whole_game)
    elif resume is not None:
        try:
            autosave.use(resume, whole_game)
        except UserError as error:
            _tell(f"warning: {error.message}; this game goes on in a new file")
    return autosave


def _build_hall(roster: Roster, table: "Table", seed: int, loss: float, trace: bool) -> "Hall":
    from rcxhost.games.xiangqi.sim import Hall, build_pieces

    for note in roster.notes:
        _tell(note)
    _tell(f"Building {len(table.cast)} pieces.")
    return Hall(build_pieces(roster, table.cast), table.conductor.stances, seed, loss, trace=trace)


def _play_headless(session: "Session", roster: Roster, hall: "Hall") -> dict[str, Any]:
    from rcxhost.games.xiangqi.notation import format_fen

    table = session.table
    try:
        session.play_script(_tell)
    except UserError as error:
        # A simulated robot that has crashed says why, which is more use than its silence.
        raise hall.fault or error from None
    if session.autosave:
        session.autosave.save()
    targets = {robot.target for robot in roster.robots if robot.number in table.cast}
    return {
        "target": "mixed" if len(targets) > 1 else targets.pop(),
        "robots": len(table.cast),
        "moves": len(table.game.moves),
        "fen": format_fen(table.game.position),
        "result": str(table.game.outcome or "unfinished"),
        "seconds": round(hall.timeline.now(), 1),
        "collisions": hall.collisions,
        "misplaced": len(hall.misplaced(table.goals)),
    }


def _print_report(report: dict[str, Any], as_json: bool) -> None:
    lines = (f"{key}: {value}" for key, value in report.items())
    click.echo(json.dumps(report) if as_json else "\n".join(lines))
