"""What a build gives: the image, the generated text, and the way back to the Python lines."""

from dataclasses import dataclass
from typing import NamedTuple

from rcxc.checks.listing import Check
from rcxc.diagnostics import Diagnostic, Span
from rcxc.formats.native_image import Probe
from rcxc.ir.nodes import Bounds, Fault
from rcxc.ir.primitives import Device
from rcxc.output import Catalogue
from rcxc.targets import Target


class Limit(NamedTuple):
    """The values that an operand may have, and what any other means."""

    allowed: Bounds
    fault: Fault | None
    detail: str  # With `{}` for the value.


# The operand is only kept, to fill a blank in the detail of the next failure.
NOTED = Limit(Bounds(1, 0), None, "")


class Mark(NamedTuple):
    """The instructions at `start` up to `end` came from `span`.

    The guards cost the brick nothing: the simulator checks them while it runs the unchanged image.
    A division by zero is a fault under any mark.
    """

    unit: str  # "task 0" or "sub 3" in a `.rcx` file; "image" in a leJOS one, where offsets are the file's.
    start: int
    end: int
    span: Span
    no_overflow: bool = False  # Arithmetic here is the user's, and must not leave the target's `int`.
    # An indirect access here must land in these slots. On leJOS they are the indices that an array access,
    # or a right shift of an index, may be given.
    slots: range | None = None
    failure: Fault | None = None  # Reaching `start` means that the program has failed in this way.
    detail: str = ""
    limit: Limit | None = None  # On the operand here that is not a constant.
    is_tested: bool = False  # The image tests for itself, so a guard only notes the values for the message.
    # A check begins here, and if the image now stops, this is the cause. Its operands fill `detail`.
    pending: Fault | None = None
    is_stop: bool = False  # Shared code, in which the image stops after a check.
    probe: Probe | None = None  # In machine code.


@dataclass(frozen=True)
class SourceMap:
    marks: tuple[Mark, ...] = ()
    catalogue: Catalogue | None = None


class Usage(NamedTuple):
    """How much of one of the brick's resources a program takes."""

    resource: str  # In the plural: "bytes", "tasks", "globals".
    used: int
    limit: int


class Allowance(NamedTuple):
    """The room that a growing list or a recursion has been given."""

    span: Span
    name: str
    size: int
    unit: str
    is_proved: bool  # It can never need more.

    def __str__(self) -> str:
        why = "all that it can need" if self.is_proved else "its share of the free memory"
        return f"{self.span}: '{self.name}' has room for {self.size} {self.unit}, which is {why}"


@dataclass(frozen=True)
class Artifact:
    name: str
    target: Target
    image: bytes  # A whole `.rcx`, `.bin` or `.srec` file.
    texts: dict[str, str]  # Generated source and listings, by file name.
    source_map: SourceMap
    usage: tuple[Usage, ...]
    warnings: tuple[Diagnostic, ...] = ()
    rooms: tuple[Allowance, ...] = ()
    note: str = ""  # Why it has this target, where the user named none.
    checks: tuple[Check, ...] = ()  # Those that no proof removed, also if `--unchecked` left them out.
    devices: tuple[Device, ...] = ()  # An image that was read from a file declares none.
