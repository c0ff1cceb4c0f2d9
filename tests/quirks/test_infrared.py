"""Only a whole packet is a message, none comes twice, and no brick answers another's packet."""

import pytest

from rcx.codes import REQUEST, first_code
from rcxhost.live.protocol.reports import read_report

BUSY = """
    total = 0
    for _ in range(4):
        watch = StopWatch()
        while watch.time() < 300:
            total = (total + 1) & 255
        print(ir.receive())
"""
ASLEEP = """
    @task
    def other():
        wait(1000)
    other.start()
    for _ in range(3):
        wait(400)
        print(ir.receive())
"""


@pytest.mark.parametrize("program", ["stale_message.py", BUSY, ASLEEP], ids=["wait", "busy", "tasks"])
def test_a_message_that_is_half_way_in_comes_once(platform, program):
    artifact = platform.build(program)
    first_look = {BUSY: 0.3, ASLEEP: 0.4}.get(program, 0.5)
    for lead in (0.022, 0.034) if platform.firmware else (0.015, 0.022, 0.028, 0.034, 0.039):
        robot = platform.start(artifact)
        robot.send_message(5, at=0.1)
        robot.send_message(6, at=first_look - lead)
        messages = [message for message in robot.run_to_end() if message]
        # LEGO's firmware reads and clears in two steps, and a message that comes between them is lost.
        assert messages in ([5, 6], [6]) or (messages == [5] and platform.target != "lejos")


def test_a_message_outlasts_the_bricks_own_sending(platform):
    robot = platform.start("stale_after_send.py")
    robot.send_message(5, at=0.1)
    robot.send_message(6, at=0.4)
    assert robot.run_to_end() == [5, 6]


def test_a_message_outlasts_another_packet(platform):
    robot = platform.start("wait(400)\nprint(ir.receive())")
    robot.send_message(5, at=0.1)
    robot.send_packet(b"\x53\x01\x02\x03", at=0.2)
    assert robot.run_to_end() == [5]


def test_no_brick_answers_a_row_of_packets(platform, tmp_path):
    listener = platform.start("overheard_packet.py")
    before = listener.brick.bytes_sent
    program = "for n in range(6):\n    ir.send_packet(n, 2, 3)\nfor n in range(6):\n    ir.send_packet(n)"
    sender = platform.start(program, near=listener)
    sender.run_to_end()
    sender.advance(0.2)
    assert [body[0] for body in sender.packets] == [0x53, 0x5B] * 3 + [0x41, 0x49] * 3
    assert (listener.brick.bytes_sent, listener.printed) == (before, [])


def test_a_print_does_not_spoil_a_message(platform):
    robot = platform.start("""
        for n in range(10, 60):
            ir.send(n, wait=False)
            print(n)
            wait(10)
        ir.send(7, wait=False)
        ir.send_packet(9, 8, 7, wait=False)
        print(0)
    """)
    robot.run_to_end()
    robot.advance(0.1)
    assert len(robot.messages) > 1
    assert set(robot.messages) <= {7, *range(10, 60)}
    assert robot.packets[-1] == b"\x53\x09\x08\x07"


def test_legos_firmware_answers_a_repeated_opcode(platform):
    listener = platform.start("overheard_packet.py")
    before = listener.brick.bytes_sent
    for n in range(15):
        listener.send_packet(bytes([0x53, n, 2, 3]), at=0.1 + 0.157 * n)
    listener.advance(2.5)
    assert (listener.brick.bytes_sent > before) == (platform.target in ("direct", "nqc"))


def test_a_robots_reports_take_turns_with_the_toggle_bit(model):
    robot = model.start("from rcx.gamelink import GameLink\nGameLink(1).serve(lambda: None)")
    for n in range(1, 4):
        robot.send_message(first_code(1) + REQUEST, at=0.3 * n)
    robot.advance(1.3)
    assert [body[0] for body in robot.packets] == [0x53, 0x5B, 0x53]
    assert [read_report(body).number for body in robot.packets] == [1, 1, 1]
