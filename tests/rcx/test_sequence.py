import copy
from collections import Counter
from itertools import combinations_with_replacement, pairwise, product
from pathlib import Path
from random import Random

import pytest

from rcx import Port
from rcx.sequence import TargetSequence
from rcxhost.testing import Robot

EXAMPLE = Path(__file__).parents[2] / "examples" / "memory_game.py"
TONES = (330, 440, 587)
BUTTONS = (Port.S1, Port.S2, Port.S3)


def keeps_the_rules(steps, caps):
    first_round = steps[: len(caps)]
    return (
        len(set(first_round)) == len(first_round)
        and all(a != b for a, b in pairwise(steps))
        and all(uses <= caps[target] for target, uses in Counter(steps).items())
    )


def branches(sequence):
    for place in range(sequence.choices()):
        branch = copy.copy(sequence)
        branch._uses = list(sequence._uses)
        yield branch.draw(lambda _, place=place: place), branch


def all_draws(sequence, left):
    if left == 0:
        return [()]
    return [(target, *rest) for target, branch in branches(sequence) for rest in all_draws(branch, left - 1)]


@pytest.mark.parametrize("targets", [2, 3, 4])
def test_it_draws_exactly_the_valid_sequences(targets):
    for caps in combinations_with_replacement((1, 2, 4), targets):
        for length in range(1, 7):
            valid = [s for s in product(range(targets), repeat=length) if keeps_the_rules(s, caps)]
            assert all_draws(TargetSequence(caps, length), length) == valid


@pytest.mark.parametrize("targets", range(2, 9))
def test_no_draw_leads_to_a_dead_end(targets):
    """Visits every state that can be reached. States that differ only in the targets' names count as one."""
    lengths = range(1, 13) if targets < 6 else (targets + 3,)
    for caps, length in product(
        combinations_with_replacement((1, 2, 4) if targets < 7 else (1, 3), targets), lengths
    ):
        start = TargetSequence(caps, length)
        states = [start] if start.choices() else []
        for _ in range(length):
            assert all(state.choices() for state in states)
            following = {
                (tuple(sorted(zip(caps, branch._uses, strict=True))), caps[last], branch._uses[last]): branch
                for state in states
                for last, branch in branches(state)
            }
            states = list(following.values())


def test_each_step_is_one_draw_and_a_restart_begins_again():
    sequence, chance, draws = TargetSequence((2, 3, 3), 8), Random(1), []
    for _ in range(2):
        steps = [sequence.draw(lambda n: draws.append(n) or chance.randrange(n)) for _ in range(8)]
        assert keeps_the_rules(steps, (2, 3, 3))
        sequence.restart()
    assert len(draws) == 16


def listen(robot, count):
    heard = len(robot.tones)
    assert robot.run_until(lambda: len(robot.tones) == heard + count, 60)
    robot.advance(0.8)
    return [TONES.index(tone.hertz) for tone in robot.tones[heard:]]


def test_the_example_can_be_won(target):
    robot = Robot(EXAMPLE, target)
    for level in range(1, 9):
        steps = listen(robot, level)
        for step in steps:
            robot.press(BUTTONS[step], seconds=0.25)
            robot.advance(0.7)
    assert robot.run_to_end() == [8]
    assert keeps_the_rules(steps, (3, 3, 3))


def test_a_wrong_button_ends_the_example():
    robot = Robot(EXAMPLE)
    robot.press(BUTTONS[listen(robot, 1)[0] - 1], seconds=0.25)
    assert robot.run_to_end(timeout=2) == [0]
