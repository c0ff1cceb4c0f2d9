import errno
from types import SimpleNamespace

import pytest
from usb.core import USBError

from rcxc.errors import UserError
from rcxhost.flash import flash_firmware, flash_program
from rcxhost.link.packets import FAST_WITH_PARITY
from rcxhost.link.towers import devices, node_wire, open_tower, usb_wire
from rcxhost.wire import UnpluggedError
from tests.rcxhost.link.desk import Desk
from tests.rcxhost.link.fake_node import FakeNode
from tests.rcxhost.link.fake_usb import FakeTower
from tests.rcxhost.link.samples import firmware_file, stock_image

NODE = "/dev/usb/legousbtower0"
only_linux = pytest.mark.parametrize("platform", ["linux"])


@pytest.fixture(params=["linux", "darwin", "win32"])
def platform(request):
    return request.param


@pytest.fixture
def desk(monkeypatch, platform):
    desk = Desk()
    desk.usb = FakeTower(desk.air, platform)
    monkeypatch.setattr(usb_wire, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(devices, "usb_backend", lambda: desk.usb)
    for module in ("tower", "polling"):
        monkeypatch.setattr(f"rcxhost.link.towers.{module}.WallClock", lambda: desk.timeline)
    return desk


@pytest.fixture
def node(desk, monkeypatch):
    node = FakeNode(desk.air)
    monkeypatch.setattr(devices, "kernel_nodes", lambda: [NODE] if desk.usb.kernel_has_it else [])
    monkeypatch.setattr(node_wire, "os", node)
    monkeypatch.setattr(node_wire, "select", node)
    return node


def give_node_to(address):
    """As sysfs has it: the node's device is an interface, whose parent knows the address."""
    interface = devices.SYSFS_CLASSES / "1-2" / "1-2.1"
    interface.mkdir(parents=True)
    (interface.parent / "busnum").write_text("1\n")
    (interface.parent / "devnum").write_text(f"{address}\n")
    (entry := devices.SYSFS_CLASSES / "usbmisc" / "legousbtower0").mkdir(parents=True)
    (entry / "device").symlink_to(interface)


def test_the_tower_is_found_and_sends_each_long_block_whole_and_once(desk, platform):
    with open_tower() as tower:
        flash_program(tower, stock_image())
    assert desk.holds(stock_image())
    assert len([sent for sent in desk.packets if len(sent.data) > 400]) == 2
    assert desk.usb.kernel_has_it == (platform == "linux")


def test_a_tower_that_takes_no_bytes_has_stopped_working(desk):
    with open_tower() as tower:
        desk.usb.is_stuck = True
        with pytest.raises(UnpluggedError):
            tower.send(b"\x10")
    assert desk.timeline.now() < 3


def test_fast_mode_keeps_the_parity_bit(desk):
    file = firmware_file()
    with open_tower("usb") as tower:
        flash_firmware(tower, file, desk.log, fast=True)
    assert desk.brick.firmware_image == file.image.data
    assert [sent.line for sent in desk.packets if len(sent.data) == 210] == [FAST_WITH_PARITY] * 3
    assert desk.usb.send_speed == 0x08


@pytest.mark.parametrize(("port", "setting"), [("usb", 2), ("usb:short", 1), ("usb:long", 3)])
def test_ranges(desk, platform, port, setting):
    with open_tower(port) as tower:
        assert tower.ask(b"\x10", {0xEF: 1}, 0.2) == b"\xef"
        assert desk.usb.range == (min(setting, 2) if platform == "win32" else setting)
    with open_tower("usb"):  # The last program may have left it at high power.
        assert desk.usb.configuration == 1
    assert desk.usb.kernel_has_it == (platform == "linux")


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
    ("platform", "error", "words"),
    [
        ("linux", USBError("", errno=errno.EACCES), 'ATTRS{idVendor}=="0694"'),
        ("win32", NotImplementedError(), "Zadig"),
        ("win32", USBError("", errno=errno.ENOENT), "Zadig"),
        ("win32", USBError("", errno=errno.EACCES), "busy"),
        ("darwin", USBError("", errno=errno.EACCES), "busy"),
    ],
)
def test_why_it_does_not_open(desk, error, words):
    desk.usb.open_error = error
    with pytest.raises(UserError) as failure:
        open_tower("usb")
    assert words in str(failure.value)


def test_a_tower_that_another_program_has_claimed_is_busy(desk):
    desk.usb.has_other_user, desk.usb.kernel_has_it, desk.usb.configuration = True, False, 2
    with pytest.raises(UserError, match="is busy") as failure:
        open_tower("usb")
    assert "udev" not in str(failure.value)
    assert desk.usb.configuration == 2


@only_linux
@pytest.mark.parametrize("sysfs_tells", [True, False])
def test_the_driver_is_not_detached_under_a_program_that_has_the_node_open(desk, node, sysfs_tells):
    if sysfs_tells:
        give_node_to(5)
    desk.usb.attach_kernel_driver = None  # To put it back afterwards would be too late.
    with open_tower(NODE), pytest.raises(UserError, match="usb is busy"):
        open_tower("usb")
    assert desk.usb.kernel_has_it


@only_linux
@pytest.mark.parametrize("is_permitted", [True, False])
def test_a_node_that_nobody_uses_gives_way_to_libusb(desk, node, is_permitted):
    node.is_permitted = is_permitted
    with open_tower("usb") as tower:
        assert tower.fast_line and not node.is_open


@only_linux
def test_the_node_of_another_tower_neither_blocks_nor_replaces_this_one(desk, node):
    give_node_to(6)
    with open_tower(NODE), open_tower("usb") as tower:
        assert tower.fast_line
    desk.usb.open_error = USBError("", errno=errno.EACCES)
    with pytest.raises(UserError, match="no permission"):
        open_tower("usb")


@only_linux
def test_the_node_serves_where_libusb_may_not_and_a_reply_ends_the_wait(desk, node):
    desk.usb.open_error = USBError("", errno=errno.EACCES)
    with open_tower("usb") as tower:
        assert tower.ask(b"\x10", {0xEF: 1}, 5.0) == b"\xef"
        assert desk.timeline.now() < 0.15
        flash_program(tower, stock_image())
    assert desk.holds(stock_image())


@only_linux
def test_towers_are_numbered_by_socket(desk, monkeypatch):
    towers = [
        SimpleNamespace(bus=bus, port_numbers=path) for bus, path in ((2, (1,)), (1, (3, 1)), (1, (2,)))
    ]
    monkeypatch.setattr("usb.core.find", lambda **_: iter(towers))
    assert devices.usb_towers() == towers[::-1]


def test_a_second_tower_that_is_not_there(desk):
    with pytest.raises(UserError, match="no USB tower is plugged in as usb2") as failure:
        open_tower("usb2")
    assert "the ports present are usb;" in failure.value.hint


def test_without_libusb():
    with pytest.raises(UserError, match="libusb"):
        open_tower("usb")
