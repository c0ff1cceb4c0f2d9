import pytest

from rcxc.errors import UserError
from rcxhost.dacta import Change, ControlBox, commands
from rcxhost.dacta.session import Session
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.timeline import Timeline


class Desk:
    def __init__(self, banner=False):
        self.timeline = Timeline()
        self.virtual = VirtualBox(self.timeline, banner)
        self.box = ControlBox(self.virtual.open, self.timeline)
        self.box.connect()
        self.run(0.1)
        self.box.take_events()

    def run(self, seconds):
        for _ in range(round(seconds / 0.02)):
            self.timeline.sleep(0.02)
            self.box.poll()

    def lit(self):
        return {port for port in range(1, 9) if self.virtual.is_on(port)}

    def events(self):
        return [str(event) for event in self.box.take_events()]


class Loop:
    """A port that answers each write with a function of it."""

    def __init__(self, clock, answer):
        self.clock, self.answer, self.waiting = clock, answer, b""

    def write(self, data):
        self.waiting += self.answer(data)

    def read(self, timeout):
        self.clock.sleep(timeout)
        data, self.waiting = self.waiting, b""
        return data

    def close(self):
        pass


def test_the_commands_are_those_that_the_public_drivers_agree_on():
    assert commands.KNOCK == b"p\0###Do you byte, when I knock?$$$"
    assert commands.switch_on([1, 3]) == b"\x91\x05"
    assert commands.switch_off([8]) == b"\x90\x80"
    assert commands.set_power([2], 8) == b"\xb7\x02"
    assert commands.set_direction(2, leftward=True) + commands.set_direction(8, leftward=False) == b"\x41\x4f"


def test_the_answer_is_found_a_byte_at_a_time_behind_old_frames():
    session = Session()
    assert session.to_send(0) == commands.KNOCK
    for byte in bytes(range(256)) * 2 + commands.ANSWER:
        assert not session.connected
        session.receive(bytes([byte]), 0.1)
    assert session.connected


@pytest.mark.parametrize("banner", [False, True])
def test_outputs(banner):
    desk = Desk(banner)
    desk.box.light_only({1, 3})
    desk.box.set_output(8, True, power=3, leftward=True)
    desk.run(0.1)
    assert desk.lit() == {1, 3, 8}
    assert (desk.virtual.outputs[8].power, desk.virtual.outputs[8].leftward) == (3, True)
    desk.box.set_output(1, False)
    desk.run(0.6)
    assert desk.lit() == {3, 8}
    desk.box.close()
    assert desk.lit() == set()


def test_several_outputs_turn_at_once_and_stay_on():
    desk = Desk()
    desk.virtual.write(bytes.fromhex("28 29 9403 9302"))
    assert desk.lit() == {1, 2}
    assert [desk.virtual.outputs[port].leftward for port in (1, 2)] == [True, False]


@pytest.mark.parametrize("wrong", [{"port": 0}, {"port": 9}, {"port": 1, "power": 9}])
def test_a_wrong_output_is_refused_at_once(wrong):
    with pytest.raises(ValueError, match="the box has"):
        Desk().box.set_output(on=True, **wrong)


def test_the_box_is_kept_awake_and_hangs_up_on_a_host_that_is_not():
    desk = Desk()
    desk.box.light_only({1})
    desk.run(20)
    assert desk.virtual.longest_silence < 1.5
    assert desk.lit() == {1}
    desk.timeline.sleep(2.1)
    assert desk.lit() == set()
    desk.run(1.5)
    assert desk.lit() == {1}


def test_no_press_is_missed_between_looks():
    desk = Desk()
    for _ in range(3):
        for pressed in (True, False):
            desk.virtual.set_pressed(3, pressed)
            desk.timeline.sleep(0.05)
    desk.run(0.1)
    assert desk.events() == ["input 3 pressed", "input 3 released"] * 3


def test_light_temperature_and_rotation():
    desk = Desk()
    desk.virtual.set_raw(2, 602)
    desk.virtual.set_raw(5, 700)
    desk.virtual.turn(6, 40)
    desk.virtual.turn(7, -5)
    desk.run(0.5)
    assert round(desk.box.reading(2).celsius) == 20
    assert desk.box.reading(5).light == 32
    assert [desk.box.rotation(port) for port in (5, 6, 7)] == [0, 40, -5]


def test_the_stop_button_holds_the_outputs_off_until_it_is_released():
    desk = Desk()
    desk.box.light_only({4})
    desk.virtual.set_stop_button(True)
    desk.run(3)
    assert desk.box.stopped
    assert desk.lit() == set()
    desk.virtual.set_stop_button(False)
    desk.run(0.1)
    assert desk.lit() == {4}
    assert desk.events() == ["stop button engaged", "stop button released"]


@pytest.mark.parametrize("plug", [VirtualBox.set_cable, VirtualBox.set_adapter])
@pytest.mark.parametrize("seconds", [0.1, 0.5, 1.5, 5])
def test_outputs_are_restored_after_a_cable_was_pulled(plug, seconds):
    desk = Desk()
    desk.box.light_only({1})
    desk.virtual.set_pressed(2, True)
    desk.run(0.1)
    plug(desk.virtual, False)
    desk.box.light_only({2, 5})
    desk.run(seconds)
    assert seconds < 5 or desk.box.problem is not None
    plug(desk.virtual, True)
    desk.run(1.5)
    assert desk.box.connected
    assert desk.box.problem is None
    assert desk.lit() == {2, 5}
    assert [event.change for event in desk.box.take_events()].count(Change.PRESSED) == 1


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda data: b"", "(?s)power supply.*null-modem"),
        (lambda data: data, "tower"),
        (lambda data: bytes(byte | 0x0F for byte in data), "tower"),
        (lambda data: b"ERROR\r\n", "not as a DACTA box"),
    ],
)
def test_what_is_not_a_box_is_named(answer, words):
    timeline = Timeline()
    with pytest.raises(UserError, match=words):
        ControlBox(lambda: Loop(timeline, answer), timeline).connect()
    assert timeline.now() < 3
