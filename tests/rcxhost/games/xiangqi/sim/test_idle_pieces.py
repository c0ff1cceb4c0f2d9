from collections import Counter

import pytest

from rcxc.targets import Target
from rcxhost.sim.brick.vm.idling import Idler
from tests.rcxhost.games.xiangqi.sim.floor_game import FloorGame


@pytest.mark.needs("javac")
def test_a_lejos_piece_that_only_overhears_orders_is_mostly_skipped(monkeypatch):
    skipped, wake = Counter(), Idler.wake

    def counting_wake(idler, moment):
        machine = idler._machine
        before = machine.bytecodes
        wake(idler, moment)
        skipped[machine] += machine.bytecodes - before

    monkeypatch.setattr(Idler, "wake", counting_wake)
    FloorGame(Target.LEJOS, "3k5/9/9/9/9/9/9/9/4R4/1NB1K4 w", loss=0.1).play("b0c2 d9d8 e1e5")
    assert max(count / machine.bytecodes for machine, count in skipped.items() if count) > 0.8
