"""Ties the `rcx` package to a brick."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from rcx import _brick
from rcxc.errors import UserError
from rcxc.formats.opcodes import Op
from rcxhost.flash import Reporter
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.identify import identify
from rcxhost.link.towers import Tower
from rcxhost.platforms import DEFAULT, Firmware
from rcxhost.signals import exit_on_signals
from rcxhost.tether.primitives import Primitives, functions_of


class Connection:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def stop_motors(self) -> None:
        """It also ends a program that is running."""
        try:
            self._visit.query(lambda dialogue: dialogue.demand(bytes([Op.STOP_ALL])))
        except UserError as error:
            raise UserError(
                f"{error.message}, so its motors may still run", "press its On-Off button"
            ) from None


@contextmanager
def tethered(tower: Tower) -> Iterator[Connection]:
    visit = Visit(tower, Reporter())
    visit.find(DEFAULT.firmware)
    release = visit.query(identify)
    if release.firmware is Firmware.NONE or not release.firmware.platform.has_variables:
        raise UserError(
            f"the brick has {release}, and only {DEFAULT.label} takes commands from the PC",
            "install it with 'rcxpy firmware FILE', or try the wiring with 'rcxpy checkup'",
        )
    connection = Connection(visit)
    connection.stop_motors()
    try:
        with exit_on_signals(), patch.multiple(_brick, **functions_of(Primitives(tower, visit))):
            yield connection
    finally:
        connection.stop_motors()
