"""The source map: from instructions to Python, through the Java line numbers in a class file."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from rcxc.artifact import Mark
from rcxc.backends.lejos.linker.instructions import ARRAY_LOADS, ARRAY_STORES, Instruction, JavaClass, Op
from rcxc.backends.lejos.source.text import Line, Site
from rcxc.diagnostics import Span
from rcxc.ir.nodes import Fault

UNIT = "image"
CHECK, FAILURE, STOP = "rcx/Check", "rcx/Failure", "atLine(I)V"
_FAULTS = {
    "divisor": Fault.ZERO_DIVISOR,
    "index": Fault.BAD_INDEX,
    "count": Fault.NEGATIVE_SHIFT,
    "finite": Fault.FLOAT_OVERFLOW,
}
# The instructions that `Line.sites` has an entry for.
SITE_OPS = frozenset(
    (
        Op.IADD,
        Op.ISUB,
        Op.IMUL,
        Op.IDIV,
        Op.IREM,
        Op.INEG,
        Op.ISHL,
        Op.ISHR,
        Op.FADD,
        Op.FSUB,
        Op.FMUL,
        Op.FDIV,
        Op.F2I,
        *ARRAY_LOADS,
        *ARRAY_STORES,
    )
)
THROWING_OPS = frozenset((Op.IDIV, Op.IREM, *ARRAY_LOADS, *ARRAY_STORES))


def with_marks(java_class: JavaClass, lines: Mapping[int, Line]) -> JavaClass:
    methods = {key: replace(m, code=_marked(m.code, lines)) for key, m in java_class.methods.items()}
    return replace(java_class, methods=methods)


def with_stop_marked(failure: JavaClass, span: Span) -> JavaClass:
    """Mark where the class `Failure` begins to stop the program."""
    method = failure.methods[STOP]
    first, *rest = method.code
    code = [first._replace(mark=Mark(UNIT, 0, 0, span, is_stop=True), is_guarded=True), *rest]
    return replace(failure, methods=failure.methods | {STOP: replace(method, code=code)})


def _is_check(instruction: Instruction) -> bool:
    return instruction.op == Op.INVOKESTATIC and instruction.arg.owner == CHECK


def _guess(instruction: Instruction, span: Span) -> Site | None:
    if _is_check(instruction):
        return Site(span, pending=_FAULTS.get(instruction.arg.name, Fault.OVERFLOW))
    return Site(span) if instruction.op in THROWING_OPS else None


def _marked(code: list[Instruction], lines: Mapping[int, Line]) -> list[Instruction]:
    by_line: dict[int, list[int]] = defaultdict(list)
    for index, instruction in enumerate(code):
        if instruction.op != Op.LABEL:
            by_line[instruction.line].append(index)
    result = list(code)
    for number, indices in by_line.items():
        line = lines.get(number)
        if line is None or line.span is None:
            continue
        plain = Mark(UNIT, 0, 0, line.span)
        for index in indices:
            result[index] = code[index]._replace(mark=plain)
        operations = [index for index in indices if code[index].op in SITE_OPS or _is_check(code[index])]
        sites = line.sites
        if len(sites) != len(operations):  # javac has dropped a part that cannot run.
            sites = tuple(_guess(code[index], line.span) for index in operations)
        for index, site in zip(operations, sites, strict=True):
            if site:
                mark = Mark(
                    UNIT, 0, 0, site.span, site.no_overflow, site.indices, None, site.detail, site.limit
                )
                # The call itself may be inlined away, so its last argument takes the mark.
                at = index - _is_check(code[index])
                result[at] = code[at]._replace(mark=mark._replace(pending=site.pending), is_guarded=True)
        if line.failure:
            mark = plain._replace(failure=line.failure.fault, detail=line.failure.detail)
            result[indices[0]] = code[indices[0]]._replace(mark=mark, is_guarded=True)
    return result
