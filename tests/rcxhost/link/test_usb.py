import errno

import pytest
from usb.core import USBError

from rcxc.errors import UserError
from rcxhost.flash import flash_firmware, flash_program
from rcxhost.link.packets import FAST_WITH_PARITY
from rcxhost.link.towers import devices, open_tower
from tests.rcxhost.link.desk import Desk
from tests.rcxhost.link.fake_usb import FakeTower
from tests.rcxhost.link.samples import firmware_file, stock_image


@pytest.fixture
def desk(monkeypatch):
    desk = Desk()
    desk.usb = FakeTower(desk.air)
    monkeypatch.setattr(devices, "usb_backend", lambda: desk.usb)
    monkeypatch.setattr("rcxhost.link.towers.tower.WallClock", lambda: desk.timeline)
    return desk


def test_the_tower_is_found_and_flashes_through_short_writes_and_lost_first_bytes(desk):
    with open_tower() as tower:
        flash_program(tower, stock_image())
    assert desk.holds(stock_image())
    assert desk.usb.short_writes
    assert len({sent.data for sent in desk.packets if len(sent.data) > 400}) == 2
    assert len([sent for sent in desk.packets if len(sent.data) > 400]) == 2
    assert desk.usb.kernel_has_it


def test_fast_mode_keeps_the_parity_bit(desk):
    file = firmware_file()
    with open_tower("usb") as tower:
        flash_firmware(tower, file, desk.log, fast=True)
    assert desk.brick.firmware_image == file.image.data
    assert [sent.line for sent in desk.packets if len(sent.data) == 210] == [FAST_WITH_PARITY] * 3
    assert desk.usb.send_speed == 0x08


@pytest.mark.parametrize(("port", "setting"), [("usb", 2), ("usb:short", 1), ("usb:long", 3)])
def test_ranges(desk, port, setting):
    with open_tower(port) as tower:
        assert tower.ask(b"\x10", {0xEF: 1}, 0.2) == b"\xef"
        assert desk.usb.range == setting
    with open_tower("usb"):  # The last program may have left it at high power.
        assert desk.usb.configuration == 1
    assert desk.usb.kernel_has_it


@pytest.mark.parametrize("allowed", [True, False])
def test_long_range_needs_high_power_and_outlasts_unplugging(desk, allowed):
    desk.usb.allows_high_power = allowed
    with open_tower("usb") as tower:
        assert tower.set_long_range() is allowed
        desk.usb.is_plugged_in = False
        with pytest.raises(UserError, match="unplugged"):
            tower.poll()
        assert not tower.reopen()
        desk.usb.is_plugged_in = True
        assert tower.reopen()
        assert tower.ask(b"\x10", {0xEF: 1}, 0.2) == b"\xef"
        assert desk.usb.range == (3 if allowed else 2)


@pytest.mark.parametrize(
    ("platform", "step", "error", "words"),
    [
        ("linux", "open_error", USBError("", errno=errno.EACCES), 'ATTRS{idVendor}=="0694"'),
        ("linux", "claim_error", USBError("", errno=errno.EBUSY), "busy"),
        ("win32", "open_error", NotImplementedError(), "Zadig"),
        ("win32", "open_error", USBError("", errno=errno.ENOENT), "Zadig"),
        ("win32", "open_error", USBError("", errno=errno.EACCES), "busy"),
    ],
)
def test_why_it_does_not_open(desk, monkeypatch, platform, step, error, words):
    import rcxhost.link.towers.usb_wire as usb_wire

    monkeypatch.setattr(usb_wire, "sys", type("sys", (), {"platform": platform}))
    setattr(desk.usb, step, error)
    with pytest.raises(UserError) as failure:
        open_tower("usb")
    assert words in str(failure.value)
    assert desk.usb.kernel_has_it


def test_a_second_tower_that_is_not_there(desk):
    with pytest.raises(UserError, match="no USB tower is plugged in as usb2") as failure:
        open_tower("usb2")
    assert "the ports present are usb;" in failure.value.hint


def test_without_libusb():
    with pytest.raises(UserError, match="libusb"):
        open_tower("usb")
