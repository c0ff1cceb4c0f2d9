"""Runs a program's blocks, and does what lies between them: calls, exceptions and the change of threads."""

import struct
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any, NoReturn

from rcxc.artifact import Mark
from rcxc.ir import nodes as ir
from rcxc.ir.nodes import Fault
from rcxhost.sim.brick.devices.hardware import Hardware, SystemSound
from rcxhost.sim.brick.happenings import BRAKING, Ended, Faulted, Started
from rcxhost.sim.brick.lejos import image as records
from rcxhost.sim.brick.lejos import timing
from rcxhost.sim.brick.lejos.block import DEPTHS, key_of
from rcxhost.sim.brick.lejos.heap import Heap, Thrown
from rcxhost.sim.brick.lejos.image import Fixed, Image, Method
from rcxhost.sim.brick.lejos.natives import natives
from rcxhost.sim.brick.lejos.operations import HELPERS
from rcxhost.sim.brick.lejos.rom_calls import RomCalls
from rcxhost.sim.brick.lejos.threads import Thread, Threads
from rcxhost.sim.brick.lejos.translate import Context, Uninitialised, translate
from rcxhost.sim.brick.vm.faults import ProgramError, damaged, fault, mark_finder
from rcxhost.sim.brick.vm.processor import MILLISECOND, NEVER, Processor
from rcxhost.sim.timeline import Appointment

NOWHERE = -1  # The key while no thread can run.
CLOCK_MASK = 0xFFFF_FFFF
FAULTS: dict[int, Fault] = {
    Fixed.ArithmeticException: Fault.ZERO_DIVISOR,
    Fixed.ArrayIndexOutOfBoundsException: Fault.BAD_INDEX,
}
# The firmware verifies nothing, so damaged code can hand any word to anything.
SYMPTOMS_OF_DAMAGE = (LookupError, TypeError, ValueError, OverflowError, RecursionError, struct.error)


@lru_cache(maxsize=4096)  # The robots of a roster have most of their blocks in common.
def _compile(source: str) -> CodeType:
    return compile(source, "<leJOS block>", "exec")


MOST_NOTES = 16


class Machine(Processor):
    """The attributes that `start` makes exist only once a program has run."""

    def __init__(self, hardware: Hardware, load_address: int) -> None:
        super().__init__(hardware.timeline)
        self.hardware = hardware
        self.is_running = False
        self.is_lingering = False  # The program has ended, and only keeps its number or sound.
        self.has_crashed = False  # The firmware shows an uncaught exception, and waits for On-Off.
        self.key = NOWHERE
        self.at = 0  # The last instruction that could fail.
        self.words: list[int] = []
        self.polling: Appointment | None = None
        self._load_address = load_address
        self._blocks: dict[int, Callable[[list[int]], int]] = {NOWHERE: self._wait}
        self._find_mark = mark_finder(self.source_map, "image")
        self._has_company = False
        self._check_at = 0

    def start(self, data: bytes, entry: int) -> None:
        self.hardware.fault = None
        self.hardware.tell(Started(self.hardware.now))
        self.is_running = True
        self.at = 0
        try:
            self._set_up(Image(data), entry)
        except Thrown:
            self._fail(ProgramError("the program leaves no memory to run in", "make it smaller"), None)
        except ProgramError as error:
            self._fail(error, None)

    def stop(self) -> None:
        if self.is_running:
            self.is_running = False
            self.key = NOWHERE
            self.stop_polling()
            if not self.has_crashed:
                self.hardware.drive_all(BRAKING)
                self.hardware.show(None)
                self._cut_sound()
            self.linger()
            self.is_lingering = False

    def linger(self) -> None:
        if not self.is_lingering:
            self.is_lingering = True
            self.hardware.tell(Ended(self.hardware.now))

    def stop_polling(self) -> None:
        if self.polling is not None:
            self.polling.cancel()

    def time_in(self, milliseconds: int) -> int:
        """A sleep compares unsigned clock values, so one that would pass the wrap is over at once."""
        milliseconds &= CLOCK_MASK
        is_over = (self.clock(MILLISECOND) & CLOCK_MASK) + milliseconds > CLOCK_MASK
        return self.now if is_over else self.tick_after(milliseconds, MILLISECOND)

    def execute(self) -> None:
        idler, find_block = self.idler, self._blocks.get
        while self.now < self.limit:
            try:
                while self.now < self.limit:
                    key = self.key
                    if key == idler.place and idler.review():
                        return
                    self.key = (find_block(key) or self._prepare(key))(self.words)
                    if self._has_company and self.key != NOWHERE:
                        self.key = self._switch(self.key)
            except Thrown as thrown:
                self._catch(thrown)
            except ProgramError as error:
                self._fail(error, self._mark_here())
            except SYMPTOMS_OF_DAMAGE:
                self._fail(damaged("an instruction was given a word that makes no sense"), self._mark_here())

    def rest(self) -> bool:
        if self.key != NOWHERE:
            return True
        wake = self.next_due()
        if wake > self.limit:
            if self.limit > self.now:
                self.now = self.limit
            return False
        self.now = wake + timing.SWITCH
        self.key = self._switch(NOWHERE)
        return self.key != NOWHERE

    def next_due(self) -> int:
        if self.key != NOWHERE:
            return self.now
        if not self.is_running:
            return NEVER
        wake = self.threads.next_wake() if self._has_company or self.thread.wants else self.thread.wake
        return wake if wake > self.now else self.now

    def forget_code(self) -> None:
        self._blocks.clear()
        self._blocks[NOWHERE] = self._wait
        self._find_mark = mark_finder(self.source_map, "image")

    def place(self) -> object:
        return self.key

    def control(self) -> object:
        calls = [(frame.method.code, frame.resume) for frame in self.thread.frames]
        return (
            calls,
            self.heap.state(),
            self.rom.state(),
            len(self._uninitialised),
            dict(self.threads.monitors),
        )

    def data(self) -> list[list[int]]:
        return [self._statics, *(frame.words for thread in self.threads.all for frame in thread.frames)]

    # What blocks and native methods call. Each returns the key of the next block.

    def call(self, method: Method, arguments: list[int], resume: int) -> int:
        if method.flags & records.NATIVE:
            if method.signature not in self._natives:
                raise Thrown(Fixed.NoSuchMethodError)
            function, words, switches = self._natives[method.signature]
            result: Any = function(*arguments)
            return self._switch(resume) if switches else self._resume(resume, [0, result][2 - words :])
        self.words = self.thread.push(method, arguments, resume, resume % DEPTHS).words
        return key_of(method.code)

    def call_virtual(self, signature: int, arguments: list[int], resume: int) -> int:
        method = self._look_up(arguments[0], signature)
        key = self.call(method, arguments, resume)
        if method.flags & records.SYNCHRONIZED and not method.flags & records.NATIVE:
            self.thread.frames[-1].monitor = int(arguments[0])
            return self.enter_monitor(int(arguments[0]), key)
        return key

    def finish(self, result: list[int]) -> int:
        frame = self.thread.frames.pop()
        self.threads.exit(frame.monitor)
        if not self.thread.frames:
            self.threads.end(self.thread)
            return self._switch(NOWHERE)
        self.words = self.thread.frames[-1].words
        return self._resume(frame.resume, result)

    def throw(self, reference: int, _resume: int) -> NoReturn:
        raise Thrown(self.heap.class_of(reference), reference)

    def enter_monitor(self, reference: int, resume: int) -> int:
        return resume if self.threads.enter(self.thread, reference) else self._switch(resume)

    def exit_monitor(self, reference: int, resume: int) -> int:
        self.threads.exit(reference)
        return resume

    def start_thread(self, reference: int) -> None:
        method = self._look_up(reference, records.RUN)
        thread = self.threads.create(int(reference))
        thread.push(method, [int(reference)], NOWHERE, 0)
        thread.key = key_of(method.code)

    def _cut_sound(self) -> None:
        """The firmware's closing beep is not queued. It is left out, as it is no sound of the program's."""
        if self.hardware.speaker.is_playing:
            self.hardware.speaker.clear()
            self.hardware.say("the firmware's closing beep has cut off a sound")

    def _set_up(self, image: Image, entry: int) -> None:
        self.image = image
        self.heap = Heap(image, self._load_address)
        self.threads = Threads(self.heap)
        self.rom = RomCalls(self.hardware, self, self.heap, self.linger)
        self._statics = [0] * len(image.static_types)
        self._exceptions = {
            kind: self.heap.new_object(kind) for kind in range(Fixed.Error, Fixed.ThreadDeath)
        }
        self._raised: tuple[int, int, Mark | None] = (0, 0, None)  # The last exception, and where it began.
        self._uninitialised = {
            n for n, each in enumerate(image.classes) if each.flags & records.HAS_INITIALISER
        }
        self._natives = natives(self)
        self._plain_natives = {n: native.words for n, native in self._natives.items() if not native.switches}
        self._names: dict[str, Any] = {
            **HELPERS,
            "vm": self,
            "heap": self.heap,
            "memory": self.heap.memory,
            "element": self.heap.element,
            "statics": self._statics,
            "classes": image.classes,
            "natives": {signature: native.function for signature, native in self._natives.items()},
        }
        self.forget_code()
        main_class = image.entries[entry % len(image.entries)]
        main = image.class_at(main_class).find(records.MAIN)
        if main is None or main.flags & records.NATIVE:
            raise damaged("it has no main method")
        self.thread: Thread = self.threads.create(self.heap.new_object(Fixed.Thread))
        self._has_company = False
        self.key = self._initialise(main_class, self.call(main, [0], key_of(0)))

    def _look_up(self, reference: int, signature: int) -> Method:
        for class_index in self.image.lineage(self.heap.class_of(reference)):
            if (method := self.image.classes[class_index].find(signature)) is not None:
                return method
        raise Thrown(Fixed.NoSuchMethodError)

    def _resume(self, key: int, result: list[int]) -> int:
        if result:
            start = self.thread.frames[-1].method.locals + key % DEPTHS
            if start + len(result) > len(self.words):
                raise damaged("a method returns more than its caller has room for")
            self.words[start : start + len(result)] = result
        return key + len(result)

    def _initialise(self, class_index: int, resume: int) -> int:
        if class_index not in self._uninitialised:
            return resume
        self._uninitialised.remove(class_index)
        method = self.image.classes[class_index].find(records.INITIALISER)
        if method is None:
            raise damaged(f"class {class_index} lacks its initialiser")
        return self.call(method, [], resume)

    def _prepare(self, key: int) -> Callable[[list[int]], int]:
        self.at = key // DEPTHS
        method = self.thread.frames[-1].method
        context = Context(self.image, method, self._find_mark, self._uninitialised, self._plain_natives)
        try:
            exec(_compile(translate(context, key)), self._names)
        except Uninitialised as needed:
            class_index = needed.class_index
            return lambda _: self._initialise(class_index, key)
        self._blocks[key] = self._names["block"]
        return self._blocks[key]

    def _wait(self, _: list[int]) -> int:
        self.rest()
        return self.key

    def _switch(self, resume: int) -> int:
        """The current thread will go on at `resume`, but perhaps not first."""
        threads, current = self.threads, self.thread
        if resume != NOWHERE:
            current.key = resume
        if threads.is_alone(current):  # As in most programs, where this is the busiest path.
            self._has_company = False
            if current.wake > self.now:
                return NOWHERE
            current.is_interruptible = False
            return current.key
        if threads.are_done:
            self.now += timing.CLOSING
            self.stop()
            return NOWHERE
        self._has_company = len(threads.all) > 1
        if self._has_company:
            self.idler.disturb()
        thread = threads.choose(self.now)
        if thread is None:
            return NOWHERE
        thread.wake = 0
        self.thread, self.words = thread, thread.frames[-1].words
        was_interruptible, thread.is_interruptible = thread.is_interruptible, False
        if was_interruptible and threads.take_interrupt(thread):
            self.at = thread.key // DEPTHS - 1
            self._catch(Thrown(Fixed.InterruptedException))
            return self.key
        return thread.key

    def note(self, at: int, words: list[int]) -> None:
        """A check begins, or a value is kept for a message."""
        self._check_at, self.notes = at, [*self.notes[-MOST_NOTES:], *words]

    def stop_at(self, at: int) -> int:
        """The image is about to stop: for a failure of its own, or after the last check."""
        self.at = at if (own := self._find_mark(at)) and own.failure else self._check_at
        raise failure_at(self._find_mark(self.at), list(map(int, self.notes)))

    def _mark_here(self) -> Mark | None:
        """Library code has no marks, so its caller's will do."""
        calls = [frame.resume // DEPTHS - 1 for frame in reversed(self.thread.frames)]
        return next(filter(None, map(self._find_mark, [self.at, *calls])), None)

    def _catch(self, thrown: Thrown) -> None:
        try:
            self._unwind(thrown)
        except ProgramError as error:
            self._fail(error, None)

    def _unwind(self, thrown: Thrown) -> None:
        """The firmware compares the counter after it has moved on, with both ends of a range included."""
        reference = thrown.reference or self._exceptions[thrown.kind]
        if not thrown.reference or self._raised[0] != reference:
            self._raised = (reference, self.at, self._mark_here())
        self.now += timing.SWITCH
        frames, pc = self.thread.frames, self.at + 1
        signature = frames[-1].method.signature
        while frames:
            frame = frames[-1]
            for catch in frame.method.catches:
                if catch.start <= pc <= catch.end and self.heap.is_instance(reference, catch.class_index):
                    self.words = frame.words
                    self.key = self._resume(key_of(catch.target), [reference])
                    return
            self.threads.exit(frames.pop().monitor)
            pc = frame.resume // DEPTHS
        if thrown.kind == Fixed.ThreadDeath:
            self.threads.end(self.thread)
            self.key = self._switch(NOWHERE)
            return
        self.has_crashed = True
        self.hardware.speaker.sound(SystemSound.BUZZ)
        self.hardware.show(signature)
        _, self.at, mark = self._raised
        self._fail(uncaught(thrown.kind), mark)

    def _fail(self, error: ProgramError, mark: Mark | None) -> None:
        self.hardware.tell(Faulted(self.hardware.now, error.located(mark, f"byte {self.at} of the image")))
        self.stop()


def failure_at(mark: Mark | None, notes: list[int]) -> ProgramError:
    kind = mark and (mark.failure or mark.pending)
    return (
        fault(kind, mark.detail, notes, ir.Type.INT32)
        if mark and kind
        else ProgramError("a check has failed")
    )


def uncaught(kind: int) -> ProgramError:
    if kind in FAULTS:
        return fault(FAULTS[kind])
    if kind in (Fixed.OutOfMemoryError, Fixed.StackOverflowError):
        return ProgramError(f"the brick ran out of memory: {Fixed(kind).name}", "use fewer or shorter lists")
    return ProgramError(f"uncaught {Fixed(kind).name if kind < len(Fixed) else f'exception of class {kind}'}")
