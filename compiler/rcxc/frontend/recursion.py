"""Turns each set of functions that call each other into one loop over an explicit stack.

So no pass and no back end meets recursion, and a recursion's depth is checked as a growing list's length is.
The functions are cut into segments at their recursive calls, and the loop runs the segment that is due. A
call saves only the caller's variables that are live after it.
"""

from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.state.shapes import zero_for
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import is_float
from rcxc.ir.call_graph import callees
from rcxc.ir.rewrite import map_bodies, map_statements
from rcxc.ir.walk import loads_in, statements, storage_in, written_by


@dataclass(eq=False)
class _Segment:
    number: int
    body: list[ir.Stmt] = field(default_factory=list)
    successors: list["_Segment"] = field(default_factory=list)
    call: ir.Call | None = None  # Ends it; its last successor is where that returns to.


def remove_recursion(program: ir.Program) -> None:
    reach = {function: callees(function.body) for function in program.functions}
    done: set[ir.Function] = set()
    for function, reached in reach.items():
        if function in reached and function not in done:
            cycle = [other for other in reached if function in reach[other]]
            done.update(cycle)
            _Flattener(program, cycle).run()
    if done:
        graph = {
            f: [s.function for s in statements(f.body) if isinstance(s, ir.Call)] for f in program.functions
        }
        program.functions = list(TopologicalSorter(graph).static_order())


class _Flattener:
    def __init__(self, program: ir.Program, cycle: list[ir.Function]) -> None:
        self._program, self._cycle = program, cycle
        self._span = span = cycle[0].span
        self._due, self._depth = ir.Var("segment", span), ir.Var("depth", span)
        self._room = ir.Room(cycle[0].name, span, ir.Var("room", span), "calls", is_needed_whole=False)
        self._stacks: dict[tuple[bool, int], ir.Array] = {}
        self._label = ir.Label("recursion")
        self._segments: list[_Segment] = []
        self._entries = {function: self._segment() for function in cycle}
        self._results = {function: _result_variables(function) for function in cycle}
        self._targets: dict[tuple[type, ir.Label], _Segment] = {}
        self._function, self._current = cycle[0], self._segments[0]

    def run(self) -> None:
        for function, entry in self._entries.items():
            self._function, self._current = function, entry
            _refuse_own_storage(function)
            self._cut(function.body)
            if not function.result_count:
                self._cut((ir.Return((), function.span),))
        live = self._live_variables()
        for segment in self._segments:
            if segment.call:
                self._add_call(segment, segment.call, live[segment.successors[-1]])
        self._wrap()
        self._program.rooms.append(self._room)

    def _segment(self) -> _Segment:
        self._segments.append(_Segment(len(self._segments)))
        return self._segments[-1]

    def _go(self, target: _Segment) -> ir.Body:
        self._current.successors.append(target)
        return ir.Assign(self._due, ir.Const(target.number), self._span), ir.Continue(self._label, self._span)

    def _go_on_in(self, target: _Segment, following: _Segment | None = None) -> None:
        self._current.body += self._go(target)
        self._current = following or target

    def _cut(self, body: ir.Body) -> None:
        for stmt in body:
            if not any(isinstance(s, ir.Call) and s.function in self._cycle for s in statements((stmt,))):
                self._current.body += map_statements((stmt,), self._redirect)
            elif isinstance(stmt, ir.Call):
                after = self._segment()
                self._current.call = stmt
                self._current.successors.append(after)
                self._current = after
            elif isinstance(stmt, ir.If):
                otherwise, end = self._segment(), self._segment()
                self._current.body.append(ir.If(stmt.condition, (), self._go(otherwise), stmt.span))
                self._cut(stmt.then)
                self._go_on_in(end, otherwise)
                self._cut(stmt.otherwise)
                self._go_on_in(end)
            elif isinstance(stmt, ir.Block):
                end = self._targets[ir.Break, stmt.label] = self._segment()
                self._cut(stmt.body)
                self._go_on_in(end)
            elif isinstance(stmt, ir.Loop):
                head, step, end = self._segment(), self._segment(), self._segment()
                self._targets |= {(ir.Break, stmt.label): end, (ir.Continue, stmt.label): step}
                self._go_on_in(head)
                self._current.body.append(ir.If(stmt.condition, (), self._go(end), stmt.span))
                self._cut(stmt.body)
                self._go_on_in(step)
                self._cut(stmt.step)
                self._go_on_in(head, end)

    def _redirect(self, stmt: ir.Stmt) -> ir.Stmt | ir.Body:
        if isinstance(stmt, ir.Break | ir.Continue) and (type(stmt), stmt.label) in self._targets:
            return self._go(self._targets[type(stmt), stmt.label])
        if not isinstance(stmt, ir.Return):
            return stmt
        span, depth = stmt.span, ir.Load(self._depth)
        return (
            *_assign_all(self._results[self._function], stmt.values, span),
            ir.If(depth, (), (ir.Break(self._label, span),), span),
            ir.Assign(self._depth, ir.Binary(ir.BinaryOp.SUBTRACT, depth, ir.Const(1), span), span),
            ir.Assign(self._due, ir.Element(self._stack(self._due, -1), depth, span), span),
            ir.Continue(self._label, span),
        )

    def _live_variables(self) -> dict[_Segment, set[ir.Var]]:
        """At the start of each segment. Only an assignment that is sure to run counts as one."""
        reads: dict[_Segment, set[ir.Var]] = {}
        kills: dict[_Segment, set[ir.Var]] = {}
        for segment in self._segments:
            assigned: set[ir.Var] = set()
            reads[segment], kills[segment], may_have_left = set(), set(), False
            for stmt in (*segment.body, *filter(None, [segment.call])):
                reads[segment] |= {var for var in loads_in((stmt,)) if not var.is_global} - assigned
                may_have_left |= any(isinstance(inner, ir.Continue) for inner in statements((stmt,)))
                written = {var for var in written_by(stmt) if isinstance(var, ir.Var)}
                assigned |= written
                kills[segment] |= set() if may_have_left else written
        live = {segment: set(found) for segment, found in reads.items()}
        is_growing = True
        while is_growing:
            is_growing = False
            for segment in reversed(self._segments):
                new = (
                    set().union(*(live[each] for each in segment.successors)) - kills[segment] - live[segment]
                )
                live[segment] |= new
                is_growing |= bool(new)
        return live

    def _add_call(self, segment: _Segment, call: ir.Call, live: set[ir.Var]) -> None:
        span, depth, after = call.span, ir.Load(self._depth), segment.successors[-1]
        order = dict.fromkeys(item for function in self._cycle for item in storage_in(function))
        saved = [var for var in order if isinstance(var, ir.Var) and var in live and var not in call.results]
        kinds = [var.type is ir.Type.FLOAT for var in saved]
        stacks = [self._stack(var, kinds[:place].count(kinds[place])) for place, var in enumerate(saved)]
        is_full = ir.Compare(ir.Relation.GREATER_EQUAL, depth, ir.Load(self._room.size))
        segment.body += [
            ir.If(is_full, (ir.Fail(ir.Fault.TOO_DEEP, span),), (), span),
            ir.Store(self._stack(self._due, -1), depth, ir.Const(after.number), span),
            *(ir.Store(stack, depth, ir.Load(var), span) for var, stack in zip(saved, stacks, strict=True)),
            ir.Assign(self._depth, ir.Binary(ir.BinaryOp.ADD, depth, ir.Const(1), span), span),
            *_assign_all(call.function.parameters, call.arguments, span),
            ir.Assign(self._due, ir.Const(self._entries[call.function].number), span),
            ir.Continue(self._label, span),
        ]
        after.body[:0] = [
            *(
                ir.Assign(var, ir.Element(stack, depth, span), span)
                for var, stack in zip(saved, stacks, strict=True)
            ),
            *_assign_all(call.results, tuple(map(ir.Load, self._results[call.function])), span),
        ]

    def _stack(self, var: ir.Var, number: int) -> ir.Array:
        key = var.type is ir.Type.FLOAT, number
        if key not in self._stacks:
            self._stacks[key] = ir.Array(f"{self._room.name}.stack", self._span, 0, type=var.type)
            self._room.arrays.append(self._stacks[key])
        return self._stacks[key]

    def _wrap(self) -> None:
        """One new function runs them all, and each old one calls it."""
        span = self._span
        parameters = [var for function in self._cycle for var in function.parameters]
        results = [var for function in self._cycle for var in self._results[function]]
        loop = ir.Loop(self._label, ir.Const(1), self._dispatch(self._segments), (), span)
        # A call may save a variable that has no value yet.
        others = dict.fromkeys(item for stmt in statements((loop,)) for item in written_by(stmt))
        unset = (
            v
            for v in others
            if isinstance(v, ir.Var) and not v.is_global and v not in (self._due, *parameters)
        )
        body: ir.Body = (
            *(ir.Assign(var, zero_for(var.type is ir.Type.FLOAT), span) for var in unset),
            loop,
            ir.Return(tuple(map(ir.Load, results)), span),
        )
        whole = ir.Function(self._room.name, span, (self._due, *parameters), len(results), body)
        self._program.functions.append(whole)
        for function, entry in self._entries.items():
            own = {var: replace(var) for var in function.parameters}
            arguments = (
                ir.Load(own[var]) if var in own else zero_for(var.type is ir.Type.FLOAT) for var in parameters
            )
            copies = {var: replace(var) for var in results}
            function.parameters = tuple(own.values())
            function.body = (
                ir.Call(whole, (ir.Const(entry.number), *arguments), tuple(copies.values()), function.span),
                ir.Return(tuple(ir.Load(copies[var]) for var in self._results[function]), function.span),
            )

    def _dispatch(self, segments: list[_Segment]) -> ir.Body:
        if len(segments) == 1:
            return tuple(segments[0].body)
        half = len(segments) // 2
        is_early = ir.Compare(ir.Relation.LESS, ir.Load(self._due), ir.Const(segments[half].number))
        return (
            ir.If(is_early, self._dispatch(segments[:half]), self._dispatch(segments[half:]), self._span),
        )


def _result_variables(function: ir.Function) -> tuple[ir.Var, ...]:
    values = next((stmt.values for stmt in statements(function.body) if isinstance(stmt, ir.Return)), ())
    return tuple(ir.Var("result", function.span, type=_type_for(value)) for value in values)


def _type_for(value: ir.Expr) -> ir.Type:
    return ir.Type.FLOAT if is_float(value) else ir.Type.INT32


def _assign_all(targets: tuple[ir.Var, ...], values: tuple[ir.Expr, ...], span: Span) -> ir.Body:
    """All at once, since a value may read another's target."""
    copies = [ir.Var(var.name, span, type=var.type) for var in targets]
    return (
        *(ir.Assign(copy, value, span) for copy, value in zip(copies, values, strict=True)),
        *(ir.Assign(var, ir.Load(copy), span) for var, copy in zip(targets, copies, strict=True)),
    )


def _refuse_own_storage(function: ir.Function) -> None:
    """Only variables are saved, so a list or a stopwatch must not be in use across a recursive call."""
    first_use: dict[ir.Storage, int] = {}
    calls: list[tuple[int, ir.Call]] = []
    loops: list[range] = []
    every = list(statements(function.body))
    for place, stmt in enumerate(every):
        if isinstance(stmt, ir.Loop):
            loops.append(range(place, place + sum(1 for _ in statements((stmt,)))))
        elif isinstance(stmt, ir.Call) and function in (stmt.function, *callees(stmt.function.body)):
            calls.append((place, stmt))
        for item in storage_in(ir.Task("", stmt.span, (map_bodies(stmt, lambda _: ()),))):
            if isinstance(item, ir.Var) or item.is_global:
                continue
            first = first_use.setdefault(item, place)
            end = max([place, *(loop.stop for loop in loops if place in loop and first not in loop)])
            if any(first < at for at, _ in calls) or any(
                isinstance(later, ir.Call) and function in (later.function, *callees(later.function.body))
                for later in every[place:end]
            ):
                raise error_at(
                    item.span,
                    f"each call of '{function.name}' would need its own '{item.name}' while it calls itself",
                    "make one outside the function and pass indices into it, or use a loop",
                )
