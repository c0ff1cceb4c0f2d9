"""Register coalescing: registers that are copied to each other, and do not interfere, become one."""

from dataclasses import dataclass

from rcxc.backends.lego.instructions import Instr, Item, Operand, Probe, Reg, Routine, loop_depths
from rcxc.backends.lego.liveness import Liveness, bits, named_registers, written
from rcxc.formats.opcodes import Op


@dataclass(eq=False, slots=True)
class Group:
    leader: Reg
    members: int
    interference: int = 0  # What is live where a member is written. Not symmetric: see `conflicts`.
    runners: int = 0
    needs_global: bool = False

    def conflicts(self, other: "Group") -> bool:
        return bool(self.interference & other.members or other.interference & self.members)

    @property
    def needs_local(self) -> bool:
        return bool(self.members) and self.runners.bit_count() > 1


def coalesce_registers(routines: list[Routine], for_speed: bool) -> dict[Reg, Group]:
    """Merge registers, rewrite the code, and give the groups by their leaders, in order of appearance."""
    groups: dict[Reg, Group] = {}
    for routine in routines:
        for reg in named_registers(routine.code):
            if reg not in groups:
                groups[reg] = Group(reg, reg.bit, needs_global=reg.needs_global)
            groups[reg].runners |= routine.runners
    _find_interference(routines, groups)

    leaders = {reg: reg for reg in groups}

    def leader(reg: Reg) -> Reg:
        while leaders[reg] is not reg:
            leaders[reg] = reg = leaders[leaders[reg]]
        return reg

    for first, second in _copies(routines):
        kept, gone = sorted((groups[leader(first)], groups[leader(second)]), key=_rank)
        if kept is not gone and _can_merge(kept, gone, for_speed):
            kept.members |= gone.members
            kept.interference |= gone.interference
            kept.runners |= gone.runners
            kept.needs_global |= gone.needs_global
            leaders[gone.leader] = kept.leader
            del groups[gone.leader]

    def renamed(arg: Operand) -> Operand:
        if type(arg) is Item or type(arg) is Probe:
            return arg._replace(pointer=leader(arg.pointer))
        return leader(arg) if type(arg) is Reg else arg

    for routine in routines:
        for instr in routine.code:
            instr.args = tuple(map(renamed, instr.args))
        routine.code = [i for i in routine.code if i.op is not Op.SET or i.args[0] is not i.args[1]]
    return groups


def _find_interference(routines: list[Routine], groups: dict[Reg, Group]) -> None:
    by_bit = {reg.bit: group for reg, group in groups.items()}
    liveness = Liveness()
    across: dict[Routine, int] = {}
    for routine in reversed(routines):
        for instr, live in zip(routine.code, liveness.after(routine), strict=True):
            if instr.callee:
                summary = liveness.summaries[instr.callee]
                across[instr.callee] = across.get(instr.callee, 0) | (live & ~summary.live_out)
            elif mask := written(instr):
                source = _copied(instr)
                interference = live & ~source.bit if source else live
                for bit in bits(mask):
                    by_bit[bit].interference |= interference
    for sub, live in across.items():
        for bit in bits(liveness.summaries[sub].writes):
            by_bit[bit].interference |= live


def _copied(instr: Instr) -> Reg | None:
    return instr.args[1] if instr.op is Op.SET and type(instr.args[1]) is Reg else None


def _copies(routines: list[Routine]) -> list[tuple[Reg, Reg]]:
    """The copies that could be coalesced, with those in the deepest loops first."""
    found = [
        (depth + routine.is_sub, result, source)
        for routine in routines
        for instr, depth in zip(routine.code, loop_depths(routine.code), strict=True)
        if (source := _copied(instr)) and (result := instr.result) and source.bit and result.bit
    ]
    return [copy[1:] for copy in sorted(found, key=lambda copy: -copy[0])]


def _rank(group: Group) -> tuple[bool, bool, int]:
    """The group with the best name leads."""
    return not _is_placed_with_array(group), not group.leader.name, group.leader.bit


def _is_placed_with_array(group: Group) -> bool:
    return group.leader.array is not None and group.leader.array.is_indexed


def _can_merge(kept: Group, gone: Group, for_speed: bool) -> bool:
    if kept.conflicts(gone) or _is_placed_with_array(gone):
        return False
    if kept.runners == gone.runners:
        return True
    return for_speed and not (kept.needs_global or gone.needs_global or _is_placed_with_array(kept))
