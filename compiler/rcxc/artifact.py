"""What a build gives: the image, the generated text, and the way back to the Python lines."""

from dataclasses import dataclass
from typing import NamedTuple

from rcxc.checks.listing import Check
from rcxc.diagnostics import Diagnostic, Span
from rcxc.ir.nodes import Bounds, Fault
from rcxc.targets import Target


class Limit(NamedTuple):
    """The values that an operand may have, and what any other means."""

    allowed: Bounds
    fault: Fault
    detail: str  # With `{}` for the value.


class Mark(NamedTuple):
    """The instructions at `start` up to `end` came from `span`.

    The guards cost the brick nothing: the simulator checks them while it runs the unchanged image.
    A division by zero is a fault under any mark.
    """

    unit: str  # "task 0" or "sub 3" in a `.rcx` file; "image" in a leJOS one, where offsets are the file's.
    start: int
    end: int
    span: Span
    no_overflow: bool = False  # Arithmetic here is the user's, and must not leave 16 bits.
    # An indirect access here must land in these slots. On leJOS they are the indices that an array access,
    # or a right shift of an index, may be given.
    slots: range | None = None
    failure: Fault | None = None  # Reaching `start` means that the program has failed in this way.
    detail: str = ""
    limit: Limit | None = None  # On the operand here that is not a constant.
    is_tested: bool = False  # The image tests for itself, so a guard only notes the values for the message.


@dataclass(frozen=True)
class SourceMap:
    marks: tuple[Mark, ...] = ()


class Usage(NamedTuple):
    """How much of one of the brick's resources a program takes."""

    resource: str  # In the plural: "bytes", "tasks", "globals".
    used: int
    limit: int


@dataclass(frozen=True)
class Artifact:
    name: str
    target: Target
    image: bytes  # A whole `.rcx` or `.bin` file.
    texts: dict[str, str]  # Generated source and listings, by file name.
    source_map: SourceMap
    usage: tuple[Usage, ...]
    warnings: tuple[Diagnostic, ...] = ()
    checks: tuple[Check, ...] = ()  # Those that no proof removed, also if `--unchecked` left them out.
