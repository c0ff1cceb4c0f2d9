"""The `rcxpy` command. Each verb is the `command` of the module with its name, imported only when used."""

import atexit
import gc
import io
import sys
from importlib import import_module

import click

from rcxc.errors import UserError

VERBS = (
    "new",
    "check",
    "build",
    "run",
    "floor",
    "flash",
    "firmware",
    "doctor",
    "checkup",
    "repl",
    "calibrate",
    "datalog",
    "brick",
    "dacta",
    "play",
    "scores",
)


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        command: click.Command = import_module(f"rcxhost.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(str(error), err=True)
            ctx.exit(1)


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rcxpy")
def rcxpy() -> None:
    """Write LEGO RCX robots in Python, flash them, and play with them."""


def main() -> None:
    # Start-up and compiling make many objects that stay, and looking them over again and again is slow.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Nor need they be looked over on the way out.
    # A name that the terminal cannot show must not become a traceback.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    rcxpy(prog_name="rcxpy")
