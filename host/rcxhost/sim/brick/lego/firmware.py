"""LEGO's firmware as the PC and the buttons meet it."""

from rcxc.artifact import SourceMap
from rcxc.errors import UserError
from rcxc.formats import limits
from rcxc.formats.lego_image import Image, Kind, read_image
from rcxc.formats.opcodes import ALL_MOTORS, KEY, PROGRAM_ONLY, TOGGLE, Drive, Op, Turn
from rcxc.ir.nodes import INT_MIN
from rcxhost.link.formats import Block, Status
from rcxhost.platforms import Firmware
from rcxhost.sim.brick.devices.hardware import Hardware, SystemSound
from rcxhost.sim.brick.happenings import COASTING
from rcxhost.sim.brick.lego.actions import action, log, word
from rcxhost.sim.brick.lego.instructions import ARITHMETIC, KNOWN, arithmetic, decode
from rcxhost.sim.brick.lego.machine import Machine
from rcxhost.sim.brick.lego.sources import Sources
from rcxhost.sim.brick.rom.system import ROM_VERSION, Switches, System

FORGETFULNESS = 0.71  # While a program runs, this share of repeated commands is carried out again.
COMMANDS = KNOWN - PROGRAM_ONLY - {Op.UPLOAD_RAM}
WITHOUT_REPLY = frozenset({Op.SEND_MESSAGE, Op.SEND_SERIAL})
CHUNK_KINDS: dict[int, Kind] = {
    **dict.fromkeys((Op.BEGIN_TASK, Op.DELETE_TASK, Op.DELETE_TASKS), Kind.TASK),
    **dict.fromkeys((Op.BEGIN_SUB, Op.DELETE_SUB, Op.DELETE_SUBS), Kind.SUB),
}
# The remote control's word: the first bit of each group of buttons.
REMOTE_MESSAGES, REMOTE_FORWARD, REMOTE_REVERSE, REMOTE_PROGRAMS, REMOTE_STOP, REMOTE_SOUND = (
    0,
    3,
    6,
    9,
    14,
    15,
)


class LegoFirmware(System):
    def __init__(self, hardware: Hardware, switches: Switches, version: int) -> None:
        super().__init__(hardware, switches)
        self.machine = hardware.processor = Machine(hardware, version, decode, switches.power_off)
        self._sources = Sources(self.machine, None)
        self._last_opcode: int | None = None
        self._last_reply: bytes | None = None
        self._remote_motors = 0

    @property
    def is_running(self) -> bool:
        return self.machine.is_running

    @property
    def display(self) -> int | float | None:
        self.machine.interrupt()
        return None if self.machine.view is None else self.machine.view()

    @property
    def free_memory(self) -> int:
        return self.machine.memory.free

    def stored_program(self, slot: int) -> Image | None:
        return self.machine.memory.program(slot)

    def load(self, image: bytes, slot: int, name: str) -> None:
        program, machine = read_image(image, name), self.machine
        machine.select(slot)
        for kind in (Kind.TASK, Kind.SUB):
            machine.delete(kind)
        size = sum(len(chunk.code) for chunk in program.chunks)
        if size > machine.memory.free:
            raise UserError(
                f"{name} takes {size} bytes, and the brick has room for {machine.memory.free}",
                "shorten the program",
            )
        machine.memory.chunks.update({(slot, kind, number): code for kind, number, code in program.chunks})

    def switch_on(self) -> None:
        machine = self.machine
        machine.restart_clock(self.hardware.switched_on_at)
        machine.timers[:] = [0] * limits.TIMERS
        machine.seed, machine.watch_offset = limits.POWER_ON_SEED, 0
        machine.motors.is_starved = False
        machine.motors.refresh()
        machine.gauge.start()
        machine.power_down.postpone()
        self._last_opcode = None

    def switch_off(self) -> None:
        machine = self.machine
        machine.stop_all()
        machine.view = machine.memory.download = None
        machine.sender.cancel()
        machine.gauge.stop()
        machine.power_down.stop()
        self.hardware.drive_all(COASTING)

    def press_run(self) -> None:
        self.machine.power_down.postpone()
        if self.is_running:
            self.machine.stop_all()
        else:
            self._end_lingering()
            self.machine.start(0)

    def press_prgm(self) -> None:
        self.machine.power_down.postpone()
        if not self.is_running:
            self._end_lingering()
            self.machine.select((self.machine.program + 1) % limits.PROGRAMS)

    def receive(self, body: bytes) -> None:
        machine, opcode = self.machine, body[0] & ~TOGGLE
        machine.power_down.postpone()
        is_repeat, self._last_opcode = body[0] == self._last_opcode and opcode != Op.PING, body[0]
        if opcode == Op.MESSAGE:
            machine.interrupt()
            machine.take_message(body[1])
        elif opcode == Op.REMOTE:
            machine.interrupt()
            self._obey_remote(int.from_bytes(body[1:], "big"))
        elif is_repeat and not self._forgets():
            if self._last_reply is not None:
                self.hardware.infrared.reply(self._last_reply)
            elif machine.live:  # A program shares the reply's flag, so even an unknown opcode gets one.
                self.hardware.infrared.answer(body[0])
        else:
            self._last_reply = None
            if opcode in COMMANDS and (
                opcode != Op.STORE or machine.version >= Firmware.LEGO.platform.oldest_version
            ):
                machine.interrupt()
                data = self._obey(opcode, body[1:])
                if data is not None:
                    self._last_reply = self.hardware.infrared.answer(body[0], data)

    def _end_lingering(self) -> None:
        """On a brick that takes a press of Run."""
        self.machine.stop_all(brake=False)

    def _forgets(self) -> bool:
        return bool(self.machine.live) and self.hardware.chance.random() < FORGETFULNESS

    def _obey(self, opcode: int, operands: bytes) -> bytes | None:
        """Carry out a command, and return what follows the opcode in the reply; None for no reply."""
        machine = self.machine
        if opcode in ARITHMETIC:
            arithmetic(machine, self._sources, bytes([opcode]) + operands)()
        elif (act := action(machine, self._sources, opcode, operands)) is not None:
            status = act()
            if opcode in WITHOUT_REPLY:
                return None
            if isinstance(status, Status):
                return bytes([status])
        elif opcode in CHUNK_KINDS:
            return self._edit_program(opcode, operands)
        elif opcode == Op.START_TASK:
            machine.start(operands[0])
        elif opcode == Op.STOP_TASK:
            machine.stop(operands[0])
        elif opcode == Op.BLOCK:
            return self._store(Block.parse(bytes([opcode]) + operands))
        elif opcode == Op.LOG:
            status = log(machine, operands[0], operands[1], is_output=False)
            return b"" if status is None else bytes([status])
        elif opcode == Op.DELETE_FIRMWARE:
            if operands == KEY:
                self.switches.erase()
            return None
        return self._report(opcode, operands)

    def _report(self, opcode: int, operands: bytes) -> bytes:
        machine = self.machine
        match opcode:
            case Op.POLL:
                read = self._sources.valid_reader(*operands)
                return (INT_MIN if read is None else read()).to_bytes(2, "little", signed=True)
            case Op.VERSIONS if operands == KEY:
                return ROM_VERSION + bytes([0, *map(int, str(machine.version))])
            case Op.BATTERY:
                return machine.gauge.millivolts.to_bytes(2, "little")
            case Op.MEMORY_MAP:
                return machine.memory.map()
            case Op.UPLOAD_DATALOG:
                return machine.memory.datalog.upload(word(operands, 0), word(operands, 2))
        return b""

    def _edit_program(self, opcode: int, operands: bytes) -> bytes:
        machine, kind = self.machine, CHUNK_KINDS[opcode]
        is_begin = opcode in (Op.BEGIN_TASK, Op.BEGIN_SUB)
        number = operands[is_begin] if operands else None
        if kind is Kind.TASK and number is not None:
            machine.stop(number)
        else:
            machine.stop_all(brake=False)
        machine.source_map = SourceMap()
        machine.forget_code()
        if is_begin:
            return bytes([machine.memory.begin(machine.program, kind, operands[1], word(operands, 3))])
        machine.delete(kind, number)
        return b""

    def _store(self, block: Block) -> bytes:
        memory = self.machine.memory
        download, status = memory.download, memory.store(block)
        if download is not None and memory.download is None:
            slot, kind, number = download.key
            self.machine.forget_code()
            self.hardware.say(
                f"program {slot + 1} got {kind.name.lower()} {number} ({download.length} bytes)"
            )
        return bytes([status])

    def _obey_remote(self, buttons: int) -> None:
        """Motors run while their buttons are down."""
        machine, motors = self.machine, self.machine.motors
        for message in (1, 2, 3):
            if buttons >> (REMOTE_MESSAGES + message - 1) & 1:
                machine.take_message(message)
        forward, reverse = (buttons >> first & ALL_MOTORS for first in (REMOTE_FORWARD, REMOTE_REVERSE))
        if forward | reverse | self._remote_motors:
            motors.set_drive(motors.own, Drive.BRAKE | self._remote_motors & ~(forward | reverse))
            motors.set_direction(motors.own, Turn.FORWARD | forward)
            motors.set_direction(motors.own, Turn.REVERSE | reverse)
            self._remote_motors = forward | reverse
            motors.set_drive(motors.own, Drive.ON | self._remote_motors)
        for program in range(limits.PROGRAMS):
            if buttons >> (REMOTE_PROGRAMS + program) & 1:
                machine.select(program)
                machine.start(0)
        if buttons >> REMOTE_STOP & 1:
            machine.stop_all()
        if buttons >> REMOTE_SOUND & 1:
            self.hardware.speaker.sound(SystemSound.TWO_BEEPS)
