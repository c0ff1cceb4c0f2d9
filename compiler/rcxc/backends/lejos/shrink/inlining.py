"""Putting a routine's code in place of its calls, wherever that makes the image smaller."""

from collections import Counter, defaultdict

from rcxc.backends.lejos.linker.assemble import JUMP_SIZE, SUBROUTINE_BYTES, size
from rcxc.backends.lejos.linker.instructions import Op
from rcxc.backends.lejos.shrink.flow_graph import Block, Routine, Variable, callees_first
from rcxc.backends.lejos.shrink.peepholes import simplify


def inline_calls(roots: list[Routine]) -> list[Routine]:
    """Gives the routines that are left, callees first."""
    routines = callees_first(roots)
    calls = Counter(callee for routine in routines for callee in routine.calls())
    small: set[Routine] = set()
    for routine in routines:
        if calls[routine] == 1:
            continue
        pending = routine.blocks()
        while pending:
            block = pending.pop()
            for index in reversed(range(len(block.code))):
                op, callee, *_ = block.code[index]
                if op == Op.JSR and (calls[callee] == 1 or callee in small):
                    body = callee.blocks() if calls[callee] == 1 else _copy(callee)
                    _splice(block, index, body)
                    pending += body
        simplify(routine)
        length = _length(routine)
        if calls[routine] * length <= calls[routine] * JUMP_SIZE + length + SUBROUTINE_BYTES:
            small.add(routine)
    return callees_first(roots)


def _length(routine: Routine) -> int:
    return sum(size(instruction) for instruction in routine.instructions() if instruction.op != Op.RETURN)


def _splice(block: Block, index: int, body: list[Block]) -> None:
    after = block.split(index + 1)
    block.code.pop()
    block.next = body[0]
    for inner in body:
        if inner.last_op == Op.RETURN:
            inner.code.pop()
            inner.next = after


def _copy(routine: Routine) -> list[Block]:
    fresh: dict[Variable, Variable] = defaultdict(Variable)
    copies = {block: Block(list(block.code), block.next) for block in routine.blocks()}
    for copy in copies.values():
        copy.retarget(copies.__getitem__)
        for index, instruction in enumerate(copy.code):
            if isinstance(instruction.arg, Variable) and not instruction.arg.is_static:
                copy.code[index] = instruction.becomes(instruction.op, fresh[instruction.arg])
    return list(copies.values())
