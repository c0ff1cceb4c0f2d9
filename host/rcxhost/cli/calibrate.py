"""`rcxpy calibrate`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median

import click

from rcx._errands import Errand
from rcx._sensors import LIGHT
from rcxc.build import Request, translate
from rcxc.errors import UserError
from rcxhost import calibration
from rcxhost.calibration import Measured, Readings
from rcxhost.cli.attended import Builder, answer_to, builder_at
from rcxhost.cli.link_options import port_option, trace_option
from rcxhost.games.registry import load_roster
from rcxhost.roster import find_roster
from rcxhost.stock import stock_folder

SAMPLES = 5


@click.command("calibrate")
@click.argument("roster_path", metavar="[ROSTER]", required=False, type=click.Path(path_type=Path))
@click.option("--robot", "only", metavar="NAME", multiple=True, help="Measure with only this robot.")
@port_option
@trace_option
def command(roster_path: Path | None, only: tuple[str, ...], port: str | None, trace: bool) -> None:
    """Measure white, a patch and black with each robot that has light sensors, for the next flash."""
    path = find_roster(roster_path)
    if roster_path is None and path.parent == stock_folder():
        raise UserError("there is no roster in this folder", "name one, or make one with 'rcxpy new DIR'")
    roster = replace(load_roster(path), calibration={})
    wanted = {roster.robot(name).name for name in only}
    requests = [request for request in roster.requests() if not wanted or request.name in wanted]
    eyes = [(request, ports) for request in requests if (ports := _light_ports(request))]
    if not eyes:
        raise UserError(f"no such robot of {path} has a light sensor, so there is nothing to measure")
    with builder_at(port, trace) as builder:
        for request, ports in eyes:
            name = str(request.name)
            builder.install_agent(builder.present(name))
            builder.start_agent()
            measured = _measure(builder, request, ports)
            kept_in = calibration.keep(path, name, measured)
            values = ", ".join(f"{key} = {value}" for key, value in measured.defines.items())
            click.echo(f"{name}: {values or 'its program has no BLACK to set'}; kept in {kept_in}")
            if overruled := measured.defines.keys() & roster.robot(name).defines:
                builder.console.warn(
                    f"the roster's own {' and '.join(sorted(overruled))} for {name} will win"
                )
            builder.agent.ask(Errand.END)
    click.echo("Now flash the robots again, with 'rcxpy flash'.", err=True)


def _light_ports(request: Request) -> list[int]:
    devices = translate(request).devices
    return sorted(int(numbers[0]) for kind, numbers in devices if kind == "sensor" and numbers[1] == LIGHT)


def _measure(builder: Builder, request: Request, ports: list[int]) -> Measured:
    """Until the readings will do."""
    while True:
        white = _read(builder, ports, "white")
        patch = _read(builder, ports, "a coloured patch", may_skip=True)
        black = _read(builder, ports, "black")
        try:
            thresholds = calibration.thresholds(white, patch, black)
        except UserError as error:
            if not builder.console.confirm(f"{error}\nMeasure again?"):
                raise UserError(
                    f"nothing is kept for {request.name}", "run this again when it is mended"
                ) from None
        else:
            sensors = {
                f"S{n + 1}": Readings(white=white[n], patch=patch.get(n), black=black[n]) for n in ports
            }
            return Measured(
                sensors=sensors, defines={k: v for k, v in thresholds.items() if _has(request, k)}
            )


def _read(builder: Builder, ports: list[int], surface: str, may_skip: bool = False) -> dict[int, int]:
    skip = ", or type s to skip it" if may_skip else ""
    answer = answer_to(f"Stand it with its light sensors over {surface}, and press Enter{skip}.")
    if may_skip and answer.startswith("s"):
        return {}
    ask = builder.agent.ask
    readings = {n: int(median(ask(Errand(Errand.READ_1 + n)) for _ in range(SAMPLES))) for n in ports}
    builder.console.note("  " + ", ".join(f"S{n + 1} reads {raw}" for n, raw in readings.items()))
    return readings


def _has(request: Request, constant: str) -> bool:
    """Whether the program has a `Final` of that name."""
    with suppress(UserError):
        translate(replace(request, defines={**request.defines, constant: 1}))
        return True
    return False
