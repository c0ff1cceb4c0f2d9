"""`rcxpy run --watch`: one program in a world, on the page."""

from dataclasses import replace
from pathlib import Path

import click

from rcxc.kodu import is_kodu
from rcxc.options import Options, Tracing
from rcxc.syntax import load_source
from rcxc.targets import Target
from rcxc.translation import Defines
from rcxhost.live.terminal import terminal
from rcxhost.programs import is_image, open_program
from rcxhost.sim.outing import build_others
from rcxhost.sim.solo import Built, Solo
from rcxhost.sim.world import bundled_world, open_world
from rcxhost.web.server import serve
from rcxhost.web.sources import SourceWatcher
from rcxhost.web.watch_site import WatchSite

USUAL_FLOORS = {"game": "field", "kodu": "kodu"}  # The page's name for each, and its world.


def watch_program(
    file: Path,
    target: Target | None,
    defines: Defines,
    options: Options,
    world: str | None,
    http_port: int | None,
    open_browser: bool,
) -> None:
    is_debugging = False

    def build() -> Built:
        tracing = Tracing.VARIABLES if is_debugging else Tracing.NONE
        program = open_program(file, target, defines, replace(options, tracing=tracing))
        catalogue = program.source_map.catalogue
        texts = catalogue.sources if catalogue and tracing else _source_of(file)
        for warning in program.warnings:
            tell(str(warning))
        if world is None:
            floors = sorted(USUAL_FLOORS, reverse=is_kodu(file))
            return Built(
                program,
                {floor: bundled_world(USUAL_FLOORS[floor]) for floor in floors},
                {},
                texts,
                bool(tracing),
            )
        plan = open_world(world)
        sources.follow([file, *plan.files])
        return Built(program, {plan.name: plan}, build_others(plan), texts, bool(tracing))

    def set_debugging(is_on: bool) -> None:
        nonlocal is_debugging
        is_debugging = is_on
        sources.ask()

    def rebuild() -> str:
        solo.restart(build()).result()
        return f"restarted {file.name}"

    with terminal() as tell:
        sources = SourceWatcher([file], rebuild, tell)
        solo = Solo(build(), click.echo, tell)
        serve(WatchSite(file, solo, sources, set_debugging), http_port=http_port, open_browser=open_browser)


def _source_of(file: Path) -> dict[str, list[str]]:
    return {} if is_image(file) else {str(file): load_source(file).text.split("\n")}
