"""Translated code, kept for as long as the memory that it was made from stays the same."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import CellType, CodeType, FunctionType

from rcxhost.sim.brick.h8.memory import SIZE, Memory
from rcxhost.sim.brick.h8.translate import Translation

Code = Callable[[], int]  # Runs, and returns the next address.


@lru_cache(maxsize=1 << 14)  # Processors that run the same image share the work.
def _compile(text: str) -> CodeType:
    code = compile(text, "<H8/300>", "exec")
    for _ in ("outer", "block"):
        code = next(constant for constant in code.co_consts if isinstance(constant, CodeType))
    return code


class CodeCache:
    def __init__(self, memory: Memory, cells: Mapping[str, CellType], services: Mapping[str, object]) -> None:
        self.blocks: list[Code | None] = [None] * SIZE
        self.steps: list[Code | None] = [None] * SIZE  # Single instructions.
        self.hooks: set[int] = set()
        self.routines: dict[int, Code] = {}  # Python that stands in for the code at an address.
        self._memory, self._cells = memory, cells
        lanes = {lane.name: table for lane, table in memory.lanes.items()}
        self._globals = {"words": memory.words, **lanes, **services}
        # For each word, the entries of the code that was made from it, and that writes it unchecked.
        self._made_from: defaultdict[int, set[int]] = defaultdict(set)
        self._writers: defaultdict[int, set[int]] = defaultdict(set)
        self._inner: set[int] = set()
        self._targets: set[int] = set()
        memory.on_code_changed = self.forget
        memory.on_guarded = lambda address: self._drop(self._writers, address)

    def block(self, entry: int) -> Code:
        # An interrupt may return to any instruction. A block for each would be translated for little use.
        if entry in self._inner and entry not in self._targets and entry not in self.hooks:
            return self.steps[entry] or self.step(entry)
        code = self.blocks[entry] = self._translate(entry, is_step=False)
        return code

    def step(self, entry: int) -> Code:
        code = self.steps[entry] = self._translate(entry, is_step=True)
        return code

    def forget(self, address: int) -> None:
        """Drop all that was made from the word at this address."""
        self.blocks[address] = self.steps[address] = None
        self._inner.discard(address)
        self._drop(self._made_from, address)

    def _drop(self, dependents: dict[int, set[int]], address: int) -> None:
        for entry in dependents.pop(address, ()):
            self.blocks[entry] = self.steps[entry] = None

    def _translate(self, entry: int, is_step: bool) -> Code:
        if entry in self.routines:
            return self.routines[entry]
        while True:
            translation = Translation(
                self._memory, self.hooks, entry, self._cells["r7"].cell_contents, is_step
            )
            for address in translation.code:
                self._memory.mark_code(address)
            if translation.stores.isdisjoint(translation.code):  # Else it rewrites itself, and must check.
                break
        for address in translation.code:
            self._made_from[address].add(entry)
        for address in translation.stores:
            self._writers[address].add(entry)
        if not is_step:
            self._inner |= translation.addresses - {entry}
            self._targets |= translation.targets | {entry}
        # A copy, since Python tunes a code object to the globals that it runs with.
        code = _compile(translation.text).replace()
        return FunctionType(
            code, self._globals, closure=tuple(self._cells[name] for name in code.co_freevars)
        )
