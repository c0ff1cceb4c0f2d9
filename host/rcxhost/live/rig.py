"""Joins a `Director` to towers. A game's subclasses add other hardware, or a simulated arena."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.flash import Reporter, flash_program
from rcxhost.link.towers import Tower
from rcxhost.live.commands import BaseCommand, Fault
from rcxhost.live.director import Director
from rcxhost.live.problems import Problem
from rcxhost.live.protocol import reports
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.radio import Radio
from rcxhost.live.towers import TowerPool
from rcxhost.live.views import display_view, operator_view
from rcxhost.roster import Robot

TICK = 0.004  # The longest that a key waits to be noticed.
RULES_PERIOD = 0.02
ROLL_CALLS = 2
ROLL_CALL_PATIENCE = 0.15

GameT = TypeVar("GameT", bound=Director)


class Rig(Generic[GameT]):
    is_simulated = False

    def __init__(self, game: GameT, towers: Sequence[Tower]) -> None:
        self.game = game
        self.towers = TowerPool(towers)
        self.radio = Radio(self.towers, game.link, game.hear)
        self.clock = self.towers.clock
        self.artifacts: dict[str, Artifact] = {}  # What the bricks hold, where that is known.
        self._rules_due = -math.inf
        game.step(self.clock.now())

    def apply(self, command: BaseCommand) -> None:
        self.game.apply(command, self.clock.now())

    def step(self) -> None:
        """Lasts at most `TICK`."""
        if (now := self.clock.now()) >= self._rules_due:
            self._rules_due = now + RULES_PERIOD
            self.game.problems.hardware = list(self._serve_hardware())
            self.game.step(now)
        self.radio.speak()
        self.radio.listen(TICK)

    def shut_down(self) -> None:
        """Stop the robots, and let go of the hardware."""
        self.radio.stop_robots()
        self.towers.close()

    def display_view(self) -> dict[str, Any]:
        return display_view(self.game)

    def operator_view(self) -> dict[str, Any]:
        return operator_view(self.game)

    def flash(self, robot: Robot, artifact: Artifact, reporter: Reporter) -> str:
        """Flash the one brick that is switched on, and say what it now holds."""
        tower = self.towers.require_one()
        if running := [proxy.name for proxy in self.game.proxies if self._answers(tower, proxy)]:
            raise UserError(
                f"every brick in view takes a download, and these are still on: {', '.join(running)}",
                "switch them off, switch the spare on, and try again",
            )
        holds = flash_program(tower, artifact, reporter)
        self.artifacts[robot.name] = artifact
        return holds

    def adopt(self, artifact: Artifact) -> None:
        """The brick holds this image already, though the lines of its source may have moved."""
        self.artifacts[artifact.name] = artifact

    def cause(self, fault: Fault) -> None:
        raise UserError("only the simulator can cause faults", "start the game with --sim")

    def faults(self) -> list[dict[str, Any]]:
        """The faults that can be caused, and those that are on."""
        return []

    def layout(self) -> dict[str, Any] | None:
        """The parts of a simulated arena that never change."""
        return None

    def scene(self) -> dict[str, Any] | None:
        """A simulated arena as it is now."""
        return None

    def _serve_hardware(self) -> Iterator[Problem]:
        """Runs before each step of the rules, and gives what is wrong just now."""
        if lost := [tower.name for tower in self.towers.unplugged]:
            is_last = not self.towers.working
            advice = "plug it in again" + (". Until then the robots stand still" if is_last else "")
            message = f"the tower on {' and '.join(lost)} is unplugged"
            yield Problem("towers" if is_last else "tower", None, message, advice)

    def _answers(self, tower: Tower, proxy: Proxy) -> bool:
        request = self.game.link.request(proxy)
        return any(tower.ask(request, reports.LENGTHS, ROLL_CALL_PATIENCE) for _ in range(ROLL_CALLS))
