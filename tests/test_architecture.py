"""Who may import whom. docs/architecture.md gives the reasons."""

import ast
import re
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
IO = ("time", "socket", "serial", "usb", "threading", "asyncio", "subprocess", "select", "sqlite3", "aiohttp")
UNIX_ONLY = ("termios", "tty", "pty", "fcntl", "grp", "pwd", "resource")

GAMES = sorted(path.parent.name for path in (ROOT / "host/rcxhost/games").glob("*/command.py"))
SIMULATOR = ("rcxhost.sim", "rcxhost.testing", "pymunk")
SERVER = ("rcxhost.web", "aiohttp")
ANY_GAME = rf"rcxhost\.games\.({'|'.join(GAMES)})"

# Modules that match the pattern never import these.
RULES = {
    r"rcx(\..*)?": ("rcxc", "rcxhost"),
    r"rcxc(\..*)?": ("rcxhost",),
    r"rcxc\.(syntax|frontend|kodu|ir|checks|optimise|formats)\b.*": (
        "rcxc.backends",
        "rcxc.targets",
        "rcxc.build",
    ),
    r"rcxc\.(backends|optimise|checks|ir|formats)\b.*": ("rcxc.frontend", "rcxc.syntax"),
    r"rcxc\.(ir|checks)\b.*": ("rcxc.optimise",),
    r"rcxc\.optimise\.(analysis|simplify|manager)\b.*": ("rcxc.optimise.passes",),
    r"rcxhost\b.*": ("rcxc.backends",),
    r"rcxhost\.(?!cli\b|__main__).*": ("rcxhost.cli",),
    r"rcxhost\.(?!cli\b|games\b).*": ("rcxhost.games",),
    r"rcxhost\.(link|flash|dacta|roster|live)\b.*": (*SIMULATOR, *SERVER),
    r"rcxhost\.web\b.*": SIMULATOR,
    r"rcxhost\.sim\b.*": SERVER,
    # The processor tests the back end whose output it runs, so they share no table.
    r"rcxhost\.sim\.brick\.h8\b.*": ("rcxc", "rcxhost.link"),
    r"rcxhost\.(link\.(packets|downloads)|dacta\.(commands|frames|session))\b.*": IO,
    r"rcxhost\.live\.(protocol|director|commands|events|problems)\b.*": (*IO, "rcxhost.link.towers"),
    # A game's `command` joins its parts. All but that, `sim` and `page` are its rules and protocol.
    rf"{ANY_GAME}(\.(?!(command|sim|page)\b).*)?": (
        *SIMULATOR,
        *SERVER,
        *IO,
        *(f"rcxhost.games.{game}.{part}" for game in GAMES for part in ("command", "sim", "page")),
    ),
    r"rcxhost\.games\.kit\.(rules|director)": (*SIMULATOR, *SERVER, *IO),
    rf"{ANY_GAME}\.page\b.*": SIMULATOR,
    rf"{ANY_GAME}\.sim\b.*": SERVER,
    **{rf"(?!rcxhost\.games\.{game}\b).*": (f"rcxhost.games.{game}",) for game in GAMES},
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


def test_nothing_outside_the_games_names_one():
    named = re.compile("|".join([*GAMES, "chess", "simon"]), re.IGNORECASE)
    paths = [path for top in ("compiler", "host") for path in (ROOT / top).rglob("*.py")]
    outside = [path for path in paths if "games" not in path.relative_to(ROOT).parts]
    assert [str(path) for path in outside if named.search(path.read_text(encoding="utf-8"))] == []


def test_no_circle_between_packages():
    """Of two packages in one folder, at most one imports the other, however indirectly or late."""
    packages = {name.rpartition(".")[0] for name in modules()}
    uses = defaultdict(set)
    for name, tree in modules().items():
        for imported in imports(ast.walk(tree)):
            ours, theirs = name.split("."), imported.split(".")
            depth = next((n for n, (a, b) in enumerate(zip(ours, theirs, strict=False), 1) if a != b), 0)
            user, used = ".".join(ours[:depth]), ".".join(theirs[:depth])
            if depth and user in packages and used in packages:
                uses[user].add(used)
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))
