"""The conversation with a box: bytes and times in, bytes and events out. It has no port and no clock."""

import math
from collections import deque
from enum import Enum, StrEnum
from typing import NamedTuple

from rcxhost.dacta import commands
from rcxhost.dacta.commands import ANSWER, FULL_POWER, KNOCK, KNOCK_TEXT, PORTS
from rcxhost.dacta.frames import IDLE, POWERED_INPUTS, Frame, FrameReader

ANSWER_SECONDS = 1.0
KEEP_ALIVE_SECONDS = 0.5  # The box hangs up after 2 s.
GAP_SECONDS = 0.25  # After such a gap in the frames, commands may have been lost as well.
LOST_SECONDS = 1.0
MAX_EVENTS = 10_000


class Change(StrEnum):
    PRESSED = "pressed"
    RELEASED = "released"
    STOP_ENGAGED = "stop button engaged"
    STOP_RELEASED = "stop button released"
    CONNECTED = "connected"
    LOST = "connection lost"


class Event(NamedTuple):
    time: float
    change: Change
    input: int = 0  # 1 to 8, for a press or a release.

    def __str__(self) -> str:
        return f"input {self.input} {self.change}" if self.input else str(self.change)


class Output(NamedTuple):
    on: bool = False
    power: int = FULL_POWER
    leftward: bool = False


class Unanswered(Enum):
    """What came back instead of the handshake's answer."""

    SILENCE = "silence"
    ECHO = "echo"
    NOISE = "noise"


class Session:
    def __init__(self) -> None:
        self.connected = False
        self.unanswered: Unanswered | None = None
        self.frame = IDLE
        self.rotations = dict.fromkeys(POWERED_INPUTS, 0)
        self.outputs = dict.fromkeys(PORTS, Output())  # What the caller wants.
        self.events: deque[Event] = deque(maxlen=MAX_EVENTS)
        self._sent: dict[int, Output] = {}  # What the box is believed to have; missing where unknown.
        self._reader = FrameReader()
        self._heard = b""
        self._spoke_at = self._frame_at = -math.inf

    def set_output(self, port: int, output: Output) -> None:
        commands.set_power([port], output.power)  # Refuses a bad port or level now, in the caller's thread.
        self.outputs[port] = output

    def receive(self, data: bytes, now: float) -> None:
        if not self.connected:
            # Some boxes send a copyright text first, and one that was left connected sends frames.
            heard, answer, data = (self._heard + data).partition(ANSWER)
            self._heard = heard[-4 * len(KNOCK) :]
            if not answer:
                return
            self.connected, self.unanswered, self._frame_at = True, None, now
            self._reader = FrameReader(self.frame)
            self.events.append(Event(now, Change.CONNECTED))
        skipped = self._reader.skipped
        for frame in self._reader.feed(data):
            self._frame_at = now
            self._take(frame, now)
        if self._reader.skipped != skipped:
            self._sent.clear()

    def to_send(self, now: float) -> bytes:
        """What must go to the box now. Always whole commands, so that nothing can split one."""
        if self.connected and now - self._frame_at > LOST_SECONDS:
            self.hang_up(now)
        data = self._commands(now) if self.connected else self._knock(now)
        if data:
            self._spoke_at = now
        return data

    def hang_up(self, now: float) -> None:
        """Start again with the handshake. Inputs keep their state, so a held one is not counted twice."""
        if self.connected:
            self.events.append(Event(now, Change.LOST))
        self.connected, self._heard, self._spoke_at = False, b"", -math.inf
        self._sent.clear()

    def farewell(self) -> bytes:
        return commands.switch_off(PORTS) + commands.DISCONNECT if self.connected else b""

    def _knock(self, now: float) -> bytes:
        if now - self._spoke_at < ANSWER_SECONDS:
            return b""
        if math.isfinite(self._spoke_at):
            self.unanswered = _classify(self._heard)
        self._heard = b""
        return KNOCK

    def _commands(self, now: float) -> bytes:
        if now - self._frame_at > GAP_SECONDS:
            self._sent.clear()
            data = b""
        else:
            data = self._changes()
        return data or (commands.KEEP_ALIVE if now - self._spoke_at >= KEEP_ALIVE_SECONDS else b"")

    def _changes(self) -> bytes:
        wanted = self.outputs
        if self.frame.stopped:
            wanted = {port: output._replace(on=False) for port, output in wanted.items()}
        if wanted == self._sent:
            return b""
        changed = {port: output for port, output in wanted.items() if output != self._sent.get(port)}
        data = b""
        if off := [port for port, output in changed.items() if not output.on]:
            data += commands.switch_off(off)
        # Direction, power, then on: setting the power is said to switch an output off.
        for port, output in changed.items():
            if output.on:
                data += commands.set_direction(port, output.leftward) + commands.set_power(
                    [port], output.power
                )
        if on := [port for port, output in changed.items() if output.on]:
            data += commands.switch_on(on)
        self._sent = dict(wanted)
        return data

    def _take(self, frame: Frame, now: float) -> None:
        for port in POWERED_INPUTS:
            self.rotations[port] += frame.inputs[port - 1].steps
        if frame is self.frame:
            return
        if frame.stopped != self.frame.stopped:
            self.events.append(Event(now, Change.STOP_ENGAGED if frame.stopped else Change.STOP_RELEASED))
            self._sent.clear()
        for port, before, after in zip(PORTS, self.frame.inputs, frame.inputs, strict=True):
            if before.pressed != after.pressed:
                self.events.append(Event(now, Change.PRESSED if after.pressed else Change.RELEASED, port))
        self.frame = frame


def _classify(heard: bytes) -> Unanswered:
    if not heard:
        return Unanswered.SILENCE
    # Infrared is too slow for 9600 baud, so a tower's echo may be right in nothing but its length.
    if KNOCK_TEXT in heard or abs(len(heard) - len(KNOCK)) <= len(KNOCK) // 4:
        return Unanswered.ECHO
    return Unanswered.NOISE
