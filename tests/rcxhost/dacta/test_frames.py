from random import Random

import pytest

from rcxhost.dacta.frames import FRAME_BYTES, IDLE, Frame, FrameReader, Reading

CAPTURED_IDLE = bytes.fromhex("00 00 FF C8 FF CC FF C8 FF CC FF C8 FF CC FF C8 FF CC B7")
HELD = Reading(184, 0)


def pressing(*ports, **fields):
    return Frame(tuple(HELD if n in ports else IDLE.inputs[n - 1] for n in range(1, 9)), **fields)


def test_the_idle_frame_is_the_one_captured_from_a_real_box():
    assert IDLE.encode() == CAPTURED_IDLE
    assert Frame.decode(CAPTURED_IDLE) == IDLE


@pytest.mark.parametrize(("port", "offset"), list(enumerate((14, 10, 6, 2, 16, 12, 8, 4), 1)))
def test_each_input_has_its_place(port, offset):
    assert pressing(port).encode()[offset : offset + 2] == b"\x2e\x00"


def test_readings():
    assert [Reading(raw, 0).pressed for raw in (45, 184, 900, 1023)] == [True, True, True, False]
    assert not Reading(900, 0x08).pressed
    assert Reading(760).celsius == 0
    assert Reading(602).celsius == pytest.approx(20, abs=0.1)
    assert [Reading(0, status).steps for status in (0x0C, 0x07, 0x02)] == [0, 3, -2]
    assert [Reading(raw).light for raw in (1023, 0)] == [0, 100]


@pytest.mark.parametrize("size", [1, 7, 19, 500])
def test_the_stop_button_and_acknowledgements_do_not_lose_frames(size):
    frames = [IDLE, pressing(commanded=0xFF), pressing(3), pressing(3, stopped=True), pressing(commanded=5)]
    frames += [pressing(2, commanded=5), IDLE, IDLE]
    stream = b"".join(frame.encode() for frame in frames)
    reader = FrameReader()
    assert [f for at in range(0, len(stream), size) for f in reader.feed(stream[at : at + size])] == frames
    assert reader.skipped == 0


@pytest.mark.parametrize(
    "frame",
    [IDLE, pressing(1), pressing(2, 4), pressing(stopped=True), pressing(1, 2, 3, 4), pressing(commanded=5)],
)
def test_no_slip_invents_a_reading(frame):
    data = frame.encode()
    for start in range(FRAME_BYTES):
        for lost in range(1, FRAME_BYTES):
            stream = data * 3 + (data * 2)[:start] + (data * 2)[start + lost :] + data * 3
            read = FrameReader().feed(stream)
            assert set(read) == {frame}, (start, lost)
            assert len(read) >= 6


def test_three_inputs_change_during_a_slip_while_the_box_repeats_its_acknowledgement():
    before, after = pressing(commanded=5), pressing(2, 5, 7, commanded=5)
    read = FrameReader().feed(before.encode() * 3 + before.encode()[:7] + after.encode() * 4)
    assert set(read) == {before, after}


def test_a_change_gets_through_a_line_with_junk_after_every_frame():
    assert pressing(3) in FrameReader().feed((pressing(3).encode() + b"\x77") * 4)


def test_fuzzed_streams_resynchronise_and_invent_no_presses():
    for seed in range(150):
        random = Random(seed)
        frame = pressing(*random.sample(range(1, 9), random.randrange(4)))
        reader = FrameReader()
        reader.feed(frame.encode() * 3)
        damaged = bytearray(frame.encode() * 3)
        at = random.randrange(len(damaged))
        damaged[at : at + random.randrange(20)] = random.randbytes(random.randrange(20))
        read = reader.feed(bytes(damaged) + frame.encode() * 3 + IDLE.encode() * 3)
        assert set(read) == {frame, IDLE}, seed
        assert read[-1] == IDLE


def test_noise_gives_no_frames_and_is_not_kept():
    reader = FrameReader()
    assert reader.feed(Random(1).randbytes(20_000)) == []
    assert reader.skipped > 20_000 - 2 * FRAME_BYTES
