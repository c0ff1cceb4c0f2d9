"""Making room for a program on LEGO's firmware, before the one that it replaces is deleted."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from rcxc.errors import UserError
from rcxc.formats import limits
from rcxc.formats.datalog import datalog_sizes
from rcxhost.flash.datalogs import save_copy
from rcxhost.flash.options import Options
from rcxhost.flash.programs import Program
from rcxhost.link.downloads import lego as stock
from rcxhost.link.downloads import queries
from rcxhost.link.downloads.dialogue import UNCHANGED, Dialogue, Steps
from rcxhost.link.runner import Reporter

SECONDS_PER_ENTRY = 0.032
SHORT_LOG = 300  # So many entries are saved without a question.
T = TypeVar("T")


class Query(Protocol):
    def __call__(self, question: Callable[[Dialogue], Steps[T]]) -> T: ...


def make_room(query: Query, program: Program, options: Options, reporter: Reporter) -> int | None:
    """The bytes that will be free beside the program, or None if the brick does not tell."""
    size = program.size - len(program.chunks.subs)  # An empty sub already holds its return.
    if options.clear:
        query(stock.clear_memory)
        return limits.MEMORY - size
    memory = query(queries.read_memory_map)
    if memory is None:
        _make_room_blindly(query, program, options, reporter)
        return None
    free = memory.free + memory.slot_size(options.slot) - size
    if free + memory.datalog < 0:
        raise _out_of_memory(program, options.slot, memory)
    # Until a program that prints has been run, an old log would pass for its own.
    if memory.datalog and (free < 0 or datalog_sizes(program.chunks)):
        _delete_datalog(query, options, reporter)
        return free + memory.datalog
    if memory.logged:
        reporter.note("the brick keeps the datalog of an earlier run")
    return free


def _make_room_blindly(query: Query, program: Program, options: Options, reporter: Reporter) -> None:
    reporter.warn("the brick answers, but its memory map could not be read")
    _delete_datalog(query, options, reporter)
    if not query(partial(stock.has_room, size=program.size)):
        doubt = f"{program.name} fits only if the old program in slot {options.slot} leaves enough room"
        if not reporter.confirm(f"It seems that {doubt}. Delete that and try?"):
            raise UserError(doubt, "shade the brick so that its memory map gets through, or give --yes")


def _delete_datalog(query: Query, options: Options, reporter: Reporter) -> None:
    query(stock.stop_program)  # Or it might log more than is saved.
    count = query(queries.count_datalog)
    if count and not options.is_rehearsal and not _is_unwanted(count, options, reporter):
        reporter.note(f"the old datalog must go; fetching its {count} entries first")
        reporter.note(f"the old datalog is saved as {save_copy(query(queries.read_datalog))}")
    query(stock.delete_datalog)


def _is_unwanted(count: int, options: Options, reporter: Reporter) -> bool:
    question = (
        f"The old datalog must go, and saving its {count} entries takes {count * SECONDS_PER_ENTRY:.0f} s. "
        "Delete it unsaved?"
    )
    return options.is_attended and count > SHORT_LOG and reporter.confirm(question)


def _out_of_memory(program: Program, slot: int, memory: queries.MemoryMap) -> UserError:
    others = {
        other: size
        for other in range(1, limits.PROGRAMS + 1)
        if other != slot and (size := memory.slot_size(other))
    }
    left = memory.free + memory.datalog
    room = left + memory.slot_size(slot)
    taken = ", ".join(f"slot {other} takes {size}" for other, size in others.items())
    hint = stock.CLEAR_HINT
    if roomy := [str(other) for other, size in others.items() if left + size >= program.size]:
        hint = f"replace a larger program with --slot {' or '.join(roomy)}, or {hint}"
    return UserError(
        f"the brick is out of memory: {program.name} needs {program.size} bytes, and {room} are free"
        f"{f' ({taken})' if taken else ''}; {UNCHANGED}",
        hint,
    )
