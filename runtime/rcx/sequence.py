"""Random sequences for the memory game, for robots and for plain Python alike.

Every target comes once before any comes twice, none comes twice in a row, and each has a cap. A step is one
draw from the targets that still leave a way to finish, so nothing is ever tried again.
"""

from collections.abc import Callable

from rcx import _brick


class TargetSequence:
    """`caps` says how often each target may come, at least once. Targets count from 0."""

    def __init__(self, caps: tuple[int, ...], length: int) -> None:
        self._caps = caps
        self._targets = len(caps)
        self._length = length
        self._uses = [0] * len(caps)
        self._drawn = 0
        self._last = -1

    def restart(self) -> None:
        _brick.acquire(self)
        for target in range(self._targets):
            self._uses[target] = 0
        self._drawn = 0
        self._last = -1
        _brick.release(self)

    def choices(self) -> int:
        """How many targets may come next. 0 at the start means that no sequence keeps the rules."""
        _brick.acquire(self)
        count = self._count_choices()
        _brick.release(self)
        return count

    def draw(self, below: Callable[[int], int]) -> int:
        """Add a target, and give it. `below(n)` picks from 0 to n - 1, as `random.randrange` does."""
        _brick.acquire(self)
        place = below(self._count_choices())
        target = -1
        while place >= 0:
            target += 1
            place -= self._may_come(target)
        self._uses[target] += 1
        self._drawn += 1
        self._last = target
        _brick.release(self)
        return target

    def _count_choices(self) -> int:
        count = 0
        for target in range(self._targets):
            count += self._may_come(target)
        return count

    def _may_come(self, target: int) -> bool:
        uses = self._uses[target]
        is_first_round = self._drawn < self._targets
        if self._drawn == self._length or target == self._last or uses == self._caps[target]:
            return False
        if is_first_round and uses > 0:
            return False
        # The first round may end on any target that has not come yet.
        can_finish = False
        for last in range(self._targets):
            is_last = last == target
            if self._drawn + 1 < self._targets:
                is_last = not is_last and self._uses[last] == 0
            if is_last and self._can_repeat_after(target, last):
                can_finish = True
        return can_finish

    def _can_repeat_after(self, chosen: int, last: int) -> bool:
        """Whether the steps after the `chosen` one, and after the first round, can all be filled."""
        steps = self._length - max(self._drawn + 1, self._targets)
        room = 0
        for target in range(self._targets):
            # A target can take every second step at most, and the one that came last cannot take the first.
            most = (steps + (target != last)) // 2
            room += min(self._caps[target] - max(self._uses[target] + (target == chosen), 1), most)
        return steps <= 0 or room >= steps
