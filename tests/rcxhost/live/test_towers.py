import pytest

from rcxhost.link.towers import Tower
from rcxhost.live.towers import REOPEN_SECONDS, TowerPool
from rcxhost.sim import Air, Timeline, VirtualTower
from rcxhost.wire import UnpluggedError


def test_a_lost_tower_is_tried_now_and_then_until_it_is_back():
    timeline = Timeline()
    wire = VirtualTower(Air(timeline))
    tower = Tower(wire, timeline, name="tower")
    pool = TowerPool([tower])
    wire.unplug()
    pool.lose(tower)
    timeline.sleep(REOPEN_SECONDS)
    assert (pool.is_ready(tower), pool.unplugged) == (False, [tower])
    with pytest.raises(UnpluggedError, match="no tower is plugged in"):
        pool.require_one()
    wire.plug_in()
    assert not pool.is_ready(tower)
    timeline.sleep(REOPEN_SECONDS)
    assert (pool.is_ready(tower), pool.require_one()) == (True, tower)
