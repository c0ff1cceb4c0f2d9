"""The state of a running program, and the scheduler that gives each task one bytecode in turn."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from rcxc.artifact import Mark
from rcxc.formats import limits
from rcxc.formats.lego_image import Chunk, Kind
from rcxhost.link.formats import Status
from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.happenings import Ended, Faulted, Started
from rcxhost.sim.brick.lego import timing
from rcxhost.sim.brick.lego.devices import BatteryGauge, Motors, PowerDown, Sender
from rcxhost.sim.brick.lego.events import Events
from rcxhost.sim.brick.lego.memory import Memory
from rcxhost.sim.brick.vm.faults import ProgramError, mark_finder
from rcxhost.sim.brick.vm.processor import NEVER, Processor

# A program counter is an offset into the task itself, or (sub + 1) * UNIT plus an offset into that sub.
UNIT = 1 << 20
LOWEST_PRIORITY = 255

Step = Callable[[], int]  # Carries out an instruction, and returns the next program counter.
Decoder = Callable[
    ["Machine", int, int], tuple[Step, int]
]  # From a task and a counter to a step and its cost.


class Handler(NamedTuple):
    """Where a task goes when one of the events happens, or when it loses one of the resources."""

    mask: int
    pc: int
    return_to: int | None


@dataclass(slots=True)
class Task:
    return_to: int | None = None
    calling_program: int = 0  # The slots share each task's return address.
    loops: list[int] = field(default_factory=list)
    monitor: Handler | None = None
    claim: Handler | None = None
    priority: int = LOWEST_PRIORITY
    events: int = 0


class Code(dict[int, tuple[Step, int]]):
    """A task's instructions, each decoded when it is first reached."""

    def __init__(self, decode: Callable[[int], tuple[Step, int]]) -> None:
        self._decode = decode

    def __missing__(self, pc: int) -> tuple[Step, int]:
        self[pc] = self._decode(pc)
        return self[pc]


class Machine(Processor):
    def __init__(
        self, hardware: Hardware, version: int, decode: Decoder, power_off: Callable[[], None]
    ) -> None:
        super().__init__(hardware.timeline)
        self.hardware = hardware
        self.version = version
        self.power_down = PowerDown(hardware, power_off)
        self.memory = Memory()
        self.motors = Motors(hardware)
        self.sender = Sender(hardware)
        self.gauge = BatteryGauge(hardware, self.motors)
        self.events = Events()
        self.program = 0
        self.slots = [0] * (limits.GLOBALS + limits.TASKS * limits.LOCALS)
        self.timers = [0] * limits.TIMERS  # What the clock read when each was 0.
        self.watch_offset = 0
        self.message = 0
        self.seed = limits.POWER_ON_SEED
        self.is_muted = False
        self.view: Callable[[], float] | None = None
        self.tasks = [Task() for _ in range(limits.TASKS)]
        self.pcs = [0] * limits.TASKS
        self.wakes = [NEVER] * limits.TASKS
        self.live: list[int] = []  # The tasks that run or sleep. It is replaced, never changed.
        self.lingering: set[int] = set()  # Those of them that have ended, and only keep the display.
        self._round: list[int] = []
        self._sensor_set_at = -NEVER
        self._code = [Code(partial(decode, self, task)) for task in range(limits.TASKS)]
        self._noted: dict[object, ProgramError] = {}  # By line.
        self._finders: dict[str, Callable[[int], Mark | None]] = {}

    @property
    def is_running(self) -> bool:
        return len(self.live) > len(self.lingering)

    def chunk(self, task: int, pc: int) -> Chunk:
        kind, number = (Kind.SUB, pc // UNIT - 1) if pc >= UNIT else (Kind.TASK, task)
        return Chunk(kind, number, self.memory.chunks.get((self.program, kind, number), b""))

    def report(self, mark: Mark, error: ProgramError) -> None:
        """A guard has seen a fault. An image with checks of its own goes on to its stop."""
        if not mark.is_tested:
            raise error
        self._noted[mark.span[:2]] = error.at(mark)

    def explained(self, stop: Mark, error: ProgramError) -> ProgramError:
        """A stop knows only its line. The guard that led there knows the operation and the values."""
        return self._noted.pop(stop.span[:2], error)

    def mark(self, task: int, pc: int) -> Mark | None:
        unit = self.chunk(task, pc).unit
        if unit not in self._finders:
            self._finders[unit] = mark_finder(self.source_map, unit)
        return self._finders[unit](pc % UNIT)

    def forget_code(self) -> None:
        self._finders.clear()
        for code in self._code:
            code.clear()

    def start(self, task: int, started_by: int | None = None) -> None:
        """A running task starts again, and keeps its return address. A later one runs in this round."""
        if (self.program, Kind.TASK, task) not in self.memory.chunks:
            return
        if not self.is_running:
            self.hardware.fault = None
            self.hardware.tell(Started(self.hardware.now))
        self.lingering.discard(task)
        if task not in self.live:
            self.live = sorted([*self.live, task])
        if started_by is not None and task > started_by and task not in self._round:
            insort(self._round, task)
        old = self.tasks[task]
        self.tasks[task] = Task(old.return_to, old.calling_program, priority=old.priority)
        self.pcs[task] = self.wakes[task] = 0
        self.idler.disturb()

    def stop(self, task: int) -> None:
        if task in self.live:
            self.linger(task)
            self.lingering.remove(task)
            self.live = [other for other in self.live if other != task]
            self.tasks[task].monitor = self.tasks[task].claim = None
            self.wakes[task] = NEVER
            if not self.live:  # The display goes back to the clock.
                self.view = None
                self.hardware.show(None)

    def linger(self, task: int) -> None:
        self.idler.disturb()
        if task not in self.lingering:
            self.lingering.add(task)
            if not self.is_running:
                self.hardware.tell(Ended(self.hardware.now))

    def delete(self, kind: Kind, number: int | None = None) -> None:
        """One task or sub, or all. Only this, and a return, clear a task's return address."""
        self.memory.delete(self.program, kind, number)
        for each, task in enumerate(self.tasks):
            if kind is Kind.TASK and number in (None, each):
                task.return_to = None

    def stop_all(self, brake: bool = True) -> None:
        if brake:
            self.motors.brake_all()
        for task in self.live:
            self.stop(task)

    def select(self, program: int) -> None:
        if 0 <= program < limits.PROGRAMS:
            self.stop_all(brake=bool(self.live))
            self.program = program
            self.forget_code()

    def take_message(self, message: int) -> None:
        """Even one that equals the last is an event."""
        self.message = message
        self.events.message_came()
        self.idler.disturb()

    def set_sensor(self, setting: Callable[[], object]) -> None:
        setting()
        if self.now - self._sensor_set_at > timing.ROUND + 2 * timing.USUAL:
            self.now += timing.SENSOR_PAUSE
        self._sensor_set_at = self.now

    def create_datalog(self, size: int) -> Status:
        status = self.memory.create_datalog(size)
        if status is Status.OK and self.is_executing:
            self.now += timing.DATALOG_ENTRY * size
        return status

    def acquire(self, task: int, claim: Handler) -> bool:
        """A task takes resources from those whose priority is no higher than its own."""
        rivals = [
            (other, held)
            for other in self.live
            if other != task and (held := self.tasks[other].claim) and held.mask & claim.mask
        ]
        if any(self.tasks[other].priority < self.tasks[task].priority for other, _ in rivals):
            return False
        for other, held in rivals:
            self.tasks[other].claim = None
            self._divert(other, held)
        self.tasks[task].claim = claim
        return True

    def execute(self) -> None:
        pcs, wakes, code, idler, events = self.pcs, self.wakes, self._code, self.idler, self.events
        task = 0
        try:
            while self.now < self.limit:
                if pcs == idler.place and idler.review():
                    return
                start, ran = self.now, 0
                live = self._round = self.live
                for task in live:
                    if wakes[task] <= start:
                        step, cost = code[task][pcs[task]]
                        self.now += cost
                        pcs[task] = step()
                        ran += 1
                if live and (events.readings or events.raised):
                    self._check_events()
                elif not ran:
                    self.rest()
                    continue
                self.bytecodes += ran
                self.now += timing.ROUND + timing.SLEEPING_TASK * (len(live) - ran)
        except ProgramError as error:
            place = f"{self.chunk(task, pcs[task]).unit}, byte {pcs[task] % UNIT}"
            self.hardware.tell(Faulted(self.hardware.now, error.located(self.mark(task, pcs[task]), place)))
            self.stop_all()

    def rest(self) -> bool:
        wake = self.next_due()
        if wake > self.limit:
            self.now = max(self.now, self.limit)
            return False
        if wake > self.now:
            self.now = wake + timing.ROUND
        return True

    def next_due(self) -> int:
        now, wakes, first = self.now, self.wakes, NEVER
        for task in self.live:
            if wakes[task] <= now or self.events.readings or self.events.raised:
                return now
            if wakes[task] < first:
                first = wakes[task]
        return first

    def place(self) -> object:
        return self.pcs.copy()

    def control(self) -> object:
        tasks = [self.tasks[task] for task in self.live]
        states = [(t.return_to, tuple(t.loops), t.monitor, t.claim, t.priority, t.events) for t in tasks]
        return states, self.events.state()

    def data(self) -> list[list[int]]:
        return [self.slots, self.timers]

    def _check_events(self) -> None:
        self.now += timing.DEFINED_EVENT * len(self.events.readings)
        fired = self.events.check(self.now)
        for task in self.live if fired else ():
            state = self.tasks[task]
            if (monitor := state.monitor) and monitor.mask & fired:
                state.monitor, state.events = None, monitor.mask & fired
                self._divert(task, monitor)

    def _divert(self, task: int, handler: Handler) -> None:
        self.pcs[task], self.tasks[task].return_to = handler.pc, handler.return_to
        self.wakes[task] = 0
        self.idler.disturb()
