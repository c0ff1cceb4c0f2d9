"""Rules of a few lines get the protocol, the stages and the views, with no code of the bundled games."""

from rcx.codes import Move
from rcxhost.link.towers import Tower
from rcxhost.live.commands import Control
from rcxhost.live.director import Director
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.rig import Rig
from rcxhost.live.session import Session
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from tests.rcxhost.games.hammer.sim.rigs import artifacts, roster_on

SHIELD, CLOSED, OPEN = 1, 50, 1023  # The index of its port, and its raw readings.


class FirstToThree(Director):
    def __init__(self, roster):
        super().__init__(roster, [Proxy(robot) for robot in roster.robots], steered=[])
        self.hits = 0

    def _enter(self, stage):
        if stage is Stage.GET_READY:
            self.hits = 0

    def _advance(self, seconds):
        return self.hits >= 3

    def _count_hits(self, proxy, counter, hits, since):
        self.hits += hits

    def _order(self, proxy):
        return Move.STOP

    def _result(self):
        return f"{self.hits} hits"


def test_a_match_from_start_to_result_over_a_lossy_link():
    roster, timeline = roster_on(hammers=0, bugs=1), Timeline(1)
    air = Air(timeline, loss=0.3)
    brick = Brick(air)
    brick.load(artifacts(roster)["bug1"])
    brick.press_run()
    rig = Rig(FirstToThree(roster), [Tower(VirtualTower(air), timeline, name="tower")])

    def run(seconds):
        end = timeline.now() + seconds
        while timeline.now() < end:
            rig.step()

    rig.apply(Control(type="start"))
    for _ in range(3):
        run(7)
        assert rig.game.stage is Stage.PLAY
        brick.sensors[SHIELD].set(CLOSED)
        run(0.3)
        brick.sensors[SHIELD].set(OPEN)
    run(7)
    session = Session(rig)
    assert [event.text for event in session.log() if event.kind == "stage"][-1] == "3 hits"
    assert session.snapshot()["display"]["stage"] == "final"
    assert session.snapshot()["operator"]["robots"][0]["phase"] == "hold"
