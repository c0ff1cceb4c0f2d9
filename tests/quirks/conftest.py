"""Each test runs on the fast models. With FIRMWARE naming a folder, it also runs on the firmware there."""

import os
from pathlib import Path
from textwrap import dedent

import pytest

from rcxc.build import build
from rcxc.targets import Target
from rcxhost.testing import Robot

PROGRAMS = Path(__file__).parent / "programs"
FILES = {"firm0328.lgo": Target.DIRECT, "firm0332.lgo": Target.DIRECT, "lejos.srec": Target.LEJOS}
PRELUDE = "from rcx import Motor, Port, StopWatch, display, ir, speaker, task, wait, wait_until\n"
BUILT = {}


def platforms():
    found = [(target, None, target.value) for target in Target]
    if folder := os.environ.get("FIRMWARE"):
        paths = sorted(path for name in FILES for path in Path(folder).rglob(name))
        found += [(FILES[path.name], path, f"real-{path.relative_to(folder)}") for path in paths]
    return [
        pytest.param((target, path), id=name, marks=[pytest.mark.needs(target.tool)] if target.tool else [])
        for target, path, name in found
    ]


class Platform:
    def __init__(self, target, firmware, folder):
        self.target, self.firmware, self._folder = target, firmware, folder

    def build(self, program):
        """A file in `programs`, or a program's text, whose lines count from 2."""
        path = PROGRAMS / program if program.endswith(".py") else self._folder / "robot.py"
        if not program.endswith(".py"):
            path.write_text(PRELUDE + dedent(program).removeprefix("\n"), encoding="utf-8")
        key = program, self.target
        BUILT[key] = BUILT.get(key) or build(path, self.target)
        return BUILT[key]

    def start(self, program, near=None):
        artifact = self.build(program) if isinstance(program, str) else program
        return Robot(artifact, near=near, firmware=self.firmware)


@pytest.fixture(params=platforms())
def platform(request, tmp_path):
    return Platform(*request.param, tmp_path)


@pytest.fixture
def model(target, tmp_path):
    """For what only a fast model can be made to do."""
    return Platform(target, None, tmp_path)
