"""The instructions that act on the brick. Each serves in a program and as a command from the PC."""

from collections.abc import Callable
from functools import partial

from rcxc.formats import limits
from rcxc.formats.opcodes import LOG_TYPES, Op, Source
from rcxhost.link.formats import Status
from rcxhost.sim.brick.devices.hardware import PORTS
from rcxhost.sim.brick.lego.machine import Machine
from rcxhost.sim.brick.lego.sources import Reader, Sources

Action = Callable[[], object]

COUNTER_STEPS: dict[int, int] = {Op.INCREMENT_COUNTER: 1, Op.DECREMENT_COUNTER: -1}
USER_VIEW = 7
MOTOR_GLOBALS = (Op.GLOBAL_MOTOR_MODE, Op.GLOBAL_MOTOR_DIRECTION, Op.GLOBAL_MOTOR_POWER)


def word(operands: bytes, start: int) -> int:
    return int.from_bytes(operands[start : start + 2], "little")


def action(machine: Machine, sources: Sources, opcode: int, operands: bytes) -> Action | None:
    """None if the opcode is not of this kind."""
    for family in (_storage, _motors, _senses, _system):
        if (found := family(machine, sources, opcode, operands)) is not None:
            return found
    return None


def _storage(machine: Machine, sources: Sources, opcode: int, operands: bytes) -> Action | None:
    def store(source: int, argument: int, read: Reader) -> Action:
        write = sources.writer(source, argument)
        return lambda: write(read())

    match opcode:
        case Op.STORE:
            return store(operands[0], operands[1], sources.reader(operands[2], word(operands, 3)))
        case Op.CLEAR_TIMER:
            return store(Source.TIMER, operands[0], lambda: 0)
        case Op.CLEAR_COUNTER:
            return store(Source.COUNTER, operands[0], lambda: 0)
        case Op.INCREMENT_COUNTER | Op.DECREMENT_COUNTER:
            count, step = sources.reader(Source.COUNTER, operands[0]), COUNTER_STEPS[opcode]
            return store(
                Source.COUNTER, operands[0], lambda: sources.fit(count() + step, "{} + {}", count(), step)
            )
        case Op.CLEAR_MESSAGE:
            return store(Source.MESSAGE, 0, lambda: 0)
        case Op.MESSAGE:
            return partial(machine.take_message, operands[0])
        case Op.SET_WATCH:
            return store(Source.WATCH, 0, lambda: operands[0] * 60 + operands[1])
        case Op.SENSOR_TYPE:
            return store(Source.SENSOR_TYPE, operands[0], lambda: operands[1])
        case Op.SENSOR_MODE:
            return store(Source.SENSOR_MODE, operands[0], lambda: operands[1])
        case Op.SELECT_PROGRAM:
            return store(Source.PROGRAM, 0, lambda: operands[0])
    return None


def _motors(machine: Machine, sources: Sources, opcode: int, operands: bytes) -> Action | None:
    motors = machine.motors
    settings = motors.overall if opcode in MOTOR_GLOBALS else motors.own
    match opcode:
        case Op.MOTOR_MODE | Op.GLOBAL_MOTOR_MODE:
            return partial(motors.set_drive, settings, operands[0])
        case Op.MOTOR_DIRECTION | Op.GLOBAL_MOTOR_DIRECTION:
            return partial(motors.set_direction, settings, operands[0])
        case Op.MOTOR_POWER | Op.GLOBAL_MOTOR_POWER:
            set_power, power = partial(motors.set_power, settings, operands[0]), sources.reader(*operands[1:])
            return lambda: set_power(power())
    return None


def _senses(machine: Machine, sources: Sources, opcode: int, operands: bytes) -> Action | None:
    """Sound, display and infrared."""
    speaker = machine.hardware.speaker
    match opcode:
        case Op.SOUND:
            return lambda: None if machine.is_muted else speaker.sound(operands[0])
        case Op.TONE:
            return lambda: None if machine.is_muted else speaker.tone(word(operands, 0), operands[2])
        case Op.VARIABLE_TONE:
            hertz = sources.reader(Source.VARIABLE, operands[0])
            return lambda: None if machine.is_muted else speaker.tone(int(hertz()), operands[1])
        case Op.CLEAR_SOUND:
            return speaker.clear
        case Op.USER_VIEW:
            # The display goes on following its source, outside any task, so it cannot see locals.
            read, unit = Sources(machine, None).reader(operands[2], word(operands, 3)), 10 ** operands[1]
            return partial(_show, machine, (lambda: read() / unit) if unit > 1 else read)
        case Op.SELECT_VIEW:
            view = sources.reader(operands[0], word(operands, 1))
            return lambda: None if view() == USER_VIEW else _show(machine, None)
        case Op.SEND_MESSAGE:
            message = sources.reader(*operands)
            return lambda: machine.sender.send(bytes([Op.MESSAGE, message() & 0xFF]))
        case Op.SEND_SERIAL:
            return partial(machine.sender.send_serial, *operands)
    return None


def _system(machine: Machine, sources: Sources, opcode: int, operands: bytes) -> Action | None:
    act: Action
    match opcode:
        case Op.MUTE | Op.UNMUTE:
            act = partial(setattr, machine, "is_muted", opcode == Op.MUTE)
        case Op.IR_RANGE:
            act = partial(setattr, machine.hardware.infrared, "long_range", bool(operands[0]))
        case Op.POWER_DOWN_TIME:
            act = partial(machine.power_down.set, operands[0])
        case Op.POWER_OFF:
            act = machine.power_down.obey
        case Op.CLEAR_SENSOR:
            act = partial(_clear_sensor, machine, operands[0])
        case Op.STOP_ALL:
            act = machine.stop_all
        case Op.CREATE_DATALOG:
            act = partial(machine.create_datalog, word(operands, 0))
        case Op.SET_EVENT:
            reading = Sources(machine, None).event_reading(operands[1])
            act = partial(machine.events.define, operands[0], reading, operands[2])
        case Op.CLEAR_EVENTS:
            act = machine.events.clear
        case Op.CALIBRATE_EVENT:
            act = partial(machine.events.calibrate, *operands)
        case Op.RAISE_EVENTS:
            act = partial(_raise, machine, sources.reader(operands[0], word(operands, 1)))
        case _:
            return None

    def disturb_and_act() -> object:
        machine.idler.disturb()
        return act()

    return disturb_and_act


def log(machine: Machine, source: int, argument: int, is_output: bool) -> Status | None:
    """Add to the datalog; None if it does not take that source. A full log still counts as output."""
    read = Sources(machine, None).valid_reader(source, argument) if source in LOG_TYPES else None
    if read is None or argument >= limits.GLOBALS:
        return None
    value = int(read())
    if is_output:
        machine.hardware.log(value, (source, argument))
    is_kept = machine.memory.datalog.add(LOG_TYPES[Source(source)] + argument, value)
    status = Status.OK if is_kept else Status.NO_MEMORY
    machine.sender.note_status(status)
    return status


def _show(machine: Machine, view: Callable[[], float] | None) -> None:
    machine.view = view
    machine.hardware.show(None if view is None else +view())


def _clear_sensor(machine: Machine, port: int) -> None:
    if port < PORTS:
        machine.hardware.sensors[port].set_count(0)


def _raise(machine: Machine, mask: Reader) -> None:
    machine.events.raised |= int(mask()) & 0xFFFF
