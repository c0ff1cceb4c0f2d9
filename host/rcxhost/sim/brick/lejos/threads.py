"""Threads, their stacks and their monitors."""

from dataclasses import dataclass, field
from enum import IntEnum

from rcxhost.sim.brick.lejos.heap import HEADER, LONGEST_ARRAY, Heap, Thrown
from rcxhost.sim.brick.lejos.image import Fixed, Method
from rcxhost.sim.brick.vm.processor import NEVER

NORMAL_PRIORITY = 5
PRIORITIES = range(1, 11)
# Offsets of the fields of a Thread that both Java and the firmware use.
STATE, PRIORITY, INTERRUPTED, DAEMON = 27, 28, 29, 30
MOST_FRAMES = 255


class State(IntEnum):
    NEW = 0
    DEAD = 1
    RUNNING = 3


@dataclass(slots=True)
class Frame:
    method: Method
    words: list[int]  # Locals, then the operand stack.
    base: int  # Where they would lie in the thread's one array.
    resume: int  # The key of the caller's next block, were nothing returned.
    monitor: int = 0


class Stack:
    """One of the two arrays that the firmware regrows as calls nest. Here it only takes their room."""

    def __init__(self, heap: Heap, length: int, element_size: int) -> None:
        self._heap = heap
        self._element_size = element_size
        self.length = length
        self._address = heap.allocate(self._size(length))

    def grow(self, length: int) -> None:
        if length > LONGEST_ARRAY:
            raise Thrown(Fixed.OutOfMemoryError)
        address = self._heap.allocate(self._size(length))
        self.release()
        self._address, self.length = address, length

    def release(self) -> None:
        self._heap.release(self._address, self._size(self.length))

    def _size(self, length: int) -> int:
        return HEADER + length * self._element_size


@dataclass(slots=True, eq=False)
class Thread:
    reference: int
    frame_array: Stack
    word_array: Stack
    frames: list[Frame] = field(default_factory=list)
    key: int = 0  # Where it goes on, while another runs.
    wake: int = 0
    wants: int = 0  # The object whose monitor it needs before it can go on,
    entries: int = 0  # and how many times over.
    is_waiting: bool = False  # For a notification.
    is_interruptible: bool = False

    def push(self, method: Method, arguments: list[int], resume: int, depth: int) -> Frame:
        """`depth` is what the caller has left on its operand stack."""
        if len(self.frames) >= self.frame_array.length:
            if self.frame_array.length * 3 // 2 > MOST_FRAMES:
                raise Thrown(Fixed.StackOverflowError)
            self.frame_array.grow(self.frame_array.length * 3 // 2)
        base = self.frames[-1].base + self.frames[-1].method.locals + depth if self.frames else 0
        size = method.locals + method.operands
        if base + size > self.word_array.length:
            self.word_array.grow((base + size - 2) * 3 // 2)
        frame = Frame(method, arguments + [0] * (size - len(arguments)), base, resume)
        self.frames.append(frame)
        return frame


class Threads:
    """The highest priority runs, and equals take turns."""

    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self.all: list[Thread] = []
        self.monitors: dict[int, tuple[Thread, int]] = {}  # Each with its owner and count of entries.

    def create(self, reference: int) -> Thread:
        memory = self._heap.memory
        if memory[reference + STATE] != State.NEW:
            raise Thrown(Fixed.IllegalStateException)
        thread = Thread(reference, Stack(self._heap, 4, 10), Stack(self._heap, 10, 4))
        memory[reference + STATE] = State.RUNNING
        memory[reference + PRIORITY] = memory[reference + PRIORITY] or NORMAL_PRIORITY
        self.all.append(thread)
        return thread

    def end(self, thread: Thread) -> None:
        self._heap.memory[thread.reference + STATE] = State.DEAD
        thread.frame_array.release()
        thread.word_array.release()
        self.all.remove(thread)

    @property
    def are_done(self) -> bool:
        return all(self._heap.memory[thread.reference + DAEMON] for thread in self.all)

    def is_alone(self, thread: Thread) -> bool:
        """It is the only one, and only its own sleep can hold it up."""
        memory, reference = self._heap.memory, thread.reference
        return self.all == [thread] and not (
            thread.wants or memory[reference + INTERRUPTED] or memory[reference + DAEMON]
        )

    def next_wake(self) -> int:
        return min((thread.wake for thread in self.all if thread.wants not in self.monitors), default=NEVER)

    def choose(self, now: int) -> Thread | None:
        ready = [thread for thread in self.all if thread.wake <= now and thread.wants not in self.monitors]
        if not ready:
            return None
        thread = max(ready, key=lambda thread: self._heap.memory[thread.reference + PRIORITY])
        self.all.remove(thread)
        self.all.append(thread)
        if thread.wants:
            self.monitors[thread.wants] = (thread, thread.entries)
            thread.wants, thread.is_waiting = 0, False
        return thread

    def enter(self, thread: Thread, reference: int) -> bool:
        """Says whether the thread may go on at once."""
        if not reference:
            raise Thrown(Fixed.NullPointerException)
        owner, entries = self.monitors.get(reference, (thread, 0))
        if owner is thread:
            self.monitors[reference] = (thread, entries + 1)
        else:
            thread.wants, thread.entries = reference, 1
        return owner is thread

    def exit(self, reference: int) -> None:
        if reference in self.monitors:
            owner, entries = self.monitors.pop(reference)
            if entries > 1:
                self.monitors[reference] = (owner, entries - 1)

    def wait(self, thread: Thread, reference: int, until: int) -> None:
        self.require_owner(thread, reference)
        thread.wants, thread.entries = reference, self.monitors.pop(reference)[1]
        thread.is_waiting = thread.is_interruptible = True
        thread.wake = until

    def notify(self, reference: int, everyone: bool) -> None:
        waiting = [thread for thread in self.all if thread.is_waiting and thread.wants == reference]
        for thread in waiting if everyone else waiting[:1]:
            thread.wake, thread.is_waiting = 0, False

    def interrupt(self, reference: int) -> None:
        self._heap.memory[reference + INTERRUPTED] = 1
        for thread in self.all:
            if thread.reference == reference and thread.is_interruptible:
                thread.wake = 0

    def take_interrupt(self, thread: Thread) -> bool:
        memory, address = self._heap.memory, thread.reference + INTERRUPTED
        was_interrupted, memory[address] = memory[address], 0
        return bool(was_interrupted)

    def require_owner(self, thread: Thread, reference: int) -> None:
        if reference not in self.monitors or self.monitors[reference][0] is not thread:
            raise Thrown(Fixed.IllegalMonitorStateException)
