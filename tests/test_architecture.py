"""Who may import whom. docs/architecture.md gives the reasons."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
IO = ("time", "socket", "serial", "usb", "threading", "asyncio", "subprocess", "select", "sqlite3", "aiohttp")
UNIX_ONLY = ("termios", "tty", "pty", "fcntl", "grp", "pwd", "resource")

# Modules that match the pattern never import these.
RULES = {
    r"rcx(\..*)?": ("rcxc", "rcxhost"),
    r"rcxc(\..*)?": ("rcxhost",),
    r"rcxc\.(syntax|frontend|kodu|ir|checks|optimise)\b.*": ("rcxc.backends", "rcxc.targets"),
    r"rcxc\.(backends|optimise|checks|ir)\b.*": ("rcxc.frontend", "rcxc.syntax"),
    r"rcxc\.(ir|checks)\b.*": ("rcxc.optimise",),
    r"rcxc\.optimise\.(analysis|simplify|manager)\b.*": ("rcxc.optimise.passes",),
    r"rcxhost\.(game|board|link|flash|dacta|web|roster)\b.*": (
        "rcxhost.sim",
        "rcxhost.cli",
        "rcxhost.testing",
    ),
    r"rcxhost\.sim\b.*": ("rcxhost.cli", "rcxc.backends.lejos.linker"),
    r"rcxhost\.(link\.(packets|downloads)|dacta\.(commands|frames|session))\b.*": IO,
    r"rcxhost\.(game|board)\.(?!(session|live)$).*": IO,
}


@cache
def modules():
    found = {}
    for top in ("compiler", "runtime", "host"):
        for path in (ROOT / top).rglob("*.py"):
            name = ".".join(path.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__")
            found[name] = ast.parse(path.read_bytes())
    return found


def imports(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def offenders(names, nodes_of, forbidden):
    return [
        f"{name} imports {imported}"
        for name in names
        for imported in imports(nodes_of(modules()[name]))
        if any(f"{imported}.".startswith(f"{prefix}.") for prefix in forbidden)
    ]


@pytest.mark.parametrize("pattern", RULES)
def test_import_rules(pattern):
    names = [name for name in modules() if re.fullmatch(pattern, name)]
    assert names
    assert offenders(names, ast.walk, RULES[pattern]) == []


def test_no_module_needs_unix_to_be_imported():
    assert offenders(modules(), lambda tree: tree.body, UNIX_ONLY) == []
