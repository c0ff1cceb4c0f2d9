"""Puts virtual devices behind pseudo-terminals or loopback TCP ports, where any program can reach them."""

import contextlib
import os
import selectors
import socket
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Self, TypeVar

from rcxc.errors import UserError
from rcxhost.sim.timeline import Timeline
from rcxhost.wire import UnpluggedError, Wire

HAS_PTYS = hasattr(os, "openpty")
LOOPBACK = "127.0.0.1"
PATIENCE = 0.005  # Seconds for which the listening thread may overlook a change.
STOP_WITHIN = 0.1
CHUNK = 4096
MOST_CLIENTS = 16
MOST_CHUNKS_WAITING = 16

_Result = TypeVar("_Result")


class Port(ABC):
    """The world's thread calls `deliver`, and the listening thread calls the rest."""

    name: str

    def __init__(
        self, wire: Wire, selector: selectors.BaseSelector, take: Callable[[Wire, bytes], None]
    ) -> None:
        self.wire = wire
        self._selector = selector
        self._take = partial(take, wire)

    @abstractmethod
    def deliver(self, data: bytes) -> None:
        """Bytes that no program is there to read are lost, as on a serial port."""

    @abstractmethod
    def close(self) -> None: ...

    def tend(self) -> None:
        return


if sys.platform != "win32":

    class PtyPort(Port):
        def __init__(
            self, wire: Wire, selector: selectors.BaseSelector, take: Callable[[Wire, bytes], None]
        ) -> None:
            import tty

            super().__init__(wire, selector, take)
            # Holding the far end open keeps the terminal alive from one program to the next.
            self._near, self._far = os.openpty()
            self._odd_speed = 0
            self.name = os.ttyname(self._far)
            tty.setraw(self._far)
            os.set_blocking(self._near, False)
            selector.register(self._near, selectors.EVENT_READ, self._read)

        def deliver(self, data: bytes) -> None:
            import termios

            try:
                is_full = os.write(self._near, data) < len(data)
            except BlockingIOError:
                is_full = True
            if is_full:
                termios.tcflush(self._far, termios.TCIFLUSH)

        def tend(self) -> None:
            """Leave the terminal at a speed that the next program will have to change.

            A pty drops the parity bit, and the C library refuses a setting that then changes nothing, so a
            second 8O1 would fail. Two speeds alternate, in case this comes between its two looks.
            """
            import termios

            speeds = (termios.B50, termios.B75)
            settings = termios.tcgetattr(self._far)
            if settings[5] not in speeds:
                self._odd_speed ^= 1
                settings[4] = settings[5] = speeds[self._odd_speed]
                with contextlib.suppress(termios.error):
                    termios.tcsetattr(self._far, termios.TCSANOW, settings)

        def close(self) -> None:
            os.close(self._near)
            os.close(self._far)

        def _read(self) -> None:
            self.tend()
            with contextlib.suppress(BlockingIOError):
                self._take(os.read(self._near, CHUNK))


class TcpPort(Port):
    """All clients share the one wire."""

    def __init__(
        self, wire: Wire, selector: selectors.BaseSelector, take: Callable[[Wire, bytes], None], port: int
    ) -> None:
        super().__init__(wire, selector, take)
        try:
            self._listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise UserError(
                f"cannot listen on TCP port {port}: {reason}", "choose another, or 0 for any"
            ) from error
        self._clients: tuple[socket.socket, ...] = ()
        self.name = f"tcp:{LOOPBACK}:{self._listener.getsockname()[1]}"
        self._listener.setblocking(False)
        selector.register(self._listener, selectors.EVENT_READ, self._accept)

    def deliver(self, data: bytes) -> None:
        for client in self._clients:
            with contextlib.suppress(OSError):
                client.send(data)

    def close(self) -> None:
        for each in (self._listener, *self._clients):
            each.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            client, _ = self._listener.accept()
            if len(self._clients) >= MOST_CLIENTS:
                client.close()
                return
            client.setblocking(False)
            self._clients += (client,)
            self._selector.register(client, selectors.EVENT_READ, partial(self._read, client))
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _read(self, client: socket.socket) -> None:
        try:
            data = client.recv(CHUNK)
        except OSError:
            data = b""
        if data:
            self._take(data)
        else:
            self._selector.unregister(client)
            self._clients = tuple(other for other in self._clients if other is not client)
            client.close()


class Server:
    """Runs a timeline in real time. Add the ports, then `run` it or `start` it in a thread."""

    def __init__(self, timeline: Timeline) -> None:
        timeline.speed = timeline.speed or 1.0
        self._timeline = timeline
        self._selector = selectors.DefaultSelector()
        self._ports: list[Port] = []
        self._threads: list[threading.Thread] = []
        self._is_stopping = False
        # A program that writes faster than the world takes it is made to wait.
        self._backlog = threading.Semaphore(MOST_CHUNKS_WAITING)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for thread in self._threads:
            thread.join()
        self._selector.close()
        for port in self._ports:
            port.close()

    def add_pty(self, wire: Wire) -> str:
        """Returns the terminal's path."""
        if sys.platform == "win32":
            raise UserError("this system has no pseudo-terminals", "use a TCP port")
        try:
            return self._add(PtyPort(wire, self._selector, self._take))
        except OSError as error:
            raise UserError(f"cannot open a pseudo-terminal: {error.strerror}", "use a TCP port") from error

    def add_tcp(self, wire: Wire, port: int = 0) -> str:
        """Returns the port's name. With 0, the system picks a free one."""
        return self._add(TcpPort(wire, self._selector, self._take, port))

    def start(self) -> None:
        self._spawn(self._listen)
        self._spawn(self._run_world)

    def run(self) -> None:
        """Returns after `stop`."""
        self._spawn(self._listen)
        self._run_world()

    def stop(self) -> None:
        """Safe in any thread, and in a signal handler."""
        self._is_stopping = True

    def call(self, action: Callable[[], _Result], timeout: float = 30.0) -> _Result:
        """From another thread: have the world's thread do this, and wait for the result."""
        future: Future[_Result] = Future()

        def act() -> None:
            try:
                future.set_result(action())
            except Exception as error:
                future.set_exception(error)

        self._timeline.post(act)
        return future.result(timeout)

    def _add(self, port: Port) -> str:
        self._ports.append(port)
        return port.name

    def _spawn(self, work: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=work, daemon=True))
        self._threads[-1].start()

    def _listen(self) -> None:
        while not self._is_stopping:
            for key, _ in self._selector.select(PATIENCE):
                key.data()
            for port in self._ports:
                port.tend()

    def _take(self, wire: Wire, data: bytes) -> None:
        def write() -> None:
            self._backlog.release()
            with contextlib.suppress(UnpluggedError):
                wire.write(data)

        while not self._is_stopping and not self._backlog.acquire(timeout=PATIENCE):
            pass
        self._timeline.post(write)

    def _run_world(self) -> None:
        while not self._is_stopping:
            self._timeline.run_until(self._timeline.now() + STOP_WITHIN, self._pass_on)
            self._pass_on()

    def _pass_on(self) -> bool:
        for port in self._ports:
            with contextlib.suppress(UnpluggedError):
                if data := port.wire.read(0):
                    port.deliver(data)
        return self._is_stopping
