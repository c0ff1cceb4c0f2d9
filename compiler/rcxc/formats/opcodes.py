"""The instruction set of LEGO's RCX 2.0 firmware. Programs and infrared commands share it.

In the comments, `v` is a slot, `m` a motor mask, and `S8` and `S16` a source with an argument of that many
bits. Numbers are little-endian. A jump is relative to its own first offset byte: in `J8`, bit 7 means
backward and the rest is the distance; `J15` adds 128 times a second byte.
"""

from enum import IntEnum


class Op(IntEnum):
    # Arithmetic. All but STORE take `v S16`.
    SET = 0x14
    ADD = 0x24
    SUBTRACT = 0x34
    DIVIDE = 0x44  # Rounds toward zero; a zero divisor changes nothing.
    MULTIPLY = 0x54
    SIGN = 0x64
    ABS = 0x74
    AND = 0x84
    OR = 0x94
    STORE = 0x05  # S8 S16: put the second value into the first source.

    # Control.
    JUMP = 0x27  # J8
    JUMP_FAR = 0x72  # J15
    TEST = 0x85  # test*64+source, source, 16-bit argument, 8-bit argument, unsigned 8-bit offset
    TEST_FAR = 0x95  # The same, with a signed 16-bit offset.
    COUNT_DOWN = 0xF2  # v J8: subtract 1, then jump if negative.
    COUNT_DOWN_FAR = 0xF3  # v J15
    PUSH_LOOP = 0x82  # S8
    CHECK_LOOP = 0x37  # Unsigned 8-bit offset.
    CHECK_LOOP_FAR = 0x92  # Unsigned 16-bit offset.
    CALL = 0x17  # sub
    RETURN = 0xF6  # Outside a sub it ends the task.
    START_TASK = 0x71  # task
    STOP_TASK = 0x81  # task
    STOP_ALL = 0x50  # Also brakes the motors.
    WAIT = 0x43  # S16, in 10 ms

    # Motors.
    MOTOR_MODE = 0x21  # m + Drive
    MOTOR_DIRECTION = 0xE1  # m + Turn
    MOTOR_POWER = 0x13  # m S8
    GLOBAL_MOTOR_MODE = 0x67
    GLOBAL_MOTOR_DIRECTION = 0x77
    GLOBAL_MOTOR_POWER = 0xA3

    # Sensors, timers and counters.
    SENSOR_TYPE = 0x32  # port type
    SENSOR_MODE = 0x42  # port mode
    CLEAR_SENSOR = 0xD1  # port
    CLEAR_TIMER = 0xA1  # timer
    INCREMENT_COUNTER = 0x97
    DECREMENT_COUNTER = 0xA7
    CLEAR_COUNTER = 0xB7

    # Infrared.
    SEND_MESSAGE = 0xB2  # S8
    CLEAR_MESSAGE = 0x90
    MESSAGE = 0xF7  # byte
    REMOTE = 0xD2  # 16 bits of buttons
    SEND_SERIAL = 0xC2  # first count
    IR_RANGE = 0x31  # 0 short, 1 long

    # Sound and display.
    SOUND = 0x51  # 0-5
    TONE = 0x23  # 16-bit hertz, ticks
    VARIABLE_TONE = 0x02  # v ticks
    CLEAR_SOUND = 0x80
    MUTE = 0xD0
    UNMUTE = 0xE0
    SELECT_VIEW = 0x33  # S16
    USER_VIEW = 0xE5  # 00 decimals S16

    # The system.
    SET_WATCH = 0x22  # hours minutes
    POWER_DOWN_TIME = 0xB1  # minutes; 0 is never
    POWER_OFF = 0x60
    CREATE_DATALOG = 0x52  # 16-bit count
    LOG = 0x62  # S8
    SELECT_PROGRAM = 0x91  # 0-4

    # Events and access control.
    SET_EVENT = 0x93  # event input type
    CLEAR_EVENTS = 0x06
    CALIBRATE_EVENT = 0x04  # event upper lower hysteresis
    RAISE_EVENTS = 0x03  # S16
    MONITOR = 0xB4  # S16 J8
    MONITOR_FAR = 0xB5  # S16 J15
    STOP_MONITOR = 0xB0
    PRIORITY = 0xD7
    ACQUIRE = 0x73  # mask J15
    RELEASE = 0xA0

    # Of use only as commands from the PC.
    PING = 0x10
    POLL = 0x12  # S8
    VERSIONS = 0x15  # KEY
    MEMORY_MAP = 0x20
    BATTERY = 0x30
    BEGIN_TASK = 0x25  # 00 number 00, 16-bit length
    BEGIN_SUB = 0x35
    BLOCK = 0x45  # 16-bit index, 16-bit length, data, 8-bit sum
    DELETE_TASKS = 0x40
    DELETE_TASK = 0x61
    DELETE_SUBS = 0x70
    DELETE_SUB = 0xC1
    UPLOAD_RAM = 0x63
    UPLOAD_DATALOG = 0xA4  # 16-bit first, 16-bit count
    DELETE_FIRMWARE = 0x65  # KEY
    BEGIN_FIRMWARE = 0x75  # 16-bit address, 16-bit sum, 00
    UNLOCK_FIRMWARE = 0xA5  # UNLOCK_KEY


KEY = bytes((1, 3, 5, 7, 11))
UNLOCK_KEY = b"LEGO\xae"
TOGGLE = 0x08  # Over infrared, this bit of the opcode tells a new command from a repeated one.

# Only the ROM acts on these; running firmware does not know them.
ROM_ONLY = frozenset({Op.BEGIN_FIRMWARE, Op.UNLOCK_FIRMWARE})
# Over infrared these do nothing, and get no reply.
PROGRAM_ONLY = frozenset({
    Op.CALL, Op.RETURN, Op.JUMP, Op.JUMP_FAR, Op.TEST, Op.TEST_FAR, Op.COUNT_DOWN, Op.COUNT_DOWN_FAR,
    Op.PUSH_LOOP, Op.CHECK_LOOP, Op.CHECK_LOOP_FAR, Op.WAIT, Op.MONITOR, Op.MONITOR_FAR, Op.STOP_MONITOR,
    Op.PRIORITY, Op.ACQUIRE, Op.RELEASE,
})  # fmt: skip


def packet_operand_count(opcode: int) -> int:
    """How many bytes the infrared receiver expects after any opcode. A BLOCK's data comes on top."""
    return (opcode & 7) % 6


def operand_count(opcode: int) -> int:
    """How many bytes follow any opcode inside a program."""
    return {Op.TEST.value: 6, Op.TEST_FAR.value: 7}.get(opcode, packet_operand_count(opcode))


class Source(IntEnum):
    """Where an operand comes from. The comment gives its argument."""

    VARIABLE = 0  # slot
    TIMER = 1  # 0-3, in 100 ms
    CONSTANT = 2  # The value; an 8-bit argument is unsigned.
    MOTOR_STATUS = 3  # motor
    RANDOM = 4  # n, for 0..n. A write with argument 0 sets the seed.
    PROGRAM = 8
    SENSOR_VALUE = 9  # port
    SENSOR_TYPE = 10
    SENSOR_MODE = 11
    SENSOR_RAW = 12
    SENSOR_BOOLEAN = 13
    WATCH = 14  # In minutes.
    MESSAGE = 15
    GLOBAL_MOTOR_STATUS = 17
    COUNTER = 21  # 0-2
    TASK_EVENTS = 23  # task, or 10 for the caller
    EVENT_STATE = 25  # event
    FAST_TIMER = 26  # 0-3, in 10 ms
    CLICK_COUNT = 27  # event
    UPPER_LIMIT = 28
    LOWER_LIMIT = 29
    HYSTERESIS = 30
    CLICK_TIME = 31
    SERIAL = 33  # 0-15 the buffer, SERIAL_PACKET or SERIAL_LINE
    BATTERY = 34  # In millivolts.
    FIRMWARE_VERSION = 35
    INDIRECT = 36  # The slot that holds the number of the slot.
    DATALOG_TYPE_INDIRECT = 37
    DATALOG_TYPE = 38
    DATALOG_VALUE_INDIRECT = 39
    DATALOG_VALUE = 40
    DATALOG_BYTE_INDIRECT = 41
    DATALOG_BYTE = 42


# What LOG accepts, and the type that the argument is added to in the entry. Locals cannot be logged.
LOG_TYPES = {Source.VARIABLE: 0x00, Source.TIMER: 0x20, Source.SENSOR_VALUE: 0x40, Source.WATCH: 0x80}

SERIAL_PACKET = 16
SERIAL_LINE = 17
STANDARD_FRAMING = 3  # For SERIAL_PACKET: header, complements and checksum.


class Test(IntEnum):
    """The top two bits of a TEST's first operand. It jumps if the relation holds."""

    __test__ = False  # pytest would take it for a class of tests.

    LESS_EQUAL = 0
    GREATER_EQUAL = 1
    NOT_EQUAL = 2
    EQUAL = 3


class Drive(IntEnum):
    FLOAT = 0x00
    BRAKE = 0x40
    ON = 0x80


class Turn(IntEnum):
    REVERSE = 0x00
    FLIP = 0x40
    FORWARD = 0x80


ALL_MOTORS = 0x07
FULL_POWER = 7

DEFAULT_SENSOR_MODES = (0x00, 0x20, 0xA0, 0x80, 0xE0)  # By type. Setting the type also sets this mode.
FAR_JUMPS = {Op.JUMP: Op.JUMP_FAR, Op.TEST: Op.TEST_FAR, Op.COUNT_DOWN: Op.COUNT_DOWN_FAR}
