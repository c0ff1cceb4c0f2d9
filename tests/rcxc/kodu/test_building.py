"""A `.kodu` file goes wherever a `.py` does."""

import re
import subprocess
from pathlib import Path
from random import Random

import pytest

from rcxc.build import Request, build, build_all, check, translate
from rcxc.diagnostics import CompileError, error_at
from rcxc.errors import UserError
from rcxc.kodu.translation import too_many_rules
from rcxc.outputs import write
from rcxhost.games.registry import load_roster
from rcxhost.sim.brick.happenings import MotorChanged
from rcxhost.testing import Robot
from tests.rcxc.kodu.programs import ACTIONS, CONDITIONS, SAMPLE, code_of, random_program, saved

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples" / "kodu"
COUNTER = "PAGE 1\nWHEN timer 1 second DO score 2 points\n: WHEN DO say score\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory, target):
    rules = (f"WHEN {CONDITIONS[n % len(CONDITIONS)]} DO {action}" for n, action in enumerate(ACTIONS))
    every_tile = saved(tmp_path_factory.mktemp("tiles"), "\n".join(["PAGE 1", *rules]), "every_tile.kodu")
    artifacts = build_all([Request(path, target) for path in (every_tile, *EXAMPLES.glob("*.kodu"))])
    return {artifact.name: artifact for artifact in artifacts}


def test_the_examples_and_every_tile_at_once_fit_the_brick_and_drive(built):
    assert len(built) > 3
    for artifact in built.values():
        assert artifact.warnings == ()
        robot = Robot(artifact)
        robot.advance(7)
        assert any(isinstance(h, MotorChanged) and h.state.percent for h in robot.happenings), artifact.name


def test_generated_source_quotes_the_kodu_lines(built):
    generated = [text for name, text in built["countdown"].texts.items() if not name.endswith(".py")]
    assert any("DO subtract 1 point" in text for text in generated)


def test_the_countdown_counts(built):
    robot = Robot(built["countdown"])
    robot.advance(8.9)
    assert robot.printed == [5, 4, 3, 2, 1, 5]


def test_generated_programs_build_and_run(tmp_path):
    random = Random(6)
    for _ in range(4):
        robot = Robot(build(saved(tmp_path, random_program(random, rules=6))))
        robot.advance(3)
        assert robot.is_running


@pytest.mark.parametrize("name", ["fetch.kodu", "random.kodu", 'Mein """ Käfer.KODU'])
def test_the_python_is_written_beside_the_image_and_compiles_by_itself(tmp_path, name):
    artifact = build(saved(tmp_path, COUNTER + "WHEN DO say random 6", name))
    (python,) = write([artifact], tmp_path / "out")[0].parent.glob("*.py")
    robots = [Robot(artifact), Robot(python)]
    for robot in robots:
        robot.advance(3)
    assert robots[0].printed == robots[1].printed != []


def test_a_file_of_the_users_is_never_overwritten(tmp_path):
    python = tmp_path / "robot.py"
    write([build(saved(tmp_path, "PAGE 1"))], tmp_path)
    artifact = build(saved(tmp_path, COUNTER))
    write([artifact], tmp_path)[0].unlink()
    assert "score += 2" in python.read_text(encoding="utf-8")
    for own in (python.read_bytes().replace(b"+= 2", b"+= 3"), b"print(1)\n", b"\xff\xfe", b""):
        python.write_bytes(own)
        with pytest.raises(UserError, match="nothing was written"):
            write([artifact], tmp_path)
        assert python.read_bytes() == own
        assert not (tmp_path / "robot.rcx").exists()


def test_python_files_beside_it_do_not_matter(tmp_path):
    for name in ("random", "typing", "enum"):
        saved(tmp_path, "this is not Python", f"{name}.py")
    assert check(saved(tmp_path, "PAGE 1 WHEN DO say random 6")) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_notepad_saves_it(tmp_path, encoding):
    text = COUNTER + ': WHEN DO say "Yum"\n'
    path = saved(tmp_path, text)
    expected = build(path).image
    path.write_bytes(text.replace('"Yum"', "\u201cYum\u201d").replace("\n", "\r\n").encode(encoding))
    assert build(path).image == expected


def test_overlapping_readings_are_refused_at_a_kodu_line(tmp_path):
    with pytest.raises(CompileError, match=r"robot.kodu:\d+:\d+: error: .*share a light reading"):
        build(saved(tmp_path, SAMPLE), defines={"APPLE_LOW": 48})


def test_a_program_that_does_not_fit_is_refused_at_a_kodu_line(tmp_path):
    small = saved(tmp_path, "PAGE 1", "small.kodu")
    large = saved(tmp_path, "PAGE 1\n" + "WHEN bump DO say 1 once\n" * 55)
    with pytest.raises(CompileError, match=r"^\S*robot.kodu:\d\d:1: error: these rules do not fit"):
        build_all([Request(small), Request(large)])


def test_a_refusal_never_points_into_the_library(tmp_path):
    program = translate(Request(saved(tmp_path, COUNTER)))
    in_library = next(f.span for f in program.functions if f.span.source.name.endswith("kodu.py"))
    refusal = too_many_rules(error_at(in_library, "too many bytes; this line takes the most"), program)
    assert re.match(r"\S*robot.kodu:1:1: error: .*: too many bytes\n", str(refusal))


def test_the_roster_sets_the_readings(tmp_path):
    saved(tmp_path, SAMPLE)
    roster = """version = 1
        game = { target = "direct" }
        objects = { apple = [60, 70] }
        robots.ada = { program = "robot.kodu", role = "guest" }"""
    (artifact,) = build_all(load_roster(saved(tmp_path, roster, "game.toml")).requests())
    assert artifact.image != build(tmp_path / "robot.kodu").image
    assert "APPLE_LOW: Final = 60" in artifact.texts["ada.py"]


def test_the_manuals_rules_are_valid():
    blocks = re.findall(
        "```kodu\n(.*?)```", (ROOT / "docs" / "kodu.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert (
        code_of(blocks[0])
        == code_of(SAMPLE)
        == code_of((EXAMPLES / "fetch.kodu").read_text(encoding="utf-8"))
    )


def test_the_command_line(tmp_path, rcxpy):
    saved(tmp_path, COUNTER)

    def run(*arguments):
        return subprocess.run([*rcxpy, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True)

    assert run("run", "robot.kodu", "--seconds", "3.8").stdout == "2\n4\n6\n"
    run("build", "robot.kodu")
    assert {"robot.py", "robot.rcx"} <= {path.name for path in (tmp_path / "build" / "direct").iterdir()}
