"""Which of a robot's hits belong to the match that is on, and whether that is sure.

A report says how many hits a life has had, but not when. After a forced start a robot may have missed the
reset, and a robot that is switched off forgets what it had not reported. Hits that may be an earlier match's
are left out, and a count that may be wrong is *in doubt*.
"""

from typing import NamedTuple

from rcx import codes
from rcx.codes import Phase
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.protocol.reports import HitCounter, Report


class News(NamedTuple):
    hits: int  # New, and of this match.
    has_restarted: bool  # A reset is no restart.
    is_twin: bool


class Tally:
    def __init__(self) -> None:
        self.is_in_doubt = False
        self._is_trusted = False  # It has been heard, and no match has been in doubt since.
        self._counter = HitCounter()
        self._is_settled = False  # It stood still at its last report, and there has been no play since.
        self._is_reset_due = False
        self._may_hold_old_hits = False
        self._unconfirmed_starts = 0  # Since its last report.
        self._reset_lives = 0  # Heard for this match. A second one in play is a twin's.

    def enter(self, stage: Stage, before: Stage) -> None:
        if stage is Stage.GET_READY:
            self._counter.forget_earlier_lives()
            self._is_trusted &= not self.is_in_doubt
            self.is_in_doubt, self._is_reset_due, self._reset_lives = False, True, 0
        elif stage is Stage.PLAY:
            if before is Stage.GET_READY:
                self._may_hold_old_hits = not self._is_settled
                self._unconfirmed_starts += self._is_reset_due
            self._is_settled = False

    def hear(self, report: Report, stage: Stage) -> News:
        is_unplaced = not report.restarted and not self._counter.knows(report.life)
        hits, is_new_life, is_twin = self._counter.count(report)
        is_reset = report.by_reset or report.phase is Phase.RESET
        # Robots flashed by release 1 never set `by_reset`, so a reset that is due is the likelier cause.
        may_be_reset = self._is_reset_due and report.phase is not Phase.ALONE
        has_restarted = is_new_life and not is_reset and not may_be_reset
        self._reset_lives += is_new_life and is_reset
        if not stage.counts_hits:
            hits = 0
            self.is_in_doubt |= is_twin and stage is Stage.GET_READY
        elif is_unplaced:
            self.is_in_doubt |= report.hits != codes.FIRST_HIT_COUNT
        else:
            self.is_in_doubt |= is_twin or (is_new_life and is_reset and self._reset_lives > 1)
            # A restart in the silence after a forced start may have drawn the same life again.
            may_be_new = is_new_life or (report.restarted and self._unconfirmed_starts > 0)
            self.is_in_doubt |= may_be_new and not is_reset and not self._is_settled
            if hits and self._may_be_old(is_new_life, has_restarted):
                hits, self.is_in_doubt = 0, True
            # A life that is first heard in play most likely began with the reset, but may be older.
            self.is_in_doubt |= hits > 0 and is_new_life and not self._is_trusted

        self._is_trusted, self._may_hold_old_hits, self._unconfirmed_starts = True, False, 0
        self._is_settled = report.phase < Phase.PLAY and stage is not Stage.PLAY
        if report.phase is Phase.RESET or stage is not Stage.GET_READY:
            self._is_reset_due = False
        return News(hits, has_restarted, is_twin)

    def _may_be_old(self, is_new_life: bool, has_restarted: bool) -> bool:
        """Whether the hits since the last report may have come before this match."""
        if is_new_life and not has_restarted:
            return self._unconfirmed_starts > 1
        return self._may_hold_old_hits
