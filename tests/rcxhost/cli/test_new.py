"""`rcxpy new`, and the first commands that a user runs in its folder."""

import pytest
from click.testing import CliRunner

from rcxhost.cli import rcxpy as group


def says(*arguments, status=0):
    result = CliRunner().invoke(group, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def robots(tmp_path):
    says("new", tmp_path / "robots")
    return tmp_path / "robots"


def test_it_never_overwrites_a_file(tmp_path):
    (tmp_path / "hammer.py").write_text("# mine", encoding="utf-8")
    assert "hammer.py" in says("new", tmp_path, status=1).stderr
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == {
        "hammer.py": "# mine"
    }


def test_a_few_chess_pieces_are_flashed(robots):
    result = says("flash", robots / "ending.toml", "--port", "sim", "--target", "direct")
    assert result.stdout.count("the brick now holds") == 4


def test_a_missing_nqc_gives_one_message(robots, monkeypatch):
    monkeypatch.setenv("PATH", str(robots))
    message = says("build", robots / "hammer.py", "--target", "nqc", "-o", robots, status=1).stderr
    assert message.count("error:") == 1
    assert "apt install nqc" in message
