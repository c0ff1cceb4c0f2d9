"""One open page. It has its own reader and writer, so a slow one holds up nobody else."""

import asyncio
import json
import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web

from rcxc.errors import UserError
from rcxhost.web.server.limits import LONGEST_OUTBOX, MESSAGES_PER_SECOND, REFUSAL_DELAY, Allowance, give_way
from rcxhost.web.server.site import Message, Site

SNAPSHOT_PERIOD = 1 / 30
PING_PERIOD = 0.25
# A phone that loses its network closes nothing; it only stops answering pings. After so many seconds:
BEHIND_AFTER = 0.5  # it gets no more snapshots, which would only grow stale on the way;
RELEASE_AFTER = 1.5  # its keys are released;
DROP_AFTER = 20.0  # its place is freed.


class Client:
    def __init__(self, site: Site, socket: web.WebSocketResponse, page: str, is_operator: bool) -> None:
        self.page = page  # The path that it says it shows, such as "/".
        self.is_operator = is_operator
        self._site = site
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._outbox: deque[Message] = deque(maxlen=LONGEST_OUTBOX)
        self._unanswered_since: float | None = None
        self._heard_at = time.perf_counter()

    def send(self, message: Message) -> None:
        """It goes out ahead of the next snapshot."""
        self._outbox.append(message)

    def require_operator(self) -> None:
        if not self.is_operator:
            raise UserError("only the operator can do that", "open the link that holds the operator's key")

    def follow(self, future: Future[Any], reply: Callable[[Any], Message] | None = None) -> None:
        """If work on another thread ends in a `UserError`, the client is told. `reply` words its result."""

        def report(done: Future[Any]) -> None:
            with suppress(RuntimeError, CancelledError):  # The server has closed.
                if isinstance(error := done.exception(), UserError):
                    self._loop.call_soon_threadsafe(self._refuse, error)
                elif reply:
                    self._loop.call_soon_threadsafe(self.send, reply(done.result()))

        future.add_done_callback(report)

    async def attend(self, greeting: Message) -> None:
        """Returns when the client has gone, or must go."""
        self.send({"type": "hello", "is_operator": self.is_operator, **greeting, **self._site.greet(self)})
        try:
            async with asyncio.TaskGroup() as group:
                others = [group.create_task(work) for work in (self._write(), self._mind_silence())]
                await self._read()  # aiohttp allows reading only in the request's own task.
                for task in others:
                    task.cancel()
        except* ConnectionError:
            pass
        finally:
            self._site.release(self)

    @property
    def _lag(self) -> float:
        return 0.0 if self._unanswered_since is None else time.perf_counter() - self._unanswered_since

    @property
    def _silence(self) -> float:
        return min(self._lag, time.perf_counter() - self._heard_at)

    async def _read(self) -> None:
        allowance = Allowance(MESSAGES_PER_SECOND)
        async for frame in self._socket:
            self._heard_at = time.perf_counter()
            if not allowance.take():
                self._site.release(self)
                await asyncio.sleep(REFUSAL_DELAY)
                await self._socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"too many messages")
            elif frame.type is WSMsgType.PONG:
                self._unanswered_since = None
            elif frame.type is WSMsgType.PING:
                await self._socket.pong(frame.data)
            elif frame.type is not WSMsgType.ERROR:
                try:
                    self._site.receive(self, _decode(frame.data))
                except UserError as error:
                    self._refuse(error)
            give_way()
            await asyncio.sleep(0)  # A burst that is already buffered would never yield.

    async def _write(self) -> None:
        sent, pinged_at = None, -math.inf
        while True:
            if self._lag < BEHIND_AFTER:
                while self._outbox:
                    await self._transmit(self._outbox.popleft())
                if (snapshot := self._site.snapshot(self)) != sent:
                    sent = snapshot
                    await self._transmit({"type": "snapshot", **snapshot})
            if self._unanswered_since is None and time.perf_counter() - pinged_at >= PING_PERIOD:
                self._unanswered_since = pinged_at = time.perf_counter()
                await self._socket.ping()
            await asyncio.sleep(SNAPSHOT_PERIOD)

    async def _mind_silence(self) -> None:
        while self._silence < DROP_AFTER:
            if self._silence >= RELEASE_AFTER:
                self._site.release(self)
            await asyncio.sleep(PING_PERIOD)
        raise ConnectionError("the page has fallen silent")

    async def _transmit(self, message: Message) -> None:
        await self._socket.send_str(json.dumps(message, separators=(",", ":")))

    def _refuse(self, error: UserError) -> None:
        self.send({"type": "refused", "message": error.message, "hint": error.hint})


def _decode(data: str | bytes) -> Message:
    try:
        message = json.loads(data)
        json.dumps(message, ensure_ascii=False, allow_nan=False).encode()  # No NaN, no half of a character.
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise UserError("a message must be a JSON object with a 'type'")
    return message
