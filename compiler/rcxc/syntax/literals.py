"""Where a string ends, and the values of strings and numbers."""

import re
import sys
import unicodedata

from rcxc.syntax.errors import ParseError, ParseLimitError
from rcxc.syntax.limits import MAX_BRACKET_DEPTH, MAX_NUMBER_LENGTH

OPENING = r"""(?:[rR][bBfFtT]?|[bBfFtT][rR]?|[uU])?(?:'''|\"\"\"|'|")"""
ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{0,2}|[uU][0-9a-fA-F]*|N\{[^}\\]*\}|.)", re.DOTALL)
SIMPLE_ESCAPES = dict(zip("\\'\"abfnrtv", "\\'\"\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}
HEX_ESCAPE_DIGITS = {"x": 2, "u": 4, "U": 8}


def number_value(text: str) -> int | float | complex:
    if len(text) > MAX_NUMBER_LENGTH:
        raise ParseLimitError(
            f"this number is too long: the limit is {MAX_NUMBER_LENGTH:,} characters",
            "the brick counts from -32768 to 32767",
        )
    text = text.lower()
    if text.endswith("j"):
        return complex(0, float(text[:-1]))
    if not text.startswith("0x") and ("." in text or "e" in text):
        return float(text)
    try:
        return int(text, 0)
    except ValueError:
        raise ParseError("a whole number cannot start with 0", f"write {text.lstrip('0_')}") from None


def split_string(token: str) -> tuple[str, str]:
    """The prefix in lower case, and what stands between the quotes."""
    quoted = token.lstrip("rRbBfFtTuU")
    width = 3 if quoted.startswith(quoted[0] * 3) else 1
    return token[: -len(quoted)].lower(), quoted[width:-width]


def string_value(prefix: str, body: str) -> str:
    """The characters of a plain string, or those whose codes make up a bytes literal."""
    is_bytes = "b" in prefix
    if is_bytes and not body.isascii():
        raise ParseError("bytes can hold only ASCII characters", "remove the b before the quotes")
    return body if "r" in prefix else ESCAPE.sub(lambda found: _unescape(found[1], is_bytes), body)


def _unescape(escape: str, is_bytes: bool) -> str:
    kind = escape[0]
    if kind in "01234567":
        return chr(int(escape, 8) % 256 if is_bytes else int(escape, 8))
    if kind not in ("x" if is_bytes else "xuUN"):
        return SIMPLE_ESCAPES.get(escape, "\\" + escape)
    if kind == "N":
        try:
            if len(character := unicodedata.lookup(escape[2:-1])) == 1:
                return character
        except (KeyError, UnicodeError):
            pass
    else:
        end = 1 + HEX_ESCAPE_DIGITS[kind]
        if len(escape) >= end and (code := int(escape[1:end], 16)) <= sys.maxunicode:
            return chr(code) + escape[end:]
    raise ParseError(
        f"\\{kind} in this string does not start a valid character code",
        "for a backslash itself, write \\\\ or put r before the quotes",
    )


def string_end(text: str, position: int, opening: str, depth: int = 0) -> int:
    """The offset after the string whose prefix and quotes, `opening`, end at `position`."""
    quote = opening.lstrip("rRbBfFtTuU")
    prefix = opening.removesuffix(quote).lower()
    has_fields = "f" in prefix or "t" in prefix
    stops = rf"\\[^{{}}]|{quote}" + ("|\n" if len(quote) == 1 else "") + (r"|\{\{?" if has_fields else "")
    if has_fields and "r" not in prefix:
        stops = r"\\N\{|" + stops
    pattern = re.compile(stops)
    while (stop := pattern.search(text, position)) and stop[0] != "\n":
        position = stop.end()
        if stop[0] == quote:
            return position
        if stop[0] == "{":
            position = _field_end(text, position, quote, depth + 1)
    where = "on the same line" if len(quote) == 1 else "where the text ends"
    raise ParseError("this string is never closed", f"add {quote} {where}")


def _field_end(text: str, position: int, quote: str, depth: int) -> int:
    """The offset after an f-string's `{field}`, which may hold any quotes, comments and further fields."""
    if depth > MAX_BRACKET_DEPTH:
        raise ParseLimitError(f"this f-string is nested too deeply: the limit is {MAX_BRACKET_DEPTH} levels")
    in_code = re.compile(rf"(?P<string>(?<!\w){OPENING}|'''|\"\"\"|['\"])|#.*|[][(){{}}:]")
    in_format = re.compile(rf"\\[^{{}}]|[{{}}]|{quote}")
    pattern, brackets = in_code, 0
    while (stop := pattern.search(text, position)) and (pattern is in_code or stop[0] != quote):
        position = stop.end()
        if stop.lastgroup == "string":
            position = string_end(text, position, stop[0], depth)
        elif stop[0] == "}" and not brackets:
            return position
        elif pattern is in_format:
            if stop[0] == "{":
                position = _field_end(text, position, quote, depth + 1)
        elif stop[0] == ":" and not brackets:
            pattern = in_format
        else:
            brackets += (stop[0] in "([{") - (stop[0] in ")]}")
    raise ParseError(
        "a '{' in this f-string is never closed", "add '}', or write '{{' for the character itself"
    )
