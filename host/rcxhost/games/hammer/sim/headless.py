"""Matches with nobody watching: the autopilot plays, and the meters report."""

from typing import Any

from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.roster import Mode
from rcxhost.games.hammer.sim.autopilot import Autopilot
from rcxhost.games.hammer.sim.meters import Meters, summary
from rcxhost.games.hammer.sim.rig import SimulatedRig
from rcxhost.games.hammer.targets import Simon
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.views import team_scores
from rcxhost.sim.match.referee import BaseReferee


class Referee(BaseReferee[Game]):
    """It gives each player's robot to an autopilot."""

    rig: SimulatedRig

    def __init__(self, rig: SimulatedRig) -> None:
        super().__init__(rig)
        self.meters = Meters(rig)
        for name in rig.game.hands:
            Autopilot(rig, name, self.meters.note_move)

    def play(self, seconds: float | None = None) -> dict[str, Any]:
        """One whole match. One with no time limit is ended after `seconds`; free drive has a default."""
        game = self.rig.game
        self.start()
        if game.mode is Mode.FREE or (game.mode is Mode.SIMON and seconds):
            game.match.time_limit = seconds or game.roster.game.seconds
        self.wait_until(lambda: game.stage is not Stage.PLAY)
        self.finish()
        return self.report()

    def report(self) -> dict[str, Any]:
        game, meters = self.rig.game, self.meters
        match = game.match
        report = super().report() | {
            "mode": match.mode.value,
            "outcome": match.outcome,
            "score": match.score,
            "health": max((hammer.health for hammer in match.hammers), default=0),
            "seconds": round(match.seconds, 2),
            "target_hits": match.target_hits,
            "bug_hits": sum(match.bug_hits.values()),
            "bug_stuns": sum(map(len, meters.stuns.values())),
            "bumps": match.bumps,
            **summary("key_to_motor_ms", meters.key_to_motor),
            **summary("hit_to_score_ms", meters.hit_to_score),
            **summary("dark_to_turn_ms", meters.dark_to_turn),
            "longest_stuck_seconds": round(meters.longest_stuck, 1),
            "share_on_black": round(meters.black_share, 3),
            "players": {p.name: {"score": p.score, "health": p.health} for p in match.players.values()},
        }
        if teams := team_scores(game, {player.name: player.score for player in match.players.values()}):
            report["teams"] = teams
        if isinstance(match.targets, Simon):
            report |= {"sequence": match.targets.sequence, "won": match.outcome == "won"}
        return report


def describe(report: dict[str, Any]) -> str:
    """A report for people."""
    endings = {"time": "the time is up", "health": "out of health", "won": "the player has won"}
    lines = [
        f"GAME OVER after {report['seconds']:g} s: {endings.get(report['outcome'], report['outcome'])}",
        f"Final score {report['score']}, health {report['health']}",
        f"Targets hit: {report['target_hits']}",
        f"Bugs stunned: {report['bug_hits']} by the PC's count, {report['bug_stuns']} by their bodies",
    ]
    if len(report["players"]) > 1:
        lines.append("Players: " + ", ".join(f"{name} {p['score']}" for name, p in report["players"].items()))
    if "teams" in report:
        lines.append("Teams: " + ", ".join(f"{team} {score}" for team, score in report["teams"].items()))
    if "sequence" in report:
        lines.append(f"Sequence: {' '.join(map(str, report['sequence']))}")
    lines.append(f"Reaction times on {report['target']} with the {report['protocol']} protocol:")
    for key in ("key_to_motor_ms", "hit_to_score_ms", "dark_to_turn_ms"):
        count, name = report[f"{key}_count"], key.removesuffix("_ms").replace("_", " ")
        figures = f"mean {report[key]:.0f} ms, 95% within {report[f'{key}_p95']:.0f} ms, of {count}"
        lines.append(f"  {name}: {figures if count else 'none'}")
    return "\n".join(lines)
