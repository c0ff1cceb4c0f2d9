import struct

import pytest

from rcxc.backends.h8.runtime import calls
from rcxc.formats import native_image
from rcxc.formats.native_image import LOG_TOP, LONGEST_READ, Tag, Variable
from rcxc.formats.opcodes import Op
from rcxc.ir.primitives import Effect, Reading
from rcxhost.link.packets import BYTE_TIME, PacketReader, frame
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.happenings import Printed, Sent
from tests.rcxc.backends.h8.runtime.rig import FOREVER, Rig, load32, say, say_reading, wait

LONG_RANGE = calls.do(Effect.IR_RANGE, [1])
LISTENER = [
    ".Llook: bsr rt_idle",
    calls.read(Reading.MESSAGE, 0, {}),
    "beq .Llook\nbsr print_word",
    calls.do(Effect.CLEAR_MESSAGE),
    "bra .Llook",
]


def message(value):
    return frame(bytes([Op.MESSAGE, value]))


def send(value):
    return [f"mov.w #{value}, r0", calls.do(Effect.SEND_MESSAGE)]


def packet(*body):
    loads = [[f"mov.w #{byte}, r0", calls.do(Effect.LOAD_PACKET, [index])] for index, byte in enumerate(body)]
    return [loads, calls.do(Effect.SEND_PACKET, [len(body)])]


def hear(rig, data, then=0.004):
    rig.tower.write(data)
    rig.wait(len(data) * BYTE_TIME + then)


def heard_by_tower(rig):
    return PacketReader().feed(b"".join(iter(lambda: rig.tower.read(0.1), b"")))


def test_a_message_reaches_a_polling_loop_within_a_tick_of_its_end():
    rig = Rig(LISTENER).start()
    for value in (1, 0x55, 0xFF, 0xF7, 0xF7):
        hear(rig, message(value), then=0.0013)
        assert rig.printed[-1] == value
        assert rig.timeline.now() - rig.all(Printed)[-1].time < 0.0013
    assert len(rig.printed) == 5


def test_only_a_whole_packet_is_a_message():
    rig, whole = Rig(LISTENER).start(), message(9)
    wrong_sum = whole[:-2] + message(8)[-2:]
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in range(3, len(whole))]
    for damaged in (wrong_sum, whole[:-1], whole[-1:], *flipped, frame(b"\x53\xf7\x09\x00")):
        hear(rig, damaged, then=0.035)
    assert rig.printed == []
    hear(rig, b"\x12" + whole + message(10)[3:])
    assert rig.printed == [9, 10]


def test_a_message_from_before_the_start_is_dropped():
    rig = Rig(LISTENER)
    hear(rig, message(3))
    rig.start().wait(0.01)
    assert rig.printed == []


def test_a_heard_packet_stays_whole_while_the_next_arrives():
    first, rest = say_reading(Reading.HEARD), [say_reading(Reading.HEARD, index) for index in range(1, 5)]
    rig = Rig([first, wait(85), first, wait(85), rest, first, calls.do(Effect.CLEAR_HEARD), first]).start()
    hear(rig, frame(bytes([0x05, 1, 2, 3, 4, 255])), then=0.01)
    hear(rig, frame(bytes([0x0D, 6, 7, 8, 9, 10])), then=0.01)
    assert rig.printed == [0, 1, 2, 3, 4, 255, 6, 0]


@pytest.mark.parametrize("is_monitored", [True, False])
def test_messages_and_packets_leave_whole_even_as_the_program_ends(is_monitored):
    rig = Rig([send(0x141), send(2), wait(50), send(3), packet(0x53, 4, 5, 6), packet(0xF5, 1, 2, 3, 4, 5)])
    (rig if is_monitored else rig.unmonitored()).press(Button.RUN)
    bodies = [bytes.fromhex(body) for body in ("f741", "f703", "53040506", "f50102030405")]
    assert heard_by_tower(rig) == bodies
    assert [sent.body for sent in rig.all(Sent)] == bodies * is_monitored


def test_a_brick_does_not_hear_itself():
    rig = Rig([send(5), LISTENER]).start()
    rig.wait(0.1)
    assert rig.printed == []


def test_endless_sending_at_long_range_rests_between_packets():
    rig = Rig([LONG_RANGE, ".Lagain:", packet(0xF5, 0, 0, 0, 0, 0), "bra .Lagain"]).start()
    rig.wait(1.3)
    assert rig.brick.infrared.long_range
    assert len(rig.all(Sent)) > 14


def test_it_answers_a_pc_at_short_range_and_only_while_stopped():
    rig = Rig([LONG_RANGE, FOREVER])
    assert [rig.ask(body) for body in ("10", "18", "10")] == ["ef", "e7", "ef"]
    assert rig.ask("15010305070b") == "ea00030001" + native_image.VERSION_MARK.hex()
    assert [rig.ask(body) for body in ("150103050700", "650103050700", "53010203", "f701")] == [None] * 4
    assert rig.start().ask("10") is None
    assert rig.ask("65010305070b") is None
    rig.press(Button.RUN)
    assert rig.ask("10") == "ef"
    assert not rig.brick.infrared.long_range


def read_memory(rig, address, count):
    return bytes.fromhex(rig.ask(struct.pack("<BHH", Op.UPLOAD_DATALOG, address, count)))[1:]


def test_the_pc_fetches_the_log_which_lasts_until_the_next_run():
    rig = Rig(
        [
            say(1),
            say(-70_000),
            load32(0x3FC00000),
            calls.do(Effect.LOG, is_float=True),
            load32(5),
            calls.do(Effect.SHOW),
        ]
    )
    rig.finish()
    for button in (Button.RUN, Button.ON_OFF, Button.ON_OFF):
        rig.press(button)
    newest = int.from_bytes(read_memory(rig, Variable.LOG_POINTER, 2))
    log = native_image.read_log(read_memory(rig, newest, LOG_TOP - newest))
    assert log == [(Tag.INTEGER, 1), (Tag.INTEGER, -70_000), (Tag.FLOAT, 1.5)]
    assert read_memory(rig, native_image.START, 5 * LONGEST_READ) == rig.linked.data[:LONGEST_READ]


def test_a_full_log_keeps_its_first_entries_and_stays_in_its_place():
    count = "sub.w r4, r4\n1: mov.w r4, r0\nbsr print_word\nadds #1, r4\nbtst #1, r4h\nbeq 1b"
    rig = Rig(count, stack=25_500)
    room, free = native_image.log_room(rig.linked.data), rig.linked.symbols["__free"]
    assert len(rig.finish()) == 512 > room
    newest = rig.memory.word(Variable.LOG_POINTER)
    log = native_image.read_log(rig.memory.read(newest, LOG_TOP - newest))
    assert [entry.value for entry in log] == list(range(room))
    assert newest - native_image.LOG_ENTRY.size >= free
    assert rig.brick.free_memory == 0
