"""Jump threading, with the folding of known tests, jumps over jumps, and unreachable code."""

from rcxc.backends.lego.instructions import DEAD_ENDS, Code, Instr, Operand, Reg, decide, takes_two
from rcxc.backends.lego.liveness import label_positions, reachable
from rcxc.formats.opcodes import Op
from rcxc.ir.arithmetic import OPPOSITE

LONGEST_CHAIN = 8
MAX_ROUNDS = 12


def simplify_jumps(code: Code, is_structured: bool) -> Code:
    """Structured code keeps its nesting: NQC could say a threaded jump only with `goto`."""
    for _ in range(MAX_ROUNDS):
        length = len(code)
        code = _prune(code)
        code, is_changed = _thread(code, is_structured)
        code = _shorten(code)
        if len(code) == length and not is_changed:
            break
    return _prune(code)


def _prune(code: Code) -> Code:
    """Drop what cannot be reached, and leave one label at each place that is jumped to."""
    live = [instr for instr, is_reached in zip(code, reachable(code), strict=True) if is_reached]
    targets = {instr.target for instr in live}
    result: Code = []
    merged = {}
    for instr in live:
        if instr.op is not None:
            result.append(instr)
        elif instr in targets:
            if result and result[-1].op is None:
                merged[instr] = result[-1]
            else:
                result.append(instr)
    for instr in result if merged else ():
        if instr.target in merged:
            instr.target = merged[instr.target]
    return result


def _thread(code: Code, is_structured: bool) -> tuple[Code, bool]:
    positions = label_positions(code)
    new_labels: dict[int, Instr] = {}  # By the index of the instruction that they follow.
    known: dict[Reg | int, int] = {}
    is_changed = False

    def outcome(test: Instr) -> bool | None:
        left, right = (known.get(_key(arg), arg) if type(arg) is Reg else arg for arg in test.args)
        return None if test.guard else decide(test.relation, left, right)

    def follow(label: Instr, origin: int) -> Instr:
        for _ in range(LONGEST_CHAIN):
            index = positions[label] + 1
            while code[index].op is None:
                index += 1
            instr = code[index]
            jumps = outcome(instr) if instr.op is Op.TEST else instr.op is Op.JUMP or None
            if jumps is None or not instr.target:
                break
            if is_structured and not (jumps and positions[instr.target] == origin + 1):
                break  # NQC can only skip the first test of a `while`, where that is sure to pass.
            if jumps:
                label = instr.target
            else:
                label = new_labels.setdefault(index, Instr(None, instr.span))
                positions[label] = index
        return label

    def falls_to(target: Instr, index: int) -> bool:
        """Whether the next instruction is a test that is sure to jump to the same target."""
        following = next((code[i] for i in range(index + 1, len(code)) if code[i].op), code[index])
        return following.op is Op.TEST and following.target is target and bool(outcome(following))

    dropped = set()
    for index, instr in enumerate(code):
        if instr.op is Op.TEST and (jumps := outcome(instr)) is not None:
            is_changed = True
            if not jumps:
                dropped.add(index)
            instr.op, instr.args = Op.JUMP if jumps else None, ()
            instr.target = instr.target if jumps else None
        elif reg := instr.result:
            _learn(known, reg, instr.args[1] if instr.op is Op.SET else None)
        elif instr.op is None or instr.op in (Op.CALL, Op.STORE):
            known.clear()
        if instr.target:
            target = follow(instr.target, index)
            is_changed |= target is not instr.target
            instr.target = target
            if instr.op is Op.JUMP and falls_to(target, index):
                dropped.add(index)
    result = []
    for index, instr in enumerate(code):
        if index not in dropped:
            result.append(instr)
        if index in new_labels:
            result.append(new_labels[index])
    return result, is_changed


def _key(reg: Reg) -> Reg | int:
    return reg if reg.slot < 0 else reg.slot


def _learn(known: dict[Reg | int, int], reg: Reg, value: Operand | None) -> None:
    value = known.get(_key(value)) if type(value) is Reg else value
    if type(value) is int and not reg.is_volatile:
        known[_key(reg)] = value
    else:
        known.pop(_key(reg), None)


def _shorten(code: Code) -> Code:
    result: Code = []
    for instr in code:
        while instr.op is None and result:
            start = len(result)
            while start and result[start - 1].op is None:
                start -= 1
            here = {instr, *result[start:]}
            last, before = result[start - 1], result[max(start - 2, 0)]
            if start and last.target in here and last.op is not Op.COUNT_DOWN and not last.guard:
                del result[start - 1]
            elif start > 1 and last.op is Op.JUMP and before.target in here and can_invert(before):
                before.relation, before.target = OPPOSITE[before.relation], last.target
                del result[start - 1]
            else:
                break
        if instr.op is None or not result or result[-1].op not in DEAD_ENDS:
            result.append(instr)
    return result


def can_invert(instr: Instr) -> bool:
    """Whether it is a test whose opposite is one instruction."""
    return instr.op is Op.TEST and not takes_two(OPPOSITE[instr.relation], instr.args)
