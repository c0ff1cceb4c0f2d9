"""Placing robots and obstacles, at any moment. "Ready" must mean that every body is on its point."""

from contextlib import suppress
from random import Random

import pytest

from rcx.boardcodes import COLUMNS, DRIVE, Heading
from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.games.xiangqi.conductor import Exchange
from rcxhost.games.xiangqi.grid import CROSSINGS, Stance, distance
from rcxhost.games.xiangqi.protocol import Order
from tests.rcxhost.games.xiangqi.sim.floor_game import AT, FloorGame

CANNON_FEN = "3k5/9/9/9/9/9/9/1C7/9/4K4 w"
GENERAL, CANNON = 3, 2
NORTH = Heading.NORTH


def driving_cannon(target=Target.DIRECT, **settings):
    game = FloorGame(target, CANNON_FEN, **settings)
    game.start("b2b6")
    game.run_until(lambda: game.hall.bodies[CANNON].travelled > 0.2)
    return game


@pytest.mark.parametrize("metres", [0.7, 1.0, 1.3])
@pytest.mark.parametrize("loss", [0, 0.4])
def test_a_robot_that_is_placed_on_its_way_round_an_obstacle_arrives(metres, loss):
    game = FloorGame(Target.DIRECT, CANNON_FEN, is_attended=True, loss=loss)
    game.hall.toggle_obstacle(AT["b4"])
    game.start("b2b6")
    game.run_until(lambda: game.hall.bodies[CANNON].travelled > metres)
    game.session.place(CANNON, Stance(AT["b5"], NORTH))
    game.play()


def test_a_real_robot_is_stopped_before_its_place_is_believed(target):
    game, stance = driving_cannon(target), Stance(AT["c5"], NORTH)
    game.hall.put_down(CANNON, stance)
    for _ in range(2):
        with pytest.raises(UserError, match="may still be driving"):
            game.session.place(CANNON, stance)
    game.run_until(lambda: not game.conductor.may_be_moving(CANNON))
    assert game.hall.bodies[CANNON].wheels == (0, 0)
    assert "robot 2 (red cannon) is lost" in game.table.troubles()[0].message
    game.hall.put_down(CANNON, stance)
    game.session.place(CANNON, stance)
    game.play()


def test_picking_up_a_robot_that_stands_still_changes_nothing():
    game = driving_cannon()
    game.table.pick_up(GENERAL)
    with pytest.raises(UserError, match="no robot 9"):
        game.table.pick_up(9)
    game.play()


@pytest.mark.parametrize(
    ("point", "words"),
    [("e4", "an obstacle stands on e4"), ("b6", "is driving over b6"), ("g5", "robot 1 is too near g5")],
)
def test_a_robot_is_not_placed_where_there_is_no_room(point, words):
    game = driving_cannon(is_attended=True)
    game.hall.toggle_obstacle(AT["e4"])
    game.hall.put_down(1, Stance(AT["g5"], NORTH))
    with pytest.raises(UserError, match=words):
        game.session.place(GENERAL, Stance(AT[point], NORTH))
    assert game.hall.misplaced({GENERAL: Stance(AT["e0"], NORTH)}) == []
    assert game.conductor.stances[GENERAL].crossing == AT["e0"]


def test_a_robot_that_has_left_the_floor_and_the_towers_view_is_brought_back():
    game = driving_cannon(is_attended=True)
    body = game.hall.bodies[CANNON]
    body.place(body.pose._replace(x=-40))
    game.run_until(lambda: game.conductor.silent)
    game.table.pick_up(CANNON)
    game.session.place(CANNON, Stance(AT["b5"], NORTH))
    game.play()


def test_a_body_that_was_moved_unawares_is_lost():
    game = driving_cannon(is_attended=True)
    game.hall.put_down(GENERAL, Stance(AT["f0"], NORTH))
    game.run_until(lambda: game.conductor.is_stuck or game.conductor.is_settled)
    assert game.conductor.lost == {GENERAL}


@pytest.mark.parametrize(("sequence", "is_its_move"), [(2, False), (2, True), (1, True)])
def test_a_robot_that_drives_on_a_false_order_is_stopped_and_lost(sequence, is_its_move):
    game = FloorGame(Target.DIRECT, CANNON_FEN)
    game.play()
    false_order = Order(CANNON, sequence, DRIVE + 7, NORTH)
    game.session.messenger.exchange(game.hall.tower, Exchange(CANNON, false_order.messages()))
    if is_its_move:
        game.table.move("b2c2")
    game.run_until(lambda: game.conductor.lost and not game.conductor.unplaced, seconds=10)
    assert (game.conductor.lost, game.hall.bodies[CANNON].wheels) == ({CANNON}, (0, 0))


class Meddler:
    """An operator who places robots and obstacles at random, mostly in the way of the one that drives."""

    def __init__(self, seed, is_attended):
        self.random = Random(seed)
        fen = "3k5/9/9/1p7/9/9/9/1C7/9/R3K4 w"
        self.game = FloorGame(Target.DIRECT, fen, is_attended, seed=seed, loss=(0, 0.1, 0.3)[seed % 3])

    def place(self, robot, stance):
        game = self.game
        if not game.session.simulator:
            # As with real robots: it is on the floor, perhaps still driving, before the PC hears of it.
            game.table.check_room(robot, stance.crossing)
            game.hall.hold_over(robot, stance)
            game.hall.put_down(robot, stance)
        game.session.place(robot, stance)

    def wait(self, seconds):
        game = self.game
        end = game.hall.timeline.now() + seconds
        while game.hall.timeline.now() < end:
            game.session.step()
            if game.conductor.is_settled:
                assert game.hall.misplaced(game.table.goals) == []
                return

    def meddle(self):
        game, random = self.game, self.random
        table, conductor = game.table, game.conductor
        robot = min(conductor.lost, default=conductor.driving) or random.choice(list(table.cast))
        near = [c for c in CROSSINGS if distance(c, conductor.stances[robot].crossing) <= 2]
        stance = Stance(random.choice(near), random.choice(list(Heading)))
        if conductor.is_settled and table.game.legal_moves:
            return table.move(str(random.choice(table.game.legal_moves)))
        actions = [
            lambda: self.place(robot, stance),
            lambda: self.place(random.choice(list(table.cast)), stance),
            lambda: game.hall.toggle_obstacle(stance.crossing),
            lambda: game.hall.toggle_obstacle(random.choice(conductor.crossings_ahead or near)),
            lambda: table.pick_up(robot),
            conductor.forget_barriers,
            table.new_game,
        ]
        with suppress(UserError):
            random.choices(actions, weights=[4, 2, 3, 3, 1, 1, 1])[0]()

    def follow_the_advice(self):
        game = self.game
        for column, row in game.hall.picture()["obstacles"]:
            game.hall.toggle_obstacle(row * COLUMNS + column)
        game.conductor.forget_barriers()
        for robot in sorted(game.conductor.lost):
            with suppress(UserError):
                self.place(robot, Stance(self.random.choice(CROSSINGS), NORTH))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_attended", [False, True])
def test_ready_means_that_every_body_is_on_its_point_and_help_always_leads_there(seed, is_attended):
    meddler = Meddler(seed, is_attended)
    for _ in range(25):
        meddler.wait(meddler.random.uniform(0, 6))
        meddler.meddle()
    for _ in range(20):
        if meddler.game.conductor.is_stuck:
            meddler.follow_the_advice()
        meddler.wait(20)
    assert meddler.game.conductor.is_settled
