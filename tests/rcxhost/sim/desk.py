"""A tower and a brick, and a PC that is as plain as can be."""

import json
import subprocess
from pathlib import Path

from rcxc.formats.lego_image import Chunk, Image, Kind, write_image
from rcxhost.link.firmware_image import PASSWORD
from rcxhost.link.packets import HEADER, frame
from rcxhost.sim import Air, Brick, Echo, Timeline, VirtualTower
from rcxhost.sim.brick.happenings import Notice, Printed

VECTORS = json.loads((Path(__file__).parents[2] / "vectors" / "rcx-vectors.json").read_text(encoding="utf-8"))
BATTERY_SECONDS = 5  # By then LEGO's firmware has measured it.


def image_of(*tasks, subs=()):
    """An `.rcx` file from tasks and subs in hex."""
    chunks = [Chunk(Kind.TASK, number, bytes.fromhex(code)) for number, code in enumerate(tasks)]
    chunks += [Chunk(Kind.SUB, number, bytes.fromhex(code)) for number, code in enumerate(subs)]
    return write_image(Image(tuple(chunks)))


def compile_nqc(source, folder):
    (folder / "program.nqc").write_text(source + "\n", encoding="utf-8")
    subprocess.run(["nqc", "-TRCX2", "-Oprogram.rcx", "program.nqc"], cwd=folder, check=True)
    return (folder / "program.rcx").read_bytes()


def block(opcode, number, data):
    head = bytes([opcode]) + number.to_bytes(2, "little") + len(data).to_bytes(2, "little")
    return head + data + bytes([sum(data) & 0xFF])


class Desk:
    misses_first_query = True  # After an unlock.

    def __init__(self, firmware="lego", program=None, **brick_settings):
        self.timeline = Timeline()
        self.air = Air(self.timeline)
        self.tower = VirtualTower(self.air, echo=Echo.ABSENT, sleep_after=None)
        self.brick = Brick(self.air, firmware=firmware, **brick_settings)
        self.happenings = []
        self.brick.watch(self.happenings.append)
        if program is not None:
            self.load(program)

    def load(self, program):
        self.brick.load(program)

    def start(self):
        self.brick.press_run()

    def firmware_file(self):
        """What a download of LEGO's 3.32 sends. The model looks only at its checksum."""
        firmware = bytearray(PASSWORD.ljust(24944, b"\0"))
        rest = 0x2F8E - sum(firmware)
        firmware[100 : 100 + rest // 255 + 1] = b"\xff" * (rest // 255) + bytes([rest % 255])
        return firmware

    def await_battery(self):
        self.timeline.sleep(BATTERY_SECONDS)

    def exchange(self, data):
        """Send bytes, and return all that comes back."""
        self.tower.write(data)
        self.timeline.sleep(len(data) * self.tower.line.byte_time)
        heard = b""
        while more := self.tower.read(0.15):
            heard += more
        return heard

    def ask(self, body):
        """The reply's body in hex, or None."""
        body = bytes.fromhex(body) if isinstance(body, str) else body
        heard = self.exchange(frame(body))
        if not heard:
            return None
        reply = heard[len(HEADER) : -2 : 2]
        assert heard == frame(reply)
        return reply.hex()

    def poll(self, source, argument):
        self.ask("10")
        return int.from_bytes(
            bytes.fromhex(self.ask(bytes([0x12, source, argument])))[1:], "little", signed=True
        )

    def variable(self, slot):
        return self.poll(0, slot)

    def set_variable(self, slot, value):
        self.ask("10")
        self.ask(bytes([0x14, slot, 2]) + value.to_bytes(2, "little", signed=True))

    def run(self, seconds=60.0):
        """Press Run and wait for the end. Returns what was printed."""
        self.start()
        self.timeline.run_until(self.timeline.now() + seconds, lambda: not self.brick.is_running)
        return self.printed

    def all(self, kind):
        return [happening for happening in self.happenings if isinstance(happening, kind)]

    @property
    def printed(self):
        return [printed.value for printed in self.all(Printed)]

    @property
    def notices(self):
        return "\n".join(notice.text for notice in self.all(Notice))
