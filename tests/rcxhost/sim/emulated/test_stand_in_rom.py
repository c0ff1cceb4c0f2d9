"""The stand-in ROM's routines, called as firmware calls them."""

import pytest

from rcx._ports import MotorMode
from rcxhost.link.packets import frame
from rcxhost.sim.brick.happenings import MotorState, Sound, Tone
from tests.rcxhost.sim.desk import block
from tests.rcxhost.sim.emulated.rig import SCRATCH, Rig

FLAGS, TIMERS, RECORD = 0x9100, 0x9110, 0x9200


@pytest.fixture
def rig():
    rig = Rig()
    rig.call(0x3B9A, TIMERS, FLAGS)
    for start in (0x2964, 0x1498, 0x1ABA):
        rig.call(start)
    return rig


def test_a_missing_routine_is_named():
    rig = Rig("5e001234")
    rig.wait(0.01)
    assert "the stand-in ROM has no routine at 0x1234 (its caller goes on at 0x8004)" in str(rig.brick.fault)


@pytest.mark.parametrize(
    ("vector", "a", "b", "result"),
    [
        (0x4A, 200, -200, -40000),
        (0x4C, -7, 10, 9),
        (0x4E, -7, 10, 6552),
        (0x50, -7, 2, -1),
        (0x52, -7, 2, -3),
    ],
)
def test_word_arithmetic(rig, vector, a, b, result):
    rig.cpu.registers[5] = b
    assert rig.call(rig.memory.word(vector), a) == result & 0xFFFF


@pytest.mark.parametrize(
    ("vector", "a", "b", "result", "remainder"),
    [(0x54, -70000, 3000, -210000000, 3000), (0x56, -1, 70000, 61356, 47295), (0x58, -700001, 7, -100000, 1)],
)
def test_long_arithmetic(rig, vector, a, b, result, remainder):
    registers = rig.cpu.registers
    registers[3], registers[4], registers[5] = b >> 16, b, a >> 16
    rig.call(rig.memory.word(vector), a)
    assert (registers[5] << 16 | registers[6], registers[3] << 16 | registers[4]) == (
        result % 2**32,
        remainder,
    )


def test_the_tick_keeps_the_firmwares_timers(rig):
    for offset, value in {0x02: 0x7FFF, 0x0E: 300, 0x20: 300, 0x22: 1000, 0x24: 2000}.items():
        rig.memory.set_word(TIMERS + offset, value)
    rig.wait(1.002)
    words = [rig.memory.word(TIMERS + offset) for offset in (0x02, 0x04, 0x0E, 0x20, 0x22, 0x24)]
    assert words == [9, 10, 200, 200, 0, 1000]
    assert rig.memory.read(FLAGS, 5).hex() == "8080808000"


def readings(rig, mode, feed, inputs):
    rig.memory.write(RECORD, bytes([0, mode, 0, 0, 0, 0, 0]))
    values = []
    for each in inputs:
        feed(each)
        rig.wait(0.004)
        rig.call(0x14C0, 0x1000, RECORD)
        values.append(int.from_bytes(rig.memory.read(RECORD + 4, 2), "big", signed=True))
    return values


@pytest.mark.parametrize(
    ("mode", "raws", "values"),
    [
        (0x00, (0, 700), [0, 700]),
        (0x20, (500, 459, 562, 563), [0, 1, 1, 0]),
        (0x2A, (1023, 1015, 1000, 1005, 1020), [0, 0, 1, 1, 0]),
        (0x40, (0, 1023, 0), [1, 2, 3]),
        (0x60, (0, 1023, 0, 1023), [0, 1, 1, 2]),
        (0x80, (390, 711, 1023), [100, 50, 0]),
        (0xA0, (290, 600, 927), [695, 210, -196]),
        (0xC0, (600,), [698]),
        (0xE0, (833, 405, 595, 1023, 595, 833), [1, 2, 3, 4, 3, 3]),
    ],
)
def test_sensor_modes(rig, mode, raws, values):
    rig.call(0x1946, 0x1000)
    assert readings(rig, mode, rig.brick.sensors[0].set, raws) == values
    assert rig.brick.sensors[0].is_powered


def test_an_axle_that_the_world_moves_in_jumps_loses_no_step(rig):
    rig.call(0x1946, 0x1000, seconds=0.004)
    assert readings(rig, 0xE0, rig.brick.sensors[0].set_rotation, [-9] * 16)[-1] == -9


def test_motors_and_sounds(rig):
    rig.call(0x1A4E, 0x2002, 2, 13)
    rig.call(0x327C, 0x1773, 440, 25)
    rig.call(0x327C, 0x1772, 0, 3)
    rig.call(0x3CCC, 0x700C, SCRATCH)
    assert (rig.brick.motors[2], rig.memory.byte(SCRATCH)) == (MotorState(MotorMode.REVERSE, 5), 1)
    rig.call(0x299A, 0x4003, 1)
    rig.wait(1)
    rig.call(0x3CCC, 0x700C, SCRATCH)
    assert [(tone.hertz, tone.seconds) for tone in rig.all(Tone)] == [(440, 0.25)]
    assert ([sound.number for sound in rig.all(Sound)], rig.memory.byte(SCRATCH)) == ([1], 0)


@pytest.mark.parametrize(
    ("arguments", "text", "number"),
    [
        ((0x3001, 0xFFD6, 0x3002), "-  42", -42),
        ((0x3001, 12345, 0x3002), " 9999", 9999),
        ((0x3001, 5, 0x3004), "  0.05", None),
        ((0x301F, 678, 0x3002), " 0678", None),
    ],
)
def test_numbers_on_the_display(rig, arguments, text, number):
    rig.call(0x1FF2, *arguments)
    for code in (0x3006, 0x3007, 0x3010):
        rig.call(0x1B62, code)
    rig.call(0x27C8)
    lcd = rig.board.lcd
    assert (lcd.text, rig.brick.display, lcd.symbols) == (text, number, {"walking", "motor A right"})


def fetch(rig):
    rig.call(0x3426, SCRATCH, 0)
    if not rig.memory.byte(SCRATCH):
        return None
    rig.memory.set_byte(SCRATCH, 0)
    rig.call(0x33B0, SCRATCH + 2, 16, SCRATCH)
    return rig.memory.read(SCRATCH + 2, rig.memory.byte(SCRATCH)).hex()


def test_a_repeated_block_takes_the_place_of_the_last(rig):
    rig.call(0x30D0, FLAGS + 4, TIMERS, 1, 1)
    rig.call(0x327C, 0x1771, 0xA000, 0)
    for number, data in ((1, b"ab"), (2, b"XYZ"), (2, b"cd")):
        rig.exchange(frame(block(0x45, number, data)))
    assert (fetch(rig), fetch(rig), rig.memory.byte(FLAGS + 4)) == ("450200c7c7", None, 0x80)
    assert rig.memory.read(0xA000, 4) == b"abcd"


@pytest.mark.parametrize(("timeout", "packet"), [(TIMERS, None), (0, "f705")])
def test_a_pause_drops_a_packet_unless_there_is_no_timeout(rig, timeout, packet):
    rig.call(0x30D0, 0, timeout, 1, 1)
    for half in (frame(b"\xf7\x05")[:5], frame(b"\xf7\x05")[5:]):
        rig.exchange(half)
    assert fetch(rig) == packet


def test_noise_and_its_own_echo_spoil_a_packet_that_waits(rig):
    rig.call(0x30D0, 0, 0, 1, 1)
    rig.exchange(frame(b"\xf7\x05") + b"\x12\x34")
    assert fetch(rig) == "12"
    rig.exchange(frame(b"\xf7\x05"))
    rig.memory.write(RECORD, b"\xf7\x09")
    assert [rig.call(0x343E, 0x1775, 0, RECORD, 2) for _ in range(2)] == [0, 0x4C]
    assert (rig.exchange(b""), fetch(rig)) == (frame(b"\xf7\x09"), "")


def test_restarting_the_port_cuts_a_packet_off(rig):
    rig.call(0x30D0, 0, 0, 1, 1)
    rig.call(0x343E, 0x1775, 0, RECORD, 4, seconds=0.015)
    rig.call(0x30D0, 0, 0, 1, 1)
    assert rig.exchange(b"") == b"\x55\xff\x00"


def test_a_long_packet_is_sent_from_the_variables_that_legos_firmware_fills(rig):
    rig.call(0x30D0, 0, 0, 1, 1)
    rig.memory.write(RECORD, bytes(range(40)))
    rig.memory.write(0xEF92, bytes.fromhex(f"00 13 1776 {5 + 80 + 2:04x} {RECORD:04x} 05 a4 00"))
    rig.poke(ffda=0xF4)
    assert rig.exchange(b"") == frame(b"\x5b" + bytes(range(40)))
    assert rig.memory.byte(0xEF93) == 0x4F
