"""The ROM's own program: it starts the drivers, takes a firmware download, and calls the firmware."""

from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

from rcxc.formats.opcodes import KEY, TOGGLE, UNLOCK_KEY, Op
from rcxhost.link.firmware_image import CHECKED_BYTES, LOAD_ADDRESS, PASSWORD, FirmwareImage
from rcxhost.link.formats import Status
from rcxhost.link.packets import NORMAL, UNLOCK_TEXT, Line, reply_opcode
from rcxhost.sim.brick.devices.hardware import SystemSound
from rcxhost.sim.brick.devices.infrared import REPLY_DELAY
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.emulated.devices.timers import ShortTimer
from rcxhost.sim.brick.emulated.layout import MILLISECOND, SECOND
from rcxhost.sim.brick.emulated.rom.arithmetic import Arithmetic
from rcxhost.sim.brick.emulated.rom.dispatchers import (
    BARE_RETURN,
    NO_INSTRUCTION,
    RAM_VECTORS,
    RESET,
    burn_dispatchers,
)
from rcxhost.sim.brick.emulated.rom.link import Link
from rcxhost.sim.brick.emulated.rom.panel import SWITCH_OFF, Panel
from rcxhost.sim.brick.emulated.rom.receiver import HAS_COMPLEMENTS
from rcxhost.sim.brick.emulated.rom.routines import LINGER, Driver, linger, routine
from rcxhost.sim.brick.emulated.rom.sensors import Sensors
from rcxhost.sim.brick.emulated.rom.tick import MINUTES_LEFT, Tick
from rcxhost.sim.brick.h8.instructions import STACK_POINTER
from rcxhost.sim.brick.rom.loader import NOT_SERVED
from rcxhost.sim.brick.rom.system import ROM_VERSION

MAIN_LOOP = 0x0580
MAJOR_VERSION = 0x094C  # LEGO's firmware reads it out of an instruction of the ROM.
STACK = 0xFF7C
VARIABLES = range(0xEE5E, 0xF000)
# A fast-mode stub restarts the drivers with these, and sets `LISTENING` before it returns.
LOOP_STATE, RUN_FLAGS, TIMERS, LISTENING = 0xEE5E, 0xEE64, 0xEE74, 13
PACKET_FLAG = RUN_FLAGS + 4
MINUTES_AWAKE = 15
DEBOUNCE = 50 * MILLISECOND
STANDING = 0x3006

# The loader is a generator. It yields None to wait for an interrupt, or the address of code to call.
Steps = Iterator[int | None]


class LoaderState(NamedTuple):
    """As an image leaves it."""

    line: Line = NORMAL
    waiting_packet: bytes = b""
    is_on: bool = True


class Loader(Driver):
    """The whole ROM. `on_entry` is told of each image that is about to start, and `on_return` of its end."""

    def __init__(
        self,
        board: Board,
        on_entry: Callable[[FirmwareImage], None],
        on_return: Callable[[LoaderState], None],
    ) -> None:
        super().__init__(board)
        burn_dispatchers(board.memory)
        board.memory.fill_rom(MAJOR_VERSION, [NO_INSTRUCTION | ROM_VERSION[1]])
        Arithmetic(board)
        self._tick = Tick(board)
        self._sensors = Sensors(board, self._tick)
        self._panel = Panel(board)
        self._link = Link(board)
        self._on_entry, self._on_return = on_entry, on_return
        self._is_in_firmware = False
        self._steps = self._main()
        self._checksum: int | None = None  # Of the image that is on its way.
        self._entry = self._end = LOAD_ADDRESS
        self._block_number = 0
        self._last_opcode: int | None = None
        self._last_reply = b""
        board.cpu.replace(RESET, self._reset)
        board.cpu.replace(MAIN_LOOP, self._resume)
        board.cpu.replace(LINGER, lambda: linger(board.cpu))

    def boot(self, image: FirmwareImage | None) -> None:
        """Reset the brick and leave it switched on. An image starts as if it had just been downloaded."""
        self.board.reset()
        self._reset()
        self.cpu.pc = MAIN_LOOP
        if image is not None:
            self.memory.write(LOAD_ADDRESS, image.data)
        self._steps = self._main(image)

    @routine(0x0688, states=1800)
    def start_drivers(self) -> None:
        self._sensors.start()
        self._panel.start()
        self._panel.prepare_power()
        self._link.start(PACKET_FLAG, TIMERS, 1, 1)
        self._checksum = self._last_opcode = None
        self._last_reply = b""
        self._panel.show(STANDING)
        self._panel.refresh()

    def _reset(self) -> int:
        """Timer 0's count is zero after a real reset, and then the brick switches off."""
        stays_on = self.memory.byte(self.board.tone_timer.address + ShortTimer.COUNT)
        self._leave_firmware(LoaderState(is_on=bool(stays_on)))
        self.cpu.registers[STACK_POINTER] = STACK
        self.memory.write(VARIABLES.start, bytes(len(VARIABLES)))
        for vector in RAM_VECTORS:
            self.set_handler(vector, BARE_RETURN)
        self._steps = self._main(is_off=not stays_on)
        return MAIN_LOOP

    def _resume(self) -> int:
        address = next(self._steps)
        if address is None:
            self.cpu.sleep()
            return MAIN_LOOP
        self.cpu.push(MAIN_LOOP)
        return address

    def _main(self, image: FirmwareImage | None = None, is_off: bool = False) -> Steps:
        self._start()
        if is_off:
            yield from self._switch_off()
        while True:
            image = image or (yield from self._serve())
            yield from self._switch_off() if image is None else self._enter(image)
            image = None

    def _start(self) -> None:
        self._tick.start(TIMERS, RUN_FLAGS)
        self.start_drivers()
        self.memory.set_byte(LOOP_STATE, LISTENING)
        self.memory.set_word(TIMERS + MINUTES_LEFT, MINUTES_AWAKE)

    def _stop(self) -> None:
        self._link.stop()
        self._sensors.stop()
        self._panel.stop()
        self._tick.stop()
        self.memory.set_byte(LOOP_STATE, 0)

    def _wait(self, states: int) -> Steps:
        end = self.cpu.now + states
        while self.cpu.now < end or self._link.is_sending:
            yield None

    def _await_release(self) -> Steps:
        while self.board.ports.is_pressed(Button.ON_OFF):
            yield from self._wait(DEBOUNCE)
        yield from self._wait(DEBOUNCE)

    def _switch_off(self) -> Steps:
        yield from self._await_release()
        self._panel.clear()
        self._panel.refresh()
        self._stop()
        yield SWITCH_OFF
        self._start()
        yield from self._await_release()

    def _enter(self, image: FirmwareImage) -> Steps:
        self._stop()
        self._is_in_firmware = True
        self._on_entry(image)
        yield image.entry
        if self.memory.byte(LOOP_STATE) != LISTENING:
            self._start()
        receiver = self._link.receiver
        line = self.hardware.infrared.line._replace(complements=bool(self.memory.byte(HAS_COMPLEMENTS)))
        self._leave_firmware(LoaderState(line, bytes(receiver.packet) if receiver.is_waiting else b""))

    def _leave_firmware(self, state: LoaderState) -> None:
        if self._is_in_firmware:
            self._is_in_firmware = False
            self._on_return(state)

    def _serve(self) -> Generator[int | None, None, FirmwareImage | None]:
        """Until an image is unlocked, or it is time to switch off."""
        receiver, minutes = self._link.receiver, TIMERS + MINUTES_LEFT
        while self.memory.words[minutes] and not self.board.ports.is_pressed(Button.ON_OFF):
            if not receiver.is_waiting:
                yield None
                continue
            packet, receiver.is_waiting = bytes(receiver.packet), False
            self.memory.set_word(minutes, MINUTES_AWAKE)
            if reply := self._answer(packet):
                self._last_opcode, self._last_reply = packet[0], reply
                yield from self._wait(round(self.hardware.infrared.air.wait(REPLY_DELAY) * SECOND))
                self._link.transmit(self._link.frame(reply))
                yield from self._wait(0)
                if reply[1:] == UNLOCK_TEXT:
                    return FirmwareImage(
                        self.memory.read(LOAD_ADDRESS, self._end - LOAD_ADDRESS), self._entry
                    )
        return None

    def _answer(self, packet: bytes) -> bytes:
        if not packet:
            return b""
        opcode, data = packet[0] & ~TOGGLE, None
        if packet[0] == self._last_opcode and opcode != Op.PING:
            return self._last_reply
        if opcode == Op.PING:
            data = b""
        elif opcode == Op.VERSIONS:
            data = ROM_VERSION + bytes(4) if packet[1:] == KEY else b""
        elif opcode == Op.DELETE_FIRMWARE:
            self._checksum, data = None, b""
            self._link.receiver.set_pointer(0)
        elif opcode == Op.BEGIN_FIRMWARE:
            data = self._begin(packet)
        elif opcode == Op.BLOCK:
            data = self._check_block(packet)
        elif opcode == Op.UNLOCK_FIRMWARE:
            data = self._unlock(packet)
        elif opcode in NOT_SERVED:
            return self._last_reply
        return b"" if data is None else bytes([reply_opcode(packet[0])]) + data

    def _begin(self, packet: bytes) -> bytes:
        self._entry, self._checksum = (int.from_bytes(packet[at : at + 2], "little") for at in (1, 3))
        self._block_number, self._end = 0, LOAD_ADDRESS
        self.memory.write(LOAD_ADDRESS, bytes(CHECKED_BYTES))
        self._link.receiver.set_pointer(LOAD_ADDRESS)
        self.hardware.say("a firmware download has begun")
        return bytes([Status.OK])

    def _check_block(self, packet: bytes) -> bytes | None:
        """A skipped number gets no answer."""
        number = int.from_bytes(packet[1:3], "little")
        if self._checksum is None:
            return bytes([Status.NOT_BEGUN])
        if number not in (0, self._block_number, self._block_number + 1):
            return None
        if packet[3:4] != packet[4:5]:
            return bytes([Status.BAD_BLOCK_SUM])
        self._block_number, self._end = number, self._link.receiver.pointer
        if number == 0:
            if not self._is_whole():
                return bytes([Status.BAD_IMAGE_SUM])
            self.hardware.speaker.sound(SystemSound.QUICK_SWEEP_UP)
        return bytes([Status.OK])

    def _checked_part(self) -> FirmwareImage:
        return FirmwareImage(self.memory.read(LOAD_ADDRESS, CHECKED_BYTES))

    def _is_whole(self) -> bool:
        return self._checked_part().checksum == self._checksum

    def _unlock(self, packet: bytes) -> bytes | None:
        if packet[1:] != UNLOCK_KEY or not self._is_whole():
            problem = "it has not arrived whole"
        elif PASSWORD not in self._checked_part().data:
            problem = f"it lacks the text {PASSWORD.decode()!r}"
        else:
            return UNLOCK_TEXT
        self.hardware.speaker.sound(SystemSound.BUZZ)
        self.hardware.say(f"refused to start the firmware: {problem}")
        return None
