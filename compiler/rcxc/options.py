"""The options of a build that say how to compile, whatever the program and the target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    optimise: bool = True  # False is `-O0`: no pass runs.
    disabled_passes: frozenset[str] = frozenset()
    dump_ir: bool = False  # Add the IR after each pass to the generated texts.
    verify_ir: bool = False  # Run the verifier between passes, as the tests do.
    checked: bool = True  # False is `--unchecked`: only the simulator finds the faults that checks would.

    @property
    def runs_every_pass(self) -> bool:
        return self.optimise and not self.disabled_passes


DEFAULT_OPTIONS = Options()
