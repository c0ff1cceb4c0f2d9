"""Whether the image, its arrays and its stack fit the brick together, and which line to blame if not."""

from collections import Counter
from collections.abc import Iterable

from rcxc.artifact import Mark
from rcxc.backends.lejos.linker.instructions import Method
from rcxc.backends.lejos.source import library
from rcxc.backends.lejos.source.storage import HeapUse
from rcxc.diagnostics import CompileError, Span, error_at
from rcxc.formats.lejos_image import MEMORY_BYTES, STARTUP_HEAP_BYTES

WORD_BYTES = 4
SMALLER = "make lists and tables shorter, or put repeated code in a function or a loop"


def heap_bytes(heap: Iterable[HeapUse]) -> int:
    return STARTUP_HEAP_BYTES + library.HEAP_BYTES + sum(use.size for use in heap)


def stack_bytes(main: Method) -> int:
    """The firmware grows the stack once, to half as much again as `main` needs."""
    return ((main.local_words + main.operand_words) * 3 // 2 + 2) * WORD_BYTES


def too_large(
    image: int, heap: list[HeapUse], stack: int, marks: Iterable[Mark], fallback: Span
) -> CompileError:
    """Points at the largest list or table, or else at the line where the memory runs out."""
    total = image + heap_bytes(heap) + stack
    message = (
        f"the program is too large for leJOS: it needs {total} bytes ({image} for the image, "
        f"{heap_bytes(heap)} for the heap and {stack} for the stack), and the brick has {MEMORY_BYTES}"
    )
    largest = max(heap, key=lambda use: use.size, default=None)
    if largest and largest.size >= min(total - MEMORY_BYTES, MEMORY_BYTES // 10):
        return error_at(
            largest.span, message, f"'{largest.name}' alone takes {largest.size} bytes; make it shorter"
        )
    sizes: Counter[Span] = Counter()
    for mark in marks:
        sizes[mark.span] += mark.end - mark.start
    room = MEMORY_BYTES - (total - sizes.total())
    for span in sorted(sizes, key=lambda span: (span.source.name, span.line)):
        room -= sizes[span]
        if room < 0:
            return error_at(span, message, SMALLER)
    return error_at(fallback, message, SMALLER)


def far_too_large(span: Span, needed: int) -> CompileError:
    message = (
        f"the program is too large for leJOS: it needs over {needed} bytes, and the brick has {MEMORY_BYTES}"
    )
    return error_at(span, message, SMALLER)
