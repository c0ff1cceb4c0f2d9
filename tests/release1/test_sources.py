"""Release 1's programs, rosters and manual. `sources.zip` is a `git archive` of them at commit 5fa9010."""

import re
import runpy
from pathlib import Path
from zipfile import ZipFile

import pytest

from rcxc.build import Request, build_all
from rcxc.targets import Target
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.games.registry import load_roster
from rcxhost.live.programs import build_robots
from rcxhost.testing import Robot
from tests.manual import pages_to_try, try_page, unknown_options

ARCHIVE = Path(__file__).with_name("sources.zip")
with ZipFile(ARCHIVE) as archive:
    PAGES = {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".md")}
ON_ITS_TARGETS = pytest.mark.parametrize(
    "target", [Target.DIRECT, pytest.param(Target.LEJOS, marks=pytest.mark.needs("javac"))]
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release1")
    with ZipFile(ARCHIVE) as archive:
        archive.extractall(folder)
    return folder


@pytest.mark.parametrize("text", list(pages_to_try(PAGES)))
def test_its_manuals_programs_compile_and_its_commands_run(text, root, tmp_path):
    try_page(text, root, tmp_path)


def test_its_manuals_other_commands_and_make_variables_are_still_known():
    assert [option for text in PAGES.values() for option in unknown_options(text)] == []
    makefile = (Path(__file__).parents[2] / "Makefile").read_text("utf-8")
    variables = set(re.findall(r"`([A-Z]+)=", PAGES["docs/commands.md"]))
    targets = set(re.findall(r"`make ([a-z-]+)", PAGES["docs/commands.md"]))
    assert variables and all(re.search(rf"[(, ]{name}\)", makefile) for name in variables)
    assert targets and all(f"\n{name}:" in makefile for name in targets)


@ON_ITS_TARGETS
def test_its_examples_build_and_run(root, target):
    paths = [*root.glob("examples/*.py"), *root.glob("examples/kodu/*.kodu")]
    requests = [Request(path, target) for path in paths if path.stem not in ("test_bumper", "orders")]
    assert len(requests) == 16
    for artifact in build_all(requests):
        robot = Robot(artifact)
        robot.advance(2)  # A fault would be raised here.
        assert artifact.warnings == () and robot.bytecodes > 0


def test_its_example_of_a_test_passes(root):
    runpy.run_path(str(root / "examples/test_bumper.py"))["test_it_backs_off_after_a_bump"]()


@ON_ITS_TARGETS
def test_its_roster_and_robots_play(root, target):
    roster = load_roster(root / "firmware_src/game.toml").choose(target).with_settings(seconds=25)
    report = Referee(SimulatedRig(roster, build_robots(roster), seed=1)).play()
    assert report["bug_hits"] == report["bug_stuns"] and report["score"] > 0


@pytest.mark.parametrize(("name", "pieces"), [("xiangqi.toml", 32), ("ending.toml", 4)])
def test_its_chess_rosters_open_and_their_piece_builds(root, name, pieces):
    roster = load_roster(root / "firmware_src" / name).choose(Target.DIRECT)
    assert len(roster.robots) == pieces and build_all(roster.requests()[-1:])[0].image
