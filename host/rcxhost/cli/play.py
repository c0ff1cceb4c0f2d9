"""`rcxpy play`: a game, on bricks or in the simulator."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from rcxc.errors import UserError
from rcxc.options import Options
from rcxc.targets import Target
from rcxhost.cli.build_options import checked_option
from rcxhost.cli.link_options import PORT_HELP, connect, trace_option
from rcxhost.cli.requests import build_and_warn
from rcxhost.games.blame import blame
from rcxhost.games.interface import Game, Setup
from rcxhost.games.options import Number
from rcxhost.games.registry import all_games, games_by_mode, installed, load_roster
from rcxhost.link.towers.ports import is_sim
from rcxhost.roster import find_roster

MOST_TOWERS = 2


class Mode(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """The mode of a game that failed to load is not known, but it most likely has the game's name."""
        failures, name = installed().failures, str(value).lower()
        if failures and name not in self.choices:
            raise failures.get(name) or next(iter(failures.values()))
        return super().convert(value, param, ctx)


@click.command()
@click.argument("roster_path", metavar="[ROSTER]", required=False, type=click.Path(path_type=Path))
@click.option("--sim", is_flag=True, help="Play on virtual bricks, in a simulated arena.")
@click.option(
    "--port", "ports", metavar="P", multiple=True, help=f"{PORT_HELP} Give it twice for two towers."
)
@click.option("--target", type=click.Choice(Target, case_sensitive=False), help="In place of the roster's.")
@checked_option
@click.option("--mode", type=Mode(games_by_mode(), case_sensitive=False), help="In place of the roster's.")
@click.option("--http-port", type=click.IntRange(0, 65535), metavar="N", help="Where the page is served.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--lan", is_flag=True, help="Let phones on this network join as controllers.")
@click.option("--headless", is_flag=True, help="With --sim: an autopilot plays one match, as fast as it can.")
@click.option("--seed", type=int, metavar="N", help="Fixes all chance. With --headless it is 0 by default.")
@click.option(
    "--loss", type=Number(0, 1), metavar="P", help="With --sim: the share of packets lost each way."
)
@click.option("--json", "as_json", is_flag=True, help="With --headless: report as JSON.")
@trace_option
def command(
    roster_path: Path | None,
    sim: bool,
    ports: tuple[str, ...],
    target: Target | None,
    checked: bool,
    mode: str | None,
    http_port: int | None,
    no_browser: bool,
    lan: bool,
    headless: bool,
    seed: int | None,
    loss: float | None,
    as_json: bool,
    trace: bool,
    **game_options: Any,
) -> None:
    """Run the game. Without ROSTER: game.toml in this folder, or else the stock robots."""
    setup = Setup(
        is_simulated=_check_usage(sim, ports, headless, loss, as_json),
        is_headless=headless,
        ports=ports,
        seed=seed,
        loss=loss or 0.0,
        trace=trace,
        as_json=as_json,
        http_port=http_port,
        open_browser=not no_browser,
        lan=lan,
        connect=partial(connect, trace=trace),
        build=build_and_warn,
    )
    games = games_by_mode()
    if game_options.get("world") is not None and not setup.is_simulated:
        raise click.UsageError("--world needs --sim.")
    roster = load_roster(find_roster(roster_path, games[mode].stock_roster if mode else None), mode)
    game = games[roster.game.mode]
    options = _own_options(game, roster.game.mode, game_options)
    settings = {key: options[key] for key, _ in roster.game if options.get(key) is not None}
    roster = roster.with_settings(**settings).choose(
        target, fall_back=setup.is_simulated, options=Options(checked=checked)
    )
    if setup.is_simulated:
        roster = replace(roster, calibration={})  # The simulator's floor is not the one that was measured.
    for note in (*roster.notes, *(f"warning: {each.message}" for each in installed().failures.values())):
        setup.tell(note)
    try:
        game.play(roster, setup, **options)
    except (UserError, click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
        raise
    except Exception as error:
        if game not in installed().plug_ins:
            raise
        raise blame(installed().plug_ins[game], "in play", error) from None


command.params += dict.fromkeys(option for game in all_games() for option in game.options)


def _own_options(game: Game, mode: str, values: dict[str, Any]) -> dict[str, Any]:
    """Refuses an option that belongs to another game."""
    for other in all_games():
        for option in other.options:
            if option not in game.options and values[str(option.name)] is not None:
                modes = other.roster.modes
                reason = f"needs --mode {modes[0]}" if len(modes) == 1 else f"has no meaning in {mode}"
                raise click.UsageError(f"{option.opts[0]} {reason}.")
    return {str(option.name): values[str(option.name)] for option in game.options}


def _check_usage(sim: bool, ports: Sequence[str], headless: bool, loss: float | None, as_json: bool) -> bool:
    """Says whether the game is simulated: `--port sim` means that too."""
    if len(ports) > MOST_TOWERS:
        raise click.UsageError(f"--port can be given at most {MOST_TOWERS} times.")
    real_ports = [port for port in ports if not is_sim(port)]
    sim = sim or len(real_ports) < len(ports) or (not ports and is_sim(None))
    if sim and real_ports:
        raise click.UsageError("The simulator has towers of its own; leave out their ports.")
    if len(set(real_ports)) < len(real_ports):
        raise click.UsageError("Each --port must name another tower.")
    if not sim and (headless or loss is not None):
        raise click.UsageError(f"{'--headless' if headless else '--loss'} needs --sim.")
    if as_json and not headless:
        raise click.UsageError("--json needs --headless.")
    return sim
