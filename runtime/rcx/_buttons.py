"""The brick's own buttons, and LEGO's remote control. Programs on `lejos` and `native` can read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Final

from rcx import _brick

_REMOTE_KEYS: Final = 16


class Button(Enum):
    """`VIEW` and `PRGM` are on the brick, and the rest on the remote control."""

    # A key's value is its bit in the remote control's packet.
    MESSAGE_1 = 0x0001
    MESSAGE_2 = 0x0002
    MESSAGE_3 = 0x0004
    A_UP = 0x0008
    B_UP = 0x0010
    C_UP = 0x0020
    A_DOWN = 0x0040
    B_DOWN = 0x0080
    C_DOWN = 0x0100
    PROGRAM_1 = 0x0200
    PROGRAM_2 = 0x0400
    PROGRAM_3 = 0x0800
    PROGRAM_4 = 0x1000
    PROGRAM_5 = 0x2000
    STOP = 0x4000
    BEEP = 0x8000
    VIEW = 0x10000
    PRGM = 0x20000


@dataclass(frozen=True, eq=False)
class Pressed:
    """The buttons that were down at one moment. It is used as a set is, and is false if none was."""

    bits: int

    def __contains__(self, button: Button) -> bool:
        return self.bits & button.value != 0

    def __bool__(self) -> bool:
        return self.bits != 0

    def __len__(self) -> int:
        return sum(self.bits >> place & 1 for place in range(len(Button)))

    def __iter__(self) -> Iterator[Button]:
        for button in Button:
            if button in self:
                yield button

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Pressed):
            return self.bits == other.bits
        return isinstance(other, set | list | tuple) and self.bits == sum(each.value for each in other)


class Buttons:
    """Only on `lejos` and `native`. Run and On-Off stay the brick's own."""

    def pressed(self) -> Pressed:
        """Which of View and Prgm are down, as in `Button.PRGM in buttons.pressed()`."""
        return Pressed(_brick.buttons() << _REMOTE_KEYS)


class RemoteButtons:
    def pressed(self) -> Pressed:
        """Which keys are down. After 150 ms without a signal, none is."""
        return Pressed(_brick.remote())


class Remote:
    """LEGO's remote control, number 9738. Only on `lejos` and `native`."""

    buttons: Final = RemoteButtons()


buttons: Final = Buttons()
remote: Final = Remote()
