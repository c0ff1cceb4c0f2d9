"""Copy propagation and dead store elimination, and computing results in place."""

from rcxc.backends.lego.instructions import (
    ARITHMETIC,
    REPLACERS,
    UPDATERS,
    Code,
    Input,
    Instr,
    Item,
    Operand,
    Reg,
    Routine,
    is_non_volatile,
)
from rcxc.backends.lego.liveness import Liveness, is_removable, written
from rcxc.formats.opcodes import Op, Source
from rcxc.ir.arithmetic import MIRRORED

COMMUTATIVE = frozenset({Op.ADD, Op.MULTIPLY, Op.AND, Op.OR})
TAKE_ANY_SOURCE = ARITHMETIC | {Op.TEST, Op.STORE, Op.WAIT}  # As their last operand, or either of a test.
LOOK_AHEAD = 24


def drop_dead_fixed_stores(routines: list[Routine]) -> None:
    """Drop the stores to fixed registers that nothing reads. `Liveness` does not track those."""
    read = set()
    for instr in (instr for routine in routines for instr in routine.code):
        regs = list(instr.registers())
        read.update(regs[1:] if instr.op in REPLACERS and not instr.may_fault else regs)
    for routine in routines:
        routine.code = [
            instr
            for instr in routine.code
            if not (reg := instr.result) or reg.bit or reg in read or (reg.array and reg.array.is_indexed)
        ]


def propagate_copies(routine: Routine, liveness: Liveness) -> None:
    code, after = _without_dead(routine.code, liveness.after(routine))
    code, after = _forward(code, after)
    for index in range(len(code) - 1):
        _commute(code, after, index)
    routine.code = _in_place(code, after)


def _without_dead(code: Code, after: list[int]) -> tuple[Code, list[int]]:
    kept = [i for i, instr in enumerate(code) if written(instr) & after[i] or not is_removable(instr)]
    return [code[i] for i in kept], [after[i] for i in kept]


def _is_volatile(instr: Instr) -> bool:
    """Whether it has a volatile operand. Such instructions must stay in order."""
    return not all(map(is_non_volatile, instr.args))


def _forward(code: Code, after: list[int]) -> tuple[Code, list[int]]:
    """`t = x; use t` becomes `use x`, also across the copy that starts the use's own computation."""
    result: Code = []
    result_after: list[int] = []
    for instr, live in zip(code, after, strict=True):
        if instr.op in TAKE_ANY_SOURCE and result:
            if _substitute(result[-1], instr, live):
                del result[-1], result_after[-1]
            elif len(result) > 1 and _is_independent(*result[-2:]) and _substitute(result[-2], instr, live):
                del result[-2], result_after[-2]
                result_after[-1] |= sum({reg.bit for reg in instr.registers()})
        result.append(instr)
        result_after.append(live)
    return result, result_after


def _is_independent(first: Instr, second: Instr) -> bool:
    if first.op is not Op.SET or second.op is not Op.SET or not (reg := second.result) or reg.array:
        return False
    return not (_is_volatile(second) or first.result in set(second.registers()) or reg in first.registers())


def _substitute(copy: Instr, use: Instr, live: int) -> bool:
    temporary = copy.result
    if copy.op is not Op.SET or not temporary or not temporary.bit or temporary.bit & live or temporary.array:
        return False
    value = copy.args[1]
    place = 0 if use.op is Op.TEST and use.args[0] is temporary else len(use.args) - 1
    if use.args[place] is not temporary or list(use.registers()).count(temporary) > 1:
        return False
    if copy.guard and (type(value) is not Item or copy.span[:2] != use.span[:2]):
        return False
    if type(value) is Item and any(type(arg) is Item and arg.array is not value.array for arg in use.args):
        return False
    if use.op in (Op.ABS, Op.SIGN) and type(value) is int:
        return False
    if use.op is Op.TEST and type(value) is Input and value.source is Source.RANDOM:
        return False
    use.args = (*use.args[:place], value, *use.args[place + 1 :])
    if use.op is Op.TEST and type(use.args[0]) is int:
        use.args, use.relation = use.args[::-1], MIRRORED[use.relation]
    return True


def _commute(code: Code, after: list[int], index: int) -> None:
    """In `t = a; t += b`, start from the operand that the result will replace, so that the copy can go."""
    copy, update = code[index], code[index + 1]
    temporary = copy.result
    if copy.op is not Op.SET or not temporary or update.result is not temporary:
        return
    if update.op not in COMMUTATIVE:
        return
    first, second = copy.args[1], update.args[1]
    if type(second) is not Reg or second is temporary or copy.guard or temporary.is_atomic:
        return
    if second.is_volatile and (type(first) is Item or (type(first) is Reg and first.is_volatile)):
        return
    destination = _destination(code, index + 2, temporary)
    live = after[index + 1]
    if destination is second or (destination is not first and _dies(second, live) and not _dies(first, live)):
        copy.args, update.args = (temporary, second), (temporary, first)


def _dies(operand: Operand, live: int) -> bool:
    return type(operand) is Reg and bool(operand.bit) and not operand.bit & live


def _destination(code: Code, start: int, reg: Reg) -> Reg:
    """Where a temporary's value ends up."""
    for instr in code[start : start + LOOK_AHEAD]:
        if reg.name:
            break
        if instr.op is Op.SET and instr.args[1] is reg and instr.result:
            reg = instr.result
    return reg


def _in_place(code: Code, after: list[int]) -> Code:
    """Compute straight into a fixed register, unless another task could see a partial result."""
    result: Code = []
    for instr, live in zip(code, after, strict=True):
        fixed, temporary = instr.result, instr.args[-1] if instr.op is Op.SET else None
        if (
            fixed
            and not fixed.bit
            and type(temporary) is Reg
            and _dies(temporary, live)
            and not temporary.array
        ):
            start = len(result) - 1
            while start > 0 and result[start].op in UPDATERS and result[start].result is temporary:
                start -= 1
            if start >= 0 and (steps := _steps_into(fixed, temporary, result[start:])) is not None:
                for step in steps:
                    step.args = (fixed, step.args[1])
                result[start:] = steps
                continue
        result.append(instr)
    return result


def _steps_into(fixed: Reg, temporary: Reg, chain: Code) -> Code | None:
    first, updates = chain[0], chain[1:]
    if first.op not in REPLACERS or first.result is not temporary:
        return None
    steps = updates if first.op is Op.SET and first.args[1] is fixed else chain
    if (fixed.is_atomic and len(steps) > 1) or any(temporary in list(step.registers())[1:] for step in steps):
        return None
    for step in steps[1:]:
        source = step.args[1]
        if source is fixed or (
            type(source) is Item and (source.pointer is fixed or source.array is fixed.array)
        ):
            return None
    return steps
