"""A robot's end of the game protocols: it keeps what the PC has said, and reports when it is asked."""

from collections.abc import Callable
from typing import Final

from rcx import _brick, codes, ir, task, wait
from rcx.codes import Condition, Move, Phase

_STATUS_PLACE: Final = 1
_HITS_PLACE: Final = 2
_CONDITION_PLACE: Final = 3


class _Counter:
    """Only the task that counts writes `_count`, and only a reset `_at_reset`, so they need no lock."""

    def __init__(self, place: int) -> None:
        self._place = place
        self._count = self._at_reset = 0

    def add_one(self) -> None:
        self._count = (self._count + 1) & (codes.HIT_COUNTS - 1)
        _brick.load_packet(self._place, self._count - self._at_reset + codes.FIRST_HIT_COUNT)

    def reset(self) -> None:
        self._at_reset = self._count

    def load_zero(self) -> None:
        _brick.load_packet(self._place, codes.FIRST_HIT_COUNT)


class GameLink:
    """Make one, and call `serve` last of all. `classic` chooses the protocol, and needs leJOS or native.

    A game may have up to three `counters`. With `commands`, `command` is the last that its rules gave.
    """

    def __init__(self, number: int, classic: bool = False, counters: int = 1, commands: bool = False) -> None:
        if not 1 <= counters <= codes.COUNTERS:
            raise ValueError("a report has room for three counters", "give 1, 2 or 3")
        if not 1 <= number <= (codes.CLASSIC_ROBOTS if classic else codes.COMPACT_ROBOTS):
            raise ValueError("there is no such robot number", "compact takes 1 to 8, and classic 1 to 4")
        self._number = number
        self._classic = classic
        self._first_code = codes.first_code(number)

        self.phase: int = Phase.ALONE
        self.by_operator = False  # Whether the orders are the operator's, and not a player's.
        self.power = codes.USUAL_POWER  # For a bug's wheels, in percent.
        self.stun_time = codes.USUAL_STUN * 1000  # In milliseconds.
        self._order = codes.FREE
        self._counters = tuple(_Counter(_CONDITION_PLACE + n if n else _HITS_PLACE) for n in range(counters))
        self._takes_commands = commands
        self.command = 0
        self._has_news = False
        self._status = 0
        self._opcode = self._plain_opcode = codes.REPORTS[counters - 1]
        self._life = codes.LIFE_UNIT * _brick.random(codes.LIVES - 1)
        self._is_timing_out = False

        # The report is kept loaded, so that a request is answered at once.
        _brick.load_packet(0, self._plain_opcode)
        self._start_afresh()
        self._load_status()
        ir.long_range()

    @property
    def playing(self) -> bool:
        """Whether the robot may move: the game is on, or no PC has said otherwise."""
        return self.phase >= Phase.PLAY

    @property
    def steered(self) -> bool:
        """Whether a player or the operator has given a `move`."""
        return self._order < codes.FREE

    @property
    def move(self) -> int:
        """A `Move`, which is STOP when nobody steers."""
        order = self._order
        if order < codes.ACTION:
            return order
        return order - codes.ACTION if order < codes.FREE else Move.STOP

    @property
    def action(self) -> bool:
        """Whether the action key is down, and to be obeyed."""
        return codes.ACTION <= self._order < codes.FREE and (self.playing or self.by_operator)

    def count_hit(self, urgent: bool = False) -> None:
        """Add one to the hits that are reported. The PC hears of an `urgent` one right after a strike."""
        self._counters[0].add_one()
        if urgent:
            self._has_news = True

    def count(self, counter: int = 0) -> None:
        """Add one to a counter, from 0. The rules hear of it exactly once. Count from only one task."""
        for number, each in enumerate(self._counters):
            if counter == number:
                each.add_one()
        self._has_news = True

    def report(self, condition: Condition) -> None:
        """Set the condition that the operator sees."""
        _brick.load_packet(_CONDITION_PLACE, self._life + condition)

    def serve(self, obey: Callable[[], object]) -> None:
        """Listen for ever, and call `obey` whenever the PC changes something, or falls silent."""

        @task
        def watchdog() -> None:
            self._is_timing_out = False  # It may have been started again just as it set this.
            wait(codes.SILENCE)
            self._is_timing_out = True
            self._order = codes.FREE
            self.by_operator = False
            self.phase = Phase.HOLD
            self._load_status()
            obey()
            self._is_timing_out = False

        # LEGO's firmware keeps the last message from before the program started.
        _brick.clear_message()
        while True:
            if self._receive():
                obey()
            # Started again half-way, it would leave the robot on hold with its wheels turning.
            while self._is_timing_out:
                _brick.idle()
            watchdog.start()

    def _receive(self) -> bool:
        """Wait for a packet, and say whether there is something to obey."""
        if self._classic:
            while (code := _brick.heard(0)) == 0:
                _brick.idle()
            self._order = _brick.heard(self._number)
            _brick.clear_heard()
            self._take(code)
            return True
        while _brick.message() == 0:
            _brick.idle()
        code = _brick.message()
        _brick.clear_message()
        return self._take(code)

    def _take(self, code: int) -> bool:
        # On LEGO's firmware each test costs 5 ms, so orders come first and requests next.
        if code < self._first_code + codes.ORDERS:
            if code >= self._first_code and (order := code - self._first_code) != self._order:
                self._order = order
                return True
        elif code == self._first_code + codes.REQUEST or (code == codes.CALL and self._has_news):
            _brick.send_packet(codes.REPORT_LENGTH - 1 + len(self._counters))
            self._has_news = False
            self._opcode = 2 * self._plain_opcode + codes.TOGGLE - self._opcode
            _brick.load_packet(0, self._opcode)
        elif code >= codes.PHASE:
            return self._take_setting(code)
        elif code == self._first_code + codes.ACKNOWLEDGE:
            self._status = codes.NUMBER_UNIT * (self._number - 1)
            self._load_status()
        return False

    def _take_setting(self, code: int) -> bool:
        if code < codes.OPERATOR:
            if self.phase != code - codes.PHASE:
                self.phase = code - codes.PHASE
                if self.phase == Phase.RESET:
                    self._start_afresh()
                    self._status |= codes.BY_RESET
                self._load_status()
                return True
        elif code < codes.POWER:
            if self.by_operator != (code == codes.OPERATOR + self._number):
                self.by_operator = not self.by_operator
                return True
        elif code < codes.STUN:
            self.power = (code - codes.POWER + 1) * codes.POWER_STEP
        elif code <= codes.STUN + codes.LONGEST_STUN:
            self.stun_time = (code - codes.STUN) * 1000
        elif self._takes_commands:
            command = code - codes.first_command(self._number)
            if 0 <= command < codes.COMMANDS and command != self.command:
                self.command = command
                return True
        return False

    def _start_afresh(self) -> None:
        """A new life, with no hits. It is never the same as the last."""
        for counter in self._counters:
            counter.reset()
        if self._takes_commands:
            self.command = 0
        step = codes.LIFE_UNIT * (1 + _brick.random(codes.LIVES - 2))
        self._life = (self._life + step) & (codes.LIFE_UNIT * codes.LIVES - 1)
        self._status = codes.NUMBER_UNIT * (self._number - 1) + codes.RESTARTED
        # Late, so that a `count_hit` which was under way in another task has written its count by now.
        for counter in self._counters:
            counter.load_zero()
        self.report(Condition.FINE)

    def _load_status(self) -> None:
        _brick.load_packet(_STATUS_PLACE, self.phase * codes.PHASE_UNIT + self._status)
