"""From a subclass of `Rules` to a `Game`. What is heavy is imported only when a game starts."""

import keyword
import re
from contextlib import ExitStack
from dataclasses import dataclass, make_dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, get_type_hints

from pydantic import Field, create_model

from rcx import codes
from rcxhost.games.interface import Game, Setup
from rcxhost.games.kit.rules import Rules
from rcxhost.games.kit.simulation import Simulation
from rcxhost.games.options import PROTOCOL, SECONDS, WORLD
from rcxhost.roster import Robot
from rcxhost.roster.linked import LinkedGameTable, LinkedRoster
from rcxhost.roster.robots import Defines
from rcxhost.roster.settings import LONGEST_MATCH
from rcxhost.tomlfile.tables import Seconds, Table


class TimedGameTable(LinkedGameTable):
    seconds: Seconds


@dataclass(frozen=True, kw_only=True)
class KitRoster(LinkedRoster):
    rules: ClassVar[type[Rules]]
    world: ClassVar[str | Path]
    simulation: ClassVar[type[Simulation]]
    page: ClassVar[Path | None]

    game: TimedGameTable

    @property
    def settings(self) -> Any:
        return getattr(self, self.rules.mode)

    def defines(self, robot: Robot) -> Defines:
        own = self.rules.defines(self.settings) if robot.role in self.roles else {}
        return super().defines(robot) | dict(own)


def can_be_mode(name: str) -> bool:
    """It also names a section of the roster, and so a field of its class."""
    taken = {*dir(KitRoster), *get_type_hints(KitRoster), *dir(Table), *keyword.kwlist, "version"}
    return re.fullmatch("[a-z][a-z0-9_]*", name) is not None and name not in taken


def game_of(
    rules: type[Rules],
    roster: Path,
    world: str | Path = "field",
    simulation: type[Simulation] = Simulation,
    page: Path | None = None,
) -> Game:
    """`roster` is played if the user names none. Files in the folder `page` replace or add to the pages'."""
    if not can_be_mode(rules.mode):
        raise ValueError(f"a mode is one word in lower case, and '{rules.mode}' will not do")
    seconds = Field(default=rules.time_limit, gt=0, le=LONGEST_MATCH)
    table = create_model("GameSettings", __base__=TimedGameTable, seconds=(Seconds, seconds))
    facts = {
        "modes": (rules.mode,),
        "roles": dict.fromkeys(rules.roles, codes.COMPACT_ROBOTS),
        "rules": rules,
    }
    kind = make_dataclass(
        f"{rules.__name__}Roster",
        [("game", table), (rules.mode, rules.Settings)],
        bases=(KitRoster,),
        namespace=facts | {"world": world, "simulation": simulation, "page": page},
        frozen=True,
        kw_only=True,
    )
    return Game(kind, roster, _play, (PROTOCOL, SECONDS, WORLD))


def _play(roster: KitRoster, setup: Setup, world: str | None, **_: object) -> None:
    from rcxhost.games.kit.director import KitDirector, KitRig

    rig: KitRig
    if setup.is_simulated:
        from rcxhost.games.kit.headless import Referee, describe
        from rcxhost.games.kit.table import SimulatedRig
        from rcxhost.sim.world import open_world

        plan, towers = open_world(world or roster.world), len(setup.ports) or 1
        rig = simulated = SimulatedRig(
            roster, setup.flash_virtually(roster), plan, setup.choose_seed(), setup.loss, towers, setup.trace
        )
        if setup.is_headless:
            setup.run_headless(simulated, Referee(simulated).play, describe)
            return
        simulated.timeline.speed = 1.0
    else:
        with ExitStack() as opened:
            rig = KitRig(KitDirector(roster), setup.open_towers(opened))
            opened.pop_all()
    from rcxhost.games.kit.site import KitSite
    from rcxhost.web.scores import scores_path

    setup.run_live(rig, partial(KitSite, scores_path()))
