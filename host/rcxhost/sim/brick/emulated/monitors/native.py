"""Looks into a native image. It watches the runtime's fixed variables, so it needs no symbols."""

import struct
from functools import partial

from rcxc.artifact import Mark, SourceMap
from rcxc.formats import native_image
from rcxc.formats.native_image import FAULT_NAMES, Probe, State, Variable
from rcxc.ir.nodes import Fault, Type
from rcxhost.sim.brick.devices.hardware import PORTS
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.devices.motors import MODES, SHIFTS
from rcxhost.sim.brick.emulated.monitors import probes
from rcxhost.sim.brick.emulated.monitors.monitor import Monitor
from rcxhost.sim.brick.happenings import BRAKING, COASTING, MotorState, Sent, Sound, Tone
from rcxhost.sim.brick.vm.faults import fault

NUMBER_BYTES = 4


class NativeMonitor(Monitor):
    """Motors and sounds are told as the program asked for them. The devices could tell them only later."""

    boot_seconds = 0.15  # Until it heeds the buttons.

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self._has_failed = False
        self._cause: Mark | None = None
        self._notes: list[int] = []
        self._header = self.memory.read(native_image.START, native_image.HEADER.size)
        # Real RAM holds anything, and the runtime's random numbers begin from that.
        self.memory.write(Variable.RANDOM_STATE, self.hardware.chance.randbytes(NUMBER_BYTES))
        board.motors.take_over()
        self._undo.callback(board.motors.hand_back)
        board.speaker.is_measured = False
        self._undo.callback(setattr, board.speaker, "is_measured", True)
        self.watch(range(Variable.MOTORS, Variable.MOTORS + 2 * PORTS, 2), self._on_motor)
        self.watch([Variable.NOTE_SOUND], self._on_sound)
        self.watch([Variable.STATE], self._on_state)
        if log := native_image.HEADER.unpack(self._header)[2]:
            self.observe(log, self._on_log)
        self.watch([Variable.LAMP], self._on_lamp)
        self.watch_packets(self._on_packet)

    @property
    def free_memory(self) -> int:
        """What is left for the log."""
        logged = native_image.LOG_TOP - self.memory.word(Variable.LOG_POINTER)
        return native_image.log_room(self._header) * native_image.LOG_ENTRY.size - logged

    def attach(self, source_map: SourceMap) -> None:
        for mark in reversed(source_map.marks):  # Into the order of the code.
            if mark.probe:
                self.observe(native_image.START + mark.start, partial(self._on_probe, mark.probe, mark))
            elif mark.failure:
                self.observe(native_image.START + mark.start, partial(self._on_failure, mark.failure, mark))

    def _on_probe(self, probe: Probe, mark: Mark) -> None:
        if mark.pending is None:
            self._notes.append(probes.read(self.cpu, probe.operands[0]))
        elif (detail := probes.failure_of(self.cpu, probe)) is not None:
            self._cause = mark._replace(detail=detail)
            if not mark.is_tested:
                self._on_failure(mark.pending, mark)

    def _on_failure(self, kind: Fault, mark: Mark) -> None:
        if not self._has_failed:
            self._has_failed, mark = True, self._cause or mark
            self.fail(fault(kind, mark.detail, self._notes, Type.INT32), mark, "")

    def _on_log(self) -> None:
        registers = self.cpu.registers
        value = native_image.number_in(registers[2], struct.pack(">2H", registers[0], registers[1]))
        self.hardware.log(value, registers[2])

    def _on_state(self, address: int) -> None:
        state = self.memory.byte(address)
        if state >= State.FAILED and not self._has_failed:
            line = self.memory.word(Variable.NUMBER + 2)
            self.fail(
                fault(Fault[FAULT_NAMES[state - State.FAILED]], int_type=Type.INT32), None, f"line {line}"
            )
        self._has_failed, self._cause, self._notes = False, None, []
        self.set_running(state == State.RUNNING)
        self.cpu.stop()  # So that the world may act on the change before the processor runs on.

    def _on_motor(self, address: int) -> None:
        motor, (bits, pattern) = (address - Variable.MOTORS) // 2, self.memory.read(address, 2)
        mode = MODES[bits >> SHIFTS[motor]]
        resting = {state.mode: state for state in (COASTING, BRAKING)}
        self.hardware.drive(motor, resting.get(mode) or MotorState(mode, pattern.bit_count() - 1))

    def _on_sound(self, address: int) -> None:
        now, (sound, ticks) = self.hardware.now, self.memory.read(address, 2)
        if sound:
            self.hardware.tell(Sound(now, sound - 1))
        elif ticks:
            self.hardware.tell(Tone(now, self.memory.word(Variable.NOTE_HERTZ), ticks / 100))

    def _on_lamp(self, address: int) -> None:
        if self.memory.byte(address) == native_image.SENDING:
            start, end = self.memory.word(Variable.FRAME_NEXT), self.memory.word(Variable.FRAME_END)
            self.board.transceiver.foretell(self.memory.read(start, end - start))

    def _on_packet(self, body: bytes) -> None:
        if self.is_running:
            self.hardware.tell(Sent(self.hardware.now, body))
