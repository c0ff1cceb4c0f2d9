"""The infrared channel and the tower."""

import pytest

from rcxhost.link.packets import BYTE_TIME, FAST, frame
from rcxhost.sim import Air, Brick, Echo, Timeline, VirtualTower
from rcxhost.wire import UnpluggedError
from tests.rcxhost.sim.desk import Desk, image_of

PING, PONG = frame(b"\x10"), frame(b"\xef")
LOG_MESSAGES = "14000f0000 85c20000000005 90 620000 2791"


def test_a_reply_begins_12_ms_after_the_request_and_takes_its_air_time():
    desk = Desk()
    desk.tower.write(PING)
    heard = desk.tower.read(1)
    assert (heard, desk.timeline.now()) == (b"\x55", pytest.approx(8 * BYTE_TIME + 0.012))
    while heard != PONG:
        heard += desk.tower.read(1)
    assert desk.timeline.now() == pytest.approx(14 * BYTE_TIME + 0.012)
    assert (desk.air.packets, desk.air.bytes_sent, desk.air.air_time) == (
        2,
        14,
        pytest.approx(14 * BYTE_TIME),
    )


def test_instant_air_takes_no_time_and_counts_it_all():
    desk = Desk()
    desk.air.instant = True
    desk.tower.write(PING)
    assert (desk.tower.read(1), desk.timeline.now()) == (PONG, 0)
    assert desk.air.air_time == pytest.approx(14 * BYTE_TIME)


def test_instant_air_still_leaves_a_program_time_for_each_message():
    desk = Desk(program=image_of(LOG_MESSAGES))
    desk.air.instant = True
    desk.tower.write(b"".join(frame(bytes([0xF7, message])) for message in (1, 2, 3)))
    assert desk.run(1) == [1, 2, 3]


def test_echo():
    desk = Desk()
    desk.tower.echo = Echo.WHOLE
    assert desk.exchange(PING) == PING + PONG
    desk.tower.echo = Echo.DAMAGED
    heard = [desk.exchange(PING) for _ in range(10)]
    assert {each[7:] for each in heard} == {PONG}
    assert any(each[:7] != PING for each in heard)


def test_the_replies_of_two_bricks_destroy_each_other():
    desk = Desk()
    Brick(desk.air)
    assert PONG not in desk.exchange(PING)
    assert desk.air.collisions == 1


def test_two_towers_must_take_turns():
    desk = Desk(program=image_of(LOG_MESSAGES))
    other = VirtualTower(desk.air)
    desk.brick.press_run()
    for delay, messages in ((8 * BYTE_TIME, (1, 2)), (9 * BYTE_TIME, (3, 4))):
        desk.tower.write(frame(bytes([0xF7, messages[0]])))
        desk.timeline.sleep(delay)
        other.write(frame(bytes([0xF7, messages[1]])))
        desk.timeline.sleep(1)
    assert desk.printed == [3, 4]


def test_a_brick_that_sends_is_deaf_also_to_itself():
    desk = Desk(program=image_of("b20207" + LOG_MESSAGES))
    desk.tower.write(frame(b"\xf7\x01"))
    assert desk.run(1) == []
    desk.tower.read(0)
    desk.ask("f702")
    assert desk.printed == [2]


def test_the_real_roms_deafness_after_a_reply():
    desk = Desk()
    desk.brick.deaf_after_sending = 0.03
    for pause, replies in ((0.0, 1), (0.03, 2)):
        desk.tower.write(PING)
        desk.timeline.sleep(14 * BYTE_TIME + 0.012 + pause + 1e-6)
        assert desk.exchange(PING) == PONG * replies


def share_answered(desk, tries=400):
    desk.air.instant = True
    return sum(desk.exchange(PING) == PONG for _ in range(tries)) / tries


def test_loss_applies_each_way_and_a_seed_fixes_it():
    shares = []
    for _ in range(2):
        desk = Desk()
        desk.air.loss = 0.3
        shares.append(share_answered(desk))
    assert shares[0] == shares[1] == pytest.approx(0.49, abs=0.07)


@pytest.mark.parametrize(
    ("metres", "is_long", "share"), [(0.5, False, 1), (2.5, False, 0.52), (2.5, True, 1), (11, True, 0)]
)
def test_loss_grows_with_distance_and_short_range(metres, is_long, share):
    desk = Desk(position=lambda: (metres, 0))
    desk.tower.position = lambda: (0, 0, 0)
    desk.brick.infrared.long_range = is_long
    assert share_answered(desk) == pytest.approx(share, abs=0.07)


def test_sunlight_blocks_replies_and_lets_most_commands_through():
    desk = Desk()
    desk.air.sunlight = 1
    assert share_answered(desk) == 0
    assert desk.brick.bytes_sent / len(PONG) == pytest.approx(360, abs=20)


@pytest.mark.parametrize(
    ("pieces", "replies"),
    [
        ([], 0),
        ([PING[:4] + b"\x00" + PING[5:]], 0),
        ([PING[:5], 0.02, PING[5:]], 1),
        ([PING[:5], 0.03, PING[5:]], 0),
        ([PING, 0.1, PING], 2),
        ([PING[:5], PING], 1),  # The header of the second absorbs the damage.
        ([PING[:3], frame(b"\x15\x01")[3:7], PING[3:]], 0),
    ],
)
def test_tampering_meets_the_roms_receiver(pieces, replies):
    desk = Desk()
    desk.air.tamper = lambda transmission: pieces if transmission.from_tower else None
    assert desk.exchange(PING) == PONG * replies


def test_a_tower_falls_asleep_until_it_sends():
    desk = Desk(program=image_of("b20207 4302c800 2788"))  # A message every 2 s.
    desk.tower.sleep_after = 5.0
    desk.tower.write(b"\xff")
    desk.timeline.sleep(0.1)
    desk.run(20)
    assert desk.tower.read(0) == frame(b"\xf7\x07") * 3


def test_an_unplugged_tower_fails_until_it_is_back():
    desk = Desk()
    desk.timeline.call_at(1, desk.tower.unplug)
    with pytest.raises(UnpluggedError):
        desk.tower.read(5)
    assert desk.timeline.now() == 1
    with pytest.raises(UnpluggedError):
        desk.tower.write(PING)
    desk.tower.plug_in()
    assert desk.exchange(PING) == PONG


def test_a_tower_at_the_wrong_speed_is_not_understood():
    desk = Desk()
    desk.tower.set_line(FAST)
    assert desk.exchange(PING) == b""


def test_a_packet_is_one_event_however_many_bricks_hear_it(monkeypatch):
    def events(bricks):
        timeline, booked = Timeline(), []
        air = Air(timeline)
        tower = VirtualTower(air)
        for _ in range(bricks):
            Brick(air)
        monkeypatch.setattr(
            timeline, "call_at", lambda *event: booked.append(Timeline.call_at(timeline, *event))
        )
        tower.write(frame(b"\xf7\x01"))
        timeline.sleep(1)
        return len(booked)

    assert events(32) == events(1) < 9
