"""The processor: its registers, its time, interrupts, and hooks for whoever watches it."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from types import CellType

from rcxhost.sim.brick.h8.block import REGISTERS, VARIABLES
from rcxhost.sim.brick.h8.code_cache import Code, CodeCache
from rcxhost.sim.brick.h8.errors import ProcessorError
from rcxhost.sim.brick.h8.instructions import STACK_POINTER
from rcxhost.sim.brick.h8.memory import SIZE, Memory
from rcxhost.sim.brick.h8.operations import CCR_BITS, UPPER_BITS, ZERO_BIT
from rcxhost.sim.brick.h8.translate import LONGEST_BLOCK

NEVER = 1 << 62
NMI = 3
INTERRUPT_MASK = 0x80
INTERRUPT_STATES = 4  # Besides two pushes, the vector and two fetches.

Tracer = Callable[[int, int], object]  # Is told an instruction's address and the states that it took.


class Registers:
    """R0 to R7. They are up to date between runs and in a hook, but not in a device or a memory watcher."""

    def __init__(self, cells: list[CellType]) -> None:
        self._cells = cells

    def __getitem__(self, number: int) -> int:
        value: int = self._cells[number].cell_contents
        return value

    def __setitem__(self, number: int, value: int) -> None:
        self._cells[number].cell_contents = value & 0xFFFF


class Alarm:
    """Calls its action after the instruction in which the processor's time reaches `due`."""

    def __init__(self, cpu: "Cpu", action: Callable[[], object]) -> None:
        self.action = action
        self.due = NEVER
        self._cpu = cpu

    def set(self, due: int) -> None:
        if due != self.due:
            self.due = due
            if due < NEVER:
                self._cpu.book(self)

    def cancel(self) -> None:
        self.due = NEVER


class Cpu:
    """Time is counted in states. An interrupt comes at the very instruction at which it is due."""

    def __init__(self, memory: Memory, now: int = 0) -> None:
        self.memory = memory
        self.pc = 0
        self.is_asleep = False
        self.on_sleep: Callable[[int], None] = lambda _: None  # Is told the instruction's address.
        self._cells = {name: CellType(0) for name in VARIABLES}
        self._left, self._upper = self._cells["left"], self._cells["upper"]
        self.registers = Registers([self._cells[name] for name in REGISTERS])
        self._stack = self._cells[REGISTERS[STACK_POINTER]]
        self._flag_cells = [(self._cells[name], bit) for name, bit in CCR_BITS.items()]
        self._entry_states = INTERRUPT_STATES + memory.region(0).word_states
        self.ccr = INTERRUPT_MASK
        self._deadline = now
        self._end = now
        self._alarms: list[tuple[int, int, Alarm]] = []
        self._order = count()
        self._requests: dict[int, bool] = {}  # By vector: whether it lasts after it has been taken.
        self._held_at = -1
        self._observers: dict[int, list[Callable[[], object]]] = {}
        self._routines: dict[int, Code] = {}
        self._tracers: list[Tracer] = []
        services = (self._load, self._store, self._observe, self._sleep, self._move_block)
        named = {each.__name__.lstrip("_"): each for each in (*services, self._after_ccr, self._after_rte)}
        self._cache = CodeCache(memory, self._cells, named)

    @property
    def now(self) -> int:
        left: int = self._left.cell_contents
        return self._deadline - left

    @property
    def states_to_deadline(self) -> int:
        """How long a routine may take without delaying an alarm."""
        return self._deadline - self.now

    @property
    def has_interrupt(self) -> bool:
        """Whether one is requested that it would take."""
        return self._accepted() is not None

    @property
    def next_due(self) -> int:
        """When it next has something to do, if nothing comes from outside."""
        if not self.is_asleep or self.has_interrupt:
            return self.now
        alarms = self._alarms
        while alarms and alarms[0][0] != alarms[0][2].due:
            heappop(alarms)
        return alarms[0][0] if alarms else NEVER

    @property
    def is_masked(self) -> bool:
        return bool(self._upper.cell_contents & INTERRUPT_MASK)

    @property
    def ccr(self) -> int:
        value: int = self._upper.cell_contents | (0 if self._cells["nonzero"].cell_contents else ZERO_BIT)
        for cell, bit in self._flag_cells:
            if cell.cell_contents:
                value |= bit
        return value

    @ccr.setter
    def ccr(self, value: int) -> None:
        self._upper.cell_contents = value & UPPER_BITS
        self._cells["nonzero"].cell_contents = ~value & ZERO_BIT
        for cell, bit in self._flag_cells:
            cell.cell_contents = value & bit

    def set_masked(self, is_masked: bool) -> None:
        self.ccr = self.ccr & ~INTERRUPT_MASK | INTERRUPT_MASK * is_masked
        self._interrupt_run()

    def spend(self, states: int) -> None:
        self._left.cell_contents -= states

    def push(self, value: int) -> None:
        address = self._stack.cell_contents = self._stack.cell_contents - 2 & 0xFFFF
        self.memory.set_word(address, value)

    def pop(self) -> int:
        address = self._stack.cell_contents
        self._stack.cell_contents = address + 2 & 0xFFFF
        return self.memory.word(address)

    def request(self, vector: int, is_active: bool) -> None:
        """Set the level of an interrupt's line."""
        if not is_active:
            if vector in self._requests:
                del self._requests[vector]
        elif vector not in self._requests:
            self._requests[vector] = True
            self._interrupt_run()

    def pulse(self, vector: int) -> None:
        """Request an interrupt that is taken once."""
        self._requests[vector] = False
        self._interrupt_run()

    def book(self, alarm: Alarm) -> None:
        heappush(self._alarms, (alarm.due, next(self._order), alarm))
        if alarm.due < self._deadline:
            self._left.cell_contents -= self._deadline - alarm.due
            self._deadline = alarm.due

    def replace(self, address: int, routine: Code) -> None:
        """Run Python in place of the code at an address. It spends states, and returns the next address."""
        self._routines[address] = routine
        self._update_hook(address)

    def observe(self, address: int, observer: Callable[[], object]) -> None:
        """Call `observer` whenever the code at an address is about to run. No other code slows."""
        self._observers[address] = [*self._observers.get(address, ()), observer]
        self._update_hook(address)

    def unobserve(self, address: int, observer: Callable[[], object]) -> None:
        self._observers[address] = [other for other in self._observers[address] if other != observer]
        self._update_hook(address)

    def trace(self, tracer: Tracer) -> None:
        """Call `tracer` after every instruction. That makes the processor several times slower."""
        self._tracers = [*self._tracers, tracer]
        self._interrupt_run()

    def untrace(self, tracer: Tracer) -> None:
        self._tracers = [other for other in self._tracers if other != tracer]

    def sleep(self) -> None:
        """Wait for an interrupt."""
        self.is_asleep = True
        self._interrupt_run()

    def stop(self) -> None:
        """From a hook, a device or an alarm: make `run` return once the present block has ended."""
        self._end = 0
        self._interrupt_run()

    def run(self, end: int) -> None:
        """Run until the time is `end`, and the instruction that is then under way has finished."""
        self._end, alarms, left = end, self._alarms, self._left
        try:
            while True:
                now = self._deadline - left.cell_contents
                if alarms and (alarms[0][0] <= now or alarms[0][0] != alarms[0][2].due):
                    due, _, alarm = heappop(alarms)
                    if due == alarm.due:
                        alarm.due = NEVER
                        alarm.action()
                    continue
                if now >= self._end:
                    return
                deadline = alarms[0][0] if alarms and alarms[0][0] < end else end
                if self._requests and (vector := self._accepted()) is not None:
                    if now != self._held_at:
                        self._take(vector)
                        continue
                    deadline = now + 1
                self._deadline, left.cell_contents = deadline, 0 if self.is_asleep else deadline - now
                if self.is_asleep:
                    continue
                if self._tracers:
                    self._execute_traced()
                else:
                    self._execute()
        except ProcessorError as error:
            self.pc = error.address = self.pc if error.address is None else error.address
            raise

    def _execute(self) -> None:
        cache, left, pc = self._cache, self._left, self.pc
        blocks, steps = cache.blocks, cache.steps
        try:
            while left.cell_contents > LONGEST_BLOCK:
                pc = (blocks[pc] or cache.block(pc))()
            while left.cell_contents > 0:
                pc = (steps[pc] or cache.step(pc))()
        finally:
            self.pc = pc

    def _execute_traced(self) -> None:
        cache, left = self._cache, self._left
        while left.cell_contents > 0:
            pc, start, tracers = self.pc, self._deadline - left.cell_contents, self._tracers
            self.pc = (cache.steps[pc] or cache.step(pc))()
            for tracer in tracers:
                tracer(pc, self._deadline - left.cell_contents - start)

    def _interrupt_run(self) -> None:
        self._deadline -= self._left.cell_contents
        self._left.cell_contents = 0

    def _accepted(self) -> int | None:
        if self._upper.cell_contents & INTERRUPT_MASK:
            return NMI if NMI in self._requests else None
        return min(self._requests) if self._requests else None

    def _take(self, vector: int) -> None:
        if not self._requests[vector]:
            del self._requests[vector]
        memory = self.memory
        self.push(self.pc)
        self.push(self.ccr * 0x101)
        self._upper.cell_contents |= INTERRUPT_MASK
        self.pc, self.is_asleep = memory.word(2 * vector), False
        stack, handler = memory.region(self._stack.cell_contents), memory.region(self.pc)
        self._left.cell_contents -= self._entry_states + 2 * (stack.word_states + handler.word_states)

    def _update_hook(self, address: int) -> None:
        cache, routine, observers = self._cache, self._routines.get(address), self._observers.get(address)
        if routine or observers:
            cache.hooks.add(address)
        else:
            cache.hooks.discard(address)
        if routine:

            def observed() -> int:
                self._observe(address)
                return routine()

            cache.routines[address] = observed if observers else routine
        cache.forget(address)

    # What translated code calls. It has yet to count `elapsed` states, `charged` of them for this access.

    def _load(self, address: int, width: int, pc: int, elapsed: int, charged: int) -> int:
        memory, left, address = self.memory, self._left, address % SIZE
        try:
            left.cell_contents -= elapsed - charged + memory.region(address).states(width)
            value = memory.byte(address) if width == 1 else memory.word(address)
        except ProcessorError as error:
            error.address = pc
            raise
        left.cell_contents += elapsed
        return value

    def _store(self, address: int, value: int, width: int, pc: int, elapsed: int, charged: int) -> bool:
        """Says whether the write may have concerned anyone."""
        memory, left, address = self.memory, self._left, address % SIZE
        is_plain = memory.is_plain(address)
        try:
            left.cell_contents -= elapsed - charged + memory.region(address).states(width)
            (memory.set_byte if width == 1 else memory.set_word)(address, value)
        except ProcessorError as error:
            error.address = pc
            raise
        left.cell_contents += elapsed
        return not is_plain

    def _observe(self, address: int) -> None:
        for observer in self._observers.get(address, ()):
            observer()

    def _sleep(self, pc: int, following: int) -> int:
        self.sleep()
        self.on_sleep(pc)
        return following

    def _move_block(self, pc: int, following: int) -> int:
        """`eepmov` copies R4L bytes from R5 to R6, and no interrupt comes between them."""
        registers, memory = self.registers, self.memory
        self.spend(sum(memory.region(registers[number]).byte_states for number in (5, 6)))
        while registers[4] & 0xFF:
            self._store(registers[6], self._load(registers[5], 1, pc, 0, 0), 1, pc, 0, 0)
            registers[4] -= 1
            registers[5] += 1
            registers[6] += 1
        return following

    def _after_ccr(self, following: int) -> int:
        self._held_at = self.now  # No interrupt is taken before the next instruction.
        return self._after_rte(following)

    def _after_rte(self, following: int) -> int:
        if self._requests:
            self._interrupt_run()
        return following
