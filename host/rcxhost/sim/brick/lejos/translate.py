"""Turns bytecode into Python, a block at a time, when it is first reached."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from rcxc.artifact import Mark
from rcxc.ir.nodes import BLANK
from rcxhost.sim.brick.lejos import operations, timing
from rcxhost.sim.brick.lejos.block import DEPTHS, BlockSource
from rcxhost.sim.brick.lejos.heap import LONGEST_ARRAY
from rcxhost.sim.brick.lejos.image import NATIVE, Fixed, Image, Method, Type, size_of
from rcxhost.sim.brick.lejos.operations import CONDITIONS, NARROWING, OPERATIONS
from rcxhost.sim.brick.vm.faults import ProgramError, damaged

# A block runs on through branches that are not taken, up to the first once it has this many instructions.
LONG_ENOUGH = 16
LONGEST = 64

BIPUSH, SIPUSH, LDC, LDC2_W = 0x10, 0x11, 0x12, 0x14
ILOAD, IALOAD, ISTORE, IASTORE = 0x15, 0x2E, 0x36, 0x4F
IADD, IINC, GOTO, JSR, RET, IRETURN, RETURN = 0x60, 0x84, 0xA7, 0xA8, 0xA9, 0xAC, 0xB1
GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD, INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC = range(0xB2, 0xB9)
NEW, NEWARRAY, ATHROW, CHECKCAST, INSTANCEOF, MONITORENTER, MONITOREXIT = 0xBB, 0xBC, *range(0xBF, 0xC4)
ISHL, ISHR, IUSHR, MULTIANEWARRAY, FDIV = 0x78, 0x7A, 0x7C, 0xC5, 0x6E
# In the order of the typed opcodes: int, long, float, double, reference; and for arrays byte, char, short.
WORDS = (1, 2, 1, 2, 1)
ELEMENT_SIZES = (4, 8, 4, 8, 4, 1, 2, 2)


class Context(NamedTuple):
    image: Image
    method: Method
    find_mark: Callable[[int], Mark | None]
    uninitialised: Container[int]  # Classes whose static initialiser has yet to begin.
    plain_natives: Mapping[int, int]  # Those that never switch threads, with the words that they return.


class Uninitialised(Exception):
    """The block's first instruction needs this class's initialiser to run first."""

    def __init__(self, class_index: int) -> None:
        self.class_index = class_index


def translate(context: Context, key: int) -> str:
    """An error in an instruction is raised only when that instruction is next to run."""
    pc, depth = divmod(key, DEPTHS)
    translator = _Translator(context, pc, depth)
    source = translator.source
    while True:
        count = source.count
        try:
            if translator.translate_next():
                return source.text()
        except (ProgramError, Uninitialised):
            if not count:
                raise
            # Start again, since part of the instruction may have been written.
            translator = _Translator(context, pc, depth)
            for _ in range(count):
                translator.translate_next()
            translator.source.leave(translator.source.key(translator.pc))
            return translator.source.text()


class _Translator:
    def __init__(self, context: Context, pc: int, depth: int) -> None:
        self.context = context
        self.image = context.image
        self.code = self.image.code_range(context.method)
        self.source = BlockSource(context.method, depth)
        self.pc = self.at = pc
        self.mark: Mark | None = None
        self.seen: set[int] = set()

    def translate_next(self) -> bool:
        """Says whether the block is complete."""
        source, at = self.source, self.pc
        if at in self.seen or source.count >= LONGEST:
            source.leave(source.key(at))
            return True
        self.seen.add(at)
        self.at, self.mark = at, self.context.find_mark(at)
        if self.mark and (self.mark.failure or self.mark.is_stop) and self.mark.start == at:
            source.leave(f"vm.stop_at({at})")
            return True
        if self.mark and self.mark.start == at and (self.mark.pending or self.mark.limit):
            words = source.pop(self.mark.detail.count(BLANK) if self.mark.pending else 1)
            source.push(*words)
            source.add(f"vm.note({at}, [{', '.join(words)}])")
        opcode = self._operand()
        source.charge(timing.cost(opcode))
        if opcode in OPERATIONS:
            words = source.pop(OPERATIONS[opcode].takes)
            if opcode in (ISHL, ISHR, IUSHR):
                source.spend(f"({words[1]} & 31) * {timing.SHIFTED_BIT}")
            source.push(*self._compute(OPERATIONS[opcode], words))
            return False
        for family in (self._variables, self._control, self._members, self._objects):
            if (is_complete := family(opcode)) is not None:
                return is_complete
        raise ProgramError(f"leJOS lacks opcode {opcode:#04x}", "the image is damaged, or was linked wrongly")

    def _operand(self, size: int = 1, signed: bool = False) -> int:
        start, self.pc = self.pc, self.pc + size
        if start not in self.code or self.pc > self.code.stop:
            raise damaged("it runs out of a method")
        return int.from_bytes(self.image.data[start : self.pc], "big", signed=signed)

    def _locate(self) -> None:
        """Tell the machine which instruction it is at, since this one can fail."""
        self.source.add(f"vm.at = {self.at}")

    def _check_index(self, index: str) -> None:
        if self.mark and self.mark.slots is not None:
            length = len(self.mark.slots)
            self.source.add(f"if not 0 <= {index} < {length}: vm.at = {self.at}; miss({index}, {length})")

    def _compute(self, operation: operations.Operation, words: list[str]) -> list[str]:
        source = self.source
        if operation is OPERATIONS[ISHR]:
            self._check_index(words[0])
        if operation is OPERATIONS[FDIV] and self.mark:
            self._locate()
            source.add(f"nonzero({words[1]})")
        is_guarded = self.mark is not None and self.mark.no_overflow
        results = (operation.guarded,) if is_guarded and operation.guarded else operation.results
        if any(
            call in result for result in results for call in ("divide(", "shift_count(", "heap.", "finite(")
        ):
            self._locate()
        names = [source.name(result.format(*words)) for result in results]
        if operation.may_overflow:
            [name] = names
            if is_guarded:
                source.add(f"if not -2147483648 <= {name} <= 2147483647: vm.at = {self.at}; overflow()")
            elif name.isidentifier():
                source.add(f"if not -2147483648 <= {name} <= 2147483647: {name} = wrap32({name})")
        return names

    def _variables(self, opcode: int) -> bool | None:
        """Constants, locals and array elements."""
        source = self.source
        if opcode in (BIPUSH, SIPUSH):
            source.push(f"({self._operand(1 + opcode - BIPUSH, signed=True)})")
        elif opcode in (LDC, LDC2_W):
            self._constant(self._operand(1 if opcode == LDC else 2), opcode == LDC2_W)
        elif ILOAD <= opcode < IALOAD:
            source.push(*self._locals(opcode - ILOAD))
        elif ISTORE <= opcode < IASTORE:
            places = self._locals(opcode - ISTORE)
            for place, word in zip(places, source.pop(len(places)), strict=True):
                source.add(f"{place} = {word}")
        elif opcode == IINC:
            place, step = source.local(self._operand()), self._operand(signed=True)
            source.add(f"{place} = {self._compute(OPERATIONS[IADD], [place, f'({step})'])[0]}")
        elif IALOAD <= opcode < ISTORE or IASTORE <= opcode < IASTORE + len(ELEMENT_SIZES):
            is_store = opcode >= IASTORE
            size = ELEMENT_SIZES[opcode - (IASTORE if is_store else IALOAD)]
            value = source.pop(is_store * (1 + (size > 4)))
            array, index = source.pop(2)
            self._check_index(index)
            self._locate()
            self._access(f"element({array}, {index}, {size})", size, value)
            return False
        else:
            return None
        return False

    def _locals(self, variant: int) -> list[str]:
        """Five opcodes take an operand, and are followed by four of each type that need none."""
        kind, index = (variant, self._operand()) if variant < len(WORDS) else divmod(variant - len(WORDS), 4)
        return [self.source.local(index + word) for word in range(WORDS[kind])]

    def _constant(self, index: int, is_wide: bool) -> None:
        kind, data = self.image.constant(index)
        if kind == Type.REFERENCE and not is_wide:
            self._initialise(Fixed.String)
            self._locate()
            self.source.push(f"heap.new_string(bytes({list(data)}))")
        else:
            self.source.push(*["0"] * is_wide, f"({int.from_bytes(data[-4:], 'big', signed=True)})")

    def _access(self, address: str, size: int, value: list[str]) -> None:
        """Store the value, or with none, load."""
        is_wide = size > 4
        address, size = (f"{address} + 4", 4) if is_wide else (address, size)
        if value:
            self.source.add(f"write{size}(memory, {address}, {value[-1]} & {(1 << 8 * size) - 1})")
        else:
            self.source.push(*["0"] * is_wide, f"read{size}(memory, {address})[0]")

    def _control(self, opcode: int) -> bool | None:
        source = self.source
        if opcode in CONDITIONS:
            count, test = CONDITIONS[opcode]
            target, words = self.at + self._operand(2, signed=True), source.pop(count)
            source.leave(source.key(target), test.format(*words))
            if source.count < LONG_ENOUGH:
                return False
            source.leave(source.key(self.pc))
        elif opcode in (GOTO, JSR):
            target = self.at + self._operand(2, signed=True)
            source.push(*[str(self.pc)] * (opcode == JSR))
            self.pc = target
            return False
        elif opcode == RET:
            address = source.local(self._operand())
            source.leave(f"int({address}) * {DEPTHS} + {len(source.stack)}")
        elif IRETURN <= opcode <= RETURN:
            result = source.pop(0 if opcode == RETURN else WORDS[opcode - IRETURN])
            source.stack.clear()
            self._hand_over(f"vm.finish([{', '.join(result)}])")
        elif opcode in (ATHROW, MONITORENTER, MONITOREXIT):
            [reference] = source.pop(1)
            call = {ATHROW: "throw", MONITORENTER: "enter_monitor", MONITOREXIT: "exit_monitor"}[opcode]
            self._hand_over(f"vm.{call}(int({reference}), {source.key(self.pc)})")
        else:
            return None
        return True

    def _hand_over(self, call: str) -> None:
        """End the block with a call to the machine, which says where to go on."""
        self._locate()
        self.source.leave(call)

    def _initialise(self, class_index: int) -> None:
        self.image.class_at(class_index)
        if class_index in self.context.uninitialised:
            raise Uninitialised(class_index)

    def _members(self, opcode: int) -> bool | None:
        source = self.source
        if not GETSTATIC <= opcode <= INVOKESTATIC:
            return None
        operand = self._operand(2)
        (class_index, index), (upper, lower) = divmod(operand, 1 << 8), divmod(operand, 1 << 12)
        if opcode in (GETSTATIC, PUTSTATIC):
            self._initialise(class_index)
            self._static(index, opcode == PUTSTATIC)
        elif opcode in (GETFIELD, PUTFIELD):
            size = size_of(upper)
            value = source.pop((opcode == PUTFIELD) * (1 + (size > 4)))
            [owner] = source.pop(1)
            source.add(f"if not {owner}: vm.at = {self.at}; throw({Fixed.NullPointerException.value})")
            self._access(f"{owner} + {lower}", size, value)
        elif opcode == INVOKEVIRTUAL:
            arguments = ", ".join(source.pop(upper + 1))
            self._hand_over(f"vm.call_virtual({lower}, [{arguments}], {source.key(self.pc)})")
            return True
        else:
            self._initialise(class_index)
            return self._call(class_index, index)
        return False

    def _static(self, index: int, is_store: bool) -> None:
        source = self.source
        if index >= len(self.image.static_types):
            raise damaged(f"there is no static field {index}")
        size = size_of(self.image.static_types[index])
        if is_store:
            value = source.pop(1 + (size > 4))[-1]
            source.add(f"statics[{index}] = {NARROWING.get(size, '{0}').format(value)}")
        else:
            source.push(*["0"] * (size > 4), f"statics[{index}]")

    def _call(self, class_index: int, index: int) -> bool:
        source, methods = self.source, self.image.classes[class_index].methods
        if index >= len(methods):
            raise damaged(f"class {class_index} has no method {index}")
        method = methods[index]
        arguments = ", ".join(source.pop(method.parameters))
        if method.flags & NATIVE:
            source.spend(timing.NATIVE - timing.cost(INVOKESTATIC))
        words = self.context.plain_natives.get(method.signature) if method.flags & NATIVE else None
        if words is None:
            callee = f"classes[{class_index}].methods[{index}]"
            self._hand_over(f"vm.call({callee}, [{arguments}], {source.key(self.pc)})")
            return True
        self._locate()
        source.settle_time()
        call = f"natives[{method.signature}]({arguments})"
        if words:
            source.push(*["0"] * (words - 1), call)
        else:
            source.add(call)
        return False

    def _objects(self, opcode: int) -> bool | None:
        source = self.source
        if opcode == NEW:
            class_index = self._operand(2) & 0xFF
            self._initialise(class_index)
            result = f"heap.new_object({class_index})"
        elif opcode == NEWARRAY:
            kind, [length] = self._operand(), source.pop(1)
            source.spend(f"({length} & {LONGEST_ARRAY}) * {timing.clearing(size_of(kind))}")
            result = f"heap.new_array({kind}, {length})"
        elif opcode == MULTIANEWARRAY:
            kind, dimensions, given = self._operand(), self._operand(), self._operand()
            result = f"heap.new_arrays({kind}, {dimensions}, {', '.join(source.pop(max(given, 1)))})"
        elif opcode in (INSTANCEOF, CHECKCAST):
            [reference] = source.pop(1)
            result = f"heap.is_instance({reference}, {self._operand(2) & 0xFF})"
            if opcode == CHECKCAST:
                result = (
                    f"{reference} if not {reference} or {result} else throw({Fixed.ClassCastException.value})"
                )
        else:
            return None
        self._locate()
        source.push(result)
        return False
