"""One virtual brick in front of one virtual tower, and ways to spoil the link between them."""

from rcxc.formats.lego_image import read_image
from rcxc.formats.opcodes import TOGGLE
from rcxhost.flash import Reporter
from rcxhost.link.packets import HEADER
from rcxhost.link.towers import Tower
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.tower import Echo


class Log(Reporter):
    def __init__(self, agrees=True):
        self.agrees = agrees
        self.lines = []
        self.steps = []

    def note(self, text):
        self.lines.append(text)

    def warn(self, text):
        self.lines.append(f"warning: {text}")

    def progress(self, title, done, total):
        self.steps.append((done, total))

    def confirm(self, question):
        self.lines.append(question)
        return self.agrees

    def __contains__(self, words):
        return any(words in line for line in self.lines)


class Desk:
    def __init__(self, firmware="lego", seed=0, loss=0.0, echo=Echo.WHOLE):
        self.timeline = Timeline(seed)
        self.air = Air(self.timeline, loss=loss)
        self.wire = VirtualTower(self.air, echo=echo)
        self.brick = Brick(self.air, firmware=firmware)
        self.brick.deaf_after_sending = 0.029
        self.tower = Tower(self.wire, self.timeline)
        self.log = Log()
        self.packets = []
        self.air.watch(lambda sent: len(sent.data) > 1 and self.packets.append(sent))

    def requests(self, opcode):
        """The bodies that the tower has sent with this opcode, toggled or not."""
        return [body(sent) for sent in self.packets if sent.from_tower and body(sent)[0] & ~TOGGLE == opcode]

    def at_packet(self, number, action):
        """`action(transmission)` gives what arrives in place of that packet, counting both sides from 1."""
        self.air.tamper = lambda sent: action(sent) if self.packets[number - 1 :] == [sent] else None

    def holds(self, image, slot=0):
        stored = self.brick.stored_program(slot)
        if not image.startswith(b"RCXI"):
            return stored == image
        return stored is not None and set(stored.chunks) == set(read_image(image).chunks)


def body(sent):
    return sent.data[len(HEADER) :: 1 + sent.line.complements][:-1]
