"""Building and running robot programs that a test spells out."""

from textwrap import dedent

from rcxc.backends import lejos
from rcxc.build import Request, translate
from rcxc.targets import Target
from rcxhost.sim import Air, Brick, Timeline
from rcxhost.sim.brick.happenings import Printed
from rcxhost.testing import Robot

IMPORTS = "import random; from rcx import *; from rcx import _brick\n"


def front_end(folder, text, name="robot"):
    """The imports take the first line, so the text's lines count from 2."""
    path = folder / f"{name}.py"
    path.write_text(IMPORTS + dedent(text).lstrip("\n"), encoding="utf-8")
    return translate(Request(path, Target.LEJOS))


def build_one(folder, text, name="robot"):
    return lejos.generate([front_end(folder, text, name)])[0]


def build_named(folder, texts, generate=lejos.generate):
    """With one run of javac."""
    programs = [front_end(folder, text, name) for name, text in texts.items()]
    return dict(zip(texts, generate(programs), strict=True))


def printed(artifact, timeout=60):
    return Robot(artifact).run_to_end(timeout)


def bare_brick(program, uptime=0.0):
    """A running brick, its timeline and a list of what happens. Faults are not raised."""
    timeline, happenings = Timeline(), []
    brick = Brick(Air(timeline), uptime=uptime)
    brick.watch(happenings.append)
    brick.load(program)
    brick.press_run()
    return brick, timeline, happenings


def printed_after_uptime(artifact, uptime):
    """What it prints, and when it ends."""
    brick, timeline, happenings = bare_brick(artifact, uptime)
    assert timeline.run_until(60, lambda: not brick.is_running)
    return [happening.value for happening in happenings if isinstance(happening, Printed)], timeline.now()


def line_of(text, marker="# here"):
    lines = dedent(text).lstrip("\n").split("\n")
    return 2 + next(number for number, line in enumerate(lines) if marker in line)
