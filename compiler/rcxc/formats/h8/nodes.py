"""H8/300 assembly as objects. The text of each is GNU syntax."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class AssemblyError(ValueError):
    """A mistake in our own assembly, never in a user's program."""


@dataclass(frozen=True, slots=True)
class Register:
    number: int
    half: str = ""  # "h", "l", or nothing for the whole word.

    @property
    def high(self) -> Register:
        return Register(self.number, "h")

    @property
    def low(self) -> Register:
        return Register(self.number, "l")

    @property
    def word(self) -> Register:
        return WORDS[self.number]

    def __str__(self) -> str:
        return f"r{self.number}{self.half}"


@dataclass(frozen=True, slots=True)
class ConditionCodes:
    def __str__(self) -> str:
        return "ccr"


WORDS = R0, R1, R2, R3, R4, R5, R6, R7 = tuple(Register(number) for number in range(8))
SP = R7
CCR = ConditionCodes()


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    offset: int = 0

    def __add__(self, offset: int) -> Symbol:
        return Symbol(self.name, self.offset + offset)

    def __str__(self) -> str:
        return f"{self.name}{self.offset:+}" if self.offset else self.name


Value = int | Symbol


def value_text(value: Value) -> str:
    return f"{value:#x}" if isinstance(value, int) and value >= 0x8000 else str(value)


@dataclass(frozen=True, slots=True)
class Immediate:
    value: Value

    def __str__(self) -> str:
        return f"#{value_text(self.value)}"


@dataclass(frozen=True, slots=True)
class Absolute:
    value: Value
    is_short: bool = False  # An 8-bit address, for FF00-FFFF.

    def __str__(self) -> str:
        return f"@{value_text(self.value)}:{8 if self.is_short else 16}"


@dataclass(frozen=True, slots=True)
class Displaced:
    value: Value
    register: Register

    def __str__(self) -> str:
        return f"@({value_text(self.value)}:16, {self.register})"


@dataclass(frozen=True, slots=True)
class Indirect:
    register: Register

    def __str__(self) -> str:
        return f"@{self.register}"


@dataclass(frozen=True, slots=True)
class PostIncrement:
    register: Register

    def __str__(self) -> str:
        return f"@{self.register}+"


@dataclass(frozen=True, slots=True)
class PreDecrement:
    register: Register

    def __str__(self) -> str:
        return f"@-{self.register}"


# A bare symbol is a branch's target.
Operand = (
    Register | ConditionCodes | Symbol | Immediate | Absolute | Displaced
    | Indirect | PostIncrement | PreDecrement
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Instruction:
    mnemonic: str
    operands: tuple[Operand, ...] = ()

    def __str__(self) -> str:
        return f"{self.mnemonic} {', '.join(map(str, self.operands))}".rstrip()


def op(mnemonic: str, *operands: Operand) -> Instruction:
    return Instruction(mnemonic, operands)


@dataclass(frozen=True, slots=True)
class Label:
    name: str

    def __str__(self) -> str:
        return f"{self.name}:"


@dataclass(frozen=True, slots=True)
class Comment:
    text: str

    def __str__(self) -> str:
        return "; " + " ".join(self.text.splitlines())


@dataclass(frozen=True, slots=True)
class Data:
    width: int  # 1 or 2 bytes.
    values: tuple[Value, ...]

    def __str__(self) -> str:
        return f"{'.byte' if self.width == 1 else '.word'} {', '.join(map(value_text, self.values))}"


@dataclass(frozen=True, slots=True)
class Space:
    size: int

    def __str__(self) -> str:
        return f".space {self.size}"


@dataclass(frozen=True, slots=True)
class Equate:
    """Names a number for every section. It takes no room, and links nothing."""

    name: str
    value: int


@dataclass(frozen=True, slots=True)
class Requirement:
    """Links a symbol, and takes no room."""

    symbol: str


@dataclass(frozen=True, slots=True)
class IfLinked:
    """Kept only if something else links `symbol`. In this way a driver that is used joins the tick."""

    symbol: str
    items: tuple[Item, ...]


Item = Instruction | Label | Comment | Data | Space | Equate | Requirement | IfLinked


class Place(Enum):
    """Where a section goes. The value begins its name in source."""

    TEXT = "text"  # In the image. No other place is initialised.
    BSS = "bss"
    CHIP = "chip"  # In on-chip RAM while there is room, and otherwise with `BSS`.
    EIGHT = "eight"  # In reach of 8-bit addresses.


@dataclass(frozen=True, eq=False, slots=True)
class Section:
    """It is linked whole or not at all, and its code never runs off its end."""

    place: Place
    items: tuple[Item, ...] | list[Item]


# In the order of their codes, so that each is next to its opposite.
BRANCHES = (
    "bra", "brn", "bhi", "bls", "bcc", "bcs", "bne", "beq",
    "bvc", "bvs", "bpl", "bmi", "bge", "blt", "bgt", "ble",
)  # fmt: skip
OPPOSITE = {branch: BRANCHES[code ^ 1] for code, branch in enumerate(BRANCHES)}
