"""What the A/D converter finds on its channels: the sensors 3, 2 and 1, and the battery."""

from rcxhost.sim.brick.devices.hardware import PORTS, Hardware
from rcxhost.sim.brick.devices.inputs import HIGHEST_RAW, ROTATION_LEVELS
from rcxhost.sim.brick.emulated.devices.ports import ALL_SENSORS, SENSOR_POWER, Port
from rcxhost.sim.brick.emulated.layout import MILLISECOND, SECOND
from rcxhost.sim.brick.h8.cpu import Cpu

BATTERY_CHANNEL = 3
# The world moves an axle in jumps. The pin follows level by level, each for two of the ROM's samples.
ROTATION_STEP = 11 * MILLISECOND // 2
POWER_LASTS = 10 * MILLISECOND  # A sensor counts as powered through a gap as long as this.


def channel_of(port: int) -> int:
    return PORTS - 1 - port


class Inputs:
    def __init__(self, cpu: Cpu, hardware: Hardware, power: Port) -> None:
        self._cpu, self._hardware, self._power = cpu, hardware, power
        self._powered = 0
        self._powered_until = [0] * PORTS
        self._positions = [0] * PORTS
        self._next_step = [0] * PORTS
        power.listeners.append(self._switch)

    def sample(self, channel: int) -> int:
        now = self._cpu.now
        microseconds = now * 1_000_000 // SECOND
        if channel == BATTERY_CHANNEL:
            self._hardware.battery.refresh(microseconds)
            return self._hardware.battery.raw
        if channel > BATTERY_CHANNEL:
            return HIGHEST_RAW
        port = channel_of(channel)
        sensor = self._hardware.sensors[port]
        if self._powered & SENSOR_POWER[port]:
            return HIGHEST_RAW  # The supply is above the converter's range.
        sensor.is_powered = now < self._powered_until[port]
        sensor.refresh(microseconds)
        position, target = self._positions[port], sensor.position
        if target is None or not sensor.is_powered:
            self._positions[port] = target or 0
            return sensor.raw
        if position != target and now >= self._next_step[port]:
            position = self._positions[port] = position + (1 if target > position else -1)
            self._next_step[port] = now + ROTATION_STEP
        return ROTATION_LEVELS[position % len(ROTATION_LEVELS)]

    def _switch(self) -> None:
        powered = self._power.driven_high & ALL_SENSORS
        if powered != self._powered:
            for port, pin in enumerate(SENSOR_POWER):
                if (powered | self._powered) & pin:
                    self._hardware.sensors[port].is_powered = True
                    self._powered_until[port] = self._cpu.now + POWER_LASTS
            self._powered = powered
