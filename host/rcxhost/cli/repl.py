"""`rcxpy repl`."""

import code
import sys
from contextlib import suppress

import click

import rcx
from rcxc.errors import UserError
from rcxhost.cli.link_options import connect_or_simulate, port_option, trace_option
from rcxhost.platforms import DEFAULT
from rcxhost.tether.connection import Connection, tethered

BANNER = (
    "All of rcx is imported, and acts on the brick. Try Motor(Port.A).dc(50). Ctrl-D stops it and leaves."
)


class Prompt(code.InteractiveConsole):
    def __init__(self, connection: Connection) -> None:
        super().__init__({"rcx": rcx} | {name: getattr(rcx, name) for name in rcx.__all__})
        self._connection = connection

    def raw_input(self, prompt: str = "") -> str:
        try:
            return super().raw_input(prompt)
        except KeyboardInterrupt:
            self._connection.stop_motors()
            raise

    def showtraceback(self) -> None:
        error = sys.exception()
        if isinstance(error, UserError):
            self.write(f"{error}\n")
        else:
            super().showtraceback()
        self._connection.stop_motors()
        self.write("The motors have been stopped.\n")


@click.command("repl")
@port_option
@trace_option
def command(port: str | None, trace: bool) -> None:
    """Try the wiring line by line: Python's prompt, tied to a brick that has LEGO's firmware."""
    with suppress(ImportError):  # Windows has none, and edits lines without it.
        import readline  # noqa: F401
    with connect_or_simulate(port, trace, DEFAULT.firmware) as tower, tethered(tower) as connection:
        Prompt(connection).interact(BANNER, exitmsg="")
