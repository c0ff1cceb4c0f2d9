"""Peepholes for what javac and inlining leave: jump chains, dead stores, and a store before its only load."""

import operator
from collections import Counter

from rcxc.backends.lejos.linker.assemble import size
from rcxc.backends.lejos.linker.instructions import BRANCHES, ZERO_TESTS, Instruction, Op
from rcxc.backends.lejos.shrink.flow_graph import Block, Routine, Variable, reach, skip_empty
from rcxc.backends.lejos.shrink.liveness import backwards, live_after_blocks

MAX_ROUNDS = 6
TESTS = dict(
    zip(
        ZERO_TESTS,
        (operator.eq, operator.ne, operator.lt, operator.ge, operator.gt, operator.le),
        strict=True,
    )
)
COMPARISONS = range(Op.IF_ICMPEQ, Op.IF_ICMPEQ + len(ZERO_TESTS))  # In the same order as the tests of zero.
COMMUTATIVE = (Op.IADD, Op.IMUL, Op.IAND, Op.IOR, Op.IXOR, Op.IF_ICMPEQ, Op.IF_ICMPNE)
SIMPLE_PUSHES = (Op.PUSH, Op.ILOAD)


def simplify_all(routines: list[Routine]) -> None:
    loaded = {i.arg for routine in routines for i in routine.instructions() if i.op == Op.ILOAD}
    for routine in routines:
        for block in routine.blocks():
            block.code = [
                i.becomes(Op.POP) if i.op == Op.ISTORE and i.arg not in loaded else i for i in block.code
            ]
        simplify(routine)


def simplify(routine: Routine) -> None:
    before = None
    for _ in range(MAX_ROUNDS):
        for block in reach([routine.entry], _threaded_successors):
            _shorten_exit(block)
        blocks = _merge_blocks(routine)
        _propagate_constants(blocks)
        for block, live in live_after_blocks(blocks).items():
            block.code = _rewrite_endings(_without_dead_stores(block, live))
        after = len(blocks), sum(len(block.code) for block in blocks)
        if after == before:
            break
        before = after


def _threaded_successors(block: Block) -> list[Block]:
    block.retarget(skip_empty)
    return block.successors()


def _shorten_exit(block: Block) -> None:
    """Thread the block's exit through a test whose operand is a known constant."""
    code, following = block.code, block.next
    if block.only_goes_on and following and following is not block:
        ops = [instruction.op for instruction in following.code[:3]]
        is_test = len(ops) > 0 and (ops[-1] == Op.SWITCH or ops[-1] in ZERO_TESTS)
        if len(ops) == 1 and (ops[0] == Op.RETURN or (is_test and block.last_op == Op.PUSH)):
            _append(block, following.code, following)
        elif (
            is_test and ops[:-1] == [Op.ILOAD] and code and code[-1][:2] == (Op.ISTORE, following.code[0].arg)
        ):
            if len(code) > 1 and code[-2].op == Op.PUSH:
                _append(block, [Instruction(Op.PUSH, code[-2].arg), following.code[1]], following)
            elif ops[1] == Op.SWITCH:
                _append(block, following.code, following)

    if len(code) > 1 and code[-2].op == Op.PUSH and (code[-1].op == Op.SWITCH or code[-1].op in ZERO_TESTS):
        value, (op, target, *_) = code[-2].arg, code[-1]
        chosen = target.get(value) if op == Op.SWITCH else target if TESTS[op](value, 0) else None
        if chosen := chosen or block.next:
            block.next = chosen
            del code[-2:]
    elif block.last_op in BRANCHES and code[-1].arg is block.next:
        code[-1:] = [code[-1].becomes(Op.POP)] * (2 if Op.IF_ICMPEQ <= code[-1].op <= Op.IF_ACMPNE else 1)


def _append(block: Block, code: list[Instruction], following: Block) -> None:
    block.code += code
    block.next = following.next


def _merge_blocks(routine: Routine) -> list[Block]:
    """Gives the blocks that are left."""
    blocks = routine.blocks()
    ways_in = Counter(successor for block in blocks for successor in block.successors())
    ways_in[routine.entry] += 1
    merged = set()
    for block in blocks:
        while block not in merged and block.only_goes_on and block.next and ways_in[block.next] == 1:
            merged.add(block.next)
            _append(block, block.next.code, block.next)
    return [block for block in blocks if block not in merged]


def _propagate_constants(blocks: list[Block]) -> None:
    """Java assigns a local before reading it, so one that has a single store always has that value."""
    stores = Counter(i.arg for block in blocks for i in block.code if i.op == Op.ISTORE)
    loads = Counter(i.arg for block in blocks for i in block.code if i.op == Op.ILOAD)
    values: dict[Variable, int] = {}
    for block in blocks:
        pushed: list[Instruction] = []
        for index, instruction in enumerate(block.code):
            if instruction.op in SIMPLE_PUSHES:
                pushed.append(instruction)
            elif instruction.op == Op.ISTORE and pushed:
                source, variable = pushed.pop(), instruction.arg
                is_worthwhile = loads[variable] < 4 or size(source) < 3
                if (
                    source.op == Op.PUSH
                    and not variable.is_static
                    and stores[variable] == 1
                    and is_worthwhile
                ):
                    values[variable] = source.arg
                    block.code[index] = instruction.becomes(Op.POP)
            else:
                pushed.clear()
    for block in blocks:
        block.code = [
            i.becomes(Op.PUSH, values[i.arg]) if i.op == Op.ILOAD and i.arg in values else i
            for i in block.code
        ]


def _without_dead_stores(block: Block, live: set[Variable]) -> list[Instruction]:
    kept: list[Instruction] = []  # In reverse.
    is_last_use: list[bool] = []

    def is_last_load(distance: int, variable: Variable) -> bool:
        return len(kept) >= distance and is_last_use[-distance] and kept[-distance].arg is variable

    for instruction in backwards(block, live):
        op, variable = instruction.op, instruction.arg
        is_local = isinstance(variable, Variable) and not variable.is_static
        if op == Op.ISTORE and is_local:
            if variable not in live:
                instruction = instruction.becomes(Op.POP)
            elif is_last_load(1, variable):
                del kept[-1], is_last_use[-1]
                continue
            elif is_last_load(2, variable) and kept[-1].op in SIMPLE_PUSHES and kept[-1].arg is not variable:
                # The value can stay on the stack, under the one that is pushed next.
                del kept[-2], is_last_use[-2]
                if len(kept) < 2 or kept[-2].op not in COMMUTATIVE:
                    kept.insert(-1, Instruction(Op.SWAP, mark=instruction.mark))
                    is_last_use.insert(-1, False)
                continue
        kept.append(instruction)
        is_last_use.append(op == Op.ILOAD and is_local and variable not in live)
    return kept[::-1]


def _rewrite_endings(code: list[Instruction]) -> list[Instruction]:
    kept: list[Instruction] = []
    for instruction in code:
        kept.append(instruction)
        while (shorter := _shorter_ending(kept)) is not None:
            count, replacement = shorter
            if any(old.is_guarded and old not in replacement for old in kept[-count:]):
                break
            kept[-count:] = replacement
    return kept


def _shorter_ending(code: list[Instruction]) -> tuple[int, list[Instruction]] | None:
    """How many instructions at the end can be replaced, and by what."""
    if len(code) < 2 or code[-1].op in SIMPLE_PUSHES:
        return None
    previous, last = code[-2:]
    third = code[-3] if len(code) > 2 else Instruction(Op.NOP)
    if last.op == Op.POP and (previous.op in SIMPLE_PUSHES or previous.op == Op.DUP):
        return 2, []
    if last.op == Op.POP and previous.op == Op.ISTORE and third.op == Op.DUP:
        return 3, [previous]
    if last.op == Op.ISTORE and previous[:2] == (Op.ILOAD, last.arg):
        return 2, []
    if last.op == Op.SWAP and previous.op in SIMPLE_PUSHES and third.op in SIMPLE_PUSHES:
        return 3, [previous, third]
    if last.op in ZERO_TESTS and previous.op == Op.ISUB:
        # leJOS compares by the sign of the wrapped difference, which is just what this asks for.
        return 2, [last.becomes(COMPARISONS[ZERO_TESTS.index(last.op)], last.arg)]
    if previous.op == Op.PUSH:
        if last.op in COMPARISONS and previous.arg == 0:
            return 2, [last.becomes(ZERO_TESTS[COMPARISONS.index(last.op)], last.arg)]
        if last.op == Op.IADD and previous.arg == 0:
            return 2, []
        if last.op == Op.IADD and third.op == Op.PUSH and abs(total := third.arg + previous.arg) < 1 << 15:
            return 3, [third.becomes(Op.PUSH, total)]
        if (last.op, True) in ((Op.I2S, abs(previous.arg) < 1 << 15), (Op.I2B, abs(previous.arg) < 1 << 7)):
            return 2, [previous]
    if (last.op, previous.op) in ((Op.SASTORE, Op.I2S), (Op.BASTORE, Op.I2B)):
        return 2, [last]
    return None
