"""Sensors, the battery, and the download of firmware."""

import pytest

from rcxhost.link.downloads.fast_stub import fast_stub
from rcxhost.link.firmware_image import PASSWORD, FirmwareImage
from rcxhost.link.packets import FAST, NORMAL, UNLOCK_TEXT, frame
from rcxhost.sim.brick.devices.inputs import ROTATION_LEVELS
from rcxhost.sim.brick.happenings import BRAKING, COASTING, MotorChanged, Sound, Tone
from tests.rcxhost.sim.desk import Desk, block, image_of

UNLOCK = "a54c45474fae"


def readings(mode, raws, *, pushed):
    """The value after each raw reading has lasted a while."""
    desk, values, now = Desk(), [], [1023]
    sensor = desk.brick.sensors[0]
    if not pushed:
        sensor.set(lambda: now[0])
    desk.ask(bytes([0x42, 0, mode]))
    for raw in raws:
        for each in raw if isinstance(raw, tuple) else [raw]:
            now[0] = each
            if pushed:
                sensor.set(each)
            desk.timeline.sleep(0.02)
        values.append(desk.poll(9, 0))
    return values


@pytest.mark.parametrize("pushed", [True, False])
@pytest.mark.parametrize(
    ("mode", "raws", "values"),
    [
        (0x00, [0, 700, 1023], [0, 700, 1023]),
        (0x20, [460, 459, 562, 563, 500], [0, 1, 1, 0, 0]),
        (0x2A, [1015, 1000, 995, 1020], [0, 1, 1, 0]),  # With a slope of 10.
        (0x40, [0, 1023, (0, 1023, 0)], [1, 2, 5]),
        (0x60, [0, 1023, (0, 1023, 0, 1023)], [0, 1, 3]),
        (0x80, [1023, 711, 399, 0], [0, 50, 100, 100]),
        (0xA0, [785, 585, 945], [12, 226, -196]),
        (0xC0, [785, 585], [341, 726]),
        (0xE0, [ROTATION_LEVELS * 2, ROTATION_LEVELS[::-1] * 3], [7, -4]),
    ],
)
def test_sensor_modes(mode, raws, values, pushed):
    assert readings(mode, raws, pushed=pushed) == values


@pytest.mark.parametrize("pushed", [True, False])
def test_rotation_counts_from_its_last_clearing(pushed):
    desk, position = Desk(), [5]

    def turn(to):
        position[0] = to
        desk.brick.sensors[2].set_rotation(to if pushed else lambda: position[0])

    turn(5)
    desk.ask("320204")
    assert desk.brick.sensors[2].is_powered
    turn(105)
    assert desk.poll(9, 2) == 100
    desk.ask("d102")
    turn(-5)
    assert desk.poll(9, 2) == -110


def test_a_callable_is_not_asked_while_nobody_reads_it():
    desk, calls = Desk(program=image_of("320003 4302f401 620900")), []
    desk.brick.sensors[0].set(lambda: calls.append(1) or 711)
    assert desk.run() == [50]
    assert len(calls) < 5


@pytest.mark.parametrize("pushed", [True, False])
def test_the_battery_is_a_mean_and_a_weak_one_floats_the_motors(pushed):
    desk = Desk(program=image_of("2181"))
    desk.run()

    def set_battery(millivolts):
        desk.brick.battery.set(millivolts if pushed else lambda: millivolts)

    set_battery(8000)
    assert desk.poll(34, 0) == 9000
    desk.timeline.run_until(6.3)
    set_battery(6250)
    desk.timeline.run_until(8.5)
    assert desk.poll(34, 0) == pytest.approx(7125, abs=120)
    assert desk.brick.motors[0].percent == 100
    desk.timeline.run_until(12.7)
    assert desk.brick.motors[0] == COASTING


def test_sounds_queue_up_and_a_full_queue_loses_them():
    desk = Desk(program=image_of("23b80132 5102" + "23700364" * 20))
    desk.run()
    desk.timeline.sleep(30)
    first, *others = desk.all(Tone)
    assert (first.hertz, first.seconds, len(others)) == (440, 0.5, 7)
    assert desk.all(Sound)[0].time == pytest.approx(first.time + 0.5)


def with_checksum(checksum):
    rest = (checksum - sum(PASSWORD)) % 0x10000
    return PASSWORD + b"\xff" * (rest // 255) + bytes([rest % 255])


def download(desk, data, checksum=None, line=NORMAL):
    """Returns the reply to the unlock, as it was on the air."""
    checksum = FirmwareImage(data).checksum if checksum is None else checksum
    bodies = [b"\x10", b"\x75\x00\x80" + checksum.to_bytes(2, "little") + b"\0"]
    bodies += [block(0x45 + n % 2 * 8, n + 1, data[200 * n :][:200]) for n in range(-(-len(data) // 200))]
    for body in bodies:
        assert desk.exchange(frame(body, line))
    return desk.exchange(frame(bytes.fromhex(UNLOCK), line))


@pytest.mark.parametrize(
    ("checksum", "name"),
    [(0xEFF8, "leJOS 3.0"), (0x01F2, "leJOS 2.1"), (0x544C, "firmware 3.28")],
)
def test_the_checksum_says_what_the_brick_acts_as(checksum, name):
    desk = Desk("none")
    assert download(desk, with_checksum(checksum)) == frame(b"\x5a" + UNLOCK_TEXT)
    assert str(desk.brick.release).endswith(name)
    assert desk.notices.endswith(name)


def test_an_unknown_firmware_passes_for_no_other():
    desk = Desk("none")
    assert download(desk, with_checksum(0x1234)) == frame(b"\x5a" + UNLOCK_TEXT)
    assert "an unknown firmware" in desk.notices
    assert (desk.brick.firmware, desk.ask("10"), desk.ask("10")) == (None, None, None)


def test_a_wrong_image_sum_gets_a_buzz_and_no_reply():
    desk = Desk("none")
    assert download(desk, PASSWORD, checksum=1) == b""
    assert (desk.brick.firmware, [sound.number for sound in desk.all(Sound)]) == ("none", [4])


def test_the_roms_answers_to_blocks():
    desk = Desk("none")
    assert desk.ask(block(0x45, 1, b"a")) == "ba06"
    assert desk.ask("750080c50000") == "8a00"
    assert desk.ask(block(0x45, 1, b"x")) == "ba00"
    assert desk.ask(block(0x4D, 1, b"a")) == "b200"  # It replaces the one before.
    assert desk.ask(block(0x45, 3, b"b")) is None
    assert desk.ask(block(0x45, 2, b"b")[:-1] + b"\0") == "ba03"
    assert desk.ask(block(0x4D, 0, b"b")) == "b204"
    assert desk.ask(block(0x45, 0, b"d")) == "ba00"
    assert desk.ask("30") == "ba00"  # What it does not serve brings back the last reply.
    assert desk.ask("f701") is None
    assert desk.ask(UNLOCK).startswith("5a")
    assert desk.brick.firmware_image == b"ad"
    assert "a real brick would refuse" in desk.notices


def test_running_firmware_goes_without_a_word_and_the_rom_answers_the_retry():
    desk = Desk(program=image_of("2181 2781"))
    desk.run(1)
    assert desk.ask("650000000000") is None and desk.brick.is_running
    assert [desk.ask("6d010305070b") for _ in range(2)] == [None, "92"]
    assert (desk.brick.firmware, desk.brick.stored_program(), desk.brick.motors[0]) == (
        "none",
        None,
        COASTING,
    )


@pytest.mark.parametrize("is_modelled", [True, False])
def test_fast_mode(is_modelled):
    desk = Desk("none")
    desk.brick.models_stub = is_modelled
    download(desk, fast_stub(FAST).data)
    assert desk.brick.is_fast and desk.ask("10") is None
    desk.tower.set_line(FAST)
    assert download(desk, with_checksum(0x2F8E), line=FAST) == frame(b"\x5a" + UNLOCK_TEXT, FAST)
    assert (desk.brick.firmware, desk.brick.is_fast) == ("lego", False)


@pytest.mark.parametrize(("ending", "is_on"), [("5470", True), ("f801 38cc 5f00", True), ("5f00", False)])
def test_an_unknown_firmware_is_executed_until_it_returns_to_the_rom(ending, is_on):
    desk = Desk("none")
    brake_for_a_while = "f8c0 3880 7900ffff 1b00 0d00 46fa"
    download(desk, bytes.fromhex(brake_for_a_while + ending) + PASSWORD)
    assert [change.state for change in desk.all(MotorChanged)] == [BRAKING, COASTING]
    assert (desk.brick.firmware, desk.brick.is_on) == ("none", is_on)
    desk.brick.switch_on()
    download(desk, with_checksum(0xEFF8))
    assert desk.notices.endswith("acting as leJOS 3.0")


@pytest.mark.parametrize("is_heard", [True, False])
def test_the_stub_gives_up_unless_it_hears_a_packet(is_heard):
    desk = Desk("none")
    download(desk, fast_stub(FAST).data)
    if is_heard:
        desk.tower.set_line(FAST)
        desk.exchange(frame(b"\x10", FAST))
    desk.timeline.sleep(5)
    assert desk.brick.is_fast == is_heard
    desk.brick.switch_off()
    assert not desk.brick.is_fast
