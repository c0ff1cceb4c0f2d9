"""Liveness of registers, over the control-flow graph of a routine's steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rcxc.backends.h8.steps import Step


@dataclass(eq=False)
class Block:
    steps: list[Step] = field(default_factory=list)
    successors: list["Block"] = field(default_factory=list)
    live_in: set[int] = field(default_factory=set)

    @property
    def live_out(self) -> set[int]:
        return set().union(*(successor.live_in for successor in self.successors))


def flow_graph(steps: list[Step]) -> list[Block]:
    """The basic blocks that can be reached, in the order of the code."""
    blocks = [Block()]
    for step in steps:
        last = blocks[-1].steps[-1:]
        if last and (step.label or last[0].targets or not last[0].falls_through):
            blocks.append(Block())
        blocks[-1].steps.append(step)
    by_label = {block.steps[0].label: block for block in blocks}
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        block.successors = [by_label[name] for name in block.steps[-1].targets if name in by_label]
        block.successors += [following] if following and block.steps[-1].falls_through else []
    reached, pending = set(), blocks[:1]
    while pending:
        if (block := pending.pop()) not in reached:
            reached.add(block)
            pending += block.successors
    return [block for block in blocks if block in reached]


def live_steps(steps: list[Step]) -> Iterator[tuple[Step, set[int]]]:
    """From last to first, each with the registers that are live after it. Dead steps are left out."""
    blocks, is_growing = flow_graph(steps), True
    while is_growing:
        is_growing = False
        for block in reversed(blocks):
            live = block.live_out
            for _ in _backwards(block, live):
                pass
            is_growing |= live != block.live_in
            block.live_in = live
    for block in reversed(blocks):
        yield from _backwards(block, block.live_out)


def _backwards(block: Block, live: set[int]) -> Iterator[tuple[Step, set[int]]]:
    for step in reversed(block.steps):
        if not (step.is_pure and live.isdisjoint(step.defs)):
            yield step, live
            live -= step.defs
            live |= step.uses
