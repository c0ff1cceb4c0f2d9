"""Joins a `Game` to towers and a control box, real or simulated."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from rcxc.errors import UserError
from rcxhost.dacta import Change, ControlBox
from rcxhost.games.hammer.commands import GameCommand
from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.roster import HammerRoster
from rcxhost.link.towers import Tower
from rcxhost.live.problems import Problem
from rcxhost.live.radio import Radio
from rcxhost.live.towers import TowerPool

TICK = 0.004  # The longest that a key waits to be noticed.
RULES_PERIOD = 0.02


class Runner:
    def __init__(
        self, roster: HammerRoster, towers: Sequence[Tower], box: ControlBox | None, random: Random
    ) -> None:
        self.game = Game(roster, random, has_box=box is not None)
        self.towers = TowerPool(towers)
        self.radio = Radio(self.towers, self.game.link, self.game.hear)
        self.box = box
        self.clock = self.towers.clock
        self._rules_due = -math.inf
        self._lamps: set[int] | None = None
        self._box_error: UserError | None = None  # It stands until the box answers again.
        self.game.step(self.clock.now())

    def apply(self, command: GameCommand) -> None:
        self.game.apply(command, self.clock.now())

    def step(self) -> None:
        """One turn of the loop, which lasts at most `TICK`."""
        if (now := self.clock.now()) >= self._rules_due:
            self._rules_due = now + RULES_PERIOD
            self.serve_box()
            self.game.problems.hardware = list(self._hardware_problems())
            self.game.step(now)
        self.radio.speak()
        self.radio.listen(TICK)

    def shut_down(self) -> None:
        """Stop the robots, put the lamps out, and let go of the hardware."""
        try:
            self.radio.stop_robots()
            self.towers.close()
        finally:
            if self.box is not None:
                self.box.close()

    def serve_box(self) -> None:
        box, game = self.box, self.game
        if box is None:
            return
        if game.lamps != self._lamps:
            self._lamps = game.lamps
            box.light_only(self._lamps)
        box.poll()
        self._box_error = None if box.connected else box.problem or self._box_error
        game.box_is_connected = box.connected and not box.stopped
        for event in box.take_events():
            if event.change is Change.PRESSED and event.input is not None:
                game.press_target(event.input, self.clock.now())

    def view(self) -> dict[str, Any]:
        """The hardware, as plain data."""
        box, targets = self.box, range(1, self.game.roster.game.targets + 1)
        towers = [{"name": t.name, "connected": t in self.towers.working} for t in self.towers.all]
        if box is None:
            return {"towers": towers, "box": None}
        readings = {n: box.reading(n) for n in targets}
        inputs = [{"number": n, "pressed": r.pressed, "raw": r.raw} for n, r in readings.items()]
        return {"towers": towers, "box": {"name": box.name, "connected": box.connected, "inputs": inputs}}

    def _hardware_problems(self) -> Iterator[Problem]:
        if lost := [tower.name for tower in self.towers.unplugged]:
            is_last = not self.towers.working
            advice = "plug it in again" + (". Until then the robots stand still" if is_last else "")
            message = f"the tower on {' and '.join(lost)} is unplugged"
            yield Problem("towers" if is_last else "tower", None, message, advice)
        box = self.box
        if box is None:
            if self.game.roster.game.targets:
                advice = "bugs still score. To play with targets, start again with --dacta PORT"
                yield Problem("no_box", None, "there is no control box", advice)
        elif (error := self._box_error) is not None:
            yield Problem(
                "box", None, error.message, f"{error.hint}. The targets then come back by themselves"
            )
        elif box.connected and box.stopped:
            yield Problem("box", None, "the control box's stop button is down", "press it again")
