"""`rcxpy play` for the hammer game. What is heavy is imported only when a game starts."""

from contextlib import ExitStack
from random import Random
from typing import TYPE_CHECKING

import click

from rcxhost.games import interface
from rcxhost.games.hammer.roster import HammerRoster
from rcxhost.games.interface import Setup
from rcxhost.games.options import PROTOCOL, SECONDS, WORLD
from rcxhost.stock import ROSTER_NAME, stock_folder

if TYPE_CHECKING:
    from rcxhost.games.hammer.rig import HammerRig
    from rcxhost.games.hammer.sim import SimulatedRig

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
    if setup.is_simulated and dacta:
        raise click.UsageError(
            "The simulator has a tower and a control box of its own; leave out their ports."
        )
    seed = setup.choose_seed()
    rig: HammerRig
    if setup.is_simulated:
        rig = simulated = _simulated_rig(roster, setup, seed, world)
        if setup.is_headless:
            from rcxhost.games.hammer.sim.headless import Referee, describe

            setup.run_headless(simulated, lambda: Referee(simulated).play(seconds), describe)
            return
        simulated.timeline.speed = 1.0
    else:
        rig = _real_rig(roster, setup, seed, dacta)
    from rcxhost.games.hammer.page.site import HammerSite
    from rcxhost.web.scores import scores_path

    setup.run_live(rig, lambda session, tell: HammerSite(session, scores_path(), tell))


def _simulated_rig(roster: HammerRoster, setup: Setup, seed: int, world: str | None) -> "SimulatedRig":
    from rcxhost.games.hammer.game import check_mode
    from rcxhost.games.hammer.sim import SimulatedRig
    from rcxhost.sim.world import open_world

    plan = None if world is None else open_world(world)
    check_mode(roster, roster.game.mode, has_box=True)
    artifacts, towers = setup.flash_virtually(roster), len(setup.ports) or 1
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


GAME = interface.Game(HammerRoster, stock_folder() / ROSTER_NAME, play, (DACTA, PROTOCOL, SECONDS, WORLD))
