"""Turns machine code into Python, a block at a time.

A block runs on through branches that are not taken, and through jumps and calls to fixed addresses.
Besides memory's `words` and lanes, it uses these of the processor: `load`, `store`, `observe`, `sleep`,
`move_block`, `after_ccr` and `after_rte`.
"""

from collections.abc import Container
from contextlib import suppress

from rcxhost.sim.brick.h8 import operations
from rcxhost.sim.brick.h8.block import Block
from rcxhost.sim.brick.h8.errors import InvalidInstructionError, ProcessorError
from rcxhost.sim.brick.h8.instructions import BRANCHES, STACK_POINTER, Instruction, Mode, Operand, decode
from rcxhost.sim.brick.h8.memory import SIZE, Lane, Memory

LONGEST_BLOCK = 400  # States. The last stretch before a deadline is run an instruction at a time.
LONGEST_INSTRUCTION = 30
LOOK_AHEAD = 4  # Instructions after an exit that are searched for flags which nobody reads.

_INTERNAL_STATES = {"mulxu": 12, "divxu": 12, "rts": 2, "rte": 2}
_JUMPS = frozenset({"bra", "bsr", "jmp", "jsr"})
_FETCH_TWICE = frozenset({*BRANCHES, *_JUMPS, "rts", "rte"})
_CCR_RESULTS = {"ldc": "{b}", "andc": "{ccr} & {b}", "orc": "{ccr} | {b}", "xorc": "{ccr} ^ {b}"}
_POP = Operand(Mode.POST_INCREMENT, STACK_POINTER)


def fetch(memory: Memory, address: int) -> Instruction:
    if address & 1 or not memory.holds_data(address):
        raise ProcessorError("a jump leads where no instruction can be", address)
    first = memory.words[address]
    instruction = decode(first, memory.words[(address + 2) % SIZE])
    if instruction is None:
        raise InvalidInstructionError(f"{first:#06x} is no instruction of the H8/300", address)
    return instruction


def _fixed_target(instruction: Instruction, address: int) -> int | None:
    target = instruction.operands[0]
    if target.mode is Mode.RELATIVE:
        return (address + instruction.length + target.value) % SIZE
    return target.value if target.mode is Mode.ABSOLUTE else None


class Translation:
    """The block at `entry`, or with `is_step` only its first instruction. It ends before any of `hooks`."""

    def __init__(self, memory: Memory, hooks: Container[int], entry: int, stack: int, is_step: bool) -> None:
        self.code: set[int] = set()  # The words that it was made from.
        self.stores: set[int] = set()  # The words that it writes without a check, since they were plain.
        self.addresses: set[int] = set()  # Of its instructions.
        self.targets: set[int] = set()  # Where it may lead, as far as that is known.
        self._memory, self._hooks, self._is_step = memory, hooks, is_step
        self._block = Block()
        self._slowest = max(memory.regions, key=lambda region: region.word_states)
        self._stack_region = memory.region(stack) if memory.holds_data(stack) else self._slowest
        self._slack = 0  # How much longer it takes if the stack has moved to slower memory.
        self._address = self._next = entry
        self._must_end = False
        if entry in hooks:
            self._block.emit(f"observe({entry})")
        self._translate_from(fetch(memory, entry))
        self.text = self._block.text()

    def _translate_from(self, instruction: Instruction) -> None:
        while self._translate(instruction):
            address = self._next
            is_full = self._block.states + self._slack > LONGEST_BLOCK - LONGEST_INSTRUCTION
            may_go_on = not (self._is_step or self._must_end or is_full or address in self.addresses)
            following = self._peek(address) if may_go_on else None
            if following is None:
                self._block.emit(self._leaving(address))
                return
            self._address, instruction = address, following

    def _peek(self, address: int) -> Instruction | None:
        """An error is raised only when its instruction is the next to run."""
        with suppress(ProcessorError):
            if address not in self._hooks:
                instruction = fetch(self._memory, address)
                self.code.update(range(address, min(address + instruction.length, SIZE), 2))
                return instruction
        return None

    def _leaving(self, target: int) -> str:
        if self._is_step:
            return self._block.leaving(str(target))
        self.targets.add(target)
        # After a write to code, what follows may no longer be what it is now.
        return self._block.leaving(str(target), () if self._must_end else self._dead_flags(target))

    def _dead_flags(self, address: int | None) -> set[str]:
        dead: set[str] = set()
        for _ in range(LOOK_AHEAD):
            instruction = None if address is None else self._peek(address)
            if address is None or instruction is None or instruction.name not in operations.OVERWRITES:
                break
            dead |= operations.OVERWRITES[instruction.name]
            is_jump = instruction.name in _JUMPS
            address = (
                _fixed_target(instruction, address) if is_jump else (address + instruction.length) % SIZE
            )
        return dead

    def _translate(self, instruction: Instruction) -> bool:
        """Says whether the code goes on at `_next`."""
        block, (name, width, length, operands) = self._block, instruction
        self.addresses.add(self._address)
        self.code.update(range(self._address, min(self._address + length, SIZE), 2))
        self._next = (self._address + length) % SIZE
        fetches = 2 if name in _FETCH_TWICE else length // 2
        block.states += fetches * self._memory.region(self._address).word_states + _INTERNAL_STATES.get(
            name, 0
        )
        if name in ("mov", "movfpe", "movtpe"):
            self._move(operands[0], operands[1], width)
        elif name == "sub" and operands[0] == operands[1]:  # The usual way to clear a register.
            self._write(operands[1], operations.subtract(block, "0", "0", width), width)
        elif name in operations.OPERATIONS:
            source = self._read(operands[0], width) if len(operands) == 2 else ""
            result = operations.OPERATIONS[name](block, self._read(operands[-1], width), source, width)
            if result is not None:
                self._write(operands[-1], result, width)
        elif name in ("adds", "subs"):
            block.move_pointer(operands[1].register, operands[0].value * (1 if name == "adds" else -1))
        elif name in _JUMPS:
            return self._jump(instruction)
        elif name in BRANCHES:
            target = (self._next + operands[0].value) % SIZE
            block.emit(f"if {operations.condition(block, name)}: {self._leaving(target)}")
        elif name == "stc":
            self._write(operands[1], operations.read_ccr(block), 1)
        elif name != "nop":
            block.emit(block.leaving(self._ending(instruction)))
            return False
        return True

    def _ending(self, instruction: Instruction) -> str:
        """An instruction that ends its block. The result is an expression for the next address."""
        block, name = self._block, instruction.name
        if name == "rts":
            return self._pop()
        if name == "rte":
            operations.write_ccr(block, block.let(f"{self._pop()} >> 8"))
            return f"after_rte({self._pop()})"
        self.targets.add(self._next)
        if name in _CCR_RESULTS:
            source = self._read(instruction.operands[0], 1)
            result = _CCR_RESULTS[name].format(ccr=operations.read_ccr(block), b=source)
            operations.write_ccr(block, block.let(result))
            return f"after_ccr({self._next})"
        return f"{'sleep' if name == 'sleep' else 'move_block'}({self._address}, {self._next})"

    def _jump(self, instruction: Instruction) -> bool:
        block, operand = self._block, instruction.operands[0]
        fixed, is_call = _fixed_target(instruction, self._address), instruction.name in ("bsr", "jsr")
        if operand.mode is Mode.ABSOLUTE or (operand.mode is Mode.VECTOR and not is_call):
            block.states += 2
        if operand.mode is Mode.VECTOR:
            target = self._load(str(operand.value), 2, is_stack=False)
        else:
            target = block.word(operand.register) if fixed is None else str(fixed)
        if is_call:
            self.targets.add(self._next)
            self._store(block.move_pointer(STACK_POINTER, -2), str(self._next), 2, is_stack=True)
        if fixed is None:
            block.emit(block.leaving(target))
            return False
        self._next = fixed
        return True

    def _pop(self) -> str:
        return self._load(self._locate(_POP, 2), 2, is_stack=True)

    def _move(self, source: Operand, destination: Operand, width: int) -> None:
        if source.mode is Mode.POST_INCREMENT or destination.mode is Mode.PRE_DECREMENT:
            self._block.states += 2
        if destination.mode in (Mode.BYTE_REGISTER, Mode.WORD_REGISTER):
            self._write(
                destination,
                operations.set_sign_and_zero(self._block, self._read(source, width), width),
                width,
            )
        else:
            address = self._locate(destination, width)  # First, since it may move the source's register.
            value = operations.set_sign_and_zero(self._block, self._read(source, width), width)
            self._store(address, value, width, destination.register == STACK_POINTER)

    def _read(self, operand: Operand, width: int) -> str:
        if operand.mode is Mode.BYTE_REGISTER:
            return self._block.byte(operand.register)
        if operand.mode is Mode.WORD_REGISTER:
            return self._block.word(operand.register)
        if operand.mode is Mode.IMMEDIATE:
            return str(operand.value)
        return self._load(self._locate(operand, width), width, operand.register == STACK_POINTER)

    def _write(self, operand: Operand, value: str, width: int) -> None:
        if operand.mode is Mode.BYTE_REGISTER:
            self._block.set_byte(operand.register, value)
        elif operand.mode is Mode.WORD_REGISTER:
            self._block.set_word(operand.register, value)
        else:
            self._store(self._locate(operand, width), value, width, operand.register == STACK_POINTER)

    def _locate(self, operand: Operand, width: int) -> str:
        """The operand's address, which may have yet to be wrapped to 16 bits."""
        block, (mode, register, value) = self._block, operand
        if mode is Mode.ABSOLUTE:
            return str(value)
        if mode is Mode.PRE_DECREMENT:
            return block.move_pointer(register, -width)
        address = block.pointer(register)
        if mode is Mode.POST_INCREMENT:
            block.move_pointer(register, width)
        return block.let(f"{address} + {value - SIZE if value >= 0xFF00 else value}") if value else address

    def _lane(self, address: str, width: int, is_write: bool, is_stack: bool) -> Lane:
        """Charge for the likeliest region. If the access goes elsewhere, the processor corrects that."""
        region = self._stack_region if is_stack else self._slowest
        if address.isdigit() and self._memory.holds_data(int(address) % SIZE):
            region = self._memory.region(int(address) % SIZE)
        else:
            self._slack += self._slowest.states(width) - region.states(width)
        self._block.states += region.states(width)
        return Lane(is_write, width, region.states(width))

    def _details(self, lane: Lane) -> str:
        return f"{lane.width}, {self._address}, {self._block.states}, {lane.states}"

    def _load(self, address: str, width: int, is_stack: bool) -> str:
        lane = self._lane(address, width, False, is_stack)
        slow = f"load({address}, {self._details(lane)})"
        even, odd = f"words[{address}]{' >> 8' * (width == 1)}", f"words[{address} - 1] & 255"
        if address.isdigit():
            is_direct = self._memory.lanes[lane][int(address)]
            return self._block.let(slow if not is_direct else odd if int(address) & 1 else even)
        direct = even if width == 2 else f"({odd} if {address} & 1 else {even})"
        return self._block.let(f"{direct} if {lane.name}[{address}] else {slow}")

    def _store(self, address: str, value: str, width: int, is_stack: bool) -> None:
        """It must be the instruction's last act: the block is left if the write concerns anyone."""
        block, lane = self._block, self._lane(address, width, True, is_stack)
        slow = f"store({address}, {value}, {self._details(lane)})"
        even = f"words[{address}] = " + (value if width == 2 else f"{value} * 256 + (words[{address}] & 255)")
        odd = f"words[{address} - 1] = words[{address} - 1] & 65280 | {value}"
        if not address.isdigit():
            block.emit(f"if {lane.name}[{address}]:")
            block.emit(*([f" {even}"] if width == 2 else [f" if {address} & 1: {odd}", f" else: {even}"]))
            # An exit for each push would double the source, for a stack that has run into its own code.
            block.emit(f"else: {slow}" if is_stack else f"elif {slow}: {block.leaving(str(self._next))}")
        elif self._memory.lanes[lane][int(address)]:
            self.stores.add(int(address) & ~1)
            block.emit(odd if int(address) & 1 else even)
        else:
            block.emit(slow)
            self._must_end = True
