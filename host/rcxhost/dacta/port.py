"""A control box on a real serial port, or on one that a server offers over TCP."""

from rcxc.errors import UserError
from rcxhost.dacta.commands import BAUD
from rcxhost.dacta.driver import BackgroundBox
from rcxhost.link.packets import Line
from rcxhost.link.towers.devices import serial_ports
from rcxhost.link.towers.ports import SerialPort, TcpPort, parse_port
from rcxhost.link.towers.problems import NoTowerError
from rcxhost.link.towers.serial_wire import SerialWire
from rcxhost.link.towers.tcp_wire import TcpWire
from rcxhost.link.trace import TracingWire
from rcxhost.wire import WallClock, Wire

LINE = Line(BAUD, parity=False, complements=False)


def open_box(name: str, trace: bool = False) -> BackgroundBox:
    """Returns at once. The port need not exist yet: `connect` waits for the box, and `problem` explains."""
    port = parse_port(name)
    if not isinstance(port, SerialPort | TcpPort):
        raise UserError(f"{name} names a USB tower, and the DACTA box needs a serial port", _ports_hint())

    def open_wire() -> Wire:
        try:
            wire = TcpWire(port) if isinstance(port, TcpPort) else SerialWire(port.device, LINE)
        except NoTowerError as error:
            hint = "check the address, and start its server" if isinstance(port, TcpPort) else _ports_hint()
            raise UserError(error.message, hint) from error
        return TracingWire(wire, WallClock(), str(port)) if trace else wire

    return BackgroundBox(open_wire, str(port))


def _ports_hint() -> str:
    present = ", ".join(found.device for found in serial_ports())
    return f"the serial ports present are {present}" if present else "plug the box's serial adapter in"
