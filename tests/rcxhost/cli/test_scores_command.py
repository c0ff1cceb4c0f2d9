import csv
import io
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from rcxhost.cli import rcxpy
from rcxhost.web.scores import Entry, HighScores, League, scores_path

RELEASE_1 = Path(__file__).parents[2] / "release1/scores.sqlite"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.setattr("rcxhost.web.scores.user_data_path", lambda *_, **__: tmp_path)


def rows():
    result = CliRunner().invoke(rcxpy, ["scores"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_with_no_scores_there_are_no_rows_and_no_file_is_made():
    assert rows() == [] and not scores_path().exists()


def test_release_1s_scores_stay_in_their_lists_beside_new_ones():
    shutil.copy(RELEASE_1, scores_path())
    assert len(rows()) == 5 and scores_path().read_bytes() == RELEASE_1.read_bytes()
    league = HighScores(scores_path(), print).everything()[-1].league._replace(line_up="1 hammer")
    HighScores(scores_path(), print).keep(Entry("new", "Di", "hammer", 50, 1.8e9, league, "Owls"))
    listed = [row for row in rows() if (row["mode"], row["difficulty"]) == ("timed", "normal")]
    assert {row["name"] for row in listed} == {"Ada", "", "Zoë 小明", "Di"}
    assert [(row["place"], row["team"]) for row in listed if row["name"] == "Di"] == [("2", "Owls")]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "a;=1+1", '=HYPERLINK("x","y")'])
def test_a_name_stays_text(name):
    HighScores(scores_path(), print).keep(
        Entry("id", name, "hammer", 5, 1.8e9, League("timed", "easy", 60, False), name)
    )
    [row] = rows()
    assert row["name"] == row["team"] and row["name"].replace("'", "") == name
    assert not any(part.startswith(tuple("=+-@")) for part in row["name"].split(";"))


def test_a_damaged_file_is_an_error_and_is_left_alone():
    scores_path().write_bytes(b"not a database" * 100)
    result = CliRunner().invoke(rcxpy, ["scores"])
    assert result.exit_code == 1 and "cannot read the high scores" in result.stderr
    assert scores_path().read_bytes() == b"not a database" * 100
