"""The checks that no proof has removed from a program."""

from typing import NamedTuple

from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir
from rcxc.ir.faults import checks_of
from rcxc.ir.walk import parts_of, routines, statements


class Check(NamedTuple):
    span: Span
    fault: ir.Fault

    def __str__(self) -> str:
        code = self.span.text[self.span.column : self.span.end_column] or self.span.text.strip()
        return f"{self.span}: {self.fault.name.lower().replace('_', ' ')}: {code}"


def remaining_checks(program: ir.Program) -> tuple[Check, ...]:
    """In the order of the source. Copies of one operation count once."""
    found = {
        Check(node.span, fault)
        for routine in routines(program)
        for stmt in statements(routine.body)
        for node in (*parts_of(stmt), stmt)
        if isinstance(node, ir.Fallible)
        for fault in checks_of(node)
    }
    return tuple(sorted(found, key=lambda check: (check.span.source.name, check.span[1:], check.fault.name)))
