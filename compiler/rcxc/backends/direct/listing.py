"""The bytecode as text, under the Python lines that it came from."""

from collections.abc import Iterator

from rcxc.backends.direct.assembler import Assembled
from rcxc.backends.stock import limits
from rcxc.backends.stock.code import Address, Input, Instr, Item, Operand, Probe, Reg, Routine
from rcxc.backends.stock.comments import one_line, quote
from rcxc.backends.stock.encoding import locate
from rcxc.backends.stock.flow import named_registers
from rcxc.backends.stock.motors import motors_of
from rcxc.backends.stock.opcodes import ALL_MOTORS, Drive, Op, Turn
from rcxc.backends.stock.plan import Plan


def write_listing(plan: Plan, assembled: list[Assembled]) -> str:
    lines = [
        f"; {one_line(plan.name)}: bytecode for LEGO's RCX firmware, made by rcxpy.",
        f"; Slots 0-{limits.GLOBALS - 1} are global, and each task has its own "
        f"{limits.GLOBALS}-{limits.SLOTS - 1}. A name's slot follows its @.",
    ]
    for routine, each in zip(plan.routines, assembled, strict=True):
        lines += _routine(routine, each, plan)
    return "\n".join(lines) + "\n"


def _routine(routine: Routine, assembled: Assembled, plan: Plan) -> Iterator[str]:
    chunk, placed = assembled
    starts = {each.instr: each.start for each in placed}
    address = len(chunk.code)
    for instr in reversed(routine.code):
        address = starts.setdefault(instr, address)
    slots = {reg.slot for reg in named_registers(routine.code)}
    yield ""
    yield f"{chunk.unit} ({one_line(routine.name)}): {len(chunk.code)} bytes, {len(slots)} slots"
    last_comment = None
    for _, start, end, instr in placed:
        if (comment := quote(instr.span, plan.routines)) != last_comment:
            last_comment = comment
            yield f"      ; {comment}"
        jump = f" -> {starts[instr.target]}" if instr.target else ""
        yield f"{start:4}  {chunk.code[start:end].hex(' '):24}{_instruction(instr)}{jump}"


def _instruction(instr: Instr) -> str:
    assert instr.op is not None
    operands = [_operand(arg) for arg in instr.args]
    if instr.op is Op.TEST:
        return f"if {operands[0]} {instr.relation.value} {operands[1]}"
    if instr.callee:
        operands = [one_line(instr.callee.name)]
    elif mask := motors_of(instr):
        operands[0] = "+".join(letter for bit, letter in enumerate("ABC") if mask & 1 << bit)
        if instr.op is not Op.MOTOR_POWER:
            setting = locate(instr.args[0]).argument & ~ALL_MOTORS
            operands.append((Drive if instr.op is Op.MOTOR_MODE else Turn)(setting).name.lower())
    return f"{instr.op.name.lower()} {', '.join(operands)}".rstrip()


def _operand(operand: Operand) -> str:
    match operand:
        case Reg():
            return f"{one_line(operand.name)}@{operand.slot}"
        case Input():
            return f"{operand.source.name.lower()}({operand.argument})"
        case Item() | Probe():
            return f"slot({_operand(operand.pointer)})"
        case Address():
            return f"{locate(operand).argument} (for {one_line(operand.row.name)})"
    return str(operand)
