import json
import random
from pathlib import Path

import pytest

from rcxc.errors import UserError
from rcxc.formats.lego_image import Chunk, Image, Kind, read_image, write_image
from rcxc.formats.opcodes import ROM_ONLY, Op, operand_count

VECTORS = json.loads((Path(__file__).parents[2] / "vectors/rcx-vectors.json").read_text(encoding="utf-8"))
IMAGES = [bytes.fromhex(case["image_hex"]) for case in VECTORS["programs"] + VECTORS["transmit"]]


def test_images_by_nqc_are_written_back_byte_for_byte():
    assert [write_image(read_image(data)) for data in IMAGES] == IMAGES


def test_operand_counts_step_exactly_through_what_nqc_wrote():
    for chunk in (chunk for data in IMAGES for chunk in read_image(data).chunks):
        offset = 0
        while offset < len(chunk.code):
            offset += 1 + operand_count(Op(chunk.code[offset]))
        assert offset == len(chunk.code)


def test_the_opcodes_are_those_that_the_firmware_knows():
    unknown = {int(code, 16) for code in VECTORS["opcode_scan"]["unknown_and_silent"]}
    assert set(Op) - ROM_ONLY == {code for code in range(256) if not code & 8} - unknown


def test_a_file_cut_short_anywhere_is_refused():
    for length in range(len(IMAGES[10])):
        with pytest.raises(UserError, match=r"bug\.rcx is (damaged: it is cut short|not an)"):
            read_image(IMAGES[10][:length], "bug.rcx")


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (Image((Chunk(Kind.TASK, 0, b""),), target=2), "built for Scout"),
        (Image((Chunk(Kind.TASK, 1, b""),)), "no main task"),
        (Image((Chunk(Kind.TASK, 0, b""),) * 2), "twice"),
        (Image((Chunk(Kind.TASK, 0, b""), Chunk(Kind.SUB, 8, b""))), "no sub 8"),
    ],
)
def test_what_no_brick_could_hold_is_refused(image, message):
    with pytest.raises(UserError, match=message):
        read_image(write_image(image))


def test_a_newer_format_is_refused():
    with pytest.raises(UserError, match="version 0x0103"):
        read_image(b"RCXI\x03" + IMAGES[0][5:])


def test_damaged_files_are_read_or_refused_and_nothing_else():
    rng = random.Random(1)
    refused = 0
    for _ in range(3000):
        data = bytearray(rng.choice(IMAGES))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 2)] = rng.randbytes(rng.randint(0, 2))
        try:
            image = read_image(bytes(data))
        except UserError:
            refused += 1
        else:
            assert read_image(write_image(image)) == image
    assert 1000 < refused < 3000
