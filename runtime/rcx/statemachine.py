"""State machines, for robots and for plain Python alike.

After Estevez, Victores and Balaguer, "A Lightweight Finite State Machine C++ Library aimed at Seamless
Integration with Robotic Middlewares".
"""

from collections.abc import Callable
from typing import Final

from rcx import wait

STAY: Final = -1
"""What `State.condition` gives when nothing has happened. Any number with no transition means the same."""

# Outcomes of a turn. Those from 0 up are the number of the next state.
_STAYING: Final = -1
_FINISHED: Final = -2
_FAILED: Final = -3


class State:
    """Override the steps that you need. A step that returns `False` has failed, and ends the machine."""

    def setup(self) -> bool | None:
        """Runs once when the state is entered."""
        return None

    def loop(self) -> bool | None:
        """Runs once each period."""
        return None

    def condition(self) -> int:
        """Runs after each `loop`, and picks the transition by its number or `IntEnum` member."""
        return STAY

    def cleanup(self) -> bool | None:
        """Runs once when the state is left, also after a failure."""
        return None


Transition = tuple[State, int, int]  # From this state, on this condition, to this outcome.


class Machine:
    """Made by `MachineBuilder`. Either `run` it, or `start` it and call `step` from a loop of your own."""

    def __init__(
        self, states: tuple[State, ...], transitions: tuple[Transition, ...], first: int, period: int
    ) -> None:
        self._states = states
        self._transitions = transitions
        self._first = first
        self._period = period
        self._current = _FINISHED

    def run(self, pause: Callable[[int], object] = wait) -> bool:
        """Run until a transition to `None`, which gives `True`, or a failed step, which gives `False`.

        `pause(period)` comes after each turn. Under plain Python, give a function that sleeps.
        """
        current = self._first
        while True:
            for number, state in enumerate(self._states):
                if current == number:
                    self._current = number
                    if not _enter(state):
                        return self._end(_FAILED)
                    # Each state has a loop of its own, so staying in it costs no dispatch.
                    while (current := self._turn(state)) == _STAYING:
                        pause(self._period)
                    if not _leave(state, current):
                        return self._end(_FAILED)
                    if current == _FINISHED:
                        return self._end(_FINISHED)
                    pause(self._period)

    def start(self) -> bool:
        """Enter the first state. The result says whether the machine is running."""
        return self._move_to(self._first)

    def step(self) -> bool:
        """Take one turn, without waiting. The result says whether the machine is still running."""
        if (current := self._current) < 0:
            return False
        state = self._states[current]
        outcome = self._turn(state)
        if outcome == _STAYING:
            return True
        return self._move_to(outcome if _leave(state, outcome) else _FAILED)

    def is_in(self, state: State) -> bool:
        """Whether the machine is running, and in this state."""
        return self._current == _number_of(state, self._states)

    def failed(self) -> bool:
        """Whether the machine has ended with a failure."""
        return self._current == _FAILED

    def _end(self, outcome: int) -> bool:
        self._current = outcome
        return outcome == _FINISHED

    def _move_to(self, outcome: int) -> bool:
        self._current = outcome
        if outcome >= 0 and not _enter(self._states[outcome]):
            self._current = _FAILED
        return self._current >= 0

    def _turn(self, state: State) -> int:
        if _has_failed(state.loop()):
            return _FAILED
        condition = state.condition()
        for source, wanted, outcome in self._transitions:
            if source is state and condition == wanted:
                return outcome
        return _STAYING


class MachineBuilder:
    """Collects states and transitions. Every method returns the builder, so calls can be chained."""

    def __init__(self) -> None:
        self._states: tuple[State, ...] = ()
        self._transitions: tuple[Transition, ...] = ()
        self._first: State | None = None
        self._period = 0

    def add_state(self, state: State) -> "MachineBuilder":
        if state in self._states:
            raise ValueError("this state has been added already", "add each state once")
        self._states += (state,)
        return self

    def add_transition(self, source: State, condition: int, target: State | None) -> "MachineBuilder":
        """Go from `source` to `target` when `source` gives this `condition`. `None` ends the machine."""
        _number_of(source, self._states)
        if condition == STAY:
            raise ValueError("STAY, which is -1, cannot start a transition", "choose another number")
        for other_source, other_condition, _ in self._transitions:
            if other_source is source and other_condition == condition:
                raise ValueError(
                    "this state has two transitions for one condition", "give each its own condition"
                )
        if target is None:
            outcome = _FINISHED
        else:
            outcome = _STAYING if target is source else _number_of(target, self._states)
        self._transitions += ((source, condition, outcome),)
        return self

    def set_first(self, state: State) -> "MachineBuilder":
        _number_of(state, self._states)
        self._first = state
        return self

    def set_period(self, milliseconds: int) -> "MachineBuilder":
        """The pause after each turn. With none, the machine turns as fast as it can."""
        if milliseconds < 0:
            raise ValueError("a period cannot be negative", "give it in milliseconds")
        self._period = milliseconds
        return self

    def build(self) -> Machine:
        if self._first is None:
            raise ValueError("this machine has no first state", "call set_first(state) before build()")
        return Machine(self._states, self._transitions, _number_of(self._first, self._states), self._period)


def _number_of(wanted: State, states: tuple[State, ...]) -> int:
    for number, state in enumerate(states):
        if state is wanted:
            return number
    raise ValueError("unknown state: it is not part of this machine", "call add_state(state) first")


def _has_failed(result: bool | None) -> bool:
    return result is not None and not result


def _enter(state: State) -> bool:
    if _has_failed(state.setup()):
        state.cleanup()
        return False
    return True


def _leave(state: State, outcome: int) -> bool:
    return not _has_failed(state.cleanup()) and outcome != _FAILED
