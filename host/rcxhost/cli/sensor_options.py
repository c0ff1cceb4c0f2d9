"""`--sensor`, for the commands that run a virtual brick."""

import math
import re
from typing import NamedTuple

import click

from rcxhost.sim.brick.devices.inputs import HIGHEST_RAW

LONGEST_RUN = 1e9  # Seconds. Time is kept to the microsecond.


class Reading(NamedTuple):
    time: float
    port: int
    raw: int


def parse_seconds(text: str | float) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= LONGEST_RUN:
        raise ValueError(f"'{text}' is not a number of seconds from 0 to {LONGEST_RUN:.0f}")
    return seconds


def _reading(text: str) -> Reading:
    found = re.fullmatch(r"\s*S([123])\s*=\s*([0-9]{1,9})\s*(?:@(.*))?", text, re.IGNORECASE)
    if found is None:
        raise ValueError(f"'{text}' is not like S1=700 or S1=700@2.5; the ports are S1, S2 and S3")
    port, raw, time = found.groups()
    if int(raw) > HIGHEST_RAW:
        raise ValueError(f"a raw value is from 0 to {HIGHEST_RAW}, not {raw}")
    return Reading(0.0 if time is None else parse_seconds(time), int(port) - 1, int(raw))


sensor_option = click.option(
    "--sensor",
    "readings",
    type=_reading,
    multiple=True,
    metavar="S1=RAW[@SECONDS]",
    help="Hold a port at a raw value from then on. Other ports read 1023.",
)
