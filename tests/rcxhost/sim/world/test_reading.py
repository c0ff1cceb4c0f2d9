"""World files and their pictures, as people save them."""

import io
import re
import struct
import zlib
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from rcxc.errors import UserError
from rcxhost.sim.world import open_world
from rcxhost.sim.world.light import coverage

ROOT = Path(__file__).parents[4]
CORNERS = ((0.3, 1.2), (1.7, 1.2), (0.3, 0.3), (1.7, 0.3))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("strat = [1, 1]", 3, "'strat' is not a setting.*did you mean 'start'"),
        ("[[walls]]\npoints = []", 3, "did you mean 'wall'"),
        (
            "[[lamp]]\nat = [1, 1]\n[[lamp]]\nat = [1, 1]\nbrigthness = 1",
            7,
            "'lamp.brigthness'.*'brightness'",
        ),
        ("[[lamp]]\nat = [1, 1]\n[[lamp]]\nat = [1]", 6, r"'lamp.at' must be \[x, y\], not \[1\]"),
        ('[[robot]]\nprogram = "a"\n[[robot.body.sensor]]\nprot = 1', 6, "did you mean 'port'"),
        ("[lamp]\nat = [1, 1]", 3, r"\[\[lamp\]\]"),
        ("lux = 3", 3, r"belongs under \[light\]"),
        ("[[lamp]]\nat = [1, 1]\nstart = [1, 1]", 5, "above the first table"),
        ("[body]\nwheel_diameter = 56", 4, "lengths are in metres"),
        ('[body]\nlook = "ahaed"', 4, "did you mean 'ahead'"),
        ('[body]\nwheels = ["A", "D"]', 4, "must be 'a', 'b' or 'c'"),
        ('body.sensor = [{ kind = "light", port = "S1", arc = 3 }]', 3, "means nothing to a light sensor"),
        ('body.sensor = [{ kind = "light", port = "S1" }, { kind = "light", port = "S1" }]', 3, "is taken"),
        ("[light]\nwhite = 54\nblack = 42", 5, "not percentages"),
        ("[light]\nwhite = 700", 3, "'light.black' is missing"),
        ('colour = "gren"', 3, "did you mean 'green'"),
        ("start = [3, 1, 0]", 3, "off the floor"),
        ("start = [1, nan, 0]", 3, "must be a number"),
        ("start = [1, 1]\n[[obstacle]]\nat = [1, 1]\nradius = 0.1", 3, "inside the obstacle"),
        ("[[obstacle]]\nat = [1, 1]", 3, "needs either radius, or size"),
        ("[[line]]\npoints = [[1, 1]]", 4, "at least two points"),
        ("[[line]]\nsmooth = true\npoints = [" + "[1, 1], " * 700 + "]", 3, "more than 5000 straight pieces"),
        ('lamp = [{ name = "a", at = [1, 1] }, { name = "a", at = [1, 1] }]', 3, "are called 'a'"),
        ('floor = "wrld.toml"', 3, "which is not a file.*did you mean 'world.toml'"),
        ('[[robot]]\nprogram = "none.py"', 4, "'robot.program' names"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_gets_its_file_line_and_cure(world_file, text, line, words):
    with pytest.raises(UserError, match=rf"(?s)world\.toml:{line}:.*{words}"):
        open_world(world_file(text))


def test_a_newer_version_is_refused_before_its_keys(world_file):
    with pytest.raises(UserError, match=r"(?s)world has format version 2.*newer rcxpy"):
        open_world(world_file("novelty = 1", head="version = 2\n"))


@pytest.mark.parametrize(
    ("name", "words"), [("sumoo", "mean 'sumo'"), ("x", "field, kodu"), ("a.png", "a picture")]
)
def test_what_is_not_a_world(name, words):
    with pytest.raises(UserError, match=words):
        open_world(name)


def test_case_line_ends_and_spelling_do_not_matter(world_file):
    clean = open_world(world_file('[[patch]]\nat = [1.0, 1.0]\nradius = 0.1\ncolour = "darkred"'))
    path = world_file()
    text = 'Version = 1\nSIZE = [2, 1.5]\n[[Patch]]\n\tAt = [1, 1]\nradius = 0.1\nColor = "Dark Red"\n'
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert open_world(path) == clean


def test_the_manuals_worlds_are_valid(world_file, tmp_path):
    Image.new("L", (4, 4)).save(tmp_path / "track.png")
    texts = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/worlds.md").read_text(encoding="utf-8"))
    assert [open_world(world_file(text, head="")).floor.width for text in texts] == [2.0] * 4


def test_a_floor_reads_as_if_every_mark_were_looked_at():
    random = Random(1)
    for name in ("line", "maze", "sumo"):
        floor = open_world(name).floor
        for _ in range(400):
            x, y, expected = (
                random.uniform(0, floor.width),
                random.uniform(0, floor.height),
                floor.ground.darkness,
            )
            for _, area, paint in floor.marks:
                expected += (paint.darkness - expected) * coverage(area.depth(x, y))
            assert floor.darkness(x, y) == pytest.approx(expected)


def quarters():
    """Black at the top left, grey at the top right, and white below."""
    image = Image.new("L", (64, 48), 255)
    image.paste(0, (0, 0, 32, 24))
    image.paste(128, (32, 0, 64, 24))
    return image


def turned_by_a_phone():
    notes = Image.Exif()
    notes[0x0112] = 6
    return quarters().transpose(Image.Transpose.ROTATE_90), {"format": "JPEG", "exif": notes}


def black_ink_on_nothing(mode):
    image = Image.merge("LA", [Image.new("L", (64, 48)), quarters().point(lambda level: 255 - level)])
    return image.convert(mode), {"format": "PNG"}


def palette_with_a_clear_black():
    image = Image.frombytes("P", (64, 48), quarters().tobytes())
    image.putpalette([level % 255 for level in range(256) for _ in "rgb"])
    return image, {"format": "PNG", "transparency": 255}


PICTURES = {
    **{f"{kind} {mode}": (quarters().convert(mode), {"format": kind})
       for kind, modes in (("PNG", "L P RGB RGBA"), ("JPEG", "L RGB CMYK"), ("GIF", "P"), ("BMP", "RGB"))
       for mode in modes.split()},
    "16 bits": (quarters().convert("I").point(lambda level: level * 257).convert("I;16"), {"format": "PNG"}),
    "turned": turned_by_a_phone(),
    "clear LA": black_ink_on_nothing("LA"),
    "clear RGBA": black_ink_on_nothing("RGBA"),
    "clear P": palette_with_a_clear_black(),
    "four pixels": (quarters().resize((2, 2), Image.Resampling.NEAREST), {"format": "PNG"}),
}  # fmt: skip


@pytest.mark.parametrize("kind", PICTURES)
def test_pictures_as_people_save_them(world_file, tmp_path, kind):
    image, options = PICTURES[kind]
    image.save(tmp_path / "track.png", **options)
    floor = open_world(world_file('floor = "track.png"')).floor
    assert [floor.darkness(*corner) for corner in CORNERS] == pytest.approx([1, 0.5, 0, 0], abs=0.02)


def test_a_pictures_edge_is_as_soft_as_a_drawn_one(world_file, tmp_path):
    quarters().save(tmp_path / "track.png")
    floor = open_world(world_file('floor = "track.png"')).floor
    depths = (-0.008, -0.003, 0, 0.003, 0.008)
    assert [floor.darkness(0.5, 0.75 + d) for d in depths] == pytest.approx(
        list(map(coverage, depths)), abs=0.02
    )
    assert [floor.darkness(0, 1.5), floor.darkness(-0.1, 1.5)] == [1, 0]


def png_that_claims(side):
    file = io.BytesIO()
    quarters().save(file, "PNG")
    data = file.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (png_that_claims(8001), "limit of 64 million pixels"),
        (png_that_claims(100_000), "limit of 64 million pixels"),
        (png_that_claims(64)[:60], "is damaged"),
        (b"", "save it as PNG or JPEG"),
    ],
    ids=["large", "vast", "cut short", "empty"],
)
def test_pictures_that_are_refused(world_file, tmp_path, data, words):
    (tmp_path / "track.png").write_bytes(data)
    with pytest.raises(UserError, match=words):
        open_world(world_file('floor = "track.png"'))
