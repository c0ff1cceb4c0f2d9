"""What follows a failure: the other tasks stop, the motors brake, and the line shows for five seconds.

Stopping all tasks at once would take the line off the display, so they are stopped one by one. Each routine
has that code once, and its failures jump there.
"""

from rcxc.backends.lego.instructions import FAILED_LINE, Instr, Operand, Reg, Routine
from rcxc.backends.lego.lowering.emitter import Emitter
from rcxc.formats.linger import LINGER_TICKS
from rcxc.formats.opcodes import Drive, Op
from rcxc.ir.nodes import Relation

ERROR_SOUND = 4


def linger(out: Emitter) -> None:
    """The display keeps its number only while a task lives."""
    out.emit(Op.CLEAR_EVENTS)
    out.emit(Op.WAIT, LINGER_TICKS)


class Failures:
    """Until `complete`, a failure is an instruction that shows its line, and a STOP_ALL."""

    def __init__(self, out: Emitter, routines: list[Routine], motors: int) -> None:
        self._out = out
        self._routines = routines
        self._motors = motors
        self._tasks = [routine for routine in routines if not routine.is_sub]
        self._starters = 0
        for routine in routines:
            if any(instr.op is Op.START_TASK for instr in routine.code):
                self._starters |= routine.runners

    def complete(self) -> None:
        out = self._out
        failing = [routine for routine in self._routines if any(instr.failure for instr in routine.code)]
        own_number = out.reg("task", self._routines[0].span)
        sharers = 0
        for routine in failing:
            self._complete(routine, own_number)
            if routine.runners.bit_count() > 1:
                sharers |= routine.runners
        for task in self._tasks:
            if task.runners & sharers:
                task.code.insert(0, Instr(Op.SET, task.span, (own_number, task.number)))

    def _complete(self, routine: Routine, own_number: Reg) -> None:
        out = self._out
        old, routine.code = routine.code, []
        out.begin(routine)
        tail, line = out.label(), out.reg("failed line")
        last = next(instr for instr in reversed(old) if instr.op is Op.STOP_ALL)
        for instr in old:
            out.span = instr.span
            if instr.failure and len(self._tasks) > 1:  # Another task could still change the display.
                instr.op, instr.args = Op.SET, (line, instr.args[-1])
            if instr is last:
                out.place(tail)
                self._report(line, own_number)
            elif instr.op is Op.STOP_ALL:
                out.jump(tail)
                continue
            routine.code.append(instr)

    def _report(self, line: Operand, own_number: Reg) -> None:
        out = self._out
        if len(self._tasks) > 1:
            self._stop_others(own_number)
            out.emit(Op.STORE, FAILED_LINE, line)
            out.emit(Op.USER_VIEW, 0, 0, FAILED_LINE)
        if self._motors:
            out.emit(Op.MOTOR_MODE, self._motors | Drive.BRAKE)
        out.emit(Op.SOUND, ERROR_SOUND)
        linger(out)

    def _stop_others(self, own_number: Reg) -> None:
        """Those that start tasks go first. If there are several, one may have started another again."""
        out, runners = self._out, self._out.routine.runners
        others = [task for task in self._tasks if task.runners != runners]
        starters = [task for task in others if task.runners & self._starters]
        for task in starters + [task for task in others if task not in starters or len(starters) > 1]:
            is_self = out.label()
            if task.runners & runners:
                out.branch(own_number, Relation.EQUAL, task.number, is_self)
            out.emit(Op.STOP_TASK, task.number)
            out.place(is_self)
