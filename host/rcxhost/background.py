"""A loop on a thread of its own, and the jobs that other threads hand to it."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from typing import Self

from rcxc.errors import UserError


class Background(ABC):
    """Works for the length of a `with` block. Leaving that raises whatever has ended the work early."""

    def __init__(self, name: str, stop_patience: float | None = None) -> None:
        self._stopping = threading.Event()
        self._stop_patience = stop_patience
        self._failure: BaseException | None = None
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(self._stop_patience)
        if self._failure is not None:
            raise self._failure

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @abstractmethod
    def _work(self) -> None:
        """Go on until `_stopping` is set."""

    def _run(self) -> None:
        try:
            self._work()
        except BaseException as failure:
            self._failure = failure


class Jobs:
    """Any thread may `submit`, and one does the jobs. A `UserError` ends up in the job's future."""

    def __init__(self, most_waiting: int) -> None:
        self._queue: queue.Queue[tuple[Callable[[], object], Future[None]]] = queue.Queue(most_waiting)

    def __len__(self) -> int:
        return self._queue.qsize()

    def submit(self, job: Callable[[], object]) -> Future[None]:
        """Never blocks."""
        future: Future[None] = Future()
        try:
            self._queue.put_nowait((job, future))
        except queue.Full:
            future.set_exception(UserError("the game is busy", "try again in a moment"))
        return future

    def do_next(self) -> None:
        """The job is done even if its sender no longer waits for it."""
        job, future = self._queue.get_nowait()
        is_awaited = future.set_running_or_notify_cancel()
        try:
            job()
        except UserError as error:
            if is_awaited:
                future.set_exception(error)
        else:
            if is_awaited:
                future.set_result(None)
