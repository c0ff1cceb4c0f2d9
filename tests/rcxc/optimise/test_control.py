"""Inlining, and the shape of branches and loops."""

from textwrap import dedent

from rcxc.ir.walk import routines
from rcxc.optimise.costs import FOR_SPEED, size


def lines(text):
    return dedent(text).strip()


def test_a_predicate_with_early_returns_becomes_a_condition(listing):
    assert listing("""
        def is_odd(value):
            if value > 700:
                return True
            if value < 10:
                return True
            return False
        if is_odd(eye.raw()):
            print(1)
    """) == lines("""
        value = RAW
        if (value > 700) or (value < 10):
            print(1)
    """)


def test_early_returns_become_else_and_the_result_keeps_its_name(listing):
    assert listing("""
        def clamp(value, low, high):
            if value < low:
                return low
            if value > high:
                return high
            return value
        turn = clamp(eye.raw(), 100, 200)
        print(turn)
        print(turn)
    """) == lines("""
        turn = RAW
        if turn < 100:
            turn = 100
        elif turn > 200:
            turn = 200
        print(turn)
        print(turn)
    """)


def test_a_result_goes_straight_to_the_branch_that_tests_it(listing):
    text = listing("""
        if wait_until(lambda: eye.raw() < 500, timeout=1000):
            print(1)
        else:
            print(2)
    """)
    assert text.count("if ") == 1 and " = " not in text


def test_a_leading_break_becomes_the_loops_condition(listing):
    text = listing("while True:\n    if eye.raw() < 5:\n        print(2)\n        break\n    print(1)")
    assert text == "while RAW >= 5 as loop:\n    print(1)\nprint(2)"


def test_equal_tails_are_merged(listing):
    text = listing("if eye.raw() < 5:\n    print(1)\n    wait(9)\nelse:\n    wait(9)")
    assert text == "if RAW < 5:\n    print(1)\nwait(9)"


def test_two_wheels_at_one_power_are_tested_once(listing):
    text = listing("power = eye.raw() - 500\nDriveBase(Motor(Port.A), Motor(Port.C)).dc(power, power)")
    assert text.count("motor(") == text.count("motor(5,") == 3


def test_a_large_function_is_inlined_where_most_of_it_folds_away(listing):
    cases = "".join(f"    if mode == {mode}:\n        print(x + {mode})\n" for mode in range(1, 9))
    text = listing(f"def act(mode, x):\n{cases}act(2, eye.raw())\nact(7, eye.raw())")
    assert text == "print(RAW + 2)\nprint(RAW + 7)"


def test_constant_and_unused_parameters_and_unused_results_go(optimised):
    [function] = optimised("""
        def show(value, scale, spare):
            for _ in range(value):
                print(value * scale + eye.raw())
                wait(value * scale)
            return value
        for n in range(9):
            show(n, 3, n)
            show(n + 1, 3, 4)
            show(n + 2, 3, 5)
    """).functions
    assert [parameter.name for parameter in function.parameters] == ["value"]
    assert function.result_count == 0


def test_forty_functions_that_each_call_the_last_twice_stay_small(optimised):
    text = "def f0(a):\n    print(a)\n"
    text += "".join(f"def f{n + 1}(a):\n    f{n}(a)\n    f{n}(a ^ 1)\n" for n in range(40))
    program = optimised(text + "f40(eye.raw())", FOR_SPEED)
    assert sum(size(routine.body, FOR_SPEED) for routine in routines(program)) < 2000


def test_deep_trees_stay_within_reach(listing):
    guards = "".join(f"    if a == {2 * n}:\n        return {n * 7 % 100}\n" for n in range(300))
    assert listing(f"def f(a):\n{guards}    return 0\nprint(f(eye.raw()))").count("if ") > 290
    assert listing("x = eye.raw()\n" + "x = (x ^ 5) + 1\n" * 300 + "print(x)").count("^") == 300


def test_a_flag_that_is_only_tested_later_goes(listing):
    assert listing(
        """
        dark = eye.raw() > 500
        print(7)
        if dark:
            print(1)
        else:
            print(2)
    """,
        FOR_SPEED,
    ) == lines("""
        if RAW > 500:
            print(7)
            print(1)
        else:
            print(7)
            print(2)
    """)


def test_the_first_test_of_a_chain_decides_the_others(listing):
    assert listing(
        """
        mode, timer = eye.raw(), eye.raw()
        if mode == 0 and timer > 5:
            print(1)
        elif mode == 1 and timer > 9:
            print(2)
    """,
        FOR_SPEED,
    ) == lines("""
        mode = RAW
        timer = RAW
        if mode == 0:
            if timer > 5:
                print(1)
        elif (mode == 1) and (timer > 9):
            print(2)
    """)
