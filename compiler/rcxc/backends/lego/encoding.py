"""From an instruction whose registers have slots to its bytes."""

from rcxc.backends.lego.instructions import ARITHMETIC, Address, Input, Instr, Item, Operand, Probe, Reg
from rcxc.formats.opcodes import Op, Source, Test
from rcxc.ir.arithmetic import MIRRORED
from rcxc.ir.nodes import Relation

# One letter for each operand: b a byte, w a word, and B and W the same after a source. By default, all b.
LAYOUTS = dict.fromkeys(ARITHMETIC, "bW") | {
    Op.STORE: "BW",
    Op.WAIT: "W",
    Op.MOTOR_POWER: "bB",
    Op.TONE: "wb",
    Op.SEND_MESSAGE: "B",
    Op.LOG: "B",
    Op.CREATE_DATALOG: "w",
    Op.SELECT_VIEW: "W",
    Op.USER_VIEW: "bbW",
}
TESTS = {
    Relation.LESS_EQUAL: (Test.LESS_EQUAL, 0),
    Relation.GREATER_EQUAL: (Test.GREATER_EQUAL, 0),
    Relation.NOT_EQUAL: (Test.NOT_EQUAL, 0),
    Relation.EQUAL: (Test.EQUAL, 0),
    Relation.LESS: (Test.LESS_EQUAL, 1),  # With a constant on the left, adjusted by this much.
    Relation.GREATER: (Test.GREATER_EQUAL, -1),
}


def locate(operand: Operand) -> Input:
    match operand:
        case Reg():
            return Input(Source.VARIABLE, operand.slot)
        case Input():
            return operand
        case Item() | Probe():
            return Input(Source.INDIRECT, operand.pointer.slot)
        case Address():
            return Input(Source.CONSTANT, operand.array.regs[0].slot + operand.offset)
    return Input(Source.CONSTANT, operand)


def operand_bytes(instr: Instr) -> bytes:
    """All but the opcode and a jump's offset."""
    places = [locate(arg) for arg in instr.args]
    if instr.op is Op.TEST:
        return _test_bytes(instr.relation, *places)
    result = bytearray()
    layout = LAYOUTS.get(instr.op, "b" * len(places)) if instr.op else ""
    for letter, (source, argument) in zip(layout, places, strict=True):
        if letter.isupper():
            result.append(source)
        result += word(argument) if letter in "wW" else bytes([argument])
    return bytes(result)


def word(value: int) -> bytes:
    return (value & 0xFFFF).to_bytes(2, "little")


def _test_bytes(relation: Relation, left: Input, right: Input) -> bytes:
    if right.source is Source.CONSTANT:  # Only the first argument has 16 bits.
        left, relation, right = right, MIRRORED[relation], left
    test, adjustment = TESTS[relation]
    assert not adjustment or left.source is Source.CONSTANT
    return bytes([test << 6 | left.source, right.source, *word(left.argument + adjustment), right.argument])
