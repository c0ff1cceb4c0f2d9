import asyncio
import json
import socket
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection

import aiohttp
import pytest

from rcxc.errors import UserError
from rcxhost.web.game_site import GameSite
from rcxhost.web.server import Access, Server, Site, client, limits, running
from tests.rcxhost.games.hammer.page.live import PATIENCE, wait_for
from tests.rcxhost.web.browser import lan_on_loopback

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


class Echo(Site):
    files = GameSite.files

    def __init__(self):
        super().__init__()
        self.state = {"count": 0}
        self.received, self.released, self.asked = [], set(), []

    def snapshot(self, client):
        self.asked.append(client.page)
        return self.state

    def receive(self, client, message):
        if message["type"] == "secret":
            client.require_operator()
        self.received.append(message)
        client.send(message)

    def release(self, client):
        self.released.add(client.page)

    async def run(self):
        await asyncio.Event().wait()


@pytest.fixture
def site():
    return Echo()


@pytest.fixture
def server(site):
    with Server(site, Access(), 0) as server:
        yield server


@contextmanager
def request(server, path="/", **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    try:
        connection.request("GET", path, headers=headers)
        yield connection.getresponse()
    finally:
        connection.close()


def status(server, path="/", **headers):
    with request(server, path, **headers) as response:
        return response.status


def talk(server, conversation, query=""):
    async def run():
        url = f"http://127.0.0.1:{server.port}/ws{query}"
        async with asyncio.timeout(PATIENCE), aiohttp.ClientSession() as http, http.ws_connect(url) as page:
            return await conversation(page)

    return asyncio.run(run())


async def next_of(page, type):
    while (message := await page.receive_json())["type"] != type:
        pass
    return message


async def close_code(page):
    async for _ in page:
        pass
    return page.close_code


def test_only_loopback_is_listened_on_by_default():
    assert Access().listens_on == "127.0.0.1"


def test_files_come_with_their_type_and_a_strict_policy(server):
    for path, kind in [
        ("/", "html"),
        ("/pad", "html"),
        ("/shared/dom.js", "javascript"),
        ("/static/pad.css", "css"),
    ]:
        with request(server, path) as response:
            assert response.getheader("Content-Type") == f"text/{kind}; charset=utf-8"
            assert response.getheader("Content-Security-Policy").startswith("default-src 'none'")


@pytest.mark.parametrize("path", ["/static/../../scores.py", "/static/%2e%2e/%2e%2e/scores.py", "/static/"])
def test_nothing_else_is_served(server, path):
    assert status(server, path) == 404


@pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "localhost:80@evil.example", ""])
def test_a_foreign_host_is_refused(server, host):
    assert status(server, Host=host) == status(server, "/ws", Host=host, **UPGRADE) == 403


@pytest.mark.parametrize("origin", ["http://evil.example", "null", "http://127.0.0.1:1", "http://127.0.0.1"])
def test_a_foreign_origin_is_refused(server, origin):
    assert status(server, Origin=origin) == status(server, "/ws", Origin=origin, **UPGRADE) == 403


@pytest.mark.parametrize("name", ["localhost", "LocalHost", "127.0.0.1"])
def test_its_own_names_are_let_in(server, name):
    host = f"{name}:{server.port}"
    assert status(server, "/ws", Host=host, Origin=f"http://{host}", **UPGRADE) == 101


def test_on_a_lan_the_address_that_was_reached_is_a_known_host():
    access = lan_on_loopback()
    assert access.knows_host("192.168.1.5:8732", reached_at="192.168.1.5")
    assert not access.knows_host("evil.example:8732", reached_at="192.168.1.5")


def test_on_a_lan_each_key_gives_its_own_rights_and_none_leaks(site):
    access = lan_on_loopback()
    assert len({access.players_key, access.operators_key, lan_on_loopback().players_key}) == 3

    async def as_player(page):
        hello = await next_of(page, "hello")
        await page.send_json({"type": "secret"})
        return hello, await next_of(page, "refused")

    async def as_operator(page):
        await page.send_json({"type": "secret"})
        return await next_of(page, "secret")

    with Server(site, access, 0) as server:
        for key in ("", "wrong", access.players_key[:-1], "%C3%A9", "%ff"):
            assert (
                status(server, f"/ws?key={key}", **UPGRADE) == status(server, f"/admission?key={key}") == 403
            )
        with request(server) as response:
            assert access.players_key.encode() not in response.read()
        hello, refusal = talk(server, as_player, f"?key={access.players_key}")
        assert hello["is_operator"] is False
        assert hello["invitation"]["url"] == server.players_urls[0]
        assert access.operators_key not in json.dumps(hello)
        assert refusal["message"] == "only the operator can do that"
        assert talk(server, as_operator, f"?key={access.operators_key}") == {"type": "secret"}


def test_bad_messages_are_refused_and_the_connection_goes_on(server, site):
    texts = ["", "{", "[]", "7", '{"type": 1}', '{"type": "a", "x": NaN}', '{"type": "\\ud800"}', "[" * 4000]

    async def conversation(page):
        for text in texts:
            await page.send_str(text)
            await next_of(page, "refused")
        await page.send_bytes(b"\xff\xfe\xfd")
        await next_of(page, "refused")
        await page.send_json({"type": "fine"})
        await next_of(page, "fine")

    talk(server, conversation)
    assert site.received == [{"type": "fine"}]


def test_a_long_message_ends_the_connection(server, site):
    async def conversation(page):
        await page.send_json({"type": "x" * limits.LONGEST_MESSAGE})
        return await close_code(page)

    assert talk(server, conversation) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    assert site.received == []
    wait_for(lambda: site.released)


def test_a_flood_ends_the_connection(server, site, monkeypatch):
    monkeypatch.setattr(client, "MESSAGES_PER_SECOND", 2)
    monkeypatch.setattr(client, "REFUSAL_DELAY", 0.2)

    async def conversation(page):
        for _ in range(200):
            await page.send_json({"type": "x"})
        return await close_code(page)

    assert talk(server, conversation) == aiohttp.WSCloseCode.POLICY_VIOLATION
    assert 0 < len(site.received) < 200


def test_a_flood_of_requests_is_refused(site, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_PER_SECOND", 0.4)
    monkeypatch.setattr(limits, "REFUSAL_DELAY", 0)
    with Server(site, Access(), 0) as server:
        assert status(server) == 200
        assert any(status(server) == 429 for _ in range(20))


def test_players_cannot_take_the_operators_place(site, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CLIENTS", 2)
    access = lan_on_loopback()
    players = f"/ws?key={access.players_key}"
    with Server(site, access, 0) as server:
        with ExitStack() as pages:
            codes = [pages.enter_context(request(server, players, **UPGRADE)).status for _ in range(3)]
            assert codes == [101, 101, 503]
            assert status(server, f"/ws?key={access.operators_key}", **UPGRADE) == 101
        wait_for(lambda: status(server, players, **UPGRADE) == 101)


def test_connections_beyond_the_limit_are_closed(server, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_PER_ADDRESS", 2)
    with (
        request(server),
        request(server),
        socket.create_connection(("127.0.0.1", server.port), PATIENCE) as third,
    ):
        assert third.recv(1) == b""


def test_a_connection_that_never_asks_for_anything_gives_up_its_place(site, monkeypatch):
    monkeypatch.setattr(running, "IDLE_SECONDS", 0.1)
    with (
        Server(site, Access(), 0) as server,
        socket.create_connection(("127.0.0.1", server.port), PATIENCE) as idle,
    ):
        assert idle.recv(1) == b""


def test_a_client_that_does_not_read_is_released_and_holds_up_nobody(server, site, monkeypatch):
    monkeypatch.setattr(client, "RELEASE_AFTER", client.BEHIND_AFTER)

    async def conversation(page):
        for count in range(1, 6):
            site.state = {"count": count, "ballast": "x" * 200_000}
            while (await next_of(page, "snapshot"))["count"] != count:
                pass

    with request(server, "/ws?page=slow", **UPGRADE):
        wait_for(lambda: "slow" in site.released)
        site.asked.clear()
        talk(server, conversation, "?page=quick")
        assert set(site.asked) == {"quick"}


def test_a_silent_client_is_dropped(server, site, monkeypatch):
    monkeypatch.setattr(client, "DROP_AFTER", 0.3)
    with request(server, "/ws?page=silent", **UPGRADE):
        wait_for(lambda: site.released and not site.clients)


def test_a_malformed_request_is_not_logged(server, caplog):
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nno header\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert caplog.text == ""


def test_a_busy_port_is_an_error_only_if_it_was_asked_for(server, monkeypatch):
    with pytest.raises(UserError, match=f"port {server.port} is already in use"):
        Server(Echo(), Access(), server.port)
    monkeypatch.setattr(running, "USUAL_PORT", server.port)
    with Server(Echo(), Access()) as second:
        assert second.port != server.port
