import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from rcxc.errors import UserError
from rcxhost.names import clean_name
from rcxhost.web import scores
from rcxhost.web.scores import Entry, HighScores, League
from tests.rcxhost.games.hammer.page.live import RELEASE_1_SCORES

LEAGUE = League("timed", "normal", 240, False)


def entry(score, name="", id=None, league=LEAGUE, played_at=1.0):
    return Entry(id or f"id{score}", name, "hammer", score, played_at, league)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "scores.sqlite"


def stored(path):
    return HighScores(path, pytest.fail).ranking(LEAGUE)


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def test_scores_are_ranked_within_their_league_and_stored_once(path):
    kept = HighScores(path, pytest.fail)
    later = entry(20, id="later", played_at=2.0)
    name = "'); DROP TABLE scores; --"
    for each in (later, entry(5), entry(20), entry(99, league=LEAGUE._replace(difficulty="easy")), entry(7)):
        kept.keep(each)
    kept.keep(entry(5, name))
    kept.remove(entry(7))
    assert stored(path) == [entry(20), later, entry(5, name)]


def test_other_rules_and_another_line_up_have_lists_of_their_own(path):
    alone = LEAGUE._replace(line_up="1 hammer")
    leagues = [alone, alone._replace(line_up="2 hammers"), alone._replace(rules="points.bug = 6")]
    entries = [entry(score, league=league) for score, league in enumerate(leagues)]
    for each in entries:
        HighScores(path, pytest.fail).keep(each)
    assert [HighScores(path, pytest.fail).ranking(league) for league in leagues] == [[e] for e in entries]


def test_a_file_of_release_1_is_read_unchanged_and_migrated_whole(tmp_path):
    path = shutil.copy(RELEASE_1_SCORES, tmp_path / "scores.sqlite")
    timed, hard = League("timed", "normal", 240, True), League("timed", "hard", 60.5, False)
    memory = League("simon", "normal", 0, True)
    old = [
        Entry("id0", "Ada", "hammer", 120, 1.79e9, timed),
        Entry("id1", "", "hammer", 45, 1.79e9 + 1, timed),
        Entry("id2", "Zoë 小明", "bug1", 45, 1.79e9 + 2, timed),
        Entry("id3", "Bo", "hammer", 80, 1.79e9 + 3, hard),
        Entry("id4", "Cy", "hammer", 360, 1.79e9 + 4, memory),
    ]
    leagues = [league._replace(line_up="1 hammer, 2 bugs") for league in (timed, hard, memory)]

    def all_lists():
        return [each for league in leagues for each in HighScores(path, pytest.fail).ranking(league)]

    assert all_lists() == old
    assert path.read_bytes() == RELEASE_1_SCORES.read_bytes()
    new = entry(999, league=leagues[0])
    HighScores(path, pytest.fail).keep(new)
    assert all_lists() == [new, *old]


DAMAGE = {
    "no database": lambda path: path.write_bytes(b"my shopping list" * 100),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "torn page": lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 8192),
    "no table": lambda path: execute(path, "DROP TABLE scores"),
    "wrong type": lambda path: execute(path, "UPDATE scores SET score = 'many'"),
    "not text": lambda path: execute(path, "UPDATE scores SET name = CAST(x'ff' AS TEXT)"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_file_is_set_aside_each_time(path, kind):
    warnings = []
    kept = HighScores(path, warnings.append)
    kept.keep(entry(1))
    damaged = []
    for score in (2, 3):
        DAMAGE[kind](path)
        damaged.append(path.read_bytes())
        kept.keep(entry(score))
        assert stored(path) == [entry(score)]
    assert [path.with_name(f"scores.damaged-{n}.sqlite").read_bytes() for n in (1, 2)] == damaged
    assert "scores.damaged-1.sqlite" in warnings[0]


@pytest.mark.parametrize("version", [0, scores.FORMAT_VERSION + 1])
def test_an_unknown_format_is_left_untouched(path, version):
    HighScores(path, pytest.fail).keep(entry(1))
    execute(path, f"PRAGMA user_version = {version}")
    before, warnings = path.read_bytes(), []
    kept = HighScores(path, warnings.append)
    kept.keep(entry(2))
    assert kept.ranking(LEAGUE) == [entry(2)]
    assert f"its format is {version}" in warnings[0]
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_a_locked_file_is_not_damaged_and_gets_the_score_later(path, monkeypatch):
    monkeypatch.setattr(scores, "LOCK_PATIENCE", 0.01)
    warnings = []
    kept = HighScores(path, warnings.append)
    kept.keep(entry(1))
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        kept.keep(entry(2))
    assert "locked" in warnings[0]
    kept.keep(entry(3))
    assert stored(path) == [entry(3), entry(2), entry(1)]
    assert kept.warning is None


def test_a_folder_that_cannot_be_made_stops_nothing(path):
    path.parent.write_bytes(b"")
    warnings = []
    kept = HighScores(path, warnings.append)
    kept.keep(entry(1))
    assert kept.ranking(LEAGUE) == [entry(1)]
    assert "not being saved" in warnings[0]


WRITER = """
import itertools, pathlib, sys
from rcxhost.web.scores import *
kept = HighScores(pathlib.Path(sys.argv[1]), sys.exit)
for n in itertools.count():
    kept.keep(Entry(f"{sys.argv[2]} {n}", "", "hammer", 1, 1.0, League("timed", "normal", 240, False)))
    print(sys.argv[2], n, flush=True)
"""


def test_a_kill_in_the_middle_of_writing_loses_no_kept_score(path):
    promised = set()
    for run in range(1, 5):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, path, str(run)], stdout=subprocess.PIPE, text=True
        ) as p:
            promised |= {p.stdout.readline().strip() for _ in range(run * 3)}
            p.kill()
            promised |= set(p.stdout.read().splitlines())
        assert promised <= {each.id for each in stored(path)}


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Ada \t L\n", "Ada L"),
        ("<b>Bo</b>", "<b>Bo</b>"),
        ("a\x1b\x00\u202eb", "ab"),
        ("Zoe\u0308", "Zoë"),
        ("小明", "小明"),
    ],
)
def test_a_name_is_one_line_of_text(typed, kept):
    assert clean_name(typed) == kept


@pytest.mark.parametrize("typed", ["", " \u200b", "x" * 33])
def test_an_empty_or_long_name_is_refused(typed):
    with pytest.raises(UserError, match="1 to 32"):
        clean_name(typed)
