"""A control box on a wire: polled by its caller, or by a thread of its own."""

import math
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Self

from rcxc.errors import UserError
from rcxhost.dacta.commands import BYTE_SECONDS, FULL_POWER, PORTS, index
from rcxhost.dacta.frames import Reading
from rcxhost.dacta.session import Event, Output, Session, Unanswered
from rcxhost.wire import Clock, WallClock, Wire

REOPEN_SECONDS = 0.5
POLL_SECONDS = 0.02
KNOCKS_SECONDS = 2.5  # Time for a second knock: a box that was left in mid-command misses the first.

DIAGNOSES = {
    Unanswered.SILENCE: (
        "no DACTA box answers on {}",
        "check that the box's power supply is plugged in, and that the cable is a null-modem (crossed) one",
    ),
    Unanswered.ECHO: (
        "{} echoes what is sent, so an infrared tower seems to be there, not a DACTA box",
        "name the port that the box is on",
    ),
    Unanswered.NOISE: (
        "something answers on {}, but not as a DACTA box does",
        "check the port's name and the null-modem cable, then unplug the box's power supply for a moment",
    ),
}


class ControlBox:
    """Call `poll` at least once a second. It connects, reconnects and restores the outputs by itself.

    Inputs and outputs are numbered 1 to 8. `open_wire` is called again whenever the wire has failed.
    """

    def __init__(self, open_wire: Callable[[], Wire], clock: Clock, name: str = "the port") -> None:
        self.name = name
        self._open_wire = open_wire
        self._clock = clock
        self._session = Session()
        self._lock = threading.Lock()
        self._wire: Wire | None = None
        self._wire_error: UserError | None = None
        self._reopen_at = -math.inf

    @property
    def connected(self) -> bool:
        return self._session.connected

    @property
    def stopped(self) -> bool:
        """The red button is engaged: outputs stay off until it is released."""
        return self._session.frame.stopped

    @property
    def problem(self) -> UserError | None:
        """Why there is no connection, once that is known."""
        unanswered = self._session.unanswered
        if self._wire_error is not None or unanswered is None:
            return self._wire_error
        message, hint = DIAGNOSES[unanswered]
        return UserError(message.format(self.name), hint)

    def reading(self, port: int) -> Reading:
        return self._session.frame.inputs[index(port)]

    def rotation(self, port: int) -> int:
        """Steps that a rotation sensor on input 5 to 8 has turned clockwise, 16 to a turn."""
        if port not in self._session.rotations:
            raise ValueError(f"a rotation sensor needs one of the powered inputs 5 to 8, not {port}")
        return self._session.rotations[port]

    def take_events(self) -> list[Event]:
        """All that has happened since the last call, oldest first."""
        with self._lock:
            events = list(self._session.events)
            self._session.events.clear()
        return events

    def set_output(self, port: int, on: bool, power: int = FULL_POWER, leftward: bool = False) -> None:
        with self._lock:
            self._session.set_output(port, Output(on, power, leftward))

    def light_only(self, ports: Collection[int]) -> None:
        """Switch these outputs on and all others off."""
        with self._lock:
            for port in {*PORTS, *ports}:
                self._session.set_output(port, Output(on=port in ports))

    def poll(self, timeout: float = 0.0) -> None:
        """Read what has come, waiting at most `timeout` for it, and send what is due. Never raises."""
        self._exchange(timeout)

    def connect(self) -> None:
        """Wait for the handshake, and raise the problem if there is none."""
        deadline = self._clock.now() + KNOCKS_SECONDS
        while not self.connected:
            if self._wire_error is not None or self._clock.now() > deadline:
                raise self.problem or UserError(f"no DACTA box answers on {self.name}")
            self.poll(POLL_SECONDS)

    def close(self) -> None:
        """Switch all outputs off and hang up."""
        if self._wire is not None and (farewell := self._session.farewell()):
            with suppress(UserError):
                self._wire.write(farewell)
                self._clock.sleep(POLL_SECONDS + len(farewell) * BYTE_SECONDS)
        self._drop_wire()
        self._reopen_at = math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _exchange(self, timeout: float) -> None:
        try:
            if self._wire is None:
                if self._clock.now() < self._reopen_at:
                    if timeout:
                        self._clock.sleep(timeout)
                    return
                self._wire = self._open_wire()
                self._wire_error = None
            data = self._wire.read(timeout)
            with self._lock:
                now = self._clock.now()
                self._session.receive(data, now)
                due = self._session.to_send(now)
            if due:
                self._wire.write(due)
        except UserError as error:
            self._wire_error = error
            self._drop_wire()
            self._reopen_at = self._clock.now() + REOPEN_SECONDS

    def _drop_wire(self) -> None:
        wire, self._wire = self._wire, None
        if wire is not None:
            with suppress(UserError):
                wire.close()
        with self._lock:
            self._session.hang_up(self._clock.now())


class BackgroundBox(ControlBox):
    """Reads and keeps the box awake in a thread, whatever the caller is doing."""

    def __init__(self, open_wire: Callable[[], Wire], name: str = "the port") -> None:
        super().__init__(open_wire, WallClock(), name)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="dacta", daemon=True)
        self._thread.start()

    def poll(self, timeout: float = 0.0) -> None:
        """Only waits, so that one caller can serve both kinds of box."""
        self._closing.wait(timeout)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        super().close()

    def _run(self) -> None:
        while not self._closing.is_set():
            self._exchange(POLL_SECONDS)
