"""A brick without firmware: the ROM takes a download, and little else."""

from rcxc.formats.opcodes import KEY, TOGGLE, UNLOCK_KEY, Op
from rcxhost.link.firmware_image import LARGEST_FIRMWARE, PASSWORD, FirmwareImage
from rcxhost.link.formats import Block, Status
from rcxhost.link.packets import UNLOCK_TEXT
from rcxhost.sim.brick.devices.hardware import Hardware, SystemSound
from rcxhost.sim.brick.rom.system import ROM_VERSION, Switches, System

# The ROM has no answer of its own to these, and gives its last one again.
NOT_SERVED = frozenset(Op) - {Op.MESSAGE, Op.REMOTE}


class Loader(System):
    def __init__(self, hardware: Hardware, switches: Switches) -> None:
        super().__init__(hardware, switches)
        self.has_heard = False
        self._last_opcode: int | None = None
        self._last_reply: bytes | None = None
        self._checksum: int | None = None  # Of the image that is on its way.
        self._image = bytearray()
        self._block_number = 0
        self._block_start: int | None = None

    def switch_on(self) -> None:
        self._last_opcode = self._last_reply = None

    def switch_off(self) -> None:
        self._checksum = None

    def receive(self, body: bytes) -> None:
        self.has_heard = True
        opcode = body[0] & ~TOGGLE
        if body[0] == self._last_opcode and opcode != Op.PING:
            self._repeat()
        elif opcode == Op.PING:
            self._answer(body)
        elif opcode == Op.VERSIONS:
            self._answer(body, ROM_VERSION + bytes(4) if body[1:] == KEY else b"")
        elif opcode == Op.DELETE_FIRMWARE:
            self._checksum = None
            self._answer(body)
        elif opcode == Op.BEGIN_FIRMWARE:
            self._begin(body)
        elif opcode == Op.BLOCK:
            status = self._store(Block.parse(body))
            if status is not None:
                self._answer(body, bytes([status]))
        elif opcode == Op.UNLOCK_FIRMWARE:
            self._unlock(body)
        elif opcode in NOT_SERVED:
            self._repeat()

    def _answer(self, request: bytes, data: bytes = b"") -> None:
        self._last_opcode = request[0]
        self._last_reply = self.hardware.infrared.answer(request[0], data)

    def _repeat(self) -> None:
        if self._last_reply is not None:
            self.hardware.infrared.reply(self._last_reply)

    def _begin(self, body: bytes) -> None:
        self._checksum = int.from_bytes(body[3:5], "little")
        self._image.clear()
        self._block_number, self._block_start = 0, None
        self.hardware.say("a firmware download has begun")
        self._answer(body, bytes([Status.OK]))

    def _store(self, block: Block) -> Status | None:
        """A repeated number replaces its block, and a skipped one gets no answer."""
        if self._checksum is None:
            return Status.NOT_BEGUN
        is_repeat = block.number == self._block_number and self._block_start is not None
        if not is_repeat and block.number not in (0, self._block_number + 1):
            return None
        if not block.is_sound:
            return Status.BAD_BLOCK_SUM
        if not is_repeat:
            self._block_number, self._block_start = block.number, len(self._image)
        self._image[self._block_start :] = block.data
        if block.number == 0:
            if not self._is_whole():
                return Status.BAD_IMAGE_SUM
            self.hardware.speaker.sound(SystemSound.QUICK_SWEEP_UP)
        return Status.OK

    def _is_whole(self) -> bool:
        image = FirmwareImage(bytes(self._image))
        return 0 < len(image.data) <= LARGEST_FIRMWARE and image.checksum == self._checksum

    def _unlock(self, body: bytes) -> None:
        if body[1:] != UNLOCK_KEY or self._checksum is None or not self._is_whole():
            self.hardware.speaker.sound(SystemSound.BUZZ)
            self.hardware.say("refused to start the firmware: it has not arrived whole")
            return
        if PASSWORD not in self._image:
            self.hardware.warn_once(
                f"a real brick would refuse this firmware, which lacks {PASSWORD.decode()!r}"
            )
        self._answer(body, UNLOCK_TEXT)
        self.switches.unlock(FirmwareImage(bytes(self._image)))
