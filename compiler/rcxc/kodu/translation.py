"""Sends a Kodu program through the front end, so that every message points at its own lines."""

import ast
from functools import partial
from pathlib import Path

from rcxc.capabilities import Capabilities
from rcxc.diagnostics import CompileError, Source, error_at
from rcxc.frontend import translate_module
from rcxc.ir.nodes import Program
from rcxc.kodu.checker import check_program
from rcxc.kodu.codegen import PythonText, write_python
from rcxc.options import Tracing
from rcxc.syntax import load_source, parse
from rcxc.translation import Defines, Translation

# A file with one of these names would import itself.
IMPORTED_MODULES = ("rcx", "random", "typing", "enum")


def translate_rules(
    path: Path, name: str, defines: Defines, capabilities: Capabilities, tracing: Tracing
) -> Translation:
    source = load_source(path)
    book = check_program(source)
    python = write_python(book, defines)
    program = translate_module(
        source, _tree_at_kodu_lines(python), path.parent, name, defines, capabilities, tracing
    )
    program.warnings[:0] = book.warnings
    stem = f"{name}_kodu" if name.lower() in IMPORTED_MODULES else name
    return Translation(program, {f"{stem}.py": python.text}, partial(too_many_rules, program=program))


def too_many_rules(error: CompileError, program: Program) -> CompileError:
    """A back end's refusal, put in Kodu's terms. It may point into the library, which all rules share."""
    fault, start = error.diagnostics[0], program.tasks[0].span
    span, message = fault.span, fault.message
    if span.source.name != start.source.name:
        span, message = start, message.partition(";")[0]
    return error_at(
        span,
        f"these rules do not fit the brick: {message}",
        "use fewer rules, timers and 'once' tiles; lejos and native have the most room",
    )


def _tree_at_kodu_lines(python: PythonText) -> ast.Module:
    tree = parse(Source("<kodu>", python.text))
    for node in ast.walk(tree):
        if line := getattr(node, "lineno", None):
            _, line, column, end_column = python.origins[line - 1]
            vars(node).update(lineno=line, col_offset=column, end_lineno=line, end_col_offset=end_column)
    return tree
