"""`rcxpy flash`."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import click

from rcxc import build
from rcxc.diagnostics import CompileError
from rcxc.errors import MissingToolError, UserError
from rcxc.formats.limits import PROGRAMS
from rcxc.options import Options as BuildOptions
from rcxc.targets import Target
from rcxhost.cli.build_options import checked_option, define_option, target_option
from rcxhost.cli.console import Console, ask, has_terminal
from rcxhost.cli.link_options import (
    connect,
    connect_or_simulate,
    fast_option,
    port_option,
    trace_option,
    yes_option,
)
from rcxhost.cli.requests import build_and_warn, is_roster, roster_requests, show_warnings
from rcxhost.flash import Flasher, Options, Program, load_firmware
from rcxhost.flash.remembered import remembered_kinds
from rcxhost.flash.rosters import Checklist, flash_roster
from rcxhost.flash.settings import flashed_robots
from rcxhost.link.towers import Tower
from rcxhost.link.towers.ports import is_sim
from rcxhost.platforms import DEFAULT, PLATFORMS, SELF_CONTAINED, Firmware
from rcxhost.programs import is_image, open_program
from rcxhost.wire import WallClock

FIRMWARE_SUFFIXES = (".lgo", ".srec", ".s19", ".zip")


@dataclass(frozen=True)
class _Job:
    port: str | None
    target: Target | None
    defines: dict[str, str]
    build_options: BuildOptions
    options: Options
    yes: bool
    trace: bool

    def console(self, tower: Tower) -> Console:
        return Console(tower.clock, yes=self.yes, plain=self.trace)


@click.command("flash")
@click.argument("file", required=False, type=click.Path(path_type=Path, readable=False))
@port_option
@target_option
@define_option
@checked_option
@click.option("--robot", "robots", metavar="NAME", multiple=True, help="Flash only this robot of the roster.")
@click.option("--resume", is_flag=True, help="Skip the robots that an unfinished run has flashed.")
@click.option(
    "--slot",
    type=click.IntRange(1, PROGRAMS),
    default=1,
    help="The program slot on LEGO's firmware; 1 by default.",
)
@click.option("--clear", is_flag=True, help="First delete all five programs and the datalog.")
@click.option(
    "--firmware",
    metavar="F",
    type=click.Path(path_type=Path, readable=False),
    help="The file to install on a brick that needs firmware. By default the one used last.",
)
@fast_option
@yes_option
@trace_option
def command(
    file: Path | None,
    port: str | None,
    target: Target | None,
    defines: dict[str, str],
    checked: bool,
    robots: tuple[str, ...],
    resume: bool,
    slot: int,
    clear: bool,
    firmware: Path | None,
    fast: bool,
    yes: bool,
    trace: bool,
) -> None:
    """Build a program or a roster, and put it on bricks.

    FILE is a program (.py, .kodu), an image (.rcx, .bin, .srec) or a roster (.toml); by default game.toml
    here, or else the stock roster. Without --target, a lone program is built for the brick's own firmware.
    """
    if fast and not (firmware or remembered_kinds() or (target and PLATFORMS[target].is_firmware)):
        raise click.UsageError("--fast is for sending firmware, and no file is known; give --firmware FILE")
    given = load_firmware(firmware) if firmware else None
    options = Options(
        slot, given, fast, clear, is_rehearsal=is_sim(port), is_attended=has_terminal() and not yes
    )
    job = _Job(port, target, defines, BuildOptions(checked=checked), options, yes, trace)
    if file is None or is_roster(file):
        _flash_roster(job, file, robots, resume)
    elif robots or resume:
        raise click.UsageError(f"--robot and --resume need a roster, and {file} is not one")
    elif file.suffix.lower() in FIRMWARE_SUFFIXES and not is_image(file):
        raise UserError(f"{file} is not a program", f"install firmware with 'rcxpy firmware {file}'")
    elif is_image(file) or target is not None:
        artifact = open_program(file, target, defines, job.build_options)
        show_warnings([artifact])
        program = Program.from_artifact(replace(artifact, name=file.name) if is_image(file) else artifact)
        program.check(options)
        _flash_one(job, program.needs, lambda flasher: flasher.flash(program))
    else:
        _flash_to_suit(job, file)


def _build(requests: Sequence[build.Request]) -> list[Program]:
    return [Program.from_artifact(artifact) for artifact in build_and_warn(requests)]


def _flash_one(job: _Job, simulated: Firmware, flash: Callable[[Flasher], str]) -> None:
    with (
        connect_or_simulate(job.port, job.trace, simulated, ask=not job.yes) as tower,
        job.console(tower) as console,
        Flasher(tower, console, job.options) as flasher,
    ):
        click.echo(flash(flasher))


def _flash_to_suit(job: _Job, file: Path) -> None:
    @cache
    def program_for(firmware: Firmware) -> Program:
        target = firmware.platform.target
        click.echo(f"building {file} for the {target} target", err=True)
        try:
            return _build([build.Request(file, target, job.defines, options=job.build_options)])[0]
        except CompileError as error:
            if target is SELF_CONTAINED.target:
                raise
            command = shlex.join(["rcxpy", "flash", str(file), "--target", SELF_CONTAINED.target])
            way = f"'{command}' takes it, in place of {firmware.label}"
            build.check(file, SELF_CONTAINED.target, job.defines, job.build_options)
            *others, last = error.diagnostics
            raise CompileError(*others, replace(last, hint=f"{last.hint}\n{way}")) from None

    build.check(file, defines=job.defines)  # Most faults show without a brick.
    _flash_one(job, DEFAULT.firmware, lambda flasher: flasher.flash_to_suit(program_for))


def _flash_roster(job: _Job, file: Path | None, only: Sequence[str], resume: bool) -> None:
    from rcxhost.games.registry import load_roster
    from rcxhost.roster import find_roster

    path, simulated = find_roster(file), job.options.is_rehearsal
    roster = load_roster(path).choose(job.target, fall_back=simulated, options=job.build_options)
    for note in roster.notes:
        click.echo(note, err=True)
    requests = {request.name: request for request in roster_requests(roster, job.defines, only)}

    def stand_ins(names: Iterable[str | None]) -> list[Program]:
        return _build([replace(requests[name], target=SELF_CONTAINED.target) for name in names])

    try:
        programs = _build(list(requests.values()))
    except MissingToolError as error:
        question = (
            f"{error.message}. Build for the {SELF_CONTAINED.target} target, for bricks with no firmware?"
        )
        if job.target or job.options.firmware or not Console(WallClock(), yes=job.yes).confirm(question):
            raise
        programs, job = stand_ins(requests), replace(job, options=replace(job.options, keeps_firmware=error))
    for program in programs:
        program.check(job.options)
    is_alone = len(programs) == 1

    if simulated:
        from rcxhost.sim.desk import VirtualDesk

        desk = VirtualDesk(job.trace)
        tower = desk.tower
    else:
        tower = connect(job.port, job.trace, ask=not job.yes)

    def present(program: Program) -> None:
        if simulated:
            desk.present(program.needs)
        else:
            _ask_for_robot(program, is_alone)

    with tower, job.console(tower) as console:
        names = [robot.name for robot in roster.robots]
        checklist = Checklist(flashed_robots(path), names, job.options, console)
        done = [program for program in programs if checklist.is_done(program)]
        if done and (resume or (not only and not simulated and _agrees_to_skip(done, console, job.yes))):
            console.note(f"skipping what is already flashed: {_names(done)}")
            programs = [program for program in programs if program not in done]
        elif resume:
            console.note("--resume finds no robot that an unfinished run has given its present program")
        presenter = None if job.yes and not simulated else present
        stand_in = None if job.target else lambda program: stand_ins([program.name])[0]
        for program, outcome in flash_roster(
            tower, programs, presenter, checklist, console, job.options, stand_in
        ):
            click.echo(f"{program.name}: {outcome}")


def _agrees_to_skip(done: Sequence[Program], console: Console, yes: bool) -> bool:
    fact = f"an unfinished run has flashed {_names(done)}"
    if has_terminal() and not yes:
        return console.confirm(f"It seems that {fact}. Skip what is done?")
    console.note(f"{fact}; --resume would skip what is done")
    return False


def _ask_for_robot(program: Program, is_alone: bool) -> None:
    if is_alone and not has_terminal():
        return
    request = (
        f"Switch {program.name} on and all other bricks off, since every brick in view takes the download."
    )
    if ask(f"{request} Then press Enter.") is None:
        if has_terminal():
            raise KeyboardInterrupt  # Ctrl-D means the same.
        raise UserError(
            "nobody answered, as there is no terminal",
            "run this in a terminal, flash one robot at a time with --robot NAME, or give --yes",
        )


def _names(programs: Sequence[Program]) -> str:
    return ", ".join(program.name for program in programs)
