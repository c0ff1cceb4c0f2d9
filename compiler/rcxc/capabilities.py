"""What a target can do. It is all that the front end and the optimiser know of the target."""

from dataclasses import dataclass

from rcxc.types import Type


@dataclass(frozen=True)
class Capabilities:
    int_type: Type
    has_floats: bool  # At run time.
    has_recursion: bool  # To a depth that only the brick knows.
    is_preemptive: bool  # Tasks can switch between any two statements, and not only in waits and loops.
    data_words: int  # How many numbers it holds beside a program of usual size.
    has_panel: bool = False  # The buttons, the display's segments and the remote control are the program's.
    roomier: tuple[str, ...] = ()  # The targets that have what this one lacks, for hints.


SMALLEST = Capabilities(Type.INT16, has_floats=False, has_recursion=False, is_preemptive=True, data_words=40)
ROOMIEST = Capabilities(
    Type.INT32, has_floats=True, has_recursion=True, is_preemptive=False, data_words=2000, has_panel=True
)
