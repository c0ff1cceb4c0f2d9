"""`rcxpy run`: one program on one virtual brick."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from rcxc.artifact import Artifact
from rcxc.options import Options, Tracing
from rcxc.targets import Target
from rcxhost.cli.build_options import (
    checked_option,
    define_option,
    disable_pass_option,
    optimise_option,
    target_option,
)
from rcxhost.cli.requests import show_warnings
from rcxhost.cli.sensor_options import Reading, parse_seconds, sensor_option
from rcxhost.platforms import PLATFORMS, SELF_CONTAINED
from rcxhost.programs import MACHINE_CODE_SUFFIX, open_firmware, open_runnable
from rcxhost.sim import Air, Brick, Timeline
from rcxhost.sim.brick.happenings import Happening, Notice, Printed, Wrote
from rcxhost.sim.launch import launch
from rcxhost.sim.narration import narrate
from rcxhost.sim.profile import Profile


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@target_option
@define_option
@checked_option
@optimise_option
@disable_pass_option
@click.option(
    "--seconds",
    type=parse_seconds,
    default=60,
    metavar="N",
    help="Stop after N seconds of the brick's time.  [default: 60]",
)
@sensor_option
@click.option(
    "--world", metavar="W", help="Give it a body in a world: a file, or field, line, sumo, maze or lamp."
)
@click.option(
    "--firmware",
    "firmware_file",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Execute this firmware on the emulated processor, in place of the fast model.",
)
@click.option("--json", "as_json", is_flag=True, help="Give the values, bytecodes and seconds as JSON.")
@click.option("--events", is_flag=True, help="Also show what the motors, speaker, display and infrared do.")
@click.option(
    "--profile", is_flag=True, help="Also show each line's share of the time, and each loop's rate."
)
@click.option(
    "--watch", is_flag=True, help="Show it in its world on a page, and restart it when it is saved."
)
@click.option(
    "--http-port", type=click.IntRange(0, 65535), metavar="N", help="With --watch: the page's port."
)
@click.option("--no-browser", is_flag=True, help="With --watch: do not open the page.")
def command(
    file: Path,
    target: Target | None,
    defines: dict[str, str],
    checked: bool,
    optimise: bool,
    disabled_passes: frozenset[str],
    seconds: float,
    readings: tuple[Reading, ...],
    world: str | None,
    firmware_file: Path | None,
    as_json: bool,
    events: bool,
    profile: bool,
    watch: bool,
    http_port: int | None,
    no_browser: bool,
) -> None:
    """Run a program or an image on a virtual brick, and show what it prints."""
    options = Options(
        optimise, disabled_passes, checked=checked, tracing=Tracing.LINES if profile else Tracing.NONE
    )
    if watch:
        has_limit = click.get_current_context().get_parameter_source("seconds") is not ParameterSource.DEFAULT
        if has_limit or readings or as_json or events or profile:
            raise click.UsageError(
                "--watch runs until Ctrl-C: no --seconds, --sensor, --json, --events or --profile."
            )
        if firmware_file or file.suffix.lower() == MACHINE_CODE_SUFFIX:
            raise click.UsageError("--watch runs on the fast models: no --firmware or .srec image.")
        from rcxhost.cli.watch import watch_program

        watch_program(file, target, defines, options, world, http_port, open_browser=not no_browser)
        return
    if http_port is not None or no_browser:
        raise click.UsageError(f"{'--no-browser' if no_browser else '--http-port'} needs --watch.")
    firmware = open_firmware(firmware_file) if firmware_file else None
    program = open_runnable(file, target, defines, options, firmware)
    if isinstance(program, Artifact):
        show_warnings([program])
    printed: list[int | float] = []
    output: list[str] = []

    def report(happening: Happening) -> None:
        if isinstance(happening, Printed):
            printed.append(happening.value)
        elif isinstance(happening, Wrote):
            (output.append if as_json else click.echo)(happening.line)
        elif isinstance(happening, Notice) and happening.is_warning:
            click.echo(f"warning: {happening.text}", err=True)
        elif events and (words := narrate(happening)):
            click.echo(f"{happening.time:9.3f} s  {words}", err=True)

    timeline = Timeline()
    air = Air(timeline)
    brick = Brick(air)
    brick.watch(report)
    profiler = Profile()
    if profile:
        brick.watch(profiler.watch)
    hold: list[Callable[[int], None]] = [sensor.set for sensor in brick.sensors]
    outing = None
    if world is not None:
        from rcxhost.sim.outing import Outing  # Physics is slow to import.
        from rcxhost.sim.world import open_world

        outing = Outing(air, open_world(world), brick, program)
        hold = [port.hold for port in outing.body.ports]
        if as_json:
            outing.body.record_path()
    for time, port, raw in readings:
        timeline.call_at(time, partial(hold[port], raw))
    timeline.sleep(0)
    launch(brick, program, firmware, str(file))
    is_machine_code = not isinstance(program, Artifact) or PLATFORMS[program.target].is_firmware
    states = brick.count_states() if as_json and is_machine_code else None
    timeline.run_until(seconds, lambda: brick.fault or not brick.is_running)
    brick.end_line()
    timeline.sleep(0)
    if as_json:
        figures = {"bytecodes": brick.bytecodes, "seconds": round(float(timeline.now()), 6)}
        figures |= {"states": states()} if states else {}
        path = {"path": outing.body.path} if outing else {}
        built_for = program.target.value if isinstance(program, Artifact) else SELF_CONTAINED.target.value
        click.echo(json.dumps({"target": built_for, "printed": printed, "output": output, **figures} | path))
    elif outing:
        x, y, degrees = outing.body.pose.in_degrees()
        where = f"at x = {x:.2f} m, y = {y:.2f} m, facing {round(degrees) % 360} degrees"
        click.echo(f"After {timeline.now():.1f} s the robot is {where}.", err=True)
    if profile and isinstance(program, Artifact) and (catalogue := program.source_map.catalogue):
        click.echo("Profile, from a slower build that logs its lines. The logging is not counted.", err=True)
        click.echo("\n".join(profiler.report(timeline.now(), catalogue.sources)), err=True)
    if fault := brick.fault or (outing and outing.fault):
        raise fault
