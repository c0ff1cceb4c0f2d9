"""Flashing a program onto LEGO's firmware: room is made first, before the old program is deleted."""

from functools import partial

from rcxc.errors import UserError
from rcxc.formats import limits
from rcxc.formats.datalog import datalog_sizes, entries_in, fit_datalog
from rcxc.formats.lego_image import Image, read_image
from rcxhost.flash.datalogs import rescue
from rcxhost.flash.options import Options
from rcxhost.flash.problems import weak_battery
from rcxhost.flash.programs import Program
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads import lego, queries, swapping
from rcxhost.link.downloads.dialogue import UNCHANGED
from rcxhost.link.firmware_image import Release

SECONDS_PER_ENTRY = 0.032


class LegoProgram(Program):
    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size > limits.MEMORY:
            raise UserError(
                f"{self.name} needs {self.size} bytes, and a brick's memory has only {limits.MEMORY}",
                "shorten the program",
            )

    @property
    def chunks(self) -> Image:
        return read_image(self.image, self.name)

    @property
    def size(self) -> int:
        return self.chunks.size

    def download(self, visit: Visit, release: Release, options: Options) -> str:
        _check_battery(visit, release)
        image, room = self.chunks, ""
        free = _make_room(visit, self, options)
        if free is not None:
            room = f", with {free} bytes free"
            if max(datalog_sizes(image), default=0) > (entries := entries_in(free)):
                image = fit_datalog(image, entries)
                visit.reporter.note(f"beside the other programs, the datalog has room for {entries} entries")
        if options.stamp is not None:
            visit.query(lego.stop_program)
            visit.query(partial(swapping.stamp, value=options.stamp))
        visit.run(
            lego.download_program(visit.dialogue, image, self.name, options.slot, has_map=free is not None)
        )
        return f"in slot {options.slot} on {release}{room}"


def _check_battery(visit: Visit, release: Release) -> None:
    millivolts = visit.query(queries.read_battery)
    if millivolts is not None:
        visit.reporter.note(f"the brick has {release}, and its battery gives {millivolts / 1000:.1f} V")
        if weak := weak_battery(millivolts):
            visit.reporter.warn(f"{weak.message}; {weak.hint}")


def _make_room(visit: Visit, program: LegoProgram, options: Options) -> int | None:
    """The bytes that will be free beside the program, or None if the brick does not tell."""
    size = program.size - len(program.chunks.subs)  # An empty sub already holds its return.
    if options.clear:
        visit.query(lego.clear_memory)
        return limits.MEMORY - size
    memory = visit.query(queries.read_memory_map)
    if memory is None:
        _make_room_blindly(visit, program, options)
        return None
    free = memory.free + memory.slot_size(options.slot) - size
    if free + memory.datalog < 0:
        raise _out_of_memory(program, options.slot, memory)
    # Until a program that prints has been run, an old log would pass for its own.
    if memory.datalog and (free < 0 or datalog_sizes(program.chunks)):
        _delete_datalog(visit, options)
        return free + memory.datalog
    if memory.logged:
        visit.reporter.note("the brick keeps the datalog of an earlier run")
    return free


def _make_room_blindly(visit: Visit, program: LegoProgram, options: Options) -> None:
    visit.reporter.warn("the brick answers, but its memory map could not be read")
    _delete_datalog(visit, options)
    if not visit.query(partial(lego.has_room, size=program.size)):
        doubt = f"{program.name} fits only if the old program in slot {options.slot} leaves enough room"
        if not visit.reporter.confirm(f"It seems that {doubt}. Delete that and try?"):
            raise UserError(doubt, "shade the brick so that its memory map gets through, or give --yes")


def _delete_datalog(visit: Visit, options: Options) -> None:
    visit.query(lego.stop_program)  # Or it might log more than is saved.
    count = visit.query(queries.count_datalog)
    rescue(visit, options, count, SECONDS_PER_ENTRY, partial(visit.query, queries.read_datalog))
    visit.query(lego.delete_datalog)


def _out_of_memory(program: LegoProgram, slot: int, memory: queries.MemoryMap) -> UserError:
    others = {
        other: size
        for other in range(1, limits.PROGRAMS + 1)
        if other != slot and (size := memory.slot_size(other))
    }
    left = memory.free + memory.datalog
    room = left + memory.slot_size(slot)
    taken = ", ".join(f"slot {other} takes {size}" for other, size in others.items())
    hint = lego.CLEAR_HINT
    if roomy := [str(other) for other, size in others.items() if left + size >= program.size]:
        hint = f"replace a larger program with --slot {' or '.join(roomy)}, or {hint}"
    return UserError(
        f"the brick is out of memory: {program.name} needs {program.size} bytes, and {room} are free"
        f"{f' ({taken})' if taken else ''}; {UNCHANGED}",
        hint,
    )
