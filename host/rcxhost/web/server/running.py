"""The server's life: its port, its thread, its links and its end."""

import asyncio
import errno
import gc
import logging
import os
import socket
import sys
import threading
import webbrowser
from concurrent.futures import Future
from contextlib import suppress
from typing import cast

import click
from aiohttp import web
from aiohttp.http import HttpProcessingError

from rcxc.errors import UserError
from rcxhost.background import Background
from rcxhost.signals import interrupt_on_signals
from rcxhost.web.server import limits
from rcxhost.web.server.access import LOOPBACK, Access
from rcxhost.web.server.routes import Routes
from rcxhost.web.server.site import Message, Site

USUAL_PORT = 8732
SHUTDOWN_SECONDS = 0.01  # The robots are stopped only after the server.
IDLE_SECONDS = 15.0

_LOG = logging.getLogger(__name__)
# A malformed request is the sender's fault, and gets its answer; it must not fill the terminal.
_LOG.addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | OSError))
)


def serve(site: Site, *, http_port: int | None, open_browser: bool, lan: bool = False) -> None:
    """Serve until the site's work is done, or until Ctrl-C or SIGTERM. Call it on the main thread."""
    access = Access.lan() if lan else Access()
    with suppress(KeyboardInterrupt), interrupt_on_signals():
        server = Server(site, access, http_port)
        click.echo(server.url)
        if site.operators_page != "/":
            click.echo(f"Operator: {server.operators_url}")
        for url in server.players_urls:
            click.echo(f"Players: {url}")
        if lan and not access.lan_addresses:
            click.echo("warning: this computer is on no network, so no phone can reach it", err=True)
        click.echo("The page is ready. Press Ctrl-C to stop.", err=True)
        # A full collection stops every thread. This keeps the modules and the compiler's tables out of it.
        gc.freeze()
        with server:  # Only now, so that the links come before whatever the site prints.
            if open_browser and _has_browser():
                threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
            server.wait()


class Server(Background):
    """Serves on a thread of its own, for the length of a `with` block."""

    def __init__(self, site: Site, access: Access, port: int | None = None) -> None:
        super().__init__("web")
        self._site = site
        self._access = access
        self._socket = _listen(access.listens_on, port)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, limits.RECEIVE_BUFFER)
        self.port: int = self._socket.getsockname()[1]
        self.url = self._link(LOOPBACK, "/", access.operators_key)
        self.operators_url = self._link(LOOPBACK, site.operators_page, access.operators_key)
        addresses = access.lan_addresses or ((LOOPBACK,) if access.is_lan else ())
        self.players_urls = [self._link(host, site.players_page, access.players_key) for host in addresses]
        self._stop: Future[None] = Future()

    def __exit__(self, *_: object) -> None:
        self._stop.set_result(None)
        super().__exit__()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.2)  # On Windows, Ctrl-C cannot break into an endless wait.

    def _link(self, host: str, page: str, key: str) -> str:
        return f"http://{host}:{self.port}{page}" + (f"?key={key}" if key else "")

    def _greeting(self) -> Message:
        """Whoever is let in may invite others, as players."""
        if not self.players_urls:
            return {"invitation": None}
        import segno

        url = self.players_urls[0]
        return {"invitation": {"url": url, "code": ["".join(map(str, r)) for r in segno.make_qr(url).matrix]}}

    def _work(self) -> None:
        with self._socket:
            asyncio.run(self._serve())

    async def _serve(self) -> None:
        runner = web.AppRunner(
            Routes(self._site, self._access, self._greeting()).app,
            access_log=None,
            logger=_LOG,
            handler_cancellation=True,
            keepalive_timeout=IDLE_SECONDS,
            shutdown_timeout=SHUTDOWN_SECONDS,
        )
        await runner.setup()
        http = cast(web.Server, runner.server)
        work = asyncio.create_task(self._site.run())
        listener = await asyncio.get_running_loop().create_server(lambda: _Gate(http), sock=self._socket)
        try:
            await asyncio.wait([work, asyncio.wrap_future(self._stop)], return_when=asyncio.FIRST_COMPLETED)
        finally:
            listener.close()
            work.cancel()
            await runner.cleanup()
        with suppress(asyncio.CancelledError):
            await work


class _Gate(asyncio.Protocol):
    """Hands a connection to aiohttp, unless there are so many that the process could run out of files."""

    def __init__(self, http: web.Server) -> None:
        self._http = http

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        limits.give_way()
        address = _address(transport)
        others = [_address(other.transport) for other in self._http.connections if other.transport]
        is_full = address != LOOPBACK and len(others) - others.count(LOOPBACK) >= limits.MOST_CONNECTIONS
        if is_full or others.count(address) >= limits.CONNECTIONS_PER_ADDRESS:
            transport.close()
            return
        handler = self._http()
        transport.set_protocol(handler)
        handler.connection_made(transport)


def _address(transport: asyncio.BaseTransport) -> str:
    return str((transport.get_extra_info("peername") or ("",))[0])


def _listen(address: str, port: int | None) -> socket.socket:
    """With no port asked for, the usual one if it is free, or else any."""
    try:
        return socket.create_server((address, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(address, 0)
        if error.errno == errno.EADDRINUSE:
            hint = "close the program that has it, or choose another with --http-port"
            raise UserError(f"port {port} is already in use", hint) from None
        reason = os.strerror(error.errno) if error.errno else error
        raise UserError(f"cannot listen on port {port}: {reason}", "try --http-port 0") from None


def _has_browser() -> bool:
    """With no desktop, `webbrowser` would start a text browser in this very terminal."""
    has_desktop = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return has_desktop or sys.platform in ("win32", "darwin")
