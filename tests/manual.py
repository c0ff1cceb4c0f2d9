"""Reading and trying a manual's pages: today's, or release 1's.

A `python` block is a whole robot program, saved under the name in its first line if that is a comment such
as `# blink.py`. The `rcxpy` commands in a page's `sh` blocks run in order, beside those programs, the
examples and the stock robots. Blocks of other kinds are for reading.
"""

import re
import shlex
import shutil
from contextlib import chdir

import click
import pytest
from click.testing import CliRunner

from rcxc.build import build
from rcxhost import cli

BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")


def blocks(text, kind):
    return [block for found, block in BLOCK.findall(text) if found == kind]


def commands(text, kind="sh"):
    lines = (line.removeprefix("$ ") for block in blocks(text, kind) for line in block.splitlines())
    parts = (part.strip() for line in lines for part in line.split("&&"))
    return [shlex.split(part, comments=True) for part in parts if part.startswith(("rcxpy ", "cd "))]


def pages_to_try(texts):
    for name, text in texts.items():
        if blocks(text, "python") or commands(text):
            words = {word for command in commands(text) for word in command}
            tools = [tool for word, tool in (("nqc", "nqc"), ("lejos", "javac")) if word in words]
            yield pytest.param(text, id=name, marks=[pytest.mark.needs(*tools)])


def try_page(text, root, folder):
    for name in ("examples", "firmware_src"):
        shutil.copytree(root / name, folder / name)
        shutil.copytree(root / name, folder, dirs_exist_ok=True)
    for number, program in enumerate(blocks(text, "python")):
        named = re.match(r"# (\w+\.py)\b", program)
        path = folder / (named[1] if named else f"block{number}.py")
        path.write_text(program, encoding="utf-8")
        assert build(path).warnings == ()
    for verb, *arguments in commands(text):
        if verb == "cd":
            folder = folder / arguments[0]
            continue
        with chdir(folder):
            result = CliRunner().invoke(cli.rcxpy, arguments, catch_exceptions=False)
        assert result.exit_code == 0, (arguments, result.output)


def unknown_options(text):
    """Of the commands in `console` blocks, which need hardware or a browser."""
    for _, verb, *words in (each for each in commands(text, "console") if each[0] == "rcxpy"):
        command = cli.rcxpy.get_command(click.Context(cli.rcxpy), verb)
        known = {flag for option in command.get_params(click.Context(command)) for flag in option.opts}
        yield from (f"{verb} {word}" for word in words if word.startswith("-") and word not in known)
