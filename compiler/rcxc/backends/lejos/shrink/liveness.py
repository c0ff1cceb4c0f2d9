"""Which locals of a routine may still be read."""

from collections.abc import Iterator

from rcxc.backends.lejos.linker.instructions import Instruction, Op
from rcxc.backends.lejos.shrink.flow_graph import Block, Variable, predecessors_of


def live_after_blocks(blocks: list[Block]) -> dict[Block, set[Variable]]:
    reads: dict[Block, set[Variable]] = {}
    writes: dict[Block, set[Variable]] = {}
    predecessors = predecessors_of(blocks)
    for block in blocks:
        reads[block] = set()
        for _ in backwards(block, reads[block]):
            pass
        writes[block] = {instruction.arg for instruction in block.code if instruction.op == Op.ISTORE}

    live_after: dict[Block, set[Variable]] = {block: set() for block in blocks}
    pending = [(block, reads[block]) for block in blocks if reads[block]]
    while pending:
        block, wanted = pending.pop()
        for predecessor in predecessors[block]:
            if new := wanted - live_after[predecessor]:
                live_after[predecessor] |= new
                pending.append((predecessor, new - writes[predecessor]))
    return live_after


def backwards(block: Block, live: set[Variable]) -> Iterator[Instruction]:
    """The instructions from the last to the first. Meanwhile `live` holds what is live after each."""
    for instruction in reversed(block.code):
        yield instruction
        if instruction.op == Op.ISTORE:
            live.discard(instruction.arg)
        elif instruction.op in (Op.ILOAD, Op.RET) and not instruction.arg.is_static:
            live.add(instruction.arg)
