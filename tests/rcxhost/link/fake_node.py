"""The device node of Linux's legousbtower driver, in place of `os` and `select`."""

import errno
import math
import os

from rcxhost.sim import VirtualTower
from rcxhost.sim.tower import Echo

QUIET = 0.05
WRITE_BUFFER = 480


class FakeNode:
    """It opens once, shows bytes only after some quiet, and wakes nobody then."""

    def __init__(self, air):
        self.timeline = air.timeline
        self.light = VirtualTower(air, echo=Echo.ABSENT, sleep_after=None)
        self.is_open = False
        self.is_permitted = True
        self._shown_at = self._sent_by = -math.inf
        air.watch(self._notice)

    def __getattr__(self, name):
        return getattr(os, name)

    def stat(self, path):
        return os.stat(os.devnull)

    def open(self, path, flags):
        if self.is_open or not self.is_permitted:
            raise OSError(errno.EBUSY if self.is_permitted else errno.EACCES, "Refused")
        self.is_open = True
        return 99

    def close(self, file):
        self.is_open = False

    def write(self, file, data):
        if self.timeline.now() < self._sent_by:
            raise BlockingIOError
        data = data[:WRITE_BUFFER]
        self.light.write(data)
        self._sent_by = self.timeline.now() + len(data) * self.light.line.byte_time
        return len(data)

    def read(self, file, count):
        if self.timeline.now() < self._shown_at or not (data := self.light.read(0)):
            raise BlockingIOError
        return data[1:]

    def select(self, readers, writers, others, timeout):
        assert not readers, "a reply would not wake this"
        self.timeline.run_until(self._sent_by)
        return [], writers, []

    def _notice(self, sent):
        if not sent.from_tower:
            self._shown_at = sent.end + QUIET
