"""From a port's name, or from nothing, to an open tower."""

from collections.abc import Callable, Sequence

from rcxc.errors import UserError
from rcxc.formats.opcodes import Op
from rcxhost.link.packets import reply_opcode
from rcxhost.link.towers import devices, problems
from rcxhost.link.towers.ports import (
    NodePort,
    Port,
    SerialPort,
    TcpPort,
    UsbPort,
    configured_port,
    parse_port,
)
from rcxhost.link.towers.tower import Tower, TowerKind
from rcxhost.wire import Wire

PROBES, PROBE_PATIENCE = 4, 0.15
KINDS = {
    SerialPort: TowerKind.SERIAL,
    UsbPort: TowerKind.USB,
    NodePort: TowerKind.USB,
    TcpPort: TowerKind.TCP,
}

# Given the names of several towers, the one to use, or None if nobody can be asked.
Chooser = Callable[[Sequence[str]], str | None]


def open_tower(port: str | None = None, *, trace: bool = False, choose: Chooser | None = None) -> Tower:
    """Open the named port, else the configured one, else the tower that can be found."""
    setting = configured_port(port)
    if setting is None:
        return _open(_find_port(trace, choose), trace)
    try:
        return _open(parse_port(setting.text), trace)
    except UserError as error:
        if port:
            raise
        raise type(error)(f"{error.message} (the port comes from {setting.origin})", error.hint) from error


def _open(port: Port, trace: bool) -> Tower:
    return Tower(
        _open_wire(port),
        kind=KINDS[type(port)],
        name=str(port),
        open_again=lambda: _open_wire(port),
        trace=trace,
    )


def _open_wire(port: Port) -> Wire:
    match port:
        case SerialPort():
            from rcxhost.link.towers.serial_wire import SerialWire

            return SerialWire(port.device)
        case NodePort():
            from rcxhost.link.towers.node_wire import NodeWire

            return NodeWire(port.device)
        case TcpPort():
            from rcxhost.link.towers.tcp_wire import TcpWire

            return TcpWire(port)
        case UsbPort():
            return _open_usb(port)


def _open_usb(port: UsbPort) -> Wire:
    """Through libusb, which can set range and speed, and failing that through the kernel's node."""
    from rcxhost.link.towers.usb_wire import UsbWire

    towers, nodes = devices.usb_towers(), devices.kernel_nodes()
    if towers and port.number <= len(towers):
        tower = towers[port.number - 1]
        try:
            return UsbWire(tower, str(port), port.range)
        except problems.BusyError:
            raise
        except UserError:
            if not (nodes := devices.nodes_of(tower)):
                raise
            return _open_wire(NodePort(nodes[min(port.number, len(nodes)) - 1]))
    if port.number <= len(nodes):
        return _open_wire(NodePort(nodes[port.number - 1]))
    raise problems.no_libusb() if towers is None else problems.no_usb_tower(str(port))


def _find_port(trace: bool, choose: Chooser | None) -> Port:
    found: list[Port] = [*devices.usb_ports()]
    failures: list[UserError] = []
    for port in (SerialPort(port.device) for port in devices.serial_ports() if port.likely):
        try:
            if _has_tower(port, trace):
                found.append(port)
        except UserError as error:
            failures.append(error)
    if not found:
        hints = [problems.present_ports_hint(), *(f"{error.message}: {error.hint}" for error in failures)]
        raise problems.NoTowerError("no tower was found", "\n      ".join(hints))
    if len(found) == 1:
        return found[0]
    names = [str(port) for port in found]
    if choose is None or (chosen := choose(names)) is None:
        raise UserError(f"there are several towers: {', '.join(names)}", "choose one with --port or RCX_PORT")
    return found[names.index(chosen)]


def _has_tower(port: SerialPort, trace: bool) -> bool:
    """A tower gives itself away by its echo or, if it has none, by a brick's reply."""
    with _open(port, trace) as tower:
        return any(
            tower.ask(bytes([Op.PING]), {reply_opcode(Op.PING): 1}, PROBE_PATIENCE) or tower.has_echoed
            for _ in range(PROBES)
        )
