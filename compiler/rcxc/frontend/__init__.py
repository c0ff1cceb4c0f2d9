"""The front end: Python in, IR out. It knows no target.

It evaluates the program at build time as far as it can. Objects, classes, functions and tuples exist only
here; whatever depends on a sensor, a loop or a task is left behind as IR over plain numbers.
"""

import ast
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from rcxc import syntax
from rcxc.checks.races import find_races
from rcxc.checks.sure_overflow import refuse_sure_overflow
from rcxc.diagnostics import CompileError, Diagnostic, Source, Span
from rcxc.frontend import limits
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import Origin, load_files
from rcxc.frontend.assemble import assemble
from rcxc.frontend.evaluate import calls, expressions, statements
from rcxc.frontend.evaluate import defines as finals
from rcxc.frontend.evaluate.imports import load_api
from rcxc.frontend.locks import lower_locks
from rcxc.frontend.scaled_waits import split_scaled_waits
from rcxc.frontend.state.context import Context, EnoughErrorsError, Evaluator, LimitError
from rcxc.frontend.task_lifetimes import refuse_remade_by_restart
from rcxc.ir.nodes import Program
from rcxc.ir.walk import routines

EVALUATOR = Evaluator(expressions.evaluate, statements.run_body, calls.call_positional)


def translate_file(path: Path, defines: Mapping[str, int | float | str]) -> Program:
    source = syntax.load_source(path)
    return translate_module(source, syntax.parse(source), path.parent, defines)


def translate_module(
    source: Source, tree: ast.Module, folder: Path, defines: Mapping[str, int | float | str]
) -> Program:
    """Spans come from the tree's positions in `source`. Other modules are looked for in `folder`."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.PYTHON_RECURSION))
    files = load_files(source, tree, folder)
    replaced = finals.locate(files, defines)
    found = [
        problem for file in files.values() if file.origin is Origin.USER for problem in subset.check(file)
    ]
    cx = _evaluate(lambda: Context(EVALUATOR, files, folder, replaced))
    places = {problem.span[:3] for problem in found if problem.severity == "error"}
    found += [problem for problem in cx.diagnostics if problem.span[:3] not in places]
    if errors := [problem for problem in found if problem.severity == "error"]:
        raise CompileError(*_in_order(errors)[: limits.ERRORS])
    assert not cx.failures, "a statement was given up without a message"
    program = assemble(cx, Path(source.name).stem)
    refuse_remade_by_restart(cx, program)
    for routine in routines(program):
        split_scaled_waits(routine)
    refuse_sure_overflow(program)
    program.warnings = _in_order(found + find_races(program, cx.library_sources, cx.tuple_parts))
    lower_locks(program, set(cx.locks.values()))
    return program


def _evaluate(fresh: Callable[[], Context]) -> Context:
    """Start with the ways that give the best code, and try again with others where those fell short."""

    def run(
        expands_all_setup: bool, tags_objects: bool, keeps_large: bool, known_wide: Iterable[Span] = ()
    ) -> Context:
        cx = fresh()
        cx.expands_all_setup, cx.tags_objects = expands_all_setup, tags_objects
        cx.keeps_large, cx.known_wide = keeps_large, set(known_wide)
        return _run(cx)

    cx = run(False, False, False)
    if cx.lacked_setup and cx.lacked_tags and (tagged := run(False, True, False)).failures <= cx.failures:
        cx = tagged
    # A value needed at build time may have been lost in a call that was compiled for the brick.
    if cx.lacked_setup and not (eager := run(True, cx.tags_objects, False)).failures:
        cx = eager
    if cx.lacked_large and not (large := run(cx.expands_all_setup, cx.tags_objects, True)).failures:
        cx = large
    while not cx.failures and cx.relied_on & set(cx.widened.values()):
        cx = run(cx.expands_all_setup, cx.tags_objects, cx.keeps_large, cx.known_wide | cx.widened.keys())
    return cx


def _run(cx: Context) -> Context:
    try:
        load_api(cx)
        cx.run(cx.file.tree.body)
    except EnoughErrorsError:
        pass
    except LimitError as error:
        cx.diagnostics += error.diagnostics
        cx.failures, cx.lacked_setup = cx.failures + 1, False
    except RecursionError:
        message, hint = "the program is nested too deeply", "split long expressions into several statements"
        cx.diagnostics.append(Diagnostic(cx.main.task.span, message, hint))
        cx.failures, cx.lacked_setup = cx.failures + 1, False
    return cx


def _in_order(problems: list[Diagnostic]) -> list[Diagnostic]:
    """One for each place: an expanded call or loop meets the same fault many times."""
    by_place = {
        (problem.span.source.name, problem.span.line, problem.span.column): problem
        for problem in problems[::-1]
    }
    return [by_place[place] for place in sorted(by_place)]
