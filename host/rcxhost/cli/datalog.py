"""`rcxpy datalog`."""

import click

from rcxc.backends.stock.opcodes import Source
from rcxc.errors import UserError
from rcxhost.cli.console import Console
from rcxhost.cli.link_options import connect_or_simulate, port_option, trace_option
from rcxhost.flash import Flasher, problems
from rcxhost.link.downloads.queries import LogEntry, identify, read_datalog
from rcxhost.link.firmware_image import Firmware

SOURCE_NAMES = {
    Source.VARIABLE: "variable",
    Source.TIMER: "timer",
    Source.SENSOR_VALUE: "sensor",
    Source.WATCH: "watch",
    None: "unknown",
}


@click.command("datalog")
@port_option
@trace_option
def command(port: str | None, trace: bool) -> None:
    """Fetch a brick's datalog as CSV. On LEGO's firmware, `print` adds to it."""
    with connect_or_simulate(port, trace, Firmware.LEGO) as tower:
        console = Console(tower.clock)
        with Flasher(tower, console).visit() as flasher:
            flasher.find()
            release = flasher.query(identify)
            if release.firmware is Firmware.NONE:
                raise problems.unusable_firmware(release, Firmware.LEGO, "the datalog")
            if release.firmware is Firmware.LEJOS:
                raise UserError(
                    problems.describe_misfit(release, Firmware.LEGO, "the datalog"),
                    "on leJOS, print only shows its number on the display",
                )
            entries = flasher.query(read_datalog)
    if not entries:
        console.note("the datalog is empty")
    click.echo("entry,source,number,value")
    for position, entry in enumerate(entries, 1):
        click.echo(f"{position},{SOURCE_NAMES[entry.source]},{_number(entry)},{entry.value}")


def _number(entry: LogEntry) -> int:
    """Sensors count from 1, as on the brick's case."""
    return entry.number + (entry.source is Source.SENSOR_VALUE)
