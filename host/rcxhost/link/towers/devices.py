"""What is plugged in. Nothing here opens a port or sends a byte."""

from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

from rcxhost.link.towers.ports import NodePort, UsbPort

VENDOR, PRODUCT = 0x0694, 0x0001
NODE_PATTERNS = ("/dev/usb/legousbtower*", "/dev/legousbtower*")
SYSFS_CLASSES = Path("/sys/class")
NO_UART = "0"
# Makers of USB-to-serial bridges: FTDI, ATEN, Prolific, Keyspan, MCT, Silicon Labs, WCH and MosChip.
BRIDGE_VENDORS = frozenset({0x0403, 0x0557, 0x067B, 0x06CD, 0x0711, 0x10C4, 0x1A86, 0x9710})


class SerialDevice(NamedTuple):
    device: str
    likely: bool  # A tower could be there. Modems, Bluetooth links and consoles are left alone.


def serial_ports() -> list[SerialDevice]:
    from serial.tools import list_ports

    consoles = _sysfs("tty/console/active").split()

    def is_likely(port: Any) -> bool:
        if port.vid is not None:
            return port.vid in BRIDGE_VENDORS
        is_wireless = "bluetooth" in f"{port.description} {port.hwid}".lower() or "BTHENUM" in port.hwid
        return port.name.startswith(("ttyS", "COM")) and port.name not in consoles and not is_wireless

    # Linux makes up to 32 ttyS nodes whatever the hardware, and pyserial hides them only on older kernels.
    present = (port for port in list_ports.comports() if _sysfs(f"tty/{port.name}/type") != NO_UART)
    return sorted(SerialDevice(port.device, is_likely(port)) for port in present)


def kernel_nodes() -> list[str]:
    nodes = (path for pattern in NODE_PATTERNS for path in glob(pattern))
    return sorted(nodes, key=lambda path: (len(path), path))


def nodes_of(tower: Any) -> list[str]:
    """The kernel's nodes for a pyusb device, and any whose device is not known."""

    def may_be_its(node: str) -> bool:
        bus, address = (
            _sysfs(f"usbmisc/{Path(node).name}/device/../{name}") for name in ("busnum", "devnum")
        )
        return not bus or (bus, address) == (str(tower.bus), str(tower.address))

    return list(filter(may_be_its, kernel_nodes()))


def _sysfs(path: str) -> str:
    try:
        return (SYSFS_CLASSES / path).read_text(encoding="utf-8").strip()
    except OSError:
        return ""


def usb_backend() -> Any:
    """libusb as pyusb sees it, or None where it is not installed."""
    import usb.backend.libusb1

    backend = usb.backend.libusb1.get_backend()
    if backend is None:
        with suppress(ImportError):
            import libusb_package

            backend = libusb_package.get_libusb1_backend()
    return backend


def usb_towers() -> list[Any] | None:
    """The towers as pyusb devices, by socket so that replugging keeps their numbers; None without libusb."""
    import usb.core

    if (backend := usb_backend()) is None:
        return None
    try:
        towers = usb.core.find(find_all=True, idVendor=VENDOR, idProduct=PRODUCT, backend=backend)
        return sorted(towers, key=lambda tower: (tower.bus or 0, tower.port_numbers or ()))
    except usb.core.USBError:
        return []


def usb_ports() -> list[UsbPort | NodePort]:
    """Each USB tower once, though libusb and the kernel's driver may both offer it."""
    towers = usb_towers() or []
    return [UsbPort(index + 1) for index in range(len(towers))] or [NodePort(path) for path in kernel_nodes()]
