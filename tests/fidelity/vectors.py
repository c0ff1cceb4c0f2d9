"""The tests of the recorded vectors, run on LEGO's own firmware in place of the fast model."""

import os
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


class EmulatedDesk(Desk):
    def __init__(self, firmware="lego", program=None, uptime=0.0):
        if firmware == "none":
            super().__init__(firmware)
            self.brick.emulate()
            return
        self._bench, self._uptime = workbench(Path(os.environ[FILE_VARIABLE])), uptime
        self._rewind(0.0)
        if program is not None:
            self.load(program)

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
        self._rewind(BATTERY_SECONDS)

    def start(self):
        self._bench.start()
        if self._uptime:
            memory = self._bench.system.board.memory
            for timer in range(4):
                memory.set_word(TIMERS + 2 * timer, int(10 * self._uptime))

    def _rewind(self, uptime):
        bench = self._bench
        bench.rewind(uptime)
        self.timeline, self.air, self.brick = bench.timeline, bench.air, bench.brick
        self.air.stations[:] = [self.brick.infrared]
        self.tower = VirtualTower(self.air, echo=Echo.ABSENT, sleep_after=None)
        self.happenings, self.brick.infrared.bytes_sent = bench.happenings, 0


@pytest.fixture
def new_desk():
    return EmulatedDesk
