"""JVM instructions in a form that can be moved about: labels for offsets, and one form of each operation."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from rcxc.artifact import Mark
from rcxc.errors import UserError


class LinkError(UserError):
    """Class files that do not fit together, or that use something which leJOS lacks."""


class LimitError(UserError):
    """More than leJOS has room for. `mark` leads to the Python line, where there is one."""

    def __init__(self, message: str, hint: str = "", mark: Mark | None = None) -> None:
        super().__init__(message, hint)
        self.mark = mark


class Op(IntEnum):
    """The opcodes that the linker looks into. Others pass through as plain numbers."""

    LABEL = -1  # Not an instruction: the place that its operand names.
    ADDRESS = -2  # Not the JVM's: push the address of a block.
    NOP = 0
    ICONST_M1 = 2
    ICONST_0 = 3
    ICONST_5 = 8
    LCONST_0 = 9
    LCONST_1 = 10
    FCONST_0 = 11
    FCONST_1 = 12
    FCONST_2 = 13
    BIPUSH = 16
    PUSH = 17  # `sipush`, standing for every way to push an int.
    LDC = 18
    LDC_W = 19
    LDC2_W = 20
    ILOAD = 21
    ALOAD = 25
    ILOAD_0 = 26
    IALOAD = 46
    SALOAD = 53
    ISTORE = 54
    ASTORE = 58
    ISTORE_0 = 59
    IASTORE = 79
    BASTORE = 84
    SASTORE = 86
    POP = 87
    POP2 = 88
    DUP = 89
    DUP_X1 = 90
    DUP_X2 = 91
    DUP2 = 92
    SWAP = 95
    IADD = 96
    FADD = 98
    ISUB = 100
    FSUB = 102
    IMUL = 104
    FMUL = 106
    IDIV = 108
    FDIV = 110
    IREM = 112
    INEG = 116
    FNEG = 118
    ISHL = 120
    ISHR = 122
    IUSHR = 124
    IAND = 126
    IOR = 128
    IXOR = 130
    IINC = 132
    I2L = 133
    I2F = 134
    L2I = 136
    F2I = 139
    I2B = 145
    I2C = 146
    I2S = 147
    FCMPL = 149
    FCMPG = 150
    IFEQ = 153
    IFNE = 154
    IFLE = 158
    IF_ICMPEQ = 159
    IF_ICMPNE = 160
    IF_ACMPNE = 166
    GOTO = 167
    JSR = 168
    RET = 169
    TABLESWITCH = 170
    SWITCH = 171  # `lookupswitch`, standing for both. It has only cases; the default is what follows.
    IRETURN = 172
    RETURN = 177
    GETSTATIC = 178
    PUTSTATIC = 179
    GETFIELD = 180
    PUTFIELD = 181
    INVOKEVIRTUAL = 182
    INVOKESPECIAL = 183
    INVOKESTATIC = 184
    INVOKEINTERFACE = 185
    NEW = 187
    NEWARRAY = 188
    ANEWARRAY = 189
    ARRAYLENGTH = 190
    ATHROW = 191
    CHECKCAST = 192
    INSTANCEOF = 193
    WIDE = 196
    IFNULL = 198
    IFNONNULL = 199
    GOTO_W = 200


LOADS = range(Op.ILOAD, Op.ALOAD + 1)
STORES = range(Op.ISTORE, Op.ASTORE + 1)
RETURNS = range(Op.IRETURN, Op.RETURN + 1)
ARRAY_LOADS = range(Op.IALOAD, Op.SALOAD + 1)
ARRAY_STORES = range(Op.IASTORE, Op.SASTORE + 1)
ZERO_TESTS = range(Op.IFEQ, Op.IFLE + 1)
BRANCHES = frozenset((*range(Op.IFEQ, Op.IF_ACMPNE + 1), Op.IFNULL, Op.IFNONNULL))
JUMPS = BRANCHES | {Op.GOTO, Op.JSR}
MEMBER_OPS = range(Op.GETSTATIC, Op.INVOKEINTERFACE + 1)
CLASS_OPS = (Op.NEW, Op.CHECKCAST, Op.INSTANCEOF)
SHORT_SLOTS = 4  # The first locals have instructions of one byte.


class Type(IntEnum):
    """leJOS's numbers for the types of fields and constants."""

    REFERENCE = 0
    Z = 4
    C = 5
    F = 6
    D = 7
    B = 8
    S = 9
    I = 10  # noqa: E741 (these are the letters of the JVM's descriptors)
    J = 11

    @classmethod
    def of(cls, descriptor: str) -> "Type":
        return cls.__members__.get(descriptor, cls.REFERENCE)

    @property
    def size(self) -> int:
        return {"Z": 1, "B": 1, "C": 2, "S": 2, "D": 8, "J": 8}.get(self.name, 4)


class Constant(NamedTuple):
    """As the image stores it. A string has the type of a reference."""

    type: Type
    data: bytes


class Member(NamedTuple):
    """A field or a method."""

    owner: str
    name: str
    descriptor: str

    @property
    def signature(self) -> str:
        return self.name + self.descriptor

    @property
    def parameter_words(self) -> int:
        """Without the receiver."""
        kinds = re.findall(r"\[*(?:L[^;]*;|\w)", self.descriptor.partition(")")[0])
        return sum(2 if kind in ("J", "D") else 1 for kind in kinds)

    @property
    def result_words(self) -> int:
        return {"V": 0, "J": 2, "D": 2}.get(self.descriptor.partition(")")[2], 1)

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}".replace("/", ".")


class Instruction(NamedTuple):
    op: int
    arg: Any = None
    line: int = 0  # In the Java source.
    mark: Mark | None = None
    is_guarded: bool = False  # The simulator may report a fault here, so the mark must stay with it.

    def becomes(self, op: int, arg: Any = None) -> "Instruction":
        return Instruction(op, arg, self.line, self.mark, self.is_guarded)


class Handler(NamedTuple):
    start: object  # Labels.
    end: object
    target: object
    catches: str


@dataclass
class Method:
    member: Member
    is_static: bool = True
    is_native: bool = False
    is_synchronized: bool = False
    local_words: int = 0
    operand_words: int = 0
    code: list[Instruction] = field(default_factory=list)
    handlers: list[Handler] = field(default_factory=list)


@dataclass
class JavaClass:
    name: str
    parent: str | None
    is_interface: bool = False
    static_fields: list[Member] = field(default_factory=list)
    instance_fields: list[Member] = field(default_factory=list)
    methods: dict[str, Method] = field(default_factory=dict)  # By signature.
