"""Where the tasks of a traced build are, and what its variables hold."""

import ast
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from rcxc.output import CALIBRATION, Assignment, Line, Variable
from rcxhost.sim.brick.happenings import Ended, Happening, Started, Traced


class Debugger:
    """Have a brick call `watch`."""

    def __init__(self, breakpoints: Collection[tuple[str, int]] = ()) -> None:
        self.lines: dict[str, Line] = {}  # By task.
        self.values: dict[Variable, str] = {}  # As `repr` gives them, in the order of their first values.
        self.breakpoints = breakpoints  # Each a file and a line.
        self.is_stepping = False
        self.stopped_at: Line | None = None  # Whoever runs the clock should pause, and clear this to go on.
        self._newest: dict[str, Variable] = {}

    def watch(self, happening: Happening) -> None:
        match happening:
            case Traced(entry=Assignment(variable, text)):
                self.values[variable], self._newest[variable.name] = text, variable
            case Traced(entry=Line() as line) if line.number:
                self.lines[line.task] = line
                is_marked = (line.file, line.number) in self.breakpoints and not line.is_resumed
                if self.is_stepping or is_marked:
                    self.stopped_at, self.is_stepping = line, False
            case Traced(entry=Line() as line) if line != CALIBRATION:
                self.lines.pop(line.task, None)
            case Started() | Ended():
                self.lines.clear()

    def view(self) -> dict[str, Any]:
        """As plain data, for the page."""
        return {
            "lines": [[task, line.file, line.number] for task, line in self.lines.items()],
            "variables": [[each.function, each.name, text] for each, text in self.values.items()],
            "breakpoints": sorted(self.breakpoints),
            "stopped": self.stopped_at and self.stopped_at.task,
        }

    def value_of(self, name: str) -> object:
        """A global, or else the local of that name that was assigned last. `f.x` is the `x` of `f`."""
        function, _, local = name.partition(".")
        for variable in (Variable("", name), Variable(function, local), self._newest.get(name)):
            if variable in self.values:
                return _as_python(self.values[variable])
        near = "".join(f"; did you mean {each!r}?" for each in get_close_matches(name, self._newest, 1))
        raise NameError(f"no variable {name!r} has had a value yet{near}")


def _as_python(text: str) -> object:
    """What has no literal, such as a record or an enum's member, stays as its text."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
