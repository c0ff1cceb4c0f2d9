"""The tests of the recorded vectors, run on LEGO's own firmware in place of the fast model."""

import os
from functools import cache, lru_cache
from pathlib import Path

import pytest

from rcxhost.sim import Echo, VirtualTower
from rcxhost.sim.brick.devices.inputs import wrap16
from rcxhost.sim.brick.emulated.monitors.lego import VERSIONS
from rcxhost.sim.brick.emulated.rom import tick
from tests.fidelity.bricks import workbench
from tests.rcxhost.sim.desk import BATTERY_SECONDS, Desk
from tests.rcxhost.sim.test_vectors import *  # noqa: F403

FILE_VARIABLE = "RCXPY_FIDELITY_FIRMWARE"
TIMERS, VARIABLES = 0xC85A + tick.TENTHS, VERSIONS[332].variables


@lru_cache(maxsize=1)  # The cases of one program follow each other.
def with_program(bench, image):
    bench.rewind()
    bench.download(image)
    return bench.snapshot()


@cache
def with_battery_measured(bench):
    bench.rewind()
    bench.timeline.sleep(BATTERY_SECONDS)
    return bench.snapshot()


class EmulatedDesk(Desk):
    misses_first_query = False  # That vector rests on the free ROM. Ours is listening again in time.

    def __init__(self, firmware="lego", program=None, uptime=0.0):
        if firmware == "none":
            super().__init__(firmware)
            self.brick.emulate()
            return
        self._bench, self._uptime = workbench(Path(os.environ[FILE_VARIABLE])), uptime
        self._rewind(program and with_program(self._bench, program))

    def firmware_file(self):
        return workbench(Path(os.environ[FILE_VARIABLE])).firmware.data

    def load(self, program):
        self._bench.download(program)
        self.tower.read(0)
        self.tower.bytes_sent = self.brick.infrared.bytes_sent = 0

    # Asking for each variable by infrared would take most of the time.

    def variable(self, slot):
        return wrap16(self._bench.system.board.memory.word(VARIABLES + 2 * slot))

    def set_variable(self, slot, value):
        self._bench.system.board.memory.set_word(VARIABLES + 2 * slot, value & 0xFFFF)

    def await_battery(self):
        self._rewind(with_battery_measured(self._bench))

    def start(self):
        self._bench.start()
        if self._uptime:
            memory = self._bench.system.board.memory
            for timer in range(4):
                memory.set_word(TIMERS + 2 * timer, int(10 * self._uptime))

    def _rewind(self, snapshot):
        bench = self._bench
        bench.rewind(snapshot)
        self.timeline, self.air, self.brick = bench.timeline, bench.air, bench.brick
        self.air.stations[:] = [self.brick.infrared]
        self.tower = VirtualTower(self.air, echo=Echo.ABSENT, sleep_after=None)
        self.happenings, self.brick.infrared.bytes_sent = bench.happenings, 0


@pytest.fixture
def new_desk():
    return EmulatedDesk
