"""Downloading a program to LEGO's firmware."""

import math
import struct
from functools import partial

from rcxc.errors import UserError
from rcxc.formats import limits
from rcxc.formats.lego_image import Image, Kind
from rcxc.formats.opcodes import Op, Source
from rcxhost.link.downloads.block_size import BlockSizer
from rcxhost.link.downloads.blocks import Transfer, send_blocks
from rcxhost.link.downloads.dialogue import Dialogue, Progress, Setback, Steps
from rcxhost.link.downloads.queries import MemoryMap, poll, read_memory_map
from rcxhost.link.formats import Status

ATTEMPTS = 8
RISING_TONES = 5
CLEAR_HINT = "flash again with --clear, which deletes all five programs and the datalog"


def download_program(dialogue: Dialogue, image: Image, name: str, slot: int, has_map: bool) -> Steps[None]:
    """Put a program in a slot (1-5). `has_map` is whether the brick's memory map gets through."""
    yield from dialogue.persist(
        partial(_attempt, dialogue, BlockSizer(), image, name, slot, has_map), ATTEMPTS
    )
    yield from dialogue.ask(bytes([Op.SOUND, RISING_TONES]), tries=1)


def stop_program(dialogue: Dialogue) -> Steps[None]:
    """While a program runs, repeats are executed. This request is safe to repeat, so it comes first."""
    yield from dialogue.demand(bytes([Op.STOP_ALL]))


def clear_memory(dialogue: Dialogue) -> Steps[None]:
    """Delete every program and the datalog."""
    yield from stop_program(dialogue)
    dialogue.state = "some of the brick's programs may have been deleted"
    for slot in range(1, limits.PROGRAMS + 1):
        yield from dialogue.demand(bytes([Op.SELECT_PROGRAM, slot - 1]))
        yield from _empty_slot(dialogue)
    yield from _create_datalog(dialogue, 0)
    dialogue.state = "the brick holds no programs"


def delete_datalog(dialogue: Dialogue) -> Steps[None]:
    dialogue.state = "the brick keeps its programs, but its datalog may be gone"
    yield from _create_datalog(dialogue, 0)


def has_room(dialogue: Dialogue, size: int) -> Steps[bool]:
    """Whether so many bytes are free, found out with short packets. It deletes the datalog."""
    fits = yield from _create_datalog(dialogue, math.ceil(size / limits.DATALOG_ENTRY))
    yield from delete_datalog(dialogue)
    return fits


def _create_datalog(dialogue: Dialogue, entries: int) -> Steps[bool]:
    _, status = yield from dialogue.demand(struct.pack("<BH", Op.CREATE_DATALOG, entries), 2)
    return status == Status.OK


def _empty_slot(dialogue: Dialogue) -> Steps[None]:
    yield from dialogue.demand(bytes([Op.DELETE_TASKS]))
    yield from dialogue.demand(bytes([Op.DELETE_SUBS]))


def _attempt(
    dialogue: Dialogue, sizer: BlockSizer, image: Image, name: str, slot: int, has_map: bool
) -> Steps[None]:
    yield from stop_program(dialogue)
    yield from dialogue.demand(bytes([Op.SELECT_PROGRAM, slot - 1]))
    dialogue.state = f"the program that was in slot {slot} may be gone, and {name} may not be complete there"
    yield from _empty_slot(dialogue)

    # The main task goes last, so that Run starts nothing until all is there.
    chunks = sorted(image.chunks, key=lambda chunk: (chunk.kind, chunk.number) == (Kind.TASK, 0))
    total, done = sum(len(chunk.code) for chunk in chunks), 0
    dialogue.state = f"slot {slot} has lost its old program, and {name} may not be complete there"
    for chunk in chunks:
        begin = Op.BEGIN_TASK if chunk.kind is Kind.TASK else Op.BEGIN_SUB
        _, status = yield from dialogue.demand(struct.pack("<BxBxH", begin, chunk.number, len(chunk.code)), 2)
        if status == Status.NO_MEMORY:
            yield from _empty_slot(dialogue)
            dialogue.state = f"slot {slot} is now empty"
            raise UserError(f"the brick is out of memory: {name} needs {image.size} bytes", CLEAR_HINT)
        if status:
            raise Setback(f"the brick refused {chunk.unit} with status {status}")
        yield from send_blocks(dialogue, sizer, Transfer(chunk.code, partial(_progress, name, done, total)))
        done += len(chunk.code)

    dialogue.state = f"slot {slot} has taken all of {name}, which has not been checked"
    # The map is long. On a link that has lost nothing, only the Prgm button can have sent parts astray.
    is_there = (yield from poll(dialogue, Source.PROGRAM, 0)) == slot - 1
    evidence = "display"
    if (
        has_map
        and (dialogue.has_lost_packets or not is_there)
        and (memory := (yield from read_memory_map(dialogue)))
    ):
        is_there, evidence = _holds(memory, image, slot), "memory map"
    if not is_there:
        dialogue.state = f"slot {slot} has lost its old program, and may not hold {name} correctly"
        raise Setback(f"the brick's {evidence} does not show {name} in slot {slot}", cost=ATTEMPTS // 2)
    dialogue.state = f"slot {slot} holds {name}"


def _progress(name: str, before: int, total: int, done: int) -> Progress:
    return Progress(name, before + done, total)


def _holds(memory: MemoryMap, image: Image, slot: int) -> bool:
    expected = {(chunk.kind, chunk.number): len(chunk.code) for chunk in image.chunks}
    return all(
        0 <= size - expected.get((kind, number), 0) <= (kind is Kind.SUB)  # The firmware adds a return.
        for (where, kind, number), size in memory.sizes.items()
        if where == slot
    )
