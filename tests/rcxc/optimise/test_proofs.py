"""Which checks the range analysis removes, and which it must leave."""

import pytest

from rcxc.checks.listing import remaining_checks
from rcxc.ir.nodes import Fault
from tests.rcxc.ir.interpreter import interpret

FOR_EVER = "x = 0\nwhile True:\n    {}\n    print(x)"


@pytest.mark.parametrize(
    "text",
    [
        "x = 0\nfor _ in range(32):\n    x += eye.raw()\nprint(x)",
        "x = 0\nfor _ in range(100):\n    for _ in range(300):\n        x += eye.raw() > 5\nprint(x)",
        "x = 0\nfor _ in range(eye.raw()):\n    x = x - 30 if eye.raw() else 0\nprint(x)",
        "x, n = 0, eye.raw()\nwhile n:\n    x += n % 10\n    n //= 10\nprint(x)",
        FOR_EVER.format("x = max(-900, min(900, x + eye.raw() - 500))"),
        FOR_EVER.format("if x < 100: x += 1"),
        FOR_EVER.format("x = (x * 7 + eye.raw()) // 8"),
        FOR_EVER.format("x += (eye.raw() - x) // 4"),
        FOR_EVER.format("x += eye.raw() - (x >> 4)"),
        FOR_EVER.format("x = (x * 90 + eye.raw() // 4 * 10) // 100"),
        FOR_EVER.format("x = (x * 313 + eye.raw()) & 0x7FFF"),
        FOR_EVER.format("x = x * 171 % 30269 + 1"),
        "best = 0\nwhile eye.raw():\n    if eye.raw() > 9: best = eye.raw()\nprint(best * 30)",
    ],
)
def test_a_proof_removes_every_check(optimised, text):
    assert remaining_checks(optimised(text)) == ()


@pytest.mark.parametrize(
    "text",
    [
        "x = 0\nfor _ in range(33):\n    x += eye.raw()\nprint(x)",
        "x = 0\nfor _ in range(eye.raw()):\n    x -= 33\nprint(x)",
        "x = i = 0\nwhile i < 9:\n    x += eye.raw()\n    if x < 0: i += 1\nprint(x)",
        FOR_EVER.format("x += eye.raw() - (x >> 6)"),
        "x = eye.raw()\nunread = x * 100",
        "x = eye.raw() * 100\nprint(x // 1023 > 50)",
        "x = eye.raw() + 31744\nprint(x + 1 - 1)",
        "x = -31745 - eye.raw()\nprint(1 if -x else 0)",
    ],
)
def test_a_check_that_can_fail_stays(optimised, text):
    assert interpret(optimised(text)).fault is Fault.OVERFLOW
