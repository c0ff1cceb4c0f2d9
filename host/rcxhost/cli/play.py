"""`rcxpy play`: the game, on bricks or in the simulator."""

import json
import math
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import click

from rcxc.targets import Target
from rcxhost.cli.link_options import PORT_HELP, connect, is_sim, trace_option
from rcxhost.cli.requests import show_warnings
from rcxhost.games.xiangqi.command import play_xiangqi, xiangqi_options
from rcxhost.roster import Mode, Protocol, Roster, find_roster, load_roster
from rcxhost.roster.settings import LONGEST_MATCH
from rcxhost.signals import interrupt_on_signals

if TYPE_CHECKING:
    from rcxhost.games.hammer.rig import Rig
    from rcxhost.games.hammer.sim import SimulatedRig

MOST_TOWERS = 2


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number.", param, ctx)
        return number


@click.command()
@click.argument("roster_path", metavar="[ROSTER]", required=False, type=click.Path(path_type=Path))
@click.option("--sim", is_flag=True, help="Play on virtual bricks, in a simulated arena.")
@click.option(
    "--port", "ports", metavar="P", multiple=True, help=f"{PORT_HELP} Give it twice for two towers."
)
@click.option("--dacta", metavar="P", help="The serial port of the control box that the targets hang on.")
@click.option("--target", type=click.Choice(Target, case_sensitive=False), help="In place of the roster's.")
@click.option(
    "--protocol", type=click.Choice(Protocol, case_sensitive=False), help="In place of the roster's."
)
@click.option("--mode", type=click.Choice(Mode, case_sensitive=False), help="In place of the roster's.")
@click.option("--http-port", type=click.IntRange(0, 65535), metavar="N", help="Where the page is served.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--lan", is_flag=True, help="Let phones on this network join as controllers.")
@click.option("--headless", is_flag=True, help="With --sim: an autopilot plays one match, as fast as it can.")
@click.option("--seed", type=int, metavar="N", help="Fixes all chance. With --headless it is 0 by default.")
@click.option(
    "--seconds", type=_Number(0, LONGEST_MATCH, min_open=True), metavar="N", help="The length of a match."
)
@click.option(
    "--loss", type=_Number(0, 1), metavar="P", help="With --sim: the share of packets lost each way."
)
@click.option("--json", "as_json", is_flag=True, help="With --headless: report as JSON.")
@trace_option
@xiangqi_options
def command(
    roster_path: Path | None,
    sim: bool,
    ports: tuple[str, ...],
    dacta: str | None,
    target: Target | None,
    protocol: Protocol | None,
    mode: Mode | None,
    http_port: int | None,
    no_browser: bool,
    lan: bool,
    headless: bool,
    seed: int | None,
    seconds: float | None,
    loss: float | None,
    as_json: bool,
    trace: bool,
    **board_options: Any,
) -> None:
    """Run the game. Without ROSTER: game.toml in this folder, or else the stock robots."""
    sim = _check_usage(sim, ports, dacta, headless, loss, as_json)
    roster = None if mode is Mode.XIANGQI else load_roster(find_roster(roster_path))
    if roster is None or (mode or roster.game.mode) is Mode.XIANGQI:
        for name, value in (("dacta", dacta), ("protocol", protocol), ("seconds", seconds)):
            if value is not None:
                raise click.UsageError(f"--{name} has no meaning in xiangqi.")
        board_options |= {"http_port": http_port, "no_browser": no_browser, "lan": lan, "trace": trace}
        board_options |= {"headless": headless, "seed": seed, "loss": loss, "as_json": as_json}
        play_xiangqi(
            roster.path if roster else roster_path, sim=sim, ports=ports, target=target, **board_options
        )
        return
    for name, value in board_options.items():
        if value is not None:
            raise click.UsageError(f"--{name} needs --mode xiangqi.")
    roster = roster.choose(target, fall_back=sim, protocol=protocol, mode=mode)
    roster = roster.lasting(seconds) if seconds else roster
    for note in roster.notes:
        click.echo(note, err=True)
    if seed is None:
        seed = 0 if headless else Random().randrange(10**6)
    if headless:
        _play_headless(_simulated_rig(roster, seed, loss, ports, trace), seconds, as_json)
        return

    from rcxhost.games.hammer.session import Session
    from rcxhost.live.terminal import show

    rig: Rig
    if sim:
        rig = _simulated_rig(roster, seed, loss, ports, trace)
        rig.timeline.speed = 1.0
    else:
        rig = _real_rig(roster, seed, ports, dacta, trace)
    with interrupt_on_signals(), Session(rig) as session, suppress(KeyboardInterrupt):
        show(session, http_port=http_port, open_browser=not no_browser, lan=lan)


def _check_usage(
    sim: bool, ports: Sequence[str], dacta: str | None, headless: bool, loss: float | None, as_json: bool
) -> bool:
    """Says whether the game is simulated: `--port sim` means that too."""
    if len(ports) > MOST_TOWERS:
        raise click.UsageError(f"--port can be given at most {MOST_TOWERS} times.")
    real_ports = [port for port in ports if not is_sim(port)]
    sim = sim or len(real_ports) < len(ports) or (not ports and is_sim(None))
    if sim and (real_ports or dacta):
        raise click.UsageError(
            "The simulator has a tower and a control box of its own; leave out their ports."
        )
    if len(set(real_ports)) < len(real_ports):
        raise click.UsageError("Each --port must name another tower.")
    if not sim and (headless or loss is not None):
        raise click.UsageError(f"{'--headless' if headless else '--loss'} needs --sim.")
    if as_json and not headless:
        raise click.UsageError("--json needs --headless.")
    return sim


def _simulated_rig(
    roster: Roster, seed: int, loss: float | None, ports: Sequence[str], trace: bool
) -> "SimulatedRig":
    from rcxhost.games.hammer.game import check_mode
    from rcxhost.games.hammer.sim import SimulatedRig
    from rcxhost.live.programs import build_robots

    check_mode(roster, roster.game.mode, has_box=True)
    artifacts = build_robots(roster)
    show_warnings(artifacts.values())
    sizes = (f"{a.name} ({a.target}, {a.usage[0].used} {a.usage[0].resource})" for a in artifacts.values())
    click.echo(f"Flashing virtual bricks: {', '.join(sizes)}", err=True)
    return SimulatedRig(roster, artifacts, seed=seed, loss=loss or 0.0, towers=len(ports) or 1, trace=trace)


def _real_rig(roster: Roster, seed: int, ports: Sequence[str], dacta: str | None, trace: bool) -> "Rig":
    from rcxhost.dacta.port import open_box
    from rcxhost.games.hammer.rig import Rig
    from rcxhost.games.hammer.runner import Runner

    with ExitStack() as opened:
        towers = [opened.enter_context(connect(port, trace)) for port in (*ports,) or (None,)]
        box = opened.enter_context(open_box(dacta, trace)) if dacta else None
        rig = Rig(Runner(roster, towers, box, Random(seed)))
        opened.pop_all()
    return rig


def _play_headless(rig: "SimulatedRig", seconds: float | None, as_json: bool) -> None:
    from rcxhost.games.hammer.sim import Referee
    from rcxhost.games.hammer.sim.headless import describe

    report = Referee(rig).play(seconds)
    for key, moment in (("unsynchronised", "before the start"), ("unreported", "at the end")):
        if report[key]:
            click.echo(f"warning: no answer {moment} from {', '.join(report[key])}", err=True)
    click.echo(json.dumps(report) if as_json else describe(report))
    if rig.program_faults:
        raise rig.program_faults[0]
