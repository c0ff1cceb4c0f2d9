"""The ROM's vectors, and the machine code that leads each interrupt to the handler named in RAM."""

from rcxhost.sim.brick.emulated.layout import ROM
from rcxhost.sim.brick.h8.memory import Memory

RESET = 0x03AE
BARE_RETURN = 0x046A
RTS = 0x5470
NO_INSTRUCTION = 0x5700  # The rest of the ROM is full of it, so that a call to a missing routine stops there.

_VECTORS = (*range(3, 7), *range(12, 25), *range(27, 31), 35, 36)
RAM_VECTORS = {vector: 0xFD92 + 2 * index for index, vector in enumerate(_VECTORS)}


def burn_dispatchers(memory: Memory) -> None:
    """They lie where LEGO's do, since brickOS builds stacks that return into the middle of one."""
    memory.fill_rom(0, [RESET, *[NO_INSTRUCTION] * (ROM.end // 2 - 1)])
    memory.fill_rom(BARE_RETURN, [RTS])
    address = BARE_RETURN + 2
    for vector, ram_vector in RAM_VECTORS.items():
        code = (0x6DF6, 0x6B06, ram_vector, 0x5D60, 0x6D76, 0x5670)  # push r6; mov.w; jsr @r6; pop r6; rte
        memory.fill_rom(2 * vector, [address])
        memory.fill_rom(address, code)
        address += 2 * len(code)
