"""What every conversation with a brick shares: the toggle bit, retries and fresh starts.

A conversation is a generator. It yields steps for someone else to carry out, and is sent the reply to each
`Ask`, or None. So it never touches a port or a clock; `rcxhost.link.runner` does that.
"""

from collections.abc import Callable, Generator, Mapping
from typing import NamedTuple, TypeVar

from rcxc.errors import UserError
from rcxc.formats.opcodes import TOGGLE, Op
from rcxhost.link.packets import NORMAL, Line, reply_opcode

# With 30% of packets lost each way, half of all tries fail, and 24 in a row once in ten million.
TRIES = 24
PROBE_TRIES, TEST_PINGS = 3, 8
PATIENCE = 0.25
UNCHANGED = "what the brick holds is unchanged"
LINK_HINT = "put the brick 10-30 cm from the tower, facing it, shade both from bright light, and try again"


class Ask(NamedTuple):
    body: bytes
    replies: Mapping[int, int]  # The opcodes to wait for, and their bodies' lengths.
    patience: float


class Pause(NamedTuple):
    seconds: float


class Notice(NamedTuple):
    text: str


class Progress(NamedTuple):
    title: str
    done: int
    total: int


Step = Ask | Pause | Notice | Progress | Line  # A line means: use it from now on.
T = TypeVar("T")
Steps = Generator[Step, bytes | None, T]


class Setback(UserError):
    """This attempt has failed, but one from the start may work. `cost` is how many attempts it counts as."""

    def __init__(self, message: str, hint: str = LINK_HINT, cost: int = 1) -> None:
        super().__init__(message, hint)
        self.cost = cost


class BrickLostError(UserError):
    def __init__(self) -> None:
        super().__init__("the brick has stopped answering", f"check that it is still on; {LINK_HINT}")


class BlankBrickError(UserError):
    """A brick that was thought to have firmware answers as the bare ROM does."""


class Dialogue:
    """All that is said to one brick."""

    def __init__(self, fast_line: Line | None = None) -> None:
        self.fast_line = fast_line
        self.line = NORMAL
        self.state = UNCHANGED  # What is true of the brick if everything stops now.
        self._answered = self._lost = 0  # Tries, of the requests that got a reply in the end.
        self._last_reply = b""
        # A brick does not execute an opcode byte equal to the last one that it heard. These are the bytes
        # that this may be. At first it may be any, from an earlier run.
        self._maybe_last = set(range(256))

    @property
    def has_lost_packets(self) -> bool:
        return self._lost > 0

    @property
    def loss(self) -> float:
        """An estimate of the share of tries that fail, never 0 or 1."""
        return (self._lost + 1) / (self._lost + self._answered + 2)

    def ask(
        self,
        body: bytes,
        reply_length: int = 1,
        *,
        tries: int = TRIES,
        patience: float = PATIENCE,
        or_last_reply: bool = False,
    ) -> Steps[bytes | None]:
        """Send identical bytes until a reply comes. A running program may execute a repeat all the same."""
        return (yield from self.ask_counting(body, reply_length, tries, patience, or_last_reply))[0]

    def ask_counting(
        self, body: bytes, reply_length: int, tries: int, patience: float, or_last_reply: bool = False
    ) -> Steps[tuple[bytes | None, int]]:
        """The reply, and how many tries were made."""
        opcode = body[0]
        if (
            opcode != Op.PING
            and {opcode, opcode | TOGGLE} <= self._maybe_last
            and not (yield from self.ping())
        ):
            return None, 0
        if opcode in self._maybe_last and opcode | TOGGLE not in self._maybe_last:
            opcode |= TOGGLE
        replies = {reply_opcode(opcode): reply_length}
        if or_last_reply:
            replies[self._last_reply[0]] = len(self._last_reply)
        self._maybe_last.add(opcode)
        for count in range(1, tries + 1):
            if (reply := (yield Ask(bytes([opcode]) + body[1:], replies, patience))) is not None:
                self._maybe_last, self._last_reply = {opcode}, reply
                self._answered += 1
                self._lost += count - 1
                return reply, count
            if count == tries // 2 and opcode & ~TOGGLE == Op.BLOCK:
                yield Notice("the brick does not answer; still trying")
        return None, tries

    def demand(self, body: bytes, reply_length: int = 1, patience: float = PATIENCE) -> Steps[bytes]:
        reply = yield from self.ask(body, reply_length, patience=patience)
        if reply is None:
            raise Setback("the brick answers only some requests")
        return reply

    def probe(
        self, body: bytes, reply_length: int, tries: int = PROBE_TRIES, more_tries: int = TRIES
    ) -> Steps[bytes | None]:
        """Ask what the brick may not know. None means that it ignores this, and not that the link is bad.

        `tries` are enough on a link that loses nothing else, which some pings then test. On any other
        link, `more_tries` follow.
        """
        reply = yield from self.ask(body, reply_length, tries=tries)
        if reply is not None:
            return reply
        for _ in range(TEST_PINGS):
            yield from self.require_brick()
        if self.has_lost_packets:
            reply = yield from self.ask(body, reply_length, tries=more_tries)
            if reply is None:
                yield from self.require_brick()
        return reply

    def ping(self, tries: int = TRIES, patience: float = PATIENCE) -> Steps[bool]:
        return (yield from self.ask(bytes([Op.PING]), tries=tries, patience=patience)) is not None

    def require_brick(self) -> Steps[None]:
        if not (yield from self.ping()):
            raise BrickLostError

    def switch(self, line: Line) -> Steps[None]:
        if line != self.line:
            self.line = line
            yield line

    def persist(self, attempt: Callable[[], Steps[T]], attempts: int) -> Steps[T]:
        """Start again after each setback, for as long as the brick is there."""
        while True:
            try:
                return (yield from attempt())
            except Setback as setback:
                yield from self.require_brick()
                attempts -= setback.cost
                if attempts <= 0:
                    raise
                yield Notice(f"{setback.message}; starting again")
