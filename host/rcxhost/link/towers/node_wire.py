"""LEGO's USB tower through the device node of the Linux driver, which can set neither speed nor range."""

import errno
import os
import select
import stat
from contextlib import suppress

from rcxc.errors import UserError
from rcxhost.link.towers import problems
from rcxhost.link.towers.polling import poll_for_bytes

WRITE_TIMEOUT = 5.0


class NodeWire:
    def __init__(self, device: str) -> None:
        self._device = device
        try:
            if not stat.S_ISCHR(os.stat(device).st_mode):
                raise UserError(f"{device} is not a device", problems.present_ports_hint())
            flags = os.O_RDWR | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOCTTY", 0)
            self._file = os.open(device, flags)
        except OSError as error:
            if error.errno == errno.EBUSY:
                raise problems.busy(device) from error
            if error.errno in (errno.EACCES, errno.EPERM):
                raise problems.usb_not_permitted(device) from error
            raise problems.no_such_port(device) from error

    def write(self, data: bytes) -> None:
        try:
            while data:
                if not select.select([], [self._file], [], WRITE_TIMEOUT)[1]:
                    raise problems.unplugged(self._device)
                with suppress(BlockingIOError):
                    data = data[os.write(self._file, data) :]
        except OSError as error:
            raise problems.unplugged(self._device) from error

    def read(self, timeout: float) -> bytes:
        # The driver shows bytes only after 50 ms of quiet, and does not wake a `select` that is waiting then.
        return poll_for_bytes(self._read_now, timeout)

    def close(self) -> None:
        with suppress(OSError):
            os.close(self._file)

    def _read_now(self) -> bytes:
        try:
            data = os.read(self._file, 4096)
        except (BlockingIOError, TimeoutError):
            return b""
        except OSError as error:
            raise problems.unplugged(self._device) from error
        if not data:
            raise problems.unplugged(self._device)
        return data
