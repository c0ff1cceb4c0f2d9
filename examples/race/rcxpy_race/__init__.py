"""The rules: the first to drive all the laps wins. Play it with `rcxpy play --sim --mode race`."""

import math
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import PositiveInt

from rcxhost.games import Player, Rules, Simulation, Table, game_of
from rcxpy_race.signals import GATES, Counter, Flag

if TYPE_CHECKING:
    from rcxhost.sim.world import Body

HERE = Path(__file__).parent


class Race(Rules):
    mode = "race"
    title = "The Race"
    aim = "Drive round anticlockwise, through all three gates. First home wins!"

    class Settings(Table):
        laps: PositiveInt = 3

    def begin(self) -> None:
        self.gates = dict.fromkeys(self.players, 0)
        self.lap_ends = {player: [0.0] for player in self.players}
        self.passed_at = dict.fromkeys(self.players, 0.0)

    def on_count(self, player: Player, counter: int) -> None:
        if counter == Counter.WRONG_GATE:
            self.say(f"{player.name} has missed a gate!", player)
        elif not player.is_out:
            self.gates[player] += 1
            self.passed_at[player] = self.seconds
            player.score += 10
            if self.gates[player] % GATES == 0:
                self.end_lap(player)

    def end_lap(self, player: Player) -> None:
        ends = self.lap_ends[player]
        ends.append(self.seconds)
        player.status = "laps: " + ", ".join(f"{time:.1f} s" for time in self.lap_times(player))
        self.say(f"{player.name}: lap {len(ends) - 1} in {ends[-1] - ends[-2]:.1f} s", player)
        player.command = Flag.LAST_LAP if len(ends) == self.settings.laps else Flag.NONE
        if len(ends) > self.settings.laps:
            player.is_out = True
            player.score += max(
                0, round(self.time_limit - self.seconds)
            )  # So that speed counts in the lists.
        if all(each.is_out for each in self.players):
            self.end("Everyone is home!")

    def lap_times(self, player: Player) -> list[float]:
        return [round(end - start, 1) for start, end in pairwise(self.lap_ends[player])]

    def winner(self) -> Player | None:
        """The one who came furthest, and got there first."""
        best = max(self.players, key=lambda player: (self.gates[player], -self.passed_at[player]))
        return best if self.gates[best] else None

    def report(self) -> dict[str, object]:
        return {"lap_times": {player.name: self.lap_times(player) for player in self.players}}


class Track(Simulation):
    def aim(self, body: "Body") -> tuple[float, float]:
        """For headless matches: a little further round an ellipse."""
        angle = math.atan2((body.pose.y - 1.0) / 0.65, (body.pose.x - 1.5) / 1.1) + 0.6
        return 1.5 + 1.1 * math.cos(angle), 1.0 + 0.65 * math.sin(angle)


GAME = game_of(Race, roster=HERE / "race.toml", world=HERE / "track.toml", simulation=Track)
