"""The wires of the operating system, on pseudo-terminals and loopback ports that the tests make."""

import errno
import os
import socket
from types import SimpleNamespace

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from rcxc.errors import UserError
from rcxhost.flash import flash_program
from rcxhost.link.packets import FAST, NORMAL
from rcxhost.link.towers import TowerKind, devices, open_tower, problems
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.serve import Server
from rcxhost.sim.tower import Echo
from rcxhost.wire import UnpluggedError
from tests.rcxhost.link.samples import stock_image

termios = pytest.importorskip("termios")


@pytest.fixture
def serve():
    """Starts one tower with a brick for each echo given, and returns their ports."""
    timeline = Timeline(speed=1.0)
    with Server(timeline) as server:

        def start(*echoes):
            airs = [Air(timeline, instant=True) for _ in echoes]
            for air in airs:
                Brick(air)
            names = [
                server.add_pty(VirtualTower(air, echo=echo)) for air, echo in zip(airs, echoes, strict=True)
            ]
            server.start()
            return names

        yield start


@pytest.fixture
def pty():
    """A port with nothing behind it: the far end, and the name."""
    far, near = os.openpty()
    with os.fdopen(far, "rb", buffering=0) as far_end, os.fdopen(near, "rb"):
        yield far_end, os.ttyname(near)


def plug_in(monkeypatch, vendors):
    ports = [ListPortInfo(name, skip_link_detection=True) for name in vendors]
    for port in ports:
        port.vid = vendors[port.device]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: ports)


def test_a_port_opens_again_and_changes_speed(pty):
    far_end, name = pty
    for _ in range(2):
        with open_tower(name) as tower:
            for line, speed in ((FAST, termios.B4800), (NORMAL, termios.B2400)):
                tower.set_line(line)
                settings = termios.tcgetattr(far_end)
                assert (settings[4], bool(settings[2] & termios.PARODD)) == (speed, line.parity)


def test_a_port_in_use_is_busy(pty):
    with open_tower(pty[1]), pytest.raises(UserError, match="is busy"):
        open_tower(pty[1])


def test_a_missing_port_lists_those_present_and_says_where_its_name_came_from(monkeypatch, tmp_path):
    plug_in(monkeypatch, {"/dev/ttyUSB7": 0x0403})
    monkeypatch.setenv("RCXTTY", str(tmp_path / "gone"))
    with pytest.raises(UserError, match=r"no such port.*RCXTTY") as failure:
        open_tower()
    assert "/dev/ttyUSB7" in failure.value.hint


@pytest.mark.parametrize("prefix", ["", "usb:"])
def test_a_plain_file_is_not_written_to(tmp_path, prefix):
    (path := tmp_path / "robot.py").write_text("keep")
    with pytest.raises(UserError, match="is not a"):
        open_tower(f"{prefix}{path}")
    assert path.read_text() == "keep"


def test_no_permission_prints_a_udev_rule_on_linux(monkeypatch, pty):
    def refuse(*_, **__):
        raise serial.SerialException(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    monkeypatch.setattr(problems, "sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(UserError, match="no permission") as failure:
        open_tower(pty[1])
    assert "udev" not in failure.value.hint
    problems.sys.platform = "linux"
    for port, rule in ((pty[1], "KERNEL=="), (f"usb:{pty[1]}", 'ATTRS{idProduct}=="0001"')):
        with pytest.raises(UserError, match="no permission") as failure:
            open_tower(port)
        assert rule in failure.value.hint


@pytest.mark.parametrize("prefix", ["serial:", "usb:"])
def test_pulling_the_plug(pty, prefix):
    far_end, name = pty
    with open_tower(prefix + name) as tower:
        far_end.close()
        with pytest.raises(UnpluggedError):
            tower.poll(1.0)


def test_the_kernel_node_at_any_index(serve, tmp_path, monkeypatch):
    (tmp_path / "legousbtower12").symlink_to(*serve(Echo.ABSENT))
    monkeypatch.setattr(devices, "NODE_PATTERNS", (str(tmp_path / "legousbtower*"),))
    for port in (None, "usb", str(tmp_path / "legousbtower12")):
        with open_tower(port) as tower:
            assert (tower.kind, tower.fast_line) == (TowerKind.USB, None)
    with open_tower() as tower:
        assert "holds" in flash_program(tower, stock_image())


def test_only_likely_ports_are_probed(serve, pty, monkeypatch):
    [tower_port], (far_end, modem) = serve(Echo.WHOLE), pty
    plug_in(monkeypatch, {modem: 0x2341, tower_port: 0x0403})
    with open_tower() as tower:
        assert tower.name == tower_port
    os.set_blocking(far_end.fileno(), False)
    assert not far_end.read(1)


def test_serial_ports_with_no_hardware_are_neither_probed_nor_listed(monkeypatch, tmp_path):
    names = [f"ttyS{number}" for number in range(32)]
    for name in names:
        (folder := devices.SYSFS_CLASSES / "tty" / name).mkdir(parents=True)
        (folder / "type").write_text("4\n" if name == "ttyS1" else "0\n")
    plug_in(monkeypatch, {str(tmp_path / name): None for name in names})
    assert devices.serial_ports() == [(str(tmp_path / "ttyS1"), True)]
    (folder.with_name("ttyS1") / "type").write_text("0\n")
    with pytest.raises(UserError, match="no tower was found") as failure:
        open_tower()
    assert (
        failure.value.hint == "no ports are present: plug the tower in, or try --port sim for a virtual brick"
    )


def test_several_towers_need_a_choice(serve, monkeypatch):
    names = serve(Echo.WHOLE, Echo.ABSENT)
    plug_in(monkeypatch, dict.fromkeys(names, 0x067B))
    with pytest.raises(UserError, match="several towers"):
        open_tower()
    with open_tower(choose=lambda _: names[1]) as tower:
        assert tower.name == names[1]


def test_a_silent_port_is_not_a_tower(pty, monkeypatch):
    plug_in(monkeypatch, {pty[1]: 0x0403})
    with pytest.raises(UserError, match="no tower was found"):
        open_tower()


def test_a_server_that_is_not_there_or_leaves():
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        port = f"tcp:127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(UserError, match="cannot connect"):
            open_tower(port)
        server.listen()
        with open_tower(port) as tower:
            server.accept()[0].close()
            with pytest.raises(UnpluggedError):
                tower.poll(5.0)
            assert tower.reopen()
