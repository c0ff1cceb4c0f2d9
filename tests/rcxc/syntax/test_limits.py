import ast

import pytest

from rcxc.diagnostics import CompileError, Source
from rcxc.syntax import parse
from rcxc.syntax.limits import MAX_BLOCK_DEPTH, MAX_BRACKET_DEPTH, MAX_TOKENS, MAX_TREE_DEPTH

CHAINS = {
    "sum": lambda n: "x = 1" + " + 1" * n,
    "power": lambda n: "x = 1" + " ** 1" * n,
    "minus": lambda n: "x = " + "-" * n + "1",
    "not": lambda n: "x = " + "not " * n + "a",
    "attribute": lambda n: "a" + ".b" * n + " = 1",
    "call": lambda n: "a" + "(k=b)" * n,
    "subscript": lambda n: "a" + "[*b]" * n,
    "conditional": lambda n: "x = " + "a if b else " * n + "c",
    "lambda": lambda n: "x = " + "lambda a=b: " * n + "c",
    "elif": lambda n: "if a: b\n" + "elif a: b\n" * n,
    "decorator": lambda n: "@a" + ".b" * n + "\ndef f(): pass",
    "pattern": lambda n: "match a:\n case a" + ".b" * n + ": pass",
}
NESTS = {
    "brackets": lambda n: "x = " + "(" * n + "1" + ")" * n,
    "lists": lambda n: "[" * n + "a" + "]" * n + " = x",
    "unclosed": lambda n: "x = " + "{" * n,
    "f-strings": lambda n: "f'{" * n + "1" + "}'" * n,
    "formats": lambda n: "f'" + "{a:" * n + "}" * n + "'",
    "blocks": lambda n: "".join(" " * i + "if a:\n" for i in range(min(n, 500))) + " " * n + "pass",
    "decimal": lambda n: "x = " + "9" * n,
    "hexadecimal": lambda n: "x = 0x" + "f" * n,
}


def parsed(text):
    return parse(Source("test.py", text))


def depth_of(tree):
    level, depth = [tree], 0
    while level:
        level, depth = [child for node in level for child in ast.iter_child_nodes(node)], depth + 1
    return depth


@pytest.mark.parametrize("name", [*CHAINS, *NESTS])
def test_what_is_past_a_limit_is_refused_with_the_figure(name):
    with pytest.raises(CompileError, match=r"test.py:\d+:\d+: error: .*the limit is \d") as caught:
        parsed((CHAINS | NESTS)[name](5000))
    assert len(str(caught.value)) < 600


@pytest.mark.parametrize("name", CHAINS)
def test_no_tree_is_deeper_than_the_limit(name):
    deepest = 0
    with pytest.raises(CompileError, match="nested too deeply"):
        for length in range(MAX_TREE_DEPTH - 10, MAX_TREE_DEPTH + 1):
            deepest = depth_of(parsed(CHAINS[name](length)))
    assert MAX_TREE_DEPTH - 3 <= deepest <= MAX_TREE_DEPTH


def test_the_length_limit():
    with pytest.raises(CompileError, match="the limit is 100,000 words"):
        parsed("'' " * (MAX_TOKENS + 1))


def test_what_cpython_can_nest_is_read():
    assert depth_of(parsed(NESTS["lists"](MAX_BRACKET_DEPTH))) > MAX_BRACKET_DEPTH
    assert depth_of(parsed(NESTS["blocks"](MAX_BLOCK_DEPTH))) > MAX_BLOCK_DEPTH


def test_width_is_not_depth():
    assert len(parsed("a" + " and a" * 20_000).body[0].value.values) == 20_001
    assert len(parsed("'" + "\\n" * 100_000 + "'").body[0].value.value) == 100_000
