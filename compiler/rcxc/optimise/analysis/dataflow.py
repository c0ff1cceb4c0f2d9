"""Forward dataflow analysis over structured code, which can rewrite the code as it goes.

Facts are kept with an undo trail, so a join costs time only for the variables that its branches changed.
"""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import same_or_new, with_branches, with_loop_parts
from rcxc.optimise.analysis.routine_info import RoutineInfo

Fact = TypeVar("Fact")
# How the facts differ from those at an earlier place. None for a variable means that nothing is known.
Changes = dict[ir.Var, Fact | None]
# A condition, and what follows from its being true and false. None is an outcome that cannot happen.
TestResult = tuple[ir.Expr, Changes[Fact] | None, Changes[Fact] | None]


class ForwardDataflow(ABC, Generic[Fact]):
    """A subclass gives the lattice and the transfer functions. Unreachable code is dropped."""

    def __init__(self, info: RoutineInfo, is_fragment: bool = False) -> None:
        self.info = info
        self.facts: dict[ir.Var, Fact | None] = {}
        self.volatile: set[ir.Storage] = set() if info.is_main and not is_fragment else info.volatile
        self._trail: list[tuple[ir.Var, Fact | None]] = []
        self.is_reachable = True
        # For each open label: the mark at its start, and the changes with which jumps arrive.
        self._breaks: dict[ir.Label, tuple[int, list[Changes[Fact]]]] = {}
        self._continues: dict[ir.Label, tuple[int, list[Changes[Fact]]]] = {}

    @abstractmethod
    def join(self, first: Fact, second: Fact) -> Fact | None: ...

    @abstractmethod
    def transfer(self, stmt: ir.Stmt) -> ir.Stmt | None:
        """Rewrite a simple statement and update the facts. None drops it."""

    @abstractmethod
    def test(self, condition: ir.Expr) -> TestResult[Fact]: ...

    @abstractmethod
    def enter_loop(self, loop: ir.Loop) -> None:
        """Weaken the facts until they hold at the top of every iteration."""

    def enter_body(self, loop: ir.Loop) -> None:
        """Called once the loop's test has passed."""
        return

    def repeat_loop(self, loop: ir.Loop) -> None:
        """Called with the facts at the end of an iteration."""
        return

    def note(self, var: ir.Var, fact: Fact | None) -> None:
        old = self.facts.get(var)
        if old is not fact:
            self._trail.append((var, old))
            self.facts[var] = fact

    def mark(self) -> int:
        return len(self._trail)

    def apply(self, changes: Changes[Fact]) -> None:
        for var, fact in changes.items():
            self.note(var, fact)

    def undo(self, mark: int) -> None:
        while len(self._trail) > mark:
            var, old = self._trail.pop()
            self.facts[var] = old

    def body(self, body: ir.Body) -> ir.Body:
        result: list[ir.Stmt] = []
        for stmt in body:
            match stmt:
                case ir.If():
                    result += self._branch(stmt)
                case ir.Loop():
                    result += self.loop(stmt)
                case ir.Block():
                    result.append(self._block(stmt))
                case ir.Break() | ir.Continue():
                    labels = self._breaks if isinstance(stmt, ir.Break) else self._continues
                    if stmt.label in labels:  # A fragment may jump to a label outside it.
                        self._arrive(*labels[stmt.label])
                    self.is_reachable = False
                    result.append(stmt)
                case _:
                    if (kept := self.transfer(stmt)) is not None:
                        result.append(kept)
                    if isinstance(stmt, ir.Return | ir.Fail):
                        self.is_reachable = False
                    elif isinstance(stmt, ir.Start | ir.Call):
                        self._watch_for_tasks(stmt)
            if not self.is_reachable:
                break
        return same_or_new(body, result)

    def _watch_for_tasks(self, stmt: ir.Stmt) -> None:
        if self.info.volatile and not self.volatile and self.info.starts_a_task(stmt):
            self.volatile = self.info.volatile

    def _arrive(self, mark: int, arrivals: list[Changes[Fact]]) -> None:
        if self.is_reachable:
            arrivals.append({var: self.facts[var] for var, _ in self._trail[mark:]})

    def _merge(self, mark: int, arrivals: list[Changes[Fact]]) -> None:
        self.undo(mark)
        self.is_reachable = bool(arrivals)
        if len(arrivals) == 1:
            self.apply(arrivals[0])
            return
        for var in {var: None for changes in arrivals for var in changes}:
            before = self.facts.get(var)
            merged = arrivals[0].get(var, before)
            for changes in arrivals[1:]:
                fact = changes.get(var, before)
                if merged is None or fact is None:
                    merged = None
                    break
                merged = self.join(merged, fact)
            self.note(var, merged)

    def _branch(self, stmt: ir.If) -> ir.Body:
        condition, if_true, if_false = self.test(stmt.condition)
        if isinstance(condition, ir.Const):
            self.apply((if_true if condition.value else if_false) or {})
            return self.body(stmt.then if condition.value else stmt.otherwise)
        mark = self.mark()
        arrivals: list[Changes[Fact]] = []
        arms = []
        for arm, changes in ((stmt.then, if_true), (stmt.otherwise, if_false)):
            self.undo(mark)
            self.is_reachable = True
            self.apply(changes or {})
            arms.append(self.body(arm))
            self._arrive(mark, arrivals)
        self._merge(mark, arrivals)
        return (with_branches(stmt, condition, *arms),)

    def _block(self, block: ir.Block) -> ir.Block:
        mark, arrivals = self._breaks[block.label] = self.mark(), list[Changes[Fact]]()
        body = self.body(block.body)
        if arrivals:
            self._arrive(mark, arrivals)
            self._merge(mark, arrivals)
        return block if body is block.body else ir.Block(block.label, body, block.span)

    def loop(self, loop: ir.Loop) -> ir.Body:
        self._watch_for_tasks(loop)
        first_test = self.test(loop.condition)[0]
        if isinstance(first_test, ir.Const) and not first_test.value:
            return ()
        self.enter_loop(loop)
        condition, if_true, if_false = self.test(loop.condition)
        mark = self.mark()
        exits: list[Changes[Fact]] = []
        repeats: list[Changes[Fact]] = []
        if not (isinstance(condition, ir.Const) and condition.value):
            exits.append(if_false or {})
        self._breaks[loop.label], self._continues[loop.label] = (mark, exits), (mark, repeats)
        self.apply(if_true or {})
        self.enter_body(loop)
        body = self.body(loop.body)
        if repeats:
            self._arrive(mark, repeats)
            self._merge(mark, repeats)
        step: ir.Body = ()
        if self.is_reachable:
            step = self.body(loop.step)
            self.repeat_loop(loop)
        self._merge(mark, exits)
        return (with_loop_parts(loop, condition, body, step),)
