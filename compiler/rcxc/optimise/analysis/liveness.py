"""Liveness analysis of locals, walking backwards. A set of variables is a bit mask."""

from dataclasses import dataclass

from rcxc.ir import nodes as ir
from rcxc.ir.control_flow import is_endless
from rcxc.ir.rewrite import same_or_new, with_branches, with_loop_parts
from rcxc.ir.walk import expressions, operands


@dataclass(slots=True)
class Later:
    """A statement already visited, and what is live after its own expressions."""

    stmt: ir.Stmt
    live: int


class Liveness:
    def __init__(self) -> None:
        self.outside = 0  # For a fragment of a routine: what is live where a jump leaves it.
        self._bits: dict[ir.Var, int] = {}
        self._at_break: dict[ir.Label, int] = {}
        self._at_continue: dict[ir.Label, int] = {}

    def bit(self, var: ir.Var) -> int:
        """Globals have a bit too, but it says nothing of other routines."""
        bit = self._bits.get(var)
        if bit is None:
            bit = self._bits[var] = 1 << len(self._bits)
        return bit

    def uses(self, expr: ir.Expr) -> int:
        if isinstance(expr, ir.Load):
            return self.bit(expr.var)
        used = 0
        for operand in operands(expr):
            used |= self.uses(operand)
        return used

    def visit(self, stmt: ir.Stmt, live: int, later: list[Later]) -> ir.Stmt | None:
        """Keep a statement by appending it to `later`, which holds its successors in reverse order.

        Returns the statement whose reads and writes count for liveness, or None if it is dropped.
        """
        later.append(Later(stmt, live))
        return stmt

    def rewrite(self, body: ir.Body, live: int = 0) -> tuple[ir.Body, int]:
        """The body after `visit` has seen each statement, and what is live before it."""
        later: list[Later] = []
        for stmt in reversed(body):
            match stmt:
                case ir.If():
                    then, in_then = self.rewrite(stmt.then, live)
                    otherwise, in_otherwise = self.rewrite(stmt.otherwise, live)
                    stmt, live = with_branches(stmt, stmt.condition, then, otherwise), in_then | in_otherwise
                case ir.Loop():
                    at_top = self._through_loop(stmt, live)
                    step, self._at_continue[stmt.label] = self.rewrite(stmt.step, at_top)
                    inner, _ = self.rewrite(stmt.body, self._at_continue[stmt.label])
                    stmt, live = with_loop_parts(stmt, stmt.condition, inner, step), at_top
                case ir.Block():
                    self._at_break[stmt.label] = live
                    inner, live = self.rewrite(stmt.body, live)
                    stmt = stmt if inner is stmt.body else ir.Block(stmt.label, inner, stmt.span)
                case _:
                    live = self._after(stmt, live)
            if (kept := self.visit(stmt, live, later)) is not None:
                live = self._before(kept, live)
        return same_or_new(body, [item.stmt for item in reversed(later)]), live

    def live_before(self, body: ir.Body, live: int = 0) -> int:
        for stmt in reversed(body):
            match stmt:
                case ir.If():
                    live = self.live_before(stmt.then, live) | self.live_before(stmt.otherwise, live)
                case ir.Loop():
                    live = self._through_loop(stmt, live)
                case ir.Block():
                    self._at_break[stmt.label] = live
                    live = self.live_before(stmt.body, live)
                case _:
                    live = self._after(stmt, live)
            live = self._before(stmt, live)
        return live

    def _through_loop(self, loop: ir.Loop, after: int) -> int:
        """What is live at the top. One walk is exact, since a second iteration finds no new read."""
        self._at_break[loop.label] = after
        at_top = self.uses(loop.condition)
        if not is_endless(loop):
            at_top |= after
        self._at_continue[loop.label] = self.live_before(loop.step, at_top)
        return at_top | self.live_before(loop.body, self._at_continue[loop.label])

    def _after(self, stmt: ir.Stmt, live: int) -> int:
        if isinstance(stmt, ir.Break):
            return self._at_break.get(stmt.label, self.outside)
        if isinstance(stmt, ir.Continue):
            return self._at_continue.get(stmt.label, self.outside)
        return 0 if isinstance(stmt, ir.Return | ir.Fail) else live

    def _before(self, stmt: ir.Stmt, live: int) -> int:
        if isinstance(stmt, ir.Assign):
            return live & ~self.bit(stmt.var) | self.uses(stmt.value)
        if isinstance(stmt, ir.Call):
            for var in stmt.results:
                live &= ~self.bit(var)
        for expr in expressions(stmt):
            live |= self.uses(expr)
        return live
