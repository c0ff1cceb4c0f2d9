"""Microseconds that the firmware's work takes, from measurements scaled to an addition of 3.2 ms."""

from rcxc.formats import limits
from rcxc.formats.opcodes import Op, Source
from rcxhost.sim.brick.vm.processor import MILLISECOND

TICK = limits.TICK_MS * MILLISECOND
TIMER_TICK = limits.TIMER_MS * MILLISECOND
MINUTE = 60_000 * MILLISECOND

# A round of the scheduler costs this much besides its bytecodes.
ROUND = round(limits.ROUND_MS * MILLISECOND)
SLEEPING_TASK = 15
DEFINED_EVENT = 85

USUAL = round(limits.ROUND_MS_PER_TASK * MILLISECOND)
# A sensor's type or mode holds all tasks up until the next sample. Settings in a row share one pause.
SENSOR_SETTINGS = (Op.SENSOR_TYPE, Op.SENSOR_MODE)
SENSOR_PAUSE = 3300
DATALOG_ENTRY = 47  # A new datalog is cleared, unless it is refused.
_GROUPS = {
    170: (Op.JUMP, Op.JUMP_FAR),
    250: (Op.SET,),
    300: (Op.CALL, Op.RETURN),
    450: (Op.MULTIPLY, Op.DIVIDE, Op.ABS, Op.SIGN, Op.TEST, Op.TEST_FAR),
    490: (Op.AND, Op.OR),
    540: (Op.STORE,),
    580: (Op.CLEAR_TIMER, Op.CLEAR_MESSAGE),
    670: (Op.MOTOR_MODE, Op.MOTOR_POWER, Op.GLOBAL_MOTOR_MODE, Op.GLOBAL_MOTOR_POWER),
    950: (Op.MOTOR_DIRECTION, Op.GLOBAL_MOTOR_DIRECTION),
}
_COSTS: dict[int, int] = {op: cost for cost, ops in _GROUPS.items() for op in ops}
_FETCH = 40  # For an arithmetic operand that is not a constant.
_ARITHMETIC = 0x04  # The low digit of those opcodes.


def cost(opcode: int, operands: bytes) -> int:
    is_fetched = opcode & 0x0F == _ARITHMETIC and opcode <= Op.OR and operands[1] != Source.CONSTANT
    return _COSTS.get(opcode, USUAL) + _FETCH * is_fetched
