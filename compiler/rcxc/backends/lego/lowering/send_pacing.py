"""Keeps a print from spoiling a packet.

A packet that must wait for the lamp lies in the firmware's reply buffer, and logging a value writes its
status there: a message then leaves as 0 or 1, and a longer packet is cut. So a program that prints, and
that could send while it is still sending, notes when the lamp will be free. Until then a message that
nobody waits for is dropped, as on leJOS, and anything else waits its turn.
"""

import math

from rcxc.backends.lego.instructions import Code, Instr, Reg, Routine
from rcxc.backends.lego.lowering.emitter import Emitter
from rcxc.backends.lego.lowering.stopwatches import TICK_MASK, TICKS
from rcxc.formats import limits
from rcxc.formats.opcodes import Op
from rcxc.ir.nodes import Relation

SENDS = (Op.SEND_MESSAGE, Op.SEND_SERIAL)
BYTE_MS = 11 / 2.4
FRAMING_BYTES = 5
MOST_TICKS_AHEAD = 20  # The longest packet, and a torn reading of the timer.


def pace_sends(out: Emitter, routines: list[Routine]) -> None:
    if not any(instr.op is Op.LOG for routine in routines for instr in routine.code):
        return
    senders, hasty = 0, set()
    for routine in routines:
        for index, instr in enumerate(routine.code):
            if instr.op in SENDS:
                senders |= routine.runners
                if not _is_awaited(routine.code, index):
                    hasty.add(instr)
    if not hasty and senders.bit_count() < 2:
        return
    main = routines[0]
    free_at = Reg("lamp free at", main.span, 0, is_volatile=True, is_atomic=True)
    for routine in routines:
        old, routine.code = routine.code, []
        out.begin(routine)
        if routine is main:
            out.set(free_at, TICKS)
        for instr in old:
            out.span = instr.span
            if instr.op in SENDS:
                _send_when_free(out, instr, free_at, may_drop=instr in hasty and instr.op is Op.SEND_MESSAGE)
            else:
                routine.code.append(instr)


def _send_when_free(out: Emitter, send: Instr, free_at: Reg, may_drop: bool) -> None:
    again, after = out.place(), out.label()
    ahead = out.compute(free_at, (Op.SUBTRACT, TICKS), (Op.SUBTRACT, 1), (Op.AND, TICK_MASK))
    out.branch(ahead, Relation.LESS, MOST_TICKS_AHEAD, after if may_drop else again)
    out.routine.code.append(send)
    out.set(free_at, out.compute(TICKS, (Op.ADD, _air_ticks(send))))
    out.place(after)


def _air_ticks(send: Instr) -> int:
    length = send.args[1] if send.op is Op.SEND_SERIAL else 2
    assert type(length) is int
    return math.ceil((FRAMING_BYTES + 2 * length) * BYTE_MS / limits.TICK_MS)


def _is_awaited(code: Code, index: int) -> bool:
    """Whether the task next waits until the packet has gone."""
    following = code[index + 1]
    ticks = following.args[0] if following.op is Op.WAIT else 0
    return type(ticks) is int and ticks >= _air_ticks(code[index])
