"""What a target can do. It is all that the front end and the optimiser know of the target."""

from dataclasses import dataclass

from rcxc.ir.types import Type


@dataclass(frozen=True)
class Capabilities:
    int_type: Type
    has_floats: bool  # At run time.
    has_recursion: bool  # To a depth that only the brick knows.
    roomier: tuple[str, ...] = ()  # The targets that have what this one lacks, for hints.


SMALLEST = Capabilities(Type.INT16, has_floats=False, has_recursion=False)
ROOMIEST = Capabilities(Type.INT32, has_floats=True, has_recursion=True)
