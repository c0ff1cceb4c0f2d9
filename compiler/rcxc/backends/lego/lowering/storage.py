"""The registers that stand for the program's variables, lists and tables."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from rcxc.backends.lego.analysis.program_facts import GLOBALS_FOR_SPEED, LOOP_WEIGHT, ProgramFacts
from rcxc.backends.lego.instructions import Reg, SlotArray
from rcxc.backends.lego.lowering.emitter import Emitter, Style
from rcxc.diagnostics import error_at
from rcxc.formats import limits
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import length
from rcxc.optimise.analysis.sharing import Access


def tables_in_slots(facts: ProgramFacts, style: Style) -> list[ir.LookupTable]:
    """The tables to keep in spare globals, where a loop reads them several times faster than as code."""
    spare = GLOBALS_FOR_SPEED - sum(s.length if isinstance(s, ir.Array) else 1 for s in facts.users)
    chosen = []
    for table, index_weights in facts.index_weights.most_common() if style.for_speed else ():
        if (
            isinstance(table, ir.LookupTable)
            and index_weights >= LOOP_WEIGHT
            and 2 < len(table.values) <= spare
        ):
            chosen.append(table)
            spare -= len(table.values)
    return chosen


class Storage:
    def __init__(self, facts: ProgramFacts, out: Emitter, tables: list[ir.LookupTable]) -> None:
        self._facts = facts
        self._out = out
        self._globals: dict[Hashable, list[Reg]] = {}
        self._locals: dict[Hashable, list[Reg]] = {}
        indexed = [s for s, _ in facts.index_weights.most_common() if s in tables or self._could_be_first(s)]
        self._first = indexed[0] if indexed and out.style.for_speed else None
        self.tables = {
            table: self._new_array(
                table, [Reg(f"{table.name}[{i}]", out.span, 0) for i in range(len(table.values))]
            )
            for table in tables
        }

    def var(self, var: ir.Var) -> Reg:
        return self.regs(var, [var.name])[0]

    def array(self, array: ir.Array) -> SlotArray:
        if array.length > limits.SLOTS:
            raise error_at(
                array.span,
                f"the list '{array.name}' needs {array.length} slots, and a task can reach {limits.SLOTS}",
                "make it shorter; or use a tuple, which takes no slots, or the lejos or native target",
            )
        regs = self.regs(array, [f"{array.name}[{index}]" for index in range(max(array.length, 1))])
        return regs[0].array or self._new_array(array, regs)

    def regs(self, storage: ir.Storage, names: list[str]) -> list[Reg]:
        known = self._globals if storage.is_global else self._locals
        if storage not in known:
            known[storage] = [self._new(storage, name) for name in names]
        return known[storage]

    def reads_shared(self, expr: ir.Expr) -> bool:
        access = Access()
        access.note_expression(expr)
        return not access.reads.isdisjoint(self._facts.sharing.shared)

    @contextmanager
    def frame(self, parameters: dict[ir.Var, Reg]) -> Iterator[None]:
        """Each copy of a routine has locals of its own."""
        outer, self._locals = self._locals, {var: [reg] for var, reg in parameters.items()}
        yield
        self._locals = outer

    def _new(self, storage: ir.Storage, name: str) -> Reg:
        sharing = self._facts.sharing
        if self._facts.is_fixed(storage):
            return Reg(name, storage.span, 0, storage in sharing.shared, storage in sharing.exposed)
        reg = self._out.reg(name, storage.span)
        reg.outlives_subs = storage.is_global
        return reg

    def _new_array(self, sequence: ir.Array | ir.LookupTable, regs: list[Reg]) -> SlotArray:
        array = SlotArray(
            sequence.name, regs[0].span, regs, sum(reg.bit for reg in regs), sequence == self._first
        )
        if array.is_first:
            self._first = None  # A function that is inlined twice has two such arrays.
        for reg in regs:
            reg.array = array
        return array

    def _could_be_first(self, sequence: ir.Array | ir.LookupTable) -> bool:
        is_array = isinstance(sequence, ir.Array) and self._facts.has_one_copy(sequence)
        return is_array and length(sequence) <= GLOBALS_FOR_SPEED
