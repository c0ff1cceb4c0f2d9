import subprocess
import sys

import pytest

from rcxc.syntax import tables
from rcxc.syntax.nodes import BUILDERS

load_afresh = tables.load_tables.__wrapped__


@pytest.fixture
def made(monkeypatch):
    """Counts how often the tables are made, without the second that each time takes."""
    real, times = tables.load_tables(), []
    monkeypatch.setattr(tables, "make_tables", lambda: times.append(1) or real)
    return times


def use_folders(monkeypatch, *folders):
    monkeypatch.setattr(tables, "cache_folders", lambda: iter(folders))


def test_the_grammar_has_no_conflict_and_every_rule_a_builder():
    named = {rule.builder for rule in tables.make_tables(strict=True).rules if rule.builder}
    assert named == {name for name in BUILDERS if name[0].islower()}


def test_the_tables_are_made_once(made, monkeypatch, tmp_path):
    use_folders(monkeypatch, tmp_path / "new" / "folder")
    assert load_afresh() == load_afresh()
    assert len(made) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"1", b"2"), bytes.upper]
)
def test_a_damaged_copy_is_replaced(made, monkeypatch, tmp_path, damage):
    use_folders(monkeypatch, tmp_path)
    first = load_afresh()
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert load_afresh() == load_afresh() == first
    assert len(made) == 2
    assert list(tmp_path.iterdir()) == [path]


def test_a_changed_grammar_does_not_use_old_tables(made, monkeypatch, tmp_path):
    use_folders(monkeypatch, tmp_path)
    load_afresh()
    (tmp_path / "other.lark").write_text("module: NAME", encoding="utf-8")
    monkeypatch.setattr(tables, "GRAMMAR", tmp_path / "other.lark")
    load_afresh()
    assert len(made) == 2


def test_folders_that_cannot_be_written(made, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    use_folders(monkeypatch, tmp_path / "file" / "cache")
    assert load_afresh().rules
    use_folders(monkeypatch, tmp_path / "file" / "cache", tmp_path / "second")
    assert load_afresh() == load_afresh()
    assert len(made) == 2


def test_runs_that_save_at_the_same_time(tmp_path):
    script = """
import pathlib, sys
from rcxc.syntax import tables
real, path = tables.load_tables(), pathlib.Path(sys.argv[1])
for _ in range(8):
    tables._save(path, 1, real)
    assert tables._restore(path, 1) == real
"""
    runs = [subprocess.Popen([sys.executable, "-c", script, tmp_path / "tables"]) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert [path.name for path in tmp_path.iterdir()] == ["tables"]


def test_a_later_run_does_not_import_lark():
    script = (
        "import sys; from rcxc.syntax.tables import load_tables; load_tables(); print('lark' in sys.modules)"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)]
    assert outputs[-1] == "False\n"
