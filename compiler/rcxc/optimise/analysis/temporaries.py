"""Tells the compiler's temporaries from the variables that the user named."""

from rcxc.ir import nodes as ir

TEMPORARY = "value"  # The name that the front end and the passes give a new variable.


def is_temporary(var: ir.Var) -> bool:
    return var.name in (TEMPORARY, "result", "(result)", "choice", "found")
