"""The firmware's native methods. A program finds them by signature number alone."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from rcxhost.sim.brick.devices.hardware import PORTS
from rcxhost.sim.brick.devices.inputs import SAMPLE_MICROSECONDS, wrap16
from rcxhost.sim.brick.lejos.heap import HEADER, Thrown
from rcxhost.sim.brick.lejos.image import Fixed
from rcxhost.sim.brick.lejos.operations import wrap32
from rcxhost.sim.brick.lejos.threads import DAEMON, INTERRUPTED, PRIORITIES, PRIORITY
from rcxhost.sim.brick.vm.faults import ProgramError
from rcxhost.sim.brick.vm.processor import MILLISECOND, NEVER

if TYPE_CHECKING:
    from rcxhost.sim.brick.lejos.machine import Machine

SENDER_STATE, SENDER_READY, SENDER_BUSY = 0xEF93, 0x4F, 0x13
FIRST_BUTTON_BIT, PACKET_BIT = 3, 6  # In what a poller is told, after one bit for each sensor.
LOW_HALF = 1 << 16
LOW_LEVEL_SERIAL = range(44, 49)


class Native(NamedTuple):
    function: Callable[..., object]
    words: int = 0  # Of its result.
    switches: bool = False  # Another thread may run afterwards.


def natives(vm: "Machine") -> dict[int, Native]:
    heap, threads, memory = vm.heap, vm.threads, vm.heap.memory

    def read_clock() -> int:
        is_torn = vm.hardware.tears_clock and vm.is_torn(LOW_HALF * MILLISECOND, MILLISECOND)
        return wrap32(vm.clock(MILLISECOND) - LOW_HALF * is_torn)

    def sleep(_: int, milliseconds: int) -> None:
        vm.thread.wake = vm.time_in(int(milliseconds))
        vm.thread.is_interruptible = True
        if memory[vm.thread.reference + INTERRUPTED]:
            vm.thread.wake = 0

    def wait(owner: int, _: int = 0, milliseconds: int = 0) -> None:
        threads.wait(vm.thread, int(owner), vm.time_in(int(milliseconds)) if milliseconds else NEVER)

    def notify(owner: int, everyone: bool) -> None:
        threads.require_owner(vm.thread, owner)
        threads.notify(owner, everyone)

    def set_priority(thread: int, priority: int) -> None:
        if int(priority) not in PRIORITIES:
            raise Thrown(Fixed.IllegalArgumentException)
        memory[thread + PRIORITY] = priority

    def read_byte(address: int) -> int:
        if address & 0xFFFF == SENDER_STATE:
            return SENDER_BUSY if vm.rom.is_sending() else SENDER_READY
        return memory[address & 0xFFFF]

    def write_byte(address: int, value: int) -> None:
        memory[address & 0xFFFF] = value & 0xFF
        vm.idler.disturb()

    def set_bit(address: int, bit: int, value: int) -> None:
        mask = 1 << (bit & 31)
        write_byte(address, memory[address & 0xFFFF] & ~mask | (mask if value else 0))

    def check(holds: object) -> None:
        if not holds:
            raise Thrown(Fixed.Error)

    def lacking(*_: int) -> None:
        raise ProgramError("the simulator lacks leJOS's byte-by-byte infrared (LLC)", "send whole packets")

    return {
        4: Native(lambda owner: notify(owner, everyone=False)),
        5: Native(lambda owner: notify(owner, everyone=True)),
        6: Native(wait, switches=True),
        7: Native(wait, switches=True),
        8: Native(vm.start_thread, switches=True),
        9: Native(lambda: None, switches=True),  # yield
        10: Native(sleep, switches=True),
        11: Native(lambda: vm.thread.reference, 1),
        12: Native(lambda thread: memory[thread + PRIORITY], 1),
        13: Native(set_priority),
        14: Native(threads.interrupt),
        15: Native(lambda *_: int(threads.take_interrupt(vm.thread)), 1),
        16: Native(lambda thread: memory[thread + INTERRUPTED], 1),
        17: Native(lambda thread, flag: memory.__setitem__(thread + DAEMON, bool(flag))),
        18: Native(lambda thread: memory[thread + DAEMON], 1),
        **dict.fromkeys((19, 20), Native(lambda *_: None)),  # join does nothing.
        21: Native(read_clock, 2),
        22: Native(lambda *_: threads.all.clear(), switches=True),  # exit
        23: Native(lambda *_: heap.free, 2),
        24: Native(lambda *_: heap.size, 2),
        **dict.fromkeys(range(26, 31), Native(vm.rom.call)),
        31: Native(read_byte, 1),
        32: Native(write_byte),
        33: Native(set_bit),
        34: Native(lambda array: array + HEADER, 1),
        35: Native(lambda: setattr(vm.rom, "has_packet", False)),
        36: Native(lambda port, what: _read_sensor(vm, int(port), int(what)), 1),
        37: Native(lambda port, value, what: _set_sensor(vm, int(port), int(value), int(what))),
        38: Native(lambda poller: _start_poller(vm, int(poller))),
        39: Native(lambda *_: None),  # setThrottle
        40: Native(lambda _, holds: check(holds)),
        41: Native(lambda _, expected, actual: check(expected == actual)),
        **dict.fromkeys((42, 43), Native(lambda word: word, 1)),  # A float is its bits already.
        **dict.fromkeys(LOW_LEVEL_SERIAL, Native(lacking, switches=True)),
        49: Native(lambda: 0, 1),  # getRegionAddress
    }


def _read_sensor(vm: "Machine", port: int, what: int) -> int:
    if not (0 <= port < PORTS and 0 <= what <= 2):
        return 0
    sensor = vm.hardware.sensors[port]
    vm.consult(sensor)
    return sensor.raw if what == 0 else sensor.value if what == 1 else sensor.boolean


def _set_sensor(vm: "Machine", port: int, value: int, what: int) -> None:
    if 0 <= port < PORTS:
        sensor = vm.hardware.sensors[port]
        vm.idler.disturb()
        if what == 0:
            sensor.set_mode(value & 0xFF)
        elif what == 1:
            sensor.type = value & 0xFF
        elif what == 2:
            sensor.set_count(wrap16(value))
        elif what == 3:
            sensor.boolean = int(value != 0)


def _start_poller(vm: "Machine", poller: int) -> None:
    """The library's listeners wait on this object, whose first field says what has changed."""

    def look() -> list[int]:
        for sensor in vm.hardware.sensors:
            sensor.poll()
        return [*(sensor.value for sensor in vm.hardware.sensors), vm.rom.buttons]

    def poll() -> None:
        if poller in vm.threads.monitors:
            return
        before, seen[:] = seen.copy(), look()
        changed = sum((before[port] != seen[port]) << port for port in range(PORTS))
        changed |= (before[-1] ^ seen[-1]) << FIRST_BUTTON_BIT | vm.rom.has_packet << PACKET_BIT
        if changed:
            vm.interrupt()
            vm.heap.memory[poller + HEADER + 1] |= changed
            vm.threads.notify(poller, everyone=True)

    vm.heap.class_of(poller)
    seen = look()
    vm.stop_polling()
    vm.polling = vm.hardware.timeline.every(SAMPLE_MICROSECONDS / 1e6, poll)
