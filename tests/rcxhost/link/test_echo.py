"""No damage to the echo stops a download, or passes for a brick's reply."""

import math
from functools import partial
from random import Random

import pytest

from rcxhost.flash import flash_firmware, flash_program
from rcxhost.link.formats import block_body
from rcxhost.link.packets import FAST, HEADER, NORMAL, cut_before_reply, frame
from rcxhost.link.towers import Tower
from rcxhost.sim.tower import Echo
from tests.rcxhost.link.desk import Desk
from tests.rcxhost.link.samples import firmware_file, lejos_image, stock_image

LONGEST_DELAY = 0.9
# Data that spells a block's reply: good, good and toggled, and a refusal.
SPELLINGS = (b"\x00\xba\x00\xba", b"\xff\xb2\x00\xb2", b"\x00\xba\x03\xbd")


class OddWire:
    """A desk's tower, with `spoil(packet)` for an echo and `hear(reply)` for each packet of the brick.

    Each byte comes `delay` after its time on air. As on any serial port, none overtakes another.
    """

    fast_line = FAST

    def __init__(self, desk, spoil, delay=0.0, hear=bytes):
        self._timeline, self._wire = desk.timeline, desk.wire
        self._spoil, self._delay, self._hear = spoil, delay, hear
        self._arrived, self._last_due = bytearray(), 0.0
        self.write, self.set_line, self.close = desk.wire.write, desk.wire.set_line, desk.wire.close
        self.stall = lambda: 0
        desk.air.watch(self._pass_on)

    def read(self, timeout):
        self._timeline.run_until(self._timeline.now() + timeout, lambda: self._arrived)
        data = bytes(self._arrived)
        self._arrived.clear()
        return data

    def _pass_on(self, sent):
        data = (self._spoil if sent.from_tower else self._hear)(sent.data)
        for start in range(0, len(data), 5):
            due = min(sent.end, sent.start + (start + 5) * sent.byte_time) + self._delay
            self._last_due = max(self._last_due, due + self.stall())
            self._timeline.call_at(self._last_due, partial(self._arrived.extend, data[start : start + 5]))


def odd_desk(firmware, spoil, **options):
    desk = Desk(firmware, echo=Echo.ABSENT)
    desk.tower = Tower(OddWire(desk, spoil, **options), desk.timeline)
    return desk


def random_damage(chance):
    """Up to three edits. They hit each packet at the same place, or anywhere, so retries are no way out."""
    edits = [
        (
            chance.choice([None, chance.randrange(-40, 40), chance.randrange(420)]),
            chance.choice([0, 1, 2, 8, 9, chance.randrange(420)]),
            bytes(chance.choices(b"\x00\xff\x55\x45\x7e", k=chance.choice([0, 0, 1, 2, 9, 30]))),
        )
        for _ in range(chance.randint(1, 3))
    ]

    def spoil(packet):
        for place, lost, added in edits:
            start = chance.randrange(len(packet) + 1) if place is None else place % (len(packet) + 1)
            packet = packet[:start] + added + packet[start + lost :]
        return packet

    return spoil


def with_spellings(data, chance, start):
    data = bytearray(data)
    for at in (*chance.sample(range(start, len(data) - 5), 12), 396):
        data[at : at + 4] = chance.choice(SPELLINGS)
    return bytes(data)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda packet: b"",
        lambda packet: b"\xff",
        lambda packet: packet[:20] + packet[28:],
        lambda packet: packet[:20] + packet[29:],
        lambda packet: packet[:23],
        lambda packet: packet[17:],
        lambda packet: bytes(500) + packet,
        lambda packet: packet + packet,
    ],
)
def test_a_lejos_image_spells_its_own_reply_and_is_sent_once_all_the_same(spoil):
    desk, image = odd_desk("lejos", spoil), lejos_image()
    assert SPELLINGS[0] in image[:8]
    flash_program(desk.tower, image)
    assert desk.holds(image)
    assert len(desk.requests(0x45)) == math.ceil(len(image) / 200)


@pytest.mark.parametrize("seed", range(150))
def test_no_damaged_echo_stops_a_download(seed):
    chance = Random(seed)
    kind = ("lejos", "lego", "none")[seed % 3]
    delay, lost_header = (
        chance.choice([0, 0.016, chance.uniform(0, LONGEST_DELAY)]),
        chance.choice([0, 0, 1, 2]),
    )
    desk = odd_desk(kind, random_damage(chance), delay=delay, hear=lambda reply: reply[lost_header:])
    desk.air.instant = kind != "none" and not lost_header and chance.random() < 0.3
    if kind == "none":
        file = firmware_file(seed=seed)
        flash_firmware(desk.tower, file, desk.log, fast=seed % 2)
        assert desk.brick.firmware_image == file.image.data
    else:
        image = with_spellings(lejos_image(), chance, 200) if kind == "lejos" else stock_image(seed=seed)
        flash_program(desk.tower, image)
        assert desk.holds(image)


@pytest.mark.parametrize("lost", range(0, 60, 3))
def test_data_that_spells_replies_with_their_headers_arrives_wherever_the_echo_breaks_off(lost):
    image = bytearray(lejos_image())
    image[250:290] = b"\xaa\xff\xba\x00\xba\xaa\xff\xb2\x00\xb2" * 4
    desk = odd_desk("lejos", lambda packet: packet[: len(packet) - lost], delay=0.05)
    flash_program(desk.tower, bytes(image))
    assert desk.holds(image)


@pytest.mark.parametrize("instant", [False, True])
def test_a_wire_that_is_always_late_gets_each_block_once(instant):
    for hundredths in range(0, round(100 * LONGEST_DELAY), 2):
        desk = odd_desk("lejos", bytes, delay=hundredths / 100)
        desk.air.instant = instant
        flash_program(desk.tower, lejos_image())
        assert len(desk.requests(0x45)) == 3, hundredths


@pytest.mark.parametrize("seed", range(30))
def test_a_wire_that_stalls_in_mid_echo(seed):
    chance = Random(seed)
    desk, image = Desk("lejos", echo=Echo.ABSENT), with_spellings(lejos_image(), chance, 200)
    wire = OddWire(desk, random_damage(chance))
    wire.stall = lambda: chance.uniform(0, 3) if chance.random() < 0.01 else 0
    flash_program(Tower(wire, desk.timeline), image)
    assert desk.holds(image)


@pytest.mark.parametrize("line", [NORMAL, FAST])
def test_no_damaged_echo_answers_for_a_brick_that_is_off(line):
    for seed in range(200):
        chance = Random(seed)
        desk = odd_desk("none", random_damage(chance), delay=chance.choice([0, 0.016, 0.1]))
        desk.brick.switch_off()
        desk.tower.set_line(line)
        data = cut_before_reply(with_spellings(chance.randbytes(400), chance, 200)[200:], line)
        for _ in range(2):
            assert desk.tower.ask(block_body(1, data), {0xBA: 2}, 0.25) is None, seed


@pytest.mark.parametrize("line", [NORMAL, FAST])
def test_no_block_spells_a_reply_with_its_header(line):
    data, blocks = b"\x01\xaa\xff\xba\x00\xba\x55\xff\x00\xb2\x00\xb2\xaa\xff\xb2\x55\xff\x00\xba", []
    while data:
        blocks.append(cut_before_reply(data, line))
        data = data[len(blocks[-1]) :]
    assert len(blocks) == 3
    for block in blocks:
        packet = frame(block_body(1, block), line)
        assert HEADER + b"\xba" not in packet and HEADER + b"\xb2" not in packet
