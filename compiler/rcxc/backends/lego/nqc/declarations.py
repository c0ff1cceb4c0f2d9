"""Declarations that make nqc put every variable in its planned slot.

nqc gives out globals from slot 0 up, and a task's variables from slot 47 down. A second variable in a slot
is a macro for the first. NQC cannot declare what subs share with their callers, so those slots are reserved
and named by macros.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from rcxc.backends.lego.instructions import Address, Item, Reg, Routine, SlotArray
from rcxc.backends.lego.liveness import named_registers
from rcxc.backends.lego.nqc.names import Names
from rcxc.formats import limits
from rcxc.formats.opcodes import Source


@dataclass
class Scope:
    names: Names
    variables: list[str] = field(default_factory=list)  # As they stand after `int`.
    macros: dict[str, str] = field(default_factory=dict)


def first_free_local(routines: list[Routine]) -> int:
    """The slots from 32 up to here are reserved."""
    users = Counter(reg for routine in routines for reg in dict.fromkeys(named_registers(routine.code)))
    in_subs = {reg for routine in routines if routine.is_sub for reg in named_registers(routine.code)}
    # Two tasks can also share one that their sub never names: a parameter that it returns unchanged.
    end = max([limits.GLOBALS, *(reg.slot + 1 for reg in users if reg in in_subs or users[reg] > 1)])
    for slots in sorted((array.slots for array in _indexed_arrays(users)), key=min):
        end = slots.stop if slots.start < end < slots.stop else end
    return end


class Declarations:
    def __init__(self, routines: list[Routine]) -> None:
        self.reserved = range(limits.GLOBALS, first_free_local(routines))
        self.outer = Scope(Names())
        self.routines = {
            r: self.outer.names.claim(r.name) if r is not routines[0] else "main" for r in routines
        }
        self.scopes: dict[Routine, Scope] = {}
        self.texts: dict[Reg, str] = {}
        self.arrays: dict[SlotArray, str] = {}
        self._all = routines
        self._own = {
            r: [reg for reg in dict.fromkeys(named_registers(r.code)) if reg.slot >= self.reserved.stop]
            for r in routines
        }
        self._declared: set[SlotArray] = set()  # The arrays that are declared, and not just named.
        self._choose_declared()

    def is_declared(self, array: SlotArray) -> bool:
        return array in self._declared

    def spare_slots(self, routine: Routine) -> int:
        """How many temporaries nqc can take here. A sub and its caller each get half."""
        spare = limits.LOCALS
        for task in self._all:
            if not task.is_sub and task.runners & routine.runners:
                used = {reg.slot for reg in self._own[task]}
                spare = min(spare, limits.LOCALS - len(self.reserved) - len(used))
        return spare // 2 if self._all[-1].is_sub else spare

    def declare(self, unneeded: Collection[Reg]) -> None:
        """Name every register but those that nqc will keep in temporaries."""
        common = dict.fromkeys(
            reg
            for routine in self._all
            for reg in named_registers(routine.code)
            if reg.slot < self.reserved.stop and reg not in unneeded
        )
        last_global = max((reg.slot for reg in common if reg.slot < limits.GLOBALS), default=-1)
        self._declare(self.outer, list(common), range(last_global + 1))
        for routine in self._all:
            own = [reg for reg in self._own[routine] if reg not in unneeded]
            used = sorted({reg.slot for reg in own}, reverse=True)
            for reg in own:  # Close the gaps that temporaries have left.
                reg.slot = limits.SLOTS - 1 - used.index(reg.slot)
            scope = self.scopes[routine] = Scope(Names(self.outer.names))
            self._declare(scope, own, range(limits.SLOTS - 1, limits.SLOTS - 1 - len(used), -1))

    def macro(self, array: SlotArray, operand: Item | Address) -> str:
        """The name of a macro that reads through a pointer, or gives the array's first slot."""
        scope = self.outer if array.slots.start < self.reserved.stop else self._scope_of(array)
        name = (
            f"{self.arrays[array]}__{'at' if type(operand) is Item else 'slot'}"  # No claimed name has `__`.
        )
        # It takes no parameter, since nqc refuses a macro inside its own argument.
        scope.macros[name] = (
            f"@@({Source.INDIRECT.value})" if type(operand) is Item else str(array.slots.start)
        )
        return name

    def _scope_of(self, array: SlotArray) -> Scope:
        return next(scope for routine, scope in self.scopes.items() if array.regs[0] in self._own[routine])

    def _choose_declared(self) -> None:
        everything = [reg for routine in self._all for reg in named_registers(routine.code)]
        areas = [[array for array in _indexed_arrays(everything) if array.slots.stop <= limits.GLOBALS]]
        areas += [_indexed_arrays(self._own[routine]) for routine in self._all]
        for arrays in areas:
            taken: set[int] = set()
            for array in arrays:
                if taken.isdisjoint(array.slots):
                    taken.update(array.slots)
                    self._declared.add(array)

    def _declare(self, scope: Scope, regs: list[Reg], slots: range) -> None:
        heads: dict[int, str | None] = {}  # The declaration at each slot; none inside an array.
        for array in _indexed_arrays(regs):
            name = self.arrays[array] = scope.names.claim(array.name)
            if array in self._declared:
                self.texts.update((reg, f"{name}[{index}]") for index, reg in enumerate(array.regs))
                heads.update(dict.fromkeys(array.slots) | {array.slots.start: f"{name}[{len(array.regs)}]"})
        in_arrays = set(heads)
        temporaries: dict[int, str] = {}
        for reg in sorted(regs, key=lambda reg: not reg.name):
            if reg in self.texts:
                continue
            if not reg.name and reg.slot in temporaries:
                self.texts[reg] = temporaries[reg.slot]
                continue
            name = self.texts[reg] = scope.names.claim(reg.name)
            if not reg.name:
                temporaries[reg.slot] = name
            if reg.slot not in slots or reg.slot in in_arrays:
                scope.macros[name] = f"@{reg.slot}"
            elif owner := heads.get(reg.slot):
                scope.macros[name] = owner
            else:
                heads[reg.slot] = name
        declared = (heads[slot] if slot in heads else scope.names.claim("unused") for slot in slots)
        scope.variables = [declaration for declaration in declared if declaration]


def _indexed_arrays(regs: Iterable[Reg]) -> list[SlotArray]:
    return list(dict.fromkeys(reg.array for reg in regs if reg.array and reg.array.is_indexed))
