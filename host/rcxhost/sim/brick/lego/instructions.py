"""Decodes an instruction, once, into a closure that carries it out."""

import operator
from collections.abc import Callable
from functools import partial

from rcxc.artifact import Mark
from rcxc.formats import limits
from rcxc.formats.lego_image import Kind
from rcxc.formats.linger import LINGER_CODE, LINGER_TICKS
from rcxc.formats.opcodes import ROM_ONLY, TOGGLE, Op, Source, Test, operand_count
from rcxc.ir.nodes import INT_MAX, INT_MIN, Fault
from rcxhost.link.packets import reply_opcode
from rcxhost.sim.brick.devices.inputs import wrap16
from rcxhost.sim.brick.lego import timing
from rcxhost.sim.brick.lego.actions import Action, action, log, word
from rcxhost.sim.brick.lego.machine import UNIT, Handler, Machine, Step
from rcxhost.sim.brick.lego.sources import Sources
from rcxhost.sim.brick.vm.faults import ProgramError, damaged, fault

KNOWN = frozenset(Op) - ROM_ONLY
BACKWARD = 0x80
SOURCE_BITS = 0x3F


def _divide(dividend: int, divisor: int) -> int:
    if divisor == 0:
        return dividend
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def _checked_divide(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise fault(Fault.ZERO_DIVISOR)
    return _divide(dividend, divisor)


# From the old value and the operand to the true result, which may not fit.
ARITHMETIC: dict[int, Callable[[int, int], int]] = {
    Op.SET: lambda _, value: value,
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: _divide,
    Op.SIGN: lambda _, value: (value > 0) - (value < 0),
    Op.ABS: lambda _, value: abs(value),
    Op.AND: operator.and_,
    Op.OR: operator.or_,
}
SPELLINGS: dict[int, str] = {
    Op.ADD: "{} + {}",
    Op.SUBTRACT: "{} - {}",
    Op.MULTIPLY: "{} * {}",
    Op.DIVIDE: "{} // {}",
    Op.ABS: "abs({1})",
}
TESTS: dict[int, Callable[[int, int], bool]] = {
    Test.LESS_EQUAL: operator.le,
    Test.GREATER_EQUAL: operator.ge,
    Test.NOT_EQUAL: operator.ne,
    Test.EQUAL: operator.eq,
}


def arithmetic(
    machine: Machine, sources: Sources, body: bytes, mark: Mark | None = None, then: int = 0
) -> Step:
    opcode, slot, source = body[:3]
    read = sources.within_limit(sources.reader(source, word(body, 3)))
    index = sources.index(slot)
    slots, index = ([0], 0) if index is None else (machine.slots, index)
    compute = _checked_divide if mark and opcode == Op.DIVIDE else ARITHMETIC[opcode]

    def assign() -> int:
        slots[index] = read()
        return then

    def update() -> int:
        old, value = slots[index], read()
        result = compute(old, value)
        if not INT_MIN <= result <= INT_MAX:
            result = sources.fit(result, SPELLINGS[opcode], old, value)
            if opcode == Op.ABS:
                result = INT_MAX
        slots[index] = result
        return then

    return assign if opcode == Op.SET else update


def decode(machine: Machine, task: int, pc: int) -> tuple[Step, int]:
    chunk, offset = machine.chunk(task, pc), pc % UNIT
    code = chunk.code + bytes([Op.RETURN]) * (chunk.kind is Kind.SUB)
    mark = machine.mark(task, pc)
    if mark and mark.failure and mark.start == offset:
        raise machine.explained(mark, fault(mark.failure, mark.detail, machine.notes))
    if offset >= len(code):
        return partial(_run_off_the_end, machine, task), 0
    if code.startswith(LINGER_CODE, offset):
        return partial(_linger, machine, task, pc + len(LINGER_CODE)), 0
    opcode = code[offset] & ~TOGGLE
    operands = code[offset + 1 : offset + 1 + operand_count(opcode)]
    if len(operands) < operand_count(opcode):
        raise damaged(f"the instruction with opcode {code[offset]:#04x} is cut short")
    return Instruction(machine, task, pc, opcode, operands, mark).step(), timing.cost(opcode, operands)


def _run_off_the_end(machine: Machine, task: int) -> int:
    machine.bytecodes -= 1  # The scheduler counts this step, which is no bytecode.
    machine.stop(task)
    return 0


def _linger(machine: Machine, task: int, then: int) -> int:
    machine.bytecodes -= 1  # The program has ended, so this is none of its work.
    machine.linger(task)
    machine.wakes[task] = machine.tick_after(LINGER_TICKS, timing.TICK)
    return then


class Instruction:
    def __init__(self, machine: Machine, task: int, pc: int, opcode: int, operands: bytes, mark: Mark | None):
        self.machine = machine
        self.task = task
        self.pc = pc
        self.opcode = opcode
        self.operands = operands
        self.mark = mark
        self.sources = Sources(machine, task, mark)
        self.then = pc + 1 + len(operands)

    def step(self) -> Step:
        machine, task, opcode, operands, then = self.machine, self.task, self.opcode, self.operands, self.then
        if opcode in ARITHMETIC:
            return arithmetic(machine, self.sources, bytes([opcode]) + operands, self.mark, then)
        if (branch := self._branch()) is not None:
            return branch
        act = self._task_action() or action(machine, self.sources, opcode, operands) or self._other_action()
        if opcode in timing.SENSOR_SETTINGS:
            act = partial(machine.set_sensor, act)
        pcs = machine.pcs

        def step() -> int:
            pcs[task] = then
            try:
                act()
            except ProgramError:
                pcs[task] = self.pc
                raise
            return pcs[task]  # The action may have restarted this task.

        return step

    def _target(self, position: int, distance: int) -> int:
        """A jump counts from its own offset, which is the operand at `position`."""
        if self.pc % UNIT + 1 + position + distance < 0:
            raise damaged("a jump leads out of its task")
        return self.pc + 1 + position + distance

    def _jump_target(self, position: int) -> int:
        first, *rest = self.operands[position:]
        distance = first % BACKWARD + BACKWARD * sum(rest)
        return self._target(position, -distance if first & BACKWARD else distance)

    def _branch(self) -> Step | None:
        match self.opcode:
            case Op.JUMP | Op.JUMP_FAR:
                target = self._jump_target(0)
                return lambda: target
            case Op.TEST | Op.TEST_FAR:
                return self._test()
            case Op.COUNT_DOWN | Op.COUNT_DOWN_FAR:
                return self._count_down()
            case Op.CHECK_LOOP | Op.CHECK_LOOP_FAR:
                return partial(self._check_loop, self._target(0, word(self.operands, 0)))
            case Op.WAIT:
                return self._wait()
            case Op.CALL:
                return self._call
            case Op.RETURN:
                return self._return
            case Op.ACQUIRE:
                return partial(self._acquire, self._jump_target(1))
        return None

    def _test(self) -> Step:
        operands, then = self.operands, self.then
        holds = TESTS[operands[0] >> 6]
        left = self.sources.reader(operands[0] & SOURCE_BITS, word(operands, 2))
        right = self.sources.reader(operands[1], operands[4])
        target = self._target(5, wrap16(word(operands, 5)))
        if self.mark and self.mark.limit:
            if operands[0] & SOURCE_BITS == Source.CONSTANT:
                right = self.sources.within_limit(right)
            else:
                left = self.sources.within_limit(left)
            return lambda: target if holds(left(), right()) else then
        index = self.sources.index(operands[4]) if operands[1] == Source.VARIABLE else None
        if operands[0] & SOURCE_BITS == Source.CONSTANT and index is not None:  # By far the commonest.
            constant, slots = left(), self.machine.slots
            return lambda: target if holds(constant, slots[index]) else then
        return lambda: target if holds(left(), right()) else then

    def _count_down(self) -> Step:
        read = self.sources.reader(Source.VARIABLE, self.operands[0])
        write = self.sources.writer(Source.VARIABLE, self.operands[0])
        target, then = self._jump_target(1), self.then

        def step() -> int:
            count = wrap16(read() - 1)
            write(count)
            return target if count < 0 else then

        return step

    def _wait(self) -> Step:
        machine, task, then = self.machine, self.task, self.then
        read = self.sources.reader(self.operands[0], word(self.operands, 1))

        def step() -> int:
            ticks = int(read())
            if ticks > 0:
                machine.wakes[task] = machine.tick_after(ticks, timing.TICK)
            return then

        return step

    def _check_loop(self, target: int) -> int:
        loops = self.machine.tasks[self.task].loops
        if loops and loops[-1]:
            loops[-1] -= 1
            return self.then
        del loops[-1:]
        return target

    def _call(self) -> int:
        if self.operands[0] >= limits.SUBS:
            return self.then
        state = self.machine.tasks[self.task]
        state.return_to, state.calling_program = self.then, self.machine.program
        return (self.operands[0] + 1) * UNIT

    def _return(self) -> int:
        state = self.machine.tasks[self.task]
        target, state.return_to = state.return_to, None
        if target is None:
            self.machine.stop(self.task)
        elif state.calling_program != self.machine.program:
            raise ProgramError(
                f"the task returns into program {state.calling_program + 1}, which was stopped inside a sub",
                "a brick would run on in that program; end a task at its last byte, not with a return",
            )
        return target or 0

    def _acquire(self, handler: int) -> int:
        claim = Handler(self.operands[0], handler, self.machine.tasks[self.task].return_to)
        return self.then if self.machine.acquire(self.task, claim) else handler

    def _task_action(self) -> Action | None:
        machine, task, operands = self.machine, self.task, self.operands

        def setting(field: str, value: object) -> Action:
            return lambda: setattr(machine.tasks[task], field, value)

        match self.opcode:
            case Op.START_TASK:
                return partial(machine.start, operands[0], task)
            case Op.STOP_TASK:
                return partial(machine.stop, operands[0])
            case Op.PUSH_LOOP:
                return partial(self._push_loop, self.sources.reader(*operands))
            case Op.MONITOR | Op.MONITOR_FAR:
                mask = self.sources.reader(operands[0], word(operands, 1))
                return partial(self._monitor, mask, self._jump_target(3))
            case Op.STOP_MONITOR:
                return setting("monitor", None)
            case Op.RELEASE:
                return setting("claim", None)
            case Op.PRIORITY:
                return setting("priority", operands[0])
        return None

    def _push_loop(self, read: Callable[[], int]) -> None:
        loops, count = self.machine.tasks[self.task].loops, int(read())
        loops.append(count if 0 < count <= 0xFF else 0)
        del loops[: -limits.LOOP_STACK]

    def _monitor(self, mask: Callable[[], int], handler: int) -> None:
        state = self.machine.tasks[self.task]
        state.monitor = Handler(int(mask()) & 0xFFFF, handler, state.return_to)

    def _other_action(self) -> Action:
        machine, opcode, operands = self.machine, self.opcode, self.operands
        if opcode == Op.LOG:
            return self._log
        if opcode == Op.UPLOAD_DATALOG:
            entries = word(operands, 0), word(operands, 2)
            return lambda: machine.sender.send(
                bytes([reply_opcode(opcode)]) + machine.memory.datalog.upload(*entries)
            )
        if opcode == Op.PING:
            return lambda: None
        if opcode in KNOWN:
            raise ProgramError(
                f"the simulator lacks opcode {opcode:#04x} ({Op(opcode).name}) inside a program",
                "it is meant as a command from the PC; if the image is not damaged, try it on a brick",
            )
        return partial(
            machine.hardware.warn_once, f"skipped opcode {opcode:#04x}, which the firmware does not know"
        )

    def _log(self) -> None:
        source, argument = self.operands
        if log(self.machine, source, argument, is_output=True) is None:
            self.machine.hardware.warn_once(f"the datalog does not take source {source}, argument {argument}")
