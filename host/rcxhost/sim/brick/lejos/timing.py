"""Microseconds that leJOS 3.0 takes, as measured on the emulated processor from one fetch to the next."""

from collections.abc import Iterable

# The ROM's tick and the conversion of the sensors come on top of all that the virtual machine does.
OVERHEAD = 1.2


def _stretched(microseconds: float) -> int:
    return round(microseconds * OVERHEAD)


_GROUPS: tuple[tuple[float, Iterable[int]], ...] = (
    (13, (0x00, 0x57, 0x58)),  # nop, pop
    (15, range(0x91, 0x94)),  # i2b, i2c, i2s
    (17, (0x59, 0xA9)),  # dup, ret
    (18, range(0x74, 0x78)),  # ineg, fneg
    (19.5, (*range(0x01, 0x09), 0x10, 0x88, 0xA7, 0xBE)),  # iconst, bipush, l2i, goto, arraylength
    (23, (0x7E, 0x80, 0x82, 0x84, 0xC3)),  # iand, ior, ixor, iinc, monitorexit
    (24, (0x09, 0x0A, 0x5F, 0x78, 0x7A, 0x7C, 0x85)),  # lconst, swap, shifts by 0, i2l
    (25, (*range(0x99, 0x9F), 0xC6, 0xC7)),  # A test against zero.
    (27, (0xA8, 0xC2)),  # jsr, monitorenter
    (29.5, (0x64,)),  # isub
    (35, range(0x2E, 0x36)),  # An array's load.
    (40, range(0x9F, 0xA7)),  # A test of two words.
    (44, (0x68,)),  # imul
    (46, (0xB1, 0xC0, 0xC1)),  # return, checkcast, instanceof
    (48, (0x12, 0x14, *range(0x4F, 0x57))),  # ldc, an array's store
    (54, (0xB4,)),  # getfield
    (61, range(0xAC, 0xB1)),  # A return with a value.
    (64, (0xB5,)),  # putfield
    (68, (0xB2,)),  # getstatic
    (75, (0xB3,)),  # putstatic
    (90, (0xBC, 0xC5)),  # An empty array.
    (100, (0xBB,)),  # new
    (105, (0xB7, 0xB8, 0xBF, 0x8B, 0x8C, 0x8E, 0x8F)),  # A call, athrow, f2i
    (130, (0x6C, 0x70, 0xB6, 0x86, 0x87, 0x89, 0x8A, *range(0x95, 0x99))),  # idiv, a virtual call, i2f, fcmp
    (138, (0x62, 0x63, 0x6A, 0x6B)),  # fadd, fmul
    (168, (0x66, 0x67)),  # fsub
    (253, (0x6E, 0x6F)),  # fdiv
)
_COSTS = {opcode: _stretched(time) for time, opcodes in _GROUPS for opcode in opcodes}
_USUAL = _stretched(22)  # As for a local's load or store, and an addition.

NATIVE = _stretched(87)
SWITCH = _stretched(83)  # To a thread that wakes, or to an exception's handler.
CLOSING = _stretched(1800)  # The firmware clears the display before it brakes the motors.
SHIFTED_BIT = _stretched(2.5)
_CLEARED_BYTE = 1.3

# What the ROM's routines add to a native call. Only the display's refresh is known from a brick.
ROM_ROUTINES = {
    address: _stretched(time)
    for address, time in {
        **dict.fromkeys((0x1946, 0x19C4, 0x1B62, 0x1E4A, 0x27AC, 0x299A), 10),
        0x1A4E: 14,
        0x1FF2: 114,
        0x27C8: 1680,
        0x327C: 26,
        0x33B0: 20,
        0x343E: 62,
    }.items()
}
USUAL_ROUTINE = _stretched(5)


def cost(opcode: int) -> int:
    return _COSTS.get(opcode, _USUAL)


def clearing(size: int) -> int:
    """For each element of a new array, whose elements have so many bytes."""
    return _stretched(_CLEARED_BYTE * size)
