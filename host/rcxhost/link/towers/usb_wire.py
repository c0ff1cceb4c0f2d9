"""LEGO's USB tower through pyusb."""

import errno
import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any

import usb.core
import usb.util

from rcxc.errors import UserError
from rcxhost.link.packets import BYTE_TIME, FAST_WITH_PARITY, Line
from rcxhost.link.towers import devices, problems
from rcxhost.link.towers.node_wire import NodeWire
from rcxhost.link.towers.ports import RANGES

INTERFACE = 0
READ_ENDPOINT, WRITE_ENDPOINT = 0x81, 0x02
PACKET_SIZE = 8
LOW_POWER, HIGH_POWER = 1, 2  # Configurations. Long range needs the second.
VENDOR_IN = 0xC0  # Setters too are transfers from the tower.
IR_MODE = 0x0201
RANGE_PARAMETER = 0x02
SPEED_CODES = {2400: 0x0008, 4800: 0x0010}
CARRIER_KHZ = 38
BUSY_STATUS = 2
BUSY_TRIES, BUSY_PAUSE = 40, 0.05
TIMEOUT_MS = 1000
BACKLOG_MS = 2000  # For what the tower has still to send from its own buffer.
SHORTEST_READ_MS = 2  # The endpoint is polled each millisecond, and to libusb 0 means for ever.
LONGEST_READ = 512


class Request(IntEnum):
    SET_PARAMETER = 0x02
    RESET = 0x04
    SET_SEND_SPEED = 0xEF
    SET_RECEIVE_SPEED = 0xF1
    SET_CARRIER = 0xF4

    @property
    def reply_length(self) -> int:
        return 4 if self in (Request.SET_PARAMETER, Request.RESET) else 6


class UsbWire:
    fast_line = FAST_WITH_PARITY

    def __init__(self, device: Any, name: str, range_name: str | None = None) -> None:
        self._device = device
        self._name = name
        self._range_name = range_name
        self._took_from_kernel = False
        try:
            self._require_unused()
            self._start(LOW_POWER)
            if range_name == "long":
                self._switch_to_long_range()
            elif range_name:
                self._set_range(range_name)
        except (usb.core.USBError, NotImplementedError) as error:
            self.close()
            raise _explain(name, error) from error
        except BaseException:
            self.close()
            raise

    def write(self, data: bytes) -> None:
        # The tower takes bytes only as fast as it sends them. On macOS a write that times out counts none of
        # those that were taken, so it gets all the time that it needs, and is never repeated.
        with self._watch():
            while data:
                timeout = BACKLOG_MS + math.ceil(len(data) * BYTE_TIME * 1000)
                data = data[self._device.write(WRITE_ENDPOINT, data, timeout) :]

    def read(self, timeout: float) -> bytes:
        data, wait = b"", max(SHORTEST_READ_MS, math.ceil(timeout * 1000))
        with self._watch(), suppress(usb.core.USBTimeoutError):
            while len(data) < LONGEST_READ:
                piece = bytes(self._device.read(READ_ENDPOINT, PACKET_SIZE, wait))
                data, wait = data + piece, SHORTEST_READ_MS
                if len(piece) < PACKET_SIZE:
                    break
        return data

    def set_line(self, line: Line) -> None:
        with self._watch():
            self._request(Request.SET_SEND_SPEED, SPEED_CODES[line.baud])
            self._request(Request.SET_RECEIVE_SPEED, SPEED_CODES[line.baud])
            self._request(Request.SET_CARRIER, CARRIER_KHZ)  # The tower doubles it with the speed.

    def set_long_range(self) -> bool:
        """A range that the user put in the port's name stays."""
        with self._watch():
            return self._range_name in (None, "long") and self._switch_to_long_range()

    def close(self) -> None:
        with suppress(usb.core.USBError, NotImplementedError):
            usb.util.release_interface(self._device, INTERFACE)
            if self._took_from_kernel:
                self._device.attach_kernel_driver(INTERFACE)
        with suppress(usb.core.USBError):
            usb.util.dispose_resources(self._device)

    def _start(self, configuration: int) -> None:
        self._take_from_kernel()
        self._device.set_configuration(configuration)
        self._take_from_kernel()  # The driver binds again to the interface of a new configuration.
        usb.util.claim_interface(self._device, INTERFACE)
        # The first write fails without a reset, which also undoes every setting.
        self._request(Request.RESET, 0)
        self._request(Request.SET_PARAMETER, IR_MODE)

    def _require_unused(self) -> None:
        """Before a configuration is set, which on macOS would end another program's use of the tower."""
        self._take_from_kernel()
        usb.util.claim_interface(self._device, INTERFACE)
        usb.util.release_interface(self._device, INTERFACE)

    def _take_from_kernel(self) -> None:
        # Only Linux has a driver. macOS fails the question before the tower is configured, and afterwards
        # counts another program as one.
        if sys.platform == "linux" and self._device.is_kernel_driver_active(INTERFACE):
            for node in devices.nodes_of(self._device):
                _require_closed(node, self._name)
            self._device.detach_kernel_driver(INTERFACE)
            self._took_from_kernel = True

    def _switch_to_long_range(self) -> bool:
        usb.util.release_interface(self._device, INTERFACE)
        try:
            self._start(HIGH_POWER)
        except (usb.core.USBError, NotImplementedError):  # WinUSB and weak hubs allow only the first.
            self._start(LOW_POWER)
            return False
        return self._set_range("long")

    def _set_range(self, name: str) -> bool:
        return self._request(Request.SET_PARAMETER, (RANGES.index(name) + 1) << 8 | RANGE_PARAMETER)

    def _request(self, request: Request, value: int) -> bool:
        for _ in range(BUSY_TRIES):
            reply = self._device.ctrl_transfer(VENDOR_IN, request, value, 0, request.reply_length, TIMEOUT_MS)
            status = bytes(reply[2:3])
            if status != bytes([BUSY_STATUS]):
                return status == b"\0"
            time.sleep(BUSY_PAUSE)
        return False

    @contextmanager
    def _watch(self) -> Iterator[None]:
        try:
            yield
        except usb.core.USBError as error:
            raise problems.unplugged(self._name) from error


def _require_closed(node: str, name: str) -> None:
    """The kernel would detach its driver under a program that uses the node. Only opening it shows that."""
    try:
        NodeWire(node).close()
    except problems.BusyError as error:
        raise problems.busy(name) from error
    except UserError:
        return  # Without permission for the node there is no telling, and libusb may still work.


def _explain(name: str, error: Exception) -> UserError:
    code = getattr(error, "errno", None)
    if sys.platform == "win32" and (code == errno.ENOENT or isinstance(error, NotImplementedError)):
        return problems.no_windows_driver()
    # Windows and macOS ask for no permission: they deny access to a tower that another program holds.
    if code == errno.EBUSY or (code == errno.EACCES and sys.platform in ("win32", "darwin")):
        return problems.busy(name)
    if code in (errno.EACCES, errno.EPERM):
        return problems.usb_not_permitted(name)
    return UserError(
        f"the USB tower does not start: {error}", "plug it in again, directly and not through a hub"
    )
