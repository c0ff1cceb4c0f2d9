"""Building programs for LEGO's firmware, and running them on the virtual brick."""

import tempfile
from pathlib import Path
from textwrap import dedent

import pytest

from rcx import Port
from rcxc.build import build
from rcxc.formats.lego_image import read_image
from rcxc.formats.opcodes import Op, operand_count
from rcxc.options import Options
from rcxhost.testing import Robot

both_targets = pytest.mark.parametrize(
    "target", ["direct", pytest.param("nqc", marks=pytest.mark.needs("nqc"))]
)

# It goes on line 1, so that a program's own lines count from 2, as they do in a triple-quoted string.
PRELUDE = (
    "import random; from rcx import DriveBase, LightSensor, Motor, Port, StopWatch, TouchSensor, display, "
    "ir, speaker, task, wait, wait_until"
)


def compiled(source, target="direct", **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "robot.py")
        path.write_text(PRELUDE + "\n" + dedent(source).removeprefix("\n"), encoding="utf-8")
        return build(path, target, options=Options(**options))


def started(artifact, *raws):
    robot = Robot(artifact)
    for port, raw in zip((Port.S1, Port.S2, Port.S3), raws, strict=False):
        robot.set_sensor(port, raw)
    return robot


def printed(source, target, *raws, timeout=600):
    return started(compiled(source, target), *raws).run_to_end(timeout)


def opcodes(artifact):
    found = []
    for chunk in read_image(artifact.image).chunks:
        offset = 0
        while offset < len(chunk.code):
            found.append(Op(chunk.code[offset]))
            offset += 1 + operand_count(found[-1])
    return found


def usage(artifact):
    return {row.resource: row.used for row in artifact.usage}
