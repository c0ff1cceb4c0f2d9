"""Small assembly programs on an emulated RCX."""

from rcxc.backends.h8.runtime import calls
from rcxc.backends.h8.runtime.image import TaskStack, link_program
from rcxc.formats.h8.nodes import Label, Place, Section
from rcxc.formats.h8.parser import parse_items
from rcxc.ir.primitives import Effect
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.emulated.monitors.monitor import Monitor
from rcxhost.sim.brick.happenings import Started
from tests.rcxhost.sim.desk import Desk

FOREVER = "1: mov.w #1000, r0\nbsr rt_wait\nbra 1b"
PRINT_WORD = "print_word: mov.w r0, r1\nshll r0h\nsubx r0l, r0l\nmov.b r0l, r0h\nbra rt_print"
SPIN = "1: bra 1b"


def items_of(*parts):
    """Each part is text, a `Call`, or a list of items or of more parts."""
    items = []
    for part in parts:
        if isinstance(part, str):
            items += parse_items(part)
        elif isinstance(part, list):
            items += items_of(*part)
        else:
            items += part.items if isinstance(part, calls.Call) else [part]
    return items


def build(*tasks, stack=0):
    """Each task is a part, as `items_of` takes them."""
    sections = [
        Section(Place.TEXT, [Label(f"_task{number}"), *items_of(task, "bra rt_exit")])
        for number, task in enumerate(tasks)
    ]
    sections.append(Section(Place.TEXT, parse_items(PRINT_WORD)))
    return link_program(sections, [TaskStack(f"_task{number}", stack) for number in range(len(tasks))])


def load32(value):
    return f"mov.w #{value >> 16 & 0xFFFF}, r0\nmov.w #{value & 0xFFFF}, r1"


def say(value):
    return [load32(value), calls.do(Effect.PRINT)]


def say_reading(reading, argument=0, modes=None):
    return [calls.read(reading, argument, modes or {}), "bsr print_word"]


def wait(milliseconds):
    return f"mov.w #{milliseconds}, r0\nbsr rt_wait"


def start(task):
    return f"mov.w #rt_task_{task}, r0\nbsr rt_start"


def motor(mask, mode, power=7):
    return [f"mov.w #{power}, r0", calls.do(Effect.MOTOR, [mask, mode])]


def beep(hertz, ticks):
    return [f"mov.w #{hertz}, r0\nmov.w #{ticks}, r1", calls.do(Effect.TONE)]


class Rig(Desk):
    """Every wait fails the test if the image has broken one of the brick's rules, or crashed it."""

    def __init__(self, *tasks, stack=0):
        super().__init__("none")
        self.linked = build(*tasks, stack=stack)
        self.system = self.brick.emulate(FirmwareImage(self.linked.data))
        self.board, self.memory = self.system.board, self.system.board.memory
        self.wait(self.system.monitor.boot_seconds)

    def unmonitored(self):
        """From now on only the devices say what happens."""
        self.system.monitor.close()
        self.system.monitor = Monitor(self.board)
        return self

    def wait(self, seconds):
        self.timeline.sleep(seconds)
        assert not self.system.rules.breaches, self.system.rules.breaches
        assert not self.system.is_halted, self.brick.fault

    def press(self, *buttons):
        """Returns a little after the release."""
        self.wait(self.system.press(*buttons, seconds=0.05) - self.timeline.now() + 0.3)

    def start(self):
        """Returns as the program begins."""
        before = len(self.all(Started))
        self.system.press(Button.RUN, seconds=0.05)
        self.timeline.run_until(self.timeline.now() + 1, lambda: len(self.all(Started)) > before)
        self.started = self.all(Started)[before].time
        return self

    def finish(self, seconds=5.0):
        """Starts the program, and returns what it has printed by its end."""
        self.start().timeline.run_until(self.started + seconds, lambda: not self.brick.is_running)
        self.wait(0)
        assert not self.brick.is_running
        return self.printed

    def times(self, kind):
        """In whole milliseconds since the start."""
        return [round(1000 * (happening.time - self.started)) for happening in self.all(kind)]
