import io
from types import SimpleNamespace

import pytest

from rcxhost.link.formats import block_body
from rcxhost.link.packets import NORMAL, air_time, frame
from rcxhost.link.towers import Tower, TowerKind
from rcxhost.link.trace import TracingWire
from rcxhost.sim import VirtualTower
from rcxhost.sim.air import Transmission
from rcxhost.sim.tower import Echo
from rcxhost.wire import UnpluggedError
from tests.rcxhost.link.desk import Desk


def collect(desk, seconds=0.3):
    bodies, end = [], desk.timeline.now() + seconds
    while desk.timeline.now() < end:
        bodies += desk.tower.poll(0.01)
    return bodies


def test_sending_takes_no_time_and_packets_queue():
    desk = Desk()
    desk.tower.send(b"\xf7\x01")
    assert desk.tower.send(b"\xf7\x02") == pytest.approx(2 * air_time(2))
    assert desk.timeline.now() == 0
    assert desk.tower.free_at == pytest.approx(2 * air_time(2))


@pytest.mark.parametrize("echo", Echo)
def test_polling_gives_what_others_send_and_never_the_echo(echo):
    desk = Desk(echo=echo)
    for _ in range(3):
        desk.tower.send(b"\xf7\x01")
    assert collect(desk) == []
    VirtualTower(desk.air, "other").write(frame(b"\xf5abcde") + frame(b"\xf7\x01"))
    assert collect(desk) == [b"\xf5abcde", b"\xf7\x01"]


def test_keep_alive_keeps_a_serial_tower_listening():
    desk = Desk()
    for _ in range(20):
        desk.tower.keep_alive()
        collect(desk, 1.0)
    VirtualTower(desk.air, "other").write(frame(b"\xf7\x01"))
    assert collect(desk) == [b"\xf7\x01"]
    assert 5 <= desk.wire.bytes_sent <= 7
    assert not Tower(desk.wire, desk.timeline, kind=TowerKind.USB).keep_alive()


@pytest.mark.parametrize("echo", Echo)
def test_a_reply_spelled_out_inside_the_echo_is_not_a_reply(echo):
    desk = Desk(echo=echo)
    data = b"\xaa\xff\xba\x06\xc0" * 20
    block = block_body(1, data)
    assert desk.tower.ask(block, {0xBA: 2}, 0.2) == b"\xba\x06"  # The brick's own: no download is open.
    desk.brick.switch_off()
    assert desk.tower.ask(block, {0xBA: 2}, 0.2) is None


def test_an_unplugged_tower_comes_back():
    desk = Desk()
    desk.wire.unplug()
    with pytest.raises(UnpluggedError):
        desk.tower.send(b"\x10")
    assert not desk.tower.reopen()
    desk.wire.plug_in()
    assert desk.tower.reopen()
    assert desk.tower.ask(b"\x10", {0xEF: 1}, 0.2) == b"\xef"


def test_a_long_reply_is_awaited_on_a_wire_that_seemed_to_take_no_time():
    desk = Desk()
    desk.air.instant = True
    for _ in range(3):
        desk.tower.ask(b"\x10", {0xEF: 1}, 0.2)
    desk.air.instant = False
    assert desk.tower.ask(b"\x20", {0xDF: 189}, 0.2)


def test_late_replies_do_not_make_a_wire_seem_to_take_no_time():
    desk, block = Desk(echo=Echo.ABSENT), block_body(1, bytes(200))
    desk.brick.switch_off()
    reply = Transmission(desk.brick.infrared, frame(b"\xba\x00"), NORMAL, start=0.0, byte_time=0.0)
    for _ in range(3):
        start = desk.timeline.now()
        assert desk.tower.ask(block, {0xBA: 2}, 0.2) is None
        assert desk.timeline.now() - start > air_time(len(block))
        desk.timeline.call_later(0.1, lambda: desk.wire.hear(reply))  # An adapter has held it back.
        retried = desk.timeline.now()
        assert desk.tower.ask(block, {0xBA: 2}, 0.2) == b"\xba\x00"
        assert desk.tower.free_at - retried > air_time(len(block)) + air_time(2)


def test_a_flickering_lamp_does_not_keep_a_request_waiting():
    desk = Desk()
    desk.brick.switch_off()
    lamp = VirtualTower(desk.air, "lamp")
    desk.timeline.every(0.01, lambda: lamp.write(b"\x7e"))
    assert desk.tower.ask(b"\x10", {0xEF: 1}, 0.2) is None
    assert desk.timeline.now() < 1


def test_a_trace_shows_both_directions_with_times():
    desk, text = Desk(echo=Echo.ABSENT), io.StringIO()
    with Tower(TracingWire(desk.wire, desk.timeline, "ir", text), desk.timeline) as tower:
        tower.ask(b"\x10", {0xEF: 1}, 0.2)
    times, lines = zip(*(line.split(maxsplit=1) for line in text.getvalue().splitlines()), strict=True)
    assert lines == ("ir > ff", "ir > 55 ff 00 10 ef 10 ef", "ir < 55 ff 00 ef 10 ef 10")
    assert 0 == float(times[0]) < float(times[1]) < float(times[2]) < 0.2


def test_a_trace_to_a_closed_terminal_stops_no_packet():
    def refuse(text):
        raise OSError("the terminal has gone")

    desk = Desk()
    with Tower(
        TracingWire(desk.wire, desk.timeline, "ir", SimpleNamespace(write=refuse)), desk.timeline
    ) as tower:
        assert tower.ask(b"\x10", {0xEF: 1}, 0.2) == b"\xef"
