"""Motorola S-records, checked whole and packed as the ROM takes them."""

import re
from typing import NamedTuple

from rcxc.errors import UserError
from rcxc.files import decode_text
from rcxhost.link.firmware_image import LARGEST_FIRMWARE, LOAD_ADDRESS, FirmwareImage

ADDRESS_BYTES = {0: 2, 1: 2, 2: 3, 3: 4, 5: 2, 6: 3, 7: 4, 8: 3, 9: 2}  # By the record's type.
HEADER, DATA, COUNTS, ENDS = 0, (1, 2, 3), (5, 6), (7, 8, 9)
SEGMENT_GAP = 1024  # A longer jump starts a second segment, which leJOS moves into place itself.
MEMORY_END = 0x10000
PADDED_MARK = b"?LIB_VERSION_L00"  # LEGO's first firmware is padded with zeros that need not be sent.
FETCH_AGAIN = "download the file again"
_RECORD = re.compile(r"[sS]([0-35-9])((?:[0-9a-fA-F]{2})+)")


class _Record(NamedTuple):
    line: int
    type: int
    address: int
    data: bytes


def looks_like_srecords(start: bytes) -> bool:
    return re.match(r"[sS][0-3][0-9a-fA-F]{6}", _decode(start).lstrip()) is not None


def read_srecords(data: bytes, name: str) -> FirmwareImage:
    records = _parse(_decode(data), name)
    ends = [record for record in records if record.type in ENDS]
    if not ends:
        raise UserError(f"{name} is cut short: it has no end record (S9)", FETCH_AGAIN)
    if ends[0] is not records[-1]:
        raise _damaged(name, ends[0].line, "the end record is not the last")
    filled = [record for record in records if record.type in DATA]
    for record in records:
        if record.type in COUNTS and record.address != len(filled):
            raise _damaged(
                name, record.line, f"it counts {record.address} records, and there are {len(filled)}"
            )

    segments = _segments([record for record in filled if record.data], name)
    image = b"".join(segments)
    if any(record.type == HEADER and record.data.startswith(PADDED_MARK) for record in records):
        image = image.rstrip(b"\0")
    if len(image) > LARGEST_FIRMWARE:
        raise _too_large(name, f"it has {len(image)} bytes, and a brick takes {LARGEST_FIRMWARE}")
    entry = ends[0].address or LOAD_ADDRESS
    if not LOAD_ADDRESS <= entry < LOAD_ADDRESS + min(len(image), len(segments[0])):
        raise _not_firmware(name, f"its entry point {entry:#06x} lies outside its code")
    return FirmwareImage(image, entry, name)


def _decode(data: bytes) -> str:
    return decode_text(data, "", errors="replace").rstrip("\x1a\0 \t\n")  # Old transfer programs pad the end.


def _parse(text: str, name: str) -> list[_Record]:
    if not text.strip():
        raise UserError(f"{name} is empty", FETCH_AGAIN)
    if text.lstrip().startswith("<"):
        raise UserError(
            f"{name} is a web page, not an S-record firmware file",
            "download the file itself (on GitHub: 'Raw')",
        )
    lines = [(number, line.strip()) for number, line in enumerate(re.split(r"\r*\n|\r", text), 1)]
    records: list[_Record] = []
    for number, line in (pair for pair in lines if pair[1]):
        match = _RECORD.fullmatch(line)
        fields = bytes.fromhex(match[2]) if match else b""
        if not match or fields[0] != len(fields) - 1:
            if not records and not re.match(r"[sS][0-9]", line):
                raise UserError(
                    f"{name} is not an S-record firmware file",
                    "use a plain ASCII file such as firm0332.lgo or lejos.srec; programs go to 'rcxpy flash'",
                )
            if number == len(lines):
                raise UserError(f"{name} is cut short in line {number}", FETCH_AGAIN)
            raise _damaged(name, number, "it is not a whole S-record")
        kind = int(match[1])
        data_start = 1 + ADDRESS_BYTES[kind]
        if len(fields) <= data_start:
            raise _damaged(name, number, "the record is too short for its type")
        if sum(fields) & 0xFF != 0xFF:
            raise _damaged(name, number, "the record's checksum is wrong")
        records.append(
            _Record(number, kind, int.from_bytes(fields[1:data_start], "big"), fields[data_start:-1])
        )
    return records


def _segments(records: list[_Record], name: str) -> list[bytes]:
    records = sorted(records, key=lambda record: record.address)
    if not records:
        raise _not_firmware(name, "it holds no data")
    if records[0].address != LOAD_ADDRESS:
        raise _not_firmware(name, f"it starts at {records[0].address:#06x} and not at {LOAD_ADDRESS:#06x}")
    segments, start = [bytearray()], LOAD_ADDRESS
    for line, _, address, data in records:
        if address + len(data) > MEMORY_END:
            raise _too_large(name, f"line {line} lies beyond the brick's memory")
        if address - start - len(segments[-1]) >= SEGMENT_GAP:
            segments.append(bytearray())
            start = address
        segment, offset = segments[-1], address - start
        if not data.startswith(segment[offset : offset + len(data)]):
            raise _damaged(name, line, f"it gives other bytes for {address:#06x} than another line does")
        segment += bytes(max(0, offset - len(segment)))
        segment[offset : offset + len(data)] = data
    if len(segments) > 2:
        raise _not_firmware(name, f"it has {len(segments)} separate parts, and at most two can be packed")
    return [bytes(segment) for segment in segments]


def _damaged(name: str, line: int, how: str) -> UserError:
    return UserError(f"{name} is damaged in line {line}: {how}", FETCH_AGAIN)


def _too_large(name: str, why: str) -> UserError:
    return UserError(f"{name} is too large: {why}", "check that it is firmware for the RCX")


def _not_firmware(name: str, why: str) -> UserError:
    return UserError(
        f"{name} is not firmware for the RCX: {why}", "use a file such as firm0332.lgo or lejos.srec"
    )
