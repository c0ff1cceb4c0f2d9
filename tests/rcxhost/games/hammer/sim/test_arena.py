import json
import math
import os
import statistics
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from rcxhost.dacta import ControlBox
from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.games.hammer.sim.bodies import Deed
from rcxhost.sim import Timeline
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.world import Kind, Pose, bundled_world
from rcxhost.sim.world.light import Lighting
from tests.rcxhost.sim.world.remote import Remote

LIGHT, ROTATION = 3, 4
FIELD, KODU = bundled_world("field"), bundled_world("kodu")
WIDTH, BORDER = FIELD.floor.width, FIELD.floor.border


class Field:
    def __init__(self, seed=0, **settings):
        self.timeline = Timeline(seed)
        self.box = VirtualBox(self.timeline)
        self.arena = Arena(self.timeline, seed, self.box, **settings)
        self.sleep = self.timeline.sleep
        self.happenings = []
        self.arena.observers.append(self.happenings.append)

    def add(self, kind, pose=None, **settings):
        remote = Remote(self.timeline)
        name = f"{kind}{len(self.arena.robots)}"
        body = getattr(self.arena, f"add_{kind}")(name, remote.brick, **settings)
        if pose:
            body.place(Pose(*pose))
        return body, remote

    def seen(self, kind):
        return [happening for happening in self.happenings if happening.kind is kind]


def swing(field, remote):
    for level in (8, -8):
        remote.motors("B", level)
        field.sleep(0.3)


def scrum(seed):
    field = Field(seed)
    for kind in ("hammer", "bug", "bug", "bug"):
        body, remote = field.add(kind)
        x, y, _ = body.pose
        body.place(Pose(x, y, math.atan2(0.8 - y, 1 - x)))
        remote.motors("AC", 8)
    field.sleep(10)
    assert any(bump.detail.startswith("bug") for bump in field.seen(Kind.BUMP))
    return repr((field.happenings, [body.pose for body in field.arena.robots.values()]))


@pytest.mark.parametrize(
    ("kind", "level", "speed"), [("bug", 8, 0.25), ("bug", 1, 0.08), ("hammer", -8, 0.35)]
)
def test_speeds(kind, level, speed):
    field = Field()
    body, remote = field.add(kind, (1, 0.8, 0))
    remote.motors("AC", level)
    field.sleep(1)
    assert body.speed == pytest.approx(speed, rel=0.06)
    assert body.wheels == (level, level)
    assert (body.pose.x - 1) * level > 0
    remote.motors("AC", 0)
    field.sleep(0.3)
    assert body.speed == 0
    assert body.travelled == pytest.approx(abs(body.pose.x - 1), rel=0.01)


def test_motor_a_alone_turns_a_robot_to_the_right():
    field = Field()
    bug, remote = field.add("bug", (1, 0.8, 0))
    remote.motors("C", 0)
    remote.motors("A", 8)
    field.sleep(0.5)
    assert -1.2 < bug.pose.heading < -0.5


def test_a_still_field_costs_no_steps():
    field = Field()
    field.add("bug")
    field.sleep(1)
    events = []
    field.timeline.run_until(100, lambda: events.append(1))
    assert len(events) < 50  # The brick measures its battery now and then.


@pytest.mark.parametrize("fresh", [False, True])
def test_a_wall_sags_used_batteries_and_makes_fresh_ones_slip(fresh):
    field = Field()
    bug, remote = field.add("bug", (1.5, 0.8, 0), fresh_batteries=fresh)
    remote.motors("AC", 8)
    field.sleep(1.2)
    driving = bug.millivolts
    field.sleep(2)
    assert bug.stalled
    assert bug.slipping == fresh
    assert bug.pose.x == pytest.approx(WIDTH - bug.chassis.radius, abs=0.003)
    assert (driving - bug.millivolts < 50) if fresh else (driving - bug.millivolts > 700)


def test_a_bug_with_fresh_batteries_pushes_another_about():
    field = Field()
    _, remote = field.add("bug", (0.6, 0.8, 0), fresh_batteries=True)
    other, _ = field.add("bug", (0.9, 0.8, 0))
    remote.motors("AC", 8)
    field.sleep(2)
    remote.motors("AC", 0)
    field.sleep(2)
    assert other.pose.x > 1
    assert other.speed == 0


@pytest.mark.parametrize(("lux", "white", "black"), [(0, 699, 795), (250, 686, 760), (4000, 671, 721)])
def test_light_readings_are_noisy_and_follow_the_room(lux, white, black):
    field = Field(plan=replace(FIELD, lighting=Lighting.of_room(lux)))
    bug, remote = field.add("bug")
    remote.set_type(1, LIGHT)
    for sensor_x, expected in ((0.4, white), (BORDER, (white + black) / 2), (BORDER - 0.01, black)):
        bug.place(Pose(sensor_x + 0.07, 0.5, math.pi))
        readings = [remote.raw(1) for _ in range(20)]
        assert statistics.mean(readings) == pytest.approx(expected, abs=3)
        assert len(set(readings)) > 1


def test_kodus_patches_can_be_told_apart():
    field = Field(plan=KODU)
    bug, remote = field.add("bug")
    remote.set_type(3, LIGHT)
    for patch, raw in zip(KODU.floor.marks, (705, 723, 741), strict=True):
        bug.place(Pose(patch.area.x, patch.area.y, 0))
        assert all(abs(remote.raw(3) - raw) < 7 for _ in range(20))


def test_the_moment_of_crossing_onto_black_is_exact():
    field = Field()
    bug, remote = field.add("bug", (1.5, 0.8, 0.5))
    remote.motors("AC", 8)
    while not any(bug.on_black):
        field.sleep(0.0005)
    crossed = field.timeline.now()
    field.sleep(0.5)
    assert [dark.detail for dark in field.seen(Deed.DARK)] == ["right", "left"]
    assert field.seen(Deed.DARK)[0].time == pytest.approx(crossed, abs=0.001)


@pytest.mark.parametrize(("x", "hits"), [(0.8, 2), (0.9, 0)])
def test_the_hammer_closes_a_shield_briefly_within_its_reach(x, hits):
    field = Field()
    _, remote = field.add("hammer", (0.5, 0.8, 0))
    bug, _ = field.add("bug", (x, 0.8, 0))
    swing(field, remote)
    remote.motors("B", 8)
    assert field.timeline.run_until(field.timeline.now() + 0.3, lambda: bug.shield_closed) == bool(hits)
    field.sleep(0.25)
    assert not bug.shield_closed
    assert [(hit.robot, hit.detail) for hit in field.seen(Deed.SHIELD)] == [("bug1", "hammer0")] * hits
    assert len(field.seen(Deed.STRIKE)) == 2


def test_a_stuck_shield_stays_closed_through_a_hit():
    field = Field()
    bug, remote = field.add("bug")
    bug.stuck_shield = True
    bug.hit_shield()
    field.sleep(1)
    assert remote.raw(2) < 200
    bug.stuck_shield = False
    field.sleep(0.01)
    assert remote.raw(2) == 1023
    assert len(field.seen(Deed.SHIELD)) == 1


@pytest.mark.parametrize("missed", [0, 0.3])
def test_the_rotation_sensor_follows_the_arm_unless_it_misses_counts(missed):
    field = Field()
    hammer, remote = field.add("hammer")
    hammer.missed_counts = missed
    remote.set_type(1, ROTATION)
    counts = []
    for level in (8, -8) * 5:
        remote.motors("B", level)
        field.sleep(0.3)
        counts.append(remote.value(1))
    assert (counts == [5, 0] * 5) == (missed == 0)


@pytest.mark.parametrize("number", range(1, 9))
def test_each_target_can_be_hit_from_the_white_and_shows_its_lamp(number):
    field = Field(targets=8)
    box = ControlBox(field.box.open, field.timeline)
    box.connect()
    field.timeline.every(0.05, box.poll)
    box.light_only({number})
    _, x, y, _ = field.arena.targets[number - 1]
    away = math.atan2(0.8 - y, 1 - x)
    _, remote = field.add("hammer", (x + 0.3 * math.cos(away), y + 0.3 * math.sin(away), away + math.pi))
    swing(field, remote)
    assert [str(event) for event in box.take_events()[1:]] == [
        f"input {number} {w}" for w in ("pressed", "released")
    ]
    assert [target["number"] for target in field.arena.snapshot()["targets"] if target["lit"]] == [number]


def test_bumpers_close_on_contact_and_open_when_the_robot_is_lifted():
    field = Field()
    hammer, remote = field.add("hammer", (1.7, 0.8, 0))
    remote.motors("AC", 8)
    field.sleep(1)
    assert remote.raw(2) < 200
    assert [bump.detail for bump in field.seen(Kind.BUMP)] == ["wall"]
    hammer.lift()
    lifted_at = hammer.pose
    field.sleep(1)
    assert (remote.raw(2), hammer.pose) == (1023, lifted_at)
    field.arena.send_home()
    field.sleep(0.5)
    assert 0.1 < math.dist(hammer.pose[:2], hammer.home[:2]) < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_eight_robots_start_apart_on_white_and_can_be_drawn(seed):
    field = Field(seed)
    bodies = [field.add(kind)[0] for kind in ("hammer",) * 7 + ("bug",)]
    assert bodies[-1].on_black == (False, False)
    for one, other in combinations(bodies, 2):
        assert math.dist(one.pose[:2], other.pose[:2]) > one.chassis.radius + other.chassis.radius
    for data in (field.arena.layout(), field.arena.snapshot()):
        assert json.loads(json.dumps(data)) == data


def test_a_seed_fixes_the_run_in_any_process():
    script = "from tests.rcxhost.games.hammer.sim.test_arena import scrum; print(scrum(5))"
    other = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[5],
        env=os.environ | {"PYTHONHASHSEED": "77"},
        text=True,
    )
    assert other.strip() == scrum(5) != scrum(6)
