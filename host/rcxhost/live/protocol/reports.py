"""What robots report, and how many new hits that means."""

from dataclasses import dataclass
from typing import NamedTuple

from rcx import codes
from rcx.codes import Condition, Phase

# A count this far behind the last one is an old report heard again, and not some 250 new hits.
LONGEST_ECHO = 8
LENGTHS = {  # Of a report, by its opcode.
    opcode + toggle: codes.REPORT_LENGTH + extra
    for extra, opcode in enumerate(codes.REPORTS)
    for toggle in (0, codes.TOGGLE)
}


class Report(NamedTuple):
    number: int
    phase: Phase
    restarted: bool
    hits: int  # Modulo `codes.HIT_COUNTS`, from `codes.FIRST_HIT_COUNT`.
    life: int
    condition: Condition
    by_reset: bool = False  # Its life is known to have begun with a reset.
    more_counts: tuple[int, ...] = ()  # A game's other counters, which are kept as `hits` is.


def read_report(body: bytes) -> Report | None:
    """The report in a packet's body, if that is what it holds."""
    if not body or len(body) != LENGTHS.get(body[0]):
        return None
    _, status, hits, state, *more_counts = body
    index, flags = divmod(status, codes.NUMBER_UNIT)
    life, condition = divmod(state, codes.LIFE_UNIT)
    phase = Phase(flags // codes.PHASE_UNIT)
    restarted, by_reset = bool(flags & codes.RESTARTED), bool(flags & codes.BY_RESET)
    return Report(index + 1, phase, restarted, hits, life, Condition(condition), by_reset, tuple(more_counts))


@dataclass
class _Life:
    hits: int
    by_reset: bool = False
    is_acknowledged: bool = False


class Counted(NamedTuple):
    new_hits: int
    is_new_life: bool  # The robot has restarted, or has been reset.
    is_twin: bool  # An earlier life has spoken again, so two robots carry this number.


class HitCounter:
    """Counts each hit of one robot number once, whatever is lost, repeated, restarted or wrapped."""

    def __init__(self) -> None:
        self._lives: dict[int, _Life] = {}
        self._latest: _Life | None = None

    def knows(self, life: int) -> bool:
        return life in self._lives

    def forget_earlier_lives(self) -> None:
        """The latest is kept: a robot that misses a reset goes on with it."""
        self._lives = {number: life for number, life in self._lives.items() if life is self._latest}

    def count(self, report: Report) -> Counted:
        life = self._lives.get(report.life)
        is_behind = life is not None and 0 < (life.hits - report.hits) % codes.HIT_COUNTS <= LONGEST_ECHO
        # One start in 64 draws the same life as before; a flag or the count then gives it away.
        is_new_life = report.restarted and (
            life is None
            or life.is_acknowledged
            or is_behind
            or report.by_reset != life.by_reset
            or (report.phase is Phase.RESET and report.hits != life.hits)
            or (life is not self._latest and report.hits == codes.FIRST_HIT_COUNT)
        )
        is_twin = life is not None and life is not self._latest and not is_new_life
        if is_new_life:
            life = _Life(codes.FIRST_HIT_COUNT, report.by_reset)
        elif life is None:
            life = _Life(report.hits)  # It began out of our hearing, so its hits so far have no date.
        elif is_behind:
            return Counted(0, False, False)
        new_hits = (report.hits - life.hits) % codes.HIT_COUNTS
        life.hits, life.is_acknowledged = report.hits, not report.restarted
        self._lives[report.life] = self._latest = life
        return Counted(new_hits, is_new_life, is_twin)
