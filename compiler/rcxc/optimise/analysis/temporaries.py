"""Which variables the user named."""

from rcxc.ir import nodes as ir

TEMPORARY = "value"  # What the front end and the passes call a variable of their own.


def is_temporary(var: ir.Var) -> bool:
    return var.name in (TEMPORARY, "result", "(result)", "choice", "found")
