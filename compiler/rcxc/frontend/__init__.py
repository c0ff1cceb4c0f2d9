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
from rcxc.diagnostics import CompileError, Diagnostic, Source
from rcxc.frontend import limits
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import Origin, load_files
from rcxc.frontend.assemble import assemble
from rcxc.frontend.evaluate import calls, expressions, statements
from rcxc.frontend.evaluate import defines as finals
from rcxc.frontend.evaluate.imports import load_api
from rcxc.frontend.locks import lower_locks
from rcxc.frontend.scaled_waits import split_scaled_waits
from rcxc.frontend.state.context import Context, Evaluator
from rcxc.frontend.state.errors import EnoughErrorsError, LimitError
from rcxc.frontend.state.inputs import Inputs, Strategy
from rcxc.frontend.task_lifetimes import refuse_remade_by_restart
from rcxc.ir.nodes import Program
from rcxc.ir.walk import routines
from rcxc.translation import Defines, Translation

EVALUATOR = Evaluator(expressions.evaluate, statements.run_body, calls.call_positional)


def translate(path: Path, name: str, defines: Defines, capabilities: Capabilities) -> Translation:
    source = syntax.load_source(path)
    return Translation(
        translate_module(source, syntax.parse(source), path.parent, name, defines, capabilities), {}
    )


def translate_module(
    source: Source, tree: ast.Module, folder: Path, name: str, defines: Defines, capabilities: Capabilities
) -> Program:
    """Spans come from the tree's positions in `source`. Other modules are looked for in `folder`."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.PYTHON_RECURSION))
    files = load_files(source, tree, folder)
    replaced = finals.locate(files, defines)
    found = [
        problem for file in files.values() if file.origin is Origin.USER for problem in subset.check(file)
    ]
    cx = _evaluate(Inputs.of(files, folder, replaced, capabilities))
    places = {problem.span[:3] for problem in found if problem.severity == "error"}
    found += [problem for problem in cx.diagnostics.messages if problem.span[:3] not in places]
    if errors := [problem for problem in found if problem.severity == "error"]:
        raise CompileError(*_in_order(errors)[: limits.ERRORS])
    assert not cx.diagnostics.failures, "a statement was given up without a message"
    program = assemble(cx, name)
    refuse_remade_by_restart(cx, program)
    for routine in routines(program):
        split_scaled_waits(routine)
    program.warnings = _in_order(found + find_races(program, cx.inputs.library_sources, cx.cache.tuple_parts))
    lower_locks(program, set(cx.cache.locks.values()))
    return program


def _evaluate(inputs: Inputs) -> Context:
    """Start with the strategy that gives the best code, and change it only where it fell short."""
    cx = _run(inputs, Strategy())
    if cx.diagnostics.wants_tags and cx.diagnostics.wants_inline_setup:
        # Tags may mend some errors and leave others, which are then the ones to show.
        cx = _retry(cx, cx.strategy._replace(tag_objects=True), allowed_failures=cx.diagnostics.failures)
    if cx.diagnostics.wants_inline_setup:
        cx = _retry(cx, cx.strategy._replace(inline_setup=True))
    if cx.diagnostics.wants_large:
        cx = _retry(cx, cx.strategy._replace(keep_large=True))
    while not cx.diagnostics.failures and (more := cx.cache.kinds.to_widen()):
        cx = _run(inputs, cx.strategy._replace(widened=cx.strategy.widened | more))
    return cx


def _retry(first: Context, strategy: Strategy, allowed_failures: int = 0) -> Context:
    second = _run(first.inputs, strategy)
    return second if second.diagnostics.failures <= allowed_failures else first


def _run(inputs: Inputs, strategy: Strategy) -> Context:
    cx = Context.start(EVALUATOR, inputs, strategy)
    try:
        load_api(cx)
        cx.run(cx.file.tree.body)
    except EnoughErrorsError:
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
