"""`rcxpy datalog`."""

from pathlib import Path

import click

from rcxc.build import Request, check, translate
from rcxc.errors import UserError
from rcxc.files import require_replaceable, write_atomically
from rcxhost.cli.build_options import define_option
from rcxhost.cli.console import Console
from rcxhost.cli.link_options import connect_or_simulate, port_option, trace_option
from rcxhost.flash import plots, problems
from rcxhost.flash.datalogs import as_csv, as_lines
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.identify import identify
from rcxhost.platforms import DEFAULT, Firmware, load


@click.command("datalog")
@click.argument("program", required=False, type=click.Path(path_type=Path, readable=False))
@define_option
@click.option(
    "--plot", type=click.Path(path_type=Path), metavar="FILE", help="Also draw it, as a .png picture."
)
@port_option
@trace_option
def command(
    program: Path | None, defines: dict[str, str], plot: Path | None, port: str | None, trace: bool
) -> None:
    """Fetch what a brick has printed: the raw numbers as CSV, or with its PROGRAM, the lines."""
    if program:
        check(program, defines=defines)  # So that a wrong name does not cost a visit to the brick.
    elif defines:
        raise click.UsageError("-D needs a PROGRAM.")
    if plot:
        if plot.suffix.lower() != ".png":
            raise UserError(f"cannot save a picture as {plot}", "give a name that ends in .png")
        require_replaceable(plot, plots.is_plot, "choose another name")
    with connect_or_simulate(port, trace, DEFAULT.firmware) as tower:
        console = Console(tower.clock)
        with Visit(tower, console) as visit:
            visit.find()
            release = visit.query(identify)
            if release.firmware is Firmware.NONE:
                raise problems.unusable_firmware(release, DEFAULT.firmware, "the datalog")
            if not release.firmware.platform.datalog:
                raise UserError(
                    problems.describe_misfit(release, DEFAULT.firmware, "the datalog"),
                    f"on {release.firmware.label}, print only shows its number on the display",
                )
            entries, is_full = visit.query(load(release.firmware.platform.datalog))
    catalogue = None
    if program:
        catalogue = translate(Request(program, release.firmware.platform.target, defines)).catalogue
        click.echo(as_lines(entries, catalogue), nl=False)
    else:
        click.echo(as_csv(entries), nl=False)
    if plot and (series := plots.series_in(entries, catalogue)):
        try:
            write_atomically(plot, plots.as_png(series))
        except OSError as error:
            raise UserError(f"cannot write {plot}: {error.strerror}", "choose another name") from None
    elif plot:
        console.note("there is no number to draw")
    if not entries:
        console.note("the datalog is empty")
    if is_full is None:
        console.warn("the brick's memory map could not be read, so the datalog may have been full")
    elif is_full:
        console.warn(
            f"the datalog was full after {len(entries)} entries, so whatever was printed later is missing; "
            "print less often"
            + ", or flash with --clear to give it the room of the other programs"
            * (release.firmware.platform.slots > 1)
        )
