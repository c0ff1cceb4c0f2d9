"""Tasks. The compiler supplies them; this file gives editors and mypy their types."""

from collections.abc import Callable
from typing import Any

from rcx import _brick


class Task:
    """Code that runs beside the rest of the program, as a Python thread does."""

    def start(self) -> None:
        """Run the task from its beginning. If it is running already, it starts again."""
        _brick.no_brick()

    def stop(self) -> None:
        """End the task, wherever it is. Motors stay as it left them."""
        _brick.no_brick()

    def running(self) -> bool:
        """Whether the task has been started, and has neither ended nor been stopped."""
        _brick.no_brick()


def task(function: Callable[[], object] | Callable[[Any], object]) -> Task:
    """Write `@task` above a function with no parameters, or a method with only `self`, to make it a `Task`.

    Each object has its own task for such a method.
    """
    return Task()
