"""Finding the classes, methods and static fields that `main` can reach."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rcxc.backends.lejos.linker import firmware
from rcxc.backends.lejos.linker.instructions import (
    CLASS_OPS,
    Instruction,
    JavaClass,
    LinkError,
    Member,
    Method,
    Op,
)
from rcxc.formats.lejos_image import FIXED_CLASSES

# Every evaluation of a literal makes a new string on leJOS, so its characters need no second copy.
TO_CHAR_ARRAY = Member(firmware.STRING, "toCharArray", "()[C")
REINTERPRETATIONS = ("floatToIntBits(F)I", "intBitsToFloat(I)F")


def reachable(classes: Mapping[str, JavaClass], main_class: str) -> dict[str, JavaClass]:
    """The classes without their dead members, in the image's order: the firmware's, the main one, others.

    In their code, each member is named by the class that declares it.
    """
    search = _Search({**classes, **firmware.fixed_classes()})
    for name in FIXED_CLASSES:
        search.keep_class(name)
    search.keep_method(search.find_method(Member(main_class, "main", firmware.MAIN.removeprefix("main"))))
    search.run()
    return search.kept


def _only_reinterprets(instruction: Instruction) -> bool:
    """A word has no type on leJOS, so a float's bits are the float."""
    return instruction.op == Op.INVOKESTATIC and instruction.arg.signature in REINTERPRETATIONS


def ancestry(classes: Mapping[str, JavaClass], name: str | None) -> Iterator[JavaClass]:
    """A class and then its parents."""
    seen = set()
    while name is not None:
        if name not in classes or name in seen:
            raise LinkError(f"the class {name.replace('/', '.')} is not available on leJOS")
        seen.add(name)
        yield classes[name]
        name = classes[name].parent


class _Search:
    def __init__(self, classes: Mapping[str, JavaClass]) -> None:
        self._classes = classes
        self.kept: dict[str, JavaClass] = {}
        self._pending: list[Method] = []
        self._virtual_signatures: dict[str, None] = {}
        self._static_fields: set[Member] = set()

    def run(self) -> None:
        while self._pending:
            while self._pending:
                method = self._pending.pop()
                method.code = [
                    self._resolve(instruction)
                    for instruction in method.code
                    if not _only_reinterprets(instruction)
                ]
                for handler in method.handlers:
                    self.keep_class(handler.catches)
            for name in list(self.kept):
                for signature in self._virtual_signatures:
                    if override := self._classes[name].methods.get(signature):
                        self.keep_method(override)

    def keep_class(self, name: str) -> None:
        for original in list(ancestry(self._classes, name)):
            if original.name not in self.kept:
                self.kept[original.name] = replace(original, static_fields=[], methods={})
                if initialiser := original.methods.get(firmware.INITIALISER):
                    self.keep_method(initialiser)

    def keep_method(self, method: Method) -> None:
        member = method.member
        self.keep_class(member.owner)
        methods = self.kept[member.owner].methods
        if member.signature not in methods:
            if method.is_native and member.signature not in firmware.NATIVE_SIGNATURES:
                raise LinkError(f"the leJOS firmware has no native method {member.signature}")
            methods[member.signature] = replace(method)
            self._pending.append(methods[member.signature])

    def find_method(self, member: Member) -> Method:
        for owner in ancestry(self._classes, member.owner):
            if method := owner.methods.get(member.signature):
                return method
        raise LinkError(f"the method {member} is not available on leJOS")

    def _find_field(self, member: Member, is_static: bool) -> Member:
        for owner in ancestry(self._classes, member.owner):
            declared = member._replace(owner=owner.name)
            if declared in (owner.static_fields if is_static else owner.instance_fields):
                self.keep_class(owner.name)
                return declared
        raise LinkError(f"the field {member} is not available on leJOS")

    def _resolve(self, instruction: Instruction) -> Instruction:
        op, arg = instruction.op, instruction.arg
        if op in (Op.GETSTATIC, Op.PUTSTATIC):
            field = arg if arg in self._static_fields else self._find_field(arg, is_static=True)
            if field not in self._static_fields:
                self._static_fields.add(field)
                self.kept[field.owner].static_fields.append(field)
            return instruction.becomes(op, field)
        if op in (Op.GETFIELD, Op.PUTFIELD):
            return instruction.becomes(op, self._find_field(arg, is_static=False))
        if op == Op.INVOKEVIRTUAL:
            if arg == TO_CHAR_ARRAY:
                return instruction.becomes(Op.GETFIELD, firmware.CHARACTERS)
            self._virtual_signatures[self.find_method(arg).member.signature] = None
        elif op in (Op.INVOKESTATIC, Op.INVOKESPECIAL):
            if arg.owner in FIXED_CLASSES and arg.signature == "<init>()V":
                return instruction.becomes(Op.POP)
            method = self.find_method(arg)
            self.keep_method(method)
            return instruction.becomes(op, method.member)
        elif op in CLASS_OPS:
            self.keep_class(arg)
        return instruction
