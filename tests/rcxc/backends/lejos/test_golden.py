"""Some Java is kept, so that a reader sees what a change does to it. UPDATE_GOLDEN=1 renews the files."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rcxc.build import Request, build_all
from rcxc.targets import Target
from rcxhost.stock import stock_folder
from tests.rcxc.backends.lejos.programs import printed

pytestmark = pytest.mark.needs("javac")

GOLDEN = Path(__file__).parent / "golden"
OUTPUT = {"steering": [-2, -4, -6], "two_tasks": [10]}
LARGEST_IMAGES = {"bug": 4000, "hammer": 3000}


@pytest.fixture(scope="module")
def built():
    paths = [GOLDEN / f"{name}.py" for name in OUTPUT] + [stock_folder() / f"{n}.py" for n in LARGEST_IMAGES]
    return {
        artifact.name: artifact for artifact in build_all([Request(path, Target.LEJOS) for path in paths])
    }


@pytest.mark.parametrize("name", OUTPUT)
def test_golden_java_is_unchanged_and_runs(built, name):
    path = GOLDEN / f"{name}.java"
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(built[name].texts[path.name], encoding="utf-8")
    assert built[name].texts[path.name] == path.read_text(encoding="utf-8"), "see UPDATE_GOLDEN above"
    assert printed(built[name]) == OUTPUT[name]


@pytest.mark.parametrize("name", LARGEST_IMAGES)
def test_the_stock_robots_are_small(built, name):
    assert len(built[name].image) <= LARGEST_IMAGES[name]


def test_another_process_makes_the_same_image(built):
    script = "import sys; from rcxc.build import build; print(build(sys.argv[1], 'lejos').image.hex())"
    command = [sys.executable, "-c", script, str(stock_folder() / "bug.py")]
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert result.stdout.strip() == built["bug"].image.hex()
