"""What can be seen and heard of a brick from outside."""

from dataclasses import dataclass
from typing import NamedTuple

from rcx._ports import MotorMode
from rcxc.errors import UserError
from rcxc.output import Assignment, Line

POWER_LEVELS = 8

OnDisplay = int | float | str | None


class MotorState(NamedTuple):
    mode: MotorMode = MotorMode.COAST
    power: int = 0  # 0-7, of which even the lowest drives. It is 0 for a motor that brakes or coasts.

    @property
    def duty(self) -> float:
        """The share of the time for which the motor is driven, from -1 to 1."""
        sign = (self.mode is MotorMode.FORWARD) - (self.mode is MotorMode.REVERSE)
        return sign * (self.power + 1) / POWER_LEVELS

    @property
    def percent(self) -> int:
        """A percentage that gives this level in `Motor.dc`, from -100 to 100."""
        return int(self.duty * 100)


BRAKING = MotorState(MotorMode.BRAKE)
COASTING = MotorState(MotorMode.COAST)


@dataclass(frozen=True, slots=True)
class Happening:
    time: float


@dataclass(frozen=True, slots=True)
class MotorChanged(Happening):
    motor: int
    state: MotorState


@dataclass(frozen=True, slots=True)
class Tone(Happening):
    hertz: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Sound(Happening):
    number: int  # One of the ROM's six.


@dataclass(frozen=True, slots=True)
class Printed(Happening):
    value: int | float


@dataclass(frozen=True, slots=True)
class Wrote(Happening):
    """A whole line of what the program prints."""

    line: str


@dataclass(frozen=True, slots=True)
class Traced(Happening):
    """A traced build has reached a line, or assigned a variable."""

    entry: Line | Assignment


@dataclass(frozen=True, slots=True)
class Shown(Happening):
    value: OnDisplay


@dataclass(frozen=True, slots=True)
class Sent(Happening):
    """A program has begun to send a packet."""

    body: bytes


@dataclass(frozen=True, slots=True)
class Started(Happening):
    pass


@dataclass(frozen=True, slots=True)
class Ended(Happening):
    """The program no longer runs, for whatever reason."""


@dataclass(frozen=True, slots=True)
class Faulted(Happening):
    error: UserError


@dataclass(frozen=True, slots=True)
class Notice(Happening):
    """A download, a change of firmware or the like, in words."""

    text: str
    is_warning: bool = False
