"""The session loop. It owns its thread: other threads hand it jobs, and read the snapshots that it makes."""

import queue
from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from rcxc.errors import UserError
from rcxhost.background import Background

MOST_WAITING = 1000
JOBS_PER_STEP = 16  # So that a flood of jobs never keeps the loop from the robots.


class SessionLoop(Background):
    """Runs for the length of a `with` block. A subclass calls `_publish` once before that."""

    _snapshot: dict[str, Any]

    def __init__(
        self, name: str, most_waiting: int = MOST_WAITING, stop_patience: float | None = None
    ) -> None:
        super().__init__(name, stop_patience)
        self._jobs: queue.Queue[tuple[Callable[[], object], Future[None]]] = queue.Queue(most_waiting)

    def submit(self, job: Callable[[], object]) -> Future[None]:
        """Run the job between two steps. This never blocks, and a `UserError` ends up in the future."""
        future: Future[None] = Future()
        try:
            self._jobs.put_nowait((job, future))
        except queue.Full:
            future.set_exception(UserError("the game is busy", "try again in a moment"))
        return future

    def snapshot(self) -> dict[str, Any]:
        """The newest state as plain data, which is never changed afterwards."""
        return self._snapshot

    @abstractmethod
    def _step(self) -> None:
        """Advance by a moment, and publish if that is due. Jobs wait for as long as this takes."""

    @abstractmethod
    def _describe(self) -> dict[str, Any]:
        """A new snapshot."""

    def _shut_down(self) -> None:
        """Called on the loop's thread however it ends, even by an exception."""

    def _publish(self) -> None:
        self._snapshot = self._describe()

    def _work(self) -> None:
        try:
            while not self._stopping.is_set():
                for _ in range(min(self._jobs.qsize(), JOBS_PER_STEP)):
                    _do(*self._jobs.get_nowait())
                self._step()
        finally:
            self._shut_down()


def _do(job: Callable[[], object], future: Future[None]) -> None:
    """The job is done even if its sender no longer waits for it."""
    is_awaited = future.set_running_or_notify_cancel()
    try:
        job()
    except UserError as error:
        if is_awaited:
            future.set_exception(error)
    else:
        if is_awaited:
            future.set_result(None)
