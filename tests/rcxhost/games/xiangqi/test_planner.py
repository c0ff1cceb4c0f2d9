from itertools import pairwise
from random import Random

import pytest

from rcx.boardcodes import Heading
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.grid import CROSSINGS, MARGIN, SQUARE_AT, Stance, crossing_name, neighbours
from rcxhost.games.xiangqi.notation import OPENING
from rcxhost.games.xiangqi.planner import Leg, NoWayError, is_at, plan
from rcxhost.games.xiangqi.table import ChessTable

NORTH, EAST, SOUTH, WEST = Heading
AT = {crossing_name(crossing): crossing for crossing in SQUARE_AT}


def standing(*names):
    return {number: Stance(AT[name], NORTH) for number, name in enumerate(names, 1)}


def carry_out(stances, goals, barriers=frozenset()):
    """Plans, then checks every step of every trip. Returns the trips and where everyone ends."""
    trips = plan(stances, goals, barriers)
    stances = dict(stances)
    for trip in trips:
        assert stances.pop(trip.robot).crossing == trip.path[0]
        assert not {stance.crossing for stance in stances.values()} & set(trip.path)
        for step in pairwise(trip.path):
            assert step[1] in neighbours(step[0]).values()
            assert not {step, step[::-1]} & barriers
        stances[trip.robot] = Stance(trip.path[-1], trip.legs()[-1].heading)
    assert all(is_at(stances[robot], goal) for robot, goal in goals.items())
    return trips, stances


def test_turns_cost_so_an_elephant_drives_two_straight_legs_and_then_faces_the_other_side():
    [trip], _ = carry_out(standing("g0"), standing("e2"))
    assert trip.legs() in ([Leg(NORTH, 2), Leg(WEST, 2), Leg(NORTH, 0)], [Leg(WEST, 2), Leg(NORTH, 2)])


def test_a_cannon_drives_round_its_screen_after_its_victim_has_left():
    goals = {**standing("b6", "b5"), 3: None}
    (victim, cannon), _ = carry_out(standing("b2", "b5", "b6"), goals)
    assert (victim.robot, crossing_name(victim.path[-1])) == (3, "the margin west of a6")
    assert (cannon.robot, len(cannon.path)) == (1, 7)


def test_blockers_move_aside_only_where_no_path_is_free_and_come_back():
    ring = ("d4", "f4", "e3", "e5")
    trips, _ = carry_out(standing("e4", *ring), standing("f6", *ring))
    assert [trip.is_aside for trip in trips] == [True, False, True]
    trips, _ = carry_out(standing("e4", "d4", "f4", "e5"), standing("f6", "d4", "f4", "e5"))
    assert len(trips) == 1


def test_a_robot_leaves_the_middle_of_a_solid_block():
    block = [f"{file}{rank}" for file in "cdefg" for rank in range(2, 7) if f"{file}{rank}" != "e4"]
    trips, _ = carry_out(standing("e4", *block), standing("a9", *block))
    assert len(trips) > 3


def test_barriers_are_avoided_or_leave_no_way():
    barriers = {(AT["e0"], AT["e1"])}
    [trip], _ = carry_out(standing("e0"), standing("e2"), barriers)
    assert AT["e1"] not in trip.path
    with pytest.raises(NoWayError):
        plan(standing("e0"), standing("e2"), {(beside, AT["e2"]) for beside in neighbours(AT["e2"]).values()})


@pytest.mark.parametrize("seed", range(3))
def test_random_games_and_the_way_home(seed):
    random, table = Random(seed), ChessTable.set_up(OPENING, range(1, 33))
    stances, game = table.conductor.stances, Game()
    while len(game.moves) < 120 and not game.outcome:
        captures = [move for move in game.legal_moves if move.end in game.position.pieces()]
        game.play(str(random.choice(captures or game.legal_moves)))
        table.resume(game)
        _, stances = carry_out(stances, table.goals)
    assert (
        sum(stance.crossing in MARGIN for stance in stances.values()) == 32 - len(game.position.pieces()) > 10
    )
    table.new_game()
    carry_out(stances, table.goals)


@pytest.mark.parametrize("seed", range(4))
def test_any_shuffle_is_sorted_out(seed):
    random = Random(seed)
    places = random.sample(CROSSINGS[: 44 + 20 * seed], 32)
    stances, goals = (
        {
            n: Stance(place, random.choice(list(Heading)))
            for n, place in enumerate(random.sample(places, 32), 1)
        }
        for _ in range(2)
    )
    trips, _ = carry_out(stances, goals)
    assert len(trips) >= 30
