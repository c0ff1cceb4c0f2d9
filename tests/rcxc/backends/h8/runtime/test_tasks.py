import pytest

from rcxc.backends.h8.runtime import calls
from rcxc.backends.h8.runtime.image import STACK_RESERVE, SYSTEM_STACK
from rcxc.ir.nodes import Fault
from rcxc.ir.primitives import Effect, Reading
from rcxhost.sim.brick.happenings import Ended, Printed
from tests.rcxc.backends.h8.runtime.rig import (
    FOREVER,
    Rig,
    beep,
    load32,
    motor,
    say,
    say_reading,
    start,
    wait,
)

RESTART = "mov.w #0x9000, r0\nbsr rt_restart"


def stop(task):
    return f"mov.w #rt_task_{task}, r0\nbsr rt_stop"


def say_time(routine="rt_elapsed", printer="rt_print"):
    return f"mov.w #0x9000, r0\nbsr {routine}\nbsr {printer}"


def set_clock(rig, milliseconds):
    rig.memory.write(rig.linked.symbols["clock"], milliseconds.to_bytes(4))


def test_a_wait_blocks_only_its_task_and_the_last_task_ends_the_program():
    rig = Rig(
        [start(1), start(2), wait(20), say(0)],
        [wait(30), say(1)],
        [wait(0), wait(-5), say(2), wait(10), say(3)],
    )
    assert rig.finish() == [2, 3, 0, 1]
    assert rig.times(Printed) == pytest.approx([0, 10, 20, 30], abs=1)
    assert rig.times(Ended) == pytest.approx([30], abs=2)


def test_a_stopped_task_ends_where_it_is_and_a_started_one_begins_again():
    counter = [say(1), wait(10), say(2), wait(10), say(3)]
    rig = Rig([start(1), wait(15), start(1), wait(5), stop(1), wait(30), say(4), stop(0), say(5)], counter)
    assert rig.finish() == [1, 2, 1, 4]


def test_a_task_may_start_itself():
    rig = Rig([say(7), wait(10), start(0), say(8)]).start()
    rig.wait(0.035)
    assert rig.printed == [7] * 4


def test_busy_tasks_take_turns_and_keep_their_registers():
    def busy(first):
        fill = [f"mov.w #{first + number}, r{number}" for number in range(6)]
        total = [f"add.w r{number}, r0" for number in range(1, 6)]
        return [
            fill,
            "mov.w #2000, r6\n1: bsr rt_yield\nsubs #1, r6\nmov.w r6, r6\nbne 1b",
            total,
            "bsr print_word",
        ]

    rig = Rig([start(1), start(2), wait(3), say(0)], busy(100), busy(200))
    assert sorted(rig.finish()) == [0, 615, 1215]
    waiter, first, second = rig.times(Printed)
    assert waiter <= 5
    assert second - first <= 2 < first - 10


def test_a_polling_loop_looks_once_for_each_sample():
    rig = Rig(["1: bsr rt_idle\nbsr print_word\nbra 1b"]).start()
    rig.wait(0.09)
    assert len(rig.printed) == 30


@pytest.mark.parametrize(
    ("milliseconds", "chunks"), [(-70_000, 0), (0, 0), (29_999, 1), (30_000, 1), (100_000, 4)]
)
def test_a_long_wait_is_made_of_short_ones(milliseconds, chunks):
    rig, waits = Rig([load32(milliseconds), "bsr rt_wait32"]), []

    def shorten():
        waits.append(rig.board.cpu.registers[0])
        rig.board.cpu.registers[0] = 1

    rig.board.cpu.observe(rig.linked.symbols["suspend"], shorten)
    rig.finish()
    assert (len(waits), sum(waits)) == (chunks, max(milliseconds, 0))


@pytest.mark.parametrize("clock", [0x7FC0, 0xFFC0, 0xFFFFFFC0])
def test_waits_and_watches_are_exact_where_the_clock_carries(clock):
    rig = Rig([RESTART, wait(100), say_time()])
    set_clock(rig, clock)
    assert rig.finish() == [100]


@pytest.mark.parametrize("passed", [32_767, 32_768, 65_536, 2**31 - 1, 2**31 + 5])
def test_watches_stay_at_their_ends(passed):
    watch = [
        f"mov.w #{word}, r0\nmov.w r0, @{0x9000 + 2 * at}"
        for at, word in enumerate(divmod(-passed % 2**32, 65536))
    ]
    at_zero = [wait(1), "sub.w r0, r0\nmov.w r0, @clock+2"]
    reads = [say_time(), say_time("rt_elapsed_seconds")]
    assert Rig([watch, at_zero, reads]).finish() == [
        min(passed, 2**31 - 1),
        passed // 1000,
    ]


def test_ticks_count_hundredths_and_wrap():
    rig = Rig([say_reading(Reading.TICKS), wait(200), say_reading(Reading.TICKS)])
    set_clock(rig, 327_600)
    first, second = rig.finish()
    assert first > 32_750
    assert second == first + 20 - 32_768


def test_no_stack_is_overrun():
    divide = "mov.w #0x4049, r0\nmov.w #0x3123, r2\nbsr rt_float_divide"
    endless = f"1: {divide}\nbsr rt_print\nbsr rt_yield\nbra 1b"
    setup = [
        calls.do(Effect.SET_SENSOR, [0, 4, 0xE0]),
        calls.do(Effect.SOUND, [3]),
        beep(500, 1),
        motor(1, 1),
    ]
    rig = Rig([setup, start(1), start(2), wait(70), calls.fail(Fault.ASSERTION, 1)], endless, FOREVER)
    floors = [
        SYSTEM_STACK.start,
        *(rig.linked.symbols[f"rt_stack_{n}"] - STACK_RESERVE for n in range(3)),
    ]
    lowest = dict.fromkeys(floors, 0x10000)

    def note(*_):
        pointer = rig.board.cpu.registers[7]
        floor = max(floor for floor in floors if floor < pointer)
        lowest[floor] = min(lowest[floor], pointer)

    rig.start().board.cpu.trace(note)
    rig.wait(0.1)
    assert rig.brick.fault
    assert all(2 <= pointer - floor < 28 for floor, pointer in lowest.items())
