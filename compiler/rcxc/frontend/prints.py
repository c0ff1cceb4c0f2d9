"""Once all prints are known: drop the formats if each is a lone number, and otherwise begin the log."""

import zlib
from typing import TypeGuard

from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.evaluate.printing import PRINTER
from rcxc.frontend.state.context import Context
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.primitives import Effect
from rcxc.ir.rewrite import map_bodies, map_statements
from rcxc.ir.walk import routines, statements
from rcxc.output import LONE_NUMBER, Catalogue, Format

_SHOW_FLOAT = "rcx/_floats.py", "_show_shared"


def settle_prints(cx: Context, program: ir.Program) -> None:
    for routine in routines(program):
        routine.body = _without_unseen(routine.body)
    formats = list(cx.cache.formats)
    used = {
        formats[bounds(stmt.arguments[0]).low]
        for routine in routines(program)
        for stmt in statements(routine.body)
        if _begins_print(stmt)
    }
    if used - {LONE_NUMBER}:
        program.catalogue = Catalogue(tuple(formats), _mark(cx, formats), _traced_sources(cx))
        main = program.tasks[0]
        main.body = (ir.Do(Effect.BEGIN_PRINT, (ir.Const(program.catalogue.mark),), main.span), *main.body)
    can_mix = program.catalogue and (cx.inputs.capabilities.is_preemptive or cx.cache.prints_in_loops)
    lock = None if can_mix else cx.cache.locks.pop(PRINTER, None)

    def is_needless(stmt: ir.Stmt) -> bool:
        return (
            stmt.var is lock if isinstance(stmt, ir.Assign) else _begins_print(stmt) and not program.catalogue
        )

    for routine in routines(program) if lock else ():
        routine.body = map_statements(routine.body, lambda stmt: () if is_needless(stmt) else stmt)


def _without_unseen(body: ir.Body) -> ir.Body:
    """Showing a float is slow, so it is left out where the next print follows at once."""
    kept: list[ir.Stmt] = []
    is_covered = False
    for stmt in reversed(body):
        shows = (
            isinstance(stmt, ir.Call) and (stmt.function.span.source.name, stmt.function.name) == _SHOW_FLOAT
        )
        if not (shows and is_covered):
            kept.append(map_bodies(stmt, _without_unseen))
        effect = stmt.effect if isinstance(stmt, ir.Do) else None
        is_quick = isinstance(stmt, ir.Assign) or effect in (Effect.LOG, Effect.BEGIN_PRINT)
        is_covered = shows or effect is Effect.PRINT or (is_covered and is_quick)
    return tuple(reversed(kept))


def _begins_print(stmt: ir.Stmt) -> TypeGuard[ir.Do]:
    return isinstance(stmt, ir.Do) and stmt.effect is Effect.BEGIN_PRINT


def _traced_sources(cx: Context) -> dict[str, list[str]]:
    files = [file for file in cx.inputs.files.values() if cx.inputs.tracing and file.origin is Origin.USER]
    return {file.source.name: file.source.text.split("\n") for file in files}


def _mark(cx: Context, formats: list[Format]) -> int:
    sources = [file.source.text for file in cx.inputs.files.values() if file.origin is Origin.USER]
    build = repr((sources, [str(value) for value in cx.inputs.defines.values()], formats))
    return ~(zlib.crc32(build.encode()) % ir.INT_MAX)
