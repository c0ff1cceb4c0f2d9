"""The devices, driven through their registers as an image that needs no ROM drives them."""

from itertools import pairwise

import pytest

from rcx._ports import MotorMode
from rcxhost.link.packets import frame
from rcxhost.sim import Brick
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.happenings import BRAKING, COASTING, Faulted, MotorChanged, MotorState, Shown, Tone
from tests.rcxhost.sim.desk import image_of
from tests.rcxhost.sim.emulated.rig import Rig

SERIAL_ON = {
    "ffb8": 4,
    "ffb7": 1,
    "ffd0": 9,
    "ffd1": 0x13,
    "ffd2": 0x1A,
    "ffd8": 0x30,
    "ffd9": 0xCF,
    "ffda": 0x30,
}


@pytest.fixture
def rig():
    return Rig()


def gaps(times):
    return {round(later - earlier, 6) for earlier, later in pairwise(times)}


def test_the_long_timer_ticks_at_its_compare_value_plus_one(rig):
    ticks = rig.count_interrupts(0xFDA2, lambda: rig.clear_flags(0xFF91, 0x08))
    rig.memory.set_word(0xFF92, 0)
    rig.memory.set_word(0xFF94, 499)
    rig.poke(ff96=2, ff91=1, ff90=8)
    rig.wait(0.1005)
    assert (len(ticks), gaps(ticks)) == (100, {0.001})
    assert rig.memory.word(0xFF92) == pytest.approx(250, abs=2)


def test_a_count_past_its_compare_value_goes_the_long_way_round(rig):
    rig.memory.set_word(0xFF94, 100)
    rig.poke(ff96=2, ff91=1)
    rig.clear_flags(0xFF91, 0x0E)
    rig.memory.set_word(0xFF92, 0x8000)
    rig.wait(0.065)
    assert rig.memory.byte(0xFF91) == 0x01
    rig.wait(0.001)
    assert (rig.memory.byte(0xFF91), rig.memory.word(0xFF92) <= 100) == (0x0F, True)


def test_a_flag_is_cleared_only_after_it_has_been_read(rig):
    rig.poke(ffe8=0x20)
    rig.wait(0.0001)
    rig.poke(ffe8=0)
    assert rig.memory.byte(0xFFE8) == 0x80
    rig.poke(ffe8=0)
    assert rig.memory.byte(0xFFE8) == 0


@pytest.mark.parametrize(("control", "vector"), [(0x22, 0xFDBE), (0x62, 0xFD92)], ids=["interval", "nmi"])
def test_the_watchdog_overflows(rig, control, vector):
    times = rig.count_interrupts(
        vector, lambda: rig.memory.set_word(0xFFA8, 0xA500 | rig.memory.byte(0xFFA8) & 0x7F)
    )
    rig.memory.set_word(0xFFA8, 0xA500 | control)
    rig.poke()
    rig.wait(0.011)
    assert (len(times), gaps(times)) == (10, {0.001024})


def test_a_scan_gives_the_sensors_in_reverse_and_the_battery(rig):
    for sensor, raw in zip(rig.brick.sensors, (100, lambda: 200, 301), strict=True):
        sensor.set(raw)
    rig.poke(ffe8=0x33)
    rig.wait(0.00006)
    assert not rig.memory.byte(0xFFE8) & 0x80
    rig.wait(0.00001)
    assert [rig.memory.word(0xFFE0 + 2 * channel) / 64 for channel in range(4)] == [301, 200, 100, 319]


def test_a_sensor_cannot_be_read_while_it_is_powered(rig):
    rig.brick.sensors[0].set(500)
    readings = []
    for pins in (4, 0):
        rig.poke(ffb9=7, ffbb=pins, ffe8=0x22)
        rig.wait(0.0001)
        readings.append(rig.memory.word(0xFFE4) >> 6)
    assert readings == [1023, 500]
    assert [sensor.is_powered for sensor in rig.brick.sensors] == [True, False, False]


def test_pulses_on_the_latch_are_seen_as_levels(rig):
    for bits, pattern in ((0x80, 0x49), (0x80, 0x7F), (0x40, 0xFF), (0xC0, 0xFF), (0x80, 0x01), (0, 0)):
        for tick in range(37):
            rig.poke(ff80=bits * (pattern >> tick % 8 & 1))
            rig.wait(0.001)
    assert [(change.motor, change.state) for change in rig.all(MotorChanged)] == [
        (0, MotorState(MotorMode.FORWARD, 2)),
        (0, MotorState(MotorMode.FORWARD, 6)),
        (0, MotorState(MotorMode.REVERSE, 7)),
        (0, BRAKING),
        (0, MotorState(MotorMode.FORWARD, 0)),
        (0, COASTING),
    ]


def test_a_write_to_high_ram_also_sets_the_motors(rig):
    rig.poke(f234=0x0B)
    rig.wait(0.02)
    assert rig.brick.motors == [COASTING, MotorState(MotorMode.FORWARD, 7), BRAKING]
    assert rig.memory.byte(0xF234) == 0x0B


def test_timer_0_makes_a_tone(rig):
    rig.poke(ffc3=1, ffc9=3, ffca=70, ffc8=0x0B)
    rig.wait(0.25)
    rig.poke(ffc8=0)
    rig.wait(0.01)
    assert rig.all(Tone) == [Tone(pytest.approx(0, abs=0.001), 440, 0.25)]


def send_to_lcd(rig, message):
    def lines(clock, data):
        rig.poke(ffbb=clock << 5 | data << 6)

    rig.poke(ffbb=0x60, ffb9=0x60)
    lines(1, 0)
    for byte in bytes.fromhex(message):
        for bit in (*(byte >> shift & 1 for shift in range(7, -1, -1)), 1):
            for clock in (0, 1, 0):
                lines(clock, bit)
    for clock, data in ((0, 0), (1, 0), (1, 1)):
        lines(clock, data)
    rig.wait(0.001)


def test_the_display_is_decoded_from_its_bus(rig):
    send_to_lcd(rig, "7c 40")
    send_to_lcd(rig, "7c 00 b7 02 00 00 02 8a 20 40 00")
    assert rig.brick.display is None
    send_to_lcd(rig, "7c 48")
    assert (rig.board.lcd.text, rig.board.lcd.symbols) == ("-  42", {"standing"})
    send_to_lcd(rig, "7c 0e 00")
    send_to_lcd(rig, "7c 40")
    assert [shown.value for shown in rig.all(Shown)] == [-42, 42, None]


def test_buttons_pull_their_pins_low_and_bounce(rig):
    edges = rig.count_interrupts(0xFD94, lambda: None)
    rig.poke(ffc6=1, ffc7=1)
    rig.system.press(Button.RUN, Button.PRGM, seconds=0.1)
    rig.wait(0.05)
    assert (rig.memory.byte(0xFFB7) & 0x06, rig.memory.byte(0xFFBE) & 0xC0, len(edges)) == (0x02, 0x40, 2)
    rig.wait(0.1)
    assert (rig.memory.byte(0xFFB7) & 0x06, rig.memory.byte(0xFFBE) & 0xC0) == (0x06, 0xC0)


def transmit(rig, data):
    """Returns the echo."""
    echo = bytearray()

    def take():
        echo.append(rig.memory.byte(0xFFDD))
        rig.clear_flags(0xFFDC, 0x40)

    def give():
        if (byte := next(rest, None)) is None:
            rig.memory.set_byte(0xFFDA, 0x70)
        else:
            rig.memory.set_byte(0xFFDB, byte)
            rig.clear_flags(0xFFDC, 0x80)

    rest = iter(data)
    rig.count_interrupts(0xFDB6, take)
    rig.count_interrupts(0xFDB8, give)
    rig.poke(ffda=0xF0)
    rig.wait(0.0046 * len(data) + 0.01)
    return echo


def test_bytes_reach_a_tower_a_modelled_brick_and_the_sender_itself(rig):
    other = Brick(rig.air, "other")
    other.load(image_of("95 c2 0f 0000 00 faff 14 00 0f 0000 62 00 00"))
    printed = []
    other.watch(printed.append)
    other.press_run()
    rig.poke(**SERIAL_ON)
    packet = frame(b"\xf7\x2a")
    assert transmit(rig, packet) == packet == rig.tower.read(0)
    rig.wait(0.1)
    assert 42 in [getattr(happening, "value", None) for happening in printed]
    assert (rig.air.packets, rig.system.rules.breaches) == (1, [])


def test_a_packet_that_is_sent_byte_by_byte_is_lost_whole(rig):
    rig.air.loss = 0.5
    rig.poke(**SERIAL_ON)
    heard = set()
    for _ in range(12):
        transmit(rig, b"abcd")
        heard.add(rig.tower.read(0))
    assert heard == {b"", b"abcd"}


def test_nothing_leaves_without_a_carrier(rig):
    rig.poke(**SERIAL_ON | {"ffd0": 0})
    assert transmit(rig, b"abc") == rig.tower.read(0) == b""


def test_a_byte_that_is_not_read_in_time_is_overrun(rig):
    rig.poke(**SERIAL_ON)
    rig.tower.write(b"UV")
    rig.wait(0.005)
    assert (rig.memory.byte(0xFFDC), rig.memory.byte(0xFFDD)) == (0xC4, ord("U"))
    rig.wait(0.005)
    assert (rig.memory.byte(0xFFDC), rig.memory.byte(0xFFDD)) == (0xE4, ord("U"))


def test_a_collision_spoils_the_echo(rig):
    rig.poke(**SERIAL_ON)
    rig.count_interrupts(0xFDB4, lambda: rig.clear_flags(0xFFDC, 0x38))
    rig.tower.write(b"U" * 8)
    assert b"abcdef" not in transmit(rig, b"abcdef")


@pytest.mark.parametrize(
    ("registers", "breach"),
    [
        (SERIAL_ON | {"ffb8": 7, "ffda": 0x10}, "the infrared is left lit"),
        (SERIAL_ON | {"ffb7": 0}, "the carrier was started before short range was selected"),
        (
            {"ffb8": 4, "ffba": 4, "ffc7": 1, "ffc6": 1},
            "code runs from external RAM while that is powered down",
        ),
    ],
)
def test_rules(rig, registers, breach):
    rig.poke(**registers)
    rig.system.press(Button.RUN)
    rig.wait(0.01)
    assert [text[: len(breach)] for text in rig.system.rules.breaches] == [breach]
    assert breach in rig.notices


def test_a_long_transmission_at_long_range_breaks_a_rule(rig):
    rig.poke(**SERIAL_ON)
    transmit(rig, bytes(250))
    rig.poke(ffb7=0)
    transmit(rig, bytes(200))
    assert rig.system.rules.breaches == []
    transmit(rig, bytes(250))
    assert "long range" in rig.system.rules.breaches[0]


def standby_rig(**changes):
    """On the chip: raise P5.2, sleep, lower it, and idle."""
    rig = Rig()
    send_to_lcd(rig, "7c 40")
    rig.memory.write(0xFDC0, bytes.fromhex("7fba7020 0180 7fba7220 0b00 5a008000"))
    rig.poke(**{"ffb9": 0x60, "ffbb": 0, "ffb8": 4, "ffc4": 0xC9, "ffc6": 2, "ffc7": 2, **changes})
    rig.cpu.pc, rig.cpu.is_asleep = 0xFDC0, False
    rig.poke()
    rig.wait(0.1)
    return rig


def test_standby_stops_the_timers_until_on_off_is_pressed():
    rig = standby_rig(ff96=2, ff90=0)
    rig.wait(3600)
    assert (rig.brick.is_on, rig.cpu.registers[0], rig.memory.byte(0xFF96)) == (False, 0, 0)
    rig.brick.switch_on()
    rig.wait(0.008)
    assert rig.cpu.registers[0] == 0
    rig.wait(0.001)
    assert (rig.brick.is_on, rig.cpu.registers[0], rig.system.rules.breaches) == (True, 1, [])


@pytest.mark.parametrize(
    ("changes", "breach"),
    [
        ({"f000": 0x80}, "a motor is not floating"),
        ({"ffb9": 0x61, "ffbb": 1}, "a sensor is powered"),
        ({"ffc9": 3, "ffc8": 0x0B}, "a sound plays"),
        ({"ffb9": 0}, "the display's two lines are not low"),
        ({"ffc7": 0}, "On-Off's interrupt is not enabled on its edge"),
        ({"ffc4": 0x89}, "the clock is given less than 8 ms to restart"),
        ({"ffb8": 0}, "external RAM is not powered down"),
        ({"fd96": 0x90}, "On-Off's handler is not on the chip"),
    ],
)
def test_rules_of_standby(changes, breach):
    assert standby_rig(**changes).system.rules.breaches == [f"standby begins while {breach}"]


def test_an_error_of_the_processor_is_a_fault_and_the_motors_run_on():
    rig = Rig("f880 3880 79009000 1b00 0d00 46fa 6610")
    rig.wait(0.1)
    assert "0x6610 is no instruction of the H8/300, at 0x800e" in str(rig.all(Faulted)[0].error)
    assert rig.brick.motors[0] == MotorState(MotorMode.FORWARD, 7)
