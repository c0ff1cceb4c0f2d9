"""Progress and questions on standard error. Without a terminal, no question waits for long."""

import io
import os
import sys
import threading
from typing import TYPE_CHECKING

import click

from rcxhost.link.runner import Reporter
from rcxhost.wire import Clock

if TYPE_CHECKING:
    from rich.progress import Progress

PIPE_PATIENCE = 5.0  # How long a script gets to answer.
PLAIN_STEPS = 10  # Lines of progress in a log, for a long download.
BYTES_PER_PLAIN_STEP = 1000


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(prompt: str) -> str | None:
    """One line of answer, or None if nobody gives one."""
    click.echo(f"{prompt} ", err=True, nl=False)
    line = sys.stdin.readline() if has_terminal() else _read_piped_line()
    if not (line and has_terminal()):
        click.echo(line.strip(), err=True)
    return line.strip() if line else None


def _read_piped_line() -> str:
    if sys.stdin is None:
        return ""
    try:
        descriptor = sys.stdin.fileno()
    except io.UnsupportedOperation:
        return sys.stdin.readline()
    line = bytearray()

    # Below Python's buffer, whose lock a thread that is still waiting would hold at exit.
    def read() -> None:
        try:
            while not line.endswith(b"\n") and len(line) < 256 and (byte := os.read(descriptor, 1)):
                line.extend(byte)
        except OSError:
            line.clear()

    thread = threading.Thread(target=read, daemon=True)
    thread.start()
    thread.join(PIPE_PATIENCE)
    return line.decode("utf-8", "replace")


class Console(Reporter):
    """A progress bar on a terminal, and a few plain lines elsewhere. Leaving the `with` removes the bar."""

    def __init__(self, clock: Clock, *, yes: bool = False, plain: bool = False) -> None:
        self._clock = clock
        self._yes = yes
        self._plain = plain or not sys.stderr.isatty()
        self._bar: Progress | None = None
        self._started = 0.0
        self._last_step = 0

    def __enter__(self) -> "Console":
        return self

    def __exit__(self, *_: object) -> None:
        self._remove_bar()

    def note(self, text: str) -> None:
        self._remove_bar()
        click.echo(text, err=True)

    def warn(self, text: str) -> None:
        self.note(f"warning: {text}")

    def confirm(self, question: str) -> bool:
        self._remove_bar()
        return self._yes or (ask(f"{question} [y/N]") or "").lower() in ("y", "yes")

    def progress(self, title: str, done: int, total: int) -> None:
        if done == 0:
            self._started, self._last_step = self._clock.now(), 0
            status = f"0 of {total} bytes"
        else:
            seconds = round((self._clock.now() - self._started) * (total - done) / done)
            status = f"{done} of {total} bytes, {seconds // 60}:{seconds % 60:02} left"
        if done == total:
            self._remove_bar()
        if not self._plain and done < total:
            self._draw_bar(title, done, total, status)
        elif done:
            step = done * min(PLAIN_STEPS, 1 + total // BYTES_PER_PLAIN_STEP) // total
            if step > self._last_step:
                self._last_step = step
                self.note(f"{title}: {100 * done // total}%, {status}")

    def _draw_bar(self, title: str, done: int, total: int, status: str) -> None:
        if self._bar is None:
            from rich.console import Console as Terminal
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            self._bar = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                TextColumn("{task.fields[status]}"),
                console=Terminal(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task(title, status=status)
            self._bar.start()
        task = self._bar.task_ids[0]
        self._bar.update(task, description=title, completed=done, total=total, status=status, refresh=True)

    def _remove_bar(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
