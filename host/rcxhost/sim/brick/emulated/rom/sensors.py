"""The ROM's conversion of sensor readings."""

from bisect import bisect_right

from rcxhost.sim.brick.devices.hardware import PORTS
from rcxhost.sim.brick.devices.inputs import (
    CONVERSIONS,
    HIGHEST_RAW,
    QUARTER_STEPS,
    SLOPE_BITS,
    SensorMode,
    next_boolean,
)
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.devices import ports
from rcxhost.sim.brick.emulated.devices.inputs import channel_of
from rcxhost.sim.brick.emulated.rom.routines import Driver, routine
from rcxhost.sim.brick.emulated.rom.tick import SENSOR_POWER, Tick

FIRST_SENSOR = 0x1000
MODE, RAW, VALUE, BOOLEAN = 1, 2, 4, 6  # Offsets in the firmware's record.
REFUSED = 0xFF

# A rotation sensor's last quadrant, for each port. leJOS writes `UNKNOWN` there, and counts by itself.
QUADRANTS, UNKNOWN = 0xEF32, 0xFF
QUADRANT_ORDER = (0, 1, 3, 2)  # Going forward.
LEVEL_BOUNDS, LEVEL_QUADRANTS = (448, 704, 960), (3, 2, 1, 0)


class Sensors(Driver):
    def __init__(self, board: Board, tick: Tick) -> None:
        super().__init__(board)
        self._tick = tick
        self._previous = [HIGHEST_RAW] * PORTS

    @routine(0x1498)
    def start(self) -> None:
        self.drive(self.board.ports.six, ports.ALL_SENSORS, False)

    @routine(0x1A22)
    def stop(self) -> None:
        self.make_inputs(self.board.ports.six, ports.ALL_SENSORS)

    @routine(0x1946, states=140)
    def power(self, code: int) -> None:
        if 0 <= code - FIRST_SENSOR < PORTS:
            self._tick.powered_sensors |= ports.SENSOR_POWER[code - FIRST_SENSOR]

    @routine(0x19C4, states=140)
    def unpower(self, code: int) -> None:
        if 0 <= code - FIRST_SENSOR < PORTS:
            self._tick.clear_output(SENSOR_POWER, ports.SENSOR_POWER[code - FIRST_SENSOR])

    @routine(0x14C0, states=250)
    def read(self, code: int, record: int) -> int:
        memory, port = self.memory, code - FIRST_SENSOR
        if not 0 <= port < PORTS:
            return REFUSED
        raw, mode = self.board.converter.results[channel_of(port)], memory.byte(record + MODE)
        was_true, value = memory.byte(record + BOOLEAN), memory.word(record + VALUE)
        is_true = next_boolean(was_true, self._previous[port], raw, mode & SLOPE_BITS)
        self._previous[port] = raw
        match mode & ~SLOPE_BITS:
            case SensorMode.BOOLEAN:
                value = is_true
            case SensorMode.EDGES:
                value += is_true != was_true
            case SensorMode.PULSES:
                value += is_true < was_true
            case SensorMode.ANGLE:
                value += self._turn(port, raw)
            case other:
                value = CONVERSIONS[other](raw)
        memory.set_word(record + RAW, raw)
        memory.set_word(record + VALUE, value & 0xFFFF)
        memory.set_byte(record + BOOLEAN, is_true)
        return 0

    def _turn(self, port: int, raw: int) -> int:
        before, after = self.memory.byte(QUADRANTS + port), LEVEL_QUADRANTS[bisect_right(LEVEL_BOUNDS, raw)]
        self.memory.set_byte(QUADRANTS + port, after)
        if before == UNKNOWN:
            return 0
        return QUARTER_STEPS[(QUADRANT_ORDER.index(after) - QUADRANT_ORDER.index(before & 3)) % 4]
