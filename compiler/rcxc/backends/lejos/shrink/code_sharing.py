"""Keeping one copy of repeated code: constant pooling, tail merging and outlining."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable

from rcxc.backends.lejos.linker.assemble import JUMP_SIZE, SUBROUTINE_BYTES, size
from rcxc.backends.lejos.linker.instructions import Instruction, Op
from rcxc.backends.lejos.shrink.block_layout import threaded_blocks
from rcxc.backends.lejos.shrink.flow_graph import TERMINATORS, Block

ROUNDS = 3
LONGEST_REPEAT = 32
POOLING_BYTES = 5
# A subroutine costs three more instructions at each use, which a byte or two would not repay.
LEAST_GAIN = 3

Place = tuple[int, int]  # A block's number, and an index in its code.


def _identity(instruction: Instruction) -> Hashable:
    arg = id(instruction.arg) if instruction.op == Op.SWITCH else instruction.arg
    return instruction.op, arg, instruction.mark if instruction.is_guarded else None


def pool_constants(entries: list[Block], free_slots: range) -> int:
    """Keep common constants of three bytes in slots, where each use takes two. Gives the first slot left."""
    blocks = threaded_blocks(entries)
    uses = Counter(i.arg for block in blocks for i in block.code if i.op == Op.PUSH and size(i) > 2)
    common = [value for value, count in uses.most_common() if count >= POOLING_BYTES + LEAST_GAIN]
    slots = dict(zip(common, free_slots, strict=False))
    for block in blocks:
        block.code = [
            i.becomes(Op.ILOAD, slots[i.arg]) if i.op == Op.PUSH and i.arg in slots else i for i in block.code
        ]
    for value, slot in slots.items():
        entries[0].code += [Instruction(Op.PUSH, value), Instruction(Op.ISTORE, slot)]
    return free_slots.start + len(slots)


def merge_tails(entries: list[Block]) -> None:
    """Blocks that end alike and go on to the same place jump to one copy of that ending."""
    for _ in range(ROUNDS):
        by_next: dict[Block | None, list[Block]] = defaultdict(list)
        for block in threaded_blocks(entries):
            by_next[block.next].append(block)
        pending = [(blocks, 0) for blocks in by_next.values()]  # With the length of their common ending.
        while pending:
            blocks, common = pending.pop()
            groups: dict[Hashable, list[Block]] = defaultdict(list)
            for block in blocks:
                if len(block.code) > common:
                    groups[_identity(block.code[-common - 1])].append(block)
            pending += [_merge_tail(group, common + 1) for group in groups.values() if len(group) > 1]


def _merge_tail(blocks: list[Block], common: int) -> tuple[list[Block], int]:
    shortest = min(len(block.code) for block in blocks)
    while common < shortest and len({_identity(block.code[-common - 1]) for block in blocks}) == 1:
        common += 1
    first = blocks[0]
    ending = first.code[-common:]
    # Of blocks that go on to one place, all but one need a jump anyway.
    if first.next is None and sum(map(size, ending)) <= JUMP_SIZE:
        return blocks, common
    shared = Block(ending, first.next)
    for block in blocks:
        del block.code[-common:]
        block.next = shared
    return blocks, 0


def outline_repeats(entries: list[Block], free_slots: range) -> int:
    """Make subroutines of repeated runs. Gives the first slot that is left.

    Each has a slot of its own for its return address, since a run may end where a task gives way.
    """
    slot = free_slots.start
    for _ in range(ROUNDS):
        blocks = threaded_blocks(entries)
        chosen = _choose_repeats(blocks, free_slots.stop - slot)
        if not chosen:
            break
        calls: list[tuple[Place, int, Block]] = []
        for length, places in chosen:
            number, index = places[0]
            run = blocks[number].code[index : index + length]
            subroutine = Block([Instruction(Op.ISTORE, slot), *run, Instruction(Op.RET, slot)])
            calls += [(place, length, subroutine) for place in places]
            slot += 1
        for (number, index), length, subroutine in sorted(calls, key=lambda call: call[0], reverse=True):
            code = blocks[number].code
            code[index : index + length] = [Instruction(Op.JSR, subroutine, mark=code[index].mark)]
    return slot


def _choose_repeats(blocks: list[Block], most: int) -> list[tuple[int, list[Place]]]:
    """Greedily, by the bytes saved. Gives each run's length and its places, none of which overlap."""
    taken: set[Place] = set()

    def still_free(length: int, places: list[Place]) -> list[Place]:
        free: list[Place] = []
        for number, index in places:
            follows_own = free and free[-1][0] == number and index < free[-1][1] + length
            if not follows_own and taken.isdisjoint((number, index + step) for step in range(length)):
                free.append((number, index))
        return free

    def gain(byte_count: int, places: list[Place]) -> int:
        return len(places) * (byte_count - JUMP_SIZE) - byte_count - SUBROUTINE_BYTES

    heap = [(-gain(run[1], run[2]), *run) for run in _repeats(blocks) if gain(run[1], run[2]) >= LEAST_GAIN]
    heapq.heapify(heap)
    chosen: list[tuple[int, list[Place]]] = []
    while heap and len(chosen) < most:
        hoped, length, byte_count, places = heapq.heappop(heap)
        free = still_free(length, places)
        if gain(byte_count, free) == -hoped:
            chosen.append((length, free))
            taken.update((number, index + step) for number, index in free for step in range(length))
        elif gain(byte_count, free) >= LEAST_GAIN:
            heapq.heappush(heap, (-gain(byte_count, free), length, byte_count, free))
    return chosen


def _repeats(blocks: list[Block]) -> list[tuple[int, int, list[Place]]]:
    """Every run that occurs more than once: its instructions, its bytes and its places."""
    numbers: dict[Hashable, int] = {}
    texts = [
        [numbers.setdefault(_identity(i), len(numbers)) for i in block.code if i.op not in TERMINATORS]
        for block in blocks
    ]
    found = []
    runs = [(0, [(number, index) for number, text in enumerate(texts) for index in range(len(text))])]
    for length in range(1, LONGEST_REPEAT + 1):
        longer = []
        for byte_count, places in runs:
            groups: dict[int, list[Place]] = defaultdict(list)
            for number, index in places:
                if index + length <= len(texts[number]):
                    groups[texts[number][index + length - 1]].append((number, index))
            for group in groups.values():
                if len(group) > 1:
                    number, index = group[0]
                    longer.append((byte_count + size(blocks[number].code[index + length - 1]), group))
        runs = longer
        found += [(length, byte_count, places) for byte_count, places in runs]
    return found
