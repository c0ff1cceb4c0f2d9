"""The Python source of one block of bytecode, with the operand stack kept in Python's own variables.

A block is a function of `L`, its frame's locals followed by its operand stack. It returns the key of the
next block. The source holds only numbers from the image, never its text.
"""

from rcxhost.sim.brick.lejos.image import Method
from rcxhost.sim.brick.vm.faults import damaged

DEPTHS = 1 << 8


def key_of(pc: int, depth: int = 0) -> int:
    """A block is known by where it starts, and by the words that are on the operand stack there."""
    return pc * DEPTHS + depth


class BlockSource:
    def __init__(self, method: Method, depth: int) -> None:
        self._method = method
        self._lines: list[str] = []
        self._names = 0
        self._cost = 0
        self.count = 0
        self.stack: list[str] = []
        for index in range(depth):
            self.push(f"L[{method.locals + index}]")
        self._stored = self.stack.copy()

    def text(self) -> str:
        return "def block(L):\n " + "\n ".join(self._lines)

    def add(self, line: str) -> None:
        self._lines.append(line)

    def charge(self, cost: int) -> None:
        self.count += 1
        self._cost += cost

    def spend(self, time: int | str) -> None:
        """Add to an instruction's usual cost. Text is an expression, for what depends on an operand."""
        if isinstance(time, int):
            self._cost += time
        else:
            self.add(f"vm.now += int({time})")

    def name(self, expression: str) -> str:
        """Evaluate it now, unless it is a constant or already has a name."""
        if expression.isidentifier() or expression.strip("(-)").isdigit():
            return expression
        self._names += 1
        self.add(f"v{self._names} = {expression}")
        return f"v{self._names}"

    def push(self, *expressions: str) -> None:
        self.stack += map(self.name, expressions)
        if len(self.stack) > self._method.operands:
            raise damaged("a method needs more stack than it declares")

    def pop(self, count: int) -> list[str]:
        if count > len(self.stack):
            raise damaged("an instruction takes more from the stack than is there")
        taken = self.stack[len(self.stack) - count :]
        del self.stack[len(self.stack) - count :]
        return taken

    def local(self, index: int) -> str:
        if index >= self._method.locals:
            raise damaged(f"a method uses local {index}, and declares {self._method.locals}")
        return f"L[{index}]"

    def key(self, pc: int) -> int:
        return key_of(pc, len(self.stack))

    def settle_time(self) -> None:
        """Bring the machine's clock up to this instruction."""
        self.add(f"vm.now += {self._cost}")
        self._cost = 0

    def leave(self, next_key: int | str, condition: str = "") -> None:
        lines = [
            f"L[{self._method.locals + index}] = {word}"
            for index, word in enumerate(self.stack)
            if self._stored[index : index + 1] != [word]
        ]
        lines += [f"vm.now += {self._cost}", f"vm.bytecodes += {self.count}", f"return {next_key}"]
        self.add((f"if {condition}: " if condition else "") + "; ".join(lines))
