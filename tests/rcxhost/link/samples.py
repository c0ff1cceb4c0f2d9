"""Made-up programs and firmware. They download like real ones, but mean nothing."""

import random
import struct
from pathlib import Path

from rcxc.formats.lego_image import Chunk, Image, Kind, write_image
from rcxhost.flash import FirmwareFile
from rcxhost.link.firmware_image import CHECKED_BYTES, LOAD_ADDRESS, PASSWORD, FirmwareImage

LEGO_CHECKSUM, OLD_LEGO_CHECKSUM, LEJOS_CHECKSUM, UNKNOWN_CHECKSUM = 0x2F8E, 0xC278, 0xEFF8, 0x1234


def stock_image(main=450, task=30, sub=20, seed=0):
    """A `.rcx` file with parts of these sizes."""
    chance = random.Random(seed)

    def code(size):
        return b"".join(b"\x24\x00\x02" + chance.randbytes(2) for _ in range(size // 5))

    parts = [(Kind.TASK, 0, main), (Kind.TASK, 3, task), (Kind.SUB, 1, sub)]
    return write_image(Image(tuple(Chunk(kind, number, code(size)) for kind, number, size in parts if size)))


def lejos_image(size=500, seed=0):
    """The 17 classes that leJOS needs, a `main` that returns, and padding."""
    tables = 16 + 17 * 10
    header = struct.pack(">7H2B", 0xCAF6, tables, tables, tables, 0, 0, size - 1, 1, 16)
    classes = struct.pack(">3H4B", 2, tables, 0, 0, 0, 0, 0) * 16 + struct.pack(
        ">3H4B", 2, tables, 0, 0, 1, 0, 0
    )
    start = header + classes + struct.pack(">3H5Bx", 0, 0, tables + 12, 1, 0, 1, 0, 4) + b"\xb1"
    return start + random.Random(seed).randbytes(size - len(start) - 1) + bytes([16])


def firmware_bytes(size=700, checksum=None, seed=0):
    data = bytearray(PASSWORD + random.Random(seed).randbytes(size - len(PASSWORD)))
    if checksum is not None:
        missing = (checksum - sum(data[:CHECKED_BYTES])) % 0x10000
        for index in range(len(PASSWORD), min(size, CHECKED_BYTES)):
            step = min(missing, 255 - data[index])
            data[index] += step
            missing -= step
        assert missing == 0
    return bytes(data)


def firmware_file(size=700, checksum=LEGO_CHECKSUM, seed=0):
    image = FirmwareImage(firmware_bytes(size, checksum, seed), name="made-up.lgo")
    return FirmwareFile(Path(image.name), image)


def record(kind, address, data=b"", width=2):
    fields = bytes([width + len(data) + 1]) + address.to_bytes(width, "big") + data
    return f"S{kind}{fields.hex().upper()}{~sum(fields) & 0xFF:02X}"


def data_records(data, address=LOAD_ADDRESS):
    return [record(1, address + start, data[start : start + 16]) for start in range(0, len(data), 16)]


def srecords(data, header=b"made-up"):
    return "\n".join([record(0, 0, header), *data_records(data), record(9, LOAD_ADDRESS), ""])


def write_firmware(path, size=700, checksum=LEGO_CHECKSUM):
    path.write_text(srecords(firmware_bytes(size, checksum)), encoding="ascii")
    return path
