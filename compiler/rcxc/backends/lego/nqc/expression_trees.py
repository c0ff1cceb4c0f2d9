"""Rebuilding expression trees, wherever nqc will compile them back into the same instructions.

nqc computes `x = a + b` in x itself and takes a temporary for each inner expression. It may overwrite x
before a later operand reads it, so a tree reads its destination only as its first operand.
"""

from collections import Counter
from dataclasses import dataclass, replace

from rcxc.backends.lego.instructions import (
    ARITHMETIC,
    REPLACERS,
    Address,
    Code,
    Instr,
    Item,
    Operand,
    Probe,
    Reg,
    Routine,
)
from rcxc.formats import limits
from rcxc.formats.opcodes import Op

TAKE_EXPRESSIONS = frozenset({Op.TEST, Op.STORE, Op.WAIT, Op.MOTOR_POWER, Op.SEND_MESSAGE})
LONGEST_TREE = 8  # Instructions.
FOR_EXPRESSIONS = 2  # Temporaries that `repeat` leaves alone.


@dataclass(frozen=True)
class Tree:
    """An operand, perhaps with the tree of its pointer; or an operation on trees."""

    leaf: Operand | None = None
    op: Op | None = None
    parts: tuple["Tree", ...] = ()
    code: tuple[Instr, ...] = ()  # What nqc emits to get it into a temporary or a variable, in order.
    reads: frozenset[int] = frozenset()  # Slots.
    temporaries: int = 0
    can_nest: bool = True


@dataclass(frozen=True)
class Step:
    """An assignment of one tree, or some other instruction with a tree for each operand."""

    instr: Instr
    operands: tuple[Tree, ...] = ()
    result: Reg | None = None
    is_repeat: bool = False

    @property
    def code(self) -> Code:
        inner = [instr for tree in self.operands for instr in tree.code]
        return inner if self.result else [*inner, self.instr]


class TreeBuilder:
    def __init__(self, routines: list[Routine]) -> None:
        self.unneeded: set[Reg] = set()  # Registers that have gone into trees.
        self._mentions = Counter(reg for r in routines for instr in r.code for reg in instr.registers())
        self._pending: list[Step] = []  # Assignments that may yet become part of what follows.
        self._budget = 0

    def build(self, routine: Routine, spare: int) -> list[Step]:
        """`spare` is the number of temporaries that nqc can have."""
        code, steps = routine.code, []
        repeat_ends: list[Instr | None] = []
        for index, instr in enumerate(code):
            while repeat_ends and repeat_ends[-1] is instr:
                repeat_ends.pop()
            self._budget = spare - len(repeat_ends)
            if instr.op in ARITHMETIC:
                self._assignment(instr)
                continue
            following = code[min(index + 1, len(code) - 1)]
            if instr.op is None and following.op is Op.COUNT_DOWN and (count := self._count(following)):
                repeat_ends.append(following.target)
                new = [Step(following, (count,), is_repeat=True), Step(instr)]
            elif instr.op in TAKE_EXPRESSIONS:
                new = [Step(instr, self._operands(instr))]
            else:
                new = [Step(instr, tuple(map(_leaf, instr.args)))]
            steps += self._flush() + new
        return steps + self._flush()

    def _flush(self) -> list[Step]:
        steps, self._pending = self._pending, []
        return steps

    def _count(self, count_down: Instr) -> Tree | None:
        reg = count_down.result
        if not (reg and self._pending and self._pending[-1].result is reg) or self._budget <= FOR_EXPRESSIONS:
            return None
        tree = self._pending[-1].operands[0]
        if not self._is_private(reg, tree) or tree.temporaries >= self._budget or not tree.can_nest:
            return None
        self._pending.pop()
        self.unneeded.add(reg)
        return tree

    def _is_private(self, reg: Reg, tree: Tree) -> bool:
        """Whether a register is mentioned only by its tree, and once more."""
        own = sum(list(instr.registers()).count(reg) for instr in tree.code)
        is_local = reg.bit and reg.slot >= limits.GLOBALS and not (reg.array and reg.array.is_indexed)
        return bool(is_local) and self._mentions[reg] == own + 1

    def _take(self, operand: Operand, held: int, position: int = -1) -> Tree | None:
        """Fold an operand's pending assignment into it, if there is room beside `held` other temporaries."""
        reg = operand.pointer if type(operand) is Item else operand
        if len(self._pending) < -position or (step := self._pending[position]).result is not reg:
            return None
        tree = step.operands[0]
        if (
            type(reg) is not Reg
            or reg.name
            or not (tree.op and tree.can_nest and self._is_private(reg, tree))
        ):
            return None
        if tree.temporaries + held > self._budget or len(tree.code) >= LONGEST_TREE:
            return None
        del self._pending[position]
        self.unneeded.add(reg)
        if type(operand) is not Item:
            return tree
        reads = tree.reads | set(operand.array.slots)
        return Tree(operand, None, (tree,), tree.code, reads, tree.temporaries)

    def _operands(self, instr: Instr) -> tuple[Tree, ...]:
        taken: dict[int, Tree] = {}
        for _ in instr.args:
            for place, arg in enumerate(instr.args):
                if place not in taken and (tree := self._take(arg, held=len(instr.args) - 1)):
                    taken[place] = tree
        return tuple(taken.get(place) or _leaf(arg) for place, arg in enumerate(instr.args))

    def _assignment(self, instr: Instr) -> None:
        result, source = instr.result, instr.args[1]
        assert result is not None
        tree = (
            self._replacement(instr, result, source) if instr.op in REPLACERS else self._update(instr, result)
        )
        self._pending.append(Step(instr, (tree,), result))

    def _replacement(self, instr: Instr, result: Reg, source: Operand) -> Tree:
        is_copy = instr.op is Op.SET
        inner = None if is_copy and type(source) is not Item else self._take(source, held=0)
        last = self._pending[-1] if self._pending else None
        if not (inner or is_copy) and source is result and last and last.result is result:
            tree = last.operands[0]
            if tree.op and tree.can_nest and tree.temporaries <= self._budget:
                inner = self._pending.pop().operands[0]
        inner = inner or _leaf(source)
        # nqc never frees the temporary of an index that starts an inner expression.
        can_nest = bool(inner.op) or not inner.parts
        tree = replace(inner, code=(*inner.code, instr), can_nest=can_nest)
        if is_copy:
            return tree
        return replace(tree, leaf=None, op=instr.op, parts=(inner,), temporaries=max(inner.temporaries, 1))

    def _update(self, instr: Instr, result: Reg) -> Tree:
        pending, source = self._pending, instr.args[1]
        right = self._take(source, held=1)
        if not right and len(pending) > 1 and pending[-1].result is result and self._can_swap(result):
            right = self._take(source, held=1, position=-2)
        right = right or _leaf(source)
        left = replace(_leaf(result), can_nest=False)
        if pending and pending[-1].result is result and result.slot not in right.reads:
            tree = pending[-1].operands[0]
            is_foldable = _is_constant(tree) and _is_constant(right)
            if not is_foldable and len(tree.code) < LONGEST_TREE and not _rereads(tree, result):
                left = pending.pop().operands[0]
        return Tree(
            op=instr.op,
            parts=(left, right),
            code=(*left.code, *right.code, instr),
            reads=left.reads | right.reads,
            temporaries=max(left.temporaries, 1 + right.temporaries),
            can_nest=left.can_nest,
        )

    def _can_swap(self, result: Reg) -> bool:
        """Whether the last two assignments may run in the other order."""
        earlier, later = self._pending[-2:]
        return result.slot not in earlier.operands[0].reads and not any(
            reg is earlier.result for instr in later.code for reg in instr.registers()
        )


def _leaf(operand: Operand) -> Tree:
    reads = {operand.slot} if type(operand) is Reg else set()
    if type(operand) is Item or type(operand) is Probe:
        reads = {operand.pointer.slot, *(operand.array.slots if type(operand) is Item else ())}
    return Tree(operand, reads=frozenset(reads))


def _is_constant(tree: Tree) -> bool:
    return type(tree.leaf) in (int, Address) or (bool(tree.op) and all(map(_is_constant, tree.parts)))


def _rereads(tree: Tree, result: Reg) -> bool:
    """Whether the right operand reads the result. `x += x` is safe alone, but not inside a longer tree."""
    return len(tree.parts) == 2 and result.slot in tree.parts[1].reads
