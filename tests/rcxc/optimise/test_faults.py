"""A fault that may happen survives the passes, so that the simulator can name its line."""

import pytest

from rcxc.ir.nodes import Fault
from tests.rcxc.ir.interpreter import interpret


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("x = eye.raw()\nif x < 5: print(5 // (x - x))", Fault.ZERO_DIVISOR),
        ("x = eye.raw()\nif x < 5: print(x + 32000 + 1000)", Fault.OVERFLOW),
        ("x = eye.raw()\nprint(x + 32767)", Fault.OVERFLOW),
        ("x = eye.raw() - 1\nunread = 5 % x", Fault.ZERO_DIVISOR),
        ("x = eye.raw() - 1\nprint(5 // x * 0)", Fault.ZERO_DIVISOR),
        ("x = eye.raw() - 1\nif 5 // x: pass", Fault.ZERO_DIVISOR),
        ("items = [1]\nunread = items[eye.raw()]", Fault.BAD_INDEX),
        ("unread = [1]\nunread[eye.raw()] = 2", Fault.BAD_INDEX),
        ("def ignore(x): pass\nignore(5 // (eye.raw() - 1))", Fault.ZERO_DIVISOR),
    ],
)
def test_a_fault_happens_at_its_line(optimised, text, fault):
    run = interpret(optimised(text), (1, 0, 0))
    assert (run.fault, run.line) == (fault, 3)


@pytest.mark.parametrize("use", ["print(y // 100)", "print(y * 2)", "print(y > 5)", "print(-y)"])
def test_a_product_that_overflows_is_not_simplified_away(optimised, use):
    run = interpret(optimised(f"x = eye.raw()\ny = x * 100\n{use}"), (1000, 0, 0))
    assert (run.fault, run.line) == (Fault.OVERFLOW, 3)


def test_equal_tails_that_can_fail_keep_their_own_lines(optimised):
    text = "x = eye.raw() - 1\nif eye.raw() > 5:\n    print(7 // x)\nelse:\n    print(7 // x)"
    assert interpret(optimised(text), (1, 0, 0)).line == 6
