"""What a source language hands to `build`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rcxc.artifact import Allowance
from rcxc.diagnostics import CompileError
from rcxc.ir.nodes import Program

# Values for module-level `Final`s. A string is Python source, as typed after `-D NAME=`.
Defines = Mapping[str, int | float | str]


class Translation(NamedTuple):
    program: Program
    texts: dict[str, str]  # Generated on the way, by file name.
    # A back end's error, in the language's terms.
    reword: Callable[[CompileError], CompileError] | None = None
    rooms: tuple[Allowance, ...] = ()
