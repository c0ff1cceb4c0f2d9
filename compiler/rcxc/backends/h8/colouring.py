"""Graph colouring after Chaitin and Briggs: conservative coalescing, then optimistic and biased colouring."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from heapq import heapify, heappop
from math import inf

from rcxc.backends.h8.steps import FIRST_VIRTUAL, REAL, Step

COLOURS = len(REAL)


class InterferenceGraph:
    def __init__(self, steps: Iterable[tuple[Step, set[int]]], unspillable: Container[int]) -> None:
        self.steps: list[Step] = []
        self.neighbours: defaultdict[int, set[int]] = defaultdict(set)
        self._unspillable = unspillable
        self._merged: dict[int, int] = {}
        self._cost: Counter[int] = Counter()
        self._length: Counter[int] = Counter()
        self._copies: list[tuple[int, int, int]] = []
        for step, live in steps:
            self._add(step, live)
        self.steps.reverse()

    def leader(self, node: int) -> int:
        """The node that this one has been coalesced with."""
        while node in self._merged:
            node = self._merged[node]
        return node

    def colour(self) -> tuple[dict[int, int], list[int]]:
        """A real register for each leader that can have one, and the leaders that must be spilt."""
        for _, source, target in sorted(self._copies, reverse=True):
            self._coalesce(*sorted((self.leader(source), self.leader(target))))
        partners: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for weight, *ends in self._copies:
            first, second = map(self.leader, ends)
            partners[first][second] += weight
            partners[second][first] += weight
        colours, spilt = {number: number for number in range(FIRST_VIRTUAL)}, []
        for node in reversed(self._elimination_order()):
            taken = {colours.get(other) for other in self.neighbours[node]}
            wanted = (colours.get(other) for other, _ in partners[node].most_common())
            if free := [colour for colour in (*wanted, *REAL) if colour is not None and colour not in taken]:
                colours[node] = free[0]
            else:
                spilt.append(node)
        return colours, spilt

    def _add(self, step: Step, live: set[int]) -> None:
        self.steps.append(step)
        self._length.update(live)
        for node in step.uses | step.defs:
            self.neighbours[node]
            self._cost[node] += step.weight * ((node in step.uses) + (node in step.defs))
        if step.is_copy:
            self._copies.append((step.weight, *step.uses, *step.defs))  # type: ignore[arg-type]
            others = live - step.uses
        else:
            # An instruction may write a register before a later one of the step has read its own.
            others = live | step.uses | step.defs if len(step.items) > 1 else live
        for written in step.defs:
            for other in others - {written}:
                self.neighbours[written].add(other)
                self.neighbours[other].add(written)

    def _is_crowded(self, node: int) -> bool:
        return node < FIRST_VIRTUAL or len(self.neighbours[node]) >= COLOURS

    def _coalesce(self, kept: int, gone: int) -> None:
        near = self.neighbours
        if gone < FIRST_VIRTUAL or kept == gone or gone in near[kept]:
            return
        if kept in self._unspillable or gone in self._unspillable:
            return

        def adds_nothing(one: int, other: int) -> bool:
            return all(
                each in near[other] or max(each, other) < FIRST_VIRTUAL or not self._is_crowded(each)
                for each in near[one]
            )

        is_safe = adds_nothing(gone, kept) or (
            kept >= FIRST_VIRTUAL
            and (adds_nothing(kept, gone) or sum(map(self._is_crowded, near[kept] | near[gone])) < COLOURS)
        )
        if is_safe:
            self._merged[gone] = kept
            self._cost[kept] += self._cost[gone]
            self._length[kept] += self._length[gone]
            for other in near.pop(gone):
                near[other].remove(gone)
                near[other].add(kept)
                near[kept].add(other)

    def _elimination_order(self) -> list[int]:
        degrees = {node: len(near) for node, near in self.neighbours.items() if node >= FIRST_VIRTUAL}
        easy = [node for node, degree in degrees.items() if degree < COLOURS]
        by_spill_cost = [(self._spill_cost(node), node) for node in degrees]
        heapify(by_spill_cost)
        order = []
        while degrees:
            if (node := easy.pop() if easy else heappop(by_spill_cost)[1]) in degrees:
                del degrees[node]
                order.append(node)
                for other in self.neighbours[node] & degrees.keys():
                    degrees[other] -= 1
                    easy += [other] * (degrees[other] == COLOURS - 1)
        return order

    def _spill_cost(self, node: int) -> float:
        """Against what it would gain. Spilling a value that is used at once gains nothing."""
        if node in self._unspillable or self._length[node] <= 1:
            return inf
        return self._cost[node] / len(self.neighbours[node] or {node}) / float(self._length[node] ** 0.5)
