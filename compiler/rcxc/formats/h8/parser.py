"""Reads the part of GNU assembly that we write.

Besides instructions and labels, also numeric ones (`1:`, `1f`, `1b`), that is `.section`, `.equ`, `.byte`,
`.word`, `.ascii`, `.space` and `.irp`; `.global`, which links a symbol; and `.ifdef`, which asks whether
one is linked.
"""

import ast
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import count, takewhile

from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.encoding import size_of
from rcxc.formats.h8.nodes import AssemblyError, Item, Operand, Place, Section, Symbol, Value

_NAMED_OPERANDS: dict[str, Operand] = {"ccr": asm.CCR} | {
    name: operand
    for word in asm.WORDS
    for operand in (
        word,
        word.high,
        word.low,
        asm.Indirect(word),
        asm.PostIncrement(word),
        asm.PreDecrement(word),
    )
    for name in (str(operand), str(operand).replace("r7", "sp"))
}
_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.floordiv,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_,
    ast.LShift: operator.lshift, ast.RShift: operator.rshift,
}  # fmt: skip
_STATEMENT = re.compile(r'\s*(?:([\w.]+):)?\s*([\w.]*)\s*((?:"[^"]*"|[^;"])*?)\s*(?:;.*)?')
_COMMA = re.compile(r"\s*,\s*(?![^(]*\))")
_NAME = re.compile(r"([A-Za-z_.][\w.]*)([+-]\d+)?")
_texts = count()  # Numeric labels of different texts must not clash.


def parse(text: str, constants: Mapping[str, int] | None = None) -> list[Section]:
    """`constants` act as `.equ` lines before the text."""
    return _Parser(constants or {}).parse(text)


def parse_items(text: str) -> list[Item]:
    """Of a text without sections."""
    return [item for section in parse(text) for item in section.items]


def _unrolled(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if repeat := re.match(r"\s*\.irp\s+(\w+)\s*,([^;]*)", line):
            body = "\n".join(takewhile(lambda each: each.strip() != ".endr", lines))
            for value in repeat[2].split(","):
                yield from body.replace(f"\\{repeat[1]}", value.strip()).splitlines()
        else:
            yield line


class _Parser:
    def __init__(self, constants: Mapping[str, int]) -> None:
        self._constants = dict(constants)
        self._items: list[Item] = [asm.Equate(*constant) for constant in constants.items()]
        self._sections = [Section(Place.TEXT, self._items)]
        self._conditions: list[tuple[str, list[Item]]] = []  # Each with the items around it.
        self._text = next(_texts)
        self._numeric_labels: Counter[str] = Counter()

    def parse(self, text: str) -> list[Section]:
        for line in _unrolled(iter(text.splitlines())):
            try:
                self._line(line)
            except (ValueError, SyntaxError) as error:
                raise AssemblyError(f"{error}, in '{line.strip()}'") from None
        if self._conditions:
            raise AssemblyError("an .endif is missing")
        return [section for section in self._sections if section.items]

    def _line(self, line: str) -> None:
        if not (statement := _STATEMENT.fullmatch(line)):
            raise AssemblyError("a quote is not closed")
        label, name, rest = statement.groups()
        if label and label.isdigit():
            self._numeric_labels[label] += 1
            label = self._numeric_label(label, 0)
        if label:
            self._items.append(asm.Label(label))
        if name.startswith("."):
            self._directive(name, rest)
        elif name or rest:
            instruction = asm.Instruction(name, tuple(map(self._operand, _COMMA.split(rest) if rest else ())))
            size_of(instruction)
            self._items.append(instruction)

    def _directive(self, name: str, rest: str) -> None:
        match name, _COMMA.split(rest):
            case ".section", [section] if not self._conditions:
                self._items = []
                self._sections.append(Section(Place(section.lstrip(".").partition(".")[0]), self._items))
            case ".equ", [symbol, value]:
                self._constants[symbol] = self._number(self._value(value))
                self._items.append(asm.Equate(symbol, self._constants[symbol]))
            case ((".byte" | ".word"), values):
                self._items.append(asm.Data(1 if name == ".byte" else 2, tuple(map(self._value, values))))
            case ".ascii", _:
                self._items.append(asm.Data(1, tuple(rest.strip('"').encode("ascii"))))
            case ".space", [size]:
                self._items.append(asm.Space(self._number(self._value(size))))
            case ".global", [symbol]:
                self._items.append(asm.Requirement(symbol))
            case ".ifdef", [symbol]:
                self._conditions.append((symbol, self._items))
                self._items = []
            case ".endif", _ if self._conditions:
                symbol, outer = self._conditions.pop()
                outer.append(asm.IfLinked(symbol, tuple(self._items)))
                self._items = outer
            case _:
                raise AssemblyError("this directive is not allowed here")

    def _operand(self, text: str) -> Operand:
        if text in _NAMED_OPERANDS:
            return _NAMED_OPERANDS[text]
        if text.startswith("#"):
            return asm.Immediate(self._value(text[1:]))
        if displaced := re.fullmatch(r"@\((.+?)(?::16)?,\s*(?:r([0-7])|sp)\)", text):
            return asm.Displaced(self._value(displaced[1]), asm.WORDS[int(displaced[2] or asm.SP.number)])
        if absolute := re.fullmatch(r"@(.+?)(?::(8|16))?", text):
            return asm.Absolute(self._value(absolute[1]), absolute[2] == "8")
        if isinstance(target := self._value(text), Symbol):
            return target
        raise AssemblyError("a number needs # or @")

    def _numeric_label(self, digits: str, ahead: int) -> str:
        return f".L{self._text}_{digits}_{self._numeric_labels[digits] + ahead}"

    def _value(self, text: str) -> Value:
        """A lone constant keeps its name, for the listing."""
        if name := _NAME.fullmatch(text):
            return Symbol(name[1], int(name[2] or 0))
        if numeric := re.fullmatch(r"(\d)([fb])", text):
            return Symbol(self._numeric_label(numeric[1], numeric[2] == "f"))
        return int(text) if text.isdigit() else self._evaluate(ast.parse(text, mode="eval").body)

    def _evaluate(self, tree: ast.expr) -> Value:
        """Python ranks operators otherwise than GNU does, so write parentheses where they are mixed."""
        match tree:
            case ast.Constant(int(number)):
                return number
            case ast.Name(name):
                return self._constants.get(name, Symbol(name))
            case ast.UnaryOp(ast.USub() | ast.Invert() as sign, operand):
                return -self._number(self._evaluate(operand)) - isinstance(sign, ast.Invert)
            case ast.BinOp(left, operation, right) if type(operation) in _OPERATORS:
                first, second = self._evaluate(left), self._number(self._evaluate(right))
                if isinstance(first, Symbol) and isinstance(operation, ast.Add | ast.Sub):
                    return first + _OPERATORS[type(operation)](0, second)
                return _OPERATORS[type(operation)](self._number(first), second)
        raise AssemblyError("this is no expression")

    def _number(self, value: Value) -> int:
        if isinstance(value, int):
            return value
        if value.name not in self._constants:
            raise AssemblyError(f"{value.name} must be a constant that is known by now")
        return self._constants[value.name] + value.offset
