"""Questions that cost the brick nothing that it holds."""

import struct
from itertools import pairwise
from typing import NamedTuple

from rcxc.formats.datalog import FALLBACK_SIZES, entries_in
from rcxc.formats.lego_image import Kind
from rcxc.formats.opcodes import LOG_TYPES, Op, Source
from rcxhost.link.downloads.dialogue import PATIENCE, PROBE_TRIES, TRIES, Dialogue, Pause, Setback, Steps
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.link.formats import LOG_COUNT_TYPE, LOG_ENTRY, MAP_ORDER, MEMORY_MAP, begin_firmware_body
from rcxhost.link.packets import NORMAL

SEARCH_ROUNDS, NORMAL_PINGS, FAST_PINGS = 2, 8, 4
SEARCH_PATIENCE = 0.15
LOSSY_MAP_TRIES = 10
LOG_BATCHES = (40, 10, 2)  # Entries in a reply. A noisy link gets shorter ones.
LOG_TRIES = 8
LOG_INDEX_BITS = 0x1F


def find_brick(dialogue: Dialogue) -> Steps[bool]:
    """Whether a brick answers. If one was left in fast mode, the line stays fast."""
    for _ in range(SEARCH_ROUNDS):
        for line, tries in ((NORMAL, NORMAL_PINGS), (dialogue.fast_line, FAST_PINGS)):
            if line is not None:
                yield from dialogue.switch(line)
                if (yield from dialogue.ping(tries, SEARCH_PATIENCE)):
                    return True
    yield from dialogue.switch(NORMAL)
    return False


def is_bare_rom(dialogue: Dialogue) -> Steps[bool]:
    """Only the ROM's own answer shows that. leJOS beeps, stays silent and keeps its program."""
    yield Pause(PATIENCE)  # A straggling reply must not pass for a repeated one.
    # LEGO's ROM is said to repeat its last reply when it does not serve a request.
    repeats = (yield from dialogue.ask(bytes([Op.BATTERY]), 3, tries=2, or_last_reply=True)) is not None
    # Every ROM must answer this, and it has nothing to lose by it.
    request = begin_firmware_body(FirmwareImage(b""))
    return (yield from dialogue.probe(request, 2, TRIES if repeats else PROBE_TRIES)) is not None


def read_battery(dialogue: Dialogue) -> Steps[int | None]:
    """In millivolts. Only LEGO's firmware tells."""
    reply = yield from dialogue.probe(bytes([Op.BATTERY]), 3)
    return None if reply is None else int.from_bytes(reply[1:], "little")


def poll(dialogue: Dialogue, source: Source, index: int) -> Steps[int]:
    reply = yield from dialogue.demand(bytes([Op.POLL, source, index]), 3)
    return int.from_bytes(reply[1:], "little", signed=True)


class MemoryMap(NamedTuple):
    sizes: dict[tuple[int, Kind, int], int]  # By slot (from 1), kind and number.
    datalog: int  # The bytes that it takes, used or not.
    logged: int  # The bytes that are used.
    free: int

    def slot_size(self, slot: int) -> int:
        """Without the return that even an empty sub holds."""
        return sum(
            size - (kind is Kind.SUB) for (s, kind, _), size in self.sizes.items() if s == slot and size
        )


def read_memory_map(dialogue: Dialogue) -> Steps[MemoryMap | None]:
    """None if this long reply does not get through, or is no map."""
    reply = yield from dialogue.probe(bytes([Op.MEMORY_MAP]), 1 + MEMORY_MAP.size, more_tries=LOSSY_MAP_TRIES)
    if reply is None:
        return None
    *starts, log_next, first_free, top = MEMORY_MAP.unpack(reply[1:])
    if starts != sorted(starts) or starts[0] >= top:
        return None
    sizes = {
        (program + 1, kind, number): end - start
        for (program, kind, number), (start, end) in zip(MAP_ORDER, pairwise(starts), strict=True)
    }
    log_start = starts[-1] + LOG_ENTRY.size
    return MemoryMap(sizes, first_free - log_start, log_next - log_start, top - first_free)


class LogEntry(NamedTuple):
    source: Source | None  # None for a type that the firmware does not make itself.
    number: int
    value: int | float


class Datalog(NamedTuple):
    entries: list[LogEntry]
    is_full: bool | None  # None if the brick would not tell.


def _upload(first: int, count: int) -> tuple[bytes, int]:
    return struct.pack("<BHH", Op.UPLOAD_DATALOG, first, count), 1 + LOG_ENTRY.size * count


def count_datalog(dialogue: Dialogue) -> Steps[int]:
    kind, used = LOG_ENTRY.unpack((yield from dialogue.demand(*_upload(0, 1)))[1:])
    if kind != LOG_COUNT_TYPE:
        raise Setback("the datalog's first entry is not its length", "run the program again")
    return int(used) - 1


def read_datalog(dialogue: Dialogue) -> Steps[list[LogEntry]]:
    count = yield from count_datalog(dialogue)
    sources = {code: source for source, code in LOG_TYPES.items()}
    entries: list[LogEntry] = []
    for batch in LOG_BATCHES:
        while (left := count - len(entries)) > 0:
            reply = yield from dialogue.ask(*_upload(1 + len(entries), min(batch, left)), tries=LOG_TRIES)
            if reply is None:
                break
            for code, value in LOG_ENTRY.iter_unpack(reply[1:]):
                source = sources.get(code & ~LOG_INDEX_BITS)
                entries.append(LogEntry(source, code if source is None else code & LOG_INDEX_BITS, value))
        else:
            return entries
    raise Setback("the datalog did not arrive whole")


def fetch_datalog(dialogue: Dialogue) -> Steps[Datalog]:
    entries = yield from read_datalog(dialogue)
    if (memory := (yield from read_memory_map(dialogue))) is None:
        return Datalog(entries, None)
    had_no_room = entries_in(memory.free) < FALLBACK_SIZES[1]
    return Datalog(
        entries, len(entries) * LOG_ENTRY.size >= memory.datalog and (bool(entries) or had_no_room)
    )
