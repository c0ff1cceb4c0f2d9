"""What the user sees of a live game: the page, and the log in the terminal."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rcxhost.games.hammer.session import Session

MOST_WAITING_LINES = 1000
FLUSH_SECONDS = 0.3


def show(session: "Session", *, http_port: int | None, open_browser: bool, lan: bool) -> None:
    """Returns when the game should close."""
    from rcxhost.games.hammer.page.site import GameSite
    from rcxhost.web.scores import scores_path
    from rcxhost.web.server import serve

    with terminal() as tell:
        for event in session.log():
            tell(event.text)
        session.subscribe(lambda event: tell(event.text))
        serve(GameSite(session, scores_path(), tell), http_port=http_port, open_browser=open_browser, lan=lan)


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
