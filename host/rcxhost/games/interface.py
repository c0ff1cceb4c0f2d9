"""What a game gives the command line, and what it is given in return."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from random import randrange
from typing import TYPE_CHECKING, Any

import click

from rcxc.artifact import Artifact
from rcxc.build import Request
from rcxhost.roster import Roster
from rcxhost.signals import interrupt_on_signals

if TYPE_CHECKING:
    from rcxhost.link.towers import Tower
    from rcxhost.live.rig import Rig
    from rcxhost.live.session import Session
    from rcxhost.sim.match.rig import VirtualRig
    from rcxhost.web.server import Site


@dataclass(frozen=True, eq=False)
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

    def flash_virtually(self, roster: Roster) -> dict[str, Artifact]:
        """Build each robot for the simulator, and say so."""
        built = self.build(roster.requests())
        sizes = (
            f"{each.name} ({each.target}, {each.usage[0].used} {each.usage[0].resource})" for each in built
        )
        self.tell(f"Flashing virtual bricks: {', '.join(sizes)}")
        return {artifact.name: artifact for artifact in built}

    def run_live(
        self, rig: "Rig[Any]", make_site: Callable[["Session[Any]", Callable[[str], None]], "Site"]
    ) -> None:
        """Run a game and serve its page, with the log in the terminal, until it is closed."""
        from rcxhost.live.session import Session
        from rcxhost.live.terminal import terminal

        with interrupt_on_signals(), Session(rig) as session, suppress(KeyboardInterrupt), terminal() as tell:
            for event in session.log():
                tell(event.text)
            session.subscribe(lambda event: tell(event.text))
            self.serve(make_site(session, tell))

    def run_headless(
        self,
        rig: "VirtualRig[Any]",
        play: Callable[[], dict[str, Any]],
        describe: Callable[[dict[str, Any]], str],
    ) -> None:
        """Play one match, with the robots' prints on standard error, and print its report."""
        rig.print_listeners.append(lambda robot, line: self.tell(f"{robot} prints: {line}"))
        report = play()
        for key, moment in (("unsynchronised", "before the start"), ("unreported", "at the end")):
            if report[key]:
                self.tell(f"warning: no answer {moment} from {', '.join(report[key])}")
        self.report(report, describe(report))
        if rig.program_faults:
            raise rig.program_faults[0]

    def choose_seed(self) -> int:
        """The one that was given; else 0 for a headless match, and any for a live one."""
        return self.seed if self.seed is not None else 0 if self.is_headless else randrange(10**6)

    def tell(self, text: str) -> None:
        click.echo(text, err=True)

    def report(self, data: Mapping[str, Any], text: str) -> None:
        """Print the result of a headless match."""
        click.echo(json.dumps(data) if self.as_json else text)
