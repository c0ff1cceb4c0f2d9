import pytest

from rcxc.errors import UserError
from rcxhost.link.towers import ports
from rcxhost.link.towers.ports import NodePort, SerialPort, TcpPort, UsbPort, configured_port, parse_port


@pytest.mark.parametrize(
    ("text", "port"),
    [
        ("usb", UsbPort()),
        (" USB ", UsbPort()),
        ("usb2", UsbPort(2)),
        ("usb:Short", UsbPort(1, "short")),
        (r"\\.\LEGOTOWER1", UsbPort()),
        (r"usb:\\.\legotower2", UsbPort(2)),
        ("usb:/dev/tower", NodePort("/dev/tower")),
        ("/dev/usb/legousbtower3", NodePort("/dev/usb/legousbtower3")),
        ("/dev/legousbtower0", NodePort("/dev/legousbtower0")),
        ("/dev/cu.usbserial-2410", SerialPort("/dev/cu.usbserial-2410")),
        ("/dev/ttyUSB0", SerialPort("/dev/ttyUSB0")),
        ("/dev/serial/by-path/pci-0:14.0-usb-0:1", SerialPort("/dev/serial/by-path/pci-0:14.0-usb-0:1")),
        ("Serial:/dev/ttyS1", SerialPort("/dev/ttyS1")),
        ("com:/dev/ttyS1", SerialPort("/dev/ttyS1")),
        ('serial : "/dev/ttyS1"', SerialPort("/dev/ttyS1")),
        ("com12:", SerialPort("COM12")),
        ("serial:COM1", SerialPort("COM1")),
        ("tcp", TcpPort("127.0.0.1", 50637)),
        ("TCP:desk", TcpPort("desk", 50637)),
        ("tcp:desk:81", TcpPort("desk", 81)),
        ("tcp:8000", TcpPort("127.0.0.1", 8000)),
        ("tcp://[::1]:81", TcpPort("::1", 81)),
        ("ncd:desk:87", TcpPort("desk", 87)),
    ],
)
def test_spellings(text, port):
    assert parse_port(text) == port


@pytest.mark.parametrize(
    "text", ["tcp:desk:x", "tcp:desk:0", "tcp:desk:70000", "tcp:a b", "serial:", "a\0b", "usb:\0"]
)
def test_bad_spellings(text):
    with pytest.raises(UserError):
        parse_port(text)


@pytest.fixture
def files(tmp_path, monkeypatch):
    paths = tmp_path / "user.conf", tmp_path / "system.conf"
    monkeypatch.setattr(ports, "CONFIG_FILES", tuple(map(str, paths)))
    return paths


def test_each_source_overrides_those_after_it(files, monkeypatch):
    assert configured_port(None) is None
    files[1].write_text("COM5")
    files[0].write_text("# nothing here\n")
    assert configured_port(None) == ("COM5", str(files[1]))
    files[0].write_text("COM4")
    assert configured_port(None).text == "COM4"
    monkeypatch.setenv("RCXTTY", "COM3")
    monkeypatch.setenv("RCX_PORT", "")
    assert configured_port("") == ("COM3", "RCXTTY")
    monkeypatch.setenv("RCX_PORT", "COM2")
    assert configured_port(None).text == "COM2"
    assert configured_port("COM1").text == "COM1"


@pytest.mark.parametrize(
    "data",
    [b"usb", b"\xef\xbb\xbfusb\r\n", b"\r# my tower\r\t'usb' # the new one\r"],
)
def test_configuration_files_as_people_save_them(files, data):
    files[0].write_bytes(data)
    assert configured_port(None).text == "usb"
