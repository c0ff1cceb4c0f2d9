"""An emulated brick that boots once, and is rewound to a snapshot for each new job."""

from functools import cache, partial
from typing import NamedTuple

from rcxc.formats.lego_image import read_image
from rcxhost.flash import Reporter, load_firmware
from rcxhost.link.downloads import lego, lejos
from rcxhost.link.downloads.dialogue import Dialogue
from rcxhost.link.runner import run
from rcxhost.link.towers import Tower
from rcxhost.platforms import Firmware
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.emulated.layout import MOTOR_LATCH, REGIONS
from rcxhost.sim.brick.emulated.rom.link import IDLE, STATE
from rcxhost.sim.brick.emulated.system import known_monitor
from rcxhost.sim.brick.h8.memory import Kind
from rcxhost.sim.brick.happenings import COASTING, Started

RAM = [
    address
    for region in REGIONS
    if region.kind is Kind.RAM and region.start not in MOTOR_LATCH[1]
    for address in range(region.start, region.end, 2)
]
PRESS_SECONDS = 0.15  # LEGO's firmware looks at the buttons every 0.13 s.
STEP = 0.0003
PATIENCE = 3.0


class Snapshot(NamedTuple):
    """The firmware's whole state, while the devices have nothing under way. Translated code is kept."""

    words: list
    registers: list
    pc: int
    ccr: int


class Workbench:
    def __init__(self, path):
        self.firmware = load_firmware(path).image
        self._boot()
        self._ready = self.snapshot()

    def snapshot(self):
        assert self._reach_calm()
        cpu = self.system.board.cpu
        return Snapshot(cpu.memory.words.copy(), [cpu.registers[n] for n in range(8)], cpu.pc, cpu.ccr)

    def rewind(self, snapshot=None):
        """By default, to the moment when the firmware was ready."""
        if not self._reach_calm():
            self._boot()
            self._reach_calm()
        system, board, snapshot = self.system, self.system.board, snapshot or self._ready
        system.monitor.close()
        for address in RAM:
            if board.memory.words[address] != snapshot.words[address]:
                board.memory.set_word(address, snapshot.words[address])
        for number, value in enumerate(snapshot.registers):
            board.cpu.registers[number] = value
        board.cpu.pc, board.cpu.ccr = snapshot.pc, snapshot.ccr
        system.monitor = known_monitor(board, self.firmware)
        board.hardware.speaker.clear()
        board.hardware.drive_all(COASTING)
        self.timeline.sleep(0.01)  # The processor runs ahead, and so does what it has told of.
        board.hardware.fault, self.air.instant = None, False
        self.happenings.clear()

    def download(self, image):
        """By the real download, without the questions that `rcxpy flash` asks first."""
        wire, was_instant = VirtualTower(self.air, sleep_after=None), self.air.instant
        if self.firmware.release.firmware is Firmware.LEJOS:
            steps = lejos.download_program(Dialogue(None), image, "the program")
        else:
            steps = lego.download_program(Dialogue(None), read_image(image, "the program"), "it", 1, False)
        self.air.instant = True
        run(Tower(wire, self.timeline), steps, Reporter())
        self.timeline.sleep(0.02)
        self.air.instant = was_instant
        self.air.stations.remove(wire)
        self.system.hardware.speaker.clear()

    def start(self):
        """Press Run, and return as the program begins. `happenings` then holds only what it does."""
        self._set_run(True)
        self.timeline.call_later(PRESS_SECONDS, partial(self._set_run, False))
        has_started = lambda: self.happenings and isinstance(self.happenings[-1], Started)  # noqa: E731
        assert self.timeline.run_until(self.timeline.now() + PATIENCE, has_started), "it does not start"
        del self.happenings[:-1]

    def _set_run(self, is_pressed):
        self.system.catch_up()
        self.system.board.set_button(Button.RUN, is_pressed)

    def _boot(self):
        self.timeline = Timeline()
        self.air = Air(self.timeline)
        self.brick = Brick(self.air, firmware=Firmware.NONE)
        self.system = self.brick.emulate(self.firmware)
        self.happenings = []
        self.brick.watch(self.happenings.append)
        self.timeline.sleep(self.system.monitor.boot_seconds)

    def _reach_calm(self):
        """False if the firmware has crashed, or has shut its devices down."""
        board = self.system.board
        for _ in range(round(PATIENCE / STEP)):
            if self.system.is_halted or not board.timer.counter.enabled or not board.serial.control.value:
                return False
            if not (
                board.cpu.is_masked or board.ports.is_pressed(Button.RUN) or board.memory.byte(STATE) != IDLE
            ):
                return True
            self.timeline.sleep(STEP)
        return False


workbench = cache(Workbench)
