from textwrap import dedent

import pytest

from rcxhost.testing import Robot

HEAD = "version = 1\nsize = [2.0, 1.5]\n"


@pytest.fixture
def world_file(tmp_path):
    def save(text="", head=HEAD):
        path = tmp_path / "world.toml"
        path.write_text(head + dedent(text), encoding="utf-8")
        return path

    return save


@pytest.fixture
def robot_in(tmp_path, world_file):
    """A robot with this program, which need import nothing, in a world with these further keys."""

    def start(program, world=""):
        path = tmp_path / "mine.py"
        names = "Direction, DriveBase, LightSensor, Motor, Port, RotationSensor, TouchSensor, wait"
        path.write_text(f"from rcx import {names}\n{dedent(program)}", encoding="utf-8")
        return Robot(path, world=world_file(world))

    return start
