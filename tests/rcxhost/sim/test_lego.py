"""What LEGO's firmware does beyond the recorded vectors, and the guards of a source map."""

from random import Random

import pytest

from rcxc.artifact import Mark, SourceMap
from rcxc.diagnostics import Source, Span
from rcxc.errors import UserError
from rcxc.ir.nodes import Fault
from rcxhost.link.packets import frame
from rcxhost.sim.brick.happenings import BRAKING, Ended, MotorChanged
from tests.rcxhost.sim.desk import VECTORS, Desk, block, compile_nqc, image_of

FOR_EVER = "2781"
BAD_INDEX = "index out of range: the index is"
SPAN = Span(Source("robot.py", "\n" * 6 + "x = y"), 7, 4, 5)


def changes_of(desk):
    return [(change.state.percent, change.time) for change in desk.all(MotorChanged) if change.motor == 0][1:]


def test_a_reversal_brakes_for_100_ms_unless_another_motor_bytecode_follows():
    for tail, pause in (("", 0.1), ("2181", 0.0035)):
        desk = Desk(program=image_of(f"2181 e101 {tail}"))
        desk.run()
        desk.timeline.sleep(1)
        (first, _), (second, braked), (third, turned) = changes_of(desk)
        assert (first, second, third, turned - braked) == (100, 0, -100, pytest.approx(pause, abs=0.001))


def test_motors_outlive_the_last_task_but_not_the_run_button():
    desk = Desk(program=image_of("2181"))
    desk.run()
    assert desk.brick.motors[0].percent == 100
    desk.brick.load(image_of(FOR_EVER))
    desk.run(1)
    desk.run(1)
    assert desk.brick.motors[0] == BRAKING


def test_global_motor_settings():
    desk = Desk(program=image_of("2187 a3010203 7702 6704"))
    desk.run()
    desk.timeline.sleep(1)
    assert [motor.percent for motor in desk.brick.motors] == [50, -100, 0]


def test_power_down_ends_a_program_and_a_packet_or_a_setting_puts_it_off():
    desk = Desk(program=image_of("1400020700" + FOR_EVER))
    desk.timeline.call_at(600, lambda: desk.tower.write(frame(b"\xf7\x01")))
    desk.run(3600)
    assert desk.all(Ended)[0].time == pytest.approx(1500, abs=0.1)
    assert not desk.brick.is_on and "15 min" in desk.notices and desk.ask("10") is None
    desk.brick.switch_on()
    assert not desk.brick.is_running and desk.variable(0) == 7
    desk.ask("b100")
    desk.ask("60")
    desk.run(7200)
    assert desk.brick.is_running


def test_the_command_to_switch_off_is_answered_first():
    desk = Desk()
    assert desk.ask("60") == "9f"
    assert not desk.brick.is_on


def test_timers_wrap_and_the_watch_counts_minutes():
    program = image_of("b100 22173a 620100 14001a0000 620000 43023075 620100 620e00")  # It waits for 300 s.
    assert Desk(program=program, uptime=3276.7).run(400) == [32767, 32758, 2999, 3]


def test_each_power_on_gives_the_same_random_numbers():
    desk = Desk(program=image_of("1400046400 620000" * 3))
    first = desk.run()
    second = desk.run()[3:]
    desk.brick.switch_off()
    desk.brick.switch_on()
    assert desk.run()[6:] == first != second


def test_five_programs_share_the_memory_and_one_can_start_another():
    desk = Desk(program=image_of("9103 620000"))
    desk.brick.load(image_of("1400080000 620000", subs=["90" * 100]), slot=3)
    desk.brick.press_prgm()
    desk.brick.press_prgm()
    assert desk.run() == [3]
    assert desk.brick.free_memory == 6100 - 5 - 8 - 100
    reply = bytes.fromhex(desk.ask("20"))[1:]
    addresses = [int.from_bytes(reply[index : index + 2], "big") for index in range(0, len(reply), 2)]
    assert (addresses[25] - addresses[24], addresses[71] - addresses[70]) == (101, 8)
    assert addresses[93] - addresses[92] == desk.brick.free_memory
    with pytest.raises(UserError, match="6000 bytes, and the brick has room for 5987"):
        desk.brick.load(image_of("90" * 6000), slot=1)


def test_a_block_may_be_as_long_as_memory():
    desk = Desk()
    assert desk.ask("25000000d517") == "da01"
    assert desk.ask("2d000000d417") == "d200"
    assert desk.ask(block(0x45, 0, b"\x90" * 6100)) == "ba00"
    assert desk.brick.stored_program().tasks == {0: b"\x90" * 6100}


def test_the_toggle_is_unreliable_while_a_program_runs():
    desk = Desk(program=image_of(FOR_EVER))
    desk.run(1)
    for _ in range(100):
        desk.ask("2405020100")
    assert 55 < desk.variable(5) < 85


def test_the_display_follows_its_source():
    desk = Desk(program=image_of("1400020500 e50000000000 43026400 1400020600 43026400"))
    desk.run(0.5)
    assert desk.brick.display == 5
    desk.timeline.sleep(1)
    assert (desk.brick.display, desk.printed) == (6, [])


def test_the_oldest_firmware_ignores_opcode_05():
    desk = Desk()
    desk.brick.install("lego", 309)
    assert (desk.ask("15010305070b"), desk.ask("050003023412")) == ("ea0003000100030009", None)


def test_the_remote_control():
    desk = Desk(program=image_of(FOR_EVER))
    desk.ask("d20108")
    assert [motor.percent for motor in desk.brick.motors] == [100, 0, -100]
    desk.ask("d20202")
    assert (desk.brick.motors, desk.brick.is_running, desk.poll(15, 0)) == ([BRAKING] * 3, True, 2)


NQC_EVENTS = """
int n;
#define AWAIT(e) monitor (EVENT_MASK(e)) { Wait(1000); n = -1; } catch { n = e; } AddToDatalog(n);
task later() { Wait(50); Event(EVENT_MASK(9)); }
task main() {
  CreateDatalog(3);
  SetSensor(SENSOR_1, SENSOR_TOUCH);
  SetEvent(0, SENSOR_1, EVENT_TYPE_PRESSED); SetEvent(1, SENSOR_1, EVENT_TYPE_RELEASED);
  SetEvent(2, Message(), EVENT_TYPE_MESSAGE);
  SetEvent(3, SENSOR_2, EVENT_TYPE_LOW); SetLowerLimit(3, 300); SetUpperLimit(3, 800);
  SetEvent(4, SENSOR_2, EVENT_TYPE_CLICK); SetLowerLimit(4, 300); SetUpperLimit(4, 800); SetClickTime(4, 50);
  AWAIT(0) AWAIT(1) AWAIT(2) AWAIT(3) AWAIT(4)
  ClearTimer(1); SetEvent(5, Timer(1), EVENT_TYPE_HIGH); SetUpperLimit(5, 9);
  AWAIT(5)
  start later;
  AWAIT(9)
  n = CurrentEvents(); AddToDatalog(n); n = ClickCounter(4); AddToDatalog(n);
  n = EventState(3); AddToDatalog(n);
  AWAIT(0)
}
"""


@pytest.mark.needs("nqc")
def test_events_wake_a_waiting_task(tmp_path):
    desk = Desk(program=compile_nqc(NQC_EVENTS, tmp_path))
    for time, port, raw in ((1, 0, 0), (2, 0, 1023), (4, 1, 100), (5, 1, 900), (5.2, 1, 100)):
        desk.timeline.call_at(time, lambda port=port, raw=raw: desk.brick.sensors[port].set(raw))
    desk.timeline.call_at(3, lambda: desk.tower.write(frame(b"\xf7\x01")))
    assert desk.run() == [0, 1, 2, 3, 4, 5, 9, 512, 1, 0, -1]
    assert desk.timeline.now() == pytest.approx(16.8, abs=0.15)


@pytest.mark.needs("nqc")
def test_fast_changes_own_messages_and_cleared_events(tmp_path):
    source = """
    #define AWAIT(act) monitor (1) { act; Wait(300); AddToDatalog(-1); } catch { AddToDatalog(Timer(0)); }
    task main() {
      SetSensorMode(SENSOR_1, SENSOR_MODE_RAW + 20); SetEvent(0, SENSOR_1, EVENT_TYPE_FASTCHANGE);
      AWAIT(Wait(1)) AWAIT(Wait(1))
      SetEvent(0, Message(), EVENT_TYPE_MESSAGE); AWAIT(SetMessage(5))
      ClearEvent(0); AWAIT(SetMessage(5)) AddToDatalog(EventState(0));
    }"""
    desk = Desk(program=compile_nqc(source, tmp_path))
    for time, raw in ((1, 1010), (2, 900), (3, 800)):
        desk.timeline.call_at(time, lambda raw=raw: desk.brick.sensors[0].set(raw))
    assert desk.run() == [20, 30, 30, -1, 3]


@pytest.mark.needs("nqc")
def test_a_task_of_lower_priority_is_refused(tmp_path):
    source = """int n;
    task meek() { SetPriority(9); acquire (ACQUIRE_SOUND) { n = 1; } catch { n = 2; } AddToDatalog(n); }
    task main() { SetPriority(1); acquire (ACQUIRE_SOUND) { start meek; Wait(9); } start meek; }"""
    assert Desk(program=compile_nqc(source, tmp_path)).run() == [2, 1]


def test_a_program_can_read_and_write_its_datalog():
    program = image_of(
        "520200 1400020700 620000 1401280100 620001 0528010209ff 1401280100 620001 1401260200 620001"
    )
    assert Desk(program=program).run() == [7, 7, -247, 1]


@pytest.mark.parametrize(
    ("code", "guards", "message"),
    [
        ("1400023075 2400023075", {"no_overflow": True}, "the result does not fit"),
        ("1400020080 7400000000", {"no_overflow": True}, "the result does not fit"),
        ("1400020080 440002ffff", {"no_overflow": True}, "the result does not fit"),
        ("140002ff7f 9700", {"no_overflow": True}, "the result does not fit"),
        ("1400020100 4400000100", {}, Fault.ZERO_DIVISOR.value),
        ("1400020900 1401240000", {"slots": range(4, 9)}, f"{BAD_INDEX} 5, and the length is 5"),
        ("1400020300 052400020100", {"slots": range(4, 9)}, f"{BAD_INDEX} -6, and the length is 5"),
        ("1400020300 90", {"failure": Fault.ASSERTION, "detail": "too far"}, "assertion failed: too far"),
    ],
)
def test_a_guard_names_the_line_and_without_a_map_nothing_is_wrong(code, guards, message):
    desk = Desk(program=image_of(f"2181 {code} 620000"))
    assert len(desk.run()) == 1 and desk.brick.fault is None
    desk.brick.attach(SourceMap((Mark("task 0", 7, 12, SPAN, **guards),)))
    assert len(desk.run()) == 1
    assert str(desk.brick.fault).startswith(f"robot.py:7:5: error: {message}")
    assert desk.brick.motors[0] == BRAKING


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("90 63000000", r"lacks opcode 0x63 \(UPLOAD_RAM\).*task 0, byte 1"),
        ("90 1400", "opcode 0x14 is cut short"),
        ("27ff", "a jump leads out"),
    ],
)
def test_code_that_cannot_run_is_named(code, message):
    desk = Desk(program=image_of(code))
    desk.run()
    with pytest.raises(UserError, match=message):
        raise desk.brick.fault


def test_an_opcode_that_the_firmware_skips_is_named_once():
    desk = Desk(program=image_of("4100 4100 620000"))
    assert desk.run() == [0]
    assert desk.notices == "skipped opcode 0x41, which the firmware does not know"


def test_no_code_and_no_packet_gives_a_traceback():
    chance, faults = Random(5), 0
    opcodes = [int(name, 16) for name in VECTORS["opcode_scan"]["replies"]] + list(range(256))

    def instruction():
        opcode = chance.choice(opcodes)
        operands = [
            chance.choice((chance.randrange(4), chance.randrange(44), chance.randrange(256))) for _ in "12345"
        ]
        return bytes([opcode, *operands[: (opcode & 7) % 6]])

    for _ in range(300):
        chunks = [b"".join(instruction() for _ in range(12)).hex() for _ in range(4)]
        desk = Desk(program=image_of(*chunks[:3], subs=chunks[3:]))
        desk.run(0.3)
        faults += desk.brick.fault is not None
        desk.air.instant = True
        for _ in range(12):
            desk.exchange(frame(instruction()))
        assert desk.brick.display is None or -32768 <= desk.brick.display <= 32767
    assert 0 < faults < 300
