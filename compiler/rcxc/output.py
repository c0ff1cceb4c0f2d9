"""What a program prints. Its text stays on the PC, and the brick logs only numbers.

If each print is a lone number, that is all there is. Otherwise the program has a catalogue of formats. It
first logs the catalogue's mark, and then for each print the number of its format and the values for the
fields. Marks and formats' numbers come from an origin of their own, which tells them from values.
A traced build logs its lines and variables in the same way.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rcxc.errors import UserError

DIGITS = 7  # That a single holds.
LONGEST_LINE = 10_000  # A program may print for ever without ending its line.

Printable = int | float


@dataclass(frozen=True)
class Field:
    """A logged value. With `texts` it only selects one of them, and is no number of the program's."""

    spec: str = ""
    is_bool: bool = False
    texts: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True)
class Fixed:
    """A constant that the brick cannot hold, and therefore does not log."""

    value: Printable
    spec: str = ""

    def __eq__(self, other: object) -> bool:
        """1e9 is not 10**9, and -0.0 is not 0.0."""
        return repr(self) == repr(other)


@dataclass(frozen=True)
class Line:
    """In a traced build: a task is about to run this line. Line 0 is none: the task has ended."""

    task: str
    file: str = ""
    number: int = 0
    enters_loop: bool = False
    round_of: int = 0  # The line of the loop whose body begins here.
    is_resumed: bool = False  # A call on this line has returned.


@dataclass(frozen=True)
class Variable:
    """In a traced build: all that is printed up to `END_OF_VALUE` is a variable's new value."""

    function: str
    name: str


@dataclass(frozen=True)
class Assignment:
    variable: Variable
    text: str


END_OF_VALUE = Variable("", "")
CALIBRATION = Line("")  # Logged twice in a row as a traced build starts, which shows what logging costs.

Format = tuple[str | Field | Fixed | Line | Variable, ...]
Entry = Printable | str | Line | Assignment
LONE_NUMBER: Format = (Field(), "\n")


@dataclass(frozen=True)
class Catalogue:
    formats: tuple[Format, ...]
    mark: int  # Below 0, and different for each build.
    sources: Mapping[str, Sequence[str]]  # In a traced build: the lines of each of the user's files.


def rounded(value: Printable) -> Printable:
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value


def as_text(value: Printable, spec: str = "") -> str:
    has_precision = "." in spec or spec[-1:] in tuple("eEfFgG%")
    return format(value if has_precision else rounded(value), spec)


class Transcript:
    """Puts the lines of one run together again."""

    def __init__(self, catalogue: Catalogue | None) -> None:
        self._catalogue = catalogue
        self._origin_of_formats: Hashable = None
        self._pieces: Format = ()  # What is left of the print that is under way.
        self._line = self._unconfirmed = self._value = ""
        self._variable: Variable | None = None  # The one whose value is being logged.

    def take(self, value: Printable, origin: Hashable) -> Iterator[Entry]:
        """The numbers, and the whole lines, that the next entry of the log gives."""
        if self._catalogue is None:
            yield from (rounded(value), as_text(value))
        elif self._origin_of_formats is None:
            if value != self._catalogue.mark:
                raise _from_another_build()
            self._origin_of_formats = origin
        elif origin == self._origin_of_formats:
            if not 0 <= value < len(self._catalogue.formats):
                raise _from_another_build()
            pieces = self._catalogue.formats[int(value)]
            if isinstance(pieces[0], Line):  # It may come in the middle of another task's print.
                yield pieces[0]
                return
            # A task that was stopped in a print has printed nothing.
            if self._pieces:
                self._variable = None
            self._pieces, self._unconfirmed = pieces, ""
            yield from self._advance()
        elif self._pieces and isinstance(field := self._pieces[0], Field):
            self._pieces = self._pieces[1:]
            if field.texts:
                self._unconfirmed += dict(field.texts).get(int(value), "?")
            else:
                self._unconfirmed += as_text(bool(value) if field.is_bool else value, field.spec)
                yield from self._numbers(value)
            yield from self._advance()

    def finish(self) -> list[str]:
        """The last line, if the program has not ended it."""
        rest, self._line = self._line, ""
        return [rest] if rest else []

    def _numbers(self, value: Printable) -> list[Printable]:
        return [] if self._variable else [rounded(value)]

    def _advance(self) -> Iterator[Entry]:
        while self._pieces:
            match self._pieces[0]:
                case Field():
                    return
                case Fixed(value, spec):
                    self._unconfirmed += as_text(value, spec)
                    yield from self._numbers(value)
                case Variable() as variable if variable != END_OF_VALUE:
                    self._variable, self._value = variable, ""
                case Variable():
                    if self._variable:
                        yield Assignment(self._variable, self._value + self._unconfirmed)
                    self._variable, self._unconfirmed = None, ""
                case str(text):
                    self._unconfirmed += text
            self._pieces = self._pieces[1:]
        if self._variable:
            self._value, self._unconfirmed = self._value + self._unconfirmed, ""
        *lines, self._line = (self._line + self._unconfirmed).split("\n")
        self._unconfirmed = ""
        yield from lines
        if len(self._line) > LONGEST_LINE:
            yield from self.finish()


def _from_another_build() -> UserError:
    return UserError(
        "this log was not written by this build of the program",
        "name the program, target and -D values that were flashed; with no program you get the raw numbers",
    )
