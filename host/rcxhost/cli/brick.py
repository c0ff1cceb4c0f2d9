"""`rcxpy brick`: a virtual serial tower with a brick in front of it, for any tool."""

import contextlib
import os
import queue
import signal
import sys
import threading

import click

from rcxhost.sim import Air, Brick, Firmware, Timeline, VirtualTower
from rcxhost.sim.happenings import Ended, Faulted, Happening, Notice, Printed, Started
from rcxhost.sim.serve import HAS_PTYS, Server

MOST_LINES_WAITING = 10_000
CLOSING_SECONDS = 1.0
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
            case Printed(value=value):
                self.say(f"print: {value}")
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


def _has_keyboard() -> bool:
    """A job in the background would be stopped if it read the terminal."""
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    try:
        return sys.platform == "win32" or os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return False


class Attendant:
    """Presses the buttons that no packet can."""

    def __init__(self, timeline: Timeline, brick: Brick, log: Log) -> None:
        self._log = log
        self._timeline = timeline
        self._brick = brick
        self._has_crashed = False
        brick.watch(self._notice_crash)
        timeline.every(OFF_SECONDS, self._revive)

    def obey_keyboard(self) -> None:
        with contextlib.suppress(OSError):
            while os.read(sys.stdin.fileno(), 256):
                self._timeline.post(self._run_or_stop)

    def _run_or_stop(self) -> None:
        if self._brick.is_running and self._brick.firmware is Firmware.LEJOS:
            self._brick.switch_off()
            self._brick.switch_on()
        else:
            self._brick.press_run()

    def _notice_crash(self, happening: Happening) -> None:
        if isinstance(happening, Faulted | Started):
            self._has_crashed = isinstance(happening, Faulted) and self._brick.firmware is Firmware.LEJOS

    def _revive(self) -> None:
        if self._has_crashed:
            self._has_crashed = False
            self._brick.switch_off()
        if not self._brick.is_on:
            self._brick.switch_on()
            self._log.say("switched on again")


@click.command()
@click.option(
    "--firmware",
    type=click.Choice([firmware.value for firmware in Firmware], case_sensitive=False),
    default=Firmware.LEGO.value,
    show_default=True,
    help="What the brick starts with.",
)
@click.option(
    "--tcp",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Listen on this loopback port, or with 0 on any, in place of a pseudo-terminal.",
)
@click.option("--air-time", is_flag=True, help="Let packets take as long as they do at 2400 baud.")
def command(firmware: str, tcp: int | None, air_time: bool) -> None:
    """Offer a virtual tower and brick to any tool. The first line printed is its port."""
    timeline = Timeline(speed=1.0)
    air = Air(timeline, instant=not air_time)
    tower = VirtualTower(air, sleep_after=None, any_speed=True)
    brick = Brick(air, firmware=firmware)
    log = Log()
    brick.watch(log.report)
    attendant = Attendant(timeline, brick, log)
    with Server(timeline) as server:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: server.stop())
        click.echo(server.add_pty(tower) if tcp is None and HAS_PTYS else server.add_tcp(tower, tcp or 0))
        log.say(f"a virtual brick with {brick.release} is listening; Ctrl-C ends it")
        if _has_keyboard():
            log.say("press Enter to run or stop its program")
            threading.Thread(target=attendant.obey_keyboard, daemon=True).start()
        server.run()
    log.say(f"{air.packets} packets, {air.bytes_sent} bytes, {air.air_time:.1f} s on air")
    log.close()
