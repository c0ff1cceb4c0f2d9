"""lark's LALR tables for python.lark, as plain data that is kept between runs.

Making them takes longer than a whole `rcxpy check` may, and even importing lark takes a tenth of that.
The kept copy is JSON, so it can run nothing, and is sealed with a checksum that covers the grammar and this
file too. A copy that is missing, stale or damaged is made again, and a failure to save it is ignored.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rcxc.files import write_atomically

if TYPE_CHECKING:
    from lark.grammar import Rule as LarkRule

GRAMMAR = Path(__file__).with_name("python.lark")
START = "module"
END = "$END"


class Rule(NamedTuple):
    name: str
    size: int
    builder: str  # Empty if the rule passes up its one child, or its children for its parent to splice in.
    # Which symbols are children, unless all are as they stand. None is an absent `[optional]` one.
    picks: list[int | None] | None
    spliced: list[int]  # The symbols that are lists of children.
    is_inline: bool
    is_unit: bool  # It has one symbol, and builds nothing.


class Tables(NamedTuple):
    # By state, then by symbol: the next state, or the complement of a rule's number to reduce by.
    # A keyword or operator is spelt in quotes, as in the grammar.
    actions: list[dict[str, int]]
    rules: list[Rule]
    start_state: int
    end_state: int


@cache
def load_tables() -> Tables:
    version = zlib.crc32(GRAMMAR.read_bytes() + Path(__file__).read_bytes())
    name = f"python-tables-{version:08x}"
    for folder in cache_folders():
        if tables := _restore(folder / name, version):
            return tables
    tables = make_tables()
    for folder in cache_folders():
        _save(folder / name, version, tables)
    return tables


def cache_folders() -> Iterator[Path]:
    """An installation may be read-only, and a home may be read-only or new on every run, so both are used."""
    yield GRAMMAR.with_name("__pycache__")
    from platformdirs import user_cache_path

    with suppress(RuntimeError):  # The user has no home.
        yield user_cache_path("rcxpy", appauthor=False)


def make_tables(strict: bool = False) -> Tables:
    """Have lark analyse the grammar. With `strict`, a shift/reduce conflict is an error.

    lark has no public way to its tables, so pyproject.toml bounds its version.
    """
    from lark import Lark
    from lark.lexer import Lexer
    from lark.parsers.lalr_analysis import Shift

    no_lexer = type("NoLexer", (Lexer,), {"__init__": lambda *_: None, "lex": lambda *_: iter(())})
    lark = Lark(GRAMMAR.read_text("utf-8"), start=START, parser="lalr", lexer=no_lexer, strict=strict)
    table = lark.parse_interactive("").parser_state.parse_conf
    spellings = {terminal.name: f'"{terminal.pattern.value}"' for terminal in lark.terminals}
    numbers = {id(rule): number for number, rule in enumerate(lark.rules)}
    actions = [
        {
            spellings.get(symbol, str(symbol)): argument if action is Shift else ~numbers[id(argument)]
            for symbol, (action, argument) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return Tables(actions, list(map(_describe, lark.rules)), table.start_state, table.end_state)


def _describe(rule: "LarkRule") -> Rule:
    """Apply lark's notation for shaping trees: `_inline`, `?single`, `!keep` and `[optional]`."""
    symbols = iter(enumerate(rule.expansion))
    children: list[int | None] = []
    spliced = []
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            children.append(None)
            continue
        index, symbol = next(symbols)
        if not getattr(symbol, "filter_out", False):
            children.append(index)
            if not symbol.is_term and symbol.name.startswith("_"):
                spliced.append(index)
    name = str(rule.origin.name)
    is_inline = name.startswith("_")
    passes_up = is_inline or (rule.options.expand1 and len(children) == 1)
    builder = str(rule.alias or ("" if passes_up else name))
    size = len(rule.expansion)
    picks = children if spliced or children != list(range(size)) else None
    return Rule(name, size, builder, picks, spliced, is_inline, size == 1 and not builder and not is_inline)


def _seal(body: bytes, version: int) -> bytes:
    return b"%08x" % zlib.crc32(body, version)


def _restore(path: Path, version: int) -> Tables | None:
    try:
        seal, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if seal != _seal(body, version):
        return None
    actions, rules, start_state, end_state = json.loads(body)
    return Tables(actions, [Rule(*rule) for rule in rules], start_state, end_state)


def _save(path: Path, version: int, tables: Tables) -> None:
    body = json.dumps(tables, separators=(",", ":")).encode("ascii")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _seal(body, version) + b"\n" + body)
