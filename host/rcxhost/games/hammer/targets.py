"""The rules of the targets: the moving light of the timed game, and the memory game."""

from random import Random
from typing import Any

from rcx.sequence import TargetSequence
from rcxc.errors import UserError
from rcxhost.games.hammer.roster import SimonSettings
from rcxhost.live.events import EventLog

TONES = (330, 392, 440, 523, 587, 659, 784, 880)  # Hertz, one for each target; any order sounds well.
ROUND_PAUSE = 1.5
DARK_SHARE = 0.4  # Of a flash's time, between two flashes.
ECHO_SECONDS = 0.3  # A target that is hit rightly lights for so long.
BOUNCE_SECONDS = 1.5  # The same target again this soon is the same blow, or a held key.


class MovingLight:
    """One target is lit. The light moves on after a hit or a timeout."""

    outcome: str | None = None

    def __init__(self, count: int, random: Random) -> None:
        self._count = count
        self._random = random
        self._lit = 0
        self._lit_for = 0.0
        self._move_on()

    @property
    def lamps(self) -> set[int]:
        return {self._lit} if self._lit else set()

    def advance(self, seconds: float, timeout: float) -> None:
        self._lit_for += seconds
        if self._lit_for >= timeout:
            self._move_on()

    def press(self, target: int) -> bool:
        """Whether that scores."""
        is_lit = target == self._lit
        if is_lit:
            self._move_on()
        return is_lit

    def _move_on(self) -> None:
        others = [number for number in range(1, self._count + 1) if number != self._lit]
        self._lit = self._random.choice(others) if others else self._lit
        self._lit_for = 0.0


def new_sequence(settings: SimonSettings, targets: int) -> TargetSequence:
    """Refuses settings that no sequence can meet."""
    if targets < 2:
        raise UserError("the memory game needs at least two targets", "raise 'game.targets' in the roster")
    caps = settings.caps or (-(-settings.length // targets),) * targets
    if len(caps) != targets:
        raise UserError(f"'simon.caps' has {len(caps)} numbers for {targets} targets", "give one for each")
    sequence = TargetSequence(caps, settings.length)
    if not sequence.choices():
        raise UserError(
            f"no sequence of {settings.length} steps keeps to 'simon.caps' = {list(caps)} "
            "without some target coming twice in a row",
            "raise the lower caps, or shorten 'simon.length'",
        )
    return sequence


class Simon:
    """The targets flash a sequence, and the player repeats it. It grows by one each round."""

    def __init__(self, settings: SimonSettings, count: int, random: Random, events: EventLog) -> None:
        self.sequence: list[int] = []
        self.outcome: str | None = None
        self.lamps: set[int] = set()
        self._settings = settings
        self._count = count
        self._generator = new_sequence(settings, count)
        self._random = random
        self._events = events
        self._is_showing = True
        self._place = 0  # In the sequence, as it is shown or repeated.
        self._time_left = 0.0  # Until the next flash, or for the player's next hit.
        self._lamp_time_left = 0.0
        self._last_hit, self._since_hit = 0, 0.0
        self._next_round()

    def advance(self, seconds: float, timeout: float) -> None:
        self._since_hit += seconds
        self._time_left -= seconds
        self._lamp_time_left -= seconds
        if self._lamp_time_left <= 0:
            self.lamps = set()
        if self._time_left > 0 or self.outcome:
            return
        if not self._is_showing:
            self.outcome = "too slow"
        elif self._place < len(self.sequence):
            flash = self._settings.flash_ms / 1000
            self._flash(self.sequence[self._place], flash)
            self._place += 1
            self._time_left = flash * (1 + DARK_SHARE if self._place < len(self.sequence) else 1)
        else:
            self._is_showing, self._place, self._time_left = False, 0, self._settings.answer_seconds
            self._events.add("your_turn")

    def press(self, target: int) -> bool:
        """Whether that scores."""
        is_bounce = target == self._last_hit and self._since_hit < BOUNCE_SECONDS
        if is_bounce:
            self._since_hit = 0.0
        if self._is_showing or self.outcome or is_bounce or target > self._count:
            return False
        if target != self.sequence[self._place]:
            self.outcome = "wrong target"
            return False
        self._flash(target, ECHO_SECONDS)
        self._last_hit, self._since_hit = target, 0.0
        self._place += 1
        self._time_left = self._settings.answer_seconds
        if self._place == self._settings.length:
            self.outcome = "won"
        elif self._place == len(self.sequence):
            self._next_round()
        return True

    def view(self) -> dict[str, Any]:
        return {
            "round": len(self.sequence),
            "length": self._settings.length,
            "showing": self._is_showing,
            "repeated": 0 if self._is_showing else self._place,
            "seconds_left": None if self._is_showing else max(0.0, round(self._time_left, 1)),
        }

    def _next_round(self) -> None:
        self.sequence.append(self._generator.draw(self._random.randrange) + 1)
        self._is_showing, self._place, self._time_left = True, 0, ROUND_PAUSE
        self._last_hit = 0

    def _flash(self, target: int, seconds: float) -> None:
        self.lamps, self._lamp_time_left = {target}, seconds
        self._events.add("tone", target=target, hertz=TONES[target - 1], seconds=seconds)
