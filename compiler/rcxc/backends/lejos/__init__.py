"""The leJOS back end: IR to Java source, javac to class files, and our own linker to a `.bin` image."""

from collections.abc import Sequence
from dataclasses import replace

from rcxc.artifact import Artifact, SourceMap, Usage
from rcxc.backends.lejos import memory
from rcxc.backends.lejos.javac import Classes, RejectedError, compile_sources
from rcxc.backends.lejos.linker import firmware
from rcxc.backends.lejos.linker.assemble import TooLargeError
from rcxc.backends.lejos.linker.classfile import damaged
from rcxc.backends.lejos.linker.instructions import LimitError, LinkError
from rcxc.backends.lejos.linker.reachability import reachable
from rcxc.backends.lejos.linker.write import ByteOrder, write_image
from rcxc.backends.lejos.shrink import shrink
from rcxc.backends.lejos.source.program import JavaProgram, write_program
from rcxc.backends.lejos.source_map import CHECK, FAILURE, with_marks, with_stop_marked
from rcxc.checks.listing import remaining_checks
from rcxc.diagnostics import CompileError, Span, error_at
from rcxc.formats.lejos_image import MEMORY_BYTES
from rcxc.ir import nodes as ir
from rcxc.optimise.costs import FOR_SIZE
from rcxc.optimise.pipeline import optimise
from rcxc.targets import Target, require_tool

LONGEST_METHOD = 65535  # In bytes. javac's limit, and several times a brick's memory.


def generate(programs: Sequence[ir.Program], order: ByteOrder = "big") -> list[Artifact]:
    require_tool("javac")
    dumps = [optimise(program, FOR_SIZE) for program in programs]
    built = zip(generate_as_given(programs, order), dumps, strict=True)
    return [replace(artifact, texts=artifact.texts | dump) for artifact, dump in built]


def generate_as_given(programs: Sequence[ir.Program], order: ByteOrder = "big") -> list[Artifact]:
    """Without the optimiser."""
    sources = [write_program(program) for program in programs]
    for source in sources:
        if memory.heap_bytes(source.heap) > MEMORY_BYTES:
            largest = max(source.heap, key=lambda use: use.size)
            raise memory.far_too_large(largest.span, memory.heap_bytes(source.heap))
    try:
        compiled = compile_sources([source.text for source in sources])
    except RejectedError as error:
        raise _explain(error, programs[error.index], sources[error.index]) from None
    return [_link(*parts, order) for parts in zip(programs, sources, compiled, strict=True)]


def _link(program: ir.Program, source: JavaProgram, classes: Classes, order: ByteOrder) -> Artifact:
    name = next((name for name in classes if name.endswith(f"/{source.class_name}")), source.class_name)
    if name in classes:
        classes = classes | {name: with_marks(classes[name], source.lines)}
    try:
        classes = reachable(classes, name)
        if CHECK in classes and FAILURE in classes:
            classes[FAILURE] = with_stop_marked(classes[FAILURE], program.tasks[0].span)
        classes = shrink(classes, name)
        image, marks = write_image(classes, name, order)
    except TooLargeError as error:
        raise memory.far_too_large(_last_span(program, source), error.size) from None
    except LinkError as error:
        raise damaged(f"{source.class_name}.class", error.message) from None
    except LimitError as error:
        span = error.mark.span if error.mark else _last_span(program, source)
        raise error_at(span, error.message, error.hint) from None
    stack = memory.stack_bytes(classes[name].methods[firmware.MAIN])
    total = len(image) + memory.heap_bytes(source.heap) + stack
    if total > MEMORY_BYTES:
        raise memory.too_large(len(image), source.heap, stack, marks, program.tasks[0].span)
    usage = Usage("bytes", len(image), MEMORY_BYTES), Usage("bytes with heap and stack", total, MEMORY_BYTES)
    texts = {f"{program.name}.java": source.text}
    return Artifact(
        program.name,
        Target.LEJOS,
        image,
        texts,
        SourceMap(marks),
        usage,
        tuple(program.warnings),
        checks=remaining_checks(program),
    )


def _last_span(program: ir.Program, source: JavaProgram) -> Span:
    return next((line.span for line in reversed(source.lines.values()) if line.span), program.tasks[0].span)


def _explain(error: RejectedError, program: ir.Program, source: JavaProgram) -> CompileError:
    """Nobody should have to read javac's words about code that they did not write."""
    if error.reason.startswith("limit."):
        return memory.far_too_large(_last_span(program, source), LONGEST_METHOD)
    later = (line.span for number, line in source.lines.items() if number >= error.line and line.span)
    return error_at(
        next(later, program.tasks[0].span),
        f"rcxpy cannot translate this for leJOS ({error.reason}); the fault is in rcxpy, not here",
        "please report it; until then, write this line another way or use --target direct",
    )
