"""The RCX's clock and memory map."""

from rcxhost.sim.brick.h8.memory import Kind, Region

SECOND = 16_000_000  # States.
MILLISECOND = SECOND // 1000

ROM = Region(0x0000, 0x4000, Kind.ROM, 2, 2)
ON_CHIP_RAM = Region(0xFD80, 0xFF80, Kind.RAM, 2, 2)
REGIONS = (
    ROM,
    Region(0x8000, 0xFB80, Kind.RAM, 3, 6),
    ON_CHIP_RAM,
    Region(0xFF80, 0xFF88, Kind.RAM, 3, 6),
    Region(0xFF88, 0x10000, Kind.DEVICES, 3, 6),
)
MOTOR_LATCH = (range(0xF000, 0xFB80), range(0xFF80, 0xFF88))  # RAM, but each write also sets the motors.


def is_on_chip(address: int) -> bool:
    return address < ROM.end or ON_CHIP_RAM.start <= address < ON_CHIP_RAM.end
