"""Port names as users of nqc, leJOS and brickOS write them, and the places where they keep them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rcxc.errors import UserError
from rcxc.files import decode_text

SIM = "sim"
VARIABLES = ("RCX_PORT", "RCXTTY")
CONFIG_FILES = ("~/.rcx/device.conf", "/etc/rcx/device.conf")
LARGEST_CONFIG_FILE = 64 * 1024
TCP_HOST, TCP_PORT = "127.0.0.1", 50637  # Where brickEmu's and brickOS's ir-server listens.
RANGES = ("short", "medium", "long")
SPELLINGS = "a port looks like usb, /dev/ttyUSB0, COM3, /dev/usb/legousbtower0 or tcp:HOST:PORT"


@dataclass(frozen=True)
class SerialPort:
    device: str

    def __str__(self) -> str:
        return self.device


@dataclass(frozen=True)
class UsbPort:
    number: int = 1
    range: str | None = None

    def __str__(self) -> str:
        return "usb" if self.number == 1 else f"usb{self.number}"


@dataclass(frozen=True)
class NodePort:
    """The USB tower behind the Linux kernel's driver."""

    device: str

    def __str__(self) -> str:
        return self.device


@dataclass(frozen=True)
class TcpPort:
    host: str = TCP_HOST
    number: int = TCP_PORT

    def __str__(self) -> str:
        return f"tcp:[{self.host}]:{self.number}" if ":" in self.host else f"tcp:{self.host}:{self.number}"


Port = SerialPort | UsbPort | NodePort | TcpPort


def parse_port(text: str) -> Port:
    text = text.strip()
    if not text.isprintable():
        raise UserError(f"{text!r} does not name a port", SPELLINGS)
    prefix, _, rest = text.partition(":")
    prefix, rest = prefix.strip().lower(), _unquote(rest)
    if usb := re.fullmatch(r"(?:usb|\\\\\.\\legotower)([0-9]{0,3})", prefix):
        number = max(1, int(usb[1] or 1))
        if not rest or rest.lower() in RANGES:
            return UsbPort(number, rest.lower() or None)
        return parse_port(rest) if rest.startswith("\\\\") else NodePort(os.path.expanduser(rest))
    if prefix in ("tcp", "ncd", "socket"):
        return _parse_address(rest.removeprefix("//"), text)
    device = rest if prefix in ("serial", "com") else text
    if not device:
        raise UserError(f"{text!r} does not name a port", SPELLINGS)
    if com := re.fullmatch(r"com([0-9]+):?", device, re.IGNORECASE):
        return SerialPort(f"COM{com[1]}")
    device = os.path.expanduser(device)
    # Not just "usb" in the name: /dev/cu.usbserial-2410 is a serial port.
    if any(
        re.search(r"(legousbtower|/usb/lego)[0-9]*$", path) for path in (device, os.path.realpath(device))
    ):
        return NodePort(device)
    return SerialPort(device)


def _parse_address(address: str, text: str) -> TcpPort:
    if address.isdigit():
        address = f":{address}"
    match = re.fullmatch(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]*))(?::([0-9]{1,5}))?", address)
    if not match or not 0 < int(match[3] or TCP_PORT) < 65536:
        raise UserError(
            f"{text!r} is not a network address", "write tcp:HOST:PORT, with PORT from 1 to 65535"
        )
    return TcpPort(match[1] or match[2] or TCP_HOST, int(match[3] or TCP_PORT))


class Setting(NamedTuple):
    text: str
    origin: str  # For messages: a forgotten variable is hard to guess.


def configured_port(given: str | None) -> Setting | None:
    """The first of: what was given, the two variables, and the two files."""
    if given and given.strip():
        return Setting(given.strip(), "--port")
    for name in VARIABLES:
        if text := _unquote(os.environ.get(name, "")):
            return Setting(text, name)
    for name in CONFIG_FILES:
        path = Path(os.path.expanduser(name))
        if text := _read_config(path):
            return Setting(text, str(path))
    return None


def _read_config(path: Path) -> str:
    """The first line that is not blank or a comment."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_CONFIG_FILE)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}", "mend that file, or give --port") from error
    text = decode_text(data, str(path), errors="replace")
    if "\0" in text:
        raise UserError(f"{path} is not plain text", "save it as UTF-8, or give --port")
    lines = text.splitlines()
    return next(filter(None, (_unquote(re.split(r"(?:^|\s)#", line)[0]) for line in lines)), "")


def _unquote(text: str) -> str:
    return text.strip().strip("\"'").strip()


def is_sim(port: str | None) -> bool:
    setting = configured_port(port)
    return setting is not None and setting.text.lower() == SIM
