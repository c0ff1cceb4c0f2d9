"""The RCX's circuit board: the processor with its memory and devices, and standby."""

from collections.abc import Callable

from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.emulated.devices.converter import Converter
from rcxhost.sim.brick.emulated.devices.inputs import Inputs
from rcxhost.sim.brick.emulated.devices.lcd import Lcd
from rcxhost.sim.brick.emulated.devices.motors import MotorLatch
from rcxhost.sim.brick.emulated.devices.ports import Button, Ports
from rcxhost.sim.brick.emulated.devices.registers import Register
from rcxhost.sim.brick.emulated.devices.serial import SerialPort
from rcxhost.sim.brick.emulated.devices.speaker import Speaker
from rcxhost.sim.brick.emulated.devices.timers import LongTimer, ShortTimer, Watchdog
from rcxhost.sim.brick.emulated.devices.transceiver import Transceiver
from rcxhost.sim.brick.emulated.layout import REGIONS, SECOND
from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.memory import Memory

CLOCK_CHOICE, SYSTEM_CONTROL = 0xFFC3, 0xFFC4
STANDBY, LONG_RECOVERY = 0x80, 0x40  # In `SYSTEM_CONTROL`.
RECOVERY_STATES = (8192, 16384, 32768, 65536, *[131072] * 4)


class Board:
    def __init__(self, hardware: Hardware) -> None:
        self.hardware = hardware
        memory = self.memory = Memory(REGIONS)
        cpu = self.cpu = Cpu(memory, round(hardware.timeline.now() * SECOND))
        self.system_control = Register(memory, SYSTEM_CONTROL, initial=0x0B)
        self.clock_choice = Register(memory, CLOCK_CHOICE)
        self.ports = Ports(cpu)
        self.timer = LongTimer(cpu)
        self.tone_timer = ShortTimer(cpu, 0, self.clock_choice)
        self.carrier = ShortTimer(cpu, 1, self.clock_choice)
        self.watchdog = Watchdog(cpu, self.reset)
        self.converter = Converter(cpu, Inputs(cpu, hardware, self.ports.six).sample)
        self.serial = SerialPort(cpu)
        self.transceiver = Transceiver(cpu, hardware, self.serial, self.carrier, self.ports)
        self.motors = MotorLatch(cpu, hardware)
        self.lcd = Lcd(hardware, self.ports.six)
        self.speaker = Speaker(cpu, hardware, self.tone_timer)
        self.is_in_standby = False
        self.before_standby: list[Callable[[int], object]] = []  # Each is told where the `sleep` is.
        self.after_standby: list[Callable[[], object]] = []
        cpu.on_sleep = self._sleep

    def reset(self) -> None:
        """As by the reset pin. RAM and the motor latch keep their values."""
        self._reset_devices()
        self.ports.reset()
        self.system_control.reset()
        self.cpu.set_masked(True)
        self.cpu.pc = self.memory.word(0)
        self.cpu.is_asleep = self.is_in_standby = False

    def set_button(self, button: Button, is_pressed: bool) -> None:
        self.ports.set_button(button, is_pressed)
        if self.is_in_standby and self.cpu.has_interrupt:
            self.is_in_standby = False
            self.cpu.spend(RECOVERY_STATES[self.system_control.value >> 4 & 7])
            for listener in self.after_standby:
                listener()

    def _sleep(self, address: int) -> None:
        if self.system_control.value & STANDBY:
            for listener in self.before_standby:
                listener(address)
            self._reset_devices()
            self.is_in_standby = not self.cpu.has_interrupt

    def _reset_devices(self) -> None:
        for device in (self.timer, self.tone_timer, self.carrier, self.watchdog, self.converter, self.serial):
            device.reset()
        self.clock_choice.reset()
