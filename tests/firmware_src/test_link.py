import pytest

from rcx import codes
from rcx.codes import Move, Phase
from rcxc.errors import UserError
from rcxhost.live.protocol.reports import read_report
from tests.firmware_src.robots import GameRobot, image, playing

both = pytest.mark.parametrize("name", ["hammer", "bug"])


@both
def test_a_robot_says_that_it_has_restarted_until_that_is_acknowledged(name, target):
    robot = GameRobot(name, target)
    first, second = robot.ask(), robot.ask()
    assert first == second
    assert (first.number, first.restarted, first.phase) == (robot.number, True, Phase.ALONE)
    robot.tell(codes.first_code(robot.number) + codes.ACKNOWLEDGE)
    assert robot.ask() == first._replace(restarted=False)


@both
def test_it_stands_still_within_three_seconds_of_silence(name, target):
    robot = playing(name, target)
    robot.send_message(codes.first_code(robot.number) + Move.FORWARD)
    robot.advance(2.4)
    assert robot.move == Move.FORWARD
    robot.advance(0.6)
    assert robot.move == Move.STOP
    assert robot.ask().phase is Phase.HOLD


def test_a_packet_that_comes_as_the_silence_runs_out_does_not_leave_it_half_stopped():
    robot = playing("hammer", "direct")
    for late in range(0, 120, 6):
        robot.set_phase(Phase.PLAY)
        robot.send_message(codes.first_code(robot.number) + Move.FORWARD)
        robot.send_message(codes.OPERATOR, at=robot.now + (codes.SILENCE + late) / 1000)
        robot.advance(3)
        robot.set_phase(Phase.HOLD)
        assert (robot.move, robot.ask().phase) == (Move.STOP, Phase.HOLD)
        robot.order(Move.STOP)


def test_a_reset_begins_another_life_that_is_told_from_a_restart(target):
    robot = GameRobot("hammer", target)
    robot.set_phase(Phase.HOLD)
    first = robot.ask()
    robot.set_phase(Phase.RESET)
    second = robot.ask()
    assert (first.by_reset, second.by_reset, second.restarted) == (False, True, True)
    assert first.life != second.life


def test_it_neither_obeys_nor_answers_for_other_robots(target):
    hammer = playing("hammer", target, NUMBER=5)
    for code in (
        *range(codes.first_code(4), codes.first_code(5)),
        *range(codes.first_code(6), codes.PHASE),
        255,
    ):
        hammer.send_message(code)
        hammer.advance(0.1)
        assert hammer.move == Move.STOP
    assert not hammer.packets
    assert hammer.ask().number == 5


@both
@pytest.mark.needs("javac")
def test_the_same_source_speaks_the_classic_protocol(name):
    robot = GameRobot(name, "lejos", CLASSIC=True)
    orders = [Move.BACK if number == robot.number else Move.FORWARD for number in (1, 2, 3, 4)]
    for main in (codes.PHASE + Phase.PLAY, codes.first_code(robot.number) + codes.REQUEST):
        robot.send_packet(bytes([0x05, main, *orders]))
        robot.advance(0.2)
    assert robot.move == Move.BACK
    assert [read_report(body)[:2] for body in robot.packets] == [(robot.number, Phase.PLAY)]


def test_a_number_that_the_protocol_lacks_is_a_build_error():
    with pytest.raises(UserError, match="no such robot number"):
        image("bug", "direct", NUMBER=9)


def test_every_code_fits_a_byte():
    assert codes.STUN + codes.LONGEST_STUN <= 255
