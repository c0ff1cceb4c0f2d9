"""Choosing what becomes a sub. All else is inlined, and so is every call from inside a sub."""

from collections import Counter
from collections.abc import Collection, Hashable

from rcxc.backends.lego.analysis.program_facts import ProgramFacts
from rcxc.backends.lego.lowering.emitter import Style
from rcxc.formats import limits
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect

TABLE_ENTRY_BYTES = 12
TONE_BYTES = 120
CALL_BYTES = 2
PASSING_BYTES = 2  # For each value. A copy takes five, but inlined code needs some of the same copies.
WORTH_TWO_BYTECODES = 16  # Bytes that a sub must save, to make up for its call and its return.


def choose_subs(facts: ProgramFacts, style: Style, in_slots: Collection[ir.LookupTable]) -> set[Hashable]:
    """Greedily, by the bytes saved."""
    program = facts.program
    sizes = Counter(facts.sizes)
    helpers = {
        key: None for calls in facts.calls.values() for key in calls if not isinstance(key, ir.Function)
    }
    for key in helpers:
        if isinstance(key, ir.LookupTable):
            sizes[key] = 0 if key in in_slots else TABLE_ENTRY_BYTES * len(key.values)
    sizes[Effect.TONE] = TONE_BYTES
    callees_first: list[Hashable] = [*helpers, *program.functions]
    candidates = [key for key in callees_first if _can_be_sub(facts, style, key)]

    def inlined_sizes(subs: set[Hashable]) -> dict[Hashable, int]:
        result: dict[Hashable, int] = {}
        for key in callees_first:
            inner = facts.calls[key].items()
            result[key] = sizes[key] + sum(n * (_call_size(c) if c in subs else result[c]) for c, n in inner)
        return result

    chosen: set[Hashable] = set()
    as_sub = inlined_sizes(chosen)
    while candidates and len(chosen) < limits.SUBS:
        copies: Counter[Hashable] = Counter(dict.fromkeys(program.tasks, 1))  # In the tasks' own code.
        for key in (*program.tasks, *reversed(program.functions)):
            for callee, count in facts.calls[key].items():
                copies[callee] += 0 if key in chosen else count * copies[key]
        now = inlined_sizes(chosen)
        savings = {key: copies[key] * (now[key] - _call_size(key)) - as_sub[key] for key in candidates}
        best = max(savings, key=savings.__getitem__)
        if savings[best] <= (WORTH_TWO_BYTECODES if style.for_speed else 0):
            break
        chosen.add(best)
        candidates.remove(best)
    return chosen


def _can_be_sub(facts: ProgramFacts, style: Style, key: Hashable) -> bool:
    if isinstance(key, ir.Function) and len(facts.sharing.runners[key]) > 1:
        return style.shares_subs and key not in facts.displaying  # Each task prints through its own global.
    return True


def _call_size(key: Hashable) -> int:
    values = len(key.parameters) + key.result_count if isinstance(key, ir.Function) else 2
    return CALL_BYTES + PASSING_BYTES * values
