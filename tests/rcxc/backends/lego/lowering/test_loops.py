"""Sums, bits and what follows a loop's counter: the same values as CPython's, in fewer bytecodes."""

import random

import pytest

from tests.rcxc.backends.lego.running import both_targets, compiled, started

SHAPES = (
    "i * {k} + {c}",
    "eye.raw() - i * {k} + {c}",
    "(i * {k} + {c}) % {m}",
    "(base + i * {k}) % {m} + i % {n}",
    "(eye.raw() + {c} + i) % {m}",
    "(eye.raw() - {n} * {m}) // {m} + (i + {c}) // {n}",
    "base * {n} + i * {n} * 2 - other * {n} - {c}",
    "{c} - base - i * {k} - other",
    "(base >> (i - {low})) & 1",
    "(other >> ({high} - i)) & 1",
    "base >> (i - {low})",
    "other >> 2 * (i - {low})",
    "({n} << (i - {low})) - (1 << ({high} - i))",
    "(other ^ i ^ (base >> 2)) & 1",
    "(other >> {n}) & {m}",
    "((other + i) >> {n}) & 3 == 2",
    "(eye.raw() + i * 90) % 256 & {top} == {top}",
    "not (eye.raw() + i * 90) % 256 & {top}",
    "(i > {n}) ^ (other > 0)",
    "(other << 1) | (i > {n})",
    "(i * i - {n}) // 3",
)
FRAMES = (
    "print({})",
    "if i != {n}:\n        print({})",
    "if i == {n}:\n        continue\n    print({})",
    "print({})\n    if other == i:\n        break",
    "print({})\n    other += 1",
    "print({})\n    print({})",
)


def program(chance, shapes):
    lines = ["base = eye.raw() - 300", "other = eye.raw() * 3 - 1500"]
    for shape in shapes:
        step = chance.choice((1, 1, 2, -1, -2))
        low = chance.randint(-4, 4)
        high = low + abs(step) * chance.randint(4, 5)
        rounds = range(low, high + 1, step) if step > 0 else range(high, low - 1, step)
        numbers = {
            "k": chance.choice((-47, -3, 2, 23, 2900)),
            "c": chance.choice((-700, -12, 0, 5, 180)),
            "m": chance.choice((3, 7, 8, 100, 360)),
            "n": chance.randint(2, 6),
            "top": chance.choice((128, 192, 64)),
        }
        values = [each.format(low=low, high=high, **numbers) for each in (shape, chance.choice(SHAPES))]
        lines += [f"for i in {rounds}:", "    " + chance.choice(FRAMES).format(*values, **numbers)]
        lines += ["print(i)"] * (chance.random() < 0.1)
    return "\n".join(lines)


class Eye(int):
    raw = int.__int__


@both_targets
@pytest.mark.parametrize("seed", range(4))
def test_counted_loops_print_what_cpython_prints(target, seed):
    source = program(random.Random(seed), SHAPES[seed % 2 :: 2])
    artifact = compiled("eye = LightSensor(Port.S1)\n" + source, target)
    for raw in (0, 501, 1023):
        expected = []
        exec(source, {"eye": Eye(raw), "print": expected.append})
        assert started(artifact, raw).run_to_end(600) == expected, source


def test_a_round_that_prints_takes_three_bytecodes():
    def total(rounds):
        loop = f"for i in range({rounds}):\n    x += eye.raw()\n    print(x)\n"
        robot = started(compiled(f"eye = LightSensor(Port.S1)\nx = 0\n{loop}print(x)"), 5)
        robot.run_to_end()
        return robot.bytecodes

    assert total(14) - total(13) <= 3
