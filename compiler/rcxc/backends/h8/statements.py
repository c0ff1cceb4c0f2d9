"""Instruction selection for the statements of one routine."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from rcxc.artifact import Mark
from rcxc.backends.h8.arithmetic import probed, width_of
from rcxc.backends.h8.emitter import LOOP_WEIGHT, Emitter
from rcxc.backends.h8.expressions import Expressions
from rcxc.backends.h8.places import Places
from rcxc.backends.h8.runtime import calls
from rcxc.backends.h8.runtime.image import task_record
from rcxc.backends.h8.steps import Point, Words
from rcxc.backends.h8.storage import PASSED, REGISTER_WORDS, Storage, word_count
from rcxc.backends.h8.turns import must_yield
from rcxc.backends.source_quotes import quote
from rcxc.diagnostics import Span
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import Symbol
from rcxc.formats.native_image import UNIT
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import RELATIONS
from rcxc.ir.bounds import bounds, is_float, result_types
from rcxc.ir.nodes import BinaryOp, Type
from rcxc.ir.primitives import CONSTANT_ARGUMENTS, Effect

LONGEST_SHORT_WAIT = 30_000
HEAVIEST = LOOP_WEIGHT**5
_WIDE_EFFECTS = (Effect.PRINT, Effect.SHOW, Effect.LOG, Effect.SEED)


class Callee(NamedTuple):
    """A function keeps no register for its caller, who is told which it destroys."""

    destroys: frozenset[int]
    stack: int  # In bytes, with its return address and all that it calls.


@dataclass
class Shared:
    """What the routines of one program have in common."""

    program: ir.Program
    sensor_modes: Mapping[int, int]
    storage: Storage = field(default_factory=Storage)
    labels: Iterator[int] = field(default_factory=count)
    callees: dict[ir.Function, Callee] = field(default_factory=dict)


class Selection:
    def __init__(self, shared: Shared, routine: ir.Routine) -> None:
        self._shared, self._routine = shared, routine
        self.out = Emitter(shared.labels, shared.program.options.checked)
        self.places = Places(self.out, shared.storage)
        self._expressions = Expressions(self.out, self.places, shared.sensor_modes)
        self._jumps: dict[tuple[type, ir.Label], Symbol] = {}
        self._last_quote = ""
        self._results = result_types(routine) if isinstance(routine, ir.Function) else ()
        if isinstance(routine, ir.Function):
            counts = [word_count(parameter.type) for parameter in routine.parameters]
            given = self._received(asm.WORDS[: min(sum(counts), REGISTER_WORDS)], counts)
            for parameter, value in zip(routine.parameters, given, strict=True):
                self.places.store(parameter, value)
        self._body(routine.body)
        self._return(())

    def _body(self, body: ir.Body) -> None:
        for before, stmt in zip((None, *body), body, strict=False):
            self._at(stmt.span)
            if isinstance(stmt, ir.Loop):
                self._loop(stmt, before)
            else:
                self._statement(stmt)

    def _at(self, span: Span) -> None:
        if (text := quote(span, self._shared.program.tasks[0].span)) != self._last_quote:
            self._last_quote = text
            self.out.add(asm.Comment(text))
            self.out.add(Point(Mark(UNIT, 0, 0, span)))

    def _statement(self, stmt: ir.Stmt) -> None:
        out, places, value = self.out, self.places, self._expressions.value
        match stmt:
            case ir.Assign(var):
                places.store(var, value(stmt.value, word_count(var.type)))
            case ir.Store(array):
                stored = value(stmt.value, word_count(array.type))
                places.store_item(array, *self._expressions.index(stmt, array), stored)
            case ir.Fill(array):
                places.fill(array, value(stmt.value, word_count(array.type)))
            case ir.Restart(watch):
                out.routine("rt_restart", (places.read(asm.Immediate(places.address_of(watch))),), 0)
            case ir.Do():
                self._do(stmt)
            case ir.Wait(time):
                is_short = Type.INT16.holds(bounds(time).low) and bounds(time).high <= LONGEST_SHORT_WAIT
                out.routine("rt_wait" if is_short else "rt_wait32", value(time, 2 - is_short), 0)
            case ir.Idle():
                out.routine("rt_idle", (), 0)
            case ir.Call():
                self._call(stmt)
            case ir.Return(values):
                results = zip(values, self._results, strict=True)
                self._return(
                    tuple(word for expr, type_ in results for word in value(expr, word_count(type_)))
                )
            case ir.If():
                self._if(stmt)
            case ir.Block(label):
                end = self._jumps[ir.Break, label] = out.new_label()
                self._body(stmt.body)
                out.place(end)
            case ir.Break(label) | ir.Continue(label):
                out.emit("bra", self._jumps[type(stmt), label])
            case ir.Start(task) | ir.Stop(task):
                record = places.read(asm.Immediate(task_record(self._shared.program.tasks.index(task))))
                out.routine("rt_start" if isinstance(stmt, ir.Start) else "rt_stop", (record,), 0)
            case ir.Fail():
                out.fail(stmt.fault, stmt.span, stmt.detail)

    def _if(self, stmt: ir.If) -> None:
        out, other, end = self.out, self.out.new_label(), self.out.new_label()
        fails = bool(stmt.then) and isinstance(stmt.then[-1], ir.Fail)
        self._expressions.branch(stmt.condition, fails, other)
        if fails:
            with out.out_of_line():
                out.place(other)
                self._last_quote = ""
                self._body(stmt.then)
            self._body(stmt.otherwise)
            return
        self._body(stmt.then)
        out.emit("bra", end)
        out.place(other)
        self._body(stmt.otherwise)
        out.place(end)

    def _loop(self, loop: ir.Loop, before: ir.Stmt | None) -> None:
        """The test comes last, so that a round takes one branch."""
        out, weight = self.out, self.out.weight
        top, step, test, end = (out.new_label() for _ in range(4))
        self._jumps |= {(ir.Break, loop.label): end, (ir.Continue, loop.label): step}
        if not _is_entered(loop.condition, before):
            out.emit("bra", test)
        out.weight = min(weight * LOOP_WEIGHT, HEAVIEST)
        out.place(top)
        self._body(loop.body)
        out.place(step)
        self._at(loop.span)
        if len(self._shared.program.tasks) > 1 and must_yield(loop):
            out.call([asm.op("bsr", Symbol("rt_yield"))], destroys=())
        self._body(loop.step)
        out.place(test)
        self._expressions.branch(loop.condition, True, top)
        out.weight = weight
        out.place(end)

    def _do(self, stmt: ir.Do) -> None:
        effect, fixed = stmt.effect, CONSTANT_ARGUMENTS.get(stmt.effect, 0)
        constants, others = [bounds(each).low for each in stmt.arguments[:fixed]], stmt.arguments[fixed:]
        if effect is Effect.NOTE:
            noted = self._expressions.value(others[0], width_of(others[0]))
            return self.out.probe(Mark(UNIT, 0, 0, stmt.span), "note", probed(noted, others[0]))
        count = 2 if effect in _WIDE_EFFECTS else 1
        if effect in (Effect.MOTOR, Effect.TONE):
            others = tuple(_clamped(each, stmt.span) for each in others)
        arguments = tuple(word for each in others for word in self._expressions.value(each, count))
        code = calls.do(effect, constants, is_float=any(map(is_float, others)))
        self.out.call(code.items, arguments, 0, code.destroys)
        return None

    def _call(self, call: ir.Call) -> None:
        function, shared = call.function, self._shared
        pairs = zip(call.arguments, function.parameters, strict=True)
        arguments = tuple(
            word for expr, var in pairs for word in self._expressions.value(expr, word_count(var.type))
        )
        types = result_types(function)
        counts = [word_count(type_) for type_ in types]
        code = [asm.op("bsr", shared.storage.symbol(function))]
        in_registers = self.out.call(
            code, self._passed(arguments), min(sum(counts), REGISTER_WORDS), shared.callees[function].destroys
        )
        for var, type_, result in zip(call.results, types, self._received(in_registers, counts), strict=True):
            self.places.store(var, self.places.resized(result, word_count(var.type), type_.bounds))

    def _return(self, results: Words) -> None:
        is_task = isinstance(self._routine, ir.Task)
        self.out.call(
            [asm.op("bra", Symbol("rt_exit")) if is_task else asm.op("rts")], self._passed(results), 0, ()
        )

    def _passed(self, value: Words) -> Words:
        """Those for registers. No task can switch before the others have been read."""
        storage = self._shared.storage
        storage.passed_words = max(storage.passed_words, len(value) - REGISTER_WORDS)
        for place, word in enumerate(value[REGISTER_WORDS:]):
            self.places.write(word, asm.Absolute(PASSED + 2 * place))
        return value[:REGISTER_WORDS]

    def _received(self, registers: Words, counts: list[int]) -> Iterator[Words]:
        copies = [self.out.copy(register) for register in registers]
        others = (self.places.read(asm.Absolute(PASSED + 2 * place)) for place in count())
        for size in counts:
            yield tuple(copies.pop(0) if copies else next(others) for _ in range(size))


def _is_entered(condition: ir.Expr, before: ir.Stmt | None) -> bool:
    match before, condition:
        case ir.Assign(var, ir.Const(first)), ir.Compare(relation, ir.Load(tested), ir.Const(last)):
            return var is tested and bool(RELATIONS[relation](first, last))
    return isinstance(condition, ir.Const) and bool(condition.value)


def _clamped(expr: ir.Expr, span: Span) -> ir.Expr:
    """To an unsigned word."""
    least, most = Type.UINT16.bounds
    if bounds(expr).high > most:
        expr = ir.Binary(BinaryOp.MIN, expr, ir.Const(most), span, Type.INT32)
    is_too_low = not Type.INT16.holds(bounds(expr).low) or (bounds(expr).low < least and width_of(expr) == 2)
    return ir.Binary(BinaryOp.MAX, expr, ir.Const(least), span, Type.INT32) if is_too_low else expr
