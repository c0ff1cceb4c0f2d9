"""The manual is true: its programs compile, its commands run, and its links lead somewhere."""

import inspect
import subprocess
import sys
from pathlib import Path

import pytest
from mkdocs.commands.build import build as build_site
from mkdocs.config import load_config

import rcx
from rcx import statemachine
from rcxhost.cli import VERBS
from tests.manual import blocks, pages_to_try, try_page, unknown_options
from tools.manual import api, generated_files

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


@pytest.mark.parametrize("text", list(pages_to_try(PAGES)))
def test_programs_compile_and_commands_run(text, tmp_path):
    try_page(text, ROOT, tmp_path)


def test_the_commands_that_need_hardware_have_their_options():
    assert [option for text in PAGES.values() for option in unknown_options(text)] == []


def test_the_first_robots_test_passes_once_it_is_mended_and_for_the_readmes_robot(tmp_path, monkeypatch):
    page, names = PAGES["first-robot.md"], {}
    monkeypatch.chdir(tmp_path)
    exec(blocks(page, "py")[0], names)
    laps, program = names["test_it_laps_the_track_within_a_minute"], blocks(page, "python")[-1]
    Path("follow.py").write_text(program)
    with pytest.raises(AssertionError):
        laps()
    Path("follow.py").write_text(program.replace("edge - eye.reflection()", "eye.reflection() - edge"))
    laps()
    Path("follow.py").write_text(blocks(PAGES["README.md"], "python")[0])
    laps()


def test_the_first_games_test_fails_until_its_rule_is_added(tmp_path, rcxpy):
    def failures():
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:xdist", "-p", "no:hypothesispytest"]
        return subprocess.run(command, cwd=game, capture_output=True, text=True).stdout.count("FAILED")

    game, (test, rule, setting) = tmp_path / "rally", blocks(PAGES["first-game.md"], "py")
    subprocess.run([*rcxpy, "new", game, "--game"], check=True, capture_output=True)
    with (game / "test_rules.py").open("a") as tests:
        tests.write(test)
    assert failures() == 1
    rules, laps = game / "rcxpy_rally/__init__.py", "PositiveInt = 3\n"
    rules.write_text(rules.read_text().replace(rule.splitlines(True)[0], rule).replace(laps, laps + setting))
    assert failures() == 0


def test_the_site_builds_with_every_page_a_search_and_no_broken_link(tmp_path):
    build_site(load_config(str(ROOT / "mkdocs.yml"), site_dir=str(tmp_path)))  # It is strict.
    assert "run_until_stalled" in (tmp_path / "search/search_index.json").read_text("utf-8")
    assert (tmp_path / "index.html").is_file()


def test_the_api_page_and_the_drawings_are_up_to_date():
    stale = [path.name for path, text in generated_files().items() if path.read_text("utf-8") != text]
    assert stale == [], "run 'make docs'"


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if f"(docs/{name})" not in PAGES["README.md"]] == ["README.md"]


def test_every_command_is_in_the_manual():
    assert [verb for verb in VERBS if f"`rcxpy {verb}" not in PAGES["commands.md"]] == []


def test_every_public_name_is_on_the_api_page_with_a_docstring():
    assert sorted(name for names in api.SECTIONS.values() for name in names) == sorted(rcx.__all__)
    assert "None |" not in PAGES["api.md"]


def test_every_method_of_a_state_machine_is_in_the_manual():
    classes = (statemachine.State, statemachine.MachineBuilder, statemachine.Machine)
    methods = {name for cls in classes for name, _ in inspect.getmembers(cls, inspect.isfunction)}
    assert [name for name in methods if name[0] != "_" and f"{name}(" not in PAGES["state-machines.md"]] == []
