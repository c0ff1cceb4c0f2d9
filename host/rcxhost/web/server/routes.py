"""The routes, and the checks that stand before all of them."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from rcxhost.web.server import limits
from rcxhost.web.server.access import LOOPBACK, Access
from rcxhost.web.server.client import Client
from rcxhost.web.server.site import Message, Site

SHARED_FILES = Path(__file__).parents[1] / "static" / "shared"
CLOSE_PATIENCE = 0.5

# Windows keeps its own idea of these in the registry, and it is often wrong.
CONTENT_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Routes:
    def __init__(self, site: Site, access: Access, greeting: Message) -> None:
        self._site = site
        self._access = access
        self._greeting = greeting
        self._ranks: Counter[bool] = Counter()
        self._addresses: Counter[str | None] = Counter()
        self._allowance_of = lru_cache(1024)(lambda address: limits.Allowance(limits.REQUESTS_PER_SECOND))
        self.app = web.Application(middlewares=[self._guard], client_max_size=limits.LONGEST_MESSAGE)
        self.app.on_response_prepare.append(_add_headers)
        self.app.router.add_get("/ws", self._connect)
        self.app.router.add_get("/admission", self._tell_admission)
        own = (each for folder in (*site.usual_files, site.files) for each in _files(folder, "/static"))
        for route, path in dict((*own, *_files(SHARED_FILES, "/shared"))).items():
            self.app.router.add_get(route, partial(_send, path.read_bytes(), CONTENT_TYPES[path.suffix]))

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        limits.give_way()
        if not self._allowance_of(request.remote).take():
            await asyncio.sleep(limits.REFUSAL_DELAY)
            raise web.HTTPTooManyRequests(text="Too many requests. Wait a moment, and try again.")
        host = request.headers.get("Host", "")
        reached_at = request.get_extra_info("sockname", ("",))[0]
        if not self._access.knows_host(host, reached_at):
            raise web.HTTPForbidden(text="Open this page at the address that rcxpy printed.")
        if any(origin.lower() != f"http://{host.lower()}" for origin in request.headers.getall("Origin", ())):
            raise web.HTTPForbidden(text="Pages of other sites may not use this one.")
        return await handler(request)

    def _admit(self, request: web.Request) -> bool:
        """Refuses a wrong key or a full house, and says whether this is the operator."""
        key = request.query.get("key", "")
        is_operator, is_player = self._access.is_operator(key), self._access.is_player(key)
        if not is_operator and not is_player:
            raise web.HTTPForbidden(text="This link has no key, or an old one. Ask for the newest link.")
        is_greedy = (
            request.remote != LOOPBACK and self._addresses[request.remote] >= limits.CLIENTS_PER_ADDRESS
        )
        if is_greedy or self._ranks[is_operator] >= limits.MOST_CLIENTS:
            raise web.HTTPServiceUnavailable(text="Too many pages are open. Close one of them.")
        return is_operator

    async def _tell_admission(self, request: web.Request) -> web.Response:
        """A browser does not tell a page why its WebSocket was refused, so the page asks here."""
        return web.json_response({"is_operator": self._admit(request)})

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        is_operator = self._admit(request)
        socket = web.WebSocketResponse(
            timeout=CLOSE_PATIENCE, autoping=False, compress=False, max_msg_size=limits.LONGEST_MESSAGE
        )
        client = Client(self._site, socket, request.query.get("page", "/"), is_operator)
        self._ranks[is_operator] += 1
        self._addresses[request.remote] += 1
        try:
            await socket.prepare(request)
            self._site.clients.add(client)
            await client.attend(self._greeting)
        finally:
            self._site.clients.discard(client)
            self._ranks[is_operator] -= 1
            self._addresses -= Counter([request.remote])
            if socket.prepared and request.transport is not None:
                request.transport.abort()  # An orderly close would wait for a client that does not read.
        return socket


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix == ".html":
            yield "/" if path.stem == "index" else f"/{path.stem}", path
        elif path.suffix in CONTENT_TYPES:
            yield f"{prefix}/{path.relative_to(folder).as_posix()}", path


async def _send(body: bytes, content_type: str, request: web.Request) -> web.Response:
    return web.Response(body=body, content_type=content_type, charset="utf-8")


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
