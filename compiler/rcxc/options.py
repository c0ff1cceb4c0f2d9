"""The options of a build that say how to compile, whatever the program and the target."""

from dataclasses import dataclass
from enum import IntEnum


class Tracing(IntEnum):
    """What a build logs of itself, for the simulator. Each adds to the one before, and makes it slower."""

    NONE = 0
    LINES = 1
    VARIABLES = 2


@dataclass(frozen=True)
class Options:
    optimise: bool = True  # False is `-O0`: no pass runs.
    disabled_passes: frozenset[str] = frozenset()
    dump_ir: bool = False  # Add the IR after each pass to the generated texts.
    verify_ir: bool = False  # Run the verifier between passes, as the tests do.
    checked: bool = True  # False is `--unchecked`: only the simulator finds the faults that checks would.
    tracing: Tracing = Tracing.NONE

    @property
    def runs_every_pass(self) -> bool:
        return self.optimise and not self.disabled_passes


DEFAULT_OPTIONS = Options()
