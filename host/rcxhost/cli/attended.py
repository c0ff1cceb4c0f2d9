"""A builder with a brick in front of the tower, who does what the prompts say."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.cli.console import Console, ask
from rcxhost.cli.link_options import connect
from rcxhost.link.firmware_image import Release
from rcxhost.link.towers import Tower
from rcxhost.link.towers.ports import is_sim
from rcxhost.platforms import DEFAULT
from rcxhost.sim.desk import VirtualDesk
from rcxhost.tether.agent import Agent, what_is_replaced

START_SECONDS = 1.0


def answer_to(prompt: str) -> str:
    if (answer := ask(prompt)) is None:
        raise UserError("nobody answered", "run this in a terminal")
    return answer.lower()


class Builder:
    def __init__(self, tower: Tower, console: Console, desk: VirtualDesk | None) -> None:
        self.tower, self.console, self._desk = tower, console, desk
        self.agent = Agent(tower, console, is_rehearsal=desk is not None)

    def present(self, name: str) -> Release:
        answer_to(f"Switch {name} on in front of the tower, and all other bricks off. Then press Enter.")
        if self._desk:
            self._desk.present(DEFAULT.firmware)
        return self.agent.find()

    def install_agent(self, release: Release) -> Artifact:
        if not self.console.confirm(
            f"A small program must replace {what_is_replaced(release)} on it. Go on?"
        ):
            raise UserError("stopped; what the brick holds is unchanged", "answer yes to go on")
        return self.agent.install(release)

    def start_agent(self) -> None:
        answer_to("Press the brick's Run button. Then press Enter.")
        if self._desk and self._desk.brick:
            self._desk.brick.press_run()
        self.tower.clock.sleep(START_SECONDS)


@contextmanager
def builder_at(port: str | None, trace: bool) -> Iterator[Builder]:
    desk = VirtualDesk(trace) if is_sim(port) else None
    if desk:
        click.echo("This is a rehearsal on a virtual brick, with nothing plugged into it.", err=True)
    with desk.tower if desk else connect(port, trace) as tower, Console(tower.clock) as console:
        yield Builder(tower, console, desk)
