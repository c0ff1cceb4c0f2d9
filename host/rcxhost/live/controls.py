"""The keys that pages hold. Several may share a robot: one child steers, and another strikes."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future

from rcxhost.live.commands import Keys, Press, Steer

MOST_PENDING = 8  # For each robot. While the game is busy, as in a download, further changes are merged.


class Controls:
    def __init__(self, send: Callable[[Press | Steer], Future[None]]) -> None:
        self._send = send
        self._held: dict[str, dict[Hashable, Keys]] = {}
        self._told: dict[str, Keys] = {}
        self._pending: dict[str, list[Future[None]]] = {}
        self._steerer: Hashable | None = None
        self._steered: str | None = None
        self._hand_back: Future[None] | None = None

    def press(self, client: Hashable, press: Press) -> None:
        self._held.setdefault(press.robot, {})[client] = press.keys
        self._tell(press.robot)

    def steer(self, client: Hashable, steer: Steer) -> Future[None]:
        self._steerer, self._steered, self._hand_back = client, steer.robot, None
        return self._send(steer)

    def is_steering(self, client: Hashable, robot: str | None) -> bool:
        """Whether the latest wish to steer was that client's, and for that robot."""
        return client is self._steerer and robot is not None and robot == self._steered

    def release(self, client: Hashable) -> None:
        for robot, holders in self._held.items():
            if holders.pop(client, None) is not None:
                self._tell(robot)
        if client is self._steerer:
            self._steerer, self._hand_back = None, self._send(Steer())

    def catch_up(self, steerable: list[str]) -> None:
        """Send again what a busy game did not take: a lost release would leave a robot driving."""
        for robot in list(self._held):
            if robot in steerable:
                self._tell(robot)
            else:
                del self._held[robot], self._pending[robot]
                self._told.pop(robot, None)
        if self._hand_back is not None and _has_failed(self._hand_back):
            self._hand_back = self._send(Steer())

    def _tell(self, robot: str) -> None:
        keys = Keys(**{key: True for keys in self._held[robot].values() for key, is_down in keys if is_down})
        pending = self._pending.setdefault(robot, [])
        if pending and self._told.get(robot) == keys and not _has_failed(pending[-1]):
            return
        waiting = [future for future in pending if not future.done()]
        if len(waiting) < MOST_PENDING:
            self._told[robot] = keys
            self._pending[robot] = [*waiting, self._send(Press(robot=robot, keys=keys))]


def _has_failed(future: Future[None]) -> bool:
    return future.done() and future.exception() is not None
