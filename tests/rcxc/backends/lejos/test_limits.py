"""Each of leJOS's limits is avoided, or refused with a Python line and the figures."""

import re

import pytest

from rcxc.backends import lejos
from rcxc.diagnostics import CompileError
from rcxc.formats.lejos_image import MEMORY_BYTES
from tests.rcxc.backends.lejos.programs import build_named, build_one, front_end, line_of, printed

pytestmark = pytest.mark.needs("javac")

ONE = "one = RotationSensor(Port.S1).steps() + 1\n"  # Not known at compile time.


def lines(pattern, count):
    return "".join(pattern.replace("#", str(number)) + "\n" for number in range(count))


def many_variables(count):
    return (
        ONE
        + lines("v# = one + #", count)
        + "@task\ndef add():\n    total = 0\n"
        + lines("    total ^= v#", count)
        + "    wait(1)\n    print(total)\nadd.start()\n"
    )


def table(values):
    indices = (0, 1, 127, 128, -1, -2)
    text = f"{ONE}T = {tuple(values)}\nfor i in {indices}:\n    print(T[i * one % len(T) - len(T)])"
    return text, [values[index % len(values)] for index in indices]


def xor_up_to(count):
    total = 0
    for number in range(1, count + 1):
        total ^= number
    return total


PARAMETERS = ", ".join(f"p{number}" for number in range(40))
AVOIDED = {
    "variables": (many_variables(300), [xor_up_to(300)]),
    "long_list": (
        ONE + "x = [7] * 1500\nfor i in range(0, 1500, 100):\n    x[i * one] = -i\n"
        "x[-1] = 5\nprint(x[-one]); print(x[600 * one]); print(x[1400]); print(x[511 + one])",
        [5, -600, -1400, 7],
    ),
    "short_table": table([-300, 5, 30000]),
    "byte_table": table([number * 7 % 256 for number in range(255)]),
    "biased_table": table([number % 200 - 150 for number in range(100)]),
    "long_table": table([number * 13 % 251 for number in range(1000)]),
    "word_table": table([(number * 7919) % 65536 - 32768 for number in range(600)]),
    "parameters": (
        f"{ONE}def f({PARAMETERS}):\n    return {PARAMETERS.replace(',', ' +')}\n"
        + lines(f"print(f({', '.join(f'one * # + {number}' for number in range(40))}))", 3),
        [780, 820, 860],
    ),
    "methods": (
        ONE
        + lines("def f#(x):\n    print(x * 3 + #)", 270)
        + lines("f#(one)", 270),
        list(range(3, 273)),
    ),
    "deep_calls": (
        ONE
        + "def f0(x):\n    print(x)\n"
        + "".join(f"def f{n + 1}(x):\n    f{n}(x + 1)\n    if x < 0: f{n}(x)\n" for n in range(90))
        + "f90(one)",
        [91],
    ),
    "big_steps": (ONE + "x = one\nwhile x < 3000:\n    x += 1000\nprint(x)", [3001]),
    "long_shifts": (ONE + "print(-5 >> 32 * one); print(5 >> 33 * one); print((one - 1) << 40)", [-1, 0, 0]),
}  # fmt: skip


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Without the optimiser, which would take most of these difficulties away."""
    texts = {name: text for name, (text, _) in AVOIDED.items()}
    return build_named(tmp_path_factory.mktemp("limits"), texts, lejos.generate_as_given)


@pytest.mark.parametrize("name", AVOIDED)
def test_avoided(built, name):
    assert printed(built[name]) == AVOIDED[name][1]


def test_a_table_of_bytes_costs_about_a_byte_an_element(built):
    assert len(built["byte_table"].image) - len(built["short_table"].image) < 280


def refusal(folder, text):
    with pytest.raises(CompileError) as caught:
        lejos.generate_as_given([front_end(folder, text)])
    [diagnostic] = caught.value.diagnostics
    assert "java" not in diagnostic.message.lower()
    return diagnostic


def two_lists(length):
    return f"""
        one = RotationSensor(Port.S1).steps() + 1
        big = [0] * 2000  # here
        other = [0] * {length}
        big[-one] = other[-one] = 3000
        print(big[-one] & other[{length} - one])
        """


def test_lists_must_leave_room_for_the_image_and_the_largest_that_do_so_run(tmp_path):
    diagnostic = refusal(tmp_path, two_lists(1250))
    assert diagnostic.span.line == line_of(two_lists(1250))
    total, *parts, limit = map(int, re.findall(r"\d+", diagnostic.message))
    assert total == sum(parts) > limit == MEMORY_BYTES

    [artifact] = lejos.generate_as_given([front_end(tmp_path, two_lists(1250 - (total - limit + 3) // 4))])
    assert artifact.usage[1].used > MEMORY_BYTES - 40
    assert printed(artifact) == [3000]


def test_too_much_code_is_refused_where_the_memory_runs_out(tmp_path):
    diagnostic = refusal(tmp_path, ONE + lines("print(one * 1# ^ 2# | one * 3# & 4#)", 760))
    assert 500 < diagnostic.span.line < 720
    assert re.match(r"the program is too large for leJOS: it needs \d+ bytes \(", diagnostic.message)


def test_more_code_than_javac_allows_in_a_method(tmp_path):
    program = front_end(tmp_path, "print(1000)")
    program.tasks[0].body *= 11_000
    with pytest.raises(CompileError, match="too large for leJOS: it needs over 65535 bytes"):
        lejos.generate_as_given([program])


def test_counters_that_start_at_0_one_after_the_other_share_a_slot(tmp_path):
    def stack(loops):
        text = "".join(f"for i{n} in range(50):\n    print(i{n})\n" for n in range(loops))
        image, total = build_one(tmp_path, text).usage
        return total.used - image.used

    assert stack(40) < stack(2) + 40


def test_too_many_variables(tmp_path):
    assert re.search(r"needs 5\d\d variables at once.* 510", refusal(tmp_path, many_variables(520)).message)


def test_too_many_large_constants(tmp_path):
    diagnostic = refusal(tmp_path, lines("wait(100_000 + #); print(1)", 300))
    assert diagnostic.message == "leJOS allows 256 tables and large constants, and this makes 257"
    assert diagnostic.span.line == 258
