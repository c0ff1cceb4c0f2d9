"""What all tests share: outside tools, the targets, and a home folder of their own."""

import gc
import os
import sys

import pytest
from hypothesis import settings

from rcxc.targets import INSTALL_HINTS, Target, find_tool

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DEBIAN_PACKAGES = {
    "chromium": "chromium",
    "h8300-hms-objdump": "binutils-h8300-hms",
    "h8300-hms-gcc": "gcc-h8300-hms",
    "cc": "gcc",
    "firmdl3": "brickos",
}
HINTS = INSTALL_HINTS | {
    tool: f"install it (Debian: sudo apt install {package})" for tool, package in DEBIAN_PACKAGES.items()
}
MISSING = "missing tool: "


def pytest_collection_finish():
    """As the command line does: looking the many lasting objects over again and again is slow."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for tool in mark.args:
            if find_tool(tool) is None:
                (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING + tool)


def pytest_terminal_summary(terminalreporter):
    reasons = [report.longrepr[2] for report in terminalreporter.stats.get("skipped", [])]
    for tool, hint in HINTS.items():
        if count := sum(reason.endswith(MISSING + tool) for reason in reasons):
            terminalreporter.write_line(f"Skipped {count} tests that need {tool}: {hint}")


def _rows(targets):
    return [pytest.param(t, marks=[pytest.mark.needs(t.tool)] if t.tool else [], id=t.value) for t in targets]


@pytest.fixture(scope="session", params=_rows(Target))
def target(request):
    """Runs a test once for each target."""
    return request.param


def pytest_collection_modifyitems(config, items):
    def is_too_slow(item):
        return item.get_closest_marker("hours") and "native" in item.name.partition("[")[2]

    config.hook.pytest_deselected(items=[item for item in items if is_too_slow(item)])
    items[:] = [item for item in items if not is_too_slow(item)]


@pytest.fixture(scope="session", params=_rows(t for t in Target if t.capabilities.has_floats))
def roomy_target(request):
    """Runs a test once for each target that has 32 bits, floats and recursion."""
    return request.param


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test reads or changes the settings, scores or caches of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        for kind in ("CONFIG", "DATA", "CACHE", "STATE"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
        for name in ("RCX_PORT", "RCXTTY"):
            patch.delenv(name, raising=False)
        yield home


@pytest.fixture(scope="session")
def rcxpy():
    """The start of a command line that runs rcxpy in a process of its own."""
    return [sys.executable, "-m", "rcxhost"]
