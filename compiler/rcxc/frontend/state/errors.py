"""The diagnostics of a translation, and the exceptions that unwind the evaluator."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field

from rcxc.diagnostics import CompileError, Diagnostic, Span


@dataclass(slots=True)
class Diagnostics:
    """What has gone wrong so far. A rollback keeps it, because cached functions are not evaluated again."""

    messages: list[Diagnostic] = field(default_factory=list)
    error_spans: set[Span] = field(default_factory=set)
    failures: int = 0  # Statements abandoned so far.
    # Which other `Strategy` might avoid the failures.
    wants_inline_setup: bool = False
    wants_tags: bool = False
    wants_large: bool = False
    last_resorts: list[Callable[[], bool]] = field(default_factory=list)  # Lessons that might avoid them.


class NotStaticError(CompileError):
    """A value must be known at build time. Inlining or unrolling the code around it may make it so."""


class LimitError(CompileError):
    """The program is too large to go on with."""


class AlreadyReportedError(Exception):
    """Abandon this statement: it depends on an error that has been reported."""


class RestartError(Exception):
    """A lesson has been learnt, and the rest of this run would be wasted."""


class UnboundedRecursionError(Exception):
    """Inlining this recursion would not end, or would take too much room."""

    def __init__(self, node: ast.AST, callers: list[ast.AST]) -> None:
        self.node = node
        self.cycle = set(callers[callers.index(node) :])


class EnoughErrorsError(Exception):
    """No more errors would be shown."""


class NotFoldableError(Exception):
    """The call being folded has a run-time effect, or reads a run-time value."""


class UnreachableError(Exception):
    """The rest of this statement never runs."""


def not_static(span: Span, message: str, hint: str) -> NotStaticError:
    return NotStaticError(Diagnostic(span, message, hint))
