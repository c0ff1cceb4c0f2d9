"""What has happened: lines for the operator's log, and cues for the display's sounds."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

KEPT = 200


@dataclass(frozen=True)
class Event:
    serial: int
    time: float
    kind: str
    text: str  # Empty for a mere cue.
    data: dict[str, Any] = field(default_factory=dict)


class EventLog:
    def __init__(self) -> None:
        self.now = 0.0
        self.listeners: list[Callable[[Event], None]] = []
        self.recent: deque[Event] = deque(maxlen=KEPT)
        self._serial = 0

    def add(self, kind: str, text: str = "", **data: object) -> None:
        self._serial += 1
        event = Event(self._serial, self.now, kind, text, data)
        if text:
            self.recent.append(event)
        for listener in tuple(self.listeners):
            listener(event)
