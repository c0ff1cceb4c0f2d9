"""The real-time path: pyserial, the thread and `rcxpy dacta`, against a box on a pseudo-terminal."""

import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from rcxhost.cli import rcxpy as cli
from rcxhost.dacta.port import open_box
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.serve import Server
from rcxhost.sim.timeline import Timeline

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs pseudo-terminals")


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Desk:
    def __init__(self, server, timeline):
        self.call = server.call
        self.virtual = VirtualBox(timeline, banner=True)
        self.port = server.add_pty(self.virtual)

    def lit(self):
        return self.call(lambda: {port for port in range(1, 9) if self.virtual.is_on(port)})


@pytest.fixture
def desk():
    timeline = Timeline(speed=1.0)
    with Server(timeline) as server:
        desk = Desk(server, timeline)
        server.start()
        yield desk


def test_the_thread_reads_and_keeps_the_box_awake_while_the_caller_sleeps(desk):
    with open_box(desk.port) as box:
        box.connect()
        box.light_only({2})
        for pressed in (True, False):
            desk.call(lambda pressed=pressed: desk.virtual.set_pressed(4, pressed))
            time.sleep(1.2)
        assert desk.lit() == {2}
        assert list(map(str, box.take_events())) == ["connected", "input 4 pressed", "input 4 released"]
    eventually(lambda: desk.lit() == set())


def test_a_port_that_appears_later_is_opened(desk, tmp_path):
    path = tmp_path / "adapter"
    with open_box(f"serial:{path}") as box:
        box.light_only({8})
        eventually(lambda: box.problem is not None)
        path.symlink_to(desk.port)
        eventually(lambda: desk.lit() == {8})


def test_the_self_test_prints_inputs_and_leaves_the_outputs_off(desk, rcxpy):
    command = [*rcxpy, "dacta", "--port", desk.port, "--on", "a, C", "--sensor", "6=rotation"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            eventually(lambda: desk.lit() == {1, 3})
            assert process.stdout.readline() == "input 6 rotation 0 steps\n"
            desk.call(lambda: desk.virtual.set_pressed(3, True))
            assert process.stdout.readline() == "input 3 pressed\n"
            desk.call(lambda: desk.virtual.set_pressed(3, False))
            assert process.stdout.readline() == "input 3 released\n"
            desk.call(lambda: desk.virtual.turn(6, -3))
            assert process.stdout.readline() == "input 6 rotation -3 steps\n"
        finally:
            process.terminate()
    assert process.returncode == 0
    eventually(lambda: desk.lit() == set())


def test_trace_shows_the_handshake_and_the_farewell(desk):
    result = CliRunner().invoke(cli, ["dacta", "--port", desk.port, "--seconds", "0.1", "--trace"])
    assert (result.exit_code, result.stdout) == (0, "")
    assert "> 70 00 23 23 23" in result.stderr
    assert "> 90 ff 70" in result.stderr


def test_a_missing_port_is_named(tmp_path):
    result = CliRunner().invoke(cli, ["dacta", "--port", str(tmp_path / "nothing")])
    assert result.exit_code == 1
    assert "no such port" in result.stderr


@pytest.mark.parametrize(
    "wrong", ["--on=I", "--on=AB", "--sensor=1=light", "--sensor=9=raw", "--seconds=nan"]
)
def test_wrong_usage(wrong):
    assert CliRunner().invoke(cli, ["dacta", "--port", "unused", wrong]).exit_code == 2


def test_a_box_behind_a_tcp_port():
    timeline = Timeline(speed=1.0)
    with Server(timeline) as server:
        port = server.add_tcp(VirtualBox(timeline))
        server.start()
        with open_box(port) as box:
            eventually(lambda: box.connected)


def test_a_usb_tower_is_no_port_for_the_box():
    assert "needs a serial port" in CliRunner().invoke(cli, ["dacta", "--port", "usb"]).stderr


def test_ctrl_c_before_the_box_has_answered_is_no_success(monkeypatch, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("rcxhost.dacta.ControlBox.connect", interrupt)
    assert CliRunner().invoke(cli, ["dacta", "--port", str(tmp_path / "nothing")]).exit_code == 1
