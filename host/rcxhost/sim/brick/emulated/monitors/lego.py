"""Looks into LEGO's firmware."""

from typing import NamedTuple

from rcxc.artifact import Mark, SourceMap
from rcxc.formats import limits
from rcxc.formats.lego_image import Chunk, Image, Kind
from rcxc.formats.linger import LINGER_CODE
from rcxc.formats.opcodes import Op, Source
from rcxhost.link.formats import MAP_ORDER, MEMORY_MAP
from rcxhost.sim.brick.devices.inputs import wrap16
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.layout import MILLISECOND
from rcxhost.sim.brick.emulated.monitors.monitor import Monitor
from rcxhost.sim.brick.emulated.rom.routines import arguments
from rcxhost.sim.brick.h8.cpu import Alarm
from rcxhost.sim.brick.happenings import Sent
from rcxhost.sim.brick.vm.faults import fault


class Addresses(NamedTuple):
    execute: int  # Carries out one instruction.
    task: int
    program: int
    variables: int


VERSIONS = {328: Addresses(0x9B4C, 0xC920, 0xC924, 0xC998), 332: Addresses(0x9E3C, 0xC91E, 0xC922, 0xC996)}
MAP = 0xD516
TASK_STATES = range(0xD5FA, 0xD5FA + limits.PROGRAMS * limits.TASKS)
LIVE_STATES = (2, 3)  # Running and waiting.
ENDING = 2 * MILLISECOND  # After the last task has stopped, the firmware has yet to brake the motors.
FROM_PROGRAM = 5  # And not from a packet.
# Where the other sources that can be logged lie in the block that `execute` is given.
LOGGED_SOURCES: dict[int, int] = {Source.TIMER: 0x08, Source.WATCH: 0x10, Source.SENSOR_VALUE: 0x44}


class LegoMonitor(Monitor):
    run_stops = True

    boot_seconds = 1.5

    def __init__(self, board: Board, version: int) -> None:
        super().__init__(board)
        self._addresses = VERSIONS[version]
        self._live: set[int] = set()  # Tasks, by the addresses of their states.
        self._lingering: set[int] = set()
        self._failures: dict[tuple[str, int], Mark] = {}
        self._failure_addresses: dict[int, Mark] | None = None
        self._has_sent = False
        self._ending = Alarm(self.cpu, lambda: self.set_running(False))
        self.observe(self._addresses.execute, self._on_instruction)
        self.watch(TASK_STATES, self._on_task_state)
        self.watch(range(MAP, MAP + MEMORY_MAP.size), lambda _: setattr(self, "_failure_addresses", None))
        self.watch_packets(self._on_packet)

    @property
    def free_memory(self) -> int:
        *_, first_free, top = self._map()
        return top - first_free

    def stored_program(self, slot: int) -> Image | None:
        chunks = [chunk for _, chunk in self._chunks(slot)]
        return Image(tuple(sorted(chunks))) if chunks else None

    def attach(self, source_map: SourceMap) -> None:
        self._failures = {(mark.unit, mark.start): mark for mark in source_map.marks if mark.failure}
        self._failure_addresses = None

    def _map(self) -> tuple[int, ...]:
        return MEMORY_MAP.unpack(self.memory.read(MAP, MEMORY_MAP.size))

    def _chunks(self, slot: int) -> list[tuple[int, Chunk]]:
        """Each with its address. The firmware ends every sub with a return of its own."""
        starts = self._map()
        return [
            (start, Chunk(kind, number, self.memory.read(start, length)))
            for (program, kind, number), start, end in zip(MAP_ORDER, starts, starts[1:], strict=False)
            if program == slot and (length := end - start - (kind is Kind.SUB)) > 0
        ]

    def _state_of(self, task: int) -> int:
        return TASK_STATES.start + limits.TASKS * self.memory.byte(self._addresses.program) + task

    def _on_task_state(self, address: int) -> None:
        (self._live.add if self.memory.byte(address) in LIVE_STATES else self._live.discard)(address)
        self._lingering &= self._live
        self._follow_tasks()

    def _follow_tasks(self) -> None:
        self.is_lingering = bool(self._live) and self._live == self._lingering
        if self._live - self._lingering:
            self._ending.cancel()
            self.set_running(True)
        elif self.is_running:
            self._ending.set(min(self._ending.due, self.cpu.now + ENDING))

    def _on_instruction(self) -> None:
        memory = self.memory
        block, origin, code = arguments(self.cpu, 3)
        opcode = memory.byte(code)
        if opcode == Op.START_TASK:
            self._lingering.discard(self._state_of(memory.byte(code + 1)))
        if origin & 0xFF != FROM_PROGRAM:
            return
        if opcode == LINGER_CODE[0] and memory.read(code, len(LINGER_CODE)) == LINGER_CODE:
            self._lingering.add(self._state_of(memory.byte(self._addresses.task)))
            self._follow_tasks()
        if self._lingering and self._state_of(memory.byte(self._addresses.task)) in self._lingering:
            return
        self.bytecodes += 1
        if opcode == Op.LOG:
            self._print(block, memory.byte(code + 1), memory.byte(code + 2))
        elif opcode in (Op.SEND_MESSAGE, Op.SEND_SERIAL):
            self._has_sent = True
        if self._failures:
            self._check_failure(code)

    def _print(self, block: int, source: int, index: int) -> None:
        if index < limits.GLOBALS and (source == Source.VARIABLE or source in LOGGED_SOURCES):
            start = self._addresses.variables if source == Source.VARIABLE else block + LOGGED_SOURCES[source]
            self.hardware.log(wrap16(self.memory.word(start + 2 * index)), (source, index))

    def _check_failure(self, address: int) -> None:
        if self._failure_addresses is None:
            starts = {
                chunk.unit: start for start, chunk in self._chunks(self.memory.byte(self._addresses.program))
            }
            self._failure_addresses = {
                starts[unit] + offset: mark
                for (unit, offset), mark in self._failures.items()
                if unit in starts
            }
        if (mark := self._failure_addresses.get(address)) and mark.failure:
            self.fail(fault(mark.failure, mark.detail), mark, mark.unit)

    def _on_packet(self, body: bytes) -> None:
        """Replies and a program's packets share one buffer, but only a program has asked to send."""
        if body[0] == Op.MESSAGE or self._has_sent:
            self._has_sent = False
            self.hardware.tell(Sent(self.hardware.now, body))
