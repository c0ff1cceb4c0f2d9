"""An emulated brick and a tower, with small images in hex."""

from rcxhost.link.firmware_image import LOAD_ADDRESS, PASSWORD, FirmwareImage
from rcxhost.sim.brick.emulated.layout import SECOND
from tests.rcxhost.sim.desk import Desk

# Clear the standby bit, and sleep for ever.
IDLE = "7fc47270 0180 40fc"
SCRATCH = 0x9000


def image_of(code):
    return FirmwareImage(bytes.fromhex(code) + PASSWORD)


class Rig(Desk):
    """With `code` None, the brick is blank."""

    def __init__(self, code=IDLE):
        super().__init__("none")
        self.system = self.brick.emulate(None if code is None else image_of(code))
        self.board = self.system.board
        self.cpu, self.memory = self.board.cpu, self.board.memory
        self.wait(0.0001)

    def wait(self, seconds):
        """Afterwards the processor is at the timeline's moment, even if it sleeps."""
        self.timeline.sleep(seconds)
        self.system.catch_up()

    def poke(self, **registers):
        """`poke(ffc8=1)`, in the order given."""
        for name, value in registers.items():
            self.memory.set_byte(int(name, 16), value)
        self.system.catch_up()

    def count_interrupts(self, ram_vector, acknowledge):
        """The times at which a handler is entered."""
        times, handler = [], 0xFE00 + ram_vector % 0x100

        def handle():
            times.append(self.cpu.now / SECOND)
            acknowledge()
            return self.cpu.pop()

        self.cpu.replace(handler, handle)
        self.memory.set_word(ram_vector, handler)
        return times

    def clear_flags(self, address, flags):
        self.memory.set_byte(address, self.memory.byte(address) & ~flags)

    def call(self, address, r6=0, *on_stack, seconds=0.0004):
        """A routine of the ROM. Returns R6."""
        cpu = self.cpu
        while not cpu.is_asleep:
            self.wait(0.00005)
        stack = cpu.registers[7]
        for argument in (*reversed(on_stack), LOAD_ADDRESS):
            cpu.push(argument)
        cpu.registers[6], cpu.pc, cpu.is_asleep = r6, address, False
        self.system.catch_up()
        self.wait(seconds)
        while not cpu.is_asleep:
            self.wait(0.00005)
        cpu.registers[7] = stack
        return cpu.registers[6]
