"""Where a test is `unmonitored`, the emulated devices measure what the pins do."""

from collections import Counter
from itertools import pairwise

import pytest

from rcx._ports import MotorMode
from rcxc.backends.h8.runtime import calls
from rcxc.ir.primitives import Effect, Reading
from rcxhost.sim.brick.devices.hardware import SOUND_SECONDS
from rcxhost.sim.brick.devices.inputs import ROTATION_LEVELS, SensorMode, SensorType
from rcxhost.sim.brick.devices.inputs import _tenths_celsius as tenths_celsius
from rcxhost.sim.brick.emulated.devices.ports import SENSOR_POWER, Button
from rcxhost.sim.brick.happenings import BRAKING, COASTING, MotorState, Sound, Tone
from tests.rcxc.backends.h8.runtime.rig import FOREVER, SPIN, Rig, beep, load32, motor, say, say_reading, wait

FORWARD, REVERSE, BRAKE, COAST = MotorMode


def unmonitored_run(seconds, *task):
    rig = Rig(list(task)).unmonitored()
    rig.system.press(Button.RUN, seconds=0.05)
    rig.wait(seconds + 0.04)
    return rig


@pytest.mark.parametrize("power", [*range(8), 300])
def test_the_latch_is_pulsed_as_the_monitor_says(power):
    program = [motor(1, FORWARD, power), motor(6, REVERSE, power), motor(2, BRAKE), SPIN]
    expected = [MotorState(FORWARD, min(power, 7)), BRAKING, MotorState(REVERSE, min(power, 7))]
    assert unmonitored_run(0.03, program).brick.motors == expected
    rig = Rig(program).start()
    rig.wait(0.001)
    assert rig.brick.motors == expected


def test_a_motor_coasts():
    assert (
        unmonitored_run(0.05, motor(7, FORWARD), wait(20), motor(7, COAST), FOREVER).brick.motors
        == [COASTING] * 3
    )


def test_tones_queue_up_in_tune():
    pitches = [31, 122, 123, 440, 489, 490, 977, 980, 3900, 3922, 20_000]
    tones = unmonitored_run(0.3, [beep(hertz, 2) for hertz in [*pitches, 30, 20_001]]).all(Tone)
    assert [tone.hertz for tone in tones] == pytest.approx(pitches, rel=0.009)
    assert [tone.seconds for tone in tones] == pytest.approx([0.02] * len(pitches), abs=0.0011)


def test_what_does_not_fit_the_queue_is_lost():
    rig = Rig([beep(500 + number, 1) for number in range(20)])
    rig.finish()
    rig.wait(0.25)
    assert [(tone.hertz, tone.seconds) for tone in rig.all(Tone)] == [(500 + n, 0.01) for n in range(15)]


@pytest.mark.parametrize(("number", "notes"), list(enumerate([1, 2, 16, 16, 1, 8])))
def test_a_built_in_sound_lasts_as_long_as_the_roms(number, notes):
    *sweep, after = unmonitored_run(0.85, calls.do(Effect.SOUND, [number]), beep(7000, 1)).all(Tone)
    assert len(sweep) == notes
    assert after.time - sweep[0].time == pytest.approx(SOUND_SECONDS[number], abs=0.002)


def test_the_monitor_names_a_built_in_sound():
    rig = Rig(calls.do(Effect.SOUND, [3]))
    rig.finish()
    assert [sound.number for sound in rig.all(Sound)] == [3]


def test_the_display_shows_each_number_as_far_as_it_has_room():
    numbers = [0, 7, -8, 1234, -5690, 9999, 10_000, -10_000, 65_536, -65_530, -(2**31), -32_768]
    rig = Rig([[load32(number), calls.do(Effect.SHOW), wait(64)] for number in numbers]).start()
    rig.wait(0.05)
    for number in numbers:
        assert rig.brick.display == max(min(number, 9999), -9999)
        rig.wait(0.064)
    assert rig.printed == []


def test_the_display_is_drawn_and_cleared_while_a_program_loops():
    rig = Rig([say(42), wait(50), calls.do(Effect.CLEAR_DISPLAY), SPIN]).start()
    rig.wait(0.04)
    assert (rig.brick.display, rig.board.lcd.symbols) == (42, {"walking"})
    rig.wait(0.06)
    assert rig.brick.display is None


@pytest.mark.parametrize(("decimals", "digits", "shown"), [(2, -375, -3.75), (3, 5, 0.005), (1, 9999, 999.9)])
def test_a_number_is_shown_with_its_decimals(decimals, digits, shown):
    rig = Rig([load32(digits), calls.do(Effect.SHOW, [decimals]), wait(100)])
    assert (rig.finish(), rig.brick.display) == ([], shown)


def set_sensor(port, kind, mode):
    return calls.do(Effect.SET_SENSOR, [port, kind, mode])


def test_each_port_is_read_as_soon_as_it_is_set_up():
    kinds = (SensorType.TOUCH, SensorType.LIGHT, SensorType.TEMPERATURE)
    rig = Rig(
        [
            [set_sensor(port, kind, 0), say_reading(Reading.SENSOR_RAW, port)]
            for port, kind in enumerate(kinds)
        ]
    )
    for sensor, raw in zip(rig.brick.sensors, (1, 683, 1022), strict=True):
        sensor.set(raw)
    assert rig.finish() == [1, 683, 1022]


def test_a_powered_sensor_is_read_in_a_gap_like_legos():
    rig = Rig([set_sensor(1, SensorType.LIGHT, 0), wait(30)])
    pins, changes = rig.board.ports.six, [(0, 0)]

    def note():
        if (power := pins.driven_high & sum(SENSOR_POWER)) != changes[-1][1]:
            changes.append((rig.board.cpu.now / 16, power))

    pins.listeners.append(note)
    rig.finish()
    rig.wait(0.004)
    lengths = [(power, later - time) for (time, power), (later, _) in pairwise(changes[1:])]
    assert {power for power, _ in lengths} == {0, SENSOR_POWER[1]}
    assert all(2800 < length < 2950 if power else 90 < length < 125 for power, length in lengths[:-2])
    assert changes[-1][1] == 0


def readings(kind, mode, raws, hold=0.012, reading=Reading.SENSOR_VALUE):
    """The value of port 2, after each raw value in turn."""
    report = (
        "1: mov.w #1, r0\nbsr rt_wait",
        calls.read(reading, 2, {2: mode}),
        "mov.w r0, @0x9000\nbra .Lagain",
    )
    rig = Rig([set_sensor(2, kind, mode), ".Lagain:", *report]).start()
    rig.wait(0.012)
    values = []
    for raw in raws:
        rig.brick.sensors[2].set(raw)
        rig.wait(hold)
        values.append(int.from_bytes(rig.memory.read(0x9000, 2), signed=True))
    return values


def test_edges_are_counted_with_hysteresis():
    raws = [460, 459, 562, 50, 563, 500, 0]
    assert readings(SensorType.TOUCH, SensorMode.EDGES, raws) == [0, 1, 1, 1, 2, 2, 3]
    assert readings(SensorType.TOUCH, SensorMode.BOOLEAN, raws) == [0, 1, 1, 1, 0, 0, 1]


def test_rotation_is_counted_both_ways_and_a_jump_is_not():
    raws = [ROTATION_LEVELS[position % 4] for position in (1, 2, 3, 4, 5, 4, 3, 2, 1, 0, -1, 1, 0)]
    assert readings(SensorType.ROTATION, SensorMode.ANGLE, raws) == [1, 2, 3, 4, 5, 4, 3, 2, 1, 0, -1, -1, -2]


def test_a_level_that_is_only_crossed_is_no_step():
    raws = [833, 833, 833, 595, 405, 405, 405, 595, 833, 833, 833]
    assert readings(SensorType.ROTATION, SensorMode.ANGLE, raws, hold=0.003)[-1] == 1


def test_conversions_are_the_roms():
    raws = [0, 289, 290, 339, 340, 389, 390, 391, 477, 478, 519, 520, 789, 790, 795, 796, 885, 886, 927, 1023]
    assert readings(SensorType.TEMPERATURE, SensorMode.CELSIUS, raws) == [tenths_celsius(raw) for raw in raws]
    assert readings(SensorType.LIGHT, SensorMode.PERCENT, raws) == [
        min((1023 - r) * 25 // 156, 100) for r in raws
    ]


def test_the_battery_is_in_millivolts():
    rig = Rig([wait(70), say_reading(Reading.BATTERY)])
    rig.brick.battery.set(7500)
    assert rig.finish() == [rig.brick.battery.raw * 43988 // 1560]


def draws(highest, count, seed=None):
    start = [] if seed is None else [load32(seed), calls.do(Effect.SEED)]
    return [
        start,
        f"mov.w #{count}, r4\n.Ldraw:",
        say_reading(Reading.RANDOM, highest),
        "dec r4l\nbne .Ldraw",
    ]


def test_random_numbers_are_even_and_repeat_only_with_a_seed():
    counts = Counter(Rig(draws(5, 240)).finish())
    assert sorted(counts) == list(range(6))
    assert min(counts.values()) > 22
    for seed, does_repeat in ((None, False), (0, True), (-0x62000000, True)):
        rig = Rig(draws(32767, 4, seed))
        first = list(rig.finish())
        rig.wait(0.4)
        assert len(set(first)) == 4
        assert (rig.finish()[4:] == first) == does_repeat
