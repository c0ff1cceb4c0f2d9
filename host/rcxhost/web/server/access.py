"""Who may reach the page, and who may act as the operator."""

import re
import secrets
import socket
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Self

import ifaddr

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
KEY_BYTES = 12

_HOST = re.compile(r"(\[[0-9a-f:]+\]|[a-z0-9._-]+)(:[0-9]{1,5})?")


@dataclass(frozen=True)
class Access:
    """By default only this computer gets in, and whoever sits at it is the operator."""

    listens_on: str = LOOPBACK
    lan_addresses: tuple[str, ...] = ()  # The likeliest first.
    players_key: str = field(default="", repr=False)
    operators_key: str = field(default="", repr=False)

    @classmethod
    def lan(cls) -> Self:
        """Open to the network, with new keys."""
        return cls(EVERY_ADDRESS, _lan_addresses(), *(secrets.token_hex(KEY_BYTES) for _ in range(2)))

    @property
    def is_lan(self) -> bool:
        return bool(self.operators_key)

    def is_operator(self, key: str) -> bool:
        return not self.is_lan or _is_same(key, self.operators_key)

    def is_player(self, key: str) -> bool:
        return not self.is_lan or _is_same(key, self.players_key)

    def knows_host(self, host: str, reached_at: str) -> bool:
        """Any other name may be a stranger's site, whose DNS has been pointed at this computer."""
        if (found := _HOST.fullmatch(host.lower())) is None:
            return False
        names = {"localhost", LOOPBACK, "[::1]"}
        if self.is_lan:
            own = socket.gethostname().lower().partition(".")[0]
            names |= {reached_at, own, f"{own}.local", *self.lan_addresses}
        return found[1] in names


def _is_same(key: str, secret: str) -> bool:
    return secrets.compare_digest(key.encode(errors="replace"), secret.encode())


def _lan_addresses() -> tuple[str, ...]:
    found = {ip_address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)}
    usable = [str(address) for address in found if not address.is_loopback and not address.is_link_local]
    # Home and school networks are mostly 192.168 or 10; containers' bridges are 172.
    return tuple(sorted(usable, key=lambda text: (text[:8] != "192.168.", text[:3] != "10.", text)))
