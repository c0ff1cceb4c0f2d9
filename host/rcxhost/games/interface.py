"""What a game gives the command line, and what it is given in return."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rcxc.artifact import Artifact
from rcxc.build import Request
from rcxhost.roster import Roster

if TYPE_CHECKING:
    from rcxhost.link.towers import Tower
    from rcxhost.web.server import Site


@dataclass(frozen=True)
class Game:
    """Its module is imported by every command that reads a roster, so `play` imports what is heavy."""

    roster: type[Roster]  # With the game's modes, roles and sections.
    stock_roster: Path  # Used if none is named, and this folder has no file of that name.
    play: Callable[..., None]  # (roster, setup, **options). Returns when the game is closed.
    # Options of `rcxpy play`, each None unless given. One named like a key of `[game]` replaces that key.
    options: Sequence[click.Option] = ()


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Where and how to play: the options of `rcxpy play` that all games share."""

    is_simulated: bool
    is_headless: bool
    ports: Sequence[str]
    seed: int | None
    loss: float
    trace: bool
    as_json: bool
    http_port: int | None
    open_browser: bool
    lan: bool
    connect: Callable[[str | None], "Tower"]
    build: Callable[[Sequence[Request]], list[Artifact]]  # Also shows the compiler's warnings.

    def open_towers(self, stack: ExitStack) -> list["Tower"]:
        """Real ones, which the stack closes."""
        return [stack.enter_context(self.connect(port)) for port in (*self.ports,) or (None,)]

    def serve(self, site: "Site") -> None:
        """Returns when the site's work is done, or on Ctrl-C."""
        from rcxhost.web.server import serve

        serve(site, http_port=self.http_port, open_browser=self.open_browser, lan=self.lan)

    def tell(self, text: str) -> None:
        click.echo(text, err=True)

    def report(self, data: Mapping[str, Any], text: str) -> None:
        """Print the result of a headless match."""
        click.echo(json.dumps(data) if self.as_json else text)
