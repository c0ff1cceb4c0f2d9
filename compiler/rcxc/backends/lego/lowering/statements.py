"""From the IR's statements to instructions."""

from dataclasses import dataclass, field

from rcxc.backends.lego.analysis.program_facts import ProgramFacts
from rcxc.backends.lego.analysis.trip_counts import CountedLoop
from rcxc.backends.lego.instructions import Instr, Reg, Routine, wrap
from rcxc.backends.lego.lowering import checks, sequences
from rcxc.backends.lego.lowering.effects import Effects
from rcxc.backends.lego.lowering.emitter import Emitter, Ranged, Style
from rcxc.backends.lego.lowering.expressions import Expressions, is_strict, jumps_best_when_true
from rcxc.backends.lego.lowering.stopwatches import Stopwatches
from rcxc.backends.lego.lowering.storage import Storage, tables_in_slots
from rcxc.backends.lego.lowering.sub_selection import choose_subs
from rcxc.formats.lego_image import Kind
from rcxc.formats.opcodes import Op
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import INT_MAX, INT_MIN, Relation
from rcxc.ir.primitives import Effect

SOON = 4  # A print is never seen if another follows within this many statements.


@dataclass
class _Frame:
    """One copy of a routine."""

    end: Instr
    results: list[Reg]
    breaks: dict[ir.Label, Instr] = field(default_factory=dict)
    continues: dict[ir.Label, Instr] = field(default_factory=dict)


class Lowering:
    def __init__(self, facts: ProgramFacts, style: Style) -> None:
        self._facts = facts
        self._tasks = {
            task: Routine(Kind.TASK, number, task.name if number else "main", task.span, runners=1 << number)
            for number, task in enumerate(facts.program.tasks)
        }
        tables = tables_in_slots(facts, style)
        self.out = Emitter(style, self._tasks[facts.program.tasks[0]], choose_subs(facts, style, tables))
        self.storage = Storage(facts, self.out, tables)
        self._watches = Stopwatches(facts, self.storage, self.out)
        self._expressions = Expressions(self.out, self.storage, self._watches)
        self._effects = Effects(facts, self.out, self._expressions)
        self._frame = _Frame(self.out.label(), [])
        self._loop_depth = 0
        self._left_out: set[int] = set()  # The `id` of each increment that a COUNT_DOWN replaces.

    def run(self) -> list[Routine]:
        """The tasks in their order, and then the subs."""
        for task, routine in self._tasks.items():
            self.out.begin(routine)
            self._routine(task, [])
            self.out.finish()
        routines = [*self._tasks.values(), *self.out.subs.values()]
        for routine in routines:
            self._watches.drop_needless_tests(routine)
        return routines

    def _routine(self, routine: ir.Routine, given: list[Reg]) -> list[Reg]:
        out, outer, span = self.out, self._frame, self.out.span
        parameters, results = {}, []
        if isinstance(routine, ir.Function):
            parameters = dict(zip(routine.parameters, given, strict=True))
            results = [out.reg() for _ in range(routine.result_count)]
        self._frame = _Frame(out.label(), results)
        with self.storage.frame(parameters):
            self._body(routine.body, ends_program=[routine] == self._facts.program.tasks)
        out.place(self._frame.end)
        self._frame, out.span = outer, span
        return results

    def _body(self, body: ir.Body, ends_program: bool = False) -> None:
        for index, stmt in enumerate(body):
            self.out.span = stmt.span
            if not (isinstance(stmt, ir.Do) and stmt.effect is Effect.PRINT):
                self._statement(stmt)
            elif _prints_at_once(body[index + 1 : index + 1 + SOON]):
                self._effects.log_only(stmt.arguments[0])
            elif ends_program and index == len(body) - 1:
                self._effects.print_last(stmt.arguments[0])
            else:
                self._statement(stmt)

    def _statement(self, stmt: ir.Stmt) -> None:
        out, expressions, frame = self.out, self._expressions, self._frame
        match stmt:
            case ir.Assign():
                if id(stmt) not in self._left_out:
                    expressions.assign(self.storage.var(stmt.var), stmt.value)
            case ir.If():
                self._if(stmt)
            case ir.Do():
                self._effects.do(stmt.effect, stmt.arguments)
            case ir.Loop():
                self._loop(stmt)
            case ir.Block():
                end = frame.breaks[stmt.label] = out.label()
                self._body(stmt.body)
                out.place(end)
            case ir.Break():
                out.jump(frame.breaks[stmt.label])
            case ir.Continue():
                out.jump(frame.continues[stmt.label])
            case ir.Store():
                value, index = expressions.in_order((stmt.value, stmt.index))
                ranged = checks.index(out, Ranged(index, *bounds(stmt.index)), stmt.array.length)
                place = sequences.element(out, self.storage.array(stmt.array), stmt.array.length, ranged)
                out.emit(Op.SET if type(place) is Reg else Op.STORE, place, value)
            case ir.Fill():
                use_loop = out.style.for_speed and not self._loop_depth
                sequences.fill(out, self.storage.array(stmt.array), expressions.value(stmt.value), use_loop)
            case ir.Call():
                self._call(stmt)
            case ir.Return():
                for result, value in zip(frame.results, expressions.in_order(stmt.values), strict=True):
                    out.set(result, value)
                out.jump(frame.end)
            case ir.Wait():
                self._effects.wait(stmt.milliseconds)
            case ir.Restart():
                self._watches.restart(stmt.watch)
            case ir.Start():
                out.emit(Op.START_TASK, self._tasks[stmt.task].number)
            case ir.Stop():
                if stmt.task in self._tasks:
                    out.emit(Op.STOP_TASK, self._tasks[stmt.task].number)
            case ir.Fail():
                out.fail(stmt.span.line, stmt.fault, stmt.detail)
            case ir.Idle():
                pass  # A bytecode takes as long as a sensor's sample, and the shortest wait is 10 ms.

    def _call(self, stmt: ir.Call) -> None:
        function = stmt.function
        names = [parameter.name for parameter in function.parameters]
        arguments = list(zip(names, self._expressions.in_order(stmt.arguments), strict=True))
        results = self.out.call(
            function, function.name, arguments, lambda given: self._routine(function, given)
        )
        for var, result in zip(stmt.results, results, strict=True):
            self.out.set(self.storage.var(var), result)

    def _if(self, stmt: ir.If) -> None:
        out = self.out
        is_swapped = bool(stmt.otherwise) and (not stmt.then or jumps_best_when_true(stmt.condition))
        if not out.style.is_structured and len(stmt.otherwise) == 1 and isinstance(stmt.otherwise[0], ir.If):
            # The arm that comes last needs no jump, and the first of a chain tends to be the usual one.
            is_swapped |= bool(stmt.otherwise[0].otherwise) and not is_strict(stmt.condition)
        first, second = (stmt.otherwise, stmt.then) if is_swapped else (stmt.then, stmt.otherwise)
        middle, end = out.label(), out.label()
        self._expressions.branch(stmt.condition, is_swapped, middle)
        self._body(first)
        if second:
            out.jump(end)
        out.place(middle)
        self._body(second)
        out.place(end)

    def _loop(self, loop: ir.Loop) -> None:
        out, branch = self.out, self._expressions.branch
        top, test = out.label(), out.label()
        end = self._frame.breaks[loop.label] = out.label()
        count = self._facts.trip_counts.of(loop)
        if count and (counter := self._counter(loop, count, end)):
            self._left_out.add(id(count.increment))
            out.place(top)
            if out.style.is_structured:
                out.count_down(counter, end)
            self._round(loop)
            self._left_out.remove(id(count.increment))
            out.jump(top) if out.style.is_structured else out.count_down(counter, top)
        elif count and is_strict(loop.condition) and abs(count.step) == 1:
            branch(loop.condition, False, end)
            out.place(top)
            self._round(loop)
            branch(ir.Compare(Relation.NOT_EQUAL, ir.Load(count.var), count.stop), True, top)
        elif isinstance(loop.condition, ir.Const) or (
            is_strict(loop.condition) and not out.style.is_structured
        ):
            out.place(top)
            branch(loop.condition, False, end)
            self._round(loop)
            out.jump(top)
        else:
            if not (count and count.rounds):
                out.jump(test)
            out.place(top)
            self._round(loop)
            out.place(test)
            branch(loop.condition, True, top)
        out.place(end)

    def _round(self, loop: ir.Loop) -> None:
        step = self._frame.continues[loop.label] = self.out.label()
        self._loop_depth += 1
        self._body(loop.body)
        self.out.place(step)
        self._body(loop.step)
        self._loop_depth -= 1
        self.out.span = loop.span

    def _counter(self, loop: ir.Loop, count: CountedLoop, end: Instr) -> Reg | None:
        """Load a register for COUNT_DOWN, if nothing else in the loop needs its counter.

        NQC's `repeat` counts down to -1 at the top. Otherwise the count starts above -32768, so that one
        instruction at the bottom jumps back until it wraps.
        """
        out = self.out
        bias = 0 if out.style.is_structured else INT_MAX
        if count.is_read or checks_of(count.increment.value):
            return None
        if count.rounds is not None:
            return out.copy(wrap(count.rounds + bias)) if 0 < count.rounds <= INT_MAX else None
        match count:
            case CountedLoop(step=1, start=ir.Const(first), stop=ir.Load() as varying):
                offset, reach = count.overshoot - first, bounds(varying)
            case CountedLoop(step=-1, stop=ir.Const(last)):
                varying = ir.Load(count.var)
                offset, reach = -count.overshoot - last, bounds(count.start)
            case _:
                return None
        if reach.high + offset > INT_MAX:
            return None
        if reach.low + offset <= (INT_MIN if out.style.is_structured else 0):
            self._expressions.branch(loop.condition, False, end)
        steps = [(Op.ADD, wrap(offset + bias))] if offset + bias else []
        return out.compute(self._expressions.value(varying), *steps)


def _prints_at_once(following: ir.Body) -> bool:
    stmt = next((stmt for stmt in following if not isinstance(stmt, ir.Assign)), None)
    return isinstance(stmt, ir.Do) and stmt.effect is Effect.PRINT
