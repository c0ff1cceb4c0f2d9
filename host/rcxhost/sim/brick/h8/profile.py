"""Where the processor's time goes."""

from collections import Counter

from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.memory import SIZE

RAM, SLEEP = 0x8000, 0x0180


class Profile:
    """Counts from now on, by address. Sleep and the entry of an interrupt are left out."""

    def __init__(self, cpu: Cpu) -> None:
        self.runs: Counter[int] = Counter()
        self._states = {False: [0] * SIZE, True: [0] * SIZE}  # By whether interrupts were masked.
        self._cpu = cpu
        cpu.trace(self._count)

    def states(self, addresses: range = range(SIZE), with_masked: bool = True) -> int:
        """Without `with_masked`, handlers are left out, even in code that tasks share with them."""
        tables = self._states.values() if with_masked else [self._states[False]]
        return sum(sum(table[addresses.start : addresses.stop]) for table in tables)

    def program_states(self) -> int:
        """In RAM with interrupts on, but for each `sleep` and the instruction that turns them on for it."""
        sleeps = [at for at in self.runs if at >= RAM and self._cpu.memory.words[at] == SLEEP]
        idle = sum(self.states(range(at - 2, at + 2), with_masked=False) for at in sleeps)
        return self.states(range(RAM, SIZE), with_masked=False) - idle

    def close(self) -> None:
        self._cpu.untrace(self._count)

    def _count(self, address: int, states: int) -> None:
        self.runs[address] += 1
        self._states[self._cpu.is_masked][address] += states
