"""`rcxpy play --mode xiangqi`. What is heavy is imported only when a game starts."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rcxc.errors import UserError
from rcxhost.games import interface
from rcxhost.games.interface import Setup
from rcxhost.games.xiangqi.roster import ROLE, XiangqiRoster
from rcxhost.roster import Roster
from rcxhost.stock import stock_folder

if TYPE_CHECKING:
    from rcxhost.games.xiangqi.autosave import Autosave
    from rcxhost.games.xiangqi.game import Game
    from rcxhost.games.xiangqi.session import Session
    from rcxhost.games.xiangqi.sim import Hall
    from rcxhost.games.xiangqi.table import ChessTable

ROSTER_NAME = "xiangqi.toml"

_FILE = click.Path(path_type=Path, readable=False)
OPTIONS = (
    click.Option(["--moves"], metavar='"b2e2 h9g7"', help="Xiangqi: play these moves first."),
    click.Option(["--fen"], metavar="F", help="Xiangqi: start from this position."),
    click.Option(["--save"], type=_FILE, metavar="FILE", help="Xiangqi: keep the game saved in this file."),
    click.Option(["--resume"], type=_FILE, metavar="FILE", help="Xiangqi: go on with the game in this file."),
)


def play(
    roster: Roster, setup: Setup, moves: str | None, fen: str | None, save: Path | None, resume: Path | None
) -> None:
    from rcxhost.games.xiangqi.game import Game
    from rcxhost.games.xiangqi.messenger import Messenger
    from rcxhost.games.xiangqi.notation import split_moves
    from rcxhost.games.xiangqi.session import Session

    if fen is not None and resume is not None:
        raise click.UsageError("--fen starts a game and --resume goes on with one: give only one of them")
    table = _set_table(roster, fen, resume)
    script = split_moves(moves or "")
    # This refuses a bad move before any is made.
    whole_game = Game(table.game.start, [*map(str, table.game.moves), *script])
    with ExitStack() as stack:
        autosave = None
        if save is not None or not setup.is_headless:
            autosave = stack.enter_context(_open_autosave(table, whole_game, save, resume, setup))
        if setup.is_simulated:
            hall = _build_hall(roster, table, setup)
            towers = [hall.tower]
        else:
            hall = None
            towers = setup.open_towers(stack)
            setup.tell("Put the robots in their places, and press On and Run:")
            for robot in sorted(table.cast):
                setup.tell(f"  {table.whereabouts(robot)}")
        # A headless run measures how the robots do with no one to watch over them.
        session = Session(table, Messenger(towers), script, autosave, None if setup.is_headless else hall)
        if setup.is_headless and hall:
            report = _play_headless(session, roster, hall, setup)
            setup.report(report, "\n".join(f"{key}: {value}" for key, value in report.items()))
        else:
            from rcxhost.games.xiangqi.live import LiveBoard
            from rcxhost.games.xiangqi.page import BoardSite

            setup.serve(BoardSite(stack.enter_context(LiveBoard(session))))


def _set_table(roster: Roster, fen: str | None, resume: Path | None) -> "ChessTable":
    from rcxhost.games.xiangqi import saved
    from rcxhost.games.xiangqi.notation import OPENING, parse_fen
    from rcxhost.games.xiangqi.table import ChessTable

    numbers = {robot.number for robot in roster.robots if robot.role == ROLE}
    if not numbers:
        hint = f"name a roster such as {ROSTER_NAME}, or none for the stock one"
        raise UserError(f'{roster.path} has no robot with role = "piece"', hint)
    if resume is None:
        return ChessTable.set_up(OPENING if fen is None else parse_fen(fen), numbers)
    table = saved.load(resume)
    if missing := sorted(table.cast.keys() - numbers):
        hint = "name the roster that the game was played with"
        raise UserError(f"{resume} needs robot {missing[0]}, which {roster.path} does not have", hint)
    return table


def _open_autosave(
    table: "ChessTable", whole_game: "Game", save: Path | None, resume: Path | None, setup: Setup
) -> "Autosave":
    from rcxhost.games.xiangqi.autosave import Autosave

    autosave = Autosave(table, setup.tell)
    if save is not None:
        autosave.use(save, whole_game)
    elif resume is not None:
        try:
            autosave.use(resume, whole_game)
        except UserError as error:
            setup.tell(f"warning: {error.message}; this game goes on in a new file")
    return autosave


def _build_hall(roster: Roster, table: "ChessTable", setup: Setup) -> "Hall":
    from rcxhost.games.xiangqi.sim import Hall, build_pieces

    setup.tell(f"Building {len(table.cast)} pieces.")
    images = build_pieces(roster, table.cast)
    return Hall(images, table.conductor.stances, setup.seed or 0, setup.loss, trace=setup.trace)


def _play_headless(session: "Session", roster: Roster, hall: "Hall", setup: Setup) -> dict[str, Any]:
    from rcxhost.games.xiangqi.notation import format_fen

    table = session.table
    try:
        session.play_script(setup.tell)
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


GAME = interface.Game(XiangqiRoster, stock_folder() / ROSTER_NAME, play, OPTIONS)
