import json
import random
from pathlib import Path

import pytest

from rcxhost.link.packets import FAST, FAST_WITH_PARITY, NORMAL, UNLOCK_TEXT, PacketReader, air_time, frame

VECTORS = json.loads((Path(__file__).parents[2] / "vectors/rcx-vectors.json").read_text(encoding="utf-8"))
BODIES = [b"\x10", b"\xf7\x07", b"\xf5\x55\xff\x00\x10\x10", b"\x4d\x01\x00\x03\x00abc\x26", b"\x12\x12\x24"]


@pytest.mark.parametrize(
    ("body", "wire"),
    [
        ("10", "55ff0010ef10ef"),
        ("12caf6", "55ff0012edca35f609d22d"),
        ("ba00", "55ff00ba4500ffba45"),
        ("f707", VECTORS["transmit"][0]["on_air"]),
    ],
)
def test_frames_are_those_that_other_tools_send(body, wire):
    assert frame(bytes.fromhex(body)).hex() == wire


def test_fast_frames_have_no_complements_but_for_the_unlock_reply():
    assert frame(b"\xba\x00", FAST).hex() == "55ff00ba00ba"
    reply = frame(b"\x5a" + UNLOCK_TEXT, FAST)
    assert reply[:6] == b"\x55\xff\x00\x5a\xa5J"
    assert PacketReader(lambda _: 26, FAST).feed(reply[3:]) == [b"\x5a" + UNLOCK_TEXT]


def test_times_on_air():
    assert [round(1000 * line.byte_time, 3) for line in (NORMAL, FAST, FAST_WITH_PARITY)] == [
        4.583,
        2.083,
        2.292,
    ]
    assert (round(1000 * air_time(2)), round(1000 * air_time(6))) == (41, 78)


@pytest.mark.parametrize("line", [NORMAL, FAST])
@pytest.mark.parametrize("piece", [1, 2, 7, 1000])
def test_the_pieces_make_no_difference(line, piece):
    stream, reader = b"".join(frame(body, line) for body in BODIES), PacketReader(line=line)
    found = [
        body for start in range(0, len(stream), piece) for body in reader.feed(stream[start : start + piece])
    ]
    assert found == BODIES


@pytest.mark.parametrize("lost", [1, 2, 3])
def test_header_bytes_may_be_lost(lost):
    assert PacketReader().feed(b"".join(frame(body)[lost:] for body in BODIES)) == BODIES


@pytest.mark.parametrize("cut", range(4, 16))
def test_a_packet_cut_short_does_not_hide_the_next(cut):
    assert PacketReader().feed(frame(b"\xf5abcde")[:cut] + frame(b"\xf7\x07")) == [b"\xf7\x07"]


def test_the_last_piece_frees_what_an_unfinished_packet_was_holding():
    reader = PacketReader(line=FAST)
    assert reader.feed(b"\x00\x45\x01\x00\xc8\x00" + frame(b"\x10", FAST)) == []
    assert [found.body for found in reader.scan(b"", last=True)] == [b"\x10"]


def test_no_damaged_byte_of_a_body_passes():
    whole = frame(b"\xf5abcde")
    for position in range(3, len(whole)):
        for bit in range(8):
            damaged = bytearray(whole)
            damaged[position] ^= 1 << bit
            assert PacketReader().feed(bytes(damaged)) == []


def test_fuzz_packets_among_junk_are_all_found_and_none_is_made_up():
    chance = random.Random(1)
    for _ in range(300):
        sent = [b"\xf5" + chance.randbytes(5) for _ in range(5)]
        stream = b"".join(
            chance.randbytes(chance.randrange(30)) + frame(body)[chance.randrange(3) :] for body in sent
        )
        reader, found = PacketReader(), []
        while stream:
            count = chance.randint(1, 40)
            found += reader.feed(stream[:count])
            stream = stream[count:]
        assert found == sent


@pytest.mark.parametrize("line", [NORMAL, FAST])
def test_fuzz_whatever_is_found_was_in_the_stream(line):
    chance = random.Random(2)
    pieces = [b"\x55", b"\x00", *(bytes([byte, byte ^ 0xFF]) for byte in b"\xff\x00\x10\x45\x01\x5a")]
    stream = b"".join(chance.choices([*pieces, b"\x10"], k=10_000))
    found = PacketReader(line=line).scan(stream, last=True)
    assert found
    assert all(stream[:end].endswith(frame(body, line)[3:]) for body, end in found)
