"""Questions to a native program that has stopped. All are answered from its memory."""

import struct

from rcxc.formats import native_image
from rcxc.formats.native_image import LOG_ENTRY, LOG_TOP, Tag, Variable
from rcxc.formats.opcodes import Op, Source
from rcxhost.link.downloads.dialogue import Dialogue, Setback, Steps
from rcxhost.link.downloads.queries import LOG_TRIES, Datalog, LogEntry

BATCHES = (native_image.LONGEST_READ, 16, 4)  # Bytes in a reply. A noisy link gets shorter ones.
MILLIVOLTS_PER_STEP = 43988 / 1560 / 64


def read_memory(dialogue: Dialogue, start: int, count: int) -> Steps[bytes]:
    data = b""
    for batch in BATCHES:
        while size := min(batch, count - len(data)):
            request = struct.pack("<BHH", Op.UPLOAD_DATALOG, start + len(data), size)
            if (reply := (yield from dialogue.ask(request, 1 + size, tries=LOG_TRIES))) is None:
                break
            data += reply[1:]
        else:
            return data
    raise Setback("the brick's answers did not arrive whole")


def read_battery(dialogue: Dialogue) -> Steps[int]:
    return int(int.from_bytes((yield from read_memory(dialogue, Variable.BATTERY, 2))) * MILLIVOLTS_PER_STEP)


def count_datalog(dialogue: Dialogue) -> Steps[int]:
    newest = int.from_bytes((yield from read_memory(dialogue, Variable.LOG_POINTER, 2)))
    return (LOG_TOP - newest) // LOG_ENTRY.size


def fetch_datalog(dialogue: Dialogue) -> Steps[Datalog]:
    size = (yield from count_datalog(dialogue)) * LOG_ENTRY.size
    header = yield from read_memory(dialogue, native_image.START, native_image.HEADER.size)
    logged = native_image.read_log((yield from read_memory(dialogue, LOG_TOP - size, size)))
    entries = [LogEntry(Source.VARIABLE, tag - Tag.INTEGER, value) for tag, value in logged]
    return Datalog(entries, len(entries) >= native_image.log_room(header))
