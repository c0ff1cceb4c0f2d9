"""Carries out a conversation's steps on a tower."""

from typing import TypeVar

from rcxhost.link.downloads.dialogue import Ask, Notice, Pause, Progress, Step, Steps
from rcxhost.link.packets import Line
from rcxhost.link.towers import Tower
from rcxhost.wire import UnpluggedError

REPLUG_SECONDS, REPLUG_INTERVAL = 5.0, 0.25
MOST_REPLUGS = 10

T = TypeVar("T")


class Reporter:
    """Hears how things go. This one says nothing and agrees to nothing; override what you need."""

    def note(self, text: str) -> None:
        pass

    def warn(self, text: str) -> None:
        pass

    def progress(self, title: str, done: int, total: int) -> None:
        """Bytes acknowledged so far. It starts from 0 again when a download does."""

    def confirm(self, question: str) -> bool:
        return False


def run(tower: Tower, steps: Steps[T], reporter: Reporter) -> T:
    reply, replugs = None, 0
    while True:
        try:
            step = steps.send(reply)
        except StopIteration as end:
            result: T = end.value
            return result
        while True:
            try:
                reply = _carry_out(step, tower, reporter)
                break
            except UnpluggedError as error:
                replugs += 1
                if replugs > MOST_REPLUGS or not _await_tower(tower, error, reporter):
                    raise


def _carry_out(step: Step, tower: Tower, reporter: Reporter) -> bytes | None:
    match step:
        case Ask():
            return tower.ask(*step)
        case Pause():
            tower.clock.sleep(step.seconds)
        case Line():
            tower.set_line(step)
        case Notice():
            reporter.note(step.text)
        case Progress():
            reporter.progress(*step)
    return None


def _await_tower(tower: Tower, error: UnpluggedError, reporter: Reporter) -> bool:
    reporter.warn(f"{error.message}; waiting {REPLUG_SECONDS:.0f} s for it to come back")
    deadline = tower.clock.now() + REPLUG_SECONDS
    while tower.clock.now() < deadline:
        tower.clock.sleep(REPLUG_INTERVAL)
        if tower.reopen():
            return True
    return False
