"""Register allocation: colour, spill to the stack what has found no register, and colour again."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from rcxc.backends.h8.colouring import InterferenceGraph
from rcxc.backends.h8.liveness import live_steps
from rcxc.backends.h8.steps import Item, Point, Step
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import SP, Displaced, Instruction, Register, op

Location = Register | Displaced


class Allocation(NamedTuple):
    items: list[Item]
    frame: int  # In bytes.
    destroys: frozenset[int]
    locations: dict[int, Location]  # Of each virtual register that is used.


def allocate(steps: list[Step], numbers: Iterator[int]) -> Allocation:
    slots: dict[int, Displaced] = {}
    unspillable: set[int] = set()
    frame = 0
    while True:
        graph = InterferenceGraph(live_steps(steps), unspillable)
        colours, spilt = graph.colour()
        nodes = {node for step in graph.steps for node in step.uses | step.defs}
        if not spilt:
            break
        places = _share_slots(graph, spilt)
        slots |= {
            n: Displaced(frame + 2 * places[graph.leader(n)], SP) for n in nodes if graph.leader(n) in places
        }
        frame += 2 * (max(places.values()) + 1)
        steps = [new for step in graph.steps for new in _with_spills(step, slots, numbers, unspillable)]
    real = {node: asm.WORDS[colours[graph.leader(node)]] for node in nodes}
    items = [
        _relocated(item, lambda number: real.get(number, Register(number)))
        for step in graph.steps
        if not (step.is_copy and len({real[node] for node in step.uses | step.defs}) == 1)
        for item in step.items
    ]
    destroys = frozenset(real[node].number for step in graph.steps for node in step.defs)
    return Allocation(items, frame, destroys, {**real, **slots})


def _share_slots(graph: InterferenceGraph, spilt: list[int]) -> dict[int, int]:
    places: dict[int, int] = {}
    for node in spilt:
        taken = {places.get(other) for other in graph.neighbours[node]}
        places[node] = next(place for place in count() if place not in taken)
    return places


def _with_spills(
    step: Step, slots: dict[int, Displaced], numbers: Iterator[int], made: set[int]
) -> list[Step]:
    if not (spilt := sorted((step.uses | step.defs) & slots.keys())):
        return [step]
    if isinstance(point := step.items[0], Point):
        moved = _relocated(point, lambda number: slots.get(number, Register(number)))
        return [replace(step, items=[moved], uses=step.uses - slots.keys())]
    stand_ins: dict[int, int] = defaultdict(lambda: next(numbers))
    if step.is_copy:
        [source], [target] = step.uses, step.defs
        if slots.get(source) == slots.get(target):
            return []
        # The other end of the copy is loaded or stored directly.
        stand_ins[source] = stand_ins[target] = (
            source if source not in slots else target if target not in slots else next(numbers)
        )
    made.update(stand_ins[node] for node in spilt if stand_ins[node] not in step.uses | step.defs)
    loads = [
        Step([op("mov.w", slots[node], Register(stand_ins[node]))], step.weight, set(), {stand_ins[node]})
        for node in spilt
        if node in step.uses
    ]
    stores = [
        Step(
            [op("mov.w", Register(stand_ins[node]), slots[node])],
            step.weight,
            {stand_ins[node]},
            is_pure=False,
        )
        for node in spilt
        if node in step.defs
    ]
    if step.is_copy:
        return loads + stores
    uses, defs = ({stand_ins[n] if n in slots else n for n in nodes} for nodes in (step.uses, step.defs))
    items = [_relocated(item, lambda n: Register(stand_ins[n] if n in slots else n)) for item in step.items]
    return [*loads, replace(step, items=items, uses=uses, defs=defs), *stores]


def _relocated(item: Item, location: Callable[[int], Location]) -> Item:
    def operand(old: asm.Operand) -> asm.Operand:
        if isinstance(old, Register):
            new = location(old.number)
            return Register(new.number, old.half) if isinstance(new, Register) else new
        if isinstance(old, asm.Displaced | asm.Indirect | asm.PreDecrement | asm.PostIncrement):
            register = location(old.register.number)
            assert isinstance(register, Register)
            return replace(old, register=register)
        return old

    if isinstance(item, Instruction):
        return Instruction(item.mnemonic, tuple(map(operand, item.operands)))
    if isinstance(item, Point):
        operands = (
            each._replace(
                words=tuple(location(w.number) if isinstance(w, Register) else w for w in each.words)
            )
            for each in item.operands
        )
        return replace(item, operands=tuple(operands))
    return item
