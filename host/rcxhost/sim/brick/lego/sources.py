"""Operands: the variables, timers, sensors and settings that an instruction can read or write."""

from collections.abc import Callable
from functools import partial

from rcxc.artifact import Mark
from rcxc.formats import limits
from rcxc.formats.opcodes import SERIAL_LINE, Source
from rcxc.ir.nodes import INT_MAX, INT_MIN, Fault
from rcxhost.sim.brick.devices.hardware import PORTS
from rcxhost.sim.brick.devices.inputs import Sensor, SensorMode, SensorType, wrap16
from rcxhost.sim.brick.lego import timing
from rcxhost.sim.brick.lego.events import Reading, Sample
from rcxhost.sim.brick.lego.machine import Machine
from rcxhost.sim.brick.vm.faults import bad_index, fault

Reader = Callable[[], int]
Writer = Callable[[int], None]

MINUTES_A_DAY = 24 * 60
TIMER_MASK = limits.TIMER_PERIOD - 1
FAST_TICKS = limits.TIMER_MS // limits.TICK_MS
USUAL_MODES: dict[int, int] = {
    SensorType.TOUCH: SensorMode.BOOLEAN,
    SensorType.TEMPERATURE: SensorMode.CELSIUS,
    SensorType.LIGHT: SensorMode.PERCENT,
    SensorType.ROTATION: SensorMode.ANGLE,
}
SENSOR_FIELDS: dict[int, str] = {
    Source.SENSOR_VALUE: "value",
    Source.SENSOR_TYPE: "type",
    Source.SENSOR_MODE: "mode",
    Source.SENSOR_RAW: "raw",
    Source.SENSOR_BOOLEAN: "boolean",
}
EVENT_FIELDS: dict[int, str] = {
    Source.EVENT_STATE: "level",
    Source.CLICK_COUNT: "clicks",
    Source.UPPER_LIMIT: "upper",
    Source.LOWER_LIMIT: "lower",
    Source.HYSTERESIS: "hysteresis",
    Source.CLICK_TIME: "click_time",
}
# The stride, offset and width of what each reaches in the datalog. Its INDIRECT twin is numbered one lower.
DATALOG_FIELDS: dict[int, tuple[int, int, int]] = {
    Source.DATALOG_TYPE: (limits.DATALOG_ENTRY, 0, 1),
    Source.DATALOG_VALUE: (limits.DATALOG_ENTRY, 1, 2),
    Source.DATALOG_BYTE: (1, 0, 1),
}
# What events can watch, in the order of their numbers.
EVENT_INPUTS = (
    *((Source.SENSOR_VALUE, port) for port in range(PORTS)),
    *((Source.TIMER, timer) for timer in range(limits.TIMERS)),
    (Source.MESSAGE, 0),
    *((Source.COUNTER, counter) for counter in range(limits.COUNTERS)),
)


class Sources:
    """Operands as one task sees them, or, with no task, as a command from the PC does."""

    def __init__(self, machine: Machine, task: int | None, mark: Mark | None = None) -> None:
        self._machine = machine
        self._task = task
        self._mark = mark
        self._allowed = mark.slots if mark else None

    def fit(self, result: int, spelling: str, *operands: int) -> int:
        """Arithmetic wraps. Where the source map says that it is the user's, that is a fault."""
        if self._mark and self._mark.no_overflow and not INT_MIN <= result <= INT_MAX:
            self._machine.report(self._mark, fault(Fault.OVERFLOW, spelling.format(*operands)))
        return wrap16(result)

    def within_limit(self, read: Reader) -> Reader:
        """The same reader, which also reports a value that the source map rules out."""
        if (mark := self._mark) is None or mark.limit is None:
            return read
        (low, high), kind, detail = mark.limit

        def read_and_report() -> int:
            value = read()
            if kind is None:
                self._machine.notes.append(int(value))
            elif not low <= value <= high:
                self._machine.report(mark, fault(kind, detail.format(value)))
            return value

        return read_and_report

    def index(self, slot: int) -> int | None:
        """Where a slot lies among the machine's, if there is such a slot."""
        if 0 <= slot < limits.GLOBALS:
            return slot
        if self._task is not None and limits.GLOBALS <= slot < limits.SLOTS:
            return slot + self._task * limits.LOCALS
        return None

    def reader(self, source: int, argument: int) -> Reader:
        return self.valid_reader(source, argument) or (lambda: 0)

    def valid_reader(self, source: int, argument: int) -> Reader | None:
        machine, slots = self._machine, self._machine.slots
        match source:
            case Source.CONSTANT:
                constant = wrap16(argument)
                return lambda: constant
            case Source.VARIABLE | Source.COUNTER:
                index = self._variable(source, argument)
                return None if index is None else partial(slots.__getitem__, index)
            case Source.INDIRECT if (pointer := self.index(argument)) is not None:
                return lambda: 0 if (index := self._follow(pointer)) is None else slots[index]
            case Source.TIMER if argument < limits.TIMERS:
                return lambda: (machine.clock(timing.TIMER_TICK) - machine.timers[argument]) & TIMER_MASK
            case Source.FAST_TIMER if argument < limits.TIMERS:
                return partial(self._fast_timer, argument)
            case Source.WATCH:
                return lambda: (machine.clock(timing.MINUTE) + machine.watch_offset) % MINUTES_A_DAY
            case Source.MOTOR_STATUS if argument < PORTS:
                return lambda: machine.motors.own[argument].status
            case Source.GLOBAL_MOTOR_STATUS if argument < PORTS:
                return lambda: machine.motors.overall[argument].status
            case Source.RANDOM:
                return partial(self._random, argument)
            case Source.PROGRAM:
                return lambda: machine.program
            case Source.MESSAGE:
                return lambda: machine.message
            case Source.TASK_EVENTS if argument < limits.TASKS + (self._task is not None):
                task = argument if argument < limits.TASKS else self._task or 0
                return lambda: wrap16(machine.tasks[task].events)
            case Source.SERIAL if argument <= SERIAL_LINE:
                return lambda: machine.sender.serial[argument]
            case Source.BATTERY:
                return self._battery
            case Source.FIRMWARE_VERSION:
                return lambda: machine.version
        if source in SENSOR_FIELDS and argument < PORTS:
            return partial(self._sense, machine.hardware.sensors[argument], SENSOR_FIELDS[source])
        if source in EVENT_FIELDS and argument < limits.EVENTS:
            return lambda: int(getattr(machine.events.all[argument], EVENT_FIELDS[source]))
        if (place := self._datalog_place(source, argument)) is not None:
            return lambda: wrap16(int.from_bytes(machine.memory.datalog.bytes[place()], "little"))
        return None

    def writer(self, source: int, argument: int) -> Writer:
        slots = self._machine.slots
        match source:
            case Source.VARIABLE | Source.COUNTER if (index := self._variable(source, argument)) is not None:
                return partial(slots.__setitem__, index)
            case Source.INDIRECT if (pointer := self.index(argument)) is not None:
                return partial(self._store_through, pointer)
            case Source.TIMER if argument < limits.TIMERS:
                return partial(self._set_timer, argument)
            case Source.FAST_TIMER if argument < limits.TIMERS:
                return lambda value: self._set_timer(argument, value // FAST_TICKS)
            case Source.MESSAGE:
                return self._set_message
            case Source.SERIAL if argument <= SERIAL_LINE:
                return partial(self._load_serial, argument)
        return partial(self._change_setting, source, argument)

    def event_reading(self, number: int) -> Reading | None:
        if number >= len(EVENT_INPUTS):
            return None
        source, argument = EVENT_INPUTS[number]
        read = self.reader(source, argument)
        if source == Source.SENSOR_VALUE:
            sensor = self._machine.hardware.sensors[argument]
            return lambda: Sample(read(), sensor.boolean, sensor.jumps)
        return lambda: Sample(value := int(read()), int(value != 0))

    def _variable(self, source: int, argument: int) -> int | None:
        return None if source == Source.COUNTER and argument >= limits.COUNTERS else self.index(argument)

    def _follow(self, pointer: int) -> int | None:
        slot = int(self._machine.slots[pointer])
        if self._allowed is not None and slot not in self._allowed:
            raise bad_index(wrap16(slot - self._allowed.start), len(self._allowed))
        if slot < 0:
            self._machine.hardware.warn_once(
                "a negative slot reaches the firmware's own memory; here it reads 0"
            )
        return self.index(slot)

    def _store_through(self, pointer: int, value: int) -> None:
        if (index := self._follow(pointer)) is not None:
            self._machine.slots[index] = value

    def _fast_timer(self, timer: int) -> int:
        machine = self._machine
        is_torn = machine.hardware.tears_clock and machine.is_torn(timing.TIMER_TICK, timing.ROUND)
        return (machine.clock(timing.TICK) - FAST_TICKS * (machine.timers[timer] + is_torn)) & TIMER_MASK

    def _set_timer(self, timer: int, value: int) -> None:
        self._machine.timers[timer] = self._machine.clock(timing.TIMER_TICK) - value

    def _random(self, highest: int) -> int:
        machine = self._machine
        machine.idler.disturb()
        machine.seed = (machine.seed * 1103515245 + 12345) & 0xFFFFFFFF
        return wrap16((machine.seed >> 16) % (highest + 1))

    def _battery(self) -> int:
        self._machine.idler.inputs.add(self._machine.gauge)
        return self._machine.gauge.millivolts

    def _sense(self, sensor: Sensor, field: str) -> int:
        self._machine.consult(sensor)
        value: int = getattr(sensor, field)
        return value

    def _set_message(self, value: int) -> None:
        machine, byte = self._machine, int(value) & 0xFF
        if machine.message != byte:
            machine.message = byte
            machine.idler.disturb()

    def _load_serial(self, index: int, value: int) -> None:
        serial, byte = self._machine.sender.serial, int(value) & 0xFF
        if serial[index] != byte:
            serial[index] = byte
            self._machine.idler.disturb()

    def _datalog_place(self, source: int, argument: int) -> Callable[[], slice] | None:
        is_indirect = source + 1 in DATALOG_FIELDS
        if source + is_indirect not in DATALOG_FIELDS:
            return None
        stride, offset, width = DATALOG_FIELDS[source + is_indirect]
        entry = self.reader(Source.VARIABLE if is_indirect else Source.CONSTANT, argument)

        def place() -> slice:
            start = stride * int(entry()) + offset
            fits = 0 <= start <= len(self._machine.memory.datalog.bytes) - width
            return slice(start, start + width) if fits else slice(0, 0)

        return place

    def _change_setting(self, source: int, argument: int, value: int) -> None:
        """The writes that no loop repeats while it waits. One to any other source does nothing."""
        machine, value = self._machine, int(value)
        machine.idler.disturb()
        if source == Source.RANDOM and argument == 0:
            machine.seed = value & 0xFFFFFFFF
        elif source == Source.PROGRAM and 0 <= value < limits.PROGRAMS:
            machine.select(value)
            if self._task is not None:
                machine.start(0)
        elif source == Source.WATCH:
            machine.watch_offset = value - int(machine.clock(timing.MINUTE))
        elif source == Source.SENSOR_TYPE and argument < PORTS:
            sensor = machine.hardware.sensors[argument]
            sensor.is_powered = value in (SensorType.LIGHT, SensorType.ROTATION)
            sensor.configure(value & 0xFF, USUAL_MODES.get(value, SensorMode.RAW))
        elif source == Source.SENSOR_MODE and argument < PORTS:
            sensor = machine.hardware.sensors[argument]
            sensor.configure(sensor.type, value & 0xFF)
        elif source in EVENT_FIELDS and source != Source.EVENT_STATE and argument < limits.EVENTS:
            setattr(machine.events.all[argument], EVENT_FIELDS[source], value)
        elif (place := self._datalog_place(source, argument)) is not None:
            where = place()
            data = (value & 0xFFFF).to_bytes(2, "little")
            machine.memory.datalog.bytes[where] = data[: where.stop - where.start]
