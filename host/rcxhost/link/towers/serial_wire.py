"""A serial port through pyserial."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import serial

from rcxc.errors import UserError
from rcxhost.link.packets import FAST, NORMAL, Line
from rcxhost.link.towers import problems
from rcxhost.link.towers.polling import poll_for_bytes
from rcxhost.wire import UnpluggedError

if sys.platform == "win32":
    PORT_ERRORS: tuple[type[Exception], ...] = (OSError, ValueError)
else:
    import termios

    PORT_ERRORS = (OSError, ValueError, termios.error)

WRITE_TIMEOUT = 5.0


class SerialWire:
    """Reads by polling: to change pyserial's timeout reprograms the port, which damages bytes in flight."""

    fast_line = FAST

    def __init__(self, device: str, line: Line = NORMAL) -> None:
        self._device = device
        try:
            self._port = serial.Serial(
                device, line.baud, timeout=0, write_timeout=WRITE_TIMEOUT, exclusive=True
            )
        except PORT_ERRORS as error:
            raise _explain(device, error) from error
        try:
            self.set_line(line)
        except UnpluggedError:
            self.close()
            raise

    def set_line(self, line: Line) -> None:
        # A pseudo-terminal has no parity bit, and refuses any setting that changes nothing else. Going by
        # way of no parity makes each step a change.
        with self._watch():
            if self._port.parity != serial.PARITY_NONE:
                self._port.parity = serial.PARITY_NONE
            if self._port.baudrate != line.baud:
                self._port.baudrate = line.baud
        if line.parity:
            with suppress(*PORT_ERRORS):
                self._port.parity = serial.PARITY_ODD

    def write(self, data: bytes) -> None:
        with self._watch():
            self._port.write(data)

    def read(self, timeout: float) -> bytes:
        with self._watch():
            return poll_for_bytes(lambda: self._port.read(4096), timeout)

    def close(self) -> None:
        with suppress(*PORT_ERRORS):
            self._port.close()

    @contextmanager
    def _watch(self) -> Iterator[None]:
        try:
            yield
        except PORT_ERRORS as error:
            raise problems.unplugged(self._device) from error


def _explain(device: str, error: Exception) -> UserError:
    code = getattr(error, "errno", None)
    if sys.platform == "win32":
        # pyserial keeps only the text of a Windows error. There, a port in use is "access denied".
        text = str(error)
        code = errno.ENOENT if "FileNotFound" in text else errno.EBUSY if "Permission" in text else code
    if code in (errno.ENOENT, errno.ENOTDIR, errno.ENODEV, errno.ENXIO):
        return problems.no_such_port(device)
    if code in (errno.EBUSY, errno.EAGAIN):
        return problems.busy(device)
    if code in (errno.EACCES, errno.EPERM):
        return problems.serial_not_permitted(device)
    reason = f" ({os.strerror(code)})" if code else ""
    return UserError(f"{device} is not a serial port that works{reason}", problems.present_ports_hint())
