"""`rcxpy datalog`."""

import click

from rcxc.errors import UserError
from rcxc.formats.datalog import FALLBACK_SIZES, entries_in
from rcxc.formats.limits import DATALOG_ENTRY
from rcxhost.cli.console import Console
from rcxhost.cli.link_options import connect_or_simulate, port_option, trace_option
from rcxhost.flash import Flasher, problems
from rcxhost.flash.datalogs import as_csv
from rcxhost.link.downloads.queries import identify, read_datalog, read_memory_map
from rcxhost.link.firmware_image import Firmware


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
            memory = flasher.query(read_memory_map)
    click.echo(as_csv(entries), nl=False)
    if not entries:
        console.note("the datalog is empty")
    if memory is None:
        console.warn("the brick's memory map could not be read, so the datalog may have been full")
    elif len(entries) * DATALOG_ENTRY >= memory.datalog and (
        entries or entries_in(memory.free) < FALLBACK_SIZES[1]
    ):
        console.warn(
            f"the datalog was full after {len(entries)} entries, so whatever was printed later is missing; "
            "print less often, or flash with --clear to give it the room of the other programs"
        )
