"""Phrases of robot code that take fewer instructions than their operators would."""

import pytest

from rcxc.formats.opcodes import Op
from tests.rcxc.backends.lego.running import both_targets, compiled, opcodes, started


@both_targets
@pytest.mark.parametrize(
    ("phrase", "spared"),
    [
        ("(x > 0) - (x < 0)", Op.TEST),
        ("1 if x > 0 else -1 if x < 0 else 0", Op.TEST),
    ],
)
def test_a_phrase_gives_pythons_answer_without_the_instruction(target, phrase, spared):
    reading = "x = LightSensor(Port.S1).raw() - LightSensor(Port.S2).raw()"
    artifact = compiled(f"{reading}\nprint({phrase})\nprint(x)\n", target)
    assert spared not in opcodes(artifact)
    for x in range(-5, 7):
        assert started(artifact, x + 5, 5).run_to_end() == [eval(phrase), x]


@both_targets
def test_a_count_that_saturates_never_passes_its_limit(target):
    artifact = compiled(
        """
        eye = LightSensor(Port.S1)
        count = 0
        for _ in range(20):
            count = min(count + 1, 3) if eye.raw() else max(count - 1, -2)
        print(count)
        """,
        target,
    )
    assert [started(artifact, raw).run_to_end() for raw in (0, 1)] == [[-2], [3]]
