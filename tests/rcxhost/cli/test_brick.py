"""`rcxpy brick` as other programs meet it, the real nqc among them."""

import signal
import socket
import subprocess
from contextlib import contextmanager
from itertools import islice, takewhile
from types import SimpleNamespace

import pytest
import serial

from rcxc.targets import Target
from rcxhost.flash import flash_program
from rcxhost.link.packets import frame
from rcxhost.link.towers import open_tower
from rcxhost.programs import open_program
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.serve import HAS_PTYS, LOOPBACK, Server
from tests.rcxhost.link.samples import LEGO_CHECKSUM, data_records, firmware_bytes, record, stock_image

PING, PONG = frame(b"\x10"), frame(b"\xef")
needs_ptys = pytest.mark.skipif(not HAS_PTYS, reason="there are no pseudo-terminals here")


@contextmanager
def brick(rcxpy, *options, ending=signal.SIGTERM, stdin=subprocess.DEVNULL):
    pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*rcxpy, "brick", *options], text=True, **pipes) as process:
        try:
            served = SimpleNamespace(
                port=process.stdout.readline().strip(), log=process.stderr, keys=process.stdin
            )
            yield served
            process.send_signal(ending)
            process.wait(30)
            served.rest = process.stderr.read()
            assert (process.returncode, process.stdout.read()) == (0, "")
            assert "Traceback" not in served.rest
        finally:
            process.kill()


def nqc(port, *arguments, folder):
    command = ["nqc", "-TRCX2", f"-S{port}", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True, timeout=120).stdout


@needs_ptys
@pytest.mark.needs("nqc")
def test_nqc_downloads_runs_and_reads_the_log_twice(rcxpy, tmp_path):
    with brick(rcxpy, ending=signal.SIGINT) as served:
        for factor in (3, 5):
            source = f"""int n; sub log() {{ AddToDatalog(n); }}
                task main() {{ CreateDatalog(4); n = 1; repeat (3) {{ n *= -{factor}; log(); }} }}\n"""
            (tmp_path / "powers.nqc").write_text(source, encoding="utf-8")
            nqc(served.port, "-d", "powers.nqc", "-run", folder=tmp_path)
            lines = list(iter(served.log.readline, "the program has ended\n"))
            powers = [str((-factor) ** power) for power in (1, 2, 3)]
            assert lines[-3:] == [f"print: {power}\n" for power in powers]
            assert nqc(served.port, "-datalog", folder=tmp_path).split()[-3:] == powers
    assert "s on air" in served.rest


@needs_ptys
@pytest.mark.needs("nqc")
def test_nqc_downloads_a_direct_image(rcxpy, tmp_path):
    source = "sum = 0\nfor n in range(20):\n    sum += n * n\n    if n > 16:\n        print(sum)\n"
    (tmp_path / "squares.py").write_text(source, encoding="utf-8")
    subprocess.run([*rcxpy, "build", "squares.py", "--target", "direct", "-o", "."], cwd=tmp_path, check=True)
    with brick(rcxpy, ending=signal.SIGINT) as served:
        nqc(served.port, "-d", "squares.rcx", "-run", folder=tmp_path)
        assert "the program has ended\n" in iter(served.log.readline, "")
        assert nqc(served.port, "-datalog", folder=tmp_path).split()[-3:] == ["1785", "2109", "2470"]


@needs_ptys
@pytest.mark.needs("nqc")
@pytest.mark.parametrize("option", ["-firmware", "-firmfast"])
def test_nqc_installs_a_firmware(rcxpy, tmp_path, option):
    firmware = firmware_bytes(2026, LEGO_CHECKSUM)
    records = [*data_records(firmware), record(9, 0x8000), ""]
    (tmp_path / "made-up.lgo").write_text("\n".join(records), encoding="ascii")
    with brick(rcxpy, "--firmware", "none") as served:
        nqc(served.port, option, "made-up.lgo", folder=tmp_path)
        assert nqc(served.port, "-raw", "122300", folder=tmp_path).split() == ["4c", "01"]
    assert f"got {len(firmware)} bytes of firmware with checksum {sum(firmware) & 0xFFFF:04X}" in served.rest
    assert "acting as LEGO's firmware 3.32" in served.rest
    assert ("back in the ROM, at 4800 baud" in served.rest) == (option == "-firmfast")


def test_a_firmware_file_is_executed(rcxpy, tmp_path):
    no_routine = bytes.fromhex("5e001234")
    (tmp_path / "own.srec").write_text("\n".join([*data_records(no_routine), record(9, 0x8000)]), "ascii")
    with brick(rcxpy, "--tcp", "0", "--firmware", tmp_path / "own.srec") as served:
        lines = list(iter(served.log.readline, "switched on again\n"))
        assert "no routine at 0x1234" in "".join(lines)
        with open_tower(served.port) as tower:
            assert tower.ask(b"\x10", {0xEF: 1}, 30)


def flash(served, source, target, folder):
    (folder / "robot.py").write_text(source, encoding="utf-8")
    with open_tower(served.port) as tower:
        flash_program(tower, open_program(folder / "robot.py", target, {}).image)


def press(served, keys="\n"):
    served.keys.write(keys)
    served.keys.flush()


def printed_until_the_end(served):
    lines = takewhile(lambda line: line != "the program has ended\n", served.log)
    return [int(line.removeprefix("print:")) for line in lines if line.startswith("print:")]


def test_enter_from_a_pipe_runs_the_program_and_the_readings_count_from_each_run(rcxpy, target, tmp_path):
    source = """from rcx import LightSensor, Port, wait
first, second, third = LightSensor(Port.S1), LightSensor(Port.S2), LightSensor(Port.S3)
for _ in range(2):
    print(first.raw())
    print(second.raw())
    print(third.raw())
    wait(200)
"""
    options = ["--tcp", "0", "--sensor", "S1=700", "--sensor", "S1=800@0.15", "--sensor", "s2=5@0.15"]
    firmware = {"lejos": "lejos", "native": "none"}.get(target, "lego")
    with brick(rcxpy, *options, "--firmware", firmware, stdin=subprocess.PIPE) as served:
        flash(served, source, target, tmp_path)
        for keys in ("\n", "run\r\n"):
            press(served, keys)
            assert printed_until_the_end(served) == [700, 1023, 1023, 800, 5, 1023]


def test_each_line_is_one_press_and_the_end_of_input_ends_nothing(rcxpy, tmp_path):
    with brick(rcxpy, "--tcp", "0", stdin=subprocess.PIPE) as served:
        flash(served, "from rcx import wait\nwhile True:\n    wait(100)\n", Target.DIRECT, tmp_path)
        press(served, "\n\n\n")
        served.keys.close()
        news = (line.split()[-1] for line in served.log if line.startswith("the program has"))
        assert list(islice(news, 3)) == ["started", "ended", "started"]
        with open_tower(served.port) as tower:
            assert tower.ask(b"\x10", {0xEF: 1}, 30)


@needs_ptys
def test_a_signal_to_end_is_like_ctrl_c_for_the_brick_and_for_a_download_to_it(rcxpy, tmp_path):
    (tmp_path / "long.rcx").write_bytes(stock_image(main=5000))
    with brick(rcxpy, "--air-time") as served:
        command = [*rcxpy, "flash", "long.rcx", "--port", served.port, "--trace"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as flashing:
            next(line for line in flashing.stderr if "> 55 ff 00 45" in line)
            flashing.terminate()
            assert "interrupted; " in flashing.stderr.read()
    assert "s on air" in served.rest


def test_tcp(rcxpy):
    with brick(rcxpy, "--tcp", "0", "--firmware", "lejos") as served:
        scheme, host, port = served.port.split(":")
        assert (scheme, host) == ("tcp", LOOPBACK)
        for _ in range(2):
            with (
                socket.create_connection((host, int(port)), timeout=30) as client,
                client.makefile("rb") as heard,
            ):
                client.sendall(PING)
                assert heard.read(14) == PING + PONG
        taken = subprocess.run([*rcxpy, "brick", "--tcp", port], capture_output=True, text=True, timeout=60)
        assert taken.returncode == 1 and f"cannot listen on TCP port {port}" in taken.stderr


@needs_ptys
def test_a_served_wire_can_be_opened_again_and_again_at_8o1():
    timeline = Timeline()
    air = Air(timeline, instant=True)
    served_brick = Brick(air)
    with Server(timeline) as server:
        path = server.add_pty(VirtualTower(air))
        server.start()
        for _ in range(20):
            with serial.Serial(path, 2400, parity=serial.PARITY_ODD, timeout=30) as port:
                port.write(PING)
                assert port.read(14) == PING + PONG
        assert server.call(lambda: served_brick.bytes_sent) == 20 * len(PONG)
