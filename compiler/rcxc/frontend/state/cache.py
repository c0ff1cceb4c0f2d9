"""What a rollback keeps on purpose.

A compiled function or task is reused after the attempt that made it is undone; otherwise nested attempts
would take exponential time. So the facts about its IR must stay too, as must the record of work done.
"""

import ast
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from rcxc.diagnostics import Span
from rcxc.frontend.state.environment import Cell, Routine
from rcxc.frontend.state.shapes import hole_for, join_kinds
from rcxc.frontend.state.undoable import CallKey
from rcxc.frontend.state.values import Class, Columns, Hole, Kind, Number, Scalar, TaskValue, Value
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Device
from rcxc.output import Format


@dataclass(eq=False)
class Specialisation:
    function: ir.Function
    routine: Routine
    result: Value | None  # Its shape; `None` if the function never returns.
    kinds: list[Kind]
    has_errors: bool = False
    is_recursive: bool = False


class Pool(NamedTuple):
    """The objects of a class that are made while the program runs. Each is an index into these."""

    used: ir.Var
    room: ir.Room
    fields: dict[str, Columns]


class Kinds:
    """Infers which variables and arrays hold only bools, or only the members of one enum.

    One may be read as such before a later line puts a plain int in it. If any code relied on that kind,
    the program is translated again with the variable widened from the start.
    """

    def __init__(self, widened: frozenset[Span]) -> None:
        self._widened = widened
        self._kinds: dict[ir.Var | ir.Array, Kind] = {}
        self._narrow_reads: dict[ir.Var | ir.Array, Kind] = {}
        self._misread: dict[Span, Kind] = {}
        self._relied_on: set[Kind] = set()

    def write(self, storage: ir.Var | ir.Array, kind: Kind) -> None:
        if kind is Scalar.FLOAT:
            storage.type = ir.Type.FLOAT
        self._kinds[storage] = joined = join_kinds([self._kinds.get(storage, kind), kind])
        if joined is Scalar.INT and storage in self._narrow_reads:
            self._misread[storage.span] = self._narrow_reads[storage]

    def read(self, storage: ir.Var | ir.Array) -> Kind:
        kind = self._kinds[storage]
        if kind is Scalar.INT or hole_for(kind) != Hole():
            return kind
        if storage.span in self._widened:
            return Scalar.INT
        self._narrow_reads[storage] = kind
        return kind

    def rely_on(self, value: Value) -> None:
        if isinstance(value, Number):
            self._relied_on.add(value.kind)

    def to_widen(self) -> set[Span]:
        return set(self._misread) if self._relied_on & set(self._misread.values()) else set()


@dataclass(slots=True)
class Cache:
    kinds: Kinds
    specialisations: dict[CallKey, list[Specialisation]] = field(default_factory=dict)
    # Each with the flag behind its `running()`.
    tasks: dict[TaskValue, tuple[ir.Task, ir.Var | None]] = field(default_factory=dict)
    started: dict[ir.Task, Routine] = field(default_factory=dict)
    read_by_tasks: dict[Cell, Value | None] = field(default_factory=dict)
    written_by_tasks: set[Cell] = field(default_factory=set)
    tuple_parts: set[ir.Var] = field(default_factory=set)  # A tuple's variables are not assigned atomically.
    times: set[ir.Var] = field(default_factory=set)  # Those that may hold a stopwatch's time.
    locks: dict[Hashable, ir.Var] = field(default_factory=dict)  # By the object that each guards.
    sensors: dict[int, dict[int, Span]] = field(default_factory=dict)  # By port and kind, each one's line.
    ports_used_alone: set[int] = field(default_factory=set)  # Their touch sensors were taken to be unstacked.
    devices: dict[Device, None] = field(default_factory=dict)  # In the order of their declaration.

    formats: dict[Format, int] = field(default_factory=dict)  # Of the prints, with their numbers.
    prints_in_loops: bool = False  # A long list is printed piece by piece.
    exits: set[ir.Task] = field(default_factory=set)  # Stopping one of these stands for stopping all others.
    rooms: list[ir.Room] = field(default_factory=list)
    pools: dict[Class, Pool] = field(default_factory=dict)
    unfinished: dict[CallKey, Specialisation] = field(default_factory=dict)  # Those being written.
    folded: dict[CallKey, Value] = field(default_factory=dict)  # The calls so far within one folding.
    # Attempts that failed and are not worth repeating, and the work spent so far.
    must_inline: set[CallKey] = field(default_factory=set)
    in_cycles: set[ast.AST] = field(default_factory=set)  # Inlined, so that constants can end the recursion.
    recursive: set[ast.AST] = field(default_factory=set)  # To a depth that only the brick knows.
    first_steps: dict[ast.AST, int] = field(default_factory=dict)  # Where its outermost call began.
    unfoldable: set[ast.AST] = field(default_factory=set)
    steps: int = 0
    folding_steps: int = 0
