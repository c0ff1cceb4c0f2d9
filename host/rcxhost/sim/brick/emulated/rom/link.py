"""The ROM's infrared driver. LEGO's firmware sends by filling its variables, so they lie where LEGO's do."""

from collections import deque

from rcxhost.link.packets import HEADER, NORMAL, frame, reply_opcode
from rcxhost.sim.brick.emulated.board import CLOCK_CHOICE, Board
from rcxhost.sim.brick.emulated.devices import ports, serial
from rcxhost.sim.brick.emulated.devices.timers import ShortTimer
from rcxhost.sim.brick.emulated.rom.receiver import HAS_COMPLEMENTS, HAS_HEADER, Receiver
from rcxhost.sim.brick.emulated.rom.routines import Driver, routine
from rcxhost.sim.brick.emulated.rom.tick import RUN

START, SEND = 0x30D0, 0x343E
SHORT_PACKET, SHORT_INDEX = 0xEF52, 0xEF92
STATE, IDLE, SENDING = 0xEF93, 0x4F, 0x13
KIND, LONG = 0xEF94, 0x1776
BYTES_LEFT, LONG_DATA, LONG_HEAD, LONG_OPCODE = 0xEF96, 0xEF98, 0xEF9A, 0xEF9B
BUSY = 0x4C
SET_POINTER, QUEUE_SOUND, QUEUE_TONE = 0x1771, 0x1772, 0x1773
TIMEOUT_TICKS = 30
DIVISOR_2400 = 0xCF
CARRIER = {ShortTimer.CONTROL: 0x09, ShortTimer.STATUS: 0x13, ShortTimer.COMPARE_A: 0x1A}  # 37 kHz.
_TRANSMITTING = serial.TRANSMITTER | serial.ON_EMPTY | serial.ON_ENDED
_ON_ERROR, _ON_RECEIVED, _ON_EMPTY, _ON_ENDED = 0x30A4, 0x2C10, 0x2A9C, 0x2AA0


class Link(Driver):
    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.receiver = Receiver(board.memory, lambda: self.set_bits(self._flag, RUN))
        self._flag = self._timeout = 0
        self._outgoing: deque[int] = deque()

    @property
    def is_sending(self) -> bool:
        return self.memory.byte(STATE) != IDLE

    @routine(START, states=1600)
    def start(self, flag: int, timeout: int, has_header: int, has_complements: int) -> None:
        """leJOS passes null pointers. They lead to the ROM, where the timeout never reaches zero."""
        memory = self.memory
        self._flag, self._timeout = flag, timeout
        memory.write(HAS_HEADER, bytes([has_header & 0xFF, has_complements & 0xFF]))
        memory.set_byte(STATE, IDLE)
        memory.set_word(BYTES_LEFT, 0)
        self._outgoing.clear()
        self.receiver.restart()
        self.receiver.set_pointer(0)
        self.receiver.is_waiting = False
        memory.set_byte(serial.CONTROL, 0)
        memory.write(serial.MODE, bytes([serial.PARITY | serial.ODD, DIVISOR_2400]))
        self._acknowledge(serial.RECEIVED | serial.ERRORS)
        self.set_short_range()
        self.set_bits(CLOCK_CHOICE, 2, False)
        for register, value in CARRIER.items():
            memory.set_byte(self.board.carrier.address + register, value)
        for vector, handler in enumerate(
            (_ON_ERROR, _ON_RECEIVED, _ON_EMPTY, _ON_ENDED), serial.ERROR_VECTOR
        ):
            self.set_handler(vector, handler)
        memory.set_byte(serial.CONTROL, serial.RECEIVER | serial.ON_RECEIVED)

    @routine(0x3636, states=200)
    def stop(self) -> None:
        pins = self.board.ports
        self.memory.set_byte(self.board.carrier.address + ShortTimer.CONTROL, 0)
        self.memory.set_byte(serial.CONTROL, 0)
        self.set_long_range()
        self.drive(pins.six, ports.CARRIER, False)
        self.drive(pins.five, ports.TRANSMIT | ports.RECEIVE, False)

    @routine(0x3250)
    def set_long_range(self) -> None:
        self.drive(self.board.ports.four, ports.SHORT_RANGE, False)

    @routine(0x3266)
    def set_short_range(self) -> None:
        self.drive(self.board.ports.four, ports.SHORT_RANGE, True)

    @routine(0x327C, states=400)
    def set_pointer_or_play(self, code: int, first: int, second: int) -> None:
        if code == SET_POINTER:
            self.receiver.set_pointer(first)
        elif code == QUEUE_SOUND:
            self.hardware.speaker.sound(second & 0xFF)
        elif code == QUEUE_TONE:
            self.hardware.speaker.tone(first, second & 0xFF)

    @routine(0x3426, states=50)
    def has_packet(self, answer: int, pointer: int) -> None:
        self.memory.set_byte(answer, self.receiver.is_waiting)
        self.memory.set_word(pointer, self.receiver.pointer)

    @routine(0x33B0, states=250)
    def fetch_packet(self, buffer: int, room: int, count: int) -> None:
        packet = self.receiver.packet
        data = bytes(packet[: room & 0xFF])
        self.receiver.is_waiting = False
        self.memory.write(buffer, data)
        self.memory.set_byte(count, self.memory.byte(count) + len(data) & 0xFF)

    @routine(SEND, states=600)
    def send(self, kind: int, opcode: int, data: int, length: int) -> int:
        if self.is_sending:
            return BUSY
        body = self.memory.read(data, length)
        if kind == LONG:
            self.transmit(self._frame_long(opcode & 0xFF, body))
        elif body:
            self.transmit(self.frame(body))
        return 0

    def frame(self, body: bytes) -> bytes:
        packet = frame(body, NORMAL._replace(complements=bool(self.memory.byte(HAS_COMPLEMENTS))))
        return packet if self.memory.byte(HAS_HEADER) else packet.removeprefix(HEADER)

    def transmit(self, packet: bytes) -> None:
        self._queue(packet)
        self.memory.set_word(BYTES_LEFT, len(packet))
        self.memory.set_byte(STATE, SENDING)
        self.set_bits(serial.CONTROL, _TRANSMITTING)

    @routine(_ON_EMPTY, states=110)
    def on_empty(self) -> None:
        memory = self.memory
        left = memory.word(BYTES_LEFT)
        if not left:
            self.set_bits(serial.CONTROL, serial.ON_EMPTY, False)
            return
        if not self._outgoing:
            self._queue(self._prepared_packet(left))
        memory.set_word(BYTES_LEFT, len(self._outgoing) - 1)
        memory.set_byte(serial.OUTGOING, self._outgoing.popleft())
        self._acknowledge(serial.EMPTY)

    @routine(_ON_ENDED, states=50)
    def on_ended(self) -> None:
        self.set_bits(serial.CONTROL, _TRANSMITTING, False)
        self.memory.set_byte(STATE, IDLE)

    @routine(_ON_RECEIVED, states=220)
    def on_received(self) -> None:
        byte = self.memory.byte(serial.INCOMING)
        self._acknowledge(serial.RECEIVED)
        if self.is_sending:
            self.receiver.packet = bytearray()  # Its own echo empties a packet that waits.
            self.receiver.restart()
            return
        if not self.memory.word(self._timeout):
            self.receiver.restart()
        self.memory.set_word(self._timeout, TIMEOUT_TICKS)
        self.receiver.take(byte)

    @routine(_ON_ERROR, states=70)
    def on_error(self) -> None:
        self._acknowledge(serial.ERRORS)
        self.memory.set_word(self._timeout, TIMEOUT_TICKS)
        if not self.receiver.is_in_block:
            self.receiver.restart()

    def _acknowledge(self, flags: int) -> None:
        self.set_bits(serial.STATUS, flags, False)

    def _queue(self, packet: bytes) -> None:
        self._outgoing = deque(packet)
        self.board.transceiver.foretell(packet)

    def _prepared_packet(self, length: int) -> bytes:
        """The one that the firmware has described in the ROM's variables."""
        memory = self.memory
        if memory.word(KIND) != LONG:
            return memory.read(SHORT_PACKET + memory.byte(SHORT_INDEX), length)
        count = (length - memory.byte(LONG_HEAD)) // (2 if memory.byte(HAS_COMPLEMENTS) else 1) - 1
        return self._frame_long(memory.byte(LONG_OPCODE), memory.read(memory.word(LONG_DATA), count))

    def _frame_long(self, opcode: int, data: bytes) -> bytes:
        return self.frame(bytes([reply_opcode(opcode)]) + data)
