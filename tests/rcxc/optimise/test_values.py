"""Constants, copies, ranges and lists."""

import pytest

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.faults import checks_of
from rcxc.ir.walk import expressions, routines, statements, subexpressions
from rcxc.optimise.costs import FOR_SPEED


def nodes(program, kind):
    every = (stmt for routine in routines(program) for stmt in statements(routine.body))
    parts = (part for stmt in every for expr in expressions(stmt) for part in subexpressions(expr))
    return [part for part in parts if isinstance(part, kind)]


def dividends(program):
    return [bounds(part.left) for part in nodes(program, ir.Binary) if part.op is ir.BinaryOp.FLOOR_DIVIDE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = 6\nb = a\nb *= 7\nprint(b)", "print(42)"),
        ("a = eye.raw()\nb = a\nc = b + 1\nprint(c - 3)", "print(RAW - 2)"),
        ("print(eye.raw() * 6 // 3 * 1 + 0)", "print(RAW * 2)"),
        ("print((eye.raw() - 9) % 8)", "print((RAW - 9) & 7)"),
        ("print(abs(min(max(eye.raw(), 0), 2000)))", "print(RAW)"),
        ("print(eye.raw() < 1024)", "print(1)"),
        ("print(eye.reflection() < 40)", "print(RAW >= 774)"),
        ("print(eye.reflection() == 100)", "print(RAW < 400)"),
        ("print(eye.reflection() > 100)", "print(0)"),
        ("x = eye.raw()\nprint(x in (4, 5, 6))", "x = RAW\nprint((x >= 4) and (x <= 6))"),
        ("x = eye.raw() * 3\nunused = [x] * 4\nwatch = StopWatch()\nprint(1)", "print(1)"),
        ("steps = [7, 1, 4]\nprint(steps[eye.raw() % 3])", "print((7, 1, 4)[RAW % 3])"),
        ("steps = [0] * 3\nsteps[1] = 5\nprint(steps[eye.raw() % 3])", "print((0, 5, 0)[RAW % 3])"),
        ("print((10, 20, 30)[eye.raw() % 3])", "print(((RAW % 3) * 10) + 10)"),
        ("pair = [0, 0]\npair[-1] = eye.raw()\nprint(pair[0] + pair[1])", "print(RAW)"),
        (
            "a, c = Motor(Port.A), Motor(Port.C)\na.dc(100)\nc.dc(100)\nwait(5)\nwait(6)",
            "motor(5, 1, 7)\nwait(11)",
        ),
    ],
)
def test_code_comes_out_as_a_person_would_write_it(listing, text, expected):
    assert listing(text) == expected


def test_a_level_that_is_only_compared_stays_raw(listing):
    text = listing("""
        level = eye.reflection()
        if level < 40:
            print(1)
        elif level > 60:
            print(2)
    """)
    assert "= RAW\n" in text and ">= 774" in text and "< 643" in text


def test_a_reading_is_not_moved_past_an_effect_or_another_reading(listing):
    assert listing("x = eye.raw()\nwait(10)\nprint(x)") == "x = RAW\nwait(10)\nprint(x)"
    assert listing("a = eye.raw()\nb = eye.raw()\nprint(b - a)") == "a = RAW\nprint(RAW - a)"
    assert listing("print(eye.raw() - eye.raw())") == "print(RAW - RAW)"


def test_a_condition_narrows_a_range(optimised):
    program = optimised("x = eye.raw() - 500\nif x > 0:\n    print(x // 3)\nprint(x // 5)")
    assert dividends(program) == [(1, 523), (-500, 523)]


def test_a_filter_stays_not_negative_round_a_loop(optimised):
    program = optimised("level = 0\nwhile True:\n    level = (level * 3 + eye.raw()) // 4\n    print(level)")
    assert [low for low, _ in dividends(program)] == [0]


def test_every_one_of_many_loops_keeps_its_range(optimised):
    program = optimised("for i in range(100):\n    print(i // 3)\n" * 40)
    assert dividends(program) == [(0, 99)] * 40


def test_an_index_that_wraps_needs_no_check(optimised):
    program = optimised("""
        ring, place = [0] * 5, 0
        while True:
            print(ring[place] // 3)
            ring[place] = eye.raw()
            place += 1
            if place == 5:
                place = 0
    """)
    assert [(bounds(part.index), checks_of(part)) for part in nodes(program, ir.Element)] == [((0, 4), ())]
    assert dividends(program) == [(0, 1023)]


def test_ranges_pass_through_parameters_and_results(optimised):
    program = optimised("""
        def show(value):
            print(value // 3)
            print(value + 1)
            wait(value)
            return value % 10 + eye.raw() % 7
        for _ in range(9):
            print(show(eye.raw()) // 5 + show(eye.raw() + 1) + show(eye.raw() + 2))
    """)
    assert len(program.functions) == 1
    assert dividends(program) == [(0, 1025), (0, 15)]


def test_a_short_loop_over_a_list_leaves_plain_variables(optimised):
    program = optimised(
        """
        history = [0, 0, 0]
        while True:
            for i in range(2):
                history[i] = history[i + 1]
            history[2] = eye.raw()
            print(sum(history))
        """,
        FOR_SPEED,
    )
    assert nodes(program, ir.Element) == []
