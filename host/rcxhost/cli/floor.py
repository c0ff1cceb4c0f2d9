"""`rcxpy floor`."""

from pathlib import Path

import click

from rcxc.errors import UserError
from rcxc.files import require_replaceable, write_atomically
from rcxhost.sim.world import open_world
from rcxhost.sim.world.printing import PAPERS, as_picture, as_sheets, is_printed_floor


@click.command("floor")
@click.argument("world")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A .pdf of sheets, or one .png for a print shop.  [default: WORLD-floor.pdf]",
)
@click.option("--paper", type=click.Choice(PAPERS, case_sensitive=False), default="a4", show_default=True)
def command(world: str, output: Path | None, paper: str) -> None:
    """Save a world's floor at true scale, to print and tape together."""
    plan = open_world(world)
    output = output or Path(f"{plan.name}-floor.pdf")
    if output.suffix.lower() not in (".pdf", ".png"):
        raise UserError(f"cannot save a floor as {output}", "give a name that ends in .pdf or .png")
    hint = "choose another name with -o"
    if any(output.resolve() == file.resolve() for file in plan.files):
        raise UserError(f"{output} is a part of this world, so nothing was written", hint)
    require_replaceable(output, is_printed_floor, hint)
    if output.suffix.lower() == ".pdf":
        data, columns, rows = as_sheets(plan.floor, paper)
        what = f"{columns * rows} sheets of {paper.title()}, {columns} across and {rows} down"
    else:
        data, what = as_picture(plan.floor), f"{plan.floor.width:g} by {plan.floor.height:g} metres"
    try:
        write_atomically(output, data)
    except OSError as error:
        raise UserError(f"cannot write {output}: {error.strerror}", hint) from None
    click.echo(f"{output}: {what}. Print it at 100%, not fitted to the page.")
