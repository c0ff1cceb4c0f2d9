"""Explains a token that the grammar rejects, by the mistake that most likely led to it.

These checks run only after the parser has stopped, so none of them can turn valid Python away.
"""

import unicodedata
from difflib import get_close_matches

from rcxc.syntax.error_context import ErrorContext
from rcxc.syntax.errors import ParseError
from rcxc.syntax.habits import FOREIGN_OPERATORS, FOREIGN_WORDS, STRAY_CHARACTERS
from rcxc.syntax.tables import END
from rcxc.syntax.tokens import (
    BAD_NUMBER,
    CLOSERS,
    DEDENT,
    INDENT,
    KEYWORDS,
    NAME,
    NEWLINE,
    NUMBER,
    STRAY,
    STRING,
    UNREADABLE,
    Token,
)

BLOCK_WORDS = ("if", "elif", "else", "while", "for", "def", "class", "try", "except", "finally", "with")
HEADER_WORDS = (*BLOCK_WORDS, "match", "case", "async")
STATEMENT_WORDS = (*BLOCK_WORDS, "match", "case", "import", "from", "return", "global", "assert")
SPLIT_OPERATORS = ("==", "<=", ">=", "+=", "-=", "*=", "//=", "%=")
VALUES = (NAME, NUMBER, STRING, '"True"', '"False"', '"None"')


def explain(at: ErrorContext) -> ParseError:
    checks = (
        _indentation,
        _foreign_operator,
        _bad_token,
        _brackets,
        _misplaced_clause,
        _first_word,
        _header,
        _assignment_in_value,
        _reserved_word,
        _missing_part,
    )
    error = next(filter(None, (check(at) for check in checks)), None) or _unexpected(at)
    error.place = error.place or at.token
    return error


def _indentation(at: ErrorContext) -> ParseError | None:
    tokens, token = at.tokens, at.token
    if token.kind == INDENT:
        return ParseError(
            "this line is indented, but no block starts here",
            "line it up with the statement above; only a line that ends in ':' opens a block",
            tokens[at.index + 1] if tokens[at.index + 1].text else token,
        )
    if at.would_accept(INDENT):
        header = tokens[at.line_start(at.index - 1)]
        return ParseError(
            f"the '{header.text}' on line {header.lineno} needs an indented block",
            "indent the lines that belong to it by four spaces; for an empty block, write 'pass'",
            header if token.kind in (DEDENT, END) else token,
        )
    if at.would_accept("_CASE") and not at.would_accept(NAME):
        return ParseError(
            "a 'match' can hold only 'case' blocks", "write 'case value:', or 'case _:' for the rest"
        )
    return None


def _foreign_operator(at: ErrorContext) -> ParseError | None:
    if at.position == 0 and at.token.text == "//":
        return ParseError("'//' does not start a comment in Python", "write '#'")
    if at.position == 0 and at.words[:2] == [">>", ">"]:
        return ParseError("'>>>' is Python's prompt, not a part of the program", "remove it from each line")
    # `x++` is found only at the token after it, because `x + +y` is valid.
    for index in range(max(at.start, at.index - 2), min(at.index + 1, at.end - 1)):
        left, right = at.tokens[index : index + 2]
        spelling = left.text + right.text
        if spelling in FOREIGN_OPERATORS and left[-2:] == (right.lineno, right.col_offset):
            place = left._replace(end_col_offset=right.end_col_offset)
            return ParseError(f"Python has no '{spelling}'", FOREIGN_OPERATORS[spelling], place)
        if at.token in (left, right) and right.text == "=" and f"{left.text}=" in SPLIT_OPERATORS:
            return ParseError(f"'{spelling}' cannot hold a space", "write its signs together", left)
    return None


def _bad_token(at: ErrorContext) -> ParseError | None:
    kind, text = at.token[:2]
    if kind == BAD_NUMBER:
        return ParseError(
            f"{_quoted(at.token)} is neither a number nor a name",
            "a number takes no unit, a name cannot start with a digit, and multiplying needs '*'",
        )
    if kind != STRAY:
        return None
    plain = unicodedata.normalize("NFKC", text)
    if text in STRAY_CHARACTERS:
        hint = STRAY_CHARACTERS[text]
    elif plain != text and plain.isascii():
        hint = "type an ordinary space in its place" if plain == " " else f"write '{plain}'"
    else:
        hint = "remove it" if text.isprintable() else "it is invisible: delete it, or type the line again"
    if text.isascii() and text.isprintable():
        return ParseError(f"'{text}' cannot stand here", hint)
    name = unicodedata.name(text, "control character").lower()
    return ParseError(f"the character U+{ord(text):04X} ({name}) cannot stand here", hint)


def _brackets(at: ErrorContext) -> ParseError | None:
    token = at.token
    is_closer = token.text in CLOSERS.values()
    if at.bracket is None:
        return (
            ParseError(f"this '{token.text}' closes nothing", "remove it, or add its partner")
            if is_closer
            else None
        )
    opener = at.tokens[at.bracket]
    closer = CLOSERS[opener.text]
    if is_closer and token.text != closer:
        where = "" if opener.lineno == token.lineno else f" on line {opener.lineno}"
        return ParseError(
            f"'{token.text}' does not match the '{opener.text}'{where}", f"close that with '{closer}'"
        )
    has_run_on = token.lineno > opener.lineno or token.text == ":" or token.kind == END
    starts_statement = token.lineno > at.previous.lineno and token.text in STATEMENT_WORDS
    if (has_run_on and not at.closes_bracket()) or (starts_statement and at.tokens[-1].kind == UNREADABLE):
        return ParseError(
            f"this '{opener.text}' is never closed", f"add '{closer}' where it should end", opener
        )
    return None


def _misplaced_clause(at: ErrorContext) -> ParseError | None:
    word = at.token.text
    if at.position == 0 and word in ("elif", "else", "except", "finally"):
        partner = "if" if word.startswith("el") else "try"
        return ParseError(
            f"this '{word}' belongs to no '{partner}'",
            f"line it up with its '{partner}', and indent everything between the two",
        )
    if at.position == 0 and at.would_accept('"def"') and not at.would_accept(NAME):
        return ParseError("a decorator must be followed by a function", "put 'def name():' on the next line")
    if at.position > 0 and word in BLOCK_WORDS and at.previous.text in (":", ";") and at.bracket is None:
        return ParseError(f"'{word}' must start a line of its own", "break the line before it, and indent it")
    return None


def _first_word(at: ErrorContext) -> ParseError | None:
    """A line that starts with a name where a keyword, or a call's bracket, was meant."""
    first, words = at.first, at.words
    ends_like_header = words[-1:] == [":"] or at.token.text == "{"
    if first.kind != NAME or not (at.position == 1 or ends_like_header):
        return None
    word = first.text
    if word == "lazy" and at.token.text in ("import", "from"):
        return ParseError(
            "lazy imports are not supported", "remove 'lazy': what is unused costs nothing", first
        )
    if word == "case":
        return ParseError("this 'case' is not inside a 'match'", "indent it under 'match value:'", first)
    if word == "match" and at.token.text == "{":
        return None
    if word.lower() in STATEMENT_WORDS and word != word.lower():
        return ParseError(f"Python has no '{word}'", f"write '{word.lower()}', in lower case", first)
    if word.lower() in FOREIGN_WORDS and at.token.text != "=":
        return ParseError(
            f"'{word}' does not start a statement in Python", FOREIGN_WORDS[word.lower()], first
        )
    is_two_values = at.position == 1 and at.token.kind in VALUES
    if (is_two_values or ends_like_header) and (meant := _misspelt_keyword(word)):
        return ParseError(f"'{word}' does not start a statement in Python", f"did you mean '{meant}'?", first)
    if is_two_values and "=" not in words and not ends_like_header:
        return ParseError(
            f"a call of '{word}' needs brackets",
            f"write {word}(...)" + ("" if word == "print" else f", or '{word} = ...' to assign"),
        )
    return None


def _misspelt_keyword(word: str) -> str | None:
    """Stricter than other suggestions, since an ordinary name such as `wait` is near `with`."""
    shuffled = [keyword for keyword in STATEMENT_WORDS if sorted(keyword) == sorted(word)]
    meant = next(iter(shuffled or get_close_matches(word, STATEMENT_WORDS, cutoff=0.8)), None)
    return None if meant == word else meant


def _header(at: ErrorContext) -> ParseError | None:
    token, word = at.token, at.first.text
    if word not in HEADER_WORDS or at.first.kind == NAME:
        if token.kind == NEWLINE and at.previous.text == ":":
            return ParseError(
                "this line ends in ':', but opens no block",
                "remove the ':', or start the line with 'if', 'while', 'for' or 'def'",
                at.previous,
            )
        return None
    if word == "else" and at.position == 1 and token.text == "if":
        return ParseError("Python has no 'else if'", "write 'elif'", at.first)
    if word == "else" and at.position == 1 and at.words[-1] == ":":
        return ParseError("'else' takes no condition", "write 'elif condition:', or a bare 'else:'")
    if word == "for" and (";" in at.words or token.text == "=") and "in" not in at.words:
        return ParseError("this is not how Python counts", "write 'for i in range(10):'", at.first)
    if word == "for" and "in" not in at.words and at.would_accept('"in"'):
        return ParseError("this 'for' has no 'in'", "write 'for i in range(10):'")
    if word == "def" and at.position == 2:
        return ParseError(
            "a function's name is one word, with brackets after it", f"write 'def {at.words[1]}():'"
        )
    if at.bracket is None and at.would_accept('":"') and not at.has_passed_colon():
        if token.text == "{":
            return ParseError(
                "Python marks a block by indentation, not with braces", "write ':' and indent the block"
            )
        if token.kind == NEWLINE or token.text in (";", "then", "do"):
            hint = "end the line with ':'" + (f" in place of '{token.text}'" if token.text else "")
            return ParseError(f"the colon is missing after this '{word}'", hint)
        if ":" not in at.words and token.text != "=":
            return ParseError(
                f"the colon is missing after this '{word}'", "write ':' before the block's statements"
            )
    if token.text == ":" and at.position == 1 and word in ("if", "elif", "while"):
        return ParseError(
            f"this '{word}' has no condition", f"write one before the colon, as in '{word} True:'"
        )
    return None


def _assignment_in_value(at: ErrorContext) -> ParseError | None:
    if at.token.text == "=" and at.would_accept('"=="'):
        return ParseError("'=' assigns, and cannot stand here", "to compare, write '=='")
    if at.token.text == ":=" and at.position == 1:
        return ParseError("':=' cannot stand here", "to assign, write '='")
    return None


def _reserved_word(at: ErrorContext) -> ParseError | None:
    token = at.token
    following = at.words[at.position + 1 : at.position + 2]
    if token.text in KEYWORDS and at.would_accept(NAME):
        is_used_as_name = following == ["="] or not at.would_accept(NUMBER)
    else:
        token, is_used_as_name = at.previous, token.text == "=" and at.position == 1
    if is_used_as_name and token.text in KEYWORDS and at.first.text not in ("import", "from"):
        return ParseError(
            f"'{token.text}' is a word of Python's own, and cannot be a name",
            f"choose another, such as '{token.text}_'",
            token,
        )
    return None


def _missing_part(at: ErrorContext) -> ParseError | None:
    token, previous = at.token, at.previous
    if at.first.text == "import" and token.text == "from":
        return ParseError("the module comes first in an import", "write 'from module import name'")
    if at.first.text in ("import", "from") and token.text == "-":
        return ParseError("a module's name cannot hold '-'", "rename its file, with '_' in place of '-'")
    if previous.text == "%" and at.tokens[at.index - 2].kind == NUMBER:
        return ParseError(
            "a number takes no '%'", "power is in percent already: write the bare number", previous
        )
    if at.would_accept('"else"') and at.position > 0:
        return ParseError("this 'if' inside a value has no 'else'", "write 'a if condition else b'")
    if token.text == "for" and at.bracket is not None and at.tokens[at.bracket + 1].text in ("*", "**"):
        return ParseError("unpacking in a comprehension is not supported", "write a 'for' loop")
    if token.kind in VALUES and at.position > 0 and not at.would_accept(NAME):
        if at.first.text in ("import", "from", "global") and at.would_accept('","'):
            hint = "put a comma between them"
        elif at.bracket is not None:
            hint = "put a comma or an operator between them"
        elif token.text.lower() in ("and", "or", "not", "in", "is"):
            hint = f"write '{token.text.lower()}', in lower case"
        elif "//" in at.words[: at.position]:
            hint = "a comment starts with '#'; '//' divides"
        else:
            hint = "put an operator between them, or start a new line; a name cannot hold a space"
        if previous.kind in VALUES or previous.text in CLOSERS.values():
            return ParseError(f"something is missing between {_quoted(previous)} and {_quoted(token)}", hint)
    if at.position > 0 and at.would_accept(NAME) and not at.would_accept(NEWLINE):
        wanted = "value" if at.would_accept(NUMBER) else "name"
        hint = f"write one before {_quoted(token)}"
        if token.kind == NEWLINE:
            hint = "finish the line; to carry on in the next, put brackets round the whole"
        return ParseError(f"a {wanted} is missing after {_quoted(previous)}", hint)
    return None


def _unexpected(at: ErrorContext) -> ParseError:
    wanted = [
        f"'{text}'" for text in ("import", "in", "(", ")", "]", ":", "=") if at.would_accept(f'"{text}"')
    ]
    if at.position == 0:
        hint = "a statement cannot start with it; to carry on from the line above, put brackets round both"
    elif 0 < len(wanted) <= 2 and not at.would_accept(NEWLINE):
        hint = f"Python expects {' or '.join(wanted)}"
    else:
        hint = "remove it, or look for something missing before it"
    if not at.token.text:
        return ParseError("this statement is not finished", hint)
    return ParseError(f"{_quoted(at.token)} cannot stand here", hint)


def _quoted(token: Token) -> str:
    if token.kind == STRING:
        return "a string"
    return f"'{token.text}'" if len(token.text) <= 40 else f"'{token.text[:40]}...'"
