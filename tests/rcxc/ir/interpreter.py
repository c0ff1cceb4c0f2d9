"""Runs the IR itself, so that passes can be tested with no back end. It checks every range left on a load."""

import math
import random
from dataclasses import dataclass, field

from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, is_float
from rcxc.ir.faults import checks_of
from rcxc.ir.primitives import Effect, Reading
from rcxc.ir.walk import operands
from rcxc.output import Transcript

MAX_STEPS = 300_000


class FaultError(Exception):
    def __init__(self, fault, span):
        self.fault, self.span = fault, span


@dataclass
class Run:
    printed: list = field(default_factory=list)
    output: list = field(default_factory=list)
    fault: ir.Fault | None = None
    line: int | None = None
    has_ended: bool = False


def interpret(program, sensors=(1023, 1023, 1023), seed=0):
    """Tasks take turns between statements, in an order that the seed fixes."""
    return _Machine(sensors, seed).run(program)


class _Machine:
    def __init__(self, sensors, seed):
        self.sensors = sensors
        self.random = random.Random(seed)
        self.globals = {}
        self.running = {}
        self.wakes = {}
        self.now = 0.0
        self.result = Run()

    def run(self, program):
        self.transcript = Transcript(program.catalogue)
        self.start(program.tasks[0])
        try:
            for _ in range(MAX_STEPS):
                if not self.running:
                    self.result.has_ended = True
                    break
                self.now = max(self.now + 0.01, min(self.wakes[task] for task in self.running))
                task = self.random.choice([task for task in self.running if self.wakes[task] <= self.now])
                steps = self.running[task]
                pause = next(steps, None)
                if self.running.get(task) is steps:
                    if pause is None:
                        del self.running[task]
                    else:
                        self.wakes[task] = self.now + pause
        except FaultError as error:
            self.result.fault, self.result.line = error.fault, error.span.line
        return self.result

    def start(self, task):
        self.running[task], self.wakes[task] = self.body(task.body, {}), self.now

    def home(self, storage, frame):
        return self.globals if storage.is_global else frame

    def body(self, body, frame):
        """Yields a pause before each statement, and returns the jump that left the body, if one did."""
        for stmt in body:
            yield 0
            jump = None
            match stmt:
                case ir.If():
                    jump = yield from self.body(
                        stmt.then if self.value(stmt.condition, frame) else stmt.otherwise, frame
                    )
                case ir.Block():
                    jump = yield from self.body(stmt.body, frame)
                case ir.Loop():
                    jump = yield from self.loop(stmt, frame)
                case ir.Break() | ir.Continue():
                    return stmt
                case ir.Return():
                    return [self.value(value, frame) for value in stmt.values]
                case ir.Call():
                    values = [self.value(argument, frame) for argument in stmt.arguments]
                    inner = dict(zip(stmt.function.parameters, values, strict=True))
                    results = (yield from self.body(stmt.function.body, inner)) or []
                    for var, value in zip(stmt.results, results, strict=True):
                        self.home(var, frame)[var] = value
                case ir.Wait():
                    yield max(self.value(stmt.milliseconds, frame), 0)
                case _:
                    self.act(stmt, frame)
            if jump is not None and not (
                isinstance(jump, ir.Break) and jump.label is getattr(stmt, "label", None)
            ):
                return jump
        return None

    def loop(self, loop, frame):
        assert all(isinstance(stmt, ir.Assign) for stmt in loop.step)
        while self.value(loop.condition, frame):
            jump = yield from self.body(loop.body, frame)
            if jump is not None and not (isinstance(jump, ir.Continue) and jump.label is loop.label):
                return jump
            yield from self.body(loop.step, frame)
            yield 0
        return None

    def act(self, stmt, frame):
        match stmt:
            case ir.Assign():
                self.home(stmt.var, frame)[stmt.var] = self.value(stmt.value, frame)
            case ir.Store():
                value, index = self.value(stmt.value, frame), self.value(stmt.index, frame)
                items = self.home(stmt.array, frame).setdefault(stmt.array, [None] * stmt.array.length)
                items[_checked_index(items, index, stmt.span)] = value
            case ir.Fill():
                self.home(stmt.array, frame)[stmt.array] = [self.value(stmt.value, frame)] * stmt.array.length
            case ir.Restart():
                self.home(stmt.watch, frame)[stmt.watch] = self.now
            case ir.Do():
                values = [self.value(argument, frame) for argument in stmt.arguments]
                if stmt.effect in (Effect.PRINT, Effect.LOG, Effect.BEGIN_PRINT):
                    for part in self.transcript.take(values[0], stmt.effect is Effect.BEGIN_PRINT):
                        (self.result.output if isinstance(part, str) else self.result.printed).append(part)
            case ir.Start():
                self.start(stmt.task)
            case ir.Stop():
                self.running.pop(stmt.task, None)
            case ir.Fail():
                raise FaultError(stmt.fault, stmt.span)

    def value(self, expr, frame):
        match expr:
            case ir.Const() | ir.FloatConst():
                return expr.value
            case ir.Load():
                value = self.home(expr.var, frame)[expr.var]
            case ir.Element():
                sequence, index = expr.sequence, self.value(expr.index, frame)
                items = (
                    sequence.values
                    if isinstance(sequence, ir.LookupTable)
                    else self.home(sequence, frame)[sequence]
                )
                value = items[_checked_index(items, index, expr.span)]
            case ir.Unary() | ir.Binary() | ir.Scale():
                value = arithmetic.evaluate(expr, *[self.value(each, frame) for each in operands(expr)])
            case ir.FloatUnary():
                return arithmetic.FLOAT_UNARY[expr.op](self.value(expr.operand, frame))
            case ir.FloatBinary():
                left, right = self.value(expr.left, frame), self.value(expr.right, frame)
                value = arithmetic.float_binary(expr.op, left, right)
                if value is ir.Fault.FLOAT_OVERFLOW and not expr.is_checked:
                    return math.nan
            case ir.SignBit():
                return int(math.copysign(1, self.value(expr.operand, frame)) < 0)
            case ir.ToFloat():
                return arithmetic.single(self.value(expr.operand, frame))
            case ir.ToInt():
                value = arithmetic.to_int(self.value(expr.operand, frame), expr.type)
            case ir.Compare() | ir.FloatCompare():
                relation = arithmetic.RELATIONS[expr.relation]
                return int(relation(self.value(expr.left, frame), self.value(expr.right, frame)))
            case ir.Logical():
                left = bool(self.value(expr.left, frame))
                return int(bool(self.value(expr.right, frame)) if left == expr.is_and else left)
            case ir.Select():
                return self.value(expr.then if self.value(expr.condition, frame) else expr.otherwise, frame)
            case ir.Elapsed():
                elapsed = max(int(self.now - self.home(expr.watch, frame)[expr.watch]) - expr.skipped, 0)
                return min(elapsed // 1000 if expr.in_seconds else elapsed, expr.type.bounds.high)
            case ir.Read(reading=Reading.SENSOR_RAW):
                return self.sensors[expr.argument]
            case ir.Read(reading=Reading.TICKS):
                return int(self.now // 10) & ir.INT_MAX
            case ir.Read():
                return self.random.randint(*bounds(expr))
        if isinstance(value, ir.Fault):
            assert value in checks_of(expr), f"{expr.span}: {value.name} was proved impossible"
            raise FaultError(value, expr.span)
        if is_float(expr):
            return value
        low, high = bounds(expr)
        assert low <= value <= high, f"{value} is outside the range {low}..{high}"
        return value


def _checked_index(items, index, span):
    if not -len(items) <= index < len(items):
        raise FaultError(ir.Fault.BAD_INDEX, span)
    return index
