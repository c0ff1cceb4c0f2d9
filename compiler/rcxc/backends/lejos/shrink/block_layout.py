"""Joining the routines into one graph, and ordering its blocks so that few jumps are needed."""

from rcxc.backends.lejos.linker import firmware
from rcxc.backends.lejos.linker.instructions import BRANCHES, Handler, Instruction, Op
from rcxc.backends.lejos.shrink.flow_graph import Block, Routine, reach, skip_empty


def join_routines(routines: list[Routine], roots: list[Routine]) -> list[Block]:
    """Afterwards a `jsr` names a block. Gives the entries of the roots."""
    for block in [block for routine in routines for block in routine.blocks()]:
        if block.last_op == Op.SWITCH and len(block.code) > 1 and block.code[-2].op == Op.RET:
            block.code.pop()
        elif block.last_op == Op.SWITCH and block.next is None:
            block.next = list(block.code[-1].arg.values())[-1]
        for index in reversed(range(len(block.code))):
            instruction = block.code[index]
            if instruction.op == Op.JSR:
                block.code[index] = instruction.becomes(Op.JSR, instruction.arg.entry)
            elif instruction.op == Op.ADDRESS:
                # Only `jsr` can push an address: that of what follows it.
                block.code[index] = instruction.becomes(Op.JSR, block.split(index + 1))
                block.next = instruction.arg
    return [Block(next=root.entry) for root in roots]


def threaded_blocks(entries: list[Block]) -> list[Block]:
    """Every reachable block, in subroutines too. Jumps to empty blocks are threaded on the way."""

    def successors(block: Block) -> list[Block]:
        block.retarget(skip_empty)
        block.code = [i.becomes(i.op, skip_empty(i.arg)) if i.op == Op.JSR else i for i in block.code]
        return block.successors() + [i.arg for i in block.code if i.op == Op.JSR]

    return reach(entries, successors)


def lay_out(entries: list[Block]) -> tuple[list[Instruction], list[Handler]]:
    """The first entry is the program's, and a second one its handler's."""
    blocks = threaded_blocks(entries)
    follower = _choose_followers(blocks)
    followers = set(follower.values())
    chains = [_chain(block, follower) for block in blocks if block not in followers]
    chains[1:] = sorted(chains[1:], key=lambda chain: chain[-1].last_op == Op.ATHROW)

    code: list[Instruction] = []
    for block in (block for chain in chains for block in chain):
        code += [Instruction(Op.LABEL, block), *block.code]
        other = block.next
        if block.last_op in BRANCHES and code[-1].arg is follower.get(block):
            code[-1], other = code[-1].becomes(_opposite(code[-1].op), block.next), code[-1].arg
        if other is not follower.get(block):
            code.append(Instruction(Op.GOTO, other))
    if len(entries) == 1:
        return code, []
    # The handler covers everything but its own last instruction, which throws the exception on.
    end = object()
    code.insert(-1, Instruction(Op.LABEL, end))
    return code, [Handler(entries[0], end, entries[1], firmware.THROWABLE)]


def _opposite(branch: int) -> int:
    """The conditions come in pairs."""
    first = Op.IFNULL if branch >= Op.IFNULL else Op.IFEQ
    return first + ((branch - first) ^ 1)


def _choose_followers(blocks: list[Block]) -> dict[Block, Block]:
    follower: dict[Block, Block] = {}
    placed: set[Block] = set()
    other_end = {block: block for block in blocks}  # Kept up to date only for the two ends of a chain.
    # Blocks with one successor choose first, later before earlier, so that a loop ends with its test.
    for block in reversed(sorted(blocks, key=lambda block: block.only_goes_on)):  # noqa: C413 (ties too)
        choices = [block.next, block.code[-1].arg] if block.last_op in BRANCHES else [block.next]
        for choice in choices:
            if choice and choice not in placed and choice is not other_end[block]:
                follower[block] = choice
                placed.add(choice)
                head, tail = other_end[block], other_end[choice]
                other_end[head], other_end[tail] = tail, head
                break
    return follower


def _chain(block: Block, follower: dict[Block, Block]) -> list[Block]:
    chain = [block]
    while chain[-1] in follower:
        chain.append(follower[chain[-1]])
    return chain
