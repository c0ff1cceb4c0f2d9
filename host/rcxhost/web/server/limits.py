"""How much one client can make the server do."""

import time

LONGEST_MESSAGE = 4096  # Bytes.
MESSAGES_PER_SECOND = 60
REQUESTS_PER_SECOND = 100  # For each address.
BURST_SECONDS = 3  # So many seconds' worth may come at once.
REFUSAL_DELAY = 1.0  # Seconds. A quick refusal would only invite the next flood.
RECEIVE_BUFFER = 8192  # Bytes. What one read brings is parsed in one go.
MOST_CLIENTS = 24  # Of players, and again of operators: players cannot lock the operator out.
MOST_CONNECTIONS = 160  # From other computers.
CONNECTIONS_PER_ADDRESS = 64
CLIENTS_PER_ADDRESS = 6  # For other computers.
LONGEST_OUTBOX = 256  # Messages that wait for a slow client. Beyond that the oldest are dropped.
GIVE_WAY_SECONDS = 0.0005


def give_way() -> None:
    """Lets the game's thread run. A busy event loop frees the interpreter too briefly for it to wake."""
    time.sleep(GIVE_WAY_SECONDS)


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._left = self._most = per_second * BURST_SECONDS
        self._counted_at = time.perf_counter()

    def take(self) -> bool:
        now = time.perf_counter()
        self._left = min(self._most, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
