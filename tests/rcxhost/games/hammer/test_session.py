import json
import shutil
from dataclasses import replace

import pytest

from rcxc.diagnostics import CompileError
from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.flash import Reporter
from rcxhost.games.hammer.commands import parse_command
from rcxhost.games.hammer.rig import HammerRig
from rcxhost.games.hammer.sim import SimulatedRig
from rcxhost.games.registry import load_roster
from rcxhost.live.programs import build_robots
from rcxhost.live.session import Session
from rcxhost.stock import stock_folder
from tests.rcxhost.games.hammer.page.live import wait_for
from tests.rcxhost.games.hammer.sim.rigs import Game, artifacts, roster_on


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


class Workshop:
    """A simulated hammer and bug, whose programs can be edited."""

    def __init__(self, tmp_path):
        folder = shutil.copytree(stock_folder(), tmp_path / "robots")
        roster = load_roster(folder / "game.toml").choose(Target.DIRECT)
        roster = replace(roster, robots=roster.robots[:2])
        self.bug = folder / "bug.py"
        self.source = self.bug.read_text(encoding="utf-8")
        self.rig = SimulatedRig(roster, build_robots(roster))

    def edit(self, old, new):
        """Says which line it has changed."""
        self.bug.write_text(self.source.replace(old, new, 1), encoding="utf-8")
        return self.source[: self.source.index(old)].count("\n") + 1


@pytest.fixture
def shop(tmp_path):
    return Workshop(tmp_path)


def shown(session, key, view="operator"):
    return session.snapshot()[view][key]


def flashes(session):
    return [event.data["ok"] for event in session.log() if "ok" in event.data]


def test_an_edit_waits_for_the_tower(shop):
    with Session(shop.rig) as session:
        send(session, "fault", name="tower")
        shop.edit("speaker.beep(1200", "speaker.beep(1300")
        assert session.rebuild() == ["bug1"]
        wait_for(
            lambda: (shown(session, "rebuilt"), shown(session, "rebuilt_waits_for")) == (["bug1"], "a tower")
        )
        send(session, "fault", name="tower", on=False)
        wait_for(lambda: True in flashes(session))
        assert session.rebuild() == []


def test_a_run_time_error_shows_its_line_and_the_mended_program_ends_the_wait(shop):
    with Session(shop.rig) as session:
        line = shop.edit("arbiter.start()", "print(1 // (battery.voltage() // 30000))\narbiter.start()")
        session.rebuild()
        send(session, "start")
        wait_for(lambda: shown(session, "missing", "display") == ["bug1"])
        began = session.snapshot()["time"]
        wait_for(lambda: session.snapshot()["time"] > began + 10)
        (problem,) = shown(session, "problems")
        assert (problem["kind"], problem["robot"]) == ("program_fault", "bug1")
        assert f"bug.py:{line}:" in problem["message"]
        shop.edit("", "")
        session.rebuild()
        wait_for(lambda: shown(session, "stage", "display") == "play")
        assert shown(session, "problems") == []


def test_the_mended_program_ends_the_wait_for_a_last_report_and_the_robot_is_named(shop):
    with Session(shop.rig) as session:
        old = "    if link.steered:"
        line = shop.edit(old, f"    print(1 // (link.phase - Phase.PLAY))\n{old}")
        session.rebuild()
        shop.bug.write_text("\n" + shop.bug.read_text(encoding="utf-8"), encoding="utf-8")
        session.rebuild()
        send(session, "start")
        wait_for(lambda: any(f"bug.py:{line + 1}:" in p["message"] for p in shown(session, "problems")))
        send(session, "end")
        shop.edit("", "")
        session.rebuild()
        wait_for(lambda: shown(session, "stage", "display") == "final")
        assert shown(session, "missing", "display") == ["bug1"]


def test_flash_takes_the_last_good_program_while_the_source_has_an_error(shop):
    with Session(shop.rig) as session:
        shop.edit("speaker.beep(1200", "speaker.beep(1300")
        session.rebuild()
        good = build_robots(session.game.roster)["bug1"].image
        line = shop.edit("speaker.beep(1200", "speaker.bep(1200")
        send(session, "flash", robot="bug1")
    assert (flashes(session), shop.rig.artifacts["bug1"].image) == ([True, True], good)
    assert any("last good program" in e.text and f"bug.py:{line}:" in e.text for e in session.log())


def real(rig):
    """A rig that does not know that its towers are simulated."""
    return HammerRig(rig.game, rig.towers.all, rig.box)


def test_a_real_spare_gets_the_program_that_the_game_began_with(shop):
    rig = real(shop.rig)
    shop.rig.table.bricks["hammer"].switch_off()
    shop.rig.table.bricks["bug1"].install("lego")
    with Session(rig) as session:
        shop.bug.write_text("def (", encoding="utf-8")
        send(session, "flash", robot="bug1")
    assert rig.artifacts["bug1"].image == shop.rig.artifacts["bug1"].image


def test_a_doubled_flash_acts_once_and_a_later_one_acts_again(shop):
    session = Session(shop.rig)
    commands = [parse_command({"type": "flash", "robot": name}) for name in ("bug1", "BUG1", "hammer")]
    futures = [session.send(command) for command in commands]
    with session:
        assert [future.result(60) for future in futures] == [None] * 3
        assert flashes(session) == [True] * 2
        send(session, "flash", robot="bug1")
    assert flashes(session) == [True] * 3


def test_a_real_spare_is_flashed_only_with_the_other_robots_off():
    game = Game(roster_on(bugs=1))
    rig, bricks, bug = real(game.rig), game.rig.table.bricks, game.game.roster.robot("bug1")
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
