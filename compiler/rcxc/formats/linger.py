"""How an image says that its program has ended, and only lingers so that its last number can be read.

Both firmwares wipe the display as soon as nothing runs. The marks do nothing on a brick. They are in the
image and not in its source map, so that a virtual brick finds them in a downloaded program too.
"""

import struct

from rcxc.formats.opcodes import Op, Source

# LEGO's firmware. Five seconds at least, since a wait's first tick is short.
LINGER_TICKS = 501
LINGER_CODE = struct.pack("<BBBH", Op.CLEAR_EVENTS, Op.WAIT, Source.CONSTANT, LINGER_TICKS)

# leJOS calls this routine of the ROM, which is meant to shut the motors down and is empty.
LINGER_ROUTINE = 0x1AB4
