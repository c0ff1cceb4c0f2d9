"""The speaker, on timer 0's pin."""

from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.emulated.devices.timers import ShortTimer
from rcxhost.sim.brick.emulated.layout import MILLISECOND, SECOND
from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.happenings import Tone

SHORTEST_NOTE = MILLISECOND // 2  # Less is only a state of the registers on the way to a note.


class Speaker:
    """A tone's length is known only at its end. It is told then, with the time of its start."""

    def __init__(self, cpu: Cpu, hardware: Hardware, timer: ShortTimer) -> None:
        self.is_measured = True  # Or else a monitor tells what is played.
        self._cpu, self._hardware, self._timer = cpu, hardware, timer
        self._period: int | None = None
        self._start = 0
        timer.listeners.append(self._update)

    def _update(self) -> None:
        period, now, hardware = self._timer.wave_period, self._cpu.now, self._hardware
        if period != self._period:
            if self.is_measured and self._period and now - self._start >= SHORTEST_NOTE:
                seconds = round((now - self._start) / SECOND, 3)
                tone = Tone(self._start / SECOND, round(SECOND / self._period), seconds)
                hardware.timeline.call_at(now / SECOND, lambda: hardware.announce(tone))
            self._period, self._start = period, now
            hardware.is_beeping = period is not None
