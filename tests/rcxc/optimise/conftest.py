from textwrap import dedent

import pytest

from rcxc.build import Request, translate
from rcxc.ir.printer import Printer
from rcxc.ir.walk import routines
from rcxc.optimise.costs import FOR_SIZE
from rcxc.optimise.pipeline import optimise
from rcxc.options import Options

NAMES = "DriveBase, LightSensor, Motor, Port, StopWatch, task, wait, wait_until"
HEADER = f"from rcx import {NAMES}; eye = LightSensor(Port.S1)\n"


@pytest.fixture
def translated(tmp_path):
    """A program's IR. Its first line is line 2, after one that imports `rcx` and makes the sensor `eye`."""

    def run(text):
        path = tmp_path / "robot.py"
        path.write_text(HEADER + dedent(text).lstrip("\n"), encoding="utf-8")
        return translate(Request(path))

    return run


@pytest.fixture
def optimised(translated):
    def run(text, costs=FOR_SIZE):
        program = translated(text)
        program.options = Options(verify_ir=True)
        optimise(program, costs)
        return program

    return run


@pytest.fixture
def listing(optimised):
    """The optimised IR as text, without what every program starts with."""

    def run(text, costs=FOR_SIZE):
        whole = Printer().text(routines(optimised(text, costs))).replace("sensor_raw(0)", "RAW")
        return dedent(whole.replace("    set_sensor(0, 3, 128)\n", "").removeprefix("task main:\n")).strip()

    return run
