"""Loads and stores: a routine's locals are virtual registers, and all else is in memory."""

from rcxc.backends.h8 import pairs, words
from rcxc.backends.h8.emitter import Emitter
from rcxc.backends.h8.steps import Word, Words
from rcxc.backends.h8.storage import Storage, word_count
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import Register, Symbol
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import length
from rcxc.ir.nodes import Bounds

Sequence = ir.Array | ir.LookupTable
_LONGEST_UNROLLED_FILL = 4


class Places:
    def __init__(self, out: Emitter, storage: Storage) -> None:
        self._out, self._storage = out, storage
        self.locals: dict[ir.Var, tuple[Register, ...]] = {}

    def address_of(self, thing: ir.Storage | ir.LookupTable) -> Symbol:
        return self._storage.symbol(thing, self._out.weight)

    def load(self, var: ir.Var) -> Words:
        if not var.is_global:
            return self._registers(var)
        return tuple(
            self.read(asm.Absolute(self.address_of(var) + 2 * n)) for n in range(word_count(var.type))
        )

    def store(self, var: ir.Var, value: Words) -> None:
        for place, word in enumerate(value):
            if var.is_global:
                self.write(word, asm.Absolute(self.address_of(var) + 2 * place))
            else:
                self._out.move(word, self._registers(var)[place])

    def read(self, source: asm.Operand) -> Register:
        self._out.emit("mov.w", source, result := self._out.temporary())
        return result

    def write(self, word: Word, target: asm.Operand) -> None:
        self._out.emit("mov.w", self._out.register(word), target)

    def resized(self, value: Words, count: int, values: Bounds) -> Words:
        return value[-count:] if len(value) >= count else pairs.extend(self._out, value[0], values)

    def load_item(self, sequence: Sequence, index: Word, offset: int, values: Bounds) -> Words:
        operands = self._items(sequence, index, offset)
        if sequence.type.size > 1:
            return tuple(map(self.read, operands))
        self._out.emit("mov.b", operands[0], (result := self._out.temporary()).low)
        words.extend_byte(self._out, result, values.low < 0)
        return (result,)

    def store_item(self, array: ir.Array, index: Word, offset: int, value: Words) -> None:
        for word, target in zip(value, self._items(array, index, offset), strict=True):
            if array.type.size == 1:
                self._out.emit("mov.b", self._out.byte(word), target)
            else:
                self.write(word, target)

    def fill(self, array: ir.Array, value: Words) -> None:
        out, is_bytes = self._out, array.type.size == 1
        sources = tuple(map(out.register, value))
        if array.length <= _LONGEST_UNROLLED_FILL:
            for place in range(array.length):
                self.store_item(array, place, 0, sources)
            return
        size = array.length * min(array.type.size, 2)
        for place, source in enumerate(sources):
            start, again = self.address_of(array) + place * size, out.new_label()
            first, pointer = (self.read(asm.Immediate(start + distance)) for distance in (0, size))
            out.place(again)
            out.emit(
                "mov.b" if is_bytes else "mov.w",
                source.low if is_bytes else source,
                asm.PreDecrement(pointer),
            )
            with out.together():
                out.emit("cmp.w", first, pointer)
                out.emit("bne", again)

    def _items(self, sequence: Sequence, index: Word, offset: int) -> list[asm.Operand]:
        step = min(sequence.type.size, 2)
        starts = [
            self.address_of(sequence) + 2 * n * length(sequence) for n in range(word_count(sequence.type))
        ]
        if isinstance(index, int):
            return [asm.Absolute(start + step * ir.Type.INT16.wrap(index + offset)) for start in starts]
        scaled = index if step == 1 else self._out.register(words.shift_left(self._out, index, 1))
        return [asm.Displaced(start + step * offset, scaled) for start in starts]

    def _registers(self, var: ir.Var) -> tuple[Register, ...]:
        if var not in self.locals:
            self.locals[var] = tuple(self._out.variable() for _ in range(word_count(var.type)))
        return self.locals[var]
