"""Numbering classes, members and constants, and laying out the image's tables."""

import struct
from collections.abc import Mapping
from itertools import accumulate
from typing import Literal, NamedTuple

from rcxc.artifact import Mark
from rcxc.backends.lejos.linker import firmware
from rcxc.backends.lejos.linker.assemble import SWITCH_OPERAND_WORDS, Assembled, TooLargeError, assemble
from rcxc.backends.lejos.linker.instructions import (
    CLASS_OPS,
    LOADS,
    STORES,
    Constant,
    Instruction,
    JavaClass,
    LimitError,
    Member,
    Method,
    Op,
    Type,
)
from rcxc.backends.lejos.linker.reachability import ancestry
from rcxc.formats import lejos_image as records

ByteOrder = Literal["big", "little"]  # A brick is big-endian; leJOS's emulator on a PC is not.

# An instruction has one byte for the number of a class, a static field or a constant.
MAX_CLASSES = MAX_STATICS = MAX_CONSTANTS = 256
MAX_COUNT = 255  # Of methods or fields in a class, locals or operands in a method, and bytes in a string.
MAX_PARAMETER_WORDS = 16
TYPE_SHIFT = 12  # Offsets and signatures share 16 bits with a type or a count.
OBJECT_HEADER_BYTES = 4
HAS_INITIALISER, IS_INTERFACE = 4, 8
SYNCHRONIZED, STATIC = 2, 4


class Linked(NamedTuple):
    image: bytes
    marks: tuple[Mark, ...]


def write_image(classes: Mapping[str, JavaClass], main_class: str, order: ByteOrder = "big") -> Linked:
    """`classes` is what `reachable` gives."""
    return _Writer(classes, order).write(main_class)


def _limit(what: str, count: int, most: int, mark: Mark | None = None) -> None:
    if count > most:
        raise LimitError(f"leJOS allows {most} {what}, and this makes {count}", "use fewer", mark)


class _Writer:
    def __init__(self, classes: Mapping[str, JavaClass], order: ByteOrder) -> None:
        self._classes = classes
        self._order = ">" if order == "big" else "<"
        self._class_numbers = {name: number for number, name in enumerate(classes)}
        self._methods = [method for owner in classes.values() for method in owner.methods.values()]
        self._method_numbers = {
            method.member: number
            for owner in classes.values()
            for number, method in enumerate(owner.methods.values())
        }
        statics = [field for owner in classes.values() for field in owner.static_fields]
        self._static_numbers = {field: number for number, field in enumerate(statics)}
        self._constants: dict[Constant, int] = {}
        self._signatures: dict[str, int] = {}
        _limit("classes", len(classes), MAX_CLASSES)
        _limit("static fields", len(statics), MAX_STATICS)
        for owner in classes.values():
            _limit("methods in a class", len(owner.methods), MAX_COUNT)
            _limit("fields in a class", len(owner.instance_fields), MAX_COUNT)

    def write(self, main_class: str) -> Linked:
        bodies = [self._assemble(method) for method in self._methods]
        static_types = [Type.of(field.descriptor) for field in self._static_numbers]
        *static_offsets, state_size = accumulate((kind.size for kind in static_types), initial=0)
        state_words = (state_size + 1) // 2
        sizes = (
            records.record_size(records.HEADER)
            + len(self._classes) * records.record_size(records.CLASS_RECORD),
            2 * state_words,
            len(static_types) * records.record_size(records.STATIC_RECORD),
            len(self._constants) * records.record_size(records.CONSTANT_RECORD),
            len(self._methods) * records.record_size(records.METHOD_RECORD),
            sum(len(method.handlers) for method in self._methods)
            * records.record_size(records.HANDLER_RECORD),
            sum(len(body.code) for body in bodies),
            sum(len(constant.data) for constant in self._constants),
        )
        state, statics, constants, methods, handlers, code, values, entries = accumulate(sizes)
        if entries > 0xFFFF:
            raise TooLargeError(entries)

        header = (records.MAGIC, constants, statics, state, state_words, len(static_types), entries)
        parts = [self._pack(records.HEADER, *header, 1, len(self._classes) - 1)]
        for owner in self._classes.values():
            parts.append(self._class_record(owner, methods, code))
            methods += len(owner.methods) * records.record_size(records.METHOD_RECORD)
        parts.append(bytes(2 * state_words))
        for kind, offset in zip(static_types, static_offsets, strict=True):
            parts.append(self._pack(records.STATIC_RECORD, kind << TYPE_SHIFT | offset))
        for constant in self._constants:
            parts.append(self._pack(records.CONSTANT_RECORD, values, constant.type, len(constant.data)))
            values += len(constant.data)
        marks: list[Mark] = []
        for method, body in zip(self._methods, bodies, strict=True):
            parts.append(self._method_record(method, handlers, code))
            marks += [mark._replace(start=code + mark.start, end=code + mark.end) for mark in body.marks]
            handlers += len(method.handlers) * records.record_size(records.HANDLER_RECORD)
            code += len(body.code)
        for method, body in zip(self._methods, bodies, strict=True):
            for handler in method.handlers:
                offsets = (body.labels[label] for label in handler[:3])
                parts.append(
                    self._pack(records.HANDLER_RECORD, *offsets, self._class_numbers[handler.catches])
                )
        parts += [body.code for body in bodies]
        parts += [constant.data for constant in self._constants]
        parts.append(bytes([self._class_numbers[main_class]]))
        return Linked(b"".join(parts), tuple(marks))

    def _pack(self, layout: str, *values: int) -> bytes:
        return struct.pack(self._order + layout, *values)

    def _assemble(self, method: Method) -> Assembled:
        slots = [i.arg + 1 for i in method.code if i.op in LOADS or i.op in STORES or i.op == Op.RET]
        _limit("local variables in a method", max([method.local_words, *slots]), MAX_COUNT)
        _limit("operands on a method's stack", _operand_words(method), MAX_COUNT)
        _limit("words of parameters", _parameter_words(method), MAX_PARAMETER_WORDS)
        _limit("handlers in a method", len(method.handlers), MAX_COUNT)
        return assemble(method.code, self._number_of)

    def _class_record(self, owner: JavaClass, method_table: int, field_table: int) -> bytes:
        # The table of field types is empty: only a garbage collector would read it, and leJOS has none.
        flags = HAS_INITIALISER * (firmware.INITIALISER in owner.methods) + IS_INTERFACE * owner.is_interface
        return self._pack(
            records.CLASS_RECORD,
            (self._field_offset(owner.name, None) + 1) // 2,
            method_table,
            field_table,
            len(owner.instance_fields),
            len(owner.methods),
            self._class_numbers[owner.parent] if owner.parent else 0,
            flags,
        )

    def _method_record(self, method: Method, handlers: int, code: int) -> bytes:
        return self._pack(
            records.METHOD_RECORD,
            self._signature(method.member),
            handlers if method.code else 0,
            code if method.code else 0,
            method.local_words,
            _operand_words(method),
            _parameter_words(method),
            len(method.handlers),
            records.NATIVE * method.is_native
            + SYNCHRONIZED * method.is_synchronized
            + STATIC * method.is_static,
        )

    def _number_of(self, instruction: Instruction) -> int:
        op, arg = instruction.op, instruction.arg
        if isinstance(arg, Constant):
            number = self._constants.setdefault(arg, len(self._constants))
            _limit("bytes in a string", len(arg.data), MAX_COUNT, instruction.mark)
            _limit("tables and large constants", number + 1, MAX_CONSTANTS, instruction.mark)
            return number
        if op in CLASS_OPS:
            return self._class_numbers[arg]
        if op == Op.INVOKEVIRTUAL:
            _limit("words of parameters", arg.parameter_words + 1, MAX_PARAMETER_WORDS)
            return int(arg.parameter_words) << TYPE_SHIFT | self._signature(arg)
        if op in (Op.GETFIELD, Op.PUTFIELD):
            return Type.of(arg.descriptor) << TYPE_SHIFT | self._field_offset(arg.owner, arg)
        numbers = self._static_numbers if op in (Op.GETSTATIC, Op.PUTSTATIC) else self._method_numbers
        return self._class_numbers[arg.owner] << 8 | numbers[arg]

    def _signature(self, member: Member) -> int:
        if member.signature in firmware.FIXED_SIGNATURES:
            return firmware.FIXED_SIGNATURES[member.signature]
        number = firmware.FIRST_FREE_SIGNATURE + self._signatures.setdefault(
            member.signature, len(self._signatures)
        )
        _limit("method signatures", number + 1, 1 << TYPE_SHIFT)
        return number

    def _field_offset(self, class_name: str, field: Member | None) -> int:
        """Where a field lies in an object; for `None`, the object's size."""
        offset = OBJECT_HEADER_BYTES
        for owner in reversed(list(ancestry(self._classes, class_name))):
            for other in owner.instance_fields:
                if other == field:
                    return offset
                offset += Type.of(other.descriptor).size
        _limit("bytes in an object", offset, 1 << TYPE_SHIFT)
        return offset


def _parameter_words(method: Method) -> int:
    return method.member.parameter_words + (not method.is_static)


def _operand_words(method: Method) -> int:
    return method.operand_words + SWITCH_OPERAND_WORDS * any(i.op == Op.SWITCH for i in method.code)
