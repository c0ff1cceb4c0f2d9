"""Value ranges shared between routines and loop iterations, widened to a fixed point."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import contains, join
from rcxc.ir.nodes import Bounds

# A range first grows exactly, then to thresholds (constants that it is compared with), then to the limits.
EXACT_STEPS = 1
THRESHOLD_STEPS = 4


class Summaries:
    """A key is a global, an array, a parameter, `(function, index)` for a result, or `(label, var)` for a
    variable at the end of a loop's iteration.
    """

    def __init__(self, int_type: ir.Type) -> None:
        self._type = int_type
        self.stale: set[ir.Routine] = set()  # These read a summary that has since changed.
        self._values: dict[Hashable, Bounds] = {}
        self._readers: defaultdict[Hashable, set[ir.Routine]] = defaultdict(set)
        self._steps: Counter[Hashable] = Counter()
        self._thresholds: defaultdict[Hashable, set[int]] = defaultdict(set)

    def read(self, key: Hashable, reader: ir.Routine) -> Bounds | None:
        self._readers[key].add(reader)
        return self.get(key)

    def get(self, key: Hashable) -> Bounds | None:
        return self._values.get(key)

    def add_threshold(self, var: ir.Var, constant: int) -> None:
        self._thresholds[var].add(constant)

    def seed(self, key: Hashable, values: Bounds) -> None:
        """Set a summary's first value at once, so that the rest of the walk does not find it empty."""
        if key not in self._values:
            self._set(key, values)

    def grow(self, contributions: dict[Hashable, Bounds]) -> bool:
        """Widen the summaries to hold these values, and say whether any grew."""
        has_grown = False
        for key, values in contributions.items():
            old = self._values.get(key)
            if old is None or not contains(old, values):
                self._set(key, values if old is None else self._widened(key, old, join(old, values)))
                has_grown = True
        return has_grown

    def widen_fully(self, keys: Iterable[Hashable]) -> None:
        for key in keys:
            self._set(key, self._type.bounds)

    def narrow(self, by_routine: Iterable[dict[Hashable, Bounds]]) -> None:
        """At the fixed point, undo the widening: a summary is the join of its contributions."""
        exact: dict[Hashable, Bounds] = {}
        for contributions in by_routine:
            for key, values in contributions.items():
                exact[key] = join(exact.get(key, values), values)
        for key, values in exact.items():
            self._set(key, values)

    def _set(self, key: Hashable, values: Bounds) -> None:
        if self._values.get(key) != values:
            self._values[key] = values
            self.stale.update(self._readers.get(key, ()))

    def _widened(self, key: Hashable, old: Bounds, new: Bounds) -> Bounds:
        self._steps[key] += 1
        is_in_loop = isinstance(key, tuple) and isinstance(key[0], ir.Label)
        if self._steps[key] <= EXACT_STEPS and not is_in_loop:
            return new
        stops = {0, *self._type.bounds}
        if self._steps[key] <= THRESHOLD_STEPS:
            constants = self._thresholds.get(key[1] if isinstance(key, tuple) else key, ())
            near = (constant + offset for constant in constants for offset in (-1, 0, 1))
            stops.update(filter(self._type.holds, near))
        low = old.low if new.low == old.low else max(stop for stop in stops if stop <= new.low)
        high = old.high if new.high == old.high else min(stop for stop in stops if stop >= new.high)
        return Bounds(low, high)
