import pytest

from rcx import Port, codes
from rcx.codes import Condition, Move, Phase
from tests.firmware_src.robots import GameRobot, playing


@pytest.fixture
def hammer(target):
    return playing("hammer", target)


def arm(hammer):
    return hammer.motor(Port.B).percent


def tap(hammer):
    first = codes.first_code(1) + Move.STOP
    hammer.send_message(first + codes.ACTION)
    hammer.send_message(first, at=hammer.now + 0.2)
    assert hammer.run_until(lambda: arm(hammer) == 100, 0.25)
    hammer.set_rotation(Port.S1, 5)


def test_it_stands_until_it_is_steered(target):
    assert set(GameRobot("hammer", target).moves(1)) == {Move.STOP}


def test_it_obeys_every_move_at_full_power_and_holds_the_last(hammer):
    for move in Move:
        hammer.order(move)
        assert hammer.move == move
    assert set(hammer.moves(4)) == {Move.FORWARD}
    assert hammer.motor(Port.A).percent == 100


def test_the_strike_is_timed_and_the_hammer_rises_until_the_sensor_says(hammer):
    tap(hammer)
    began = hammer.now
    assert hammer.run_until(lambda: arm(hammer) == -100, 1)
    assert 0.24 < hammer.now - began < 0.32
    assert len(hammer.tones) == 1
    hammer.advance(0.5)
    assert arm(hammer) == -100
    hammer.set_rotation(Port.S1, 0)
    hammer.advance(0.2)
    assert (arm(hammer), hammer.ask().condition) == (0, Condition.FINE)


def test_a_trapped_hammer_gives_up_and_says_so(hammer):
    tap(hammer)
    hammer.advance(1.6)
    assert (arm(hammer), hammer.ask().condition) == (0, Condition.JAMMED)


def test_neither_a_bump_nor_a_reset_hides_a_trapped_hammer(hammer):
    tap(hammer)
    hammer.moves(1.6)
    hammer.press(Port.S2, seconds=0.15)
    hammer.moves(0.6)
    assert hammer.ask().condition is Condition.JAMMED
    hammer.set_phase(Phase.RESET)
    assert hammer.ask().condition is Condition.JAMMED


def test_bumps_sound_and_count_and_the_counter_wraps(hammer):
    for _ in range(6):
        hammer.press(Port.S2, seconds=0.15)
        hammer.press(Port.S2, at=hammer.now + 0.2, seconds=0.05)  # A rattle.
        hammer.moves(0.6)
    assert (hammer.hits, len(hammer.tones)) == (6, 6)
    assert hammer.ask().hits < codes.FIRST_HIT_COUNT


def test_outside_play_only_the_operator_can_drive_it(hammer):
    hammer.order(Move.FORWARD)
    hammer.set_phase(Phase.HOLD)
    hammer.order(Move.BACK, action=True)
    assert (hammer.move, arm(hammer)) == (Move.STOP, 0)
    hammer.order(Move.BACK)
    hammer.tell(codes.OPERATOR + 1)
    assert hammer.move == Move.BACK
