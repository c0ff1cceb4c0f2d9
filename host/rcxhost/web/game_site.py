"""A game's pages: the display, the operator's view and the controller for phones."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rcxc.errors import UserError
from rcxhost.live.commands import BaseCommand, Keys, Press, Steer
from rcxhost.live.controls import Controls
from rcxhost.live.events import Event
from rcxhost.live.session import Session
from rcxhost.names import LONGEST_NAME
from rcxhost.roster.linked import LinkTimings
from rcxhost.web.scorekeeper import Scorekeeper
from rcxhost.web.server import Client, Site
from rcxhost.web.server.site import Message
from rcxhost.web.sources import SourceWatcher

TICK = 0.05
GAME_FILES = Path(__file__).parent / "static" / "game"


class GameSite(Site):
    """A file in a game's `files` takes the place of the usual one with its name."""

    files = GAME_FILES
    usual_files = (GAME_FILES,)
    # What players hear and see. The other events may name files and ports, so they are the operator's.
    public_events: tuple[str, ...] = ("stage",)
    players_commands: tuple[type[BaseCommand], ...] = (Press,)
    players_page = "/pad"
    operators_page = "/operator"

    def __init__(self, session: Session[Any], scores: Scorekeeper, tell: Callable[[str], None]) -> None:
        """`tell` is given the lines for the terminal."""
        super().__init__()
        self._session = session
        self._controls = Controls(session.send)
        self._scores = scores
        self._sources = SourceWatcher(
            (robot.program for robot in session.game.roster.robots), self._rebuild, tell
        )

    async def run(self) -> None:
        loop = asyncio.get_running_loop()

        def relay(event: Event) -> None:
            with suppress(RuntimeError):  # The server has closed before the game.
                loop.call_soon_threadsafe(self._announce, event)

        self._session.subscribe(relay)
        with ExitStack() as stack:
            stack.enter_context(closing(self._scores))
            if self._session.is_simulated:
                stack.enter_context(self._sources)
            while self._session.is_running:
                self._controls.catch_up(self._steerable)
                self._scores.follow_settings()
                await asyncio.sleep(TICK)

    def greet(self, client: Client) -> Message:
        roster = self._session.game.roster
        greeting = {
            "layout": self._session.layout,
            "robots": [{"name": robot.name, "role": robot.role} for robot in roster.robots],
            "longest_name": LONGEST_NAME,
        }
        if client.is_operator:
            greeting["timings"] = LinkTimings.model_json_schema()["properties"]
            greeting["time"] = self._session.snapshot()["time"]
            greeting["log"] = [asdict(event) for event in self._session.log()]
        return greeting

    def snapshot(self, client: Client) -> Message:
        state = self._session.snapshot()
        snapshot = {"display": state["display"], "scores": self._scores.view | {"warning": None}}
        if client.page != self.players_page:
            snapshot["arena"] = state["arena"]
        if client.is_operator:
            steers_here = self._controls.is_steering(client, state["operator"]["steering"])
            snapshot |= {
                "operator": state["operator"] | {"steers_here": steers_here},
                "scores": self._scores.view,
                "build": self._sources.view,
            }
        return snapshot

    def receive(self, client: Client, message: Message) -> None:
        match message:
            case {"type": "name", "id": str(entry_id), "name": str(name)}:
                self._scores.name(entry_id, name)
            case {"type": "remove_score", "id": str(entry_id)}:
                client.require_operator()
                self._scores.remove(entry_id)
            case {"type": "export_scores"}:
                client.require_operator()
                client.follow(self._scores.export(), lambda text: {"type": "scores_csv", "text": text})
            case {"type": "name" | "remove_score"}:
                raise UserError("a score's 'id' and 'name' must be text")
            case _:
                self._command(client, self._parse(message))

    def release(self, client: Client) -> None:
        self._controls.release(client)

    @abstractmethod
    def _parse(self, message: Message) -> BaseCommand: ...

    @property
    def _steerable(self) -> list[str]:
        names: list[str] = self._session.snapshot()["display"]["steerable"]
        return names

    def _command(self, client: Client, command: BaseCommand) -> None:
        if not isinstance(command, self.players_commands):
            client.require_operator()
        match command:
            case Press(robot=robot) if robot in self._steerable:
                self._controls.press(client, command)
            case Press(robot=robot):
                if command.keys != Keys():
                    raise UserError(f"{robot} is not a player's robot")
            case Steer():
                client.follow(self._controls.steer(client, command))
            case _:
                client.follow(self._session.send(command))

    def _announce(self, event: Event) -> None:
        message = {"type": "event", **asdict(event)}
        for client in self.clients:
            if client.is_operator or event.kind in self.public_events:
                client.send(message)

    def _rebuild(self) -> str:
        changed = self._session.rebuild()
        return (
            f"rebuilt for the next match: {', '.join(changed)}"
            if changed
            else "rebuilt: no robot has changed"
        )
