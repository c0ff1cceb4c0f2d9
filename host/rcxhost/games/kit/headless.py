"""A match that nobody watches, with an autopilot in each player's place."""

import math
from typing import Any

from rcxhost.games.kit.director import KitDirector
from rcxhost.games.kit.table import SimulatedRig
from rcxhost.live.commands import Keys, Press
from rcxhost.live.protocol.flow import Stage
from rcxhost.sim.match.referee import BaseReferee
from rcxhost.sim.world.routes import Routes

GLANCE = 0.1
SHORTEST_HOLD = 0.25
LAG = 0.25  # What a player learns to allow between a key and its effect.
ON_COURSE, FAR_OFF = 0.3, 1.3  # Radians.
STALL_SECONDS, STALL_METRES = 2.5, 0.1
BACKING_SECONDS = 0.9
ROAM_SECONDS = 6.0


class Autopilot:
    """It steers for the place that the game's `Simulation` names, and backs off if it makes no headway."""

    def __init__(self, rig: SimulatedRig, name: str) -> None:
        self._rig, self._name, self._body = rig, name, rig.arena.robots[name]
        self._random = rig.timeline.random(f"autopilot {name}")
        self._routes = Routes(rig.arena.plan, self._body.radius)
        self._keys, self._pressed_at = Keys(), -math.inf
        self._anchor = (0.0, self._body.pose)
        self._escape = (-math.inf, Keys())
        self._roaming = (-math.inf, (0.0, 0.0))
        self._heading = self._body.pose.heading
        rig.timeline.every(GLANCE, self._look)

    def _look(self) -> None:
        now, pose = self._rig.timeline.now(), self._body.pose
        spin, self._heading = (pose.heading - self._heading) / GLANCE, pose.heading
        if self._rig.game.stage is not Stage.PLAY or math.dist(self._anchor[1][:2], pose[:2]) > STALL_METRES:
            self._anchor = (now, pose)
        elif now - self._anchor[0] > STALL_SECONDS:
            self._anchor = (now, pose)
            turn = self._random.choice(({}, {"left": True}, {"right": True}))
            self._escape = (now + BACKING_SECONDS, Keys(down=True, **turn))
        keys = self._escape[1] if now < self._escape[0] else self._steer(now, pose.heading + spin * LAG)
        if keys != self._keys and now - self._pressed_at >= SHORTEST_HOLD:
            self._keys, self._pressed_at = keys, now
            self._rig.apply(Press(robot=self._name, keys=keys))

    def _steer(self, now: float, heading: float) -> Keys:
        here, floor = self._body.pose[:2], self._rig.arena.floor
        if now > self._roaming[0]:
            place = (
                self._random.uniform(0.2, 0.8) * floor.width,
                self._random.uniform(0.2, 0.8) * floor.height,
            )
            self._roaming = (now + ROAM_SECONDS, place)
        goal = self._rig.table.simulation.aim(self._body) or self._roaming[1]
        x, y = self._routes.waypoint(here, goal) or goal
        off = math.remainder(math.atan2(y - here[1], x - here[0]) - heading, math.tau)
        return Keys(up=abs(off) < FAR_OFF, left=off > ON_COURSE, right=off < -ON_COURSE)


class Referee(BaseReferee[KitDirector]):
    rig: SimulatedRig

    def __init__(self, rig: SimulatedRig) -> None:
        super().__init__(rig)
        for name in rig.game.hands:
            Autopilot(rig, name)

    def report(self) -> dict[str, Any]:
        game, display = self.rig.game, self.rig.display_view()
        if game.failure:
            raise game.failure
        report = super().report() | {key: display[key] for key in ("mode", "outcome", "seconds", "winner")}
        report["players"] = {
            p["robot"]: {"score": p["score"], "status": p["status"]} for p in display["players"]
        }
        report |= {"teams": display["teams"]} if display["teams"] else {}
        report |= game.rules.report()
        return report | dict(self.rig.table.simulation.report(report))


def describe(report: dict[str, Any]) -> str:
    """A report for people."""
    lines = [f"GAME OVER after {report['seconds']:g} s: {report['outcome']}"]
    lines += (
        f"  {name}: {each['score']} points, {each['status']}".rstrip(", ")
        for name, each in report["players"].items()
    )
    lines += (f"  team {team}: {score} points" for team, score in report.get("teams", {}).items())
    return "\n".join([*lines, f"{report['winner']} wins" if report["winner"] else "It is a draw"])
