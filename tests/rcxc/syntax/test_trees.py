"""The parser agrees with CPython's, on what is valid and on every node and position."""

import ast
import os
import re
import sys
from pathlib import Path
from random import Random

import pytest

from rcxc.diagnostics import CompileError, Source
from rcxc.syntax import load_source, parse
from tests.rcxc.frontend.sections import read_sections
from tests.rcxc.syntax.oracle import assert_same_tree, cpython_tree, dump, our_tree
from tests.rcxc.syntax.programs import CORPUS, generated, junk, mutated

ROOT = Path(__file__).parents[3]
ROUNDS = int(os.environ.get("PARSER_ROUNDS", "1000"))

# Where we may accept what CPython rejects. The front end refuses all of it anyway.
LENIENT = re.compile(
    r"""\b[rR]?[fF][rR]?['"]      # The inside of an f-string is not parsed.
    | except.*,                   # Exceptions without brackets, since Python 3.14.
    | (?:^|[;:])\s*\(.*\)\s*[.\[(].*:  # CPython cannot annotate `(a).b`.
    | case.*\b_\s*[.(]            # Nor start a pattern's dotted name with `_`.
    """,
    re.VERBOSE | re.MULTILINE,
)


def assert_agree(text):
    expected, ours = cpython_tree(text), our_tree(text)
    if expected is not None or not LENIENT.search(text):
        assert dump(ours) == dump(expected), text
    return expected is not None


@pytest.mark.parametrize("text", CORPUS, ids=range(len(CORPUS)))
def test_every_construct(text):
    assert_same_tree(text)
    assert_same_tree(text.rstrip("\n"))


@pytest.mark.parametrize(
    "text", ["", "\n\n", "# note", "  ", "\fx\n\f\nif a:\n  \f    b\n", "x\n  # note", "x \\\n\n"]
)
def test_odd_layout(text):
    assert_same_tree(text)


def test_every_robot_program_and_a_share_of_this_repository():
    def files(*folders):
        return sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py"))

    paths = files("runtime", "firmware_src", "examples", "bench") + files("compiler", "host", "tests")[::8]
    paths += (ROOT / "tests").rglob("golden/*.py")
    paths += (ROOT / "tests/differential/regressions").glob("*.case")
    texts = {path: load_source(path).text for path in paths}
    texts |= read_sections("programs.txt") | read_sections("mistakes.txt")
    assert len(texts) > 100
    for name, text in texts.items():
        assert dump(our_tree(text)) == dump(cpython_tree(text)), name


def test_generated_programs():
    random = Random(1)
    valid = sum(assert_agree(generated(random)) for _ in range(ROUNDS))
    assert valid > ROUNDS / 2


def test_mutated_programs():
    random = Random(2)
    seeds = [line + "\n" for line in "".join(CORPUS[:3]).splitlines()] + CORPUS[3:]
    originals = (random.choice(seeds) if n % 2 else generated(random, depth=4) for n in range(3 * ROUNDS))
    valid = sum(assert_agree(mutated(random, text)) for text in originals)
    assert ROUNDS / 4 < valid < 2 * ROUNDS


def test_junk():
    random = Random(3)
    for _ in range(2 * ROUNDS):
        assert_agree(junk(random))


@pytest.mark.parametrize(
    "text", ['f"{a["b"]}"', "f'{f'{f'{1}'}'}'", "f'{a  # it's a note\n}'", "f'{'\\n'.join(a):{b['c']}}'"]
)
def test_f_strings_of_python_3_12(text):
    statement, after = parse(Source("test.py", f"{text}; after")).body
    assert isinstance(statement.value, ast.JoinedStr)
    assert after.value.id == "after"


@pytest.mark.parametrize(
    ("version", "text"),
    [
        ((3, 12), "type A = int"),
        ((3, 12), "type A[T: int, *U, **V] = list[T]"),
        ((3, 12), "def f[T](a: T): pass"),
        ((3, 12), "class A[T](B): pass"),
        ((3, 13), "def f[T = int, *U = *a, **V = b](): pass"),
        ((3, 14), "x = t'{a}'"),
        ((99, 0), "lazy import a"),
        ((99, 0), "[*a for a in b]"),
    ],
)
def test_newer_syntax_is_parsed_or_called_unsupported(version, text):
    if sys.version_info >= version:
        assert_same_tree(text)
    else:
        with pytest.raises(CompileError, match="not supported"):
            parse(Source("test.py", text))


def test_exceptions_without_brackets():
    statement = parse(Source("test.py", "try: pass\nexcept A, B: pass")).body[0]
    assert ast.unparse(statement.handlers[0].type) == "(A, B)"
