"""Subsumption: behaviours run side by side and claim an output, and the highest claim wins.

After Brooks, "A Robust Layered Control System for a Mobile Robot".
"""

from collections.abc import Callable
from typing import Final

from rcx import _brick, task

_NO_CLAIM: Final = -32768


class Layer:
    """One rank in an `Arbiter`. It holds a claim, or none."""

    def __init__(self, arbiter: "Arbiter") -> None:
        self._arbiter = arbiter
        self._above = arbiter._layers
        self._value = _NO_CLAIM

    def claim(self, value: int, at_once: bool = False) -> None:
        """Ask for the output to be `value`, until the next claim or `release`.

        With `at_once`, a winning claim is carried out by this task, which saves the arbiter's turn.
        """
        self._value = value
        if at_once and not self.is_subsumed():
            self._arbiter._apply(value)
            # The arbiter may have been half-way through another claim, so it has the last word.
            self._arbiter.refresh()

    def release(self) -> None:
        """Leave the output to the layers below."""
        self._value = _NO_CLAIM

    def is_subsumed(self) -> bool:
        """Whether a higher layer has a claim."""
        return any(layer._value != _NO_CLAIM for layer in self._above)


class Behaviour:
    """A task that runs a function, which makes claims through a layer of its own."""

    def __init__(self, run: Callable[[Layer], object], layer: Layer) -> None:
        self._run = run
        self._layer = layer
        self._layers: tuple[Layer, ...] = (layer,)

    def start(self) -> None:
        """Run the function from its beginning, also if it is running already. Its old claims lapse."""
        self._task.start()

    def stop(self) -> None:
        """End the function, wherever it is. Its claims lapse, as they do when it returns."""
        self._task.stop()
        self._release()

    @task
    def _task(self) -> None:
        self._release()
        self._run(self._layer)
        self._release()

    def _release(self) -> None:
        for layer in self._layers:
            layer.release()


class Arbiter:
    """Calls `apply` with the highest claim whenever that changes, or with `rest` when there is none."""

    def __init__(self, apply: Callable[[int], object], rest: int = 0) -> None:
        self._apply = apply
        self._rest = rest
        self._applied = _NO_CLAIM
        self._layers: tuple[Layer, ...] = ()
        self._behaviours: tuple[Behaviour, ...] = ()

    def add_layer(self, owner: Behaviour | None = None) -> Layer:
        """Add a rank below all those so far. If it has an `owner`, its claims lapse when that stops."""
        layer = Layer(self)
        self._layers += (layer,)
        if owner is not None:
            owner._layers += (layer,)
        return layer

    def add_behaviour(self, run: Callable[[Layer], object]) -> Behaviour:
        """Add a rank below all those so far, with a task that calls `run` on it."""
        behaviour = Behaviour(run, self.add_layer())
        self._behaviours += (behaviour,)
        return behaviour

    def start(self) -> None:
        """Start the behaviours, and the task that arbitrates between them."""
        for behaviour in self._behaviours:
            behaviour.start()
        self._arbitrate.start()

    def refresh(self) -> None:
        """Have the winning claim carried out again, as when `apply` would now do something else."""
        self._applied = _NO_CLAIM

    @task
    def _arbitrate(self) -> None:
        while True:
            while (winner := self._winner()) == self._applied:
                _brick.idle()
            self._applied = winner
            self._apply(winner)

    def _winner(self) -> int:
        for layer in self._layers:
            if (value := layer._value) != _NO_CLAIM:
                return value
        return self._rest
