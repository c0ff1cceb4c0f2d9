"""Layouts that NQC cannot express: loop rotation, tail merging and duplication, and short instructions."""

from dataclasses import replace

from rcxc.backends.lego.allocation.slot_assignment import counter_step
from rcxc.backends.lego.encoding import operand_bytes
from rcxc.backends.lego.instructions import DEAD_ENDS, Code, Instr, takes_two
from rcxc.backends.lego.liveness import label_positions
from rcxc.backends.lego.peepholes.jump_threading import can_invert, simplify_jumps
from rcxc.formats import limits
from rcxc.formats.opcodes import Op
from rcxc.ir.arithmetic import OPPOSITE
from rcxc.ir.nodes import Relation

TINY = frozenset({Op.START_TASK, Op.MOTOR_MODE, Op.CLEAR_MESSAGE, Op.CALL})  # No longer than a jump.
LONGEST_COPY = 16  # Bytes that are spent to save a jump in every round of a busy loop.


def improve_layout(code: Code, is_sub: bool, for_speed: bool) -> Code:
    for change in (_expand_strict_tests, _share_tails, _share_tails, _rotate, _count_down):
        code = simplify_jumps(change(code), is_structured=False)
    if for_speed:
        code = simplify_jumps(_copy_loop_ends(code), is_structured=False)
    code = simplify_jumps(_copy_short_targets(code, is_sub), is_structured=False)
    return [_shortest(instr) for instr in code]


def _expand_strict_tests(code: Code) -> Code:
    result = []
    for instr in code:
        result.append(instr)
        if instr.op is Op.TEST and takes_two(instr.relation, instr.args):
            skip = Instr(None, instr.span)
            result += [Instr(Op.JUMP, instr.span, target=instr.target), skip]
            instr.relation, instr.target = OPPOSITE[instr.relation], skip
    return result


def _share_tails(code: Code) -> Code:
    """Where the code before a jump is also the code before its target, jump earlier. That costs no time."""
    positions = label_positions(code)
    dropped: set[int] = set()
    relied_on: set[int] = set()
    new_labels: dict[int, Instr] = {}
    for index, jump in enumerate(code):
        if jump.op is not Op.JUMP or not jump.target:
            continue
        mine, theirs, entry = index - 1, positions[jump.target] - 1, None
        while min(mine, theirs) >= 0 and mine not in relied_on and theirs not in dropped:
            if code[theirs].op is None:
                theirs -= 1
            elif mine != theirs and _is_same(code[mine], code[theirs]):
                dropped.add(mine)
                relied_on.add(entry := theirs)
                mine, theirs = mine - 1, theirs - 1
            else:
                break
        if entry is not None:
            jump.target = new_labels.setdefault(entry, Instr(None, code[entry].span))
    result = []
    for index, instr in enumerate(code):
        if index in new_labels:
            result.append(new_labels[index])
        if index not in dropped:
            result.append(instr)
    return result


def _is_same(first: Instr, second: Instr) -> bool:
    """Whether one can stand for both. If they can fail, the simulator must name the right line."""
    if first.op is not second.op or first.op is None or first.op in DEAD_ENDS or first.target:
        return False
    if (first.may_fault or second.may_fault) and (
        first.span[:2] != second.span[:2] or first.guard or second.guard
    ):
        return False
    is_alike = (first.may_overflow, first.failure) == (second.may_overflow, second.failure)
    return is_alike and operand_bytes(first) == operand_bytes(second)


def _rotate(code: Code) -> Code:
    """Move a loop's way out to its bottom, so that one test does the work of a test and a jump."""
    result: Code = []
    seen: set[Instr] = set()
    for instr in code:
        jump = result[-1] if result else instr
        if instr.op is None and jump.op is Op.JUMP and jump.target in seen:
            top = next(index for index in reversed(range(len(result))) if result[index] is jump.target)
            exits = (
                i for i in range(top, len(result)) if result[i].target is instr and can_invert(result[i])
            )
            if (way_out := next(exits, None)) is not None:
                test, body = result[way_out], Instr(None, jump.span)
                test.relation, test.target = OPPOSITE[test.relation], body
                result[top:] = [jump, body, *result[way_out + 1 : -1], *result[top : way_out + 1]]
        result.append(instr)
        seen.add(instr)
    return result


def _count_down(code: Code) -> Code:
    """Subtracting 1 and testing the sign is one short instruction."""
    result: Code = []
    for instr in code:
        last = result[-1] if result else instr
        reg = last.result
        is_pair = instr.op is Op.TEST and counter_step(last) is Op.DECREMENT_COUNTER
        if is_pair and reg and not last.may_overflow and instr.args[0] is reg:
            test = (instr.relation, instr.args[1])
            if test in ((Relation.LESS, 0), (Relation.LESS_EQUAL, -1)):
                result[-1] = Instr(Op.COUNT_DOWN, last.span, (reg,), instr.target)
                continue
            if test in ((Relation.GREATER_EQUAL, 0), (Relation.GREATER, -1)):
                skip = Instr(None, instr.span)
                jump = Instr(Op.JUMP, instr.span, target=instr.target)
                result[-1:] = [Instr(Op.COUNT_DOWN, last.span, (reg,), skip), jump, skip]
                continue
        result.append(instr)
    return result


def _copy_loop_ends(code: Code) -> Code:
    """In a loop that never waits, a jump to the last few instructions of a round becomes a copy of them."""
    positions = label_positions(code)
    ops = [instr.op for instr in code]
    is_busy = [False] * len(code)
    for end, instr in enumerate(code):
        if instr.target and (top := positions[instr.target]) < end and Op.WAIT not in ops[top:end]:
            is_busy[top:end] = [True] * (end - top)
    chances = _chances(code, positions)
    exits: dict[Instr, Instr] = {}
    result: Code = []
    for index, instr in enumerate(code):
        if instr.op is Op.JUMP and instr.target and is_busy[index - 1] and positions[instr.target] > index:
            tail = _until_jump(code, positions[instr.target], LONGEST_COPY * chances[index])
            top = positions[tail[-1].target] if tail and tail[-1].target else len(code)
            if top <= index or (top == index + 1 and can_invert(tail[-1])):  # The latter is the way in.
                result += map(replace, tail)
                if tail[-1].op is Op.JUMP:
                    continue
                instr = replace(instr, target=exits.setdefault(tail[-1], Instr(None, instr.span)))
        result.append(instr)
    return _with_labels_after(result, exits)


def _chances(code: Code, positions: dict[Instr, int]) -> list[float]:
    """How likely a round of its loop is to reach each instruction, if every test goes either way."""
    chances = [1.0] + [0.0] * len(code)
    tops = {i.target for index, i in enumerate(code) if i.target and positions[i.target] < index}
    for index, instr in enumerate(code):
        chance = chances[index] = 1 if instr in tops else min(chances[index], 1)
        if instr.target and positions[instr.target] > index:
            chance /= 1 if instr.op is Op.JUMP else 2
            chances[positions[instr.target]] += chance
        if instr.op not in DEAD_ENDS:
            chances[index + 1] += chance
    return chances


def _until_jump(code: Code, start: int, most_bytes: float) -> Code:
    """The instructions from here to the first that may jump, if they are short enough to copy."""
    tail, size = [], 0
    for instr in filter(lambda instr: instr.op, code[start : start + LONGEST_COPY]):
        tail.append(instr)
        size += 1 + len(operand_bytes(_shortest(instr))) + bool(instr.target)
        if size > most_bytes or instr.op in (Op.RETURN, Op.STOP_ALL):
            break
        if instr.target:
            return tail
    return []


def _with_labels_after(code: Code, labels: dict[Instr, Instr]) -> Code:
    return [each for instr in code for each in ((instr, labels[instr]) if instr in labels else (instr,))]


def _copy_short_targets(code: Code, is_sub: bool) -> Code:
    """A jump to the end of a sub or of a loop can do what is there itself.

    A task never returns: the firmware would go to any return address that an earlier run left behind.
    """
    positions = label_positions(code)
    exits: dict[Instr, Instr] = {}
    result = []
    for instr in code:
        at = positions[instr.target] + 1 if instr.op is Op.JUMP and instr.target else None
        there = instr if at is None else code[at]
        if at is not None and there.op is Op.RETURN and is_sub:
            instr = Instr(Op.RETURN, instr.span)
        elif at is not None and there.op is Op.COUNT_DOWN and there.target and positions[there.target] < at:
            result.append(replace(there))
            instr.target = exits.setdefault(there, Instr(None, there.span))
        elif at is not None and there.op in TINY and code[at + 1].op is Op.JUMP:
            result.append(replace(there))
            instr.target = code[at + 1].target
        result.append(instr)
    return _with_labels_after(result, exits)


def _shortest(instr: Instr) -> Instr:
    step = counter_step(instr)
    if step and instr.result and instr.result.slot < limits.COUNTERS:
        return replace(instr, op=step, args=instr.args[:1])
    return instr
