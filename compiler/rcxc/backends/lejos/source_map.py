"""The source map: from instructions to Python, through the Java line numbers in a class file."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from rcxc.artifact import Mark
from rcxc.backends.lejos.linker.instructions import ARRAY_LOADS, ARRAY_STORES, Instruction, JavaClass, Op
from rcxc.backends.lejos.source.text import Line, Site

UNIT = "image"
# The instructions that `Line.sites` has an entry for.
SITE_OPS = frozenset(
    (Op.IADD, Op.ISUB, Op.IMUL, Op.IDIV, Op.IREM, Op.INEG, Op.ISHL, Op.ISHR, *ARRAY_LOADS, *ARRAY_STORES)
)
THROWING_OPS = frozenset((Op.IDIV, Op.IREM, *ARRAY_LOADS, *ARRAY_STORES))


def with_marks(java_class: JavaClass, lines: Mapping[int, Line]) -> JavaClass:
    methods = {key: replace(m, code=_marked(m.code, lines)) for key, m in java_class.methods.items()}
    return replace(java_class, methods=methods)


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
        operations = [index for index in indices if code[index].op in SITE_OPS]
        sites = line.sites
        if len(sites) != len(operations):  # javac has dropped a part that cannot run.
            sites = tuple(Site(line.span) if code[index].op in THROWING_OPS else None for index in operations)
        for index, site in zip(operations, sites, strict=True):
            if site:
                mark = Mark(UNIT, 0, 0, site.span, site.no_overflow, site.indices)
                result[index] = code[index]._replace(mark=mark, is_guarded=True)
        if line.failure:
            mark = plain._replace(failure=line.failure.fault, detail=line.failure.detail)
            result[indices[0]] = code[indices[0]]._replace(mark=mark, is_guarded=True)
    return result
