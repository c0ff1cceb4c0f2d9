"""The manual is true: its programs compile, its commands run, and its links lead somewhere.

A `python` block is a whole robot program, saved under the name in its first line if that is a comment such
as `# blink.py`. The `rcxpy` commands in a page's `sh` blocks run in order, beside those programs, the
examples and the stock robots. Blocks of other kinds are for reading.
"""

import inspect
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import rcx
from rcx import statemachine
from rcxc.build import build
from rcxhost.cli import VERBS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")


def blocks(page, kind):
    return [text for found, text in BLOCK.findall(page.read_text(encoding="utf-8")) if found == kind]


def commands(page):
    lines = [shlex.split(line, comments=True) for text in blocks(page, "sh") for line in text.splitlines()]
    return [words for words in lines if words[:1] in (["rcxpy"], ["cd"])]


def cases():
    for page in PAGES:
        if blocks(page, "python") or commands(page):
            words = {word for command in commands(page) for word in command}
            tools = [tool for word, tool in (("nqc", "nqc"), ("lejos", "javac")) if word in words]
            yield pytest.param(page, id=page.name, marks=[pytest.mark.needs(*tools)])


@pytest.mark.parametrize("page", list(cases()))
def test_programs_compile_and_commands_run(page, tmp_path, rcxpy):
    for folder in ("examples", "firmware_src"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
        shutil.copytree(ROOT / folder, tmp_path, dirs_exist_ok=True)
    for number, text in enumerate(blocks(page, "python")):
        named = re.match(r"# (\w+\.py)\b", text)
        path = tmp_path / (named[1] if named else f"block{number}.py")
        path.write_text(text, encoding="utf-8")
        assert build(path).warnings == ()
    folder = tmp_path
    for verb, *arguments in commands(page):
        if verb == "cd":
            folder = folder / arguments[0]
            continue
        result = subprocess.run(
            [*rcxpy, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
        )
        assert result.returncode == 0, (arguments, result.stderr.decode())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)\s]+)\)", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for path, _, anchor in (link.partition("#") for link in links if "://" not in link):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_command_is_in_the_manual():
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [verb for verb in VERBS if f"`rcxpy {verb}" not in text] == []


@pytest.mark.parametrize(
    ("page", "things"),
    [
        ("api.md", [getattr(rcx, name) for name in rcx.__all__]),
        ("state-machines.md", [statemachine.State, statemachine.MachineBuilder, statemachine.Machine]),
    ],
)
def test_every_public_method_is_in_the_manual(page, things):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    classes = [thing if inspect.isclass(thing) else type(thing) for thing in things]
    methods = {
        name for cls in classes for name, _ in inspect.getmembers(cls, inspect.isfunction) if name[0] != "_"
    }
    assert [name for name in sorted(methods) if f"{name}(" not in text] == []
