"""The infrared lamp and receiver, between the serial port and the air."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from rcxhost.link.packets import NORMAL, Line
from rcxhost.sim.air import Transmission
from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.emulated.devices import serial
from rcxhost.sim.brick.emulated.devices.ports import SHORT_RANGE, Ports
from rcxhost.sim.brick.emulated.devices.serial import SerialPort
from rcxhost.sim.brick.emulated.devices.timers import ShortTimer
from rcxhost.sim.brick.emulated.layout import MILLISECOND, SECOND
from rcxhost.sim.brick.h8.cpu import NEVER, Alarm, Cpu

BAUD_TOLERANCE = 0.03
BAUD_RATES = tuple(300 << doublings for doublings in range(8))
INSTANT_BYTE = MILLISECOND // 4  # On instant air, bytes come this far apart, and wait until they are read.


class Transceiver:
    """It hears its own bytes, and sends nothing without a carrier."""

    def __init__(
        self, cpu: Cpu, hardware: Hardware, port: SerialPort, carrier: ShortTimer, ports: Ports
    ) -> None:
        self.on_lit: Callable[[int], None] = lambda _: (
            None
        )  # Is told for how long it has sent without a pause.
        self.packet_listeners: list[Callable[[bytes], object]] = []
        self._lit_since = self._lit_until = -SECOND
        self._cpu, self._hardware, self._port, self._carrier = cpu, hardware, port, carrier
        self._station = hardware.infrared
        self._arrivals: list[tuple[int, int, Transmission, int]] = []
        self._order = count()
        self._alarm = Alarm(cpu, self._arrive)
        self._instant_until = 0
        self._foretold = b""  # What has yet to leave of it.
        self._is_on_air = False
        self._own: Transmission | None = None  # The last, as the timeline sees it.
        port.on_byte_begun, port.on_byte_sent = self._begin_byte, self._echo
        for register in (port.mode, port.divisor, port.control):
            register.listeners.append(self._configure)
        ports.four.listeners.append(
            lambda: setattr(self._station, "long_range", not ports.four.levels & SHORT_RANGE)
        )

    def foretell(self, packet: bytes) -> None:
        """Say what the port is about to send, so that the air's watchers see one whole packet."""
        self._cut_off()
        self._foretold = packet
        for listener in self.packet_listeners:
            listener(packet)

    def hear(self, transmission: Transmission) -> None:
        """At its start."""
        start = transmission.start + self._hardware.timeline.lead
        for index in range(len(transmission.data)):
            due = round((start + (index + 1) * transmission.byte_time) * SECOND)
            if not transmission.byte_time:
                due = self._instant_until = max(due, self._instant_until, self._cpu.now) + INSTANT_BYTE
            heappush(self._arrivals, (due, next(self._order), transmission, index))
        self._alarm.set(self._arrivals[0][0] if self._arrivals else NEVER)

    def _line(self) -> Line:
        exact = SECOND / self._port.bit_states
        baud = next((rate for rate in BAUD_RATES if abs(exact / rate - 1) < BAUD_TOLERANCE), round(exact))
        return Line(baud, bool(self._port.mode.value & serial.PARITY), complements=baud == NORMAL.baud)

    def _configure(self) -> None:
        if self._port.control.value & (serial.TRANSMITTER | serial.RECEIVER):
            self._station.line = self._line()
        if self._is_on_air and not self._port.is_transmitter_on:
            self._cut_off(under_way=1)

    def _arrive(self) -> None:
        due, _, transmission, index = self._arrivals[0]
        if not transmission.byte_time and self._port.holds_unread_byte and due > self._cpu.now - SECOND:
            self._alarm.set(self._cpu.now + INSTANT_BYTE)
            return
        heappop(self._arrivals)
        self._alarm.set(self._arrivals[0][0] if self._arrivals else NEVER)
        moment = due / SECOND
        if index < len(transmission.data) and moment - transmission.byte_time >= self._station.deaf_until:
            is_spoilt = moment - self._hardware.timeline.lead > transmission.spoilt_from
            if is_spoilt or not self._station.shares_speed(transmission.line):
                self._receive_noise()
            else:
                is_even = self._port.mode.value & (serial.PARITY | serial.ODD) == serial.PARITY
                self._port.receive(transmission.data[index], serial.PARITY_ERROR * is_even)

    def _receive_noise(self) -> None:
        chance = self._hardware.chance
        self._port.receive(chance.randrange(0x100), chance.choice((0, serial.FRAMING_ERROR)))

    def _begin_byte(self, byte: int) -> None:
        if self._carrier.wave_period is None or self._foretold[:1] != bytes([byte]):
            self._cut_off()
        if self._carrier.wave_period is None:
            return
        now, states = self._cpu.now, self._port.byte_states
        goes_on = now - self._lit_until < states
        if not goes_on:
            self._lit_since = now
        self._lit_until = now + states
        self.on_lit(self._lit_until - self._lit_since)
        if not self._is_on_air:
            data, line = self._foretold or bytes([byte]), self._line()
            follows = goes_on and not self._foretold
            self._station.busy_until = (now + len(data) * states) / SECOND
            self._hardware.timeline.call_at(
                now / SECOND, lambda: self._send(data, line, states / SECOND, follows)
            )
        self._foretold = self._foretold[1:]
        self._is_on_air = bool(self._foretold)

    def _send(self, data: bytes, line: Line, byte_time: float, follows: bool) -> None:
        self._own = self._station.air.send(
            self._station, data, line, byte_time, self._own if follows else None
        )

    def _cut_off(self, under_way: int = 0) -> None:
        """The rest of the foretold packet never leaves."""
        unsent = len(self._foretold) + under_way

        def shorten() -> None:
            if self._own is not None:
                self._own.data = self._own.data[:-unsent]

        if self._is_on_air:
            self._station.busy_until = self._cpu.now / SECOND
            self._hardware.timeline.call_at(self._station.busy_until, shorten)
        self._foretold, self._is_on_air = b"", False

    def _echo(self, byte: int) -> None:
        if self._carrier.wave_period is None:
            return
        now, station = self._cpu.now / SECOND, self._station
        lead = self._hardware.timeline.lead
        if any(transmission.start + lead < now for *_, transmission, _ in self._arrivals):
            self._receive_noise()
        else:
            self._port.receive(byte)
        if station.deaf_after_sending:
            station.deaf_until = max(station.deaf_until, now + station.deaf_after_sending)
