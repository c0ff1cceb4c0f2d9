"""The log of a live session, in the terminal."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

MOST_WAITING_LINES = 1000
FLUSH_SECONDS = 0.3


@contextmanager
def terminal() -> Iterator[Callable[[str], None]]:
    """Gives a function that prints to standard error and never waits: a paused terminal stops no robot."""
    lines: queue.Queue[str] = queue.Queue(MOST_WAITING_LINES)

    def put(line: str) -> None:
        with suppress(queue.Full):
            lines.put_nowait(line)

    def write() -> None:
        with suppress(OSError):
            while line := lines.get():
                click.echo(line, err=True)

    writer = threading.Thread(target=write, name="terminal", daemon=True)
    writer.start()
    try:
        yield lambda line: put(line) if line else None
    finally:
        put("")
        writer.join(FLUSH_SECONDS)
