"""`rcxpy firmware`."""

from pathlib import Path

import click

from rcxhost.cli.console import Console
from rcxhost.cli.link_options import (
    connect_or_simulate,
    fast_option,
    port_option,
    trace_option,
    yes_option,
)
from rcxhost.flash import flash_firmware, load_firmware
from rcxhost.link.towers.ports import is_sim
from rcxhost.platforms import Firmware


@click.command("firmware")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@port_option
@fast_option
@yes_option
@trace_option
def command(file: Path, port: str | None, fast: bool, yes: bool, trace: bool) -> None:
    """Install firmware on a brick, which erases its programs.

    FILE holds S-records, such as firm0332.lgo or lejos.srec, or is a ZIP with such a file in it. A
    published one is remembered, so that `rcxpy flash` can offer it to a brick that has lost its firmware.
    """
    firmware = load_firmware(file)
    with (
        connect_or_simulate(port, trace, Firmware.NONE, ask=not yes) as tower,
        Console(tower.clock, yes=yes, plain=trace) as console,
    ):
        click.echo(flash_firmware(tower, firmware, console, fast=fast, is_rehearsal=is_sim(port)))
