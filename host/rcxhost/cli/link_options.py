"""The options of every command that uses a tower, and the tower that they name."""

from collections.abc import Sequence

import click

from rcxhost.cli.console import has_terminal
from rcxhost.link.towers import Tower, open_tower
from rcxhost.link.towers.ports import is_sim
from rcxhost.platforms import Firmware
from rcxhost.signals import interrupt_on_signals

PORT_HELP = (
    "The tower: usb, a serial port, a /dev/usb/legousbtower node, tcp:HOST:PORT, or sim. "
    "By default RCX_PORT, RCXTTY, ~/.rcx/device.conf or /etc/rcx/device.conf, else it is looked for."
)

port_option = click.option("--port", metavar="P", help=PORT_HELP)
trace_option = click.option("--trace", is_flag=True, help="Show all traffic, with times, on standard error.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Ask nothing, and agree to install firmware.")
fast_option = click.option("--fast", is_flag=True, help="Send firmware at 4800 baud, four times as fast.")


def connect(port: str | None, trace: bool, *, ask: bool = True) -> Tower:
    """Open a real tower. If several are found and there is a terminal, the user chooses.

    For the rest of the command, any signal to end is like Ctrl-C, which leaves tower and brick in order.
    """
    click.get_current_context().with_resource(interrupt_on_signals())
    return open_tower(port, trace=trace, choose=_choose if ask and has_terminal() else None)


def connect_or_simulate(port: str | None, trace: bool, firmware: Firmware, *, ask: bool = True) -> Tower:
    """With the port `sim`, a virtual tower that faces one brick with this firmware."""
    if not is_sim(port):
        return connect(port, trace, ask=ask)
    from rcxhost.sim.desk import tower_facing

    return tower_facing(firmware, trace)


def _choose(names: Sequence[str]) -> str | None:
    chosen: str = click.prompt("Which tower?", type=click.Choice(names), default=names[0], err=True)
    return chosen
