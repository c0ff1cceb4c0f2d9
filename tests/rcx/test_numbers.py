"""32 bits, floats, `math` and recursion, on the targets that have them."""

import math
import struct
import textwrap

import pytest

from rcx import Port
from rcxc.errors import UserError
from rcxhost.testing import Robot

# For each function, an argument that sweeps its domain as k goes from 0 to 24.
SWEEPS = {
    "sqrt": "7.3 ** (k - 12)",
    "exp": "k * 7.1 - 85",
    "log": "9.1 ** (k - 12) * 1.01",
    "sin": "(k - 12) ** 3 * 0.37",
    "cos": "(k - 12) ** 3 * 0.37",
    "tan": "(k - 12) * 0.12",
    "asin": "(k - 12) / 12",
    "acos": "(k - 12) / 12",
    "atan": "(k - 12) ** 3 * 0.05",
    "atan2": "k % 5 - 2.0, k // 5 * 0.7 - 1.4",
    "hypot": "k * 1e18, 3e18",
    "copysign": "k + 0.5, 12.0 - k",
    "floor": "(k - 12) * 0.75",
    "ceil": "(k - 12) * 0.75",
    "radians": "k * 15.5",
    "degrees": "k * 0.3",
}


@pytest.fixture
def run(tmp_path, roomy_target):
    def run(text):
        path = tmp_path / "robot.py"
        head = "import math, random\nfrom rcx import *\nn = LightSensor(Port.S1).raw()\n"
        path.write_text(head + textwrap.dedent(text).lstrip(), encoding="utf-8")
        robot = Robot(path, roomy_target)
        robot.set_sensor(Port.S1, 10)
        robot.run_to_end()
        return robot

    return run


def single(text):
    return struct.unpack("f", struct.pack("f", float(text)))[0]


def test_math_is_within_its_tolerance(run):
    lines = (
        f"    arguments = ({sweep},)\n    print('{name}', f'{{math.{name}(*arguments):.9e}}', end='')\n"
        "    for each in arguments:\n        print(f' {each:.9e}', end='')\n    print()\n"
        for name, sweep in SWEEPS.items()
    )
    output = run("for k in range(n + 15):\n" + "".join(lines)).output
    assert len(output) == 25 * len(SWEEPS)
    for name, result, *arguments in map(str.split, output):
        exact = getattr(math, name)(*map(single, arguments))
        assert float(result) == pytest.approx(exact, rel=1e-5, abs=1e-5), (name, arguments)


def test_wide_divisors_and_comparisons(run):
    robot = run("""
        big, low = n * 200_000_000, -n * 200_000_000
        print(big // (n * 70_000), low % (n * 65_536), big > low, low // -big, math.isqrt(big), big % 7.0)
        """)
    assert robot.output == [f"2857 {-2 * 10**9 % 655360} True 1 44721 {2e9 % 7}"]


def test_a_variable_may_start_as_0_and_become_a_float(run):
    robot = run("total = 0\nfor k in range(n):\n    total += k / 4\nprint(total)\nprint(f'{total:.1f} V')")
    assert (robot.output, robot.printed, robot.display) == (["11.25", "11.2 V"], [11.25, 11.25], 11.25)


def test_the_api_rounds_floats(run):
    robot = run("Motor(Port.A).dc(n * 9.99)\nspeaker.beep(n * 44.04, n * 9.9)\nwait(n / 4)")
    assert [(tone.hertz, tone.seconds) for tone in robot.tones] == [(440, pytest.approx(0.1, abs=0.011))]


def test_random_floats_and_shuffles(run):
    robot = run("""
        cards = list(range(8))
        random.shuffle(cards)
        print(sorted(cards) == list(range(8)) != cards)
        for _ in range(50):
            print(random.uniform(2, 3) - 2)
        """)
    is_shuffled, *draws = robot.printed
    assert is_shuffled and 0 <= min(draws) < 0.2 and 0.8 < max(draws) < 1 and len(set(draws)) > 45


def test_recursion_to_a_depth_that_only_the_brick_knows(run):
    robot = run("""
        def fibonacci(k):
            return k if k < 2 else fibonacci(k - 1) + fibonacci(k - 2)
        def halve(x, times):
            return x if times == 0 else halve(x / 2, times - 1)
        print(fibonacci(n), halve(512.0, n))
        """)
    assert robot.output == ["55 0.5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("print(n * 300_000_000)", r"does not fit -2147483648\.\.2147483647: 10 \* 300000000"),
        ("print(n * 1e38)", "float"),
        ("print(1.5 / (n - 10))", "division by zero"),
        ("print(int(n * 1e9))", "does not fit"),
        ("print(math.sqrt(-n))", "negative"),
        ("f = lambda k: f(k + 1) + 1 if k else 0; print(f(n))", "room for"),
        ("log = [k for k in range(n * 10_000)]; print(log[-n])", "room for"),
    ],
)
def test_a_fault_stops_the_robot_at_its_line(run, text, message):
    with pytest.raises(UserError, match=rf"robot\.py:4:.*{message}"):
        run(text)
