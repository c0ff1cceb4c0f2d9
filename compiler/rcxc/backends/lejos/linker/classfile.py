"""Reading the class files of any javac."""

import math
import struct
from typing import Any

from rcxc.backends.lejos.linker.instructions import (
    CLASS_OPS,
    JUMPS,
    LOADS,
    MEMBER_OPS,
    SHORT_SLOTS,
    STORES,
    Constant,
    Handler,
    Instruction,
    JavaClass,
    Member,
    Method,
    Op,
    Type,
)
from rcxc.errors import UserError

MAGIC = 0xCAFEBABE
STATIC, SYNCHRONIZED, NATIVE, INTERFACE = 0x8, 0x20, 0x100, 0x200
UTF8, INTEGER, FLOAT, LONG, DOUBLE, CLASS, STRING, FIELD, METHOD, INTERFACE_METHOD, NAME_AND_TYPE = (
    1, *range(3, 13)
)  # fmt: skip
POOL_LAYOUTS = {
    INTEGER: "i", FLOAT: "4s", LONG: "q", DOUBLE: "d", CLASS: "H", STRING: "H", FIELD: "HH", METHOD: "HH",
    INTERFACE_METHOD: "HH", NAME_AND_TYPE: "HH", 15: "BH", 16: "H", 17: "HH", 18: "HH", 19: "H", 20: "H",
}  # fmt: skip
# Operand bytes of the instructions that leJOS lacks, so that the linker can name them if they are reached.
UNSUPPORTED_OPERANDS = {186: 4, 197: 3, 201: 4}
LAST_OPCODE = 201
INCREMENT_OPERAND_WORDS = 2  # `iinc` is spelt out as an addition, since leJOS lacks its wide form.
LARGEST_FLOAT = 3.4e38


def read_class(data: bytes, file_name: str) -> JavaClass:
    try:
        return _ClassReader(data).read()
    except _DamageError as damage:
        raise damaged(file_name, str(damage)) from None


def damaged(file_name: str, how: str) -> UserError:
    return UserError(
        f"the class file {file_name} is damaged: {how}",
        "build again; if that does not help, check the JDK with 'javac -version' and the free disk space",
    )


class _DamageError(Exception):
    pass


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    @property
    def at_end(self) -> bool:
        return self.offset == len(self.data)

    def take(self, count: int) -> bytes:
        if self.offset + count > len(self.data):
            raise _DamageError("it is cut short")
        self.offset += count
        return self.data[self.offset - count : self.offset]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(">" + layout, self.take(struct.calcsize(">" + layout)))

    def number(self, size: int = 2, signed: bool = False) -> int:
        return int.from_bytes(self.take(size), "big", signed=signed)


class _Pool:
    def __init__(self, cursor: _Cursor) -> None:
        self._entries: dict[int, tuple[int, tuple[Any, ...]]] = {}
        count, index = cursor.number(), 1
        while index < count:
            tag = cursor.number(1)
            if tag == UTF8:
                self._entries[index] = tag, (_decode(cursor.take(cursor.number())),)
            elif tag in POOL_LAYOUTS:
                self._entries[index] = tag, cursor.unpack(POOL_LAYOUTS[tag])
            else:
                raise _DamageError(f"constant {index} has the unknown tag {tag}")
            index += 2 if tag in (LONG, DOUBLE) else 1

    def _entry(self, index: int, *tags: int) -> tuple[Any, ...]:
        tag, values = self._entries.get(index, (0, ()))
        if tag not in tags:
            raise _DamageError(f"constant {index} is missing or of the wrong kind")
        return values

    def text(self, index: int) -> str:
        return str(self._entry(index, UTF8)[0])

    def class_name(self, index: int) -> str:
        return self.text(*self._entry(index, CLASS))

    def member(self, index: int) -> Member:
        owner, name_and_type = self._entry(index, FIELD, METHOD, INTERFACE_METHOD)
        return Member(self.class_name(owner), *map(self.text, self._entry(name_and_type, NAME_AND_TYPE)))

    def literal(self, index: int) -> tuple[int, int | Constant]:
        """The instruction that pushes a constant. On leJOS a long is an int, and a double a float."""
        [value] = self._entry(index, INTEGER, FLOAT, LONG, DOUBLE, STRING)
        tag = self._entries[index][0]
        if tag == INTEGER:
            return Op.PUSH, value
        if tag == FLOAT:
            return Op.LDC, Constant(Type.F, value)
        if tag == STRING:
            return Op.LDC, Constant(Type.REFERENCE, self.text(value).encode("latin-1", "replace"))
        if tag == LONG:
            return Op.LDC2_W, Constant(Type.J, struct.pack(">4xI", value & 0xFFFFFFFF))
        narrowed = math.copysign(math.inf, value) if abs(value) > LARGEST_FLOAT else value
        return Op.LDC2_W, Constant(Type.J, struct.pack(">4xf", narrowed))


def _decode(modified_utf8: bytes) -> str:
    try:
        return modified_utf8.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise _DamageError("a name in it is not text") from None


class _ClassReader:
    def __init__(self, data: bytes) -> None:
        self._cursor = _Cursor(data)
        if self._cursor.unpack("I4x") != (MAGIC,):
            raise _DamageError("it does not start with the bytes ca fe ba be")
        self._pool = _Pool(self._cursor)

    def read(self) -> JavaClass:
        cursor, pool = self._cursor, self._pool
        access, this, parent, interface_count = cursor.unpack("4H")
        cursor.take(2 * interface_count)
        result = JavaClass(pool.class_name(this), pool.class_name(parent), bool(access & INTERFACE))
        for _ in range(cursor.number()):
            access, member, _attributes = self._member(result.name)
            (result.static_fields if access & STATIC else result.instance_fields).append(member)
        for _ in range(cursor.number()):
            access, member, attributes = self._member(result.name)
            method = Method(member, bool(access & STATIC), bool(access & NATIVE), bool(access & SYNCHRONIZED))
            if "Code" in attributes:
                self._read_code(method, attributes["Code"])
            result.methods[member.signature] = method
        self._attributes(cursor)
        if not cursor.at_end:
            raise _DamageError("there are bytes after its end")
        return result

    def _member(self, owner: str) -> tuple[int, Member, dict[str, _Cursor]]:
        access, name, descriptor = self._cursor.unpack("3H")
        member = Member(owner, self._pool.text(name), self._pool.text(descriptor))
        return access, member, self._attributes(self._cursor)

    def _attributes(self, cursor: _Cursor) -> dict[str, _Cursor]:
        return {
            self._pool.text(cursor.number()): _Cursor(cursor.take(cursor.number(4)))
            for _ in range(cursor.number())
        }

    def _read_code(self, method: Method, attribute: _Cursor) -> None:
        method.operand_words, method.local_words, length = attribute.unpack("HHI")
        code = _Cursor(attribute.take(length))
        for _ in range(attribute.number()):
            start, end, target, catches = attribute.unpack("4H")
            caught = self._pool.class_name(catches) if catches else "java/lang/Throwable"
            method.handlers.append(Handler(start, end, target, caught))
        lines: dict[int, int] = {}
        if table := self._attributes(attribute).get("LineNumberTable"):
            lines = dict(table.unpack("HH") for _ in range(table.number()))

        line = extra_operands = 0
        decoded: dict[int, list[Instruction]] = {}
        labels = {label for handler in method.handlers for label in handler[:3]}
        while not code.at_end:
            offset = code.offset
            line = lines.get(offset, line)
            decoded[offset] = [Instruction(op, arg, line) for op, arg in self._read_instruction(code)]
            if code.data[offset] in (Op.IINC, Op.WIDE):
                extra_operands = INCREMENT_OPERAND_WORDS
            for instruction in decoded[offset]:
                if instruction.op in JUMPS:
                    labels.add(instruction.arg)
                elif instruction.op == Op.SWITCH:
                    labels.update(instruction.arg.values())
        decoded[length] = []
        method.operand_words += extra_operands
        if not labels <= decoded.keys():
            raise _DamageError(f"{method.member} jumps into the middle of an instruction")
        for offset, instructions in decoded.items():
            if offset in labels:
                method.code.append(Instruction(Op.LABEL, offset))
            method.code += instructions

    def _read_instruction(self, code: _Cursor) -> list[tuple[int, Any]]:
        start = code.offset
        op, width = code.number(1), 1
        if op == Op.WIDE:
            op, width = code.number(1), 2
        if op == Op.IINC:
            slot, amount = code.number(width), code.number(width, signed=True)
            return [(Op.ILOAD, slot), (Op.PUSH, amount), (Op.IADD, None), (Op.ISTORE, slot)]
        if op in LOADS or op in STORES or op == Op.RET:
            return [(op, code.number(width))]
        if op in (Op.TABLESWITCH, Op.SWITCH):
            return _read_switch(code, op, start)
        if op in JUMPS:
            return [(op, start + code.number(signed=True))]
        if op == Op.GOTO_W:
            return [(Op.GOTO, start + code.number(4, signed=True))]
        return [self._read_plain(code, op)]

    def _read_plain(self, code: _Cursor, op: int) -> tuple[int, Any]:
        for long_forms, first_short in ((LOADS, Op.ILOAD_0), (STORES, Op.ISTORE_0)):
            kind, slot = divmod(op - first_short, SHORT_SLOTS)
            if 0 <= kind < len(long_forms):
                return long_forms[kind], slot
        if Op.ICONST_M1 <= op <= Op.ICONST_5:
            return Op.PUSH, op - Op.ICONST_0
        if op in (Op.BIPUSH, Op.PUSH):
            return Op.PUSH, code.number(1 if op == Op.BIPUSH else 2, signed=True)
        if op in (Op.LDC, Op.LDC_W, Op.LDC2_W):
            return self._pool.literal(code.number(1 if op == Op.LDC else 2))
        if op == Op.INVOKEINTERFACE:
            return Op.INVOKEVIRTUAL, self._pool.member(*code.unpack("H2x"))
        if op in MEMBER_OPS:
            return op, self._pool.member(code.number())
        if op in CLASS_OPS:
            return op, self._pool.class_name(code.number())
        if op == Op.NEWARRAY:
            return op, code.number(1)
        if op == Op.ANEWARRAY:
            code.take(2)
            return Op.NEWARRAY, Type.REFERENCE
        if op > LAST_OPCODE:
            raise _DamageError(f"it has the unknown opcode {op}")
        code.take(UNSUPPORTED_OPERANDS.get(op, 0))
        return op, None


def _read_switch(code: _Cursor, op: int, start: int) -> list[tuple[int, Any]]:
    code.take(-code.offset % 4)
    default, first = code.unpack("ii")
    if op == Op.TABLESWITCH:
        cases = {key: code.number(4, signed=True) for key in range(first, code.number(4, signed=True) + 1)}
    else:
        cases = dict(code.unpack("ii") for _ in range(first))
    targets = {key: start + offset for key, offset in cases.items() if offset != default}
    return [(Op.SWITCH, targets), (Op.GOTO, start + default)]
