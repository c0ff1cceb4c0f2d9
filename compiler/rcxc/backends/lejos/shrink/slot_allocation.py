"""Register allocation in `main`'s locals. The busiest get the short instructions; the rest may spill."""

from collections import Counter, defaultdict
from itertools import count
from typing import NamedTuple

from rcxc.backends.lejos.linker.instructions import SHORT_SLOTS, Instruction, LimitError, Member, Op
from rcxc.backends.lejos.linker.write import MAX_STATICS
from rcxc.backends.lejos.shrink.block_layout import threaded_blocks
from rcxc.backends.lejos.shrink.flow_graph import Block, Routine, Variable
from rcxc.backends.lejos.shrink.liveness import backwards, live_after_blocks

USES = (Op.ILOAD, Op.ISTORE, Op.RET)
INCREMENTS = range(-128, 128)


class Frame(NamedTuple):
    local_words: int
    spilled: list[Member]  # Static fields, for what the frame cannot hold.


def allocate_slots(routines: list[Routine], roots: list[Routine], most_locals: int, owner: str) -> Frame:
    """Takes callees first. Afterwards instructions name slots, and a subroutine ends with a `ret`."""
    places: dict[Variable, object] = {}
    clobbered: dict[Routine, set[int]] = {}
    for routine in routines:
        if routine not in roots:
            _make_subroutine(routine)
        colours = _colour(routine, clobbered)
        places.update(colours)
        clobbered[routine] = set(colours.values()).union(*(clobbered[callee] for callee in routine.calls()))

    uses = [i for routine in routines for i in routine.instructions() if i.op in USES]
    ranked = [place for place, _ in Counter(places.setdefault(i.arg, i.arg) for i in uses).most_common()]
    # With a spill, the last slot carries return addresses on their way from a field to `ret`.
    held = len(ranked) if len(ranked) <= most_locals else most_locals - 1
    if len(ranked) > held + MAX_STATICS:
        surplus = set(ranked[held + MAX_STATICS :])
        raise LimitError(
            f"the program needs {len(ranked)} variables at once, and leJOS has room for {held + MAX_STATICS}",
            "keep some of them in a list",
            next((i.mark for i in uses if i.mark and places[i.arg] in surplus), None),
        )
    spilled = [Member(owner, f"spilled{number}", "I") for number in range(len(ranked) - held)]
    homes = dict(zip(ranked, [*range(held), *spilled], strict=True))
    for routine in routines:
        for block in routine.blocks():
            code: list[Instruction] = []
            for instruction in block.code:
                is_use = instruction.op in USES
                code += (
                    _placed(instruction, homes[places[instruction.arg]], held) if is_use else [instruction]
                )
                _fuse_ending(code)
            block.code = code
    return Frame(max(1, held + bool(spilled)), spilled)


def rank_slots(entries: list[Block]) -> None:
    """Give the short instructions to the slots that are busiest now that code and constants are shared."""
    blocks = threaded_blocks(entries)
    uses = Counter(i.arg for block in blocks for i in block.code if i.op in (Op.ILOAD, Op.ISTORE))
    busiest = {slot for slot, _ in uses.most_common(SHORT_SLOTS)}
    short = set(range(SHORT_SLOTS))
    swaps = dict(zip(sorted(busiest - short), sorted(short - busiest), strict=False))
    swaps |= {new: old for old, new in swaps.items()}
    for block in blocks:
        for index, instruction in enumerate(block.code):
            op, arg = instruction.op, instruction.arg
            if op in USES and arg in swaps:
                block.code[index] = instruction.becomes(op, swaps[arg])
            elif op == Op.IINC and arg[0] in swaps:
                block.code[index] = instruction.becomes(op, (swaps[arg[0]], arg[1]))


def _make_subroutine(routine: Routine) -> None:
    address = Variable()
    exits = [block for block in routine.blocks() if block.last_op == Op.RETURN]
    for block in exits:
        block.code[-1] = block.code[-1].becomes(Op.RET, address)
    routine.entry = Block([Instruction(Op.ISTORE, address)], routine.entry)


def _colour(routine: Routine, clobbered: dict[Routine, set[int]]) -> dict[Variable, int]:
    """Locals share a colour unless both are live at once, or one is live while a callee uses that colour."""
    interference: dict[Variable, set[Variable]] = defaultdict(set)
    outlived: dict[Variable, set[Routine]] = defaultdict(set)
    weights: Counter[Variable] = Counter()
    for block, live in live_after_blocks(routine.blocks()).items():
        for op, arg, *_ in backwards(block, live):
            if op in USES and not arg.is_static:
                weights[arg] += op != Op.RET
                if op == Op.ISTORE:
                    interference[arg] |= live
                    for other in live:
                        interference[other].add(arg)
            elif op == Op.JSR:
                for variable in live:
                    outlived[variable].add(arg)
    colours: dict[Variable, int] = {}
    for variable, _ in weights.most_common():
        taken = {colours[neighbour] for neighbour in interference[variable] if neighbour in colours}
        taken = taken.union(*(clobbered[callee] for callee in outlived[variable]))
        colours[variable] = next(colour for colour in count() if colour not in taken)
    return colours


def _placed(instruction: Instruction, home: object, spare_slot: int) -> list[Instruction]:
    op = instruction.op
    if isinstance(home, int):
        return [instruction.becomes(op, home)]
    if op == Op.RET:
        steps = ((Op.GETSTATIC, home), (Op.ISTORE, spare_slot), (Op.RET, spare_slot))
        return [instruction.becomes(*step) for step in steps]
    return [instruction.becomes(Op.GETSTATIC if op == Op.ILOAD else Op.PUTSTATIC, home)]


def _fuse_ending(code: list[Instruction]) -> None:
    """Shorter forms that only slots allow."""
    match [instruction[:2] for instruction in code[-4:]]:
        case [(Op.ILOAD, slot), (Op.PUSH, value), (Op.IADD | Op.ISUB as op, _), (Op.ISTORE, target)]:
            amount = value if op == Op.IADD else -value
            if slot == target and amount in INCREMENTS and not code[-4].is_guarded:
                code[-4:] = [code[-2].becomes(Op.IINC, (slot, amount))]
        case [*_, (Op.ILOAD, slot), (Op.ISTORE, target)] if slot == target:
            del code[-2:]
        case [*_, (Op.ISTORE, slot), (Op.ILOAD, other)] if slot == other >= SHORT_SLOTS:
            code[-2:] = [code[-1].becomes(Op.DUP), code[-2]]
