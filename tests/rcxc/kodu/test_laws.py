"""Kodu's laws, tiles and body, on built images."""

import itertools

import pytest

from rcx import Port
from rcxc.build import Request, build_all
from rcxc.errors import UserError
from rcxc.kodu import DEFAULT_READINGS
from rcxhost.sim.brick.happenings import MotorChanged, Printed
from rcxhost.sim.world import bundled_world
from rcxhost.testing import Robot
from tests.rcxc.kodu.programs import saved

KODU = bundled_world("kodu")
PATCHES = {mark.name: round(KODU.lighting.reading(mark.paint.darkness)) for mark in KODU.floor.marks}
APPLE, TREE, ROCK = PATCHES.values()
WHITE, BLACK = 686, 760
GRIP_SECONDS = 0.5


PROGRAMS = {}


def rules(text, **defines):
    """Gives a test its program. They are built together, so that javac runs once."""

    def note(test):
        PROGRAMS[test.__name__] = text, defines
        return test

    return note


@pytest.fixture(scope="module")
def artifacts(tmp_path_factory, target):
    folder = tmp_path_factory.mktemp("laws")
    requests = [
        Request(saved(folder, text, f"law{number}.kodu"), target, defines)
        for number, (text, defines) in enumerate(PROGRAMS.values())
    ]
    return dict(zip(PROGRAMS, build_all(requests), strict=True))


@pytest.fixture
def robot(artifacts, request):
    robot = Robot(artifacts[request.function.__name__])
    stand_on(robot, WHITE, WHITE, seconds=0)
    return robot


def stand_on(robot, left, right, seconds=1.2):
    robot.set_sensor(Port.S1, left)
    robot.set_sensor(Port.S3, right)
    robot.advance(seconds)


def wheels(robot):
    """Each wheel's direction."""
    return tuple(
        (percent > 0) - (percent < 0) for percent in (robot.motor(p).percent for p in (Port.A, Port.C))
    )


def printed_next(robot, seconds=0.8):
    before = len(robot.printed)
    robot.advance(seconds)
    return set(robot.printed[before:])


def times_of(robot, value):
    return [h.time for h in robot.happenings if isinstance(h, Printed) and h.value == value]


def changes_of(robot, motor):
    return [
        (h.time, h.state.percent)
        for h in robot.happenings
        if isinstance(h, MotorChanged) and h.motor == motor
    ]


@rules("""PAGE 1
    WHEN scored 0 DO score 100
    WHEN scored 0 DO set_score 5
    WHEN scored 0 DO score 3 points
    WHEN scored 0 DO subtract 2 points
    WHEN scored 6 points DO say 2 once
    WHEN DO say 1 once
    WHEN scored above 5 DO say 3 once
    WHEN scored below 7 DO say score once
    WHEN scored above 6 DO say 90
    WHEN not scored below 7 DO say 91
    WHEN scored 100 DO say 92""")
def test_conditions_come_first_and_scores_run_in_order(robot):
    robot.advance(3)
    assert robot.printed == [1, 6, 2, 3]


@rules("""PAGE 2
    WHEN DO say 2 once
    WHEN timer 1 second DO switch_to_page 1
    PAGE 1
    WHEN DO say 1
    WHEN DO switch_to_page 2
    WHEN DO switch_to_page 3
    WHEN DO say 90
    PAGE 3
    WHEN DO say 91""")
def test_a_switch_cuts_off_later_actions_and_once_is_for_each_entry(robot):
    robot.run_until(lambda: len(robot.printed) == 6, timeout=5)
    assert robot.printed == [1, 2, 1, 2, 1, 2]


@rules("""PAGE 1
    WHEN bump DO
    : WHEN DO say 1
    : WHEN see apple DO
    :: WHEN DO say 2
    : WHEN not see apple DO say 3
    WHEN not bump DO say 4""")
def test_an_indented_rule_runs_only_while_its_parents_hold(robot):
    assert printed_next(robot) == {4}
    robot.press(Port.S2)
    robot.advance(0.6)
    assert printed_next(robot) == {1, 3}
    stand_on(robot, APPLE, WHITE)
    assert printed_next(robot) == {1, 2}
    robot.release(Port.S2)
    robot.advance(0.8)
    assert printed_next(robot) == {4}


@rules("""PAGE 1
    WHEN bump DO turn left slowly
    WHEN bump DO turn right
    WHEN see apple DO turn right
    WHEN not see rock DO move forward quickly""")
def test_the_lower_rule_wins_the_wheels_and_they_stop_when_no_rule_wants_them(robot):
    robot.advance(1)
    assert (wheels(robot), robot.motor(Port.A).percent) == ((1, 1), 100)
    robot.press(Port.S2)
    robot.advance(1)
    assert wheels(robot) == (-1, 1)
    assert robot.motor(Port.C).percent < 40
    assert all(percent >= 0 for _, percent in changes_of(robot, 2))
    robot.release(Port.S2)
    stand_on(robot, APPLE, APPLE)
    assert wheels(robot) == (1, -1)
    stand_on(robot, ROCK, WHITE)
    assert wheels(robot) == (0, 0)


@pytest.mark.hours
@rules("""PAGE 1
    WHEN timer 1.5 seconds DO switch_to_page 2
    PAGE 2
    WHEN DO say 0 once
    WHEN timer 1 second DO say 1
    WHEN bump DO
    : WHEN timer 5 seconds DO say 5
    WHEN timer 310 seconds DO say 310""")
def test_timers_repeat_from_entering_the_page_without_drift(robot):
    robot.press(Port.S2, at=8, seconds=5)
    robot.advance(342)  # The brick's clock wraps on the way.
    (entered,) = times_of(robot, 0)
    assert entered == pytest.approx(1.75, abs=0.25)
    assert times_of(robot, 1)[:339] == pytest.approx([entered + n for n in range(1, 340)], abs=0.35)
    assert times_of(robot, 5) == pytest.approx([entered + 10], abs=0.35)
    assert times_of(robot, 310) == pytest.approx([entered + 310], abs=1.35)


@rules("""PAGE 1
    WHEN timer 0.5 seconds DO say 1
    WHEN timer 1 second DO say 2
    WHEN timer 0.5 seconds DO say 3
    WHEN timer 2 seconds DO switch_to_page 1""")
def test_timers_that_fall_due_together_ring_in_the_same_frame(robot):
    robot.run_until(lambda: len(robot.printed) >= 200)
    assert robot.printed[:200] == [1, 3, 1, 2, 3] * 40


@rules("""PAGE 1
    WHEN DO score 1
    WHEN timer 1 second DO switch_to_page 2
    PAGE 2
    WHEN timer 2 seconds DO say score
    : WHEN DO switch_to_page 1""")
def test_frames_and_pages_keep_time(robot):
    robot.advance(30.5)
    assert robot.printed == list(range(10, 101, 10))


@rules("PAGE 1 WHEN DO say 10 random 3 WHEN timer 1 second random 2 seconds DO say 0")
def test_random(robot):
    robot.advance(30)
    assert set(robot.printed) == {0, 11, 12, 13}
    rings = times_of(robot, 0)
    gaps = [later - earlier for earlier, later in itertools.pairwise(rings)]
    assert 0.8 < min(gaps) < max(gaps) - 0.5 < 2.7


@rules("""PAGE 1
    WHEN DO move forward
    WHEN timer 1 second DO grab
    WHEN got DO say 1 once
    WHEN not got DO say 0
    WHEN bump DO drop
    : WHEN DO switch_to_page 2
    PAGE 2
    WHEN not got DO say 2 once""")
def test_moves_and_switches_wait_for_the_gripper_but_other_rules_go_on(robot):
    robot.press(Port.S2, at=2.6)
    robot.advance(5)
    (closing, closed), (opening, opened) = (
        (begin, end)
        for (begin, percent), (end, _) in zip(changes_of(robot, 1), changes_of(robot, 1)[1:], strict=False)
        if percent == 100 or percent == -100
    )
    assert closed - closing == pytest.approx(GRIP_SECONDS, abs=0.1)
    assert any(closing < time < closed for time in times_of(robot, 0))
    assert closed < times_of(robot, 1)[0] < opening < opened < times_of(robot, 2)[0]
    for begin, end in (closing, closed), (opening, opened):
        assert [percent for time, percent in changes_of(robot, 0) if time < end][-1] == 0
        assert not any(percent for time, percent in changes_of(robot, 0) if begin < time < end)
    assert any(percent for time, percent in changes_of(robot, 0) if closed < time < opening)


@rules("""PAGE 1
    WHEN bump apple DO grab it
    WHEN see apple DO drop
    WHEN bump DO drop tree
    WHEN got apple DO say 1
    WHEN got tree DO say 2
    WHEN not got DO say 3""")
def test_got_remembers_the_thing_and_the_lower_rule_wins_the_gripper(robot):
    stand_on(robot, APPLE, APPLE, seconds=2)
    assert printed_next(robot, 2) == {1}
    stand_on(robot, WHITE, APPLE, seconds=2)
    assert printed_next(robot) == {3}


@rules("""PAGE 1
    WHEN DO say "Hello" once
    WHEN DO play buzz once
    WHEN DO play click once
    WHEN bump DO play 440
    WHEN bump DO play whoop
    WHEN DO move forward""")
def test_moving_sounds_and_speech_go_on_side_by_side(robot):
    assert robot.run_until(lambda: wheels(robot) == (1, 1), timeout=1)
    assert len(robot.tones) < len("Hello")
    robot.advance(3)
    assert (robot.sounds, len(robot.tones), robot.printed) == ([4, 0], len("Hello"), [])
    robot.press(Port.S2)
    robot.advance(3)
    assert robot.sounds == [4, 0]
    assert 3 <= sum(tone.hertz == 440 for tone in robot.tones) <= 8


@rules("""PAGE 1
    WHEN see apple DO say 1 WHEN see tree DO say 2 WHEN see rock DO say 3
    WHEN bump apple DO say 11 WHEN bump tree DO say 12 WHEN bump DO say 20 WHEN not see DO say 0""")
def test_what_the_sensors_mean(robot):
    robot.set_sensor(Port.S1, APPLE)
    assert printed_next(robot, 1.5) == {1}
    for left, right, expected in [
        (APPLE, APPLE, {1, 11}),
        (ROCK, TREE, {2, 3}),
        (TREE - 4, TREE + 4, {2, 12}),
        (BLACK, WHITE, {0}),
    ]:
        stand_on(robot, left, right)
        assert printed_next(robot) == expected
    # Crossing an edge reads like the apple for a moment, and a tap is shorter than a frame.
    stand_on(robot, APPLE, APPLE, seconds=0.05)
    stand_on(robot, BLACK, BLACK, seconds=0)
    robot.press(Port.S2, seconds=0.03)
    assert printed_next(robot) == {0, 20}


@rules("PAGE 1 WHEN see apple DO move toward WHEN see rock DO move away")
def test_toward_and_away(robot):
    for left, right, expected in [
        (APPLE, WHITE, (0, 1)),
        (WHITE, APPLE, (1, 0)),
        (APPLE, APPLE, (0, 0)),
        (ROCK, WHITE, (1, -1)),
        (WHITE, ROCK, (-1, 1)),
        (ROCK, ROCK, (-1, -1)),
    ]:
        stand_on(robot, left, right)
        assert wheels(robot) == expected
    stand_on(robot, WHITE, WHITE)
    assert robot.run_until(lambda: wheels(robot) == (1, 1), timeout=3)
    stand_on(robot, BLACK, WHITE, seconds=0)
    assert robot.run_until(lambda: wheels(robot) == (1, -1), timeout=1)


@rules("PAGE 1 WHEN see apple DO say 1", APPLE_LOW=80, APPLE_HIGH=90)
def test_readings_can_be_set(robot):
    robot.set_sensor(Port.S1, 500)
    assert printed_next(robot, 1.5) == {1}


def test_the_default_readings_fit_the_arena():
    for name, usual in PATCHES.items():
        low, high = DEFAULT_READINGS[name]
        assert all(low <= (1023 - raw) * 25 // 156 <= high for raw in (usual - 4, usual + 4))


def test_a_fault_names_its_kodu_line(tmp_path):
    robot = Robot(saved(tmp_path, "PAGE 1\nWHEN DO say score\nWHEN DO score 20000 points\n"), "direct")
    with pytest.raises(UserError, match=r"robot.kodu:3:9: error: "):
        robot.advance(2)
