"""Random sequences of faults, blows and operator's commands, with a count of what the bodies lived."""

from collections import Counter
from functools import partial
from random import Random
from typing import NamedTuple

from rcxhost.live.commands import Control, Fault
from rcxhost.live.protocol.flow import Stage
from rcxhost.sim.brick.happenings import Sound

FAULTS = (
    "sunlight",
    "sunlight",
    "deaf",
    "deaf",
    "loss",
    "tower",
    "host",
    "switched_off",
    "twin",
    "stuck_shield",
)
BUTTONS = {
    Stage.WAITING: ("start", "force_start", "force_start"),
    Stage.GET_READY: ("force_start", "force_start", "end"),
    Stage.PLAY: ("end", "end", "end", "force_end", "pause"),
    Stage.PAUSED: ("resume", "resume", "end", "force_end"),
    Stage.GAME_OVER: ("force_end",),
    Stage.FINAL: ("start", "force_start", "force_start"),
}
WAITS = (0.0, 0.1, 0.4, 1.0, 2.0, 3.0, 6.0)


class Count(NamedTuple):
    """Of one bug in one match."""

    lived: int
    counted: int
    is_named: bool

    @property
    def is_honest(self):
        return self.is_named or self.lived == self.counted


class Mishaps:
    def __init__(self, rig):
        self.rig, self.game = rig, rig.game
        self.counts, self.script = [], []
        self._lived, self._faults = Counter(), {}
        for name in rig.stuns:
            rig.table.bricks[name].watch(partial(self._on_brick, name))
        self.game.events.listeners.append(self._on_event)

    def play(self, seed, steps):
        chance, bugs = Random(seed), list(self.rig.stuns)
        for _ in range(steps):
            deed = chance.choice(("hit", "hit", "hit", "fault", "fault", "mend", "mend", "button", "button"))
            if deed == "hit":
                self.hit(chance.choice(bugs))
            elif deed == "fault":
                self.fault(chance.choice(FAULTS), chance.choice(bugs))
            elif deed == "mend" and self._faults:
                self.fault(*chance.choice(list(self._faults)), on=False)
            elif deed == "button" and self.game.stage is Stage.GAME_OVER and chance.random() < 0.7:
                self.mend_all()
            elif deed == "button":
                self.press(chance.choice(BUTTONS[self.game.stage]))
            self.wait(chance.choice(WAITS) * chance.uniform(0.5, 1))
        return self.finish()

    def finish(self):
        self.mend_all()
        self.press("end")
        deadline = self.rig.timeline.now() + 30
        while not self.game.stage.is_between_matches:
            assert self.rig.timeline.now() < deadline, self.script
            self.rig.step()
        return self.counts

    def hit(self, bug):
        self._note("hit", bug)
        if not (body := self.rig.table.bug(bug)).stuck_shield:
            body.hit_shield()

    def fault(self, name, robot=None, on=True):
        self._note(name, robot, on)
        self.rig.cause(Fault(name=name, robot=robot, on=on))
        self._faults[name, robot] = None
        if not on:
            del self._faults[name, robot]

    def mend_all(self):
        for fault in list(self._faults):
            self.fault(*fault, on=False)

    def press(self, button):
        self._note(button)
        self.rig.apply(Control(type=button))

    def wait(self, seconds):
        end = self.rig.timeline.now() + seconds
        while self.rig.timeline.now() < end:
            self.rig.step()

    def _note(self, *deed):
        self.script.append(f"{self.rig.timeline.now():.2f} {' '.join(map(str, deed))}")

    def _on_brick(self, name, happening):
        if isinstance(happening, Sound) and self.game.stage.counts_hits:
            self._note("buzz", name)
            self._lived[name] += 1

    def _on_event(self, event):
        self._note(event.text)
        if event.data.get("stage") is Stage.GET_READY:
            self._lived.clear()
        elif event.data.get("stage") is Stage.FINAL:
            named = [proxy.name for proxy in self.game.flow.missing]
            hits = self.game.match.bug_hits
            self.counts += [Count(self._lived[name], hits[name], name in named) for name in hits]


def stun_before_the_first_report(mishaps):
    mishaps.wait(9)
    return _match_without_a_reset(mishaps, is_hit=True)


def carry_over(mishaps):
    """A match in sunlight leaves a stun unreported, and the next has none."""
    mishaps.fault("sunlight")
    mishaps.press("force_start")
    mishaps.wait(3)
    mishaps.hit("bug1")
    mishaps.wait(1)
    mishaps.press("force_end")
    return _match_without_a_reset(mishaps, is_hit=False)


def _match_without_a_reset(mishaps, is_hit):
    mishaps.fault("sunlight")
    mishaps.fault("deaf", "bug1")
    mishaps.press("force_start")
    mishaps.wait(1)
    mishaps.fault("deaf", "bug1", on=False)
    mishaps.wait(8)  # Replies that the PC cannot see collide with some of its repeats.
    if is_hit:
        mishaps.hit("bug1")
    mishaps.wait(1)
    return mishaps.finish()[-len(mishaps.rig.stuns)]
