"""What a kind of page gives the server."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rcxhost.web.server.client import Client

Message = dict[str, Any]


class Site(ABC):
    """Every method is called on the server's thread, and must return at once."""

    files: Path  # `index.html` is served at `/`, `name.html` at `/name`, and the rest under `/static/`.
    usual_files: tuple[Path, ...] = ()  # More folders, for the names that `files` lacks.
    players_page = "/"  # Where the link for phones leads.
    operators_page = "/"

    def __init__(self) -> None:
        self.clients: set[Client] = set()

    @abstractmethod
    def snapshot(self, client: "Client") -> Message:
        """The whole state, as data that is never changed afterwards. It is sent only if it is new."""

    @abstractmethod
    def receive(self, client: "Client", message: Message) -> None:
        """Act on a JSON object, or raise `UserError` to refuse it."""

    @abstractmethod
    async def run(self) -> None:
        """Work in the background. When this returns, the server closes."""

    def greet(self, client: "Client") -> Message:
        """What a new client is told once."""
        return {}

    def release(self, client: "Client") -> None:  # noqa: B027
        """The client has gone or fallen silent, so whatever it held must be let go."""
