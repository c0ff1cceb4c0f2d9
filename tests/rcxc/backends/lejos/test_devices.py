"""The support library, and failures, on the virtual brick."""

from collections import Counter
from itertools import pairwise

import pytest

from rcx import Port
from rcx._ports import MotorMode
from rcxc.errors import UserError
from rcxhost.sim.brick.happenings import MotorChanged, Sound
from rcxhost.sim.brick.lejos.image import Image
from rcxhost.testing import Robot
from tests.rcxc.backends.lejos.programs import bare_brick, build_named, line_of, printed, printed_after_uptime

pytestmark = pytest.mark.needs("javac")

ROM_CALLS = range(26, 31)  # Signatures.
DRIVING = "Motor(Port.B).dc(100)\nzero = RotationSensor(Port.S1).steps()\nx = [zero] * 4\n"
FAULTS = {
    "quotient": ("a = 7 // zero  # here\nprint(a + 1)", "division by zero"),
    "remainder": (
        "def f(a, b):\n    return a % b  # here\nprint(f(zero, 5 + zero) + f(-3, zero))",
        "division by zero",
    ),
    "twin": (
        "print(7 // (zero + 1))\nprint(7 // (zero + 1))\nzero -= 1\nprint(7 // (zero + 1))  # here",
        "division by zero",
    ),
    "index": ("print(x[zero])\nprint(x[zero + 4])  # here", "index out of range"),
    "negative_index": ("x[zero - 5] = 1  # here\nprint(x[zero])", "index out of range"),
    "paged_index": ("big = [zero] * 600\nprint(big[zero + 600])  # here", "index out of range"),
    "shift": ("print(8 >> zero - 1)  # here", "negative shift count"),
    "overflow": ("a = (zero + 50_000) * 50_000  # here\nprint(a)", "does not fit"),
    "increment": ("zero += 2147483640\nwhile True:\n    zero += 5  # here\n    print(zero)", "does not fit"),
    "assertion": ("assert zero == 0\nassert zero, 'no floor'  # here", "no floor"),
}
PROGRAMS = {
    "dice": "for _ in range(400):\n    print(random.randrange(4))",
    "seeded": "for _ in range(2):\n    random.seed(5)\n    print(random.randint(0, 32767))",
    "sensors": """
        eye, bumper = LightSensor(Port.S1), TouchSensor(Port.S3)
        wait(1000)
        print(eye.raw()); print(bumper.presses()); print(battery.voltage() // 100)
        """,
    "talker": """
        ir.send(1, wait=False)
        ir.send_packet(2, 200, wait=False)
        ir.send_packet(4, wait=False)
        """,
    "listener": """
        wait_until(lambda: _brick.heard(0))
        print(_brick.heard(0)); print(_brick.heard(4))
        _brick.clear_heard()
        wait_until(ir.available)
        print(ir.receive()); print(ir.receive()); print(_brick.heard(0)); print(_brick.heard(4))
        """,
    "echo": """
        while True:
            wait_until(ir.available)
            print(ir.receive())
            wait(90)
        """,
    "displays": "while True: display.number(1); print(2); display.off(); speaker.beep(440, 50)",
    "display": "display.number(1); print(2); display.off(); print(-3); speaker.beep(440, 50)",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    texts = PROGRAMS | {name: DRIVING + text for name, (text, _) in FAULTS.items()}
    return build_named(tmp_path_factory.mktemp("devices"), texts)


@pytest.mark.parametrize("name", FAULTS)
def test_the_simulator_names_the_line_of_a_fault(built, name):
    text, message = FAULTS[name]
    with pytest.raises(UserError, match=rf"(?s){name}\.py:{line_of(DRIVING + text)}:.*{message}"):
        printed(built[name])


@pytest.mark.parametrize("name", ["quotient", "index", "assertion"])
def test_the_program_itself_brakes_before_a_failure_is_shown(built, name):
    # With no source map, the simulator leaves the failure to the image.
    brick, timeline, happenings = bare_brick(built[name].image)
    timeline.sleep(1)
    braked = [h for h in happenings if isinstance(h, MotorChanged) and h.state.mode is MotorMode.BRAKE]
    [buzz] = [h for h in happenings if isinstance(h, Sound)]
    assert [h.motor for h in braked if 0 < h.time < buzz.time] == [0, 1, 2]
    if name == "assertion":
        assert brick.display == line_of(DRIVING + FAULTS[name][0])


def test_random_is_even_in_its_low_bits_and_differs_between_bricks(built):
    rolls = [printed_after_uptime(built["dice"], uptime)[0] for uptime in (1.0, 1.002)]
    assert rolls[0][:20] != rolls[1][:20]
    pairs = Counter(pairwise(rolls[0]))
    assert len(pairs) == 16
    assert all(10 < count < 45 for count in pairs.values())
    first, second = printed(built["seeded"])
    assert first == second


def test_sensors_and_battery(built):
    robot = Robot(built["sensors"])
    robot.set_sensor(Port.S1, 700)
    robot.set_battery(7450)
    for time in (0.2, 0.6):
        robot.press(Port.S3, at=time, seconds=0.1)
    robot.advance(0.9)
    assert [sensor.is_powered for sensor in robot.brick.sensors] == [True, False, False]
    robot.run_to_end()
    assert robot.printed == [700, 2, 74]


def test_a_packet_waits_for_the_transmitter_and_the_end_waits_for_the_packet(built):
    robot = Robot(built["talker"])
    robot.run_to_end()
    assert robot.packets == [b"\xf7\x01", b"\xe2\x02\xc8", b"\x41\x04"]
    assert robot.now > (9 + 11 + 9) * 11 / 2400


def test_messages_and_game_packets_do_not_disturb_each_other(built):
    robot = Robot(built["listener"])
    robot.send_packet(b"\x0d\x81\x02\x03\x04\xc8", at=0.1)
    robot.send_message(200, at=0.5)
    robot.run_to_end(timeout=2)
    assert robot.printed == [0x81, 0xC8, 200, 0, 0, 0xC8]


def test_a_message_is_read_once(built):
    robot = Robot(built["echo"])
    for number in (1, 2, 2, 3):
        robot.send_message(number)
        robot.advance(0.2)
    assert robot.printed == [1, 2, 2, 3]


def test_only_print_is_output(built):
    robot = Robot(built["display"])
    robot.run_to_end()
    assert robot.printed == [2, -3]
    assert [tone.hertz for tone in robot.tones] == [440]


@pytest.mark.parametrize(("name", "words"), [("sensors", [4]), ("displays", [1, 4])])
def test_rom_calls_share_a_native_method_only_where_that_is_smaller(built, name, words):
    methods = [method for owner in Image(built[name].image).classes for method in owner.methods]
    assert sorted(method.parameters for method in methods if method.signature in ROM_CALLS) == words
