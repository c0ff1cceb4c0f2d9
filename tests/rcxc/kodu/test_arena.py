"""The sample program does its job with a body, on the simulated floor."""

import pytest

from rcxc.build import build
from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.sim import Air, Brick, Timeline
from rcxhost.sim.brick.happenings import MotorChanged
from rcxhost.sim.world import bundled_world
from rcxhost.sim.world.fitting import BUG
from tests.rcxc.kodu.programs import SAMPLE, saved

GRIPPER = 1
SENSOR_REACH = 0.085  # From the body's centre.


def gripper_log(artifact, seed, seconds=600):
    """When and where the gripper first closed and first opened."""
    timeline = Timeline(seed)
    arena = Arena(timeline, seed, plan=bundled_world("kodu"))
    brick = Brick(Air(timeline), uptime=seed * 1.237)
    bug = arena.add_bug("kodu", brick, chassis=BUG)
    log = {}

    def note(happening):
        if isinstance(happening, MotorChanged) and happening.motor == GRIPPER and happening.state.percent:
            patch = arena.floor.mark_at(*bug.pose[:2], margin=SENSOR_REACH)
            log.setdefault(
                "grab" if happening.state.percent > 0 else "drop", (happening.time, patch and patch.name)
            )

    brick.watch(note)
    brick.load(artifact)
    brick.press_run()
    timeline.run_until(seconds, lambda: "drop" in log)
    assert brick.fault is None
    return log


@pytest.fixture(scope="module")
def sample(tmp_path_factory, target):
    return build(saved(tmp_path_factory.mktemp("sample"), SAMPLE), target)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_sample_carries_the_apple_to_the_tree(sample, seed):
    log = gripper_log(sample, seed)
    assert [(deed, place) for deed, (_, place) in log.items()] == [("grab", "apple"), ("drop", "tree")]
