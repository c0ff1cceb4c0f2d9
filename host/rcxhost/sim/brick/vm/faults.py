"""Errors that show only when a program runs, and the Python lines that they belong to."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from rcxc.artifact import Mark, SourceMap
from rcxc.diagnostics import error_at
from rcxc.errors import UserError
from rcxc.ir.faults import describe
from rcxc.ir.nodes import BLANK, Fault, Type

REBUILD = "copy the image again, or build it again from its source"

HINTS = {
    Fault.OVERFLOW: "integers have {bits} bits here: divide before you multiply, or use a coarser unit",
    Fault.ZERO_DIVISOR: "test the divisor first",
    Fault.BAD_INDEX: "a list of n items takes the indices -n to n - 1",
    Fault.FLOAT_OVERFLOW: "a brick's floats end at 3.4e38",
    Fault.NO_ROOM: "take items out as you go, or keep the last few in a deque with maxlen",
    Fault.TOO_DEEP: "see that it reaches its base case, or write a loop",
}


class ProgramError(UserError):
    """Raised by an instruction, which does not know where it stands."""

    _mark: Mark | None = None

    def at(self, mark: Mark) -> "ProgramError":
        """For one that is raised later than it happened."""
        self._mark = mark
        return self

    def located(self, mark: Mark | None, place: str) -> UserError:
        mark = self._mark or mark
        if mark is None:
            return UserError(f"{self.message} ({place})", self.hint)
        return error_at(mark.span, self.message, self.hint)


def fault(
    kind: Fault, detail: str = "", notes: Sequence[int] = (), int_type: Type = Type.INT16
) -> ProgramError:
    """The last `notes` fill the blanks in `detail`. With too few, it is left out."""
    first, *others = detail.split(BLANK)
    values = notes[len(notes) - len(others) :]
    detail = first + "".join(map("{}{}".format, values, others)) if len(notes) >= len(others) else ""
    cause, hint = describe(kind, int_type), HINTS.get(kind, "").format(bits=int_type.bits)
    return ProgramError(f"{cause}: {detail}" if detail else cause, hint)


def bad_index(offset: int, length: int) -> ProgramError:
    """The code has already added the length to a negative index, and `offset` is the result."""
    index = offset - length if offset < 0 else offset
    return fault(Fault.BAD_INDEX, f"the index is {index}, and the length is {length}")


def damaged(how: str) -> ProgramError:
    return ProgramError(f"the program is damaged: {how}", REBUILD)


def mark_finder(source_map: SourceMap, unit: str) -> Callable[[int], Mark | None]:
    """Finds the mark at an offset in one unit, quickly enough to ask for every instruction."""
    marks = sorted((m for m in source_map.marks if m.unit == unit and m.start < m.end), key=lambda m: m.start)
    starts = [mark.start for mark in marks]

    def find(offset: int) -> Mark | None:
        index = bisect_right(starts, offset) - 1
        return marks[index] if index >= 0 and offset < marks[index].end else None

    return find
