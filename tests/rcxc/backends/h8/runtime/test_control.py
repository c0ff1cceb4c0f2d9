"""Buttons, power and faults. The rig checks the rules for the lamp and for standby throughout."""

import pytest

from rcx._ports import MotorMode
from rcxc.artifact import Mark, SourceMap
from rcxc.backends.h8.runtime import calls
from rcxc.diagnostics import Source, Span
from rcxc.formats import native_image
from rcxc.ir.faults import describe
from rcxc.ir.nodes import Fault
from rcxc.ir.primitives import Effect
from rcxc.types import Type
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.happenings import BRAKING, COASTING, Ended, Faulted, Sound, Tone
from tests.rcxc.backends.h8.runtime.rig import FOREVER, SPIN, Rig, beep, motor, say, wait

ROM_VERSIONS = "ea0003000100000000"
SPAN = Span(Source("robot.py", "\n\nassert False"), 3)
ALL_ON = [
    calls.do(Effect.SET_SENSOR, [0, 3, 0]),
    calls.do(Effect.IR_RANGE, [1]),
    motor(7, MotorMode.FORWARD, 4),
    beep(440, 255),
    say(12),
]
SEND_FOR_EVER = [".Lsend:", calls.do(Effect.SEND_MESSAGE), wait(1), "bra .Lsend"]


def is_still(rig):
    return all(state in (BRAKING, COASTING) for state in rig.brick.motors)


def test_run_stops_a_looping_program_and_starts_it_again():
    rig = Rig([ALL_ON, SPIN]).unmonitored()
    rig.system.press(Button.RUN, seconds=0.05)
    rig.wait(0.06)
    assert not is_still(rig)
    rig.press(Button.RUN)
    assert rig.brick.motors == [BRAKING] * 3
    assert rig.all(Tone)[0].seconds < 0.4
    assert rig.board.lcd.symbols == {"standing"}
    rig.system.press(Button.RUN)
    rig.wait(0.06)
    assert not is_still(rig)


def test_the_last_sound_is_heard_and_the_last_number_stays_for_five_seconds():
    rig = Rig([motor(1, MotorMode.FORWARD), beep(440, 50), say(77)]).unmonitored()
    rig.press(Button.RUN)
    assert rig.brick.motors == [BRAKING] * 3
    rig.wait(4.6)
    assert rig.brick.display == 77
    assert rig.all(Tone)[0].seconds == pytest.approx(0.5, abs=0.002)
    rig.wait(0.2)
    assert rig.brick.display is None


@pytest.mark.parametrize("is_monitored", [True, False])
def test_on_off_switches_everything_off_and_keeps_the_program(is_monitored):
    rig = Rig([ALL_ON, SEND_FOR_EVER])
    (rig if is_monitored else rig.unmonitored()).press(Button.RUN)
    for _ in range(2):
        assert not is_still(rig)
        rig.press(Button.ON_OFF)
        assert rig.board.is_in_standby
        assert rig.brick.motors == [COASTING] * 3
        rig.press(Button.RUN)
        assert rig.board.is_in_standby
        rig.press(Button.ON_OFF)
        assert (rig.board.lcd.symbols, rig.brick.display) == ({"standing"}, None)
        rig.press(Button.RUN)


def test_it_stops_at_the_press_of_on_off_and_sleeps_after_the_release():
    rig = Rig([ALL_ON, FOREVER]).start()
    rig.wait(0.4)
    rig.system.press(Button.ON_OFF, seconds=0.5)
    rig.wait(0.04)
    assert is_still(rig)
    rig.wait(0.45)
    assert not rig.board.is_in_standby
    rig.wait(0.2)
    assert rig.board.is_in_standby


def test_an_idle_brick_powers_down_but_not_while_it_runs_or_is_spoken_to():
    rig = Rig(FOREVER)
    rounds = rig.linked.symbols["rounds_awake"]
    assert rig.memory.word(rounds) * 0.032 == pytest.approx(15 * 60, abs=1)
    rig.memory.set_word(rounds, 5)
    rig.ask("10")
    rig.start().memory.set_word(rounds, 2)
    rig.wait(0.2)
    assert rig.brick.is_running
    rig.press(Button.RUN)
    rig.memory.set_word(rounds, 2)
    rig.wait(0.15)
    assert rig.board.is_in_standby


def test_a_weak_battery_switches_off_and_a_dip_does_not():
    rig = Rig([motor(1, MotorMode.FORWARD), FOREVER]).start()
    for millivolts, seconds in ((6000, 0.8), (6400, 0.1), (6000, 0.8)):
        rig.brick.battery.set(millivolts)
        rig.wait(seconds)
        assert rig.brick.is_running
    assert "low battery" in rig.board.lcd.symbols
    rig.wait(0.4)
    assert rig.board.is_in_standby
    assert is_still(rig)


def test_on_off_with_prgm_returns_to_the_loader_from_a_looping_program():
    rig = Rig([ALL_ON, SPIN]).unmonitored()
    rig.system.press(Button.RUN, seconds=0.05)
    rig.press(Button.ON_OFF, Button.PRGM)
    assert rig.brick.motors == [COASTING] * 3
    assert rig.ask("15010305070b") == ROM_VERSIONS


def test_a_pc_can_send_it_back_to_the_loader():
    rig = Rig(FOREVER)
    assert rig.ask("65010305070b") is None
    assert rig.ask("15010305070b") == ROM_VERSIONS


def test_the_rig_notices_a_lamp_that_is_left_lit():
    writes = {"SERIAL_CONTROL": 0, "PORT5": 0, "PORT5_OUTPUTS": 5}
    rig = Rig([f"mov.b #{value}, r0l\nmov.b r0l, @{register}:8" for register, value in writes.items()])
    with pytest.raises(AssertionError, match="left lit"):
        rig.press(Button.RUN)


@pytest.mark.parametrize("kind", Fault)
def test_a_fault_brakes_buzzes_and_shows_its_line(kind):
    rig = Rig([ALL_ON, wait(5), calls.fail(kind, 1234), say(1)])
    assert rig.finish() == [12]
    assert rig.brick.motors == [BRAKING] * 3
    assert [sound.number for sound in rig.all(Sound)] == [4]
    assert rig.brick.display == 1234
    assert rig.brick.fault.message.startswith(describe(kind, Type.INT32))
    assert rig.brick.fault.message.endswith("(line 1234)")
    assert [type(each) for each in rig.happenings if isinstance(each, Faulted | Ended)] == [Faulted, Ended]


def test_with_a_source_map_a_fault_has_its_source():
    rig = Rig([say(1), "_site:", calls.fail(Fault.ASSERTION, 3)])
    start = rig.linked.symbols["_site"] - native_image.START
    rig.brick.attach(
        SourceMap((Mark("image", start, start + 4, SPAN, failure=Fault.ASSERTION, detail="why"),))
    )
    for runs in (1, 2):
        rig.finish()
        assert str(rig.brick.fault).startswith("robot.py:3")
        assert len(rig.all(Faulted)) == runs
        rig.wait(0.4)
