"""`rcxpy doctor`."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from rcxc.errors import UserError
from rcxc.targets import INSTALL_HINTS, Target, find_tool
from rcxhost.cli.console import Console
from rcxhost.cli.link_options import connect_or_simulate, port_option, trace_option
from rcxhost.flash import problems
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.identify import identify
from rcxhost.link.towers import Tower, TowerKind
from rcxhost.link.towers.ports import configured_port
from rcxhost.platforms import DEFAULT, Firmware, load


@click.command("doctor")
@port_option
@trace_option
def command(port: str | None, trace: bool) -> None:
    """Check the tools, port, tower, brick, firmware and battery. The brick keeps all that it holds."""
    _check_tools()
    with _check("port"):
        tower = connect_or_simulate(port, trace, DEFAULT.firmware)
    with tower, Visit(tower, Console(tower.clock)) as visit:
        setting = configured_port(port)
        _report("ok", "port", f"{tower.name}, {f'from {setting.origin}' if setting else 'found by looking'}")
        _check_link(tower, visit)
        with _check("firmware"):
            release = visit.query(identify)
            if not release.is_usable:
                needed = None if release.firmware is Firmware.NONE else release.firmware
                raise problems.unusable_firmware(release, needed, "rcxpy")
        _report("ok", "firmware", str(release))
        with _check("battery"):
            query = release.firmware.platform.battery
            millivolts = visit.query(load(query)) if query else None
            if millivolts is None:
                _report("skipped", "battery", f"{release} does not report it")
            elif weak := problems.weak_battery(millivolts):
                raise weak
            else:
                _report("ok", "battery", f"{millivolts / 1000:.1f} V")


def _check_tools() -> None:
    """A missing tool is no fault, since one target needs none."""
    for target in Target:
        if target.tool and (path := find_tool(target.tool)):
            _report("ok", target.tool, path)
        elif target.tool:
            _report(
                "missing", target.tool, f"only the {target} target needs it: {INSTALL_HINTS[target.tool]}"
            )


def _check_link(tower: Tower, visit: Visit) -> None:
    """One round of pings tests both the tower, by its echo, and the brick."""
    try:
        visit.find()
    except UserError:
        tower_works = tower.has_echoed or tower.kind is not TowerKind.SERIAL
        if tower_works:
            _report_tower(tower)
        _report("FAILED", "brick" if tower_works else "tower", "")
        raise
    _report_tower(tower)
    fast = ", but only in fast mode; switch it off and on to end that" if visit.is_in_fast_mode else ""
    _report("ok", "brick", f"it answers{fast}")


def _report_tower(tower: Tower) -> None:
    _report("ok", "tower", f"a {tower.kind.value}{' that echoes' if tower.has_echoed else ''}")


@contextmanager
def _check(subject: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        _report("FAILED", subject, "")
        raise


def _report(verdict: str, subject: str, detail: str) -> None:
    click.echo(f"{verdict:8} {subject:9} {detail}".rstrip())
