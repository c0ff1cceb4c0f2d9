"""A simulated game with its page, and ways to wait for it and to reach into it."""

import time
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path

import pytest

from rcxhost.games.hammer.commands import parse_command
from rcxhost.games.hammer.page.site import HammerSite
from rcxhost.games.hammer.sim import SimulatedRig
from rcxhost.live.session import Session
from rcxhost.sim.world import Pose
from rcxhost.web.server import Access, Server
from tests.rcxhost.games.hammer.sim.rigs import artifacts, roster_on

PATIENCE = 60
RELEASE_1_SCORES = Path(__file__).parents[4] / "release1" / "scores.sqlite"


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class LiveGame:
    def __init__(self, stack, roster, images, scores_path, access, speed):
        self.close = stack.close
        self.rig = SimulatedRig(roster, images, seed=1)
        self.rig.timeline.speed = speed
        self.scores_path = scores_path
        self.session = stack.enter_context(Session(self.rig))
        self.site = HammerSite(self.session, scores_path, print)
        self.server = stack.enter_context(Server(self.site, access, 0))

    @property
    def display(self):
        return self.session.snapshot()["display"]

    def send(self, type, **fields):
        self.session.send(parse_command({"type": type, **fields})).result(PATIENCE)

    def reach(self, stage):
        wait_for(lambda: self.display["stage"] == stage)

    def play(self):
        self.send("force_start")
        self.reach("play")

    def call(self, action):
        """Runs it on the game's thread."""
        done = Future()
        self.rig.timeline.post(lambda: done.set_result(action()))
        return done.result(PATIENCE)

    def keys(self, name):
        return next(r["keys"] for r in self.session.snapshot()["operator"]["robots"] if r["name"] == name)

    def wheels(self, name):
        return self.rig.arena.robots[name].wheels

    def hit(self, target=None):
        """As the control box would report it; by default the lit one."""
        game = self.rig.game
        self.call(lambda: game.press_target(target or min(game.lamps), game.now))

    def hide_arena(self):
        """Pages then show what they do on bricks, which is much cheaper to draw."""
        self.session.layout, self.rig.scene = None, lambda: None
        wait_for(lambda: self.session.snapshot()["arena"] is None)
        return self

    def finish(self, **scores):
        """Plays a match that ends with these players' scores."""
        self.play()
        players = self.rig.game.match.players
        self.call(lambda: [setattr(players[name], "score", score) for name, score in scores.items()])
        self.send("force_end")

    def face_lit_target(self):
        def place():
            target = self.rig.arena.targets[min(self.rig.game.lamps) - 1]
            side = 1 if target.x < 1 else -1
            lift = 0.06 if target.y < 1 else -0.06
            pose = Pose(target.x + side * 0.24, target.y + lift, 3.1416 if side == 1 else 0.0)
            self.rig.arena.robots["hammer"].place(pose)

        self.call(place)


@pytest.fixture
def start_game(tmp_path, monkeypatch):
    """Ask for it ahead of `open_page`, so that pages close before their server."""
    monkeypatch.setattr("rcxhost.live.protocol.flow.GET_READY_SECONDS", 0.5)
    with ExitStack() as stack:

        def start(roster=None, images=None, access=None, speed=2.0, **settings):
            roster = roster or roster_on(**{"bugs": 1} | settings)
            path = tmp_path / "scores.sqlite"
            return LiveGame(stack, roster, images or artifacts(roster), path, access or Access(), speed)

        yield start
