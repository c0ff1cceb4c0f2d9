"""leJOS as the PC and the buttons meet it. While a program runs, every packet goes to the program."""

from rcx import Button
from rcxc.artifact import SourceMap
from rcxc.errors import UserError
from rcxc.formats.opcodes import TOGGLE, Op
from rcxhost.link.formats import LEJOS_BEGIN, Block, Status
from rcxhost.sim.brick.devices.hardware import Hardware, SystemSound
from rcxhost.sim.brick.happenings import COASTING
from rcxhost.sim.brick.lejos.heap import LOAD_ADDRESSES, MEMORY_END
from rcxhost.sim.brick.lejos.image import MAGIC, Image
from rcxhost.sim.brick.lejos.machine import Machine
from rcxhost.sim.brick.rom.system import ROM_VERSION, Switches, System
from rcxhost.sim.brick.vm.faults import ProgramError

SAFETY_MARGIN = 100  # A download is given up once it is this near the end of memory.
REMOTE_FIRST_PROGRAM = 0x02
RUN_BUTTON, VIEW_BUTTON, PRGM_BUTTON = 1, 2, 4
PRESS_SECONDS = 0.1


class LejosFirmware(System):
    def __init__(self, hardware: Hardware, switches: Switches, version: int) -> None:
        super().__init__(hardware, switches)
        self.machine = hardware.processor = Machine(hardware, LOAD_ADDRESSES[version])
        self._room = MEMORY_END - LOAD_ADDRESSES[version]
        self._program: bytes | None = None
        self._entry = 0
        self._download: bytearray | None = None
        self._next_block = 1
        self._last_opcode = 0

    @property
    def is_running(self) -> bool:
        return self.machine.is_running and not self.machine.is_lingering

    @property
    def free_memory(self) -> int:
        return self.machine.heap.free if self.is_running else self._room - len(self._program or b"")

    def stored_program(self, slot: int) -> bytes | None:
        return self._program

    def load(self, image: bytes, slot: int, name: str) -> None:
        if len(image) > self._room:
            raise UserError(
                f"{name} takes {len(image)} bytes, and the brick has room for {self._room}", "shorten it"
            )
        try:
            Image(image)
        except ProgramError as error:
            raise UserError(f"cannot load {name}: {error.message}", error.hint) from None
        self.machine.stop()
        self.machine.has_crashed = False
        self._program, self._download, self._entry = image, None, 0

    def switch_on(self) -> None:
        self.machine.restart_clock(self.hardware.switched_on_at)

    def switch_off(self) -> None:
        self.machine.stop()
        self.machine.has_crashed = False
        self._download = None
        self.hardware.drive_all(COASTING)

    def press_run(self) -> None:
        if self.is_running:
            self._hold(RUN_BUTTON)
        elif self._program is not None and not self.machine.has_crashed:
            self.machine.stop()  # A program that lingers gives way to Run.
            self.machine.start(self._program, self._entry)

    def press_prgm(self) -> None:
        if self.is_running:
            self._hold(PRGM_BUTTON)
        else:
            self._entry += 1

    def set_button(self, button: Button, is_down: bool) -> None:
        rom, bit = self.machine.rom, VIEW_BUTTON if button is Button.VIEW else PRGM_BUTTON
        rom.buttons = rom.buttons & ~bit | bit * is_down

    def receive(self, body: bytes) -> None:
        opcode, answer = body[0] & ~TOGGLE, self.hardware.infrared.answer
        self.machine.interrupt()
        if self.machine.is_running:
            self.machine.rom.receive(body)
        elif self.machine.has_crashed:
            return
        elif opcode == Op.PING:
            answer(body[0])
        elif opcode == Op.VERSIONS:
            answer(body[0], ROM_VERSION + bytes(4))
        elif opcode == Op.DELETE_FIRMWARE:
            answer(body[0])
            self.switches.erase()
        elif opcode == Op.BLOCK:
            self._take_block(body[0], Block.parse(body))
        elif opcode == LEJOS_BEGIN and self._download is None:
            self._program, self._download, self._next_block = None, bytearray(), 1
            self._last_opcode = body[0]
            self.machine.source_map = SourceMap()
            answer(body[0], MAGIC)
        elif opcode == Op.REMOTE and body[1] & REMOTE_FIRST_PROGRAM and self._program is not None:
            self.press_run()
        else:
            self._reset_download("another packet came")

    def _hold(self, button: int) -> None:
        rom = self.machine.rom

        def release() -> None:
            self.machine.interrupt()
            rom.buttons &= ~button

        rom.buttons |= button
        self.hardware.timeline.call_later(PRESS_SECONDS, release)

    def _take_block(self, opcode: int, block: Block) -> None:
        download = self._download
        status = Status.BAD_BLOCK_SUM if not block.is_sound else Status.LEJOS_NOT_BEGUN * (download is None)
        self.hardware.infrared.answer(opcode, bytes([status]))
        if status or download is None:
            self._reset_download("a block's sum was wrong")
        elif opcode != self._last_opcode:
            self._last_opcode = opcode
            download += block.data
            if block.number == 0 and self._next_block > 1:
                self._install(bytes(download))
            elif len(download) >= self._room - SAFETY_MARGIN:
                self._reset_download("memory is full")
            elif block.number != self._next_block:
                self._reset_download(f"block {block.number} came in place of {self._next_block}")
            else:
                self._next_block += 1

    def _install(self, image: bytes) -> None:
        if image.startswith(MAGIC):
            self._program, self._download, self._entry = image, None, 0
            self.hardware.say(f"got a program of {len(image)} bytes")
        self._reset_download("the image does not start with ca f6")

    def _reset_download(self, reason: str) -> None:
        if self._download is not None:
            self.hardware.say(f"gave up the download: {reason}")
        self._download = None
        self.hardware.speaker.sound(SystemSound.TWO_BEEPS)
