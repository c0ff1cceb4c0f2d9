"""The hammer game's rig, which adds the control box with the targets."""

from collections.abc import Iterator, Sequence
from typing import Any

from rcxc.errors import UserError
from rcxhost.dacta import Change, ControlBox
from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.view import display_view, operator_view
from rcxhost.link.towers import Tower
from rcxhost.live.problems import Problem
from rcxhost.live.rig import Rig


class HammerRig(Rig[Game]):
    def __init__(self, game: Game, towers: Sequence[Tower], box: ControlBox | None) -> None:
        super().__init__(game, towers)
        self.box = box
        self._lamps: set[int] | None = None
        self._box_error: UserError | None = None  # It stands until the box answers again.

    def shut_down(self) -> None:
        try:
            super().shut_down()
        finally:
            if self.box is not None:
                self.box.close()

    def display_view(self) -> dict[str, Any]:
        return display_view(self.game)

    def operator_view(self) -> dict[str, Any]:
        view = operator_view(self.game)
        if (box := self.box) is None:
            return view | {"box": None}
        readings = {n: box.reading(n) for n in range(1, self.game.roster.game.targets + 1)}
        inputs = [{"number": n, "pressed": r.pressed, "raw": r.raw} for n, r in readings.items()]
        return view | {"box": {"name": box.name, "connected": box.connected, "inputs": inputs}}

    def _serve_hardware(self) -> Iterator[Problem]:
        yield from super()._serve_hardware()
        box, game = self.box, self.game
        if box is None:
            if game.roster.game.targets:
                advice = "bugs still score. To play with targets, start again with --dacta PORT"
                yield Problem("no_box", None, "there is no control box", advice)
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
        if (error := self._box_error) is not None:
            yield Problem(
                "box", None, error.message, f"{error.hint}. The targets then come back by themselves"
            )
        elif box.connected and box.stopped:
            yield Problem("box", None, "the control box's stop button is down", "press it again")
