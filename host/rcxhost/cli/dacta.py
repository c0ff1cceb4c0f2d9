"""`rcxpy dacta`: the control box's self-test."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

import click

from rcxc.errors import UserError
from rcxhost.cli.link_options import trace_option
from rcxhost.dacta import Change, ControlBox
from rcxhost.dacta.commands import OUTPUT_LETTERS, PORTS
from rcxhost.dacta.frames import POWERED_INPUTS
from rcxhost.dacta.port import open_box
from rcxhost.signals import interrupt_on_signals

LOOK_SECONDS = 0.02
VALUE_SECONDS = 0.25
VALUES: dict[str, Callable[[ControlBox, int], str]] = {
    "light": lambda box, port: f"{box.reading(port).light}%",
    "rotation": lambda box, port: f"{box.rotation(port)} steps",
    "temperature": lambda box, port: f"{box.reading(port).celsius:.1f} C",
    "raw": lambda box, port: str(box.reading(port).raw),
}
NEED_POWER = ("light", "rotation")


def _outputs(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> set[int]:
    letters = ",".join(texts).upper().replace(",", " ").split()
    for letter in letters:
        if letter not in tuple(OUTPUT_LETTERS):
            raise click.BadParameter(f"there is no output {letter!r}; give letters from A to H, as in A,C")
    return {OUTPUT_LETTERS.index(letter) + 1 for letter in letters}


def _sensors(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[int, str]:
    sensors = {}
    for text in texts:
        number, _, kind = (part.strip() for part in text.lower().partition("="))
        if number not in map(str, PORTS) or kind not in VALUES:
            raise click.BadParameter(
                f"{text!r} is not an input from 1 to 8, '=' and one of {', '.join(VALUES)}"
            )
        if kind in NEED_POWER and int(number) not in POWERED_INPUTS:
            raise click.BadParameter(f"a {kind} sensor needs one of the powered inputs, 5 to 8")
        sensors[int(number)] = kind
    return sensors


@click.command("dacta")
@click.option(
    "--port",
    required=True,
    metavar="P",
    help="The box's serial port, such as /dev/ttyUSB0 or COM3, or tcp:HOST:PORT.",
)
@click.option(
    "--on", "outputs", multiple=True, metavar="A,C", callback=_outputs, help="Outputs to switch on."
)
@click.option(
    "--seconds", type=click.FloatRange(min=0), metavar="N", help="Stop after so long, not at Ctrl-C."
)
@click.option(
    "--sensor",
    "sensors",
    multiple=True,
    metavar="N=KIND",
    callback=_sensors,
    help=f"Print input N's value instead of its presses. KIND is one of {', '.join(VALUES)}.",
)
@trace_option
def command(
    port: str, outputs: set[int], seconds: float | None, sensors: dict[int, str], trace: bool
) -> None:
    """Test a DACTA control box: switch outputs on, and print each press and release.

    All outputs are switched off at the end.
    """
    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("it must be a number", param_hint="--seconds")
    with interrupt_on_signals(), open_box(port, trace) as box:
        box.light_only(outputs)
        box.connect()
        if seconds is None:
            click.echo("Press the sensors. Ctrl-C ends the test.", err=True)
        with suppress(KeyboardInterrupt):
            _watch(box, math.inf if seconds is None else seconds, sensors)
        if not box.connected:
            hint = box.problem.hint if box.problem else "check the cable and the power supply"
            raise UserError(f"the DACTA box on {box.name} has stopped answering", hint)


def _watch(box: ControlBox, seconds: float, sensors: dict[int, str]) -> None:
    start = time.perf_counter()
    shown: dict[int, str] = {}
    values_at = start + VALUE_SECONDS
    while True:
        box.poll(LOOK_SECONDS)
        now = time.perf_counter()
        for event in box.take_events():
            if event.change is Change.CONNECTED:
                click.echo(f"The box on {box.name} answers.", err=True)
            elif event.change is Change.LOST:
                click.echo("The connection is lost. Check the cable and the power; it will resume.", err=True)
            elif event.input not in sensors:
                click.echo(event)
        if now >= values_at and box.connected:
            values_at = now + VALUE_SECONDS
            for port, kind in sensors.items():
                if (value := VALUES[kind](box, port)) != shown.get(port):
                    shown[port] = value
                    click.echo(f"input {port} {kind} {value}")
        if now - start >= seconds:
            break
