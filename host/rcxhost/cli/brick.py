"""`rcxpy brick`: a virtual serial tower with a brick in front of it, for any tool."""

import contextlib
import errno
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from rcxhost.cli.console import has_terminal
from rcxhost.cli.sensor_options import Reading, sensor_option
from rcxhost.link.firmware_image import UNKNOWN, FirmwareImage
from rcxhost.platforms import DEFAULT, PUBLISHED, Firmware
from rcxhost.programs import open_firmware
from rcxhost.signals import call_on_signals
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.brick.devices.inputs import HIGHEST_RAW
from rcxhost.sim.brick.happenings import Ended, Faulted, Happening, Notice, Started, Wrote
from rcxhost.sim.launch import boot
from rcxhost.sim.serve import HAS_PTYS, Server
from rcxhost.sim.timeline import Appointment

MOST_LINES_WAITING = 10_000
CLOSING_SECONDS = 1.0
BACKGROUND_SECONDS = 0.25  # Between tries to read a terminal that another job has.
OFF_SECONDS = 1.0  # Nobody can reach the On-Off button, so a brick that is off comes back by itself.


class Log:
    """Standard error, written by a thread of its own, so that the brick goes on when nobody reads it."""

    def __init__(self) -> None:
        self._lines: queue.Queue[str | None] = queue.Queue()
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def say(self, text: object) -> None:
        if self._lines.qsize() < MOST_LINES_WAITING:
            self._lines.put(f"{text}\n")

    def report(self, happening: Happening) -> None:
        match happening:
            case Wrote(line=line):
                self.say(f"print: {line}")
            case Started():
                self.say("the program has started")
            case Ended():
                self.say("the program has ended")
            case Faulted(error=error):
                self.say(error)
            case Notice(text=text, is_warning=is_warning):
                self.say(f"warning: {text}" if is_warning else text)

    def close(self) -> None:
        self._lines.put(None)
        self._writer.join(CLOSING_SECONDS)

    def _write(self) -> None:
        # Below Python's buffer, whose lock a thread that is still waiting would hold at exit.
        with contextlib.suppress(OSError):
            for line in iter(self._lines.get, None):
                os.write(sys.stderr.fileno(), line.encode("ascii", "backslashreplace"))


def _obey_enter(server: Server, press: Callable[[], None]) -> None:
    """Press once for each line of standard input, be that a terminal, a pipe or a file."""
    while True:
        try:
            if not (data := os.read(sys.stdin.fileno(), 256)):
                return
            for _ in range(data.count(b"\n")):
                server.call(press)
        except OSError as error:
            if error.errno not in (errno.EIO, errno.EAGAIN):
                return
            time.sleep(BACKGROUND_SECONDS)


class SensorScript:
    """Plays the readings again from each start of a program. Those for time 0 also hold before the first."""

    def __init__(self, timeline: Timeline, brick: Brick, readings: Sequence[Reading]) -> None:
        self._timeline = timeline
        self._sensors = brick.sensors
        self._first = {reading.port: HIGHEST_RAW for reading in readings}
        self._first |= {reading.port: reading.raw for reading in readings if not reading.time}
        self._later = [reading for reading in readings if reading.time]
        self._pending: list[Appointment] = []
        self._rewind()
        brick.watch(self._notice_start)

    def _rewind(self) -> None:
        for appointment in self._pending:
            appointment.cancel()
        for port, raw in self._first.items():
            self._sensors[port].set(raw)

    def _notice_start(self, happening: Happening) -> None:
        if isinstance(happening, Started):
            self._rewind()
            self._pending = [
                self._timeline.call_later(seconds, partial(self._sensors[port].set, raw))
                for seconds, port, raw in self._later
            ]


class Attendant:
    """Presses the buttons that no packet can."""

    def __init__(self, timeline: Timeline, brick: Brick, log: Log) -> None:
        self._log = log
        self._brick = brick
        self._has_crashed = False
        brick.watch(self._notice_crash)
        timeline.every(OFF_SECONDS, self._revive)

    def run_or_stop(self) -> None:
        if self._brick.is_running and self._needs_on_off:
            self._brick.switch_off()
            self._brick.switch_on()
        else:
            self._brick.press_run()

    @property
    def _needs_on_off(self) -> bool:
        firmware = self._brick.firmware
        return firmware in PUBLISHED and not firmware.platform.is_interruptible

    def _notice_crash(self, happening: Happening) -> None:
        if isinstance(happening, Faulted | Started):
            self._has_crashed = isinstance(happening, Faulted) and (
                self._needs_on_off or not self._brick.release
            )

    def _revive(self) -> None:
        if self._has_crashed:
            self._has_crashed = False
            self._brick.switch_off()
        if not self._brick.is_on:
            self._brick.switch_on()
            self._log.say("switched on again")


MODELS = (*PUBLISHED, Firmware.NONE)


def _parse_firmware(text: str) -> Firmware | FirmwareImage:
    if text.lower() in MODELS:
        return Firmware(text.lower())
    if text.isalnum() and not Path(text).exists():
        raise click.BadParameter(f"'{text}' is not one of {', '.join(MODELS)}, nor a firmware file")
    return open_firmware(Path(text))


@click.command()
@click.option(
    "--firmware",
    type=_parse_firmware,
    metavar="|".join([*MODELS, "FILE"]),
    default=DEFAULT.firmware.value,
    show_default=True,
    help="What the brick starts with: a fast model, or a file that the emulated processor executes.",
)
@click.option(
    "--tcp",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Listen on this loopback port, or with 0 on any, in place of a pseudo-terminal.",
)
@click.option("--air-time", is_flag=True, help="Let packets take as long as they do at 2400 baud.")
@sensor_option
def command(
    firmware: Firmware | FirmwareImage, tcp: int | None, air_time: bool, readings: tuple[Reading, ...]
) -> None:
    """Offer a virtual tower and brick to any tool. The first line printed is its port.

    Each line of standard input runs or stops the program. The times of --sensor count from its start.
    """
    timeline = Timeline(speed=1.0)
    air = Air(timeline, instant=not air_time)
    tower = VirtualTower(air, sleep_after=None, any_speed=True)
    brick = Brick(air, firmware=firmware if isinstance(firmware, Firmware) else Firmware.NONE)
    brick.models_stub = False
    log = Log()
    brick.watch(log.report)
    attendant = Attendant(timeline, brick, log)
    SensorScript(timeline, brick, readings)
    if isinstance(firmware, FirmwareImage):
        boot(brick, firmware)
    if sys.platform != "win32":
        # A job in the background would be stopped if it read the terminal. This makes the read fail instead.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    with Server(timeline) as server:
        call_on_signals(server.stop)
        click.echo(server.add_pty(tower) if tcp is None and HAS_PTYS else server.add_tcp(tower, tcp or 0))
        log.say(f"a virtual brick with {brick.release or UNKNOWN} is listening; Ctrl-C ends it")
        if has_terminal():
            log.say("press Enter to run or stop its program")
        if sys.stdin is not None:
            threading.Thread(target=_obey_enter, args=(server, attendant.run_or_stop), daemon=True).start()
        server.run()
    log.say(f"{air.packets} packets, {air.bytes_sent} bytes, {air.air_time:.1f} s on air")
    log.close()
