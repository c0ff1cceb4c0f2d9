"""Work on a thread of its own."""

import threading
from abc import ABC, abstractmethod
from typing import Self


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
