"""A slot for every register: 32 globals, and 16 for each task. Values that are never live together share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count

from rcxc.backends.lego.allocation.coalescing import Group
from rcxc.backends.lego.analysis.program_facts import GLOBALS_FOR_SPEED
from rcxc.backends.lego.instructions import Instr, Reg, Routine, SlotArray
from rcxc.backends.lego.liveness import named_registers
from rcxc.diagnostics import CompileError, error_at
from rcxc.formats import limits
from rcxc.formats.opcodes import Op

GLOBAL_SLOTS = range(limits.GLOBALS)
LOCAL_SLOTS = range(limits.GLOBALS, limits.SLOTS)
COUNTER_STEPS = {(Op.SET, 0): Op.CLEAR_COUNTER}
COUNTER_STEPS |= dict.fromkeys([(Op.ADD, 1), (Op.SUBTRACT, -1)], Op.INCREMENT_COUNTER)
COUNTER_STEPS |= dict.fromkeys([(Op.ADD, -1), (Op.SUBTRACT, 1)], Op.DECREMENT_COUNTER)
HINT = "use fewer variables or shorter lists (a constant tuple takes no slots), or the lejos or native target"


def counter_step(instr: Instr) -> Op | None:
    """The two-byte instruction that does the same, if its register is in one of the counters' slots."""
    if instr.op and instr.result and type(instr.args[-1]) is int:
        return COUNTER_STEPS.get((instr.op, instr.args[-1]))
    return None


def assign_slots(routines: list[Routine], groups: dict[Reg, Group], use_counters: bool) -> None:
    planner = _Planner(routines)
    used = dict.fromkeys(reg for routine in routines for reg in named_registers(routine.code))
    arrays = dict.fromkeys(reg.array for reg in used if reg.array and reg.array.is_indexed)
    for array in arrays:
        runners = 0
        for reg in array.regs:
            runners |= groups[reg].runners
        for reg in array.regs:
            groups[reg].runners = runners
        groups[array.regs[0]].needs_global = any(groups[reg].needs_global for reg in array.regs)
    singles = [groups[reg] for reg in used if reg.array not in arrays]

    for array in arrays:
        if array.is_first:
            planner.place([groups[reg] for reg in array.regs], [0])
    claimed = sum(not reg.bit or reg.array in arrays for reg in used)
    if use_counters and claimed < GLOBALS_FOR_SPEED:
        for reg in _counting_registers(routines):
            if reg.array not in arrays and not groups[reg].needs_local:
                planner.place([groups[reg]], range(limits.COUNTERS))

    units = [[groups[reg] for reg in array.regs] for array in arrays] + [[group] for group in singles]
    for unit in sorted(units, key=_priority):
        if unit[0].leader.slot < 0:
            planner.place(unit, planner.candidates(unit))
    planner.check()


def _counting_registers(routines: list[Routine]) -> list[Reg]:
    code = (instr for routine in routines for instr in routine.code)
    steps = Counter(instr.result for instr in code if instr.result and counter_step(instr))
    return [reg for reg, _ in steps.most_common()]


def _needs_global(group: Group) -> bool:
    return group.needs_global or (not group.members and group.runners.bit_count() > 1)


def _priority(unit: list[Group]) -> tuple[bool, int, bool]:
    """The most constrained come first, and long arrays before the free slots are fragmented."""
    return not (_needs_global(unit[0]) or unit[0].needs_local), -len(unit), bool(unit[0].members)


class _Planner:
    """First fit. It allocates past the last slot too, so that an error can say how many are needed."""

    def __init__(self, routines: list[Routine]) -> None:
        self._tasks = [routine for routine in routines if not routine.is_sub]
        self._in_subs = {
            reg for routine in routines if routine.is_sub for reg in named_registers(routine.code)
        }
        # The groups in each slot, merged into one for each set of tasks that runs them.
        self._occupants: dict[int, list[Group]] = {}
        self._unplaced: list[Group] = []

    def candidates(self, unit: list[Group]) -> Iterator[int]:
        first, last = unit[0], len(unit) - 1
        # nqc gives subs their slots from the bottom and tasks theirs from the top.
        local = range(limits.GLOBALS, limits.SLOTS - last)
        local = local if first.leader in self._in_subs else local[::-1]
        shared = sorted(range(limits.GLOBALS - last), key=lambda slot: slot not in self._occupants)
        beyond = count(limits.SLOTS)
        if _needs_global(first):
            return chain(shared, beyond)
        if first.needs_local:
            return chain(local, beyond)
        straddling = range(max(limits.GLOBALS - last, 0), min(limits.GLOBALS, limits.SLOTS - last))
        return chain(local, shared, straddling[::-1], beyond)

    def place(self, unit: list[Group], bases: Iterable[int]) -> None:
        base = next((b for b in bases if all(self._fits(g, b + i) for i, g in enumerate(unit))), None)
        if base is None:
            return
        for slot, group in enumerate(unit, base):
            group.leader.slot = slot
            occupants = self._occupants.setdefault(slot, [])
            total = next((occupant for occupant in occupants if occupant.runners == group.runners), None)
            if total is None:
                occupants.append(total := Group(group.leader, 0, runners=group.runners))
            total.members |= group.members
            total.interference |= group.interference
            if slot >= limits.SLOTS:
                self._unplaced.append(group)

    def _fits(self, group: Group, slot: int) -> bool:
        is_local = slot in LOCAL_SLOTS or (slot >= limits.SLOTS and group.needs_local)
        for occupant in self._occupants.get(slot, ()):
            if is_local and not occupant.runners & group.runners:
                continue
            if not (occupant.members and group.members) or occupant.conflicts(group):
                return False
            if not is_local and occupant.runners != group.runners:
                return False
        return True

    def check(self) -> None:
        if self._unplaced:
            raise self._shortage(self._unplaced[0])

    def _shortage(self, group: Group) -> CompileError:
        reg = group.leader
        owner: Reg | SlotArray = reg.array or reg
        what = f"'{owner.name}'" if owner.name else "a value on this line"
        if reg.needs_global:
            what = "the number to show"
        if _needs_global(group):
            needed = limits.GLOBALS + len({g.leader.slot for g in self._unplaced if _needs_global(g)})
            shortage = f"the program needs {needed} globals, and the brick has {limits.GLOBALS}"
        else:
            task = next(task for task in self._tasks if task.runners & group.runners)
            own = [slot for slot, occupants in self._occupants.items() if _holds(occupants, task)]
            taken = sum(
                not _holds(self._occupants[slot], task) for slot in GLOBAL_SLOTS if slot in self._occupants
            )
            name = f"the task '{task.name}'" if task.number else "the top-level code"
            room = f"{limits.LOCALS} of its own and {limits.GLOBALS - taken} globals"
            total = limits.SLOTS - taken
            shortage = f"{name} needs {len(own)} slots, and the brick has {total} for it ({room})"
            if len(own) <= total:
                shortage += ", but not enough side by side"
        return error_at(owner.span, f"there is no slot left for {what}: {shortage}", HINT)


def _holds(occupants: list[Group], task: Routine) -> bool:
    return any(occupant.runners & task.runners for occupant in occupants)
