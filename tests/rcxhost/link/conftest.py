import pytest

from rcxhost.link.towers import devices, ports


@pytest.fixture(autouse=True)
def nothing_plugged_in(monkeypatch, tmp_path):
    """No test may see, let alone probe, the ports of the computer that runs it."""
    monkeypatch.setattr(ports, "CONFIG_FILES", ())
    monkeypatch.setattr(devices, "NODE_PATTERNS", ())
    monkeypatch.setattr(devices, "SYSFS_CLASSES", tmp_path / "sysfs")
    monkeypatch.setattr(devices, "usb_backend", lambda: None)
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
