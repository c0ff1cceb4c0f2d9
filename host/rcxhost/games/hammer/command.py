"""`rcxpy play` for the hammer game. What is heavy is imported only when a game starts."""

from contextlib import ExitStack, suppress
from random import Random
from typing import TYPE_CHECKING, Any

import click

from rcxhost.games import interface
from rcxhost.games.hammer.roster import HammerRoster
from rcxhost.games.interface import Setup
from rcxhost.games.options import PROTOCOL, SECONDS, WORLD
from rcxhost.stock import ROSTER_NAME, stock_folder

if TYPE_CHECKING:
    from rcxhost.games.hammer.rig import HammerRig
    from rcxhost.games.hammer.sim import SimulatedRig
    from rcxhost.live.session import Session

DACTA = click.Option(
    ["--dacta"], metavar="P", help="The serial port of the control box that the targets hang on."
)


def play(
    roster: HammerRoster,
    setup: Setup,
    dacta: str | None,
    seconds: float | None,
    world: str | None,
    **_: object,
) -> None:
    from rcxhost.live.session import Session
    from rcxhost.signals import interrupt_on_signals

    if setup.is_simulated and dacta:
        raise click.UsageError(
            "The simulator has a tower and a control box of its own; leave out their ports."
        )
    if world is not None and not setup.is_simulated:
        raise click.UsageError("--world needs --sim.")
    if setup.is_headless:
        _play_headless(_simulated_rig(roster, setup, setup.seed or 0, world), setup, seconds)
        return
    seed = Random().randrange(10**6) if setup.seed is None else setup.seed
    rig: HammerRig
    if setup.is_simulated:
        rig = _simulated_rig(roster, setup, seed, world)
        rig.timeline.speed = 1.0
    else:
        rig = _real_rig(roster, setup, seed, dacta)
    with interrupt_on_signals(), Session(rig) as session, suppress(KeyboardInterrupt):
        show(session, setup)


def show(session: "Session[Any]", setup: Setup) -> None:
    """Serve the page, with the log in the terminal, until the game should close."""
    from rcxhost.games.hammer.page.site import GameSite
    from rcxhost.live.terminal import terminal
    from rcxhost.web.scores import scores_path

    with terminal() as tell:
        for event in session.log():
            tell(event.text)
        session.subscribe(lambda event: tell(event.text))
        setup.serve(GameSite(session, scores_path(), tell))


def _simulated_rig(roster: HammerRoster, setup: Setup, seed: int, world: str | None) -> "SimulatedRig":
    from rcxhost.games.hammer.game import check_mode
    from rcxhost.games.hammer.sim import SimulatedRig
    from rcxhost.sim.world import open_world

    plan = None if world is None else open_world(world)
    check_mode(roster, roster.game.mode, has_box=True)
    artifacts = {artifact.name: artifact for artifact in setup.build(roster.requests())}
    sizes = (f"{a.name} ({a.target}, {a.usage[0].used} {a.usage[0].resource})" for a in artifacts.values())
    setup.tell(f"Flashing virtual bricks: {', '.join(sizes)}")
    towers = len(setup.ports) or 1
    return SimulatedRig(
        roster, artifacts, seed=seed, loss=setup.loss, towers=towers, trace=setup.trace, world=plan
    )


def _real_rig(roster: HammerRoster, setup: Setup, seed: int, dacta: str | None) -> "HammerRig":
    from rcxhost.dacta.port import open_box
    from rcxhost.games.hammer.game import Game
    from rcxhost.games.hammer.rig import HammerRig

    with ExitStack() as opened:
        towers = setup.open_towers(opened)
        box = opened.enter_context(open_box(dacta, setup.trace)) if dacta else None
        rig = HammerRig(Game(roster, Random(seed), has_box=box is not None), towers, box)
        opened.pop_all()
    return rig


def _play_headless(rig: "SimulatedRig", setup: Setup, seconds: float | None) -> None:
    from rcxhost.games.hammer.sim.headless import Referee, describe

    report = Referee(rig).play(seconds)
    for key, moment in (("unsynchronised", "before the start"), ("unreported", "at the end")):
        if report[key]:
            setup.tell(f"warning: no answer {moment} from {', '.join(report[key])}")
    setup.report(report, describe(report))
    if rig.program_faults:
        raise rig.program_faults[0]


GAME = interface.Game(HammerRoster, stock_folder() / ROSTER_NAME, play, (DACTA, PROTOCOL, SECONDS, WORLD))
