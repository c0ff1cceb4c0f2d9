"""Tail merging: paths that end alike share that end, at no cost in time. It runs after allocation."""

from collections import Counter, defaultdict

from rcxc.backends.lego.encoding import operand_bytes
from rcxc.backends.lego.instructions import DEAD_ENDS, Code, Instr
from rcxc.formats.opcodes import Op


def is_same(first: Instr, second: Instr) -> bool:
    """Whether one can stand for both. If they can fail, the simulator must name the right line."""
    if first.op is not second.op or first.op is None or first.op in DEAD_ENDS or first.target:
        return False
    if (first.may_fault or second.may_fault) and (
        first.span[:2] != second.span[:2] or first.guard or second.guard
    ):
        return False
    is_alike = (first.may_overflow, first.failure) == (second.may_overflow, second.failure)
    return is_alike and operand_bytes(first) == operand_bytes(second)


def merge_prints(code: Code) -> Code:
    """Where all the paths to a label end by printing, log and show after it. This keeps the nesting."""
    result: list[Instr | None] = []
    arrivals: defaultdict[Instr, list[int]] = defaultdict(list)  # Where each path's last instruction is.
    entries = Counter(instr.target for instr in code)
    for instr in code:
        if instr.target:
            arrivals[instr.target].append(len(result) - (instr.op is Op.JUMP))
        ends = arrivals[instr] if instr.op is None and len(arrivals[instr]) == entries[instr] else []
        if ends and (last := result[-1]) and last.op not in DEAD_ENDS:
            ends.append(len(result) - 1)
        result.append(instr)
        after = len(result)
        while ends and _all_print([result[end] for end in ends]):
            result.insert(after, result[ends[-1]])
            for end in ends:
                result[end] = None
            ends = [end - 1 for end in ends]
    return [instr for instr in result if instr]


def _all_print(instrs: list[Instr | None]) -> bool:
    first = instrs[0]
    if not first or first.op not in (Op.LOG, Op.USER_VIEW):
        return False
    return all(instr and is_same(first, instr) for instr in instrs)
