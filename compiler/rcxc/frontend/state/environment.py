"""Variables and fields, and what each holds at the present point of the program."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from rcxc.diagnostics import Span
from rcxc.frontend.analysis.modules import File
from rcxc.frontend.analysis.scopes import ScopeFacts
from rcxc.frontend.state.values import Choice, Class, Columns, Hole, Key, Value, options_of
from rcxc.ir import nodes as ir


@dataclass(eq=False)
class Routine:
    """The IR function or task being written, and its reads and writes of other routines' cells.

    These only grow, and a rollback leaves them: too many are safe, and too few are not.
    """

    task: ir.Task
    is_function: bool = False
    # The shapes that it relies on; `None` where it relies on a cell being unassigned.
    reads: dict[Cell, Value | None] = field(default_factory=dict)
    writes: set[Cell] = field(default_factory=set)
    # It may pass its own storage to a callee. That makes the storage global, so tasks cannot share the code.
    is_private: bool = False
    raises: set[Class] = field(default_factory=set)  # Exceptions that nothing inside it catches.
    failures: set[Class] = field(default_factory=set)  # Likewise, from an `assert` or the library.
    changed_lists: set[Columns] = field(default_factory=set)
    computes_times: bool = False  # It reads a watch, or has a wait or a tone that is not a constant.

    def rely_on(self, other: Routine) -> None:
        self.reads.update(
            (cell, shape) for cell, shape in other.reads.items() if cell.home.routine is not self
        )


class Home(NamedTuple):
    """When and where a scope or an object was created. Serials rise with time."""

    serial: int
    routine: Routine
    loop: int  # The serial of the run-time loop around it, or 0.


@dataclass(eq=False)
class Cell:
    """A variable or a field."""

    name: str
    home: Home
    key: Key
    is_once: bool = False  # Assigned a single time, so a constant in it needs no storage.
    is_volatile: bool = False  # Other functions may assign it.
    is_final: bool = False
    is_permanent: bool = False  # It will never change again.
    is_internal: bool = False  # It only records something about a list or an iterator.
    is_assumed_unbound: bool = False  # A look-up found it unassigned, and went on to a class or a built-in.
    storage: dict[Value, tuple[ir.Var, ...]] = field(default_factory=dict)  # For each shape.
    tag: Tag | None = None


@dataclass(eq=False)
class Tag:
    """Records on the brick which of several objects a cell holds."""

    var: ir.Var
    codes: dict[Value, int] = field(default_factory=dict)

    def shape_for(self, *values: Value) -> Value:
        """The shape of a cell that may hold any of these."""
        options = sorted(
            {option for value in values for option in options_of(value)}, key=self.codes.__getitem__
        )
        return options[0] if len(options) == 1 else Choice(Hole(), tuple(options))


@dataclass(eq=False)
class Scope:
    file: File
    facts: ScopeFacts
    parent: Scope | None
    home: Home
    key: Key
    cells: dict[str, Cell] = field(default_factory=dict)
    defines: Class | None = None  # For the body of a class.
    is_captured: bool = False  # A function that was defined in it may outlive it.

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self


class Binding(NamedTuple):
    """What a cell holds: a shape, and the IR variables that fill its holes."""

    shape: Value
    variables: tuple[ir.Var, ...]
    constant: Value | None  # What the variables are known to hold.
    span: Span
    tag: Tag | None = None
    wide: Binding | None = None  # The same value in the cell's declared shape, for where paths meet.


class Problem(Enum):
    MAYBE_UNBOUND = auto()  # It may be unassigned.
    CONFLICT = auto()  # It holds different sorts of thing on different paths.
    REPORTED = auto()  # Its assignment was an error.


class Unusable(NamedTuple):
    problem: Problem
    candidates: tuple[Binding, ...] = ()


CellState = Binding | Unusable
Changes = dict[Cell, CellState]


class Checkpoint(NamedTuple):
    position: int
    serial: int


class Environment:
    """The state of every cell, with an undo log, so that a branch costs only as much as it changes."""

    def __init__(self) -> None:
        self.is_reachable = True
        self._states: Changes = {}
        self._log: list[tuple[Cell, CellState | None]] = []
        self._serial = 0

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def get(self, cell: Cell) -> CellState | None:
        return self._states.get(cell)

    def shape_in(self, scope: Scope, name: str) -> Value | None:
        state = self._states.get(scope.cells[name]) if name in scope.cells else None
        return state.shape if isinstance(state, Binding) else None

    def has_shape(self, cell: Cell, shape: Value | None) -> bool:
        state = self._states.get(cell)
        return state.shape == shape if isinstance(state, Binding) else state is None and shape is None

    def set(self, cell: Cell, state: CellState) -> None:
        self._log.append((cell, self._states.get(cell)))
        self._states[cell] = state

    def apply(self, changes: Changes) -> None:
        for cell, state in changes.items():
            self.set(cell, state)

    def forget_constant(self, cell: Cell) -> None:
        state = self._states.get(cell)
        if isinstance(state, Binding) and state.constant is not None:
            self.set(cell, without_constant(state))

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(len(self._log), self.next_serial())

    def writes_since(self, checkpoint: Checkpoint) -> int:
        return len(self._log) - checkpoint.position

    def changes_since(self, checkpoint: Checkpoint) -> Changes:
        return {cell: self._states[cell] for cell, _ in self._log[checkpoint.position :]}

    def undo(self, checkpoint: Checkpoint) -> None:
        while len(self._log) > checkpoint.position:
            cell, before = self._log.pop()
            if before is None:
                del self._states[cell]
            else:
                self._states[cell] = before
        self.is_reachable = True

    def merge(self, checkpoint: Checkpoint, paths: list[Changes]) -> None:
        """Join these paths. Each is relative to the present state."""
        self.is_reachable = bool(paths)
        found: dict[Cell, list[CellState | None]] = {}
        for path in paths:
            for cell, state in path.items():
                found.setdefault(cell, []).append(state)
        for cell, states in found.items():
            # A cell created on one path does not exist on the others, so it is not unbound there.
            if len(states) < len(paths) and cell.home.serial < checkpoint.serial:
                states.append(self._states.get(cell))
            self.set(cell, join(states))


def without_constant(state: CellState) -> CellState:
    return state._replace(constant=None) if isinstance(state, Binding) else state


def join(states: list[CellState | None]) -> CellState:
    unusable = [state for state in states if isinstance(state, Unusable)]
    if unusable:
        return max(unusable, key=lambda state: state.problem.value)
    bindings = [state for state in states if isinstance(state, Binding)]
    if len(bindings) < len(states):
        return Unusable(Problem.MAYBE_UNBOUND)
    first = bindings[0]
    if first.tag and all(other.tag is first.tag for other in bindings):
        return first._replace(shape=first.tag.shape_for(*(other.shape for other in bindings)))
    if any(other.shape != first.shape for other in bindings):
        widest = [binding.wide or binding for binding in bindings]
        if all(other.shape == widest[0].shape for other in widest):
            return without_constant(widest[0])
        return Unusable(Problem.CONFLICT, tuple({binding.shape: binding for binding in bindings}.values()))
    if first.wide and not all(other.wide for other in bindings):
        first = first._replace(wide=None)
    if any(other.variables != first.variables for other in bindings):  # One has been narrowed by a test.
        if first.wide:
            return without_constant(first.wide)
        return Unusable(Problem.CONFLICT, tuple(binding.wide or binding for binding in bindings))
    return first if all(other.constant == first.constant for other in bindings) else without_constant(first)
