"""A processor with a little of each kind of memory, and programs in hex."""

from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.memory import Kind, Memory, Region

SLOW, FAST, STACK, DEVICE = 0x8000, 0xFD80, 0xFF7E, 0xFF90
SLEEP = "0180"
REGIONS = (
    Region(0x0000, 0x4000, Kind.ROM, 2, 2),
    Region(SLOW, 0xFB80, Kind.RAM, 3, 6),
    Region(FAST, 0xFF80, Kind.RAM, 2, 2),
    Region(0xFF88, 0x10000, Kind.DEVICES, 3, 6),
)


def chip(code, at=SLOW, ccr=0, **registers):
    cpu = Cpu(Memory(REGIONS))
    cpu.memory.write(at, bytes.fromhex(code) if isinstance(code, str) else code)
    cpu.pc, cpu.ccr = at, ccr
    for name, value in {"r7": STACK, **registers}.items():
        cpu.registers[int(name[1])] = value
    return cpu


def step(cpu):
    """Run one instruction, and return its states."""
    start = cpu.now
    cpu.run(start + 1)
    return cpu.now - start


def run(cpu, states=50_000_000):
    """Up to the first `sleep`."""
    cpu.on_sleep = lambda _: cpu.stop()
    cpu.run(cpu.now + states)
    assert cpu.is_asleep
    return cpu
