"""What a program does before its first line and after its last. Each part is there only if it is needed."""

from rcxc.backends.lego.analysis.program_facts import ProgramFacts
from rcxc.backends.lego.instructions import Code, Input, Instr, Reg, Routine
from rcxc.backends.lego.liveness import reachable
from rcxc.backends.lego.lowering.effects import SEED
from rcxc.backends.lego.lowering.emitter import Emitter
from rcxc.backends.lego.lowering.failures import Failures, linger
from rcxc.backends.lego.lowering.send_pacing import pace_sends
from rcxc.backends.lego.lowering.stopwatches import TICKS
from rcxc.backends.lego.lowering.storage import Storage
from rcxc.backends.lego.peepholes.display import select_view_once
from rcxc.backends.lego.peepholes.motors import motors_in
from rcxc.formats import limits
from rcxc.formats.opcodes import SERIAL_LINE, SERIAL_PACKET, STANDARD_FRAMING, Drive, Op, Source
from rcxc.ir.nodes import INT_MAX, Relation
from rcxc.ir.primitives import Reading

SAFELY_AWAKE_MS = (limits.POWER_DOWN_MINUTES - 1) * 60_000
SEED_SPREAD = 181


class PrologueEpilogue:
    def __init__(self, facts: ProgramFacts, storage: Storage, out: Emitter, routines: list[Routine]) -> None:
        self._facts = facts
        self._storage = storage
        self._out = out
        self._routines = routines
        self._main = routines[0]
        self._tasks = [routine for routine in routines if not routine.is_sub]
        self._all = [instr for routine in routines for instr in routine.code]
        self._motors = motors_in(self._all)
        self._shows = any(instr.op is Op.USER_VIEW and not instr.failure for instr in self._all)
        self._may_outlast_power = facts.trip_counts.worst_case.milliseconds > SAFELY_AWAKE_MS

    def add(self) -> int:
        """Add both, and give the length of the prologue."""
        self._add_endings()
        view = select_view_once(self._routines, may_poll=self._may_outlast_power)
        pace_sends(self._out, self._routines)
        Failures(self._out, self._routines, self._motors).complete()
        body, self._main.code = self._main.code, []
        self._out.begin(self._main)
        self._start_up(body)
        self._main.code += view
        length = len(self._main.code)
        self._main.code += body
        return length

    def _start_up(self, body: Code) -> None:
        out = self._out
        ops = {instr.op for instr in self._all}
        sources = {arg.source for instr in self._all for arg in instr.args if type(arg) is Input}
        opening = _opening(body)
        if self._may_outlast_power:
            out.emit(Op.POWER_DOWN_TIME, 0)
        if Op.LOG in ops:
            out.emit(Op.CREATE_DATALOG, 0)  # Its size is chosen when the program's is known.
        if Source.RANDOM in sources and not _is_set_first(opening, Source.RANDOM, Op.STORE):
            self._seed()
        if Source.WATCH in sources:
            out.emit(Op.SET_WATCH, 0, 0)  # So that it does not pass midnight for a whole day.
        if Source.MESSAGE in sources and not _is_set_first(opening, Source.MESSAGE, Op.CLEAR_MESSAGE):
            out.emit(Op.CLEAR_MESSAGE)
        if Op.SEND_SERIAL in ops:
            out.emit(Op.STORE, Input(Source.SERIAL, SERIAL_LINE), 0)
            out.emit(Op.STORE, Input(Source.SERIAL, SERIAL_PACKET), STANDARD_FRAMING)
        if braked := self._motors & ~motors_in([instr for instr in opening if instr.op is Op.MOTOR_MODE]):
            out.emit(Op.MOTOR_MODE, braked | Drive.FLOAT)
        for table, array in self._storage.tables.items():
            for reg, value in zip(array.regs, table.values, strict=True):
                out.set(reg, value)

    def _seed(self) -> None:
        """Every brick has the same seed when it is switched on, but its own charge, uptime and light."""
        noise = [Input(Source.SENSOR_RAW, port) for port in self._facts.reads(Reading.SENSOR_RAW)[:1]]
        steps = [(Op.ADD, TICKS), (Op.ADD, Input(Source.RANDOM, INT_MAX)), *((Op.ADD, raw) for raw in noise)]
        self._out.emit(
            Op.STORE, SEED, self._out.compute(Input(Source.BATTERY), (Op.MULTIPLY, SEED_SPREAD), *steps)
        )

    def _add_endings(self) -> None:
        stopped = {instr.args[0] for instr in self._all if instr.op is Op.STOP_TASK}
        endless = {t.number for t in self._tasks if t.number not in stopped and not _can_end(t.code)}

        def starts_endless(instr: Instr) -> bool:
            return instr.op is Op.START_TASK and instr.args[0] in endless

        code = self._main.code
        is_sure_to_go_on = not (_can_end(code) and reachable(code, starts_endless)[-1]) and 0 not in stopped
        if is_sure_to_go_on:
            return
        if len(self._tasks) > 1 and not self._motors and not (self._shows and self._is_last_task_unknown()):
            self._let_each_task_linger()
            return
        running = Reg("running tasks", self._main.span, 0, is_volatile=True, is_atomic=True)
        for routine in self._routines:
            old, routine.code = routine.code, []
            self._out.begin(routine)
            if len(self._tasks) > 1 and not routine.is_sub:
                # Tasks take turns by the bytecode, so this runs before its starter can end.
                self._out.emit(Op.OR if routine.number else Op.SET, running, routine.runners)
            for instr in old:
                self._out.span = instr.span
                if task := _ended_task(routine, instr):
                    self._end(running, task, may_be_last=bool(routine.runners & task))
                routine.code.append(instr)

    def _end(self, running: Reg, task: int, may_be_last: bool) -> None:
        out = self._out
        others_run = out.label()
        if len(self._tasks) > 1:
            out.emit(Op.AND, running, ~task)
        if may_be_last:
            if len(self._tasks) > 1:
                out.branch(running, Relation.NOT_EQUAL, 0, others_run)
            if self._motors:
                out.emit(Op.MOTOR_MODE, self._motors | Drive.BRAKE)
            if self._may_outlast_power:
                out.emit(Op.POWER_DOWN_TIME, limits.POWER_DOWN_MINUTES)
            if self._shows:
                linger(out)
        out.place(others_run)

    def _is_last_task_unknown(self) -> bool:
        """Whether a sub that several tasks run stops one of them, which may or may not be its caller."""
        shared = (routine for routine in self._routines if routine.runners.bit_count() > 1)
        return any(_ended_task(sub, instr) & sub.runners for sub in shared for instr in sub.code)

    def _let_each_task_linger(self) -> None:
        """With no motors to brake, nobody need know which is the last, and that saves a global."""
        for routine in self._routines if self._shows else ():
            old, routine.code = routine.code, []
            self._out.begin(routine)
            for instr in old:
                if _ended_task(routine, instr) == routine.runners:
                    self._out.span = instr.span
                    linger(self._out)
                routine.code.append(instr)


def _ended_task(routine: Routine, instr: Instr) -> int:
    """The bit of the task that an instruction ends, or 0."""
    if instr.op is Op.STOP_TASK and type(task := instr.args[0]) is int:
        return 1 << task
    return routine.runners if instr.op is Op.RETURN and not routine.is_sub else 0


def _can_end(code: Code) -> bool:
    return code[-1].op is Op.RETURN


def _opening(body: Code) -> Code:
    """What the main task is sure to do first, without delay and alone."""
    for index, instr in enumerate(body):
        if instr.target or instr.op in (None, Op.WAIT, Op.CALL, Op.START_TASK):
            return body[:index]
    return body


def _is_set_first(opening: Code, source: Source, op: Op) -> bool:
    """Whether the program itself does `op` to a source before it reads it."""
    for instr in opening:
        places = [
            index for index, arg in enumerate(instr.args) if type(arg) is Input and arg.source is source
        ]
        if instr.op is op and places == ([0] if instr.args else []):
            return True
        if places:
            break
    return False
