"""Why a tower will not open, and what to do about it."""

import os
import sys
from contextlib import suppress

from rcxc.errors import UserError
from rcxhost.link.towers import devices
from rcxhost.wire import UnpluggedError

UDEV_FILE = "/etc/udev/rules.d/90-legotower.rules"
UDEV_RULE = (
    f'ATTRS{{idVendor}}=="{devices.VENDOR:04x}", ATTRS{{idProduct}}=="{devices.PRODUCT:04x}", MODE="0666"'
)


class NoTowerError(UserError):
    """Nothing is at that port."""


class BusyError(UserError):
    """Another program has the port."""


def present_ports_hint() -> str:
    names = [*map(str, devices.usb_ports()), *(port.device for port in devices.serial_ports())]
    if not names:
        return "no ports are present: plug the tower in, or try --port sim for a virtual brick"
    return f"the ports present are {', '.join(names)}; choose one with --port"


def no_such_port(name: str) -> UserError:
    return NoTowerError(f"there is no such port as {name}", present_ports_hint())


def no_usb_tower(name: str) -> UserError:
    return NoTowerError(f"no USB tower is plugged in as {name}", present_ports_hint())


def busy(name: str) -> UserError:
    return BusyError(
        f"the port {name} is busy: another program has it open",
        "close that program (another rcxpy, nqc, BricxCC or a terminal), then try again",
    )


def unplugged(name: str) -> UnpluggedError:
    return UnpluggedError(f"{name} was unplugged, or has stopped working", "plug it in again")


def usb_not_permitted(name: str) -> UserError:
    return UserError(
        f"no permission to use the USB tower at {name}",
        f"put this udev rule in {UDEV_FILE}, then plug the tower in again:\n    {UDEV_RULE}",
    )


def serial_not_permitted(device: str) -> UserError:
    message = f"no permission to use the port {device}"
    if sys.platform != "linux":
        return UserError(
            message, f"ask the computer's administrator for the right to read and write {device}"
        )
    import grp

    group = "dialout"
    with suppress(OSError, KeyError):
        group = grp.getgrgid(os.stat(device).st_gid).gr_name if os.stat(device).st_gid else group
    rule = f'KERNEL=="{os.path.basename(os.path.realpath(device))}", MODE="0666"'
    return UserError(
        message,
        f"run 'sudo usermod -aG {group} $USER' and log in again, or put this udev rule in {UDEV_FILE}:"
        f"\n    {rule}",
    )


def no_windows_driver() -> UserError:
    return UserError(
        "the USB tower is plugged in, but Windows has no usable driver for it",
        "bind the WinUSB driver to 'LEGO USB Tower' with Zadig (zadig.akeo.ie); "
        "programs that need LEGO's own driver will then no longer see the tower",
    )


def no_libusb() -> UserError:
    return UserError(
        "the USB tower needs the libusb library, which is not installed",
        "run 'pip install libusb-package' (Debian and Ubuntu: sudo apt install libusb-1.0-0)",
    )
