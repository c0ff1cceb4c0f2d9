"""From instructions to bytes, with every jump as short as it can be."""

from itertools import accumulate

from rcxc.backends.lego.encoding import operand_bytes, word
from rcxc.backends.lego.instructions import Instr, Routine
from rcxc.backends.lego.liveness import label_positions
from rcxc.backends.lego.plan import Placed
from rcxc.formats.lego_image import Chunk
from rcxc.formats.opcodes import FAR_JUMPS, Op

BACKWARD = 0x80
Assembled = tuple[Chunk, list[Placed]]


def assemble(routine: Routine) -> Assembled:
    code = routine.code
    if code and code[-1].op is Op.RETURN:
        code = code[:-1]  # A task ends at its last byte, and the firmware adds a return to each sub.
    positions = label_positions(code)
    operands = [operand_bytes(instr) for instr in code]
    sizes = [0 if i.op is None else 1 + len(o) + bool(i.target) for i, o in zip(code, operands, strict=True)]
    far: set[int] = set()
    while True:  # Jumps only ever grow, so this ends.
        starts = [0, *accumulate(sizes)]
        offsets = {
            index: starts[positions[instr.target]] - (starts[index] + 1 + len(operands[index]))
            for index, instr in enumerate(code)
            if instr.target
        }
        grown = [i for i, offset in offsets.items() if i not in far and not _is_near(code[i], offset)]
        if not grown:
            break
        far.update(grown)
        for index in grown:
            sizes[index] += 1

    parts = []
    for index, instr in enumerate(code):
        if instr.op is not None:
            parts += [bytes([FAR_JUMPS[instr.op] if index in far else instr.op]), operands[index]]
            if instr.target:
                parts.append(_offset_bytes(instr, offsets[index])[: 1 + (index in far)])
    chunk = Chunk(routine.kind, routine.number, b"".join(parts))
    placed = [Placed(chunk.unit, starts[i], starts[i + 1], instr) for i, instr in enumerate(code) if instr.op]
    return chunk, placed


def _is_near(instr: Instr, offset: int) -> bool:
    return 0 <= offset <= 0xFF if instr.op is Op.TEST else abs(offset) < BACKWARD


def _offset_bytes(instr: Instr, offset: int) -> bytes:
    if instr.op is Op.TEST:
        return word(offset)
    high, low = divmod(abs(offset), BACKWARD)
    return bytes([low | (BACKWARD if offset < 0 else 0), high & 0xFF])
