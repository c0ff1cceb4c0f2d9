"""Options of `rcxpy play` that more than one game may want."""

import math
from typing import Any

import click

from rcxhost.roster.linked import Protocol
from rcxhost.roster.settings import LONGEST_MATCH


class Number(click.FloatRange):
    """A plain `FloatRange` lets nan through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number.", param, ctx)
        return number


PROTOCOL = click.Option(
    ["--protocol"], type=click.Choice(Protocol, case_sensitive=False), help="In place of the roster's."
)
SECONDS = click.Option(
    ["--seconds"], type=Number(0, LONGEST_MATCH, min_open=True), metavar="N", help="The length of a match."
)
WORLD = click.Option(["--world"], metavar="W", help="With --sim: a world file, or the name of a bundled one.")
