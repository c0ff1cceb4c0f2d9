"""`--world`, and `rcxpy floor`."""

import io
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image, ImageChops, ImageStat, PdfParser

from rcxhost.cli import rcxpy as cli
from rcxhost.sim.world import open_world

ROOT = Path(__file__).parents[3]
SMALL = """version = 1
size = [0.5, 0.3]
border = 0.01
line = [{ points = [[0.1, 0.1], [0.4, 0.1]], width = 0.02 }]
patch = [
  { at = [0.1, 0.2], radius = 0.03, colour = "grey" },
  { at = [0.3, 0.2], size = [0.1, 0.05], angle = 30 },
]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("small.toml").write_text(SMALL, encoding="utf-8")


def rcxpy(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_run_gives_the_same_path_every_time():
    arguments = ("run", ROOT / "examples/square.py", "--world", "line", "--seconds", 1.2)
    path = json.loads(rcxpy(*arguments, "--json").stdout)["path"]
    assert [row[0] for row in path] == [tenths / 10 for tenths in range(13)]
    assert (path[0], path[-1]) == ([0, 0.7, 0.335, 0], pytest.approx([1.2, 0.92, 0.335, 0], abs=3))
    assert f"After 1.2 s the robot is at x = {path[-1][1]:.2f} m" in rcxpy(*arguments).stderr
    assert "path" not in json.loads(rcxpy(*arguments[:2], "--json").stdout)


def test_a_sensor_option_overrules_the_world():
    result = rcxpy(
        "run", ROOT / "examples/datalog.py", "--world", "line", "--seconds", 0.5, "--sensor", "S1=399"
    )
    assert result.stdout == "100\n"


def test_the_game_is_played_in_a_world():
    arguments = ("play", "--sim", "--headless", "--json", "--target", "direct", "--seconds", 15)
    assert json.loads(rcxpy(*arguments, "--world", "line").stdout)["score"] > 0
    assert "no room for another robot" in rcxpy(*arguments, "--world", "small.toml").stderr
    assert "--world needs --sim" in rcxpy("play", "--port", "usb", "--world", "maze").stderr


def test_a_saved_picture_is_the_floor_at_true_scale():
    assert rcxpy("floor", "small.toml", "-o", "mat.png").exit_code == 0
    with Image.open("mat.png") as image:
        assert [side / image.info["dpi"][0] * 25.4 for side in image.size] == pytest.approx(
            [500, 300], abs=0.1
        )
    Path("again.toml").write_text('version = 1\nsize = [0.5, 0.3]\nfloor = "mat.png"', encoding="utf-8")
    drawn, pictured = (open_world(name).floor for name in ("small.toml", "again.toml"))
    places = [(x / 100, y / 100) for x in range(50) for y in range(30)]
    errors = [abs(drawn.darkness(*place) - pictured.darkness(*place)) for place in places]
    assert sum(errors) / len(errors) < 0.01
    assert "is a part of this world" in rcxpy("floor", "again.toml", "-o", "mat.png").stderr


def test_sheets_join_up_to_the_whole_floor():
    assert "4 sheets of A4, 2 across and 2 down" in rcxpy("floor", "small.toml").stdout
    rcxpy("floor", "small.toml", "-o", "mat.png")
    joined = Image.new("L", (2500, 1500))
    with PdfParser.PdfParser("small-floor.pdf") as pdf:
        for number, page in enumerate(map(pdf.read_indirect, pdf.pages)):
            assert [side / 72 * 25.4 for side in page.MediaBox[2:]] == pytest.approx([297, 210])
            sheet = Image.open(io.BytesIO(pdf.read_indirect(page.Resources.XObject.image).buf))
            joined.paste(sheet.crop((60, 60, 1425, 990)), (number % 2 * 1365, number // 2 * 930))
    with Image.open("mat.png") as whole:
        assert ImageStat.Stat(ImageChops.difference(joined, whole.convert("L"))).mean[0] < 0.2


def test_only_its_own_floor_is_written_over():
    Path("thesis.pdf").write_bytes(b"mine")
    assert "someone's own work" in rcxpy("floor", "small.toml", "-o", "thesis.pdf").stderr
    assert [rcxpy("floor", "small.toml", "--paper", paper).exit_code for paper in ("A3", "letter")] == [0, 0]
