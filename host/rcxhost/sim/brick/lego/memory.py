"""The five programs and the datalog, which share one stretch of memory."""

from dataclasses import dataclass, field
from itertools import accumulate

from rcxc.formats import limits
from rcxc.formats.lego_image import Chunk, Image, Kind
from rcxhost.link.formats import CHUNK_COUNTS, LOG_COUNT_TYPE, LOG_ENTRY, MAP_ORDER, MEMORY_MAP, Block, Status

FIRST_ADDRESS = 0xD65E

Key = tuple[int, Kind, int]  # A program's slot, and a chunk's kind and number.


@dataclass
class Download:
    key: Key
    length: int
    data: bytearray = field(default_factory=bytearray)
    next_number: int = 1
    status: Status = Status.OK


class Datalog:
    def __init__(self, size: int = 0) -> None:
        self.size = size
        self.bytes = bytearray(LOG_ENTRY.size * (size + 1))
        LOG_ENTRY.pack_into(self.bytes, 0, LOG_COUNT_TYPE, 1)

    @property
    def used(self) -> int:
        """Entries, with the one that holds this number."""
        return min(max(int(LOG_ENTRY.unpack_from(self.bytes)[1]), 1), self.size + 1)

    def add(self, kind: int, value: int) -> bool:
        used = self.used
        if used > self.size:
            return False
        LOG_ENTRY.pack_into(self.bytes, LOG_ENTRY.size * used, kind, value)
        LOG_ENTRY.pack_into(self.bytes, 0, LOG_COUNT_TYPE, used + 1)
        return True

    def upload(self, first: int, count: int) -> bytes:
        if first + count > self.size + 1:
            return bytes([Status.NO_MEMORY])
        return bytes(self.bytes[LOG_ENTRY.size * first : LOG_ENTRY.size * (first + count)])


class Memory:
    def __init__(self) -> None:
        self.chunks: dict[Key, bytes] = {}
        self.datalog = Datalog()
        self.download: Download | None = None

    @property
    def free(self) -> int:
        return limits.MEMORY - sum(self._lengths().values()) - limits.DATALOG_ENTRY * self.datalog.size

    def program(self, slot: int) -> Image | None:
        chunks = [
            Chunk(kind, n, code) for (place, kind, n), code in sorted(self.chunks.items()) if place == slot
        ]
        return Image(tuple(chunks)) if chunks else None

    def delete(self, slot: int, kind: Kind, number: int | None = None) -> None:
        """Delete one chunk, or all of its kind. That also ends a download."""
        self.download = None
        for each in range(CHUNK_COUNTS[kind]) if number is None else [number]:
            self.chunks.pop((slot, kind, each), None)

    def create_datalog(self, size: int) -> Status:
        if limits.DATALOG_ENTRY * (size - self.datalog.size) > self.free:
            return Status.NO_MEMORY
        self.datalog = Datalog(size)
        return Status.OK

    def begin(self, slot: int, kind: Kind, number: int, length: int) -> Status:
        if number >= CHUNK_COUNTS[kind]:
            return Status.BAD_NUMBER
        self.delete(slot, kind, number)
        if length > self.free:
            return Status.NO_MEMORY
        self.download = Download((slot, kind, number), length)
        return Status.OK

    def store(self, block: Block) -> Status:
        download = self.download
        if download is None:
            return Status.NOT_BEGUN
        if block.number == 0:  # The firmware forgets to check the sum of the last block.
            code = (download.data + block.data).ljust(download.length, b"\0")
            self.chunks[download.key] = bytes(code[: download.length])
            self.download = None
            return Status.OK
        if block.number == download.next_number:
            download.status = Status.OK if block.is_sound else Status.BAD_BLOCK_SUM
            if block.is_sound:
                download.data += block.data
                download.next_number += 1
        return download.status

    def map(self) -> bytes:
        """Where each sub and task begins, then the datalog's start, next entry and end, and the last byte."""
        lengths = self._lengths()
        sizes = [
            lengths.get((slot, kind, number), 0) + (kind is Kind.SUB)  # Even an empty sub has its return.
            for slot, kind, number in MAP_ORDER
        ]
        addresses = list(accumulate(sizes, initial=FIRST_ADDRESS))
        log_end = addresses[-1] + len(self.datalog.bytes)
        addresses += [addresses[-1] + LOG_ENTRY.size * self.datalog.used, log_end, log_end + self.free]
        return MEMORY_MAP.pack(*addresses)

    def _lengths(self) -> dict[Key, int]:
        lengths = {key: len(code) for key, code in self.chunks.items()}
        if self.download is not None:
            lengths[self.download.key] = self.download.length
        return lengths
