"""Downloading a program to LEGO's firmware."""

import struct
from functools import partial

from rcxc.backends.stock import limits
from rcxc.backends.stock.image import Image, Kind
from rcxc.backends.stock.opcodes import Op
from rcxc.errors import UserError
from rcxhost.link.downloads.block_size import BlockSizer
from rcxhost.link.downloads.blocks import Transfer, send_blocks
from rcxhost.link.downloads.dialogue import Dialogue, Progress, Setback, Steps
from rcxhost.link.downloads.queries import MemoryMap, read_memory_map
from rcxhost.link.formats import Status

ATTEMPTS = 8
RISING_TONES = 5


def download_program(dialogue: Dialogue, image: Image, name: str, slot: int) -> Steps[MemoryMap | None]:
    """Put a program in a slot (1-5). The result is the map that confirmed it, if one got through."""
    memory = yield from dialogue.persist(
        partial(_attempt, dialogue, BlockSizer(), image, name, slot), ATTEMPTS
    )
    yield from dialogue.ask(bytes([Op.SOUND, RISING_TONES]), tries=1)
    return memory


def clear_memory(dialogue: Dialogue) -> Steps[None]:
    """Delete every program and the datalog."""
    yield from dialogue.demand(bytes([Op.STOP_ALL]))
    dialogue.state = "some of the brick's programs may have been deleted"
    for slot in range(1, limits.PROGRAMS + 1):
        yield from dialogue.demand(bytes([Op.SELECT_PROGRAM, slot - 1]))
        yield from _empty_slot(dialogue)
    yield from dialogue.demand(bytes([Op.CREATE_DATALOG, 0, 0]), 2)
    dialogue.state = "the brick holds no programs"


def _empty_slot(dialogue: Dialogue) -> Steps[None]:
    yield from dialogue.demand(bytes([Op.DELETE_TASKS]))
    yield from dialogue.demand(bytes([Op.DELETE_SUBS]))


def _attempt(
    dialogue: Dialogue, sizer: BlockSizer, image: Image, name: str, slot: int
) -> Steps[MemoryMap | None]:
    # While a program runs, repeats are executed. So the first request is one that is safe to repeat, and
    # that ends the program.
    yield from dialogue.demand(bytes([Op.STOP_ALL]))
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
            raise _out_of_memory(image, name, (yield from read_memory_map(dialogue)))
        if status:
            raise Setback(f"the brick refused {chunk.unit} with status {status}")
        yield from send_blocks(dialogue, sizer, Transfer(chunk.code, partial(_progress, name, done, total)))
        done += len(chunk.code)

    dialogue.state = f"slot {slot} has taken all of {name}, which has not been checked"
    memory = yield from read_memory_map(dialogue)
    if memory is not None and not _holds(memory, image, slot):
        dialogue.state = f"slot {slot} has lost its old program, and does not hold {name} correctly"
        raise Setback(f"the brick's memory map does not show {name} in slot {slot}", cost=ATTEMPTS // 2)
    dialogue.state = f"slot {slot} holds {name}"
    return memory


def _progress(name: str, before: int, total: int, done: int) -> Progress:
    return Progress(name, before + done, total)


def _holds(memory: MemoryMap, image: Image, slot: int) -> bool:
    expected = {(chunk.kind, chunk.number): len(chunk.code) for chunk in image.chunks}
    return all(
        0 <= size - expected.get((kind, number), 0) <= (kind is Kind.SUB)  # The firmware adds a return.
        for (where, kind, number), size in memory.sizes.items()
        if where == slot
    )


def _out_of_memory(image: Image, name: str, memory: MemoryMap | None) -> UserError:
    message = f"the brick is out of memory: {name} needs {image.size} bytes"
    if memory is not None:
        users = {f"slot {slot}": memory.slot_size(slot) for slot in range(1, limits.PROGRAMS + 1)}
        users["the datalog"] = memory.datalog
        message += f", and {memory.free} are free"
        if taken := ", ".join(f"{user} takes {size}" for user, size in users.items() if size > 0):
            message += f" ({taken})"
    return UserError(message, "flash again with --clear, which deletes all five programs and the datalog")
