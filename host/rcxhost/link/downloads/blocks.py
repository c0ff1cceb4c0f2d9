"""Sending data in numbered blocks, whose size follows the link."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rcxhost.link.downloads.block_size import SIZES, BlockSizer
from rcxhost.link.downloads.dialogue import PATIENCE, TRIES, Dialogue, Progress, Setback, Steps
from rcxhost.link.formats import Status, block_body
from rcxhost.link.packets import Line, cut_before_reply

FIRST_BLOCK_TRIES = 8  # Nothing is lost yet by starting again with smaller blocks.
# Without complements, zero bits are nearly unbroken light, and the receiver loses step.
LONGEST_ZERO_RUN = {False: 30, True: 23}  # By whether the line has parity.
MOST_SPARSE_BYTES = 90
# Without complements only sums guard the data, and two wrong bits can cancel out in all of them. Repeats are
# the only sign of such noise. One is borne, and one more for every so many blocks.
BLOCKS_PER_FAST_REPEAT = 40
REFUSALS: dict[int, str] = {
    Status.LEJOS_NOT_BEGUN: "the brick has left the download",
    Status.BAD_BLOCK_SUM: "a block arrived damaged",
    Status.BAD_IMAGE_SUM: "the firmware's checksum came out wrong on the brick",
    Status.NOT_BEGUN: "the brick has left the download",
}


class Transfer(NamedTuple):
    """One run of blocks, numbered from 1."""

    data: bytes
    progress: Callable[[int], Progress]  # From the number of bytes acknowledged.
    ends_with_zero: bool = True  # Whether the last block is numbered 0.
    at_least_two: bool = False
    no_retry_after: int | None = None  # A block that reaches past this must arrive at the first try.


def send_blocks(dialogue: Dialogue, sizer: BlockSizer, transfer: Transfer) -> Steps[None]:
    data, start, index, repeats = transfer.data, 0, 1, 0
    while start < len(data):
        progress = transfer.progress(start)
        yield progress
        size = sizer.size
        room = min(size, len(data) - 1) if transfer.at_least_two else size
        block = _bearable(cut_before_reply(data[start : start + room], dialogue.line), dialogue.line)
        end = start + len(block)
        number = 0 if end == len(data) and transfer.ends_with_zero else index
        allowed = FIRST_BLOCK_TRIES if progress.done == 0 and size > SIZES[-1] else TRIES
        reply, tries = yield from dialogue.ask_counting(block_body(number, block), 2, allowed, PATIENCE)
        if reply is None:
            sizer.give_up(len(block))
            raise Setback(f"a block of {len(block)} bytes did not get through")
        if reply[1] and number == 0 and tries > 1:
            raise Setback("the reply to the last block was lost")
        if reply[1]:
            raise Setback(REFUSALS.get(reply[1], f"the brick refused a block with status {reply[1]}"))
        if tries > 1 and transfer.no_retry_after is not None and end > transfer.no_retry_after:
            raise Setback("a block had to be repeated where the brick cannot check the result")
        repeats += tries - 1
        if not dialogue.line.complements and repeats > 1 + index // BLOCKS_PER_FAST_REPEAT:
            raise Setback("the link is too poor for fast mode, in which damage can go unnoticed")
        sizer.record(len(block), tries)
        start, index = end, index + 1
    yield transfer.progress(start)


def _bearable(block: bytes, line: Line) -> bytes:
    if line.complements:
        return block
    if zeros := re.search(b"\0{%d}" % LONGEST_ZERO_RUN[line.parity], block):
        block = block[: zeros.end()]
    sparse = 0
    for position, byte in enumerate(block, 1):
        sparse = sparse + 1 if byte.bit_count() < 3 else max(0, sparse - 2)
        if sparse == MOST_SPARSE_BYTES:
            return block[:position]
    return block
