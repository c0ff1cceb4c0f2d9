"""The front end: Python in, IR out. It knows no target.

It is a partial evaluator. Objects, classes, functions and tuples exist only at build time;
whatever depends on a sensor, a loop or a task is emitted as IR over plain numbers.
"""

import ast
import sys
from pathlib import Path

from rcxc import syntax
from rcxc.capabilities import Capabilities
from rcxc.checks.races import find_races
from rcxc.diagnostics import CompileError, Diagnostic, Source, error_at
from rcxc.frontend import limits
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import Origin, load_files
from rcxc.frontend.assemble import assemble
from rcxc.frontend.evaluate import calls, expressions, iteration, statements, tracing
from rcxc.frontend.evaluate import defines as finals
from rcxc.frontend.evaluate.imports import load_api
from rcxc.frontend.locks import lower_locks
from rcxc.frontend.prints import settle_prints
from rcxc.frontend.recursion import remove_recursion
from rcxc.frontend.scaled_waits import split_scaled_waits
from rcxc.frontend.state.context import Context, Evaluator
from rcxc.frontend.state.errors import EnoughErrorsError, LimitError, RestartError
from rcxc.frontend.state.inputs import Inputs, Strategy
from rcxc.frontend.state.lessons import Lessons
from rcxc.frontend.task_lifetimes import refuse_remade_by_restart
from rcxc.ir.nodes import Program
from rcxc.ir.walk import routines
from rcxc.options import Tracing
from rcxc.translation import Defines, Translation
from rcxc.types import Type

EVALUATOR = Evaluator(
    expressions.evaluate, statements.run_body, calls.call_positional, iteration.unrolled_items
)


def translate(
    path: Path, name: str, defines: Defines, capabilities: Capabilities, traced: Tracing
) -> Translation:
    source = syntax.load_source(path)
    return Translation(
        translate_module(source, syntax.parse(source), path.parent, name, defines, capabilities, traced), {}
    )


def translate_module(
    source: Source,
    tree: ast.Module,
    folder: Path,
    name: str,
    defines: Defines,
    capabilities: Capabilities,
    traced: Tracing,
) -> Program:
    """Spans come from the tree's positions in `source`. Other modules are looked for in `folder`."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.PYTHON_RECURSION))
    files = load_files(source, tree, folder)
    replaced = finals.locate(files, defines)
    found = [
        problem for file in files.values() if file.origin is Origin.USER for problem in subset.check(file)
    ]
    cx = _evaluate(Inputs.of(files, folder, replaced, capabilities, traced))
    places = {problem.span[:3] for problem in found if problem.severity == "error"}
    found += [problem for problem in cx.diagnostics.messages if problem.span[:3] not in places]
    if errors := [problem for problem in found if problem.severity == "error"]:
        raise CompileError(*_in_order(errors)[: limits.ERRORS])
    assert not cx.diagnostics.failures, "a statement was given up without a message"
    program = assemble(cx, name)
    remove_recursion(program)
    refuse_remade_by_restart(cx, program)
    settle_prints(cx, program)
    for routine in routines(program) if capabilities.int_type is Type.INT16 else ():
        split_scaled_waits(routine)
    locks = set(cx.cache.locks.values())
    program.warnings = _in_order(
        found + find_races(program, cx.inputs.library_sources, cx.cache.tuple_parts, locks)
    )
    lower_locks(program, locks)
    return program


def _evaluate(inputs: Inputs) -> Context:
    """Translate again for as long as that teaches something."""
    lessons, steps = Lessons(), 0
    failed: list[Context] = []
    for _ in range(limits.RUNS):
        known = lessons.count
        cx = _choose_strategy(inputs, lessons)
        if lessons.count == known and cx.diagnostics.failures:
            failed.append(cx)
            for learn in cx.diagnostics.last_resorts:
                learn()
        steps += cx.cache.steps
        if lessons.count == known:
            # A last resort that did not help may have caused errors of its own.
            return min(failed, key=lambda run: run.diagnostics.failures) if cx.diagnostics.failures else cx
        if steps > limits.STEPS_IN_ALL_RUNS:
            break
    message = "the program is too intricate: its variables and lists keep taking new sorts of value"
    raise error_at(cx.main.task.span, message, "give each variable and each list one sort of value")


def _choose_strategy(inputs: Inputs, lessons: Lessons) -> Context:
    """Start with the strategy that gives the best code, and change it only where it fell short."""
    known = lessons.count

    def retry(first: Context, strategy: Strategy, allowed_failures: int = 0) -> Context:
        if lessons.count != known:
            return first
        second = _run(inputs, strategy, lessons)
        first.diagnostics.last_resorts += second.diagnostics.last_resorts
        return second if second.diagnostics.failures <= allowed_failures else first

    cx = _run(inputs, Strategy(), lessons)
    if cx.diagnostics.wants_tags and cx.diagnostics.wants_inline_setup:
        # Tags may mend some errors and leave others, which are then the ones to show.
        cx = retry(cx, cx.strategy._replace(tag_objects=True), allowed_failures=cx.diagnostics.failures)
    if cx.diagnostics.wants_inline_setup:
        cx = retry(cx, cx.strategy._replace(inline_setup=True))
    if cx.diagnostics.wants_large:
        cx = retry(cx, cx.strategy._replace(keep_large=True))
    while not cx.diagnostics.failures and lessons.count == known and (more := cx.cache.kinds.to_widen()):
        cx = _run(inputs, cx.strategy._replace(widened=cx.strategy.widened | more), lessons)
    return cx


def _run(inputs: Inputs, strategy: Strategy, lessons: Lessons) -> Context:
    cx = Context.start(EVALUATOR, inputs, strategy, lessons)
    try:
        load_api(cx)
        tracing.calibrate(cx)
        cx.run(cx.file.tree.body)
        tracing.end_of(cx, cx.main.task)
    except (EnoughErrorsError, RestartError):
        pass
    except (LimitError, RecursionError) as error:
        message, hint = "the program is nested too deeply", "split long expressions into several statements"
        too_deep = [Diagnostic(cx.main.task.span, message, hint)]
        cx.diagnostics.messages += error.diagnostics if isinstance(error, LimitError) else too_deep
        cx.diagnostics.failures += 1
        cx.diagnostics.wants_inline_setup = False  # It would only make the program larger.
    return cx


def _in_order(problems: list[Diagnostic]) -> list[Diagnostic]:
    """One for each place: an inlined call or an unrolled loop meets the same fault many times."""
    by_place = {
        (problem.span.source.name, problem.span.line, problem.span.column): problem
        for problem in problems[::-1]
    }
    return [by_place[place] for place in sorted(by_place)]
