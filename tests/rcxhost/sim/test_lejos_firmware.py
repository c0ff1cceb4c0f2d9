"""The idle leJOS firmware and its download, and a machine that is handed images that no linker made."""

import struct

import pytest

from rcxc.artifact import Mark, SourceMap
from rcxc.diagnostics import Source, Span
from rcxc.errors import UserError
from rcxc.ir.nodes import Fault
from tests.rcxhost.sim.desk import Desk, block

BEGIN, READY = "12caf6", "edcaf6"
# The methods of class 17 after main and run, as signatures with their parameter words.
NATIVES = {
    "print": (29, 4),
    "start": (8, 1),
    "sleep": (10, 2),
    "wait": (6, 1),
    "notify": (4, 1),
    "interrupt": (14, 1),
    "unknown": (99, 0),
}
CALL = {name: f"b811{index:02x}" for index, name in enumerate(NATIVES, 2)}
CODE_START = 16 + 18 * 10 + 12 * (2 + len(NATIVES))


def image(main, run="b1", catch=None):
    """Class 17, a Thread, with these two methods in hex. `catch` is a range and a target in `run`."""
    main, run = bytes.fromhex(main), bytes.fromhex(run)
    end = CODE_START + len(main) + len(run)
    classes = [struct.pack(">3H4B", 16 if index == 1 else 4, 0, 0, 0, 0, 0, 0) for index in range(17)]
    classes.append(struct.pack(">3H4B", 16, 196, 0, 0, 2 + len(NATIVES), 1, 0))
    methods = [(0, 0, CODE_START, 2, 8, 1, 0, 4), (1, end, CODE_START + len(main), 1, 8, 1, bool(catch), 0)]
    methods += [(signature, 0, 0, 0, 0, words, 0, 5) for signature, words in NATIVES.values()]
    header = struct.pack(">7H2B", 0xCAF6, 196, 196, 196, 0, 0, end + 8, 1, 17)
    tables = b"".join(classes + [struct.pack(">3H5Bx", *method) for method in methods])
    return header + tables + main + run + struct.pack(">3HBx", *(catch or (0, 0, 0)), 0) + b"\x11"


def printing(value):
    return f"111ff2 113001 {value} 113002 {CALL['print']}"


SEVEN = image(printing("1007") + "b1")
FIRST, SECOND, LAST = block(0x45, 1, SEVEN[:100]), block(0x4D, 2, SEVEN[100:200]), block(0x45, 0, SEVEN[200:])


def test_what_the_idle_firmware_answers():
    desk = Desk("lejos")
    replies = [desk.ask(body) for body in ("10", "150000000000", "30", "f701", "d20200", "650000000000")]
    assert replies == ["ef", "ea0003000100000000", None, None, None, "9a"]
    assert desk.brick.firmware == "none"


def test_a_download_replaces_the_program_and_the_remote_starts_it():
    desk = Desk(program=image("b1"))
    assert desk.ask(BEGIN) == READY and desk.brick.stored_program() is None
    assert [desk.ask(each) for each in (FIRST, SECOND, LAST)] == ["ba00", "b200", "ba00"]
    assert desk.ask("d20200") is None
    assert desk.printed == [7]


@pytest.mark.parametrize(
    ("packets", "replies", "is_installed"),
    [
        pytest.param([FIRST[:-1] + b"\0", FIRST], ["ba03", "ba01"], False, id="a wrong sum"),
        pytest.param([FIRST, FIRST, SECOND, LAST], ["ba00", "ba00", "b200", "ba00"], True, id="a lost reply"),
        pytest.param([FIRST, b"\x45" + SECOND[1:], LAST], ["ba00"] * 3, False, id="no toggling"),
        pytest.param(
            [FIRST, SECOND, LAST, LAST], ["ba00", "b200", "ba00", "ba01"], True, id="a lost last reply"
        ),
        pytest.param(
            [FIRST, block(0x4D, 3, b"x"), LAST], ["ba00", "b200", "ba01"], False, id="a skipped number"
        ),
        pytest.param([FIRST, BEGIN, BEGIN], ["ba00", None, READY], False, id="begun again"),
        pytest.param([block(0x45, 0, SEVEN)], ["ba00"], False, id="a single block"),
        pytest.param(
            [block(0x45, 1, b"\xf6\xca"), block(0x4D, 0, b"x")], ["ba00", "b200"], False, id="wrong magic"
        ),
        pytest.param([FIRST, "10", SECOND, LAST], ["ba00", "ef", "b200", "ba00"], True, id="a ping between"),
        pytest.param([FIRST, "f701", SECOND], ["ba00", None, "b201"], False, id="a message between"),
        pytest.param([block(0x45, 1, bytes(13800)), SECOND], ["ba00", "b201"], False, id="too large"),
    ],
)
def test_download_cases(packets, replies, is_installed):
    desk = Desk("lejos")
    assert desk.ask(BEGIN) == READY
    assert [desk.ask(packet) for packet in packets] == replies
    assert desk.brick.stored_program() == (SEVEN if is_installed else None)


def test_a_running_program_must_be_stopped_first():
    desk = Desk(program=image("a70000"))
    desk.run(0.1)
    assert desk.ask(BEGIN) is None
    desk.brick.switch_off()
    desk.brick.switch_on()
    assert desk.ask(BEGIN) == READY


def sleeping(milliseconds):
    return f"03 11{milliseconds:04x} {CALL['sleep']}"


START_THREAD = f"bb0011 4c 2b {CALL['start']}"


def test_threads_sleep_side_by_side_and_the_last_ends_the_program():
    main = START_THREAD + sleeping(100) + printing("04") + "b1"
    desk = Desk(program=image(main, printing("05") + sleeping(300) + printing("06") + "b1"))
    assert desk.run() == [2, 1, 3]
    assert desk.timeline.now() == pytest.approx(0.3, abs=0.01)


def test_a_notified_thread_waits_for_the_monitor():
    main = f"{START_THREAD} {sleeping(50)} 2bc2 2b{CALL['notify']} {sleeping(50)} {printing('04')} 2bc3 b1"
    assert Desk(program=image(main, f"2ac2 2a{CALL['wait']} {printing('05')} 2ac3 b1")).run() == [1, 2]


def test_an_interrupt_ends_a_sleep():
    main = f"{START_THREAD} {sleeping(50)} 2b{CALL['interrupt']} b1"
    desk = Desk(program=image(main, f"{sleeping(9000)} b1 57 {printing('04')} b1", catch=(0, 7, 8)))
    assert desk.run() == [1]
    assert desk.timeline.now() < 0.1


def test_arrays_of_arrays():
    main = (
        "05 06 c50a0202 4c 2b 04 32 05 1009 4f" + printing("2b 04 32 05 2e") + printing("2b 03 32 be") + "b1"
    )
    assert Desk(program=image(main)).run() == [9, 3]


@pytest.mark.parametrize(
    ("code", "guards", "message"),
    [
        ("110001 110020 78", {"no_overflow": True}, "the result does not fit"),
        ("110001 11ffff 7a", {"no_overflow": True}, Fault.NEGATIVE_SHIFT.value),
        ("110001 110000 6c", {}, Fault.ZERO_DIVISOR.value),
        ("04bc0a 110001 2e", {}, Fault.BAD_INDEX.value),
        ("110001 110001 00", {"failure": Fault.ASSERTION}, Fault.ASSERTION.value),
    ],
)
def test_a_fault_names_its_line(code, guards, message):
    desk = Desk(program=image(printing("04") + code + printing("05") + "b1"))
    start = CODE_START + len(bytes.fromhex(printing("04"))) + 6
    desk.brick.attach(SourceMap((Mark("image", start, start + 1, Span(Source("a.py", ""), 3), **guards),)))
    assert desk.run() == [1]
    assert str(desk.brick.fault).startswith(f"a.py:3:1: error: {message}")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("aa", "leJOS lacks opcode 0xaa"),
        (CALL["unknown"], "uncaught NoSuchMethodError"),
        ("57", "takes more from the stack"),
        ("00", "runs out of a method"),
        ("04 be", "takes for an array"),
    ],
)
def test_code_that_cannot_run_is_named(code, message):
    desk = Desk(program=image(code))
    desk.run()
    assert message in desk.brick.fault.message


@pytest.mark.parametrize(
    ("data", "message"), [(SEVEN[:150], "cut short"), (b"\xf6\xca" + SEVEN[2:], "little-endian")]
)
def test_a_damaged_image_is_refused(data, message):
    with pytest.raises(UserError, match=message):
        Desk(program=data)
