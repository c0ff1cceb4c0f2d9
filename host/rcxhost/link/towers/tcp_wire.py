"""Raw bytes over TCP, as `rcxpy brick --tcp`, brickEmu and brickOS's ir-server carry them."""

import select
import socket

from rcxhost.link.towers import problems
from rcxhost.link.towers.ports import TcpPort
from rcxhost.wire import UnpluggedError

TIMEOUT = 3.0


class TcpWire:
    def __init__(self, port: TcpPort) -> None:
        self._port = port
        try:
            self._socket = socket.create_connection((port.host, port.number), TIMEOUT)
        except (OSError, UnicodeError) as error:
            raise problems.NoTowerError(
                f"cannot connect to {port}: {getattr(error, 'strerror', None) or error}",
                f"check the address, and start the server first, such as 'rcxpy brick --tcp {port.number}'",
            ) from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def write(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except OSError as error:
            raise self._closed() from error

    def read(self, timeout: float) -> bytes:
        try:
            if not select.select([self._socket], [], [], timeout)[0]:
                return b""
            data = self._socket.recv(4096)
        except OSError as error:
            raise self._closed() from error
        if not data:
            raise self._closed()
        return data

    def close(self) -> None:
        self._socket.close()

    def _closed(self) -> UnpluggedError:
        return UnpluggedError(f"the connection to {self._port} was closed", "start the server again")
