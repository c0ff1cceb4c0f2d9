"""Fewer motor bytecodes: leave out settings that hold already, and give neighbours one mask.

A change of direction brakes the motor for 100 ms unless another bytecode for it follows, so we keep one.
"""

from collections import defaultdict

from rcxc.backends.lego.instructions import (
    ARITHMETIC,
    DEAD_ENDS,
    Code,
    Instr,
    Operand,
    Routine,
    is_non_volatile,
)
from rcxc.backends.lego.liveness import bits, label_positions
from rcxc.formats.opcodes import ALL_MOTORS, Drive, Op

ORDER = (Op.MOTOR_DIRECTION, Op.MOTOR_POWER, Op.MOTOR_MODE)
LONGEST_DELAY = 8  # Instructions.
Known = dict[tuple[Op, int], Operand]  # The value of a setting of one motor.


def motors_of(instr: Instr) -> int:
    first = instr.args[0] if instr.op in ORDER else 0
    return first & ALL_MOTORS if type(first) is int else 0


def motors_in(code: Code) -> int:
    mask = 0
    for instr in code:
        mask |= motors_of(instr)
    return mask


def motor_owners(routines: list[Routine]) -> dict[int, int]:
    """For each motor, the tasks that drive it."""
    owners: dict[int, int] = defaultdict(int)
    for routine in routines:
        for motor in bits(motors_in(routine.code)):
            owners[motor] |= routine.runners
    return owners


def optimise_motors(routines: list[Routine], owners: dict[int, int], start: int) -> None:
    """`start` is where, in the main task, settings that never change can be made once."""
    if not owners:
        return
    routines[0].code[start:start] = _take_constant_settings(routines)
    for routine in routines:
        private = sum(motor for motor, runners in owners.items() if runners == routine.runners)
        if private and routine.runners.bit_count() == 1:
            _drop_known(routine.code, private)
        code = [instr for instr in routine.code if instr.op not in ORDER or motors_of(instr)]
        routine.code = _start_together(merge_neighbours(code))


def _setting(instr: Instr) -> Operand:
    return instr.args[1] if instr.op is Op.MOTOR_POWER else _code(instr)


def _code(instr: Instr) -> int:
    first = instr.args[0]
    assert type(first) is int
    return first & ~ALL_MOTORS


def _set_motors(instr: Instr, mask: int) -> None:
    instr.args = (_code(instr) | mask, *instr.args[1:])


def _take_constant_settings(routines: list[Routine]) -> Code:
    taken = []
    for op in (Op.MOTOR_DIRECTION, Op.MOTOR_POWER):
        setters = [instr for routine in routines for instr in routine.code if instr.op is op]
        for motor in bits(ALL_MOTORS):
            own = [instr for instr in setters if motors_of(instr) & motor]
            if own and all(type(_setting(i)) is int and _setting(i) == _setting(own[0]) for i in own):
                taken.append(Instr(op, own[0].span, (_code(own[0]) | motor, *own[0].args[1:])))
                for instr in own:
                    _set_motors(instr, motors_of(instr) & ~motor)
    return taken


def _drop_known(code: Code, private: int) -> None:
    positions = label_positions(code)
    states: list[Known | None] = [None] * len(code)
    pending: list[tuple[int, Known]] = [(0, {})]
    while pending:
        index, known = pending.pop()
        while index < len(code):
            if (old := states[index]) is not None:
                known = {key: value for key, value in old.items() if known.get(key) == value}
                if len(known) == len(old):
                    break
            states[index] = known
            instr = code[index]
            if instr.op in ORDER:
                known = known | {
                    (instr.op, motor): _setting(instr) for motor in bits(motors_of(instr) & private)
                }
            elif instr.callee:
                changed = motors_in(instr.callee.code)
                known = {key: value for key, value in known.items() if not key[1] & changed}
            elif instr.target:
                pending.append((positions[instr.target], known))
            if instr.op in DEAD_ENDS:
                break
            index += 1

    pausing = 0
    for instr, state in zip(code, states, strict=True):
        if instr.op in ORDER and state is not None:
            mask = motors_of(instr)
            if type(setting := _setting(instr)) is int:
                redundant = sum(motor for motor in bits(mask) if state.get((instr.op, motor)) == setting)
                mask &= ~redundant | (pausing if instr.op is Op.MOTOR_MODE else 0)
            pausing = pausing | mask if instr.op is Op.MOTOR_DIRECTION else pausing & ~mask
            _set_motors(instr, mask)


def merge_neighbours(code: Code) -> Code:
    result: Code = []
    run: Code = []
    for instr in code:
        is_mergeable = instr.op in ORDER and is_non_volatile(_setting(instr)) and not instr.guard
        if run and not (is_mergeable and _fits(run, instr)):
            result += sorted(run, key=lambda each: ORDER.index(each.op))
            run = []
        if not is_mergeable:
            result.append(instr)
        elif twin := next((i for i in run if i.op is instr.op and _setting(i) == _setting(instr)), None):
            _set_motors(twin, motors_of(twin) | motors_of(instr))
        else:
            run.append(instr)
    return result + sorted(run, key=lambda each: ORDER.index(each.op))


def _start_together(code: Code) -> Code:
    """Switch two motors on with one bytecode, if only the second one's power is computed in between."""
    result: Code = []
    for instr in code:
        if instr.op is Op.MOTOR_MODE and _code(instr) == Drive.ON:
            for index in range(len(result) - 1, max(len(result) - LONGEST_DELAY, 0), -1):
                other, before = result[index], result[index - 1]
                if other.op is Op.MOTOR_MODE and _code(other) == Drive.ON:
                    if before.op is Op.MOTOR_POWER and motors_of(before) == motors_of(other):
                        _set_motors(instr, motors_of(instr) | motors_of(result.pop(index)))
                    break
                is_private = other.op in ARITHMETIC and all(map(is_non_volatile, other.args))
                if not (is_private or (other.op in ORDER[:2] and motors_of(other) == motors_of(instr))):
                    break
        result.append(instr)
    return result


def _fits(run: Code, instr: Instr) -> bool:
    """Whether sorting the run would leave the order of each motor's own bytecodes alone."""
    earlier = ORDER[: ORDER.index(instr.op)]
    return all(other.op in earlier for other in run if motors_of(other) & motors_of(instr))
