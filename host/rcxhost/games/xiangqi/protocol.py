"""Orders and reports as bytes. `rcx.boardcodes` defines the codes."""

from typing import NamedTuple

from rcx import boardcodes as codes
from rcx.boardcodes import Heading, Status
from rcxhost.games.xiangqi.grid import CROSSINGS, Stance

REPORT_BYTES = 5


class Order(NamedTuple):
    robot: int
    sequence: int
    deed: int
    heading: Heading

    def messages(self) -> bytes:
        value = (self.deed * codes.HEADINGS + self.heading) * codes.SEQUENCES + self.sequence
        high, low = divmod(value, codes.BASE)
        check = codes.check_digit(self.robot, high, low)
        return bytes([codes.ADDRESS + self.robot, codes.HIGH + high, codes.LOW + low, codes.CHECK + check])


class Report(NamedTuple):
    robot: int
    sequence: int  # Of the last order that it took.
    status: Status
    stance: Stance


def ask(robot: int) -> bytes:
    return bytes([codes.ASK + robot])


def read_report(data: bytes) -> Report | None:
    """None for a packet that no piece can have sent."""
    try:
        robot, sequence, status, crossing, heading = data
        report = Report(robot, sequence, Status(status), Stance(crossing, Heading(heading)))
    except ValueError:
        return None
    return (
        report
        if 1 <= robot <= codes.ROBOTS and sequence < codes.SEQUENCES and crossing in CROSSINGS
        else None
    )
