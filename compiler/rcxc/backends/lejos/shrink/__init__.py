"""Folding a generated program into one method, which nearly halves a robot's image and runs quicker.

On leJOS a method costs a record of 12 bytes, and a static field 6 bytes and three times as long to reach
as a local. Generated programs have only static members and no recursion, so each method can become a `jsr`
subroutine of `main`, and each field one of its locals. Those start as 0, as fields do, because
`main`'s frame is the first in a newly allocated stack. The firmware verifies nothing: `jsr` pushes a plain
address, which may be kept in any word, and `ret` jumps to it.
"""

from collections.abc import Mapping
from dataclasses import replace

from rcxc.backends.lejos.linker import firmware
from rcxc.backends.lejos.linker.instructions import JavaClass
from rcxc.backends.lejos.linker.write import MAX_COUNT
from rcxc.backends.lejos.shrink.block_layout import join_routines, lay_out
from rcxc.backends.lejos.shrink.code_sharing import merge_tails, outline_repeats, pool_constants
from rcxc.backends.lejos.shrink.flow_graph import build_routines
from rcxc.backends.lejos.shrink.inlining import inline_calls
from rcxc.backends.lejos.shrink.natives import adopt_natives, shorten_rom_calls
from rcxc.backends.lejos.shrink.peepholes import simplify_all
from rcxc.backends.lejos.shrink.slot_allocation import allocate_slots, rank_slots
from rcxc.backends.lejos.shrink.stack_depth import MAX_STACK_WORDS, operand_words
from rcxc.backends.lejos.shrink.switch_threading import prune_cases, states_to_addresses
from rcxc.formats.lejos_image import FIXED_CLASSES


def shrink(classes: Mapping[str, JavaClass], main_class: str) -> dict[str, JavaClass]:
    """Takes what `reachable` gives. Only `main` may have a handler, and that must end the program."""
    main, handler = build_routines(classes, main_class)
    roots = [main, handler] if handler else [main]
    routines = inline_calls(roots)
    simplify_all(routines)
    prune_cases(routines)
    simplify_all(routines)
    shorten_rom_calls(routines)
    states_to_addresses(routines)

    operands = operand_words(routines)
    most_locals = min(MAX_COUNT, MAX_STACK_WORDS - operands)
    frame = allocate_slots(routines, roots, most_locals, main_class)
    entries = join_routines(routines, roots)
    merge_tails(entries)
    local_words = pool_constants(entries, range(frame.local_words, most_locals))
    local_words = outline_repeats(entries, range(local_words, most_locals))
    rank_slots(entries)

    folded = replace(
        classes[main_class].methods[firmware.MAIN], local_words=local_words, operand_words=operands
    )
    folded.code, folded.handlers = lay_out(entries)
    # Only a program would ever make a ThreadDeath, the last fixed class, so ours can take its place.
    kept = {name: classes[name] for name in (*FIXED_CLASSES[:-1], main_class)}
    kept[main_class] = replace(kept[main_class], static_fields=frame.spilled, methods={firmware.MAIN: folded})
    adopt_natives(kept[main_class], folded)
    return kept
