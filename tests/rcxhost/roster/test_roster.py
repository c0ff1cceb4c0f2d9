import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcxc.errors import UserError
from rcxc.kodu import DEFAULT_READINGS
from rcxc.targets import Target
from rcxhost.games.registry import load_roster
from rcxhost.roster import find_roster
from rcxhost.roster.linked import Protocol
from rcxhost.roster.settings import Objects
from rcxhost.stock import stock_folder

STOCK = (stock_folder() / "game.toml").read_text(encoding="utf-8")
ONE_ROBOT = '[robots.bug]\nprogram = "bug.py"\nrole = "bug"\nnumber = 2\n'


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("robots")
    for name in ("bug.py", "hammer.py", "rules.kodu"):
        (folder / name).touch()

    def load(content):
        (folder / "game.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_roster(folder / "game.toml")

    return load


def test_the_stock_roster_shows_the_defaults(load):
    stock, bare = load(STOCK), load("version = 1\n" + ONE_ROBOT)
    for table in ("game", "points", "difficulty", "link", "simon"):
        assert getattr(stock, table) == getattr(bare, table)
    assert [(r.name, r.target, r.defines) for r in stock.requests()][:2] == [
        ("hammer", Target.LEJOS, {"NUMBER": 1}),
        ("bug1", Target.LEJOS, {"NUMBER": 2}),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        STOCK.replace("\n", "\r\n").encode("utf-8-sig"),
        STOCK.replace("\n", "\r").encode(),
        STOCK.encode("utf-16"),
        ("# Käfer\n" + STOCK).encode("cp1252"),
        STOCK.replace(" = ", "\t=\N{NO-BREAK SPACE}").rstrip().encode(),
        STOCK.replace("[game]", "[Game]").replace("bump_damage", "Bump-Damage").replace('"lejos"', '"leJOS"'),
        STOCK.replace("health = 100", "health = 100.0").replace('"bug.py"', "'.\\bug.py'"),
    ],
    ids=range(7),
)
def test_a_file_as_people_save_it_means_the_same(load, saved):
    assert load(saved) == load(STOCK)


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
def test_an_unmarked_encoding_is_refused_where_it_matters(load, encoding):
    with pytest.raises(UserError, match=r"(?s)not UTF-8 text.*save the file as UTF-8"):
        load(STOCK.replace("[robots.bug1]", '[robots."Käfer"]').encode(encoding))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "seconds = 240",
            "secnds = 240",
            "9:1: error: 'game.secnds' is not a setting.*did you mean 'seconds'",
        ),
        ("[points]", "[point]", "'point' is not a setting.*did you mean 'points'"),
        ("version = 1", "version = 1\nhealth = 3", r"'health' belongs under \[game\]"),
        ('role = "hammer"', 'roel = "hammer"', r"\A[^\n]*'robots.hammer.roel'.*did you mean 'role'\?\Z"),
        ('role = "bug"', 'role = "bugg"', "'robots.bug1.role' must be 'hammer', .*did you mean 'bug'"),
        ('"timed"', '"timed"\nMode = "free"', "'game.Mode' is given twice"),
        ('"timed"', "[3]", r"5:1: error: 'game.mode' must be .* or 'stockcar', not \[3\]"),
        ('"timed"', '"timd"', "'game.mode' must be .*did you mean 'timed'"),
        ("health = 100", 'health = "100"', "'game.health' must be a whole number, not \"100\""),
        ("health = 100", "health = true", "must be a whole number, not true"),
        ("health = 100", "health = 100\nHealth = 3", "'game.Health' is given twice"),
        ("seconds = 240", "seconds = nan", "'game.seconds' must be a number"),
        ("seconds = 240", "seconds = 0", "must be more than 0"),
        ("bug_power = 50", "bug_power = 55", "'difficulty.easy.bug_power' must be a multiple of 10"),
        ("bug_power = 50", "bug_powr = 50", "did you mean 'bug_power'"),
        ("number = 3", "number = 2", "'robots.bug2.number' is 2, which is also the number of bug1"),
        ("number = 3", "number = 9", "must be at most 8"),
        ('role = "bug"', "", "'robots.bug1.role' is missing"),
        ("number = 3", "", "'robots.bug2.number' is missing"),
        ("robots.bug2", 'robots."../bug"', "cannot be a robot's name"),
        ("number = 3", "number = 3\ndefines = { NUMBER = 5 }", "is set by the roster itself"),
        ("number = 3", "number = 3\ndefines = { STEP = [5] }", "'robots.bug2.defines.STEP' must be a number"),
        ('"hammer.py"', '"hamer.py"', "hamer.py, which is not a file"),
        ("version = 1", "version = 2\nnovelty = 1", "format version 2.*install a newer rcxpy"),
        ("version = 1", "", "'version' is missing"),
        ('"timed"', "\u201ctimed\u201d", "5:8: error: this is not valid TOML.*straight quotes"),
        ("respawn = false", "respawn = False", "lower case"),
        ("[robots.hammer]", "[objects]\naple = [1, 2]\n[robots.hammer]", "did you mean 'apple'"),
        ("[robots.hammer]", "[objects]\napple = [3, 2]\n[robots.hammer]", "give the lower one first"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_cure(load, old, new, message):
    with pytest.raises(UserError) as caught:
        load(STOCK.replace(old, new, 1))
    assert "game.toml:" in str(caught.value)
    assert re.search(message, str(caught.value), re.DOTALL), caught.value


@pytest.mark.parametrize(
    "content",
    ["a = " + "[\n" * 40_000, "a = 1" + "0" * 50_000, "#" * 200_000, "a." * 40_000 + "a = 1"],
    ids=range(4),
)
def test_monstrous_files_are_refused(load, content):
    with pytest.raises(UserError):
        load(content)


@given(st.integers(0, len(STOCK)), st.integers(0, 30), st.text('ab=[]{}".\n01-', max_size=6))
def test_any_edit_gives_a_roster_or_a_message(load, place, cut, text):
    try:
        assert load(STOCK[:place] + text + STOCK[place + cut :]).robots
    except UserError as error:
        assert "game.toml" in str(error)


def test_targets_mix_and_only_the_simulator_falls_back(load, monkeypatch):
    roster = load(STOCK.replace("number = 3", 'number = 3\ntarget = "nqc"'))
    monkeypatch.setattr("rcxc.targets.find_tool", lambda name: None if name == "javac" else name)
    assert [r.target for r in roster.requests()] == ["lejos", "lejos", "nqc", "lejos"]
    chosen = roster.choose(fall_back=True)
    assert [r.target for r in chosen.robots] == ["direct", "direct", "nqc", "direct"]
    assert len(chosen.notes) == 1
    assert {r.target for r in roster.choose(Target.LEJOS, fall_back=True).requests()} == {"lejos"}


def test_classic_needs_lejos_and_low_numbers(load):
    assert (
        load(STOCK).with_settings(protocol=Protocol.CLASSIC).choose().requests()[0].defines["CLASSIC"] is True
    )
    with pytest.raises(UserError, match="bug2 is built for direct: LEGO's firmware would execute"):
        load(STOCK.replace("number = 3", 'number = 3\ntarget = "direct"')).with_settings(
            protocol=Protocol.CLASSIC
        ).choose()
    with pytest.raises(UserError, match="bug2 has number 7"):
        load(STOCK.replace("number = 3", "number = 7")).with_settings(protocol=Protocol.CLASSIC).choose()


def test_a_kodu_robot_is_a_guest_and_gets_the_objects(load):
    roster = load("version = 1\n[objects]\napple = [60, 62]\n" + '[robots.ada]\nprogram = "rules.kodu"')
    assert roster.robots[0].role == "guest"
    assert roster.requests()[0].defines == {"APPLE_LOW": 60, "APPLE_HIGH": 62}
    assert Objects.model_fields.keys() == DEFAULT_READINGS.keys()


def test_the_roster_here_comes_before_the_stock_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_roster(None).parent == stock_folder()
    (tmp_path / "game.toml").touch()
    assert find_roster(None).resolve() == find_roster(tmp_path).resolve()


def test_one_file_serves_several_games(load):
    path = load(STOCK + '[robots.general]\nprogram = "bug.py"\nrole = "Piece"\nnumber = 30').path
    chess = load_roster(path, "xiangqi")
    assert (chess.game.mode, chess.requests()[-1].defines) == ("xiangqi", {"NUMBER": 30})
    path = load(STOCK.replace('"timed"', '"Xiangqi"').replace("health = 100", "health = 7")).path
    assert load_roster(path).game.mode == "xiangqi"
    assert load_roster(path, "free").game.health == 7
