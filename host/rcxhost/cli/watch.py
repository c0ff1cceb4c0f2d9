"""`rcxpy run --watch`: one program in the arena, on the page."""

from pathlib import Path

import click

from rcxc.artifact import Artifact
from rcxc.kodu import is_kodu
from rcxc.options import Options
from rcxc.targets import Target
from rcxc.translation import Defines
from rcxhost.live.terminal import terminal
from rcxhost.programs import open_program
from rcxhost.sim.solo import Solo
from rcxhost.web.server import serve
from rcxhost.web.sources import SourceWatcher
from rcxhost.web.watch_site import WatchSite


def watch_program(
    file: Path,
    target: Target | None,
    defines: Defines,
    options: Options,
    http_port: int | None,
    open_browser: bool,
) -> None:
    def build() -> Artifact:
        artifact = open_program(file, target, defines, options)
        for warning in artifact.warnings:
            tell(str(warning))
        return artifact

    def rebuild() -> str:
        solo.restart(build())
        return f"restarted {file.name}"

    with terminal() as tell:
        sources = SourceWatcher([file], rebuild, tell)
        solo = Solo(build(), "kodu" if is_kodu(file) else "game", click.echo, tell)
        serve(WatchSite(file, solo, sources), http_port=http_port, open_browser=open_browser)
