"""Where the tasks of a traced build are, and what its variables hold."""

import ast
from difflib import get_close_matches

from rcxc.output import CALIBRATION, Assignment, Line, Variable
from rcxhost.sim.brick.happenings import Ended, Happening, Started, Traced


class Debugger:
    """Have a brick call `watch`."""

    def __init__(self) -> None:
        self.lines: dict[str, Line] = {}  # By task.
        self.values: dict[Variable, str] = {}  # As `repr` gives them, in the order of their first values.
        self.breakpoints: set[tuple[str, int]] = set()
        self.is_stepping = False
        self.stopped_at: Line | None = None  # Whoever runs the clock should pause, and clear this to go on.
        self._newest: dict[str, Variable] = {}

    def watch(self, happening: Happening) -> None:
        match happening:
            case Traced(entry=Assignment(variable, text)):
                self.values[variable], self._newest[variable.name] = text, variable
            case Traced(entry=Line() as line) if line.number:
                self.lines[line.task] = line
                if self.is_stepping or (line.file, line.number) in self.breakpoints:
                    self.stopped_at, self.is_stepping = line, False
            case Traced(entry=Line() as line) if line != CALIBRATION:
                self.lines.pop(line.task, None)
            case Started() | Ended():
                self.lines.clear()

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
