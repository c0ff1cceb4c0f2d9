import json
import shutil
from dataclasses import replace

import pytest

from rcxc.diagnostics import CompileError
from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.flash import Reporter
from rcxhost.game.commands import parse_command
from rcxhost.game.rig import Rig, build_robots
from rcxhost.game.session import Session
from rcxhost.roster import load_roster
from rcxhost.sim.match import SimulatedRig
from rcxhost.stock import stock_folder
from tests.rcxhost.sim.match.rigs import Game, artifacts, roster_on
from tests.rcxhost.web.live import wait_for


def send(session, type, **fields):
    return session.send(parse_command({"type": type, **fields})).result(60)


def test_commands_go_in_and_plain_data_comes_out():
    roster, events = roster_on(bugs=1, mode="free"), []
    rig = SimulatedRig(roster, artifacts(roster))
    with Session(rig) as session:
        session.subscribe(events.append)
        send(session, "start")
        wait_for(lambda: session.snapshot()["display"]["stage"] == "play")
        send(session, "press", robot="hammer", keys={"left": True})
        wait_for(lambda: session.snapshot()["arena"]["robots"][0]["wheels"] == [-8, 8])
        for type, message in (("flash", "only between matches"), ("press", "not a player's")):
            with pytest.raises(UserError, match=message):
                send(session, type, robot="bug1")
        json.dumps([session.snapshot(), session.layout], allow_nan=False)
    assert [event.text for event in events if event.kind == "stage"] == ["get ready", "play"]
    assert session.log()[0] is events[0]
    assert rig.arena.robots["hammer"].wheels == (0, 0)


def test_a_changed_robot_is_flashed_for_the_next_match(tmp_path):
    folder = shutil.copytree(stock_folder(), tmp_path / "robots")
    roster = load_roster(folder / "game.toml").choose(Target.DIRECT)
    roster = replace(roster, robots=roster.robots[:1])
    hammer = folder / "hammer.py"
    source = hammer.read_text(encoding="utf-8")
    rig = SimulatedRig(roster, build_robots(roster))
    with Session(rig) as session:
        assert session.rebuild() == []
        hammer.write_text(source.replace("hammer.brake()", "hammer.brak()"), encoding="utf-8")
        with pytest.raises(CompileError, match="brak"):
            session.rebuild()
        hammer.write_text(source.replace("Move.STOP, 100)", "Move.STOP, 45)"), encoding="utf-8")
        assert session.rebuild() == ["hammer"]
        send(session, "steer", robot="hammer", keys={"left": True})
        wait_for(lambda: session.snapshot()["arena"]["robots"][0]["wheels"] == [-4, 4])


def test_a_spare_can_be_flashed_while_another_robots_program_is_broken(tmp_path):
    roster = roster_on(bugs=1)
    hammer, bug = roster.robots
    (tmp_path / "bug.py").write_text("def (", encoding="utf-8")
    broken = replace(roster, robots=(hammer, replace(bug, program=tmp_path / "bug.py")))
    with Session(SimulatedRig(broken, artifacts(roster))) as session:
        send(session, "flash", robot="hammer")
    assert any("holds hammer" in event.text for event in session.log())


def test_a_real_spare_is_flashed_only_with_the_other_robots_off():
    game = Game(roster_on(bugs=1))
    rig, bricks, bug = Rig(game.rig.runner), game.rig.table.bricks, game.game.roster.robot("bug1")
    game.run(1)
    bricks["bug1"].install("lego")
    with pytest.raises(UserError, match="still on: hammer"):
        rig.flash(bug, game.rig.artifacts["bug1"], Reporter())
    bricks["hammer"].switch_off()
    assert "holds bug1" in rig.flash(bug, game.rig.artifacts["bug1"], Reporter())
    for name in bricks:
        game.rig.table.start(name)
    game.start()
    assert game.unsynchronised == []
