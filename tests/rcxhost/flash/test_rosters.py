"""A roster with nobody to ask: each robot must reach a brick of its own."""

import pytest

from rcxc.errors import UserError
from rcxhost.flash import Options, Program
from rcxhost.flash.rosters import Checklist, flash_roster
from rcxhost.flash.settings import StoredSection
from rcxhost.sim import Brick
from rcxhost.sim.tower import Echo
from tests.rcxhost.link.desk import Desk
from tests.rcxhost.link.samples import lejos_image, stock_image

IMAGES = {"lego": stock_image, "lejos": lejos_image}


def flashing(desk, folder):
    programs = [Program.from_image(IMAGES[desk.brick.firmware](seed=n), f"robot{n}") for n in range(3)]
    checklist = Checklist(StoredSection(folder / "flashed.json", "roster"), [], Options(), desk.log)
    return flash_roster(desk.tower, programs, None, checklist, desk.log, Options())


@pytest.mark.parametrize("loss", [0.0, 0.3])
@pytest.mark.parametrize("firmware", IMAGES)
def test_each_robot_goes_to_the_next_brick(firmware, loss, tmp_path):
    desk = Desk(firmware, loss=loss, echo=Echo.ABSENT)
    bricks = [desk.brick, *(Brick(desk.air, firmware=firmware) for _ in range(2))]
    for brick in bricks[1:]:
        brick.switch_off()
    for index, _ in enumerate(flashing(desk, tmp_path)):
        desk.timeline.call_later(5, bricks[index].switch_off)
        desk.timeline.call_later(20, bricks[(index + 1) % 3].switch_on)
    for seed, desk.brick in enumerate(bricks):
        assert desk.holds(IMAGES[firmware](seed=seed))


@pytest.mark.parametrize("firmware", IMAGES)
def test_a_poor_link_is_not_a_change_of_bricks(firmware, tmp_path):
    for seed in range(4):
        desk = Desk(firmware, seed, loss=0.4, echo=Echo.ABSENT)
        with pytest.raises(UserError, match=r"robot1: .* not taken away"):
            list(flashing(desk, tmp_path))
        assert "has gone" not in desk.log
        assert desk.holds(IMAGES[firmware](seed=0))


def test_a_brick_that_comes_back_is_known_again(tmp_path):
    desk = Desk()
    robots = flashing(desk, tmp_path)
    next(robots)
    desk.brick.switch_off()
    desk.timeline.call_later(20, desk.brick.switch_on)
    with pytest.raises(UserError, match="not taken away"):
        next(robots)
    assert "flashed already" in desk.log
    assert desk.holds(stock_image(seed=0))
