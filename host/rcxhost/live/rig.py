"""What a game is played on. This is the real thing; the simulator's rig adds an arena and faults."""

from typing import Any

from rcx import codes
from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.flash import Reporter, flash_program
from rcxhost.games.hammer.commands import Fault
from rcxhost.games.hammer.rig import Runner
from rcxhost.link.towers import Tower
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.roster import Robot

ROLL_CALLS = 2
ROLL_CALL_PATIENCE = 0.15


class Rig:
    is_simulated = False

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.game = runner.game
        self.artifacts: dict[str, Artifact] = {}  # What the bricks hold, where that is known.

    def step(self) -> None:
        self.runner.step()

    def flash(self, robot: Robot, artifact: Artifact, reporter: Reporter) -> str:
        """Flash the one brick that is switched on, and say what it now holds."""
        tower = self.runner.towers.require_one()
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

    def _answers(self, tower: Tower, proxy: Proxy) -> bool:
        request, reply = self.game.link.request(proxy), {codes.REPORT: codes.REPORT_LENGTH}
        return any(tower.ask(request, reply, ROLL_CALL_PATIENCE) for _ in range(ROLL_CALLS))
