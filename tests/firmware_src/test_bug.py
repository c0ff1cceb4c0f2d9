from collections import Counter
from itertools import groupby, pairwise

import pytest

from rcx import Port, codes
from rcx.codes import Condition, Move, Phase
from rcxc.targets import Target
from tests.firmware_src.robots import BLACK, PATCH, WHITE, GameRobot, image, playing

SPINS = (Move.SPIN_LEFT, Move.SPIN_RIGHT)


@pytest.fixture
def bug(target):
    return playing("bug", target)


def hit(bug):
    bug.press(Port.S2, seconds=0.12)


def test_it_roams_when_it_has_never_heard_a_pc(target):
    assert Move.STOP not in GameRobot("bug", target).moves(4, step=0.5)[-4:]


@pytest.mark.hours
def test_the_walk_follows_the_table_and_never_goes_backwards(target):
    bug = GameRobot("bug", target, CROSSING_TIME=1_000_000)
    seen = Counter(bug.moves(100, step=0.1))
    assert 0.45 < seen[Move.FORWARD] / seen.total() < 0.75
    assert all(0.01 < seen[move] / seen.total() < 0.25 for move in (Move.LEFT, Move.RIGHT, *SPINS))
    assert seen[Move.BACK] <= 3  # Only in passing, as one wheel reverses before the other.


def test_a_hit_counts_once_and_it_shakes_stands_warns_and_wakes(bug):
    hit(bug)
    shake = [move for move, _ in groupby(bug.moves(0.9)) if move in SPINS]
    assert shake[-4:] == [*SPINS, *SPINS]
    assert bug.sounds
    hit(bug)
    assert bug.ask().condition is Condition.STUNNED
    assert set(bug.moves(3.5)) == {Move.STOP}
    assert bug.moves(1)[-1] != Move.STOP
    pauses = [b.time - a.time for a, b in pairwise(bug.tones)]
    assert len(pauses) >= 5
    assert pauses == sorted(pauses, reverse=True)
    assert (bug.hits, bug.ask().condition) == (1, Condition.FINE)


def test_a_stuck_shield_counts_once_and_is_reported(bug):
    bug.press(Port.S2)
    assert bug.moves(7)[-1] != Move.STOP
    assert (bug.hits, bug.ask().condition) == (1, Condition.STUCK)


def test_it_answers_a_call_once_after_each_stun(bug):
    assert bug.ask(codes.CALL) is None
    hit(bug)
    bug.advance(0.1)
    assert bug.ask(codes.CALL).number == 2
    assert bug.ask(codes.CALL) is None


def test_a_player_steers_it_but_not_while_it_is_stunned(bug):
    bug.order(Move.BACK)
    assert set(bug.moves(1)) == {Move.BACK}
    hit(bug)
    bug.moves(1)
    bug.order(Move.FORWARD)
    assert set(bug.moves(2)) == {Move.STOP}
    assert bug.moves(3)[-1] == Move.FORWARD


def test_the_operator_drives_it_while_it_is_stunned(bug):
    hit(bug)
    bug.moves(1)
    bug.tell(codes.OPERATOR + bug.number)
    bug.order(Move.BACK)
    assert set(bug.moves(1)) == {Move.BACK}
    bug.tell(codes.OPERATOR)
    assert bug.move == Move.STOP


def test_a_sagging_battery_makes_it_back_off_with_a_sound(bug):
    bug.set_battery(7400)
    assert Move.BACK in bug.moves(4.6)
    assert [tone.hertz for tone in bug.tones][:2] == [800, 1600]


@pytest.mark.parametrize("floor_changes", [False, True])
def test_it_backs_off_if_the_floor_never_changes(bug, floor_changes):
    seen = []
    for _ in range(3):
        seen += bug.moves(2.5)
        bug.floor(BLACK if floor_changes else WHITE, WHITE)
        seen += bug.moves(0.2)
        bug.floor(WHITE, WHITE)
    assert (Move.BACK in seen) != floor_changes


@pytest.mark.parametrize(
    ("left", "right", "moves"),
    [(BLACK, WHITE, [Move.RIGHT]), (WHITE, BLACK, [Move.LEFT]), (BLACK, BLACK, SPINS)],
)
def test_it_turns_from_black_and_the_walk_goes_on_that_way(bug, left, right, moves):
    bug.floor(left, right)
    bug.advance(0.35)
    assert set(bug.moves(1)) <= set(moves)
    bug.floor(WHITE, WHITE)
    bug.advance(0.25)
    assert bug.move in (moves if left != right else (Move.LEFT, Move.RIGHT))


@pytest.mark.parametrize(("left", "right"), [(WHITE, 730), (730, WHITE)])
def test_each_eye_has_its_own_measure_of_black(target, left, right):
    bug = GameRobot("bug", target)
    bug.brick.switch_off()
    bug.floor(left, right)
    bug.brick.switch_on()
    bug.advance(4)
    bug.brick.press_run()
    assert set(bug.moves(0.8)[-10:]) == {Move.FORWARD}
    for darker, turn in (((left + 60, right), Move.RIGHT), ((left, right + 60), Move.LEFT)):
        bug.floor(*darker)
        bug.advance(0.3)
        assert bug.move == turn
        bug.floor(left, right)
        bug.advance(0.3)


def test_black_is_measured_from_the_floor_at_the_start(target):
    bug = GameRobot("bug", target)
    bug.brick.switch_off()
    bug.floor(BLACK, BLACK)
    bug.brick.switch_on()
    bug.brick.press_run()
    assert Move.FORWARD in bug.moves(5)
    bug.floor(BLACK + 74, BLACK)
    bug.advance(0.3)
    assert bug.move == Move.RIGHT


def test_the_mouth_works_on_a_patch_and_on_command(bug):
    def mouth():
        bug.advance(0.35)
        return bug.motor(Port.B).percent

    assert mouth() == 0
    bug.floor(PATCH, PATCH)
    assert mouth() == 100
    bug.floor(WHITE, WHITE)
    assert mouth() == 0
    bug.order(Move.STOP, action=True)
    assert mouth() == 100


def test_outside_play_it_stands_and_cannot_be_stunned(bug):
    bug.set_phase(Phase.HOLD)
    hit(bug)
    assert set(bug.moves(1.5)) == {Move.STOP}
    assert bug.hits == 0


def test_a_reset_wakes_it_and_clears_its_hits(bug):
    hit(bug)
    bug.moves(1)
    bug.set_phase(Phase.RESET)
    assert (bug.hits, bug.ask().condition) == (0, Condition.FINE)
    bug.set_phase(Phase.PLAY)
    assert bug.move != Move.STOP


def test_difficulty_needs_no_new_program(bug):
    bug.tell(codes.POWER + 2)
    bug.tell(codes.STUN + 3)
    bug.order(Move.BACK)
    assert bug.motor(Port.A).power == 2
    hit(bug)
    seen = bug.moves(3.8)
    assert (seen[round(2.7 / 0.02)], seen[-1]) == (Move.STOP, Move.BACK)


def test_it_leaves_room_for_a_behaviour_of_ones_own(target):
    bug, hammer = image("bug", target), image("hammer", target)
    assert not bug.warnings + hammer.warnings
    if target is Target.LEJOS:
        assert len(bug.image) <= 2600
        assert len(hammer.image) <= 3000
    elif target is Target.NATIVE:
        assert bug.usage[0].used <= 6000
    else:
        free = {usage.resource: usage.limit - usage.used for usage in bug.usage}
        assert free["tasks"] >= 1
        assert free["globals"] >= 4


def test_deep_on_the_black_it_does_not_spin_for_ever(bug):
    bug.floor(BLACK, BLACK)
    bug.advance(0.4)
    assert bug.moves(2)[-1] in (Move.LEFT, Move.RIGHT)
