"""The two kinds of register that the devices are made of."""

from collections.abc import Callable

from rcxhost.sim.brick.h8.memory import Memory


class Register:
    """Holds what is written, and then tells its listeners."""

    def __init__(
        self, memory: Memory, address: int, *listeners: Callable[[], object], initial: int = 0
    ) -> None:
        self.value = self._initial = initial
        self.listeners = list(listeners)
        memory.connect(address, lambda: self.value, self.write)

    def write(self, value: int) -> None:
        self.value = value
        for listener in self.listeners:
            listener()

    def reset(self) -> None:
        self.write(self._initial)


class Flags:
    """Status bits that the hardware sets. A program clears one by reading it as 1, and then writing 0."""

    def __init__(self) -> None:
        self.value = 0
        self._seen = 0

    def read(self) -> int:
        self._seen = self.value
        return self.value

    def write(self, value: int) -> int:
        """Returns the bits that this has cleared."""
        cleared = self._seen & self.value & ~value
        self.value &= ~cleared
        self._seen &= ~cleared
        return cleared
