"""The inside of an f-string: its text, and the expression, conversion and format of each field."""

import ast
import re
from collections.abc import Callable, Iterator

from rcxc.diagnostics import Source
from rcxc.syntax.errors import ParseError, ParseLimitError
from rcxc.syntax.literals import OPENING, split_string, string_end, string_value

MAX_DEPTH = 8
ParseExpression = Callable[[str], ast.expr]

_IN_CODE = re.compile(rf"(?P<string>(?<!\w){OPENING}|'''|\"\"\"|['\"])|#.*|[][(){{}}:]|!(?!=)")
_ECHO = re.compile(r"(?<![=!<>])=\s*\Z")


def read_parts(
    node: ast.expr, tokens: tuple[str, ...], source: Source, parse: ParseExpression
) -> list[ast.expr]:
    """The `values` of a `JoinedStr`, from strings that stand side by side."""
    values: list[ast.expr] = []
    text, end = "\n".join(source.lines[node.lineno - 1 : node.end_lineno]), node.col_offset
    for token in tokens:
        end = text.index(token, end) + len(token)
        prefix, body = split_string(token)
        if "f" in prefix:
            before = text[: end - len(body) - (len(token) - len(prefix) - len(body)) // 2]
            values += _Reader(node.lineno, before, prefix, body, parse).parts(0)
        else:
            values.append(ast.Constant(string_value(prefix, body)))
    return values


class _Reader:
    def __init__(self, line: int, before: str, prefix: str, body: str, parse: ParseExpression) -> None:
        self._line, self._before = line, before  # The text from the start of that line up to the body.
        self._prefix, self._body, self._parse = prefix, body, parse
        self._at = 0

    def parts(self, depth: int) -> Iterator[ast.expr]:
        """Up to the end, or in a format up to its closing brace."""
        if depth > MAX_DEPTH:
            raise ParseLimitError(f"this format is nested too deeply: the limit is {MAX_DEPTH} levels")
        named = "" if "r" in self._prefix else r"\\N\{[^}]*\}|"
        text = re.compile(rf"(?:{named}[^{{}}]" + ("" if depth else r"|\{\{|\}\}") + ")*")
        while found := text.match(self._body, self._at):
            if found[0]:
                yield ast.Constant(string_value(self._prefix, found[0]).replace("{{", "{").replace("}}", "}"))
            self._at = found.end() + 1
            brace = self._body[found.end() : self._at]
            if brace == "}" and not depth:
                raise ParseError(
                    "this f-string has a '}' that closes nothing", "write '}}' for the character"
                )
            if brace != "{":
                return
            yield from self._field(depth)

    def _field(self, depth: int) -> Iterator[ast.expr]:
        start, end = self._at, self._end_of_code()
        code, conversion, spec = self._body[start:end], "", None
        self._at = end + 1
        if self._body[end] == "!":
            conversion, self._at = self._body[end + 1 : end + 2], end + 3
            if conversion not in ("r", "s", "a") or self._body[end + 2 : end + 3] not in (":", "}"):
                raise ParseError("only r, s or a may follow '!' in an f-string", "leave the '!' out")
        if self._body[self._at - 1] == ":":
            spec = ast.JoinedStr(list(self.parts(depth + 1)))
        if echo := _ECHO.search(code):
            yield ast.Constant(code)
            code, conversion = code[: echo.start()], conversion or ("" if spec else "r")
        if not code.strip():
            raise ParseError("this f-string has an empty field", "put a value in it, or write '{{}}'")
        value = self._parse(code)
        self._move(value, start)
        yield ast.FormattedValue(value, ord(conversion) if conversion else -1, spec)

    def _end_of_code(self) -> int:
        position, brackets = self._at, 0
        while stop := _IN_CODE.search(self._body, position):
            position = stop.end()
            if stop.lastgroup == "string":
                position = string_end(self._body, position, stop[0])
            elif stop[0] in ("}", ":", "!") and not brackets:
                return stop.start()
            else:
                brackets += (stop[0] in "([{") - (stop[0] in ")]}")
        raise ParseError("a '{' in this f-string is never closed", "add '}'")

    def _move(self, tree: ast.expr, offset: int) -> None:
        """The field was parsed by itself, after one bracket."""
        *earlier, last = (self._before + self._body[:offset]).split("\n")
        lines, columns = self._line - 1 + len(earlier), len(last) - 1
        for place in (vars(node) for node in ast.walk(tree)):
            for line, column in (("lineno", "col_offset"), ("end_lineno", "end_col_offset")):
                if place.get(line):
                    place[column] += columns * (place[line] == 1)
                    place[line] += lines
