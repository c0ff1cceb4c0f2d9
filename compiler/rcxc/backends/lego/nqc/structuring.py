"""Control-flow structuring: jumps become `if`, `else` and loops where nqc keeps their order, else `goto`."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from rcxc.backends.lego.nqc.flowchart import Node, Shape
from rcxc.backends.lego.nqc.names import Names
from rcxc.diagnostics import Span

DEEPEST = 60


@dataclass
class Statement:
    """A simple one has no body. One with a `place` is a label, and gets text only if it is jumped to."""

    text: str = ""
    span: Span | None = None
    body: list["Statement"] | None = None
    otherwise: list["Statement"] = field(default_factory=list)
    tail: str = ""  # The condition of a `do`.
    place: int | None = None
    comment: str = ""


class Context(NamedTuple):
    follow: frozenset[int]  # The places that running off the end of the block leads to.
    next_round: int = -1
    way_out: int = -1
    depth: int = 0


def structure(nodes: list[Node], names: Names) -> list[Statement]:
    builder = _Builder(nodes, names)
    return builder.name_labels(builder.block(0, len(nodes), Context(frozenset({len(nodes)}))))


class _Builder:
    def __init__(self, nodes: list[Node], names: Names) -> None:
        self._nodes = nodes
        self._names = names
        self._labels: dict[int, str] = {}
        self._labelled: set[int] = set()
        self._back_jumps: dict[int, list[int]] = defaultdict(list)
        for index, node in enumerate(nodes):
            if 0 <= node.target <= index:
                self._back_jumps[node.target].append(index)

    def block(self, start: int, end: int, context: Context) -> list[Statement]:
        result = []
        index, goes_on = start, True
        while index < end:
            result += self._label(index)
            node = self._nodes[index]
            goes_on = True
            if loop := self._loop(index, end, context):
                statement, index = loop
            elif node.condition:
                statement, index, goes_on = self._if(index, end, context)
            else:
                index, goes_on = index + 1, not node.is_final
                if node.shape is Shape.PLAIN:
                    statement = Statement(node.text, node.span)
                elif index == end and node.target in context.follow:
                    break
                else:
                    statement = self._jump(node.target, context, node.span)
            result.append(statement)
        if goes_on and end not in context.follow:
            result.append(self._jump(end, context, None))
        return result

    def name_labels(self, statements: list[Statement]) -> list[Statement]:
        kept = [each for each in statements if each.place is None or each.place in self._labels]
        for each in kept:
            if each.place is not None:
                each.text = self._labels[each.place]
            elif each.body is not None:
                each.body, each.otherwise = self.name_labels(each.body), self.name_labels(each.otherwise)
        return kept

    def _label(self, index: int) -> list[Statement]:
        is_new = index not in self._labelled
        self._labelled.add(index)
        return [Statement(place=index)] * is_new

    def _jump(self, target: int, context: Context, span: Span | None) -> Statement:
        words = {len(self._nodes): "return", context.way_out: "break", context.next_round: "continue"}
        if target not in words and target not in self._labels:
            self._labels[target] = self._names.claim(f"line_{self._nodes[target].span.line}")
        return Statement(words.get(target) or f"goto {self._labels[target]}", span)

    def _inside(self, end: int, outer_end: int, context: Context) -> Context:
        follow = {end}
        if end == outer_end:
            follow = set(context.follow)
        elif self._nodes[end].shape is Shape.JUMP and not self._nodes[end].condition:
            follow.add(self._nodes[end].target)
        return context._replace(follow=frozenset(follow), depth=context.depth + 1)

    def _if(self, index: int, end: int, context: Context) -> tuple[Statement, int, bool]:
        """The statement, the index after it, and whether the caller must still lead control there."""
        node = self._nodes[index]
        assert node.condition is not None

        def within(target: int, after: int) -> int | None:
            return target if after < target < end else end if target in context.follow else None

        middle = within(node.target, index)
        is_last = index + 1 == end and end not in context.follow
        if middle is None or context.depth > DEEPEST or is_last:
            jump = self._jump(node.target, context, None)
            return Statement(f"if ({node.condition.text()})", node.span, [jump]), index + 1, True
        last = self._nodes[middle - 1]
        is_jump = middle < end and last.shape is Shape.JUMP and not last.condition
        after = (within(last.target, middle) if is_jump and last.target > middle else None) or middle
        inside = self._inside(after, end, context)
        then = self.block(index + 1, middle, inside)
        otherwise = self.block(middle, after, inside) if after > middle else []
        head = f"if ({node.condition.text(is_negated=True)})"
        return Statement(head, node.span, then, otherwise), after, False

    def _loop(self, top: int, end: int, context: Context) -> tuple[Statement, int] | None:
        nodes, node = self._nodes, self._nodes[top]

        def body(start: int, stop: int, next_round: int, way_out: int) -> list[Statement]:
            return self.block(
                start, stop, Context(frozenset({next_round}), next_round, way_out, context.depth + 1)
            )

        if (bottom := self._bottom(top, end, context)) is not None:
            if not (condition := nodes[bottom].condition):
                inside = body(top, bottom + 1, top, bottom + 1)
                return Statement("while (true)", nodes[bottom].span, inside), bottom + 1
            inside = body(top, bottom, bottom, bottom + 1) + self._label(bottom)
            if bottom == top:
                return Statement(f"while ({condition.text()})", node.span, inside), bottom + 1
            return Statement("do", nodes[bottom].span, inside, tail=condition.text()), bottom + 1
        if node.shape is Shape.REPEAT:
            way_out = nodes[top + 1].target
            inside = body(top + 2, way_out, top + 1, way_out) + self._label(top + 1)
            return Statement(f"repeat ({node.text})", node.span, inside), way_out
        test = node.target
        is_entry = node.shape is Shape.JUMP and not node.condition and top < test < end
        if is_entry and nodes[test].target == top + 1 and (condition := nodes[test].condition):
            inside = body(top + 1, test, test, test + 1) + self._label(test)
            return Statement(f"while ({condition.text()})", node.span, inside), test + 1
        return None

    def _bottom(self, top: int, end: int, context: Context) -> int | None:
        """The jump that closes a loop which starts here."""
        for bottom in reversed(self._back_jumps.get(top, ())):
            inner = range(top, bottom)
            if bottom >= end or any(
                self._nodes[i].shape is Shape.COUNT and self._nodes[i].target > bottom for i in inner
            ):
                continue
            if context.next_round != top:
                return bottom
            # Inside `while (true)`, a jump to its top is a `continue` unless it makes a neat loop of its own.
            if self._nodes[bottom].condition and all(self._nodes[i].target <= bottom + 1 for i in inner):
                return bottom
        return None
