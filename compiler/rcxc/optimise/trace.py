"""What happens between passes when the options ask for it: verifying the IR, and dumping it."""

from rcxc.ir import nodes as ir
from rcxc.ir.printer import Printer
from rcxc.ir.verifier import InvalidIRError, verify
from rcxc.ir.walk import routines


class Trace:
    def __init__(self, program: ir.Program) -> None:
        self._program = program
        self._printer = Printer(shows_ranges=True)
        self._bodies: dict[ir.Routine, ir.Body] = {}
        self._sections: list[str] = []
        self.after_pass("the front end")

    def after_pass(self, name: str, round_number: int = 0, only: ir.Routine | None = None) -> None:
        """`only` is the routine that the pass rewrote, if it left the rest of the program alone."""
        program, options = self._program, self._program.options
        if not (options.verify_ir or options.dump_ir):
            return
        before, self._bodies = self._bodies, {routine: routine.body for routine in routines(program)}
        changed = [routine for routine, body in self._bodies.items() if body is not before.get(routine)]
        gone = [routine.name for routine in before if routine not in self._bodies]
        title = f"after {name}, in round {round_number}" if round_number else f"after {name}"
        if options.verify_ir and (changed or gone):
            try:
                verify(program, only)
            except InvalidIRError as error:
                raise InvalidIRError(f"{title}: {error}") from None
        if options.dump_ir:
            note = f": removed {', '.join(gone)}" if gone else "" if changed else ": no change"
            self._sections.append(f"# {title}{note}\n{self._printer.text(changed)}")

    def texts(self) -> dict[str, str]:
        if not self._sections:
            return {}
        result = f"# the result\n{self._printer.text(routines(self._program))}"
        return {f"{self._program.name}.ir": "\n".join([*self._sections, result])}
