"""Looks into leJOS."""

from typing import NamedTuple

from rcxc.artifact import Mark, SourceMap
from rcxc.formats.lejos_log import LOG_ROUTINE, read_entry
from rcxc.formats.linger import LINGER_ROUTINE
from rcxhost.sim.brick.devices.inputs import wrap16
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.monitors.monitor import Monitor
from rcxhost.sim.brick.emulated.rom import link, panel, tick
from rcxhost.sim.brick.emulated.rom.routines import arguments
from rcxhost.sim.brick.h8.instructions import STACK_POINTER
from rcxhost.sim.brick.happenings import Sent
from rcxhost.sim.brick.lejos.heap import LOAD_ADDRESSES
from rcxhost.sim.brick.lejos.machine import FAULTS, failure_at, uncaught
from rcxhost.sim.brick.vm.faults import mark_finder


class Addresses(NamedTuple):
    fetch: int  # Fetches a bytecode.
    counter: int  # Java's program counter.
    free_words: int


VERSIONS = {210: Addresses(0x8228, 0xB4CE, 0xB442), 300: Addresses(0x8230, 0xB84E, 0xB7C6)}


class LejosMonitor(Monitor):
    boot_seconds = 0.2

    def __init__(self, board: Board, version: int) -> None:
        super().__init__(board)
        self._addresses, self._image = VERSIONS[version], LOAD_ADDRESSES[version]
        self._at = 0  # The address of the last bytecode.
        self._engine_stack = 0
        self._has_failed = self._has_left_engine = self._is_cleared = False
        self._sound_at = -1  # In bytecodes.
        self.attach(SourceMap())
        self.observe(self._addresses.fetch, self._on_fetch)
        self.observe(panel.CLEAR_DISPLAY, self._on_clear)
        self.observe(panel.SET_NUMBER, self._on_number)
        self.observe(panel.REFRESH_DISPLAY, lambda: setattr(self, "_is_cleared", False))
        self.observe(tick.PLAY_SOUND, lambda: setattr(self, "_sound_at", self.bytecodes))
        for address in (link.START, tick.STOP):  # It waits for a download again, or it switches off.
            self.observe(address, self._on_idle)
        self.observe(LINGER_ROUTINE, self._on_linger)
        self.observe(LOG_ROUTINE, self._on_log)
        self.watch_packets(self._on_packet)

    @property
    def free_memory(self) -> int:
        return 2 * self.memory.word(self._addresses.free_words) if self.is_running else 0

    def attach(self, source_map: SourceMap) -> None:
        self._find_mark = mark_finder(source_map, "image")
        self._sites = {
            self._image + m.start: m for m in source_map.marks if m.failure or m.pending or m.is_stop
        }
        self._last_site: Mark | None = None

    def _on_fetch(self) -> None:
        if self.is_lingering:
            return
        self.bytecodes += 1
        if not self.is_running:
            self._engine_stack = self.cpu.registers[STACK_POINTER]
            self._has_failed = self._has_left_engine = False
            self.set_running(True)
        self._at = self.memory.words[self._addresses.counter]
        if (mark := self._sites.get(self._at)) and not self._has_failed:
            self._last_site = self._last_site if mark.is_stop else mark
            if not mark.pending:
                self._has_failed = True
                self.fail(failure_at(self._last_site, []), self._last_site, "")

    def _on_log(self) -> None:
        if self.is_running and (entry := read_entry(*arguments(self.cpu, 3))):
            self.hardware.log(*entry)

    def _on_packet(self, body: bytes) -> None:
        if self.is_running:
            self.hardware.tell(Sent(self.hardware.now, body))

    def _on_clear(self) -> None:
        self._is_cleared = True
        self._has_left_engine = self.cpu.registers[STACK_POINTER] > self._engine_stack

    def _on_linger(self) -> None:
        self.is_lingering = True
        self.set_running(False)

    def _on_idle(self) -> None:
        if self._has_left_engine:
            self.is_lingering = self.board.lcd.is_programs = False
            self.set_running(False)

    def _on_number(self) -> None:
        """A number that directly follows a clear is only for show. Any other is the program's output."""
        kind, value = arguments(self.cpu, 2)
        if not self.is_running or self._has_left_engine:
            return
        if self._sound_at != self.bytecodes:
            if kind != panel.PROGRAM and not self._is_cleared:
                self.hardware.log(wrap16(value), kind)
        elif kind == panel.PROGRAM:
            self._crash(value)

    def _crash(self, last_digit: int) -> None:
        """A sound and numbers within one bytecode are the firmware's report of an uncaught exception."""
        if not self._has_failed:
            kind = next((kind for kind in FAULTS if kind % 10 == last_digit), last_digit)
            offset = self._at - self._image
            self.fail(uncaught(kind), self._find_mark(offset), f"byte {offset} of the image")
        self.set_running(False)
