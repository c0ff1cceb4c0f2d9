"""A variable that only ever selects a `switch` case can hold the case's address instead of its number.

A task then resumes in one step, however many states it has. The number 0 stays 0, so the variable may
also be compared with that.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from rcxc.backends.lejos.linker.instructions import Op
from rcxc.backends.lejos.shrink.flow_graph import Block, Routine, Variable, predecessors_of

Place = tuple[Block, int]


@dataclass
class _State:
    pushes: list[Place] = field(default_factory=list)  # Of the constants that are stored in it.
    switches: list[Block] = field(default_factory=list)
    has_other_uses: bool = False

    @property
    def numbers(self) -> set[int]:
        return {block.code[index].arg for block, index in self.pushes} - {0}


def prune_cases(routines: list[Routine]) -> None:
    """Drop the cases that a variable never selects, so that their code can join what comes before it."""
    for state in _find_states(routines):
        numbers = state.numbers
        for block in state.switches:
            switch = block.code[-1]
            cases = {number: target for number, target in switch.arg.items() if number in numbers}
            if len(cases) > 1:
                block.code[-1] = switch.becomes(Op.SWITCH, cases)
            elif cases:
                block.code[-1] = switch.becomes(Op.POP)
                [block.next] = cases.values()


def states_to_addresses(routines: list[Routine]) -> None:
    """Blocks must not be merged afterwards. `join_routines` drops each switch that now follows a `ret`."""
    for state in _find_states(routines):
        cases = state.switches[0].code[-1].arg
        for block, index in state.pushes:
            if (push := block.code[index]).op == Op.PUSH and push.arg:
                block.code[index] = push.becomes(Op.ADDRESS, cases[push.arg])
        for block in state.switches:
            block.code[-2] = block.code[-2].becomes(Op.RET, block.code[-2].arg)


def _find_states(routines: list[Routine]) -> list[_State]:
    blocks = [block for routine in routines for block in routine.blocks()]
    predecessors = predecessors_of(blocks)
    states: dict[Variable, _State] = defaultdict(_State)
    for block in blocks:
        for index, (op, variable, *_) in enumerate(block.code):
            if op == Op.ISTORE and variable.is_static:
                pushes = _pushes_before((block, index), predecessors)
                states[variable].pushes += pushes
                states[variable].has_other_uses |= not pushes
            elif op == Op.ILOAD and variable.is_static:
                user = block.code[index + 1].op if index + 1 < len(block.code) else None
                if user == Op.SWITCH and block.next is None:
                    states[variable].switches.append(block)
                elif user not in (Op.IFEQ, Op.IFNE):
                    states[variable].has_other_uses = True
    return [state for state in states.values() if _is_plain(state)]


def _is_plain(state: _State) -> bool:
    if state.has_other_uses or not state.switches:
        return False
    first, *others = (block.code[-1].arg for block in state.switches)
    return 0 not in first and state.numbers <= first.keys() and all(cases == first for cases in others)


def _pushes_before(place: Place, predecessors: dict[Block, list[Block]]) -> list[Place]:
    """The constants that can be on top of the stack here; none if anything else can."""
    block, index = place
    places = [(block, index - 1)] if index else [(b, len(b.code) - 1) for b in predecessors[block]]
    return places if all(b.code and b.code[at].op == Op.PUSH for b, at in places) else []
