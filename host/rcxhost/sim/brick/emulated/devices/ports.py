"""The pins of ports 4 to 7, the buttons on them, and the two buttons' interrupts."""

from collections.abc import Callable
from enum import Enum

from rcxhost.sim.brick.emulated.devices.registers import Register
from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.memory import Memory

SHORT_RANGE = 0x01  # Port 4.
TRANSMIT, RECEIVE, RAM_OFF = 0x01, 0x02, 0x04  # Port 5.
SENSOR_POWER = (0x04, 0x02, 0x01)  # Port 6, for the sensors 1 to 3.
ALL_SENSORS, LCD_CLOCK, LCD_DATA, CARRIER = 0x07, 0x20, 0x40, 0x80
IRQ_ON_EDGE, IRQ_ENABLE = 0xFFC6, 0xFFC7
FIRST_IRQ_VECTOR = 4


class Button(Enum):
    """Each with its port and its pin, which is low while it is pressed."""

    ON_OFF = (4, 0x02)
    RUN = (4, 0x04)
    VIEW = (7, 0x40)
    PRGM = (7, 0x80)


IRQ_BUTTONS = (Button.RUN, Button.ON_OFF)


class Port:
    """An input that nothing drives is high."""

    def __init__(self, memory: Memory, data_address: int, direction_address: int | None) -> None:
        self.data = self.outputs = 0
        self.pins = 0xFF  # What the outside does to the inputs.
        self.listeners: list[Callable[[], object]] = []
        memory.connect(data_address, lambda: self.levels, self.set_data)
        if direction_address is not None:
            memory.connect(direction_address, lambda: 0xFF, self.set_outputs)

    @property
    def levels(self) -> int:
        return self.data & self.outputs | self.pins & ~self.outputs

    @property
    def driven_high(self) -> int:
        return self.data & self.outputs

    def set_data(self, data: int) -> None:
        self.data = data
        self._changed()

    def set_outputs(self, outputs: int) -> None:
        self.outputs = outputs
        self._changed()

    def _changed(self) -> None:
        for listener in self.listeners:
            listener()


class Ports:
    def __init__(self, cpu: Cpu) -> None:
        memory = cpu.memory
        self.four = Port(memory, 0xFFB7, 0xFFB5)
        self.five = Port(memory, 0xFFBA, 0xFFB8)
        self.six = Port(memory, 0xFFBB, 0xFFB9)
        self.seven = Port(memory, 0xFFBE, None)
        self.on_edge = Register(memory, IRQ_ON_EDGE, self._request)
        self.enabled = Register(memory, IRQ_ENABLE, self._request)
        self._cpu = cpu

    def is_pressed(self, button: Button) -> bool:
        port, pin = self._pin(button)
        return not port.pins & pin

    def set_button(self, button: Button, is_pressed: bool) -> None:
        (port, pin), was_pressed = self._pin(button), self.is_pressed(button)
        port.pins = port.pins & ~pin if is_pressed else port.pins | pin
        self._request()
        if button in IRQ_BUTTONS and is_pressed and not was_pressed:
            irq = IRQ_BUTTONS.index(button)
            if (self.enabled.value & self.on_edge.value) >> irq & 1:
                self._cpu.pulse(FIRST_IRQ_VECTOR + irq)

    def reset(self) -> None:
        self.enabled.reset()
        self.on_edge.reset()
        for port in (self.four, self.five, self.six):
            port.set_outputs(0)
            port.set_data(0)

    def _pin(self, button: Button) -> tuple[Port, int]:
        port, pin = button.value
        return self.four if port == 4 else self.seven, pin

    def _request(self) -> None:
        for irq, button in enumerate(IRQ_BUTTONS):
            is_enabled = bool(self.enabled.value >> irq & 1)
            if not (is_enabled and self.on_edge.value >> irq & 1):
                self._cpu.request(FIRST_IRQ_VECTOR + irq, is_enabled and self.is_pressed(button))
