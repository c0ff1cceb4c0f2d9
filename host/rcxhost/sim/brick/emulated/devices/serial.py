"""The serial port, in its asynchronous mode with 8 data bits."""

from collections.abc import Callable

from rcxhost.sim.brick.emulated.devices.registers import Flags, Register
from rcxhost.sim.brick.h8.cpu import NEVER, Alarm, Cpu

MODE, DIVISOR, CONTROL, OUTGOING, STATUS, INCOMING = range(0xFFD8, 0xFFDE)
PARITY, ODD, TWO_STOP_BITS = 0x20, 0x10, 0x08  # In `MODE`.
ON_EMPTY, ON_RECEIVED, TRANSMITTER, RECEIVER, ON_ENDED = 0x80, 0x40, 0x20, 0x10, 0x04  # In `CONTROL`.
EMPTY, RECEIVED, OVERRUN, FRAMING_ERROR, PARITY_ERROR, ENDED = (
    0x80,
    0x40,
    0x20,
    0x10,
    0x08,
    0x04,
)  # In `STATUS`.
ERRORS = OVERRUN | FRAMING_ERROR | PARITY_ERROR
ERROR_VECTOR, RECEIVED_VECTOR, EMPTY_VECTOR, ENDED_VECTOR = range(27, 31)


class SerialPort:
    def __init__(self, cpu: Cpu) -> None:
        self.on_byte_begun: Callable[[int], None] = lambda _: None
        self.on_byte_sent: Callable[[int], None] = lambda _: None
        self.mode = Register(cpu.memory, MODE)
        self.divisor = Register(cpu.memory, DIVISOR, initial=0xFF)
        self.control = Register(cpu.memory, CONTROL, self._update)
        self._cpu = cpu
        self._outgoing = Register(cpu.memory, OUTGOING, initial=0xFF)
        self._incoming = self._shifting = 0
        self._flags = Flags()
        self._has_ended = True
        self._shifter = Alarm(cpu, self._finish_byte)
        self._byte_end = 0
        cpu.memory.connect(STATUS, lambda: self._flags.read() | ENDED * self._has_ended, self._write_status)
        cpu.memory.connect(INCOMING, lambda: self._incoming)
        self._update()

    @property
    def bit_states(self) -> int:
        return (self.divisor.value + 1) * 32 << 2 * (self.mode.value & 3)

    @property
    def byte_states(self) -> int:
        return self.bit_states * (10 + (self.mode.value & (PARITY | TWO_STOP_BITS)).bit_count())

    @property
    def is_transmitter_on(self) -> bool:
        return bool(self.control.value & TRANSMITTER)

    @property
    def holds_unread_byte(self) -> bool:
        return bool(self._flags.value & RECEIVED and self.control.value & RECEIVER)

    def receive(self, byte: int, error: int = 0) -> None:
        """Nothing is received while an error's flag stands."""
        flags = self._flags
        if self.control.value & RECEIVER and not flags.value & ERRORS:
            if flags.value & RECEIVED:
                flags.value |= OVERRUN | error
            else:
                self._incoming = byte
                flags.value |= error or RECEIVED
            self._update()

    def reset(self) -> None:
        self._flags.value = 0
        for register in (self.control, self.mode, self.divisor, self._outgoing):
            register.reset()

    def _write_status(self, value: int) -> None:
        if self._flags.write(value) & EMPTY and self.is_transmitter_on and self._shifter.due == NEVER:
            self._begin_byte(self._cpu.now)
        self._update()

    def _begin_byte(self, start: int) -> None:
        self._shifting, self._has_ended = self._outgoing.value, False
        self._flags.value |= EMPTY
        self._byte_end = start + self.byte_states
        self._shifter.set(self._byte_end)
        self.on_byte_begun(self._shifting)

    def _finish_byte(self) -> None:
        self.on_byte_sent(self._shifting)
        if self._flags.value & EMPTY:
            self._has_ended = True
        else:
            self._begin_byte(self._byte_end)
        self._update()

    def _update(self) -> None:
        if not self.is_transmitter_on:
            self._flags.value |= EMPTY
            self._has_ended = True
            self._shifter.cancel()
        control, flags, request = self.control.value, self._flags.value, self._cpu.request
        request(ERROR_VECTOR, bool(control & ON_RECEIVED and flags & ERRORS))
        request(RECEIVED_VECTOR, bool(control & ON_RECEIVED and flags & RECEIVED))
        request(EMPTY_VECTOR, bool(control & ON_EMPTY and flags & EMPTY))
        request(ENDED_VECTOR, bool(control & ON_ENDED and self._has_ended))
