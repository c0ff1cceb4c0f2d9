"""`flash`, `firmware`, `doctor` and `datalog`, as a user runs them."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest
from click.testing import CliRunner

from rcxc.build import build
from rcxhost.cli import rcxpy as group
from rcxhost.link.towers import Tower
from rcxhost.sim import Brick
from tests.rcxhost.link.desk import Desk
from tests.rcxhost.link.samples import LEJOS_CHECKSUM, lejos_image, stock_image, write_firmware

PROGRAM = """from typing import Final
FIRST: Final = 1
NUMBER: Final = 0
for i in range(FIRST, 51):
    print(-i - NUMBER)
"""
ROSTER = """version = 1
[robots.ada]
number = 1
program = "count.py"
role = "hammer"
target = "direct"
[robots.bob]
number = 2
program = "count.py"
role = "bug"
target = "direct"
[robots.cy]
number = 3
program = "count.py"
role = "bug"
target = "direct"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for kind in ("config", "state"):
        monkeypatch.setattr(f"platformdirs.user_{kind}_path", lambda *_, kind=kind, **__: tmp_path / kind)
    monkeypatch.setenv("RCX_PORT", "desk")  # Nothing may go looking for a real tower.
    (tmp_path / "count.py").write_text(PROGRAM)
    (tmp_path / "game.toml").write_text(ROSTER)
    return tmp_path


@pytest.fixture
def desk(monkeypatch):
    desk = Desk()

    def open_tower(_port, trace, choose):
        return Tower(desk.wire, desk.timeline, name="desk", trace=trace)

    monkeypatch.setattr("rcxhost.cli.link_options.open_tower", open_tower)
    return desk


def rcxpy_says(*arguments, status=0, answers=""):
    result = CliRunner().invoke(group, list(map(str, arguments)), input=answers, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_flash_run_and_fetch_the_log(desk):
    result = rcxpy_says("flash", "count.py", "-D", "FIRST=3", "--slot", "2")
    assert "holds count" in result.stdout
    assert "100%" in result.stderr
    assert desk.holds(build("count.py", defines={"FIRST": 3}).image, slot=1)
    desk.brick.press_run()
    desk.timeline.sleep(5)
    desk.air.loss = 0.3
    header, *rows = (line.split(",") for line in rcxpy_says("datalog").stdout.splitlines())
    assert header == ["entry", "source", "number", "value"]
    assert [(row[0], row[1], row[3]) for row in rows] == [
        (str(i - 2), "variable", str(-i)) for i in range(3, 51)
    ]


def test_an_empty_log_and_a_brick_that_has_none(desk):
    assert rcxpy_says("datalog").stdout == "entry,source,number,value\n"
    desk.brick.install("lejos")
    desk.brick.load(lejos_image())
    assert "needs LEGO's firmware" in rcxpy_says("datalog", status=1).stderr
    assert desk.holds(lejos_image())


@pytest.mark.needs("javac")
@pytest.mark.parametrize("firmware", ["lejos", "none"])
def test_a_lone_program_is_built_for_the_firmware_that_the_brick_has_or_gets(desk, folder, firmware):
    desk.brick.install(firmware)
    rcxpy_says(
        "flash", "count.py", "--yes", "--firmware", write_firmware(folder / "f", checksum=LEJOS_CHECKSUM)
    )
    assert desk.holds(build("count.py", "lejos").image)
    assert "skipped  battery" in rcxpy_says("doctor").stdout


def test_a_lejos_program_that_is_running_must_be_stopped(desk, folder):
    (folder / "a.bin").write_bytes(lejos_image())
    desk.brick.load(lejos_image().replace(b"\xb1", b"\xa7\0\0", 1)[:-3] + b"\x10")
    desk.brick.press_run()
    assert "leJOS program may still be running" in rcxpy_says("flash", "a.bin", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["flash", "gone.py"], 1, "gone.py"),
        (["flash", "gone.rcx"], 1, "there is no file gone.rcx"),
        (["flash", "count.py", "-D", "NOPE=1"], 1, "NOPE"),
        (["flash", "count.py", "-D", "FIRST"], 2, "NAME=VALUE"),
        (["flash", "count.py", "--slot", "6"], 2, "--slot"),
        (["flash", "count.py", "-D", "FIRST=2", "-D", "FIRST=3"], 2, "two values"),
        (["flash", "count.py", "--fast"], 2, "no file is known"),
        (["flash", "-D", "NUMBER=7"], 1, "several robots: ada, bob, cy"),
        (["build", "game.toml", "-D", "NUMBER=7"], 1, "several robots: ada, bob, cy"),
        (["flash", "--robot", "cy", "-D", "NUMBER=0x1"], 1, "several robots: ada, cy"),
        (["flash", "--robot", "cy", "-D", "NUMBER=2-1"], 1, "not a whole number"),
        (["flash", "a.bin", "--clear"], 1, "--clear needs LEGO's firmware"),
        (["flash", "a.bin", "--slot", "2"], 1, "--slot 2 needs LEGO's firmware"),
        (["flash", "count.py", "--robot", "ada"], 2, "need a roster"),
        (["flash", "count.py", "--firmware", "count.py"], 1, "not an S-record"),
        (["flash", "--robot", "bobb"], 1, "did you mean 'bob'"),
        (["flash", "firm0332.lgo"], 1, "rcxpy firmware"),
        (["flash"], 1, "no terminal"),
        (["firmware", "game.toml", "--yes"], 1, "not an S-record"),
    ],
)
def test_faults_in_the_input_never_reach_the_brick(desk, folder, arguments, status, words):
    (folder / "a.bin").write_bytes(lejos_image())
    assert words in rcxpy_says(*arguments, status=status).stderr
    assert desk.air.bytes_sent == 0


def test_the_whole_roster_is_built_before_a_brick_is_touched(desk, folder):
    (folder / "bad.py").write_text("def (")
    (folder / "game.toml").write_text(
        ROSTER + '[robots.di]\nnumber = 4\nprogram = "bad.py"\nrole = "bug"\ntarget = "direct"\n'
    )
    assert "bad.py:1:" in rcxpy_says("flash", "--yes", status=1).stderr
    assert desk.air.bytes_sent == 0


def test_a_roster_is_flashed_one_brick_at_a_time_and_resumes(desk, monkeypatch):
    desk.brick.switch_off()
    bricks, flat = {name: Brick(desk.air, name) for name in ("ada", "bob", "cy")}, {"bob"}
    asked = []

    def builder(prompt):
        asked.append(prompt.split()[1])
        for name, brick in bricks.items():
            brick.switch_on() if name == asked[-1] and name not in flat else brick.switch_off()
        return ""

    monkeypatch.setattr("rcxhost.cli.flash.ask", builder)
    assert "robots that remain: bob, cy; --resume" in rcxpy_says("flash", status=1).stderr
    flat.clear()
    assert len(rcxpy_says("flash", "--resume").stdout.splitlines()) == 2
    assert asked == ["ada", "bob", "bob", "cy"]
    assert len({brick.stored_program(0) for brick in bricks.values()} - {None}) == 3
    assert len(rcxpy_says("flash", "--resume").stdout.splitlines()) == 3  # A finished roster starts afresh.


def test_resuming_does_not_skip_a_robot_whose_program_has_changed(desk):
    assert rcxpy_says("flash", "--robot", "ada").stdout.startswith("ada: ")
    assert "ada: " in rcxpy_says("flash", "--resume", "-D", "FIRST=2", answers="\n" * 3).stdout


def test_the_simulated_port_needs_no_answers_and_no_firmware_file(folder):
    assert len(rcxpy_says("flash", "--port", "sim").stdout.splitlines()) == 3
    (folder / "a.bin").write_bytes(lejos_image())
    assert "on leJOS" in rcxpy_says("flash", "a.bin", "--port", "SIM").stdout
    assert "3.32" in rcxpy_says("firmware", write_firmware(folder / "f"), "--port", "sim", "--fast").stdout


def test_a_rehearsal_writes_nothing(desk, folder):
    rcxpy_says("flash", "--robot", "ada")
    flashed = (folder / "state/flashed.json").read_bytes()
    rcxpy_says("firmware", write_firmware(folder / "f"), "--port", "sim")
    assert "passed over" in rcxpy_says("flash", "--port", "sim", "--firmware", "f").stderr
    assert "ada: " not in rcxpy_says("flash", "--port", "sim", "--resume").stdout
    result = rcxpy_says("firmware", write_firmware(folder / "g", checksum=None), "--port", "sim")
    assert "an unknown firmware" in result.stdout
    assert "3.32" not in result.output
    assert not (folder / "config").exists()
    assert (folder / "state/flashed.json").read_bytes() == flashed


def test_one_robot_may_have_a_number_that_no_other_has(desk):
    rcxpy_says("flash", "--robot", "cy", "-D", "NUMBER=7")
    assert desk.holds(build("count.py", defines={"NUMBER": 7}).image)


def test_yes_does_not_put_two_robots_on_one_brick(desk):
    result = rcxpy_says("flash", "--yes", status=1)
    assert len(result.stdout.splitlines()) == 1
    assert "robots that remain: bob, cy" in result.stderr
    assert desk.holds(build("count.py", defines={"NUMBER": 1}).image)


@pytest.mark.parametrize(("prints", "is_full"), [(50, False), (2100, True)])
def test_the_datalog_says_when_it_was_full(desk, folder, prints, is_full):
    (folder / "a.py").write_text(f"for i in range({prints}):\n    print(i)\n")
    assert ("keeps only the first" in rcxpy_says("flash", "a.py").stderr) == is_full
    desk.brick.press_run()
    desk.timeline.sleep(60)
    result = rcxpy_says("datalog")
    assert ("was full" in result.stderr) == is_full
    values = [int(row.split(",")[3]) for row in result.stdout.splitlines()[1:]]
    assert values == list(range(len(values)))
    assert len(values) >= min(prints, 2000)


def test_firmware_asks_before_it_erases(desk, folder):
    path = write_firmware(folder / "f.lgo")
    for answers in ("", "n\n"):
        assert "--yes" in rcxpy_says("firmware", path, status=1, answers=answers).stderr
    assert not desk.brick.firmware_image
    rcxpy_says("firmware", path, answers="Y\n")
    assert len(desk.brick.firmware_image) == 700


def verdicts(result):
    return [tuple(line.split()[:2]) for line in result.stdout.splitlines()[2:]]


def test_doctor_walks_on_until_a_check_fails(desk):
    subjects = ["port", "tower", "brick", "firmware", "battery"]
    result = rcxpy_says("doctor", "--trace")
    assert verdicts(result) == [("ok", subject) for subject in subjects]
    assert "from RCX_PORT" in result.stdout
    assert "desk > 55 ff 00 10 ef 10 ef" in result.stderr
    for harm, failed, words in [
        (lambda: desk.brick.battery.set(6000), 4, "battery is weak"),
        (lambda: desk.brick.install("lego", 309), 3, "too old"),
        (lambda: desk.brick.install("none"), 3, "has no firmware"),
        (desk.brick.switch_off, 2, "echoes, but no brick"),
        (lambda: setattr(desk.wire, "echo", type(desk.wire.echo).ABSENT), 1, "silence"),
    ]:
        harm()
        desk.timeline.sleep(10)
        result = rcxpy_says("doctor", status=1)
        assert verdicts(result) == [
            *(("ok", subject) for subject in subjects[:failed]),
            ("FAILED", subjects[failed]),
        ]
        assert words in result.stderr


@contextmanager
def virtual_brick(rcxpy, *options):
    with subprocess.Popen([*rcxpy, "brick", *options], stdout=subprocess.PIPE, text=True) as brick:
        try:
            yield brick.stdout.readline().strip()
        finally:
            brick.terminate()


@pytest.mark.parametrize("options", [[], ["--tcp", "0"]], ids=["pty", "tcp"])
def test_firmware_then_two_flashes_in_a_row_through_a_real_port(rcxpy, folder, options):
    (folder / "a.rcx").write_bytes(stock_image())
    with virtual_brick(rcxpy, "--firmware", "none", *options) as port:
        result = rcxpy_says("firmware", write_firmware(folder / "f"), "--port", port, "--fast")
        assert ("normal speed" in result.stderr) == bool(options)
        for _ in range(2):
            assert "holds a.rcx (501 bytes)" in rcxpy_says("flash", "a.rcx", "--port", port).stdout


@pytest.mark.needs("nqc")
def test_doctor_finds_the_firmware_that_nqc_has_installed(rcxpy, folder):
    with virtual_brick(rcxpy, "--firmware", "none") as port:
        assert "has no firmware" in rcxpy_says("doctor", "--port", port, status=1).stderr
        command = ["nqc", "-TRCX2", f"-S{port}", "-firmware", write_firmware(folder / "f.lgo")]
        subprocess.run(command, check=True, capture_output=True, timeout=60)
        assert "LEGO's firmware 3.32" in rcxpy_says("doctor", "--port", port).stdout


def test_a_terminal_gets_a_progress_bar_with_the_time_left(rcxpy, folder):
    pty = pytest.importorskip("pty")
    (folder / "a.rcx").write_bytes(stock_image())
    far, near = pty.openpty()
    with open(far, "rb", buffering=0) as screen:
        command = [*rcxpy, "flash", "a.rcx", "--port", "sim"]
        with subprocess.Popen(
            command, stderr=near, stdout=near, env={**os.environ, "TERM": "xterm"}
        ) as flash:
            os.close(near)
            shown = b""
            with suppress(OSError):  # Linux ends a terminal's output with an error.
                while data := screen.read(4096):
                    shown += data
    assert flash.returncode == 0
    assert b"250 of 500 bytes, 0:03 left" in shown
    assert shown.rindex(b"\x1b[?25h") < shown.index(b"now holds")  # The cursor is back, and the bar gone.


@pytest.mark.skipif(os.name == "nt", reason="it sends SIGINT")
def test_ctrl_c_at_a_question_and_a_pipe_that_never_answers(rcxpy):
    with virtual_brick(rcxpy) as port:
        script = "import rcxhost.cli as c, rcxhost.cli.console as k; k.PIPE_PATIENCE = {}; c.main()"
        for patience, words in ((0.1, "no terminal"), (60, "interrupted; what the brick holds is unchanged")):
            command = [rcxpy[0], "-c", script.format(patience), "flash", "--port", port]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as flash:
                assert flash.stderr.read(10) == "Switch ada"
                if patience > 1:
                    flash.send_signal(signal.SIGINT)
                rest = flash.stderr.read()
                assert flash.wait() == 1
            assert words in rest
            assert "robots that remain: ada, bob, cy" in rest


def test_the_datalog_of_a_program_is_its_lines_and_no_other_program_s(desk, folder):
    text = 'for k in range(3):\n    print("lap", k, "slow" if k else "quick")\n'
    (folder / "laps.py").write_text(text)
    (folder / "other.py").write_text(text.replace("lap", "turn"))
    rcxpy_says("flash", "laps.py")
    desk.brick.press_run()
    desk.timeline.sleep(10)
    assert rcxpy_says("datalog", "laps.py").stdout == "lap 0 quick\nlap 1 slow\nlap 2 slow\n"
    assert "not written by this build" in rcxpy_says("datalog", "other.py", status=1).stderr
    assert rcxpy_says("datalog").stdout.startswith("entry,source")
