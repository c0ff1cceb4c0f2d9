"""A routine as a list of statements and jumps, with neighbouring tests joined by && and ||."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from rcxc.backends.lego.instructions import Instr
from rcxc.backends.lego.nqc.expression_trees import Step
from rcxc.backends.lego.nqc.syntax import Syntax
from rcxc.diagnostics import Span
from rcxc.formats.opcodes import Op
from rcxc.ir.arithmetic import OPPOSITE
from rcxc.ir.nodes import Relation


class Comparison(NamedTuple):
    left: str
    relation: Relation
    right: str

    def text(self, is_negated: bool = False, outer: str = "") -> str:
        return f"{self.left} {(OPPOSITE[self.relation] if is_negated else self.relation).value} {self.right}"


class Either(NamedTuple):
    """`first || second`, or `!first && second`."""

    first: "Comparison | Either"
    second: "Comparison | Either"
    is_and: bool

    def text(self, is_negated: bool = False, outer: str = "") -> str:
        operator = "&&" if self.is_and != is_negated else "||"
        parts = self.first.text(is_negated != self.is_and, operator), self.second.text(is_negated, operator)
        text = f" {operator} ".join(parts)
        return text if outer in ("", operator) else f"({text})"


class Shape(Enum):
    PLAIN = auto()
    JUMP = auto()  # If it has a condition, only when that holds.
    REPEAT = auto()  # Its text is the count. The next node is its COUNT, which has the way out as its target.
    COUNT = auto()


@dataclass
class Node:
    shape: Shape
    span: Span
    text: str = ""
    condition: Comparison | Either | None = None
    label: Instr | None = None  # Where it jumps to,
    target: int = -1  # and that place's index.
    is_final: bool = False  # Nothing runs after it.


LONGEST_CONDITION = 400  # Characters.


def flowchart(steps: list[Step], syntax: Syntax) -> list[Node]:
    uses = Counter(step.instr.target for step in steps if not step.is_repeat)
    nodes: list[Node] = []
    places: dict[Instr, int] = {}
    entries: dict[int, Instr] = {}
    is_counting = False
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        instr, span = step.instr, step.instr.span
        if instr.op is None:
            if uses[instr]:
                places[instr] = len(nodes)
                entries[len(nodes)] = instr
        elif step.is_repeat:
            nodes.append(Node(Shape.REPEAT, span, syntax.expression(step.operands[0])))
            is_counting = True
        elif instr.op is Op.COUNT_DOWN and is_counting:
            nodes.append(Node(Shape.COUNT, span, label=instr.target))
            is_counting = False
        elif instr.op is Op.COUNT_DOWN:
            name = syntax.expression(step.operands[0])
            nodes.append(Node(Shape.PLAIN, span, f"{name} -= 1"))
            nodes.append(Node(Shape.JUMP, span, "", Comparison(name, Relation.LESS, "0"), instr.target))
        elif instr.op is Op.TEST:
            left, right = map(syntax.inner, step.operands)
            node = Node(Shape.JUMP, span, "", Comparison(left, instr.relation, right), instr.target)
            after = following.instr if following else None
            while len(nodes) not in entries or not uses[entries[len(nodes)]]:
                last = nodes[-1] if nodes else None
                if not (last and last.condition and node.condition and last.label in (node.label, after)):
                    break
                if len(last.condition.text()) > LONGEST_CONDITION:
                    break
                node.condition = Either(last.condition, node.condition, last.label is not node.label)
                node.span = last.span
                uses[last.label] -= 1
                nodes.pop()
            nodes.append(node)
        elif instr.op is Op.JUMP:
            nodes.append(Node(Shape.JUMP, span, label=instr.target, is_final=True))
        elif instr.op is not Op.RETURN:
            nodes.append(Node(Shape.PLAIN, span, syntax.statement(step), is_final=instr.op is Op.STOP_ALL))
    for node in nodes:
        node.target = places[node.label] if node.label else -1
    return nodes
