"""Where a program's time goes, from the lines that a traced build logs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rcxc.output import CALIBRATION, Line
from rcxhost.sim.brick.happenings import Happening, Traced

SMALLEST_SHARE = 0.001
Place = tuple[str, int]  # A file and a line.


class _Position(NamedTuple):
    line: Line
    since: float
    clock: float  # The task's own time, which leaves out the logging.


class Profile:
    """Have a brick call `watch`. Each task's time is its own, and waiting counts as much as working."""

    def __init__(self) -> None:
        self._seconds: dict[str, defaultdict[Place, float]] = {}  # By task.
        self._positions: dict[str, _Position] = {}
        self._round_began: dict[tuple[str, Place], float] = {}
        self._rounds: Counter[Place] = Counter()
        self._round_seconds: defaultdict[Place, float] = defaultdict(float)
        self._calibration: list[float] = []

    def watch(self, happening: Happening) -> None:
        if isinstance(happening, Traced) and isinstance(line := happening.entry, Line):
            if line == CALIBRATION:
                self._calibration.append(happening.time)
            else:
                self._reach(line, happening.time)

    def report(self, now: float, sources: Mapping[str, Sequence[str]]) -> Iterator[str]:
        """`sources` has the lines of each file."""
        for task in list(self._positions):
            self._reach(Line(task), now)
        for task, seconds in self._seconds.items():
            total = sum(seconds.values())
            yield f"task {task}: {total:.2f} s"
            for place in sorted(seconds):
                share, rounds = seconds[place] / (total or 1), self._rounds[place]
                if share >= SMALLEST_SHARE or rounds:
                    file, number = place
                    rate = f"  ({rounds / self._round_seconds[place]:,.1f} rounds a second)" if rounds else ""
                    text = sources[file][number - 1].strip()
                    yield f"{share:7.1%}  {file}:{number}  {text}{rate}"

    def _reach(self, line: Line, time: float) -> None:
        clock = 0.0
        if last := self._positions.pop(line.task, None):
            spent = max(time - last.since - (self._calibration[-1] - self._calibration[-2]), 0)
            self._seconds.setdefault(line.task, defaultdict(float))[last.line.file, last.line.number] += spent
            clock = last.clock + spent
        if line.round_of:
            loop = (line.file, line.round_of)
            if (began := self._round_began.get((line.task, loop), clock)) < clock:
                self._rounds[loop] += 1
                self._round_seconds[loop] += clock - began
            self._round_began[line.task, loop] = clock
        if line.enters_loop:
            self._round_began.pop((line.task, (line.file, line.number)), None)
        if line.number:
            self._positions[line.task] = _Position(line, time, clock)
