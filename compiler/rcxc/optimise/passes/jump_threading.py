"""Jump threading by tail duplication: copy the code after a branch into the paths that decide its tests.

After `dark = raw > 500`, or an inlined function that returns constants, the tests of the result fold away.
Each such split is folded on trial, and kept if the time that it saves is worth the code that it adds.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.control_flow import falls_through, is_endless
from rcxc.ir.rewrite import Cloner, map_bodies, map_statements, same_or_new
from rcxc.ir.walk import expressions, loads_in, statements, subexpressions
from rcxc.optimise.analysis.profitability import Estimate, estimate, profit
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.manager import PassManager
from rcxc.optimise.passes.control_flow_simplification import simplify_control_flow
from rcxc.optimise.passes.copy_propagation import propagate_copies
from rcxc.optimise.passes.forward_substitution import substitute_in_fragment
from rcxc.optimise.passes.range_propagation import fold_fragment
from rcxc.optimise.simplify.comparisons import ONE, ZERO

MAX_EXITS = 24
MAX_LEAD = 3  # Plain assignments before a branch that join a trial, since a path may keep their values.
MAX_FOLLOWING = 5  # Statements.
TRIAL_BUDGET = 30  # Times the size of the routine. The limit keeps compile time linear.
LARGE_PROGRAM = 500  # A larger one has little room for copies, so it gets no more trials than this size.


class _Split(NamedTuple):
    code: ir.Body
    taken: int  # How many of the following statements it includes.


def thread_jumps(manager: PassManager) -> None:
    program_size = max(manager.program_size(), LARGE_PROGRAM)
    for routine in manager.changed_routines(__name__):
        budget = TRIAL_BUDGET * estimate(routine.body).size * LARGE_PROGRAM / program_size
        routine.body = _Splitter(routine.body, manager.infos[routine], budget).visit(routine.body)


class _Splitter:
    def __init__(self, body: ir.Body, info: RoutineInfo, budget: float) -> None:
        self._info = info
        self._loads = loads_in(body)
        self._budget = budget

    def visit(self, body: ir.Body) -> ir.Body:
        done: list[ir.Stmt] = []
        pending = list(reversed(body))
        while pending:
            stmt = map_bodies(pending.pop(), self.visit)
            lead = _lead(done)
            if split := self._best_split(lead, stmt, tuple(pending[: -MAX_FOLLOWING - 1 : -1])):
                del done[len(done) - len(lead) :], pending[len(pending) - split.taken :]
                pending += reversed(split.code)
            else:
                done.append(stmt)
        return same_or_new(body, done)

    def _best_split(self, lead: ir.Body, stmt: ir.Stmt, following: ir.Body) -> _Split | None:
        best, best_profit, replaced = None, 0.0, lead
        for code, taken in _splits(_as_branch(stmt), following):
            if self._budget <= 0:
                break
            old, new = (*lead, stmt, *following[:taken]), fold_fragment((*lead, *code), self._info)
            new = propagate_copies(new, self._info, is_fragment=True)
            new = substitute_in_fragment(
                Cloner(fresh_locals=False).body(new), self._info, self._read_later(old)
            )
            before, after = _estimate(old), _estimate(simplify_control_flow(new, self._info))
            self._budget -= before.size + after.size
            if (gain := profit(before, after, self._info.costs)) > best_profit:
                best, best_profit, replaced = _Split(new, taken), gain, old
        if best:
            self._loads.subtract(loads_in(replaced))
            self._loads.update(loads_in(best.code))
        return best

    def _read_later(self, fragment: ir.Body) -> Iterable[ir.Var]:
        inside = loads_in(fragment)
        assigned = (stmt.var for stmt in statements(fragment) if isinstance(stmt, ir.Assign))
        return [var for var in assigned if self._loads[var] > inside[var]]


def _estimate(fragment: ir.Body) -> Estimate:
    return estimate(map_statements(fragment, _as_branch))


def _lead(earlier: list[ir.Stmt]) -> ir.Body:
    count = 0
    while count < min(MAX_LEAD, len(earlier)):
        match earlier[-1 - count]:
            case ir.Assign(value=ir.Const() | ir.Load()):
                count += 1
            case _:
                break
    return tuple(earlier[len(earlier) - count :])


def _as_branch(stmt: ir.Stmt) -> ir.Stmt:
    """An assignment of a test or a conditional expression, as an `If`."""
    match stmt:
        case ir.Assign(var, ir.Select(condition, then, otherwise)):
            arms = [_as_branch(ir.Assign(var, value, stmt.span)) for value in (then, otherwise)]
        case ir.Assign(var, ir.Compare() | ir.Logical() as condition):
            arms = [ir.Assign(var, value, stmt.span) for value in (ONE, ZERO)]
        case _:
            return stmt
    return ir.If(condition, (arms[0],), (arms[1],), stmt.span)


def _splits(stmt: ir.Stmt, following: ir.Body) -> Iterator[_Split]:
    """The ways to split that are worth a trial."""
    if isinstance(stmt, ir.If) and (nested := _on_first_test(stmt)):
        yield _Split((nested,), 0)
    if not following or not _is_fork(stmt):
        return
    inside = list(statements((stmt,)))
    assignments = [inner for inner in map(_as_branch, inside) if isinstance(inner, ir.Assign)]
    assigned = {each.var for each in assignments}
    decided = {each.var for each in assignments if isinstance(each.value, ir.Const)}
    decided.update(
        inner.var for inner in inside if isinstance(inner, ir.Assign) and _as_branch(inner) is not inner
    )
    tested = {var for inner in inside if isinstance(inner, ir.If) for var in _tested(inner.condition)}
    for taken, reader in enumerate(following, 1):
        if isinstance(reader, ir.Loop | ir.Block):
            return
        read = _loaded(expressions(reader))
        if (
            not decided.isdisjoint(read)
            or (_is_copy(reader) and not assigned.isdisjoint(read))
            or (isinstance(reader, ir.If) and not tested.isdisjoint(_tested(reader.condition)))
        ):
            exits = _TailDuplicator(following[:taken])
            code = exits.tail((stmt,))
            if not 1 < exits.count <= MAX_EXITS:
                return
            yield _Split(code, taken)


def _on_first_test(stmt: ir.If) -> ir.If | None:
    """In `if state == 1 and a: ... elif state == 2 and b:`, the first test also decides the third."""
    match stmt:
        case ir.If(ir.Logical(True, first, rest), then, (ir.If() as second,)):
            while isinstance(first, ir.Logical) and first.is_and:
                rest = ir.Logical(True, first.right, rest)
                first = first.left
            if not _tested(first).isdisjoint(_tested(second.condition)):
                return ir.If(first, (ir.If(rest, then, (second,), stmt.span),), (second,), stmt.span)
    return None


def _is_fork(stmt: ir.Stmt) -> bool:
    return isinstance(stmt, ir.If | ir.Block) or (isinstance(stmt, ir.Loop) and is_endless(stmt))


def _is_copy(stmt: ir.Stmt) -> bool:
    return isinstance(stmt, ir.Assign | ir.Return | ir.Do) and any(
        type(e) is ir.Load for e in expressions(stmt)
    )


def _loaded(exprs: Iterable[ir.Expr]) -> set[ir.Var]:
    return {part.var for expr in exprs for part in subexpressions(expr) if isinstance(part, ir.Load)}


def _tested(condition: ir.Expr) -> set[ir.Var]:
    """The variables that it compares with constants."""
    match condition:
        case ir.Load(var) | ir.Compare(_, ir.Load(var), ir.Const()):
            return {var}
        case ir.Logical():
            return _tested(condition.left) | _tested(condition.right)
    return set()


class _TailDuplicator:
    """Adds code to every path by which control leaves a statement for the next."""

    def __init__(self, code: ir.Body) -> None:
        self.count = 0
        self._code = code
        self._labels: set[ir.Label] = set()

    def tail(self, body: ir.Body) -> ir.Body:
        last = _as_branch(body[-1]) if body else None
        if last is None or not _is_fork(last):
            return self._at_breaks(body) + (self._attach() if falls_through(body) else ())
        rest = self._at_breaks(body[:-1])
        if isinstance(last, ir.Loop | ir.Block):
            self._labels.add(last.label)
        if isinstance(last, ir.Loop):
            return rest + self._at_breaks((last,))
        return *rest, map_bodies(last, self.tail)

    def _at_breaks(self, body: ir.Body) -> ir.Body:
        def leave(stmt: ir.Stmt) -> ir.Body:
            is_exit = isinstance(stmt, ir.Break) and stmt.label in self._labels
            return (*self._attach(), stmt) if is_exit else (stmt,)

        return map_statements(body, leave) if self._labels else body

    def _attach(self) -> ir.Body:
        self.count += 1
        return self._code
