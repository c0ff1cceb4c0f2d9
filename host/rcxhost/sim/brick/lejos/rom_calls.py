"""The ROM's routines, which leJOS programs call by address."""

from collections.abc import Callable

from rcx._ports import MotorMode
from rcxc.formats import lcd
from rcxc.formats.lejos_log import LOG_ROUTINE, read_entry
from rcxc.formats.linger import LINGER_ROUTINE
from rcxc.formats.opcodes import TOGGLE, Op
from rcxhost.link.formats import Block
from rcxhost.link.packets import frame
from rcxhost.sim.brick.devices.hardware import PORTS, Hardware
from rcxhost.sim.brick.devices.inputs import wrap16
from rcxhost.sim.brick.devices.lettering import read_text
from rcxhost.sim.brick.happenings import MotorState, Sent
from rcxhost.sim.brick.lejos import timing
from rcxhost.sim.brick.lejos.heap import Heap
from rcxhost.sim.brick.vm.faults import ProgramError
from rcxhost.sim.brick.vm.processor import Processor

CLEAR_DISPLAY = 0x27AC
SEGMENTS = slice(lcd.ROM_BUFFER, lcd.ROM_BUFFER + lcd.BYTES)
FIRST_SENSOR, FIRST_MOTOR = 0x1000, 0x2000
SIGNED_NUMBER, UNSIGNED_NUMBER = 0x3001, 0x301F
DATA_BUFFER, TONE = 0x1771, 0x1773
NO_POINT = 0x3002
UNQUEUED = 0x4003
BATTERY = 0x4001
KEY_UP = 2  # What the On-Off key reads.
LONGEST_PACKET = 29  # Framed, that fills the firmware's 64 bytes.
STATES: dict[tuple[int, int], MotorState] = {
    (mode, power): MotorState(mode, power if mode <= MotorMode.REVERSE else 0)
    for mode in MotorMode
    for power in range(8)
}


class RomCalls:
    def __init__(
        self, hardware: Hardware, processor: Processor, heap: Heap, linger: Callable[[], None]
    ) -> None:
        self._hardware = hardware
        self._processor = processor
        self._heap = heap
        self.has_packet = False
        self._packet = b""  # The one buffer, which can be overwritten while the flag stays set.
        self.buttons = 0
        self._data_buffer = 0
        self._number: int | float | None = None  # What the next refresh will show.
        self._previous = 0
        self._routines: dict[int, Callable[[int, int, int, int], object]] = {
            0x1946: lambda port, *_: self._power_sensor(port, True),
            0x19C4: lambda port, *_: self._power_sensor(port, False),
            LOG_ROUTINE: self._log,
            0x1A4E: self._control_motor,
            LINGER_ROUTINE: lambda *_: linger(),
            0x1B62: lambda *_: None,  # The display's segments.
            0x1E4A: lambda *_: None,
            0x1FB6: lambda _, address, *__: heap.write(address, 2, self.buttons),
            0x1FF2: self._set_number,
            CLEAR_DISPLAY: self._clear_display,
            0x27C8: self._refresh_display,
            0x299A: self._play_sound,
            0x29F2: self._read_power,
            0x3250: lambda *_: setattr(hardware.infrared, "long_range", True),
            0x3266: lambda *_: setattr(hardware.infrared, "long_range", False),
            0x327C: self._tone_or_buffer,
            0x33B0: self._fetch_packet,
            0x3426: lambda flag, *_: heap.memory.__setitem__(flag, self.has_packet),
            0x343E: self._send_packet,
            0x3CCC: self._read_sound,
        }

    def state(self) -> object:
        return (
            self.has_packet,
            self._packet,
            self._data_buffer,
            self._number,
            self._previous,
            self._hardware.infrared.long_range,
        )

    def call(self, address: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0) -> None:
        address = int(address) & 0xFFFF
        if address not in self._routines:
            raise ProgramError(
                f"the simulator lacks the ROM's routine at {address:#06x}", "try it on a brick"
            )
        self._routines[address](int(a) & 0xFFFF, int(b) & 0xFFFF, int(c) & 0xFFFF, int(d) & 0xFFFF)
        self._previous = address
        self._processor.now += timing.ROM_ROUTINES.get(address, timing.USUAL_ROUTINE)

    def receive(self, body: bytes) -> None:
        """A block's data goes to the program's buffer, and in its place come the two sums."""
        if body[0] & ~TOGGLE == Op.BLOCK:
            data = Block.parse(body).data
            if self._data_buffer:
                self._heap.write_bytes(self._data_buffer, data[: len(self._heap.memory) - self._data_buffer])
            body = body[:3] + bytes([body[-1], sum(data) & 0xFF])
        self.has_packet, self._packet = True, body

    def is_sending(self) -> bool:
        is_busy = self._hardware.now < self._hardware.infrared.busy_until
        if is_busy:
            self._processor.idler.disturb()
        return is_busy

    def _power_sensor(self, code: int, is_powered: bool) -> None:
        if 0 <= code - FIRST_SENSOR < PORTS:
            self._hardware.sensors[code - FIRST_SENSOR].is_powered = is_powered
            self._processor.idler.disturb()

    def _control_motor(self, code: int, mode: int, power: int, _: int) -> None:
        state = STATES.get((mode & 0xFF, power & 7))
        if 0 <= code - FIRST_MOTOR < PORTS and state is not None:
            self._hardware.drive(code - FIRST_MOTOR, state)

    def _log(self, kind: int, high: int, low: int, _: int) -> None:
        if entry := read_entry(kind, high, low):
            self._hardware.log(*entry)

    def _clear_display(self, *_: int) -> None:
        self._number = None
        self._heap.memory[SEGMENTS] = bytes(lcd.BYTES)

    def _refresh_display(self, *_: int) -> None:
        self._hardware.show(read_text(self._heap.memory[SEGMENTS]) if self._number is None else self._number)

    def _set_number(self, code: int, value: int, point: int, _: int) -> None:
        """A number that directly follows a clear is only for show. Any other is the program's output."""
        if code in (SIGNED_NUMBER, UNSIGNED_NUMBER):
            self._number = wrap16(value) / 10 ** (point - NO_POINT) if point > NO_POINT else wrap16(value)
            if self._previous != CLEAR_DISPLAY:
                self._hardware.log(wrap16(value), code)

    def _play_sound(self, code: int, number: int, *_: int) -> None:
        if code == UNQUEUED:
            self._hardware.speaker.clear()
        self._hardware.speaker.sound(number)

    def _read_sound(self, _code: int, address: int, *_: int) -> None:
        self._processor.idler.disturb()
        self._heap.write(address, 1, self._hardware.speaker.is_playing)

    def _read_power(self, code: int, address: int, *_: int) -> None:
        self._processor.consult(self._hardware.battery)
        self._heap.write(address, 2, self._hardware.battery.raw if code == BATTERY else KEY_UP)

    def _tone_or_buffer(self, code: int, value: int, ticks: int, _: int) -> None:
        if code == TONE:
            self._hardware.speaker.tone(value, ticks & 0xFF)
        elif code == DATA_BUFFER:
            self._data_buffer = value

    def _fetch_packet(self, buffer: int, room: int, count: int, _: int) -> None:
        data = (self._hardware.infrared.arriving(self._hardware.now) or self._packet)[:room]
        self.has_packet, self._packet = False, b""
        self._heap.write_bytes(buffer, data)
        self._heap.write(count, 1, self._heap.memory[count] + len(data))

    def _send_packet(self, _code: int, _opcode: int, address: int, length: int) -> None:
        if length > LONGEST_PACKET:
            raise ProgramError(
                f"a packet of {length} bytes overruns the send buffer", f"send at most {LONGEST_PACKET}"
            )
        body, hardware = bytes(self._heap.memory[address : address + length]), self._hardware
        if body and not self.is_sending():
            hardware.tell(Sent(hardware.now, body))
            hardware.infrared.send(frame(body), hardware.now)
            self._packet = b""  # Its own echo empties the buffer.
