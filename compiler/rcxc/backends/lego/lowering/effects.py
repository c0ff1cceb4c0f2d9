"""Motors, sensors, sound, the display, infrared and waiting."""

from rcx._ports import MotorMode
from rcxc.artifact import NOTED
from rcxc.backends.lego.analysis.program_facts import ProgramFacts
from rcxc.backends.lego.instructions import Input, Operand, Reg
from rcxc.backends.lego.lowering.emitter import LARGEST_BYTE, Emitter
from rcxc.backends.lego.lowering.expressions import Expressions
from rcxc.diagnostics import error_at
from rcxc.formats import limits
from rcxc.formats.opcodes import DEFAULT_SENSOR_MODES, FULL_POWER, Drive, Op, Source, Turn
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, may_overflow
from rcxc.ir.nodes import INT_MAX, Relation
from rcxc.ir.primitives import Effect, Reading

PLAIN = {
    Effect.CLEAR_SENSOR: Op.CLEAR_SENSOR,
    Effect.SOUND: Op.SOUND,
    Effect.CLEAR_MESSAGE: Op.CLEAR_MESSAGE,
    Effect.IR_RANGE: Op.IR_RANGE,
}
TURNS = {MotorMode.FORWARD: Turn.FORWARD, MotorMode.REVERSE: Turn.REVERSE}
DRIVES = {MotorMode.BRAKE: Drive.BRAKE, MotorMode.COAST: Drive.FLOAT}
CLOCK_VIEW = 0
SEED = Input(Source.RANDOM, 0)


class Effects:
    def __init__(self, facts: ProgramFacts, out: Emitter, expressions: Expressions) -> None:
        self._facts = facts
        self._out = out
        self._expressions = expressions
        self._shown: dict[int, Reg] = {}
        self._own: dict[str, Reg] = {}

    def do(self, effect: Effect, arguments: tuple[ir.Expr, ...]) -> None:
        out = self._out
        match effect, arguments:
            case Effect.MOTOR, (ir.Const(mask), ir.Const(mode), power):
                self._motor(mask, MotorMode(mode), power)
            case Effect.SET_SENSOR, (ir.Const(port), ir.Const(kind), ir.Const(mode)):
                out.emit(Op.SENSOR_TYPE, port, kind)
                if mode != DEFAULT_SENSOR_MODES[kind] and port in self._facts.reads(Reading.SENSOR_VALUE):
                    out.emit(Op.SENSOR_MODE, port, mode)
            case Effect.TONE, (hertz, ticks):
                self._tone(hertz, ticks)
            case Effect.PRINT, (value,):
                self._view(self._log(self._display_reg(), value))
            case Effect.LOG, (value,):
                self._log(self._scratch_global(is_shown=False), value)
            case Effect.BEGIN_PRINT, (number,):
                self._log(self._own_global("format"), number)
            case Effect.SHOW, (ir.Const(decimals), ir.Const(number)):
                self._view(number, decimals)
            case Effect.SHOW, (ir.Const(decimals), value):
                self._expressions.assign(self._display_reg(), value)
                self._view(self._display_reg(), decimals)
            case Effect.CLEAR_DISPLAY, _:
                out.emit(Op.SELECT_VIEW, CLOCK_VIEW)
            case Effect.SEED, (value,):
                out.emit(Op.STORE, SEED, self._expressions.value(value))
            case Effect.SEND_MESSAGE, (value,):
                out.emit(Op.SEND_MESSAGE, out.narrow(self._byte(value)))
            case Effect.LOAD_PACKET, (ir.Const(place), value):
                out.emit(Op.STORE, Input(Source.SERIAL, place), self._byte(value))
            case Effect.SEND_PACKET, (ir.Const(length),):
                out.emit(Op.SEND_SERIAL, 0, length)
            case Effect.NOTE, (value,):
                noted = self._expressions.value(value)
                out.emit(Op.SIGN, out.reg(), out.copy(noted) if type(noted) is int else noted).limit = NOTED
            case Effect.CLEAR_HEARD, _:
                pass  # Nothing can be heard.
            case _:
                out.emit(PLAIN[effect], *map(self._expressions.value, arguments))

    def log_only(self, value: ir.Expr) -> None:
        """Another print follows at once, so the value is logged from wherever it is."""
        self._log(self._scratch_global(), value)

    def print_last(self, value: ir.Expr) -> None:
        """Nothing changes after this, so the display can watch the value where it is."""
        self._view(self._log(self._display_reg() if self._shown else self._scratch_global(), value))

    def wait(self, time: ir.Expr) -> None:
        out, tick = self._out, limits.TICK_MS
        match time:
            case ir.Const(milliseconds):
                self._wait_for(max((milliseconds + tick // 2) // tick, milliseconds > 0))
            case ir.Binary(ir.BinaryOp.MULTIPLY, count, ir.Const(unit)) if (
                unit % tick == 0 and not may_overflow(time)
            ):
                ticks = self._expressions.value(count)
                out.emit(Op.WAIT, ticks if unit == tick else out.compute(ticks, (Op.MULTIPLY, unit // tick)))
            case ir.Binary(ir.BinaryOp.ADD | ir.BinaryOp.SUBTRACT as op, base, ir.Const(amount)) if (
                not may_overflow(time) and max(bounds(time).high, abs(amount)) <= INT_MAX - tick
            ):
                offset = tick // 2 + (amount if op is ir.BinaryOp.ADD else -amount)
                out.emit(
                    Op.WAIT, out.compute(self._expressions.value(base), (Op.ADD, offset), (Op.DIVIDE, tick))
                )
            case _:
                steps = [(Op.ADD, tick // 2), (Op.DIVIDE, tick)]
                if bounds(time).high > INT_MAX - tick // 2:
                    steps = [(Op.DIVIDE, tick // 2), (Op.ADD, 1), (Op.DIVIDE, 2)]
                out.emit(Op.WAIT, out.compute(self._expressions.value(time), *steps))

    def _wait_for(self, ticks: int) -> None:
        out = self._out
        rounds, rest = divmod(ticks, INT_MAX)
        if rounds > INT_MAX:
            days = INT_MAX * INT_MAX * limits.TICK_MS // 86_400_000
            raise error_at(out.span, f"the brick cannot wait for more than {days} days", "wait in a loop")
        if rounds == 1:
            out.emit(Op.WAIT, INT_MAX)
        elif rounds:
            left, top, done = out.copy(rounds), out.place(), out.label()
            out.count_down(left, done)
            out.emit(Op.WAIT, INT_MAX)
            out.jump(top)
            out.place(done)
        if rest:
            out.emit(Op.WAIT, rest)

    def _motor(self, mask: int, mode: MotorMode, power: ir.Expr) -> None:
        out = self._out
        level = self._expressions.value(power)
        if mode in TURNS:
            level = min(level, FULL_POWER) if type(level) is int else out.narrow(level)
            # Reversing brakes for 100 ms unless another motor bytecode follows, so the direction goes first.
            out.emit(Op.MOTOR_DIRECTION, mask | TURNS[mode])
            out.emit(Op.MOTOR_POWER, mask, level)
        out.emit(Op.MOTOR_MODE, mask | DRIVES.get(mode, Drive.ON))

    def _tone(self, hertz: ir.Expr, ticks: ir.Expr) -> None:
        """A tone's length is part of its instruction, so each length that can occur gets its own."""
        out = self._out
        pitch, length = self._expressions.in_order((hertz, ticks))
        if lengths := self._facts.value_sets.of(ticks):
            pitch = pitch if type(pitch) is int else out.copy(pitch)
            self._one_tone(pitch, out.non_volatile(length), sorted(lengths))
        else:
            out.call(Effect.TONE, "tone", [("hertz", pitch), ("ticks", length)], self._tone_in_pieces)

    def _one_tone(self, pitch: Operand, length: Operand, lengths: list[int]) -> None:
        out = self._out
        if len(lengths) == 1:
            op = Op.TONE if type(pitch) is int else Op.VARIABLE_TONE
            out.emit(op, pitch, min(max(lengths[0], 0), LARGEST_BYTE))
            return
        half, longer, done = len(lengths) // 2, out.label(), out.label()
        out.branch(length, Relation.GREATER_EQUAL, lengths[half], longer)
        self._one_tone(pitch, length, lengths[:half])
        out.jump(done)
        out.place(longer)
        self._one_tone(pitch, length, lengths[half:])
        out.place(done)

    def _tone_in_pieces(self, parameters: list[Reg]) -> list[Reg]:
        """One tone for each bit of the length. The sound queue plays them in a row."""
        out = self._out
        pitch, left = parameters
        for piece in (1 << bit for bit in reversed(range(LARGEST_BYTE.bit_length()))):
            skip = out.label()
            out.branch(left, Relation.LESS, piece, skip)
            out.emit(Op.VARIABLE_TONE, pitch, piece)
            out.emit(Op.SUBTRACT, left, piece)
            out.place(skip)
        return []

    def _byte(self, expr: ir.Expr) -> Operand:
        value = self._expressions.value(expr)
        return value & LARGEST_BYTE if type(value) is int else value

    def _log(self, reg: Reg, value: ir.Expr) -> Reg:
        self._expressions.assign(reg, value)
        self._out.emit(Op.LOG, reg)
        return reg

    def _view(self, value: Operand, decimals: int = 0) -> None:
        self._out.emit(Op.USER_VIEW, 0, decimals, value)

    def _display_reg(self) -> Reg:
        """The display follows its source, and only globals can be shown or logged, so each task has one."""
        task = self._out.routine.runners
        if task not in self._shown:
            self._shown[task] = Reg(
                "shown", self._out.span, 0, is_volatile=True, is_atomic=True, needs_global=True
            )
        return self._shown[task]

    def _own_global(self, name: str) -> Reg:
        """One for all tasks, since a print with a format holds a lock. The datalog says which was logged."""
        new = Reg(name, self._out.span, 0, is_volatile=True, is_atomic=True, needs_global=True)
        return self._own.setdefault(name, new)

    def _scratch_global(self, is_shown: bool = True) -> Reg:
        if not self._out.style.for_speed or len(self._facts.program.tasks) > 1:
            return self._display_reg() if is_shown else self._own_global("logged")
        reg = self._out.reg()
        reg.needs_global = True
        return reg
