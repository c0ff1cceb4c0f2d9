import math
from random import Random

import pytest

from rcx.boardcodes import ARRIVE, DRIVE, Heading
from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.games.xiangqi.conductor import Exchange
from rcxhost.games.xiangqi.grid import MARGIN, Stance
from rcxhost.games.xiangqi.messenger import Messenger
from rcxhost.games.xiangqi.protocol import Order
from rcxhost.games.xiangqi.sim.floor import pose_of
from rcxhost.games.xiangqi.sim.hall import OBSTACLE
from rcxhost.link.towers import Tower
from rcxhost.sim import VirtualTower
from rcxhost.sim.brick.happenings import Tone
from rcxhost.sim.world.shapes import Disc
from tests.rcxhost.games.xiangqi.sim.floor_game import AT, FloorGame

CHARIOT = "3k5/9/9/9/9/9/9/9/9/4K3R w"
NORTH = Heading.NORTH


def spot(name):
    return pose_of(Stance(AT[name], NORTH))[:2]


@pytest.mark.parametrize(
    ("fen", "move", "crossings"),
    [
        pytest.param(CHARIOT, "e0e1", 1, id="general"),
        pytest.param(CHARIOT, "i0i2", 2, id="chariot"),
        pytest.param("3k5/9/9/9/9/9/9/1C7/9/4K4 w", "b2e2", 3, id="cannon", marks=pytest.mark.hours),
        pytest.param("3k5/9/9/9/9/9/9/9/9/1N2K4 w", "b0c2", 3, id="horse"),
        pytest.param("3k5/9/9/1p7/1p7/9/9/1C7/9/4K4 w", "b2b6", 6, id="capture", marks=pytest.mark.hours),
    ],
)
def test_the_papers_experiments(target, fen, move, crossings):
    game = FloorGame(target, fen)
    body = game.hall.bodies[game.robot_on(move[:2])]
    happenings = []
    body.brick.watch(happenings.append)
    game.play(move)
    assert math.dist(body.pose[:2], spot(move[2:])) < 0.03
    assert math.sin(body.pose.heading) > 0.9
    assert body.travelled == pytest.approx(0.3 * crossings, rel=0.1)
    assert sum(isinstance(happening, Tone) for happening in happenings) == 1
    in_margin = [stance for stance in game.conductor.stances.values() if stance.crossing in MARGIN]
    assert len(in_margin) == (move == "b2b6")


def test_a_random_game_on_a_lossy_link_and_then_everyone_goes_home():
    game = FloorGame(Target.DIRECT, "3k5/9/9/9/2p6/2P6/9/9/2N6/5K3 w", seed=2, loss=0.1)
    random = Random(1)
    homes = dict(game.conductor.stances)
    game.play("c4c5")
    for _ in range(7):
        game.play(str(random.choice(game.table.game.legal_moves)))
    game.table.new_game()
    game.play()
    assert game.hall.misplaced(homes) == []


@pytest.mark.parametrize("lux", [0, 4000])
def test_lines_are_found_in_any_room(lux):
    FloorGame(Target.DIRECT, CHARIOT, lux=lux).play("i0h0")


@pytest.mark.hours
def test_orders_get_through_half_the_packets_being_lost(target):
    FloorGame(target, CHARIOT, loss=0.5).play("i0h0")


def test_a_repeated_order_is_carried_out_once_and_a_damaged_one_never(target):
    game = FloorGame(target, CHARIOT)
    game.play()
    robot = game.robot_on("i0")
    messages = Order(robot, 1, DRIVE + 1, NORTH).messages()
    other = Order(robot, 2, ARRIVE + 3, NORTH).messages()
    foreign = Order(robot + 1, 2, ARRIVE + 3, NORTH).messages()
    for sent in (messages, messages, messages, other[:1] + other[2:], other[:1] + foreign[1:]):
        game.session.messenger.exchange(game.hall.tower, Exchange(robot, sent))
        game.hall.timeline.sleep(1.5)
    assert math.dist(game.hall.bodies[robot].pose[:2], spot("i1")) < 0.03


def test_an_unknown_obstacle_is_reported_and_driven_round(target):
    game = FloorGame(target, CHARIOT)
    game.hall.toggle_obstacle(AT["i2"])
    game.play("i0i3")
    assert game.conductor.barriers == {(AT["i1"], AT["i2"])}


def test_an_obstacle_just_beyond_the_goal_does_not_pass_for_arrival():
    game = FloorGame(Target.DIRECT, CHARIOT)
    x, y = spot("i1")
    game.hall.world.physics.add_fixed(OBSTACLE, Disc(x, y + 0.1, 0.05))
    game.start("i0i1")
    game.run_until(lambda: game.conductor.barriers)
    assert game.conductor.barriers == {(AT["i0"], AT["i1"])}
    assert math.dist(game.hall.bodies[3].pose[:2], spot("i0")) < 0.03


def test_an_obstacle_on_the_goal_leaves_no_way():
    game = FloorGame(Target.DIRECT, CHARIOT)
    game.hall.toggle_obstacle(AT["i1"])
    with pytest.raises(UserError, match=r"no way for robot 3 \(red chariot\)"):
        game.play("i0i1")
    assert game.hall.misplaced(game.table.goals) == [3]
    game.hall.toggle_obstacle(AT["i1"])
    game.conductor.forget_barriers()
    game.play()


def test_a_lifted_robot_is_lost_until_the_operator_says_where_it_stands(target):
    game = FloorGame(target, CHARIOT)
    game.start("i0i3")
    body = game.hall.bodies[3]
    game.run_until(lambda: body.travelled > 0.4)
    body.lift()
    game.run_until(lambda: game.conductor.is_stuck)
    assert "robot 3 (red chariot) is lost" in game.table.troubles()[0].message
    assert body.wheels == (0, 0)
    with pytest.raises(UserError, match="not ready"):
        game.table.move("d9d8")
    with pytest.raises(UserError, match=r"red general.* stands on e0"):
        game.table.place(3, Stance(AT["e0"], NORTH))
    stance = Stance(AT["h3"], Heading.WEST)
    game.hall.put_down(3, stance)
    game.table.place(3, stance)
    game.play()


@pytest.mark.parametrize("is_driving", [False, True])
def test_a_restarted_robot_is_placed_again_unless_it_was_on_its_way(is_driving):
    game = FloorGame(Target.DIRECT, CHARIOT)
    game.start("i0i2")
    body = game.hall.bodies[3]
    game.run_until(lambda: body.travelled >= 0.1 * is_driving)
    body.brick.switch_off()
    body.brick.switch_on()
    body.brick.press_run()
    game.hall.timeline.sleep(0.5)
    game.run_until(lambda: game.conductor.is_stuck or game.conductor.is_settled)
    assert game.conductor.lost == ({3} if is_driving else set())
    assert game.hall.misplaced(game.table.goals) == ([3] if is_driving else [])


def test_a_silent_robot_and_an_unplugged_tower_are_named_until_they_are_back():
    game = FloorGame(Target.DIRECT, CHARIOT)
    game.play()
    brick = game.hall.bodies[2].brick
    brick.switch_off()
    game.run_until(game.session.troubles)
    assert game.session.troubles()[0].message == "no answer from robot 2 (red general)"
    brick.switch_on()
    brick.press_run()
    game.run_until(lambda: not game.session.troubles())
    game.start("e0e1")
    game.hall.wire.unplug()
    game.run_until(game.session.troubles)
    assert "unplugged" in game.session.troubles()[0].message
    game.hall.wire.plug_in()
    game.play()


def test_a_second_tower_is_used_where_the_first_does_not_reach():
    game = FloorGame(Target.DIRECT, CHARIOT)
    far = Tower(VirtualTower(game.hall.air, "far", position=lambda: (50, 0)), game.hall.timeline)
    game.session.messenger = Messenger([far, game.hall.tower])
    game.play("e0e1")
    assert game.hall.air.collisions == 0


def test_bricks_stay_awake_while_the_players_think():
    game = FloorGame(Target.DIRECT, "3k5/9/9/9/9/9/9/9/9/4K4 w")
    game.run_until(lambda: game.hall.timeline.now() > 16 * 60, seconds=1000)
    game.play("e0e1")


def test_the_report_reads_the_bodies():
    game = FloorGame(Target.DIRECT, CHARIOT)
    game.start("i0i2")
    game.hall.put_down(2, Stance(AT["i1"], NORTH))
    game.run_until(lambda: game.conductor.is_settled)
    assert game.hall.collisions >= 1
    assert game.hall.misplaced(game.table.goals) == [2]
