"""Hits wear a car down. The last one running wins."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from rcx.carcodes import Bumper, Wear
from rcxhost.games import Player, Rules, Table

SLOW_FROM, PULLS_FROM = 1 / 3, 2 / 3  # Shares of the damage that breaks a car.
_STATES = {
    Wear.FINE: "running well",
    Wear.SLOW: "slowed down",
    Wear.PULLS_LEFT: "pulls to the left",
    Wear.PULLS_RIGHT: "pulls to the right",
    Wear.BROKEN: "broken down",
}

Damage = Annotated[int, Field(strict=True, ge=0, le=100_000)]
Raw = Annotated[int, Field(strict=True, ge=1, le=450)]  # The brick takes a port for pressed below 460.


class Settings(Table):
    breaks_at: Annotated[Damage, Field(ge=1)] = 100
    front_damage: Damage = 2
    rear_damage: Damage = 6
    left_raw: Raw = 120
    right_raw: Raw = 260
    rear_raw: Raw = 400


class StockCars(Rules):
    mode = "stockcar"
    title = "Stock Cars"
    aim = "Ram the others from behind, and guard your own back. The last car running wins!"
    Settings = Settings

    @classmethod
    def defines(cls, settings: Any) -> Mapping[str, int]:
        return {f"{bumper.name}_RAW": raw_of(bumper, settings) for bumper in Bumper}

    def begin(self) -> None:
        self._hits = {car: [0] * len(Bumper) for car in self.players}
        self._damage = dict.fromkeys(self.players, 0)
        self._last_damaged = dict.fromkeys(self.players, 0)  # By the count of all hits, so no two are equal.
        for car in self.players:
            self._show(car)

    def on_count(self, player: Player, counter: int) -> None:
        hits, settings = self._hits[player], self.settings
        hits[counter] += 1
        if player.is_out:
            return
        damage = settings.rear_damage if counter == Bumper.REAR else settings.front_damage
        self._damage[player] = min(self._damage[player] + damage, settings.breaks_at)
        self._last_damaged[player] = sum(map(sum, self._hits.values()))
        if (wear := self._wear(player)) != player.command:
            player.command, player.is_out = wear, wear is Wear.BROKEN
            self.say(f"{player.name}: {_STATES[wear]}", player)
        self._show(player)
        running = sum(not car.is_out for car in self.players)
        if player.is_out and running <= 1:
            self.end("Only one car is still running!" if running else "No car is running!")

    def on_tick(self) -> None:
        for car in self.players:
            self._show(car)

    def winner(self) -> Player:
        """The least damaged; of equals, the one that held out longer."""
        return min(self.players, key=lambda car: (self._damage[car], -self._last_damaged[car]))

    def report(self) -> Mapping[str, Any]:
        cars = {car.name: {"damage": self._damage[car], "hits": sum(self._hits[car])} for car in self.players}
        return {"cars": cars}

    def _wear(self, car: Player) -> Wear:
        share, hits = self._damage[car] / self.settings.breaks_at, self._hits[car]
        if share >= 1:
            return Wear.BROKEN
        if share < PULLS_FROM:
            return Wear.SLOW if share >= SLOW_FROM else Wear.FINE
        if car.command in (Wear.PULLS_LEFT, Wear.PULLS_RIGHT):
            return Wear(car.command)
        return Wear.PULLS_LEFT if hits[Bumper.LEFT] >= hits[Bumper.RIGHT] else Wear.PULLS_RIGHT

    def _show(self, car: Player) -> None:
        """It scores a point for each percent of it that is left, and ten for each car that it outlasts."""
        car.meter = 1 - self._damage[car] / self.settings.breaks_at
        car.status = _STATES[Wear(car.command)]
        if not car.is_out:
            car.score = round(100 * car.meter) + 10 * sum(other.is_out for other in self.players)
        else:
            car.score = 10 * sum(
                o.is_out and self._last_damaged[o] < self._last_damaged[car] for o in self.players
            )


def raw_of(bumper: Bumper, settings: Settings) -> int:
    return (settings.left_raw, settings.right_raw, settings.rear_raw)[bumper]
