"""Every section of the vectors that were recorded from LEGO's firmware."""

from random import Random

import pytest

from rcxc.formats.opcodes import packet_operand_count
from rcxhost.link.packets import UNLOCK_TEXT, frame
from rcxhost.sim.brick.happenings import Printed
from tests.rcxhost.sim.desk import VECTORS, Desk, block, compile_nqc, image_of


@pytest.fixture
def new_desk():
    """`make fidelity` replaces this, and runs the same tests on the real firmware."""
    return Desk


def each(section):
    return pytest.mark.parametrize("vector", VECTORS[section], ids=lambda vector: vector.get("name"))


@each("programs")
def test_programs(new_desk, vector):
    for case in vector.get("cases", [vector]):
        desk = new_desk(program=bytes.fromhex(vector["image_hex"]))
        for name, value in case.get("vars_before", {}).items():
            desk.set_variable(vector["slots"][name], value)
        desk.run()
        assert not desk.brick.is_running and desk.brick.fault is None
        assert {name: desk.variable(vector["slots"][name]) for name in case["vars_after"]} == case[
            "vars_after"
        ]


@each("bytecode")
def test_bytecode(new_desk, vector):
    desk = new_desk(program=image_of(vector["task0_hex"], subs=vector.get("subs_hex", ())))
    desk.run()
    assert [desk.variable(slot) for slot in range(3, 7)] == vector["slots_3_to_6_after"]


def test_transmit(new_desk):
    desk = new_desk()  # One brick for all, since the serial buffer outlives a program.
    for vector in VECTORS["transmit"]:
        desk.load(bytes.fromhex(vector["image_hex"]))
        sent = []
        desk.air.watch(lambda transmission, sent=sent: sent.append(transmission.data))
        desk.run()
        desk.timeline.sleep(1)
        assert b"".join(sent).hex() == vector["on_air"], vector["name"]


def transcript(name):
    return next(vector for vector in VECTORS["nqc_transcripts"] if vector["name"].startswith(name))


def replay(desk, vector):
    for exchange in vector["exchanges"]:
        assert desk.ask(exchange["request"]) == exchange["reply"], exchange


@pytest.mark.parametrize(
    "name", ["download to", "download of", "-msg", "-sleep", "-far", "-remote", "-clear"]
)
def test_nqc_transcripts(new_desk, name):
    desk, vector = new_desk(), transcript(name)
    desk.await_battery()
    replay(desk, vector)
    assert (desk.tower.bytes_sent, desk.brick.bytes_sent) == (
        vector["bytes_to_brick"],
        vector["bytes_from_brick"],
    )
    if "vars_after" in vector:
        desk.timeline.sleep(1)
        assert desk.variable(0) == vector["vars_after"]["n"]


def test_datalog_transcript(new_desk):
    # The vector's program, on a brick whose timers had reached 44.2 s.
    program = image_of("520400 140002feff 620000 620101 620901 1401000000 2401020100 620001 620000")
    desk = new_desk(program=program, uptime=44.22)
    assert desk.run() == [-2, 442, 1023, -1, -2]
    replay(desk, transcript("datalog"))


def test_firmware_transcript(new_desk):
    desk, vector = new_desk("none"), transcript("firmware")
    firmware = desk.firmware_file()
    position = extra = 0
    for exchange in vector["exchanges"]:
        if "request_prefix" in exchange:
            head, size = bytes.fromhex(exchange["request_prefix"]), exchange["data_bytes"]
            request = block(
                head[0], int.from_bytes(head[1:3], "little"), firmware[position : position + size]
            )
            position += size
        else:
            request = exchange["request"]
        reply = desk.ask(request)
        if reply and exchange.get("reply", "") is None and not desk.misses_first_query:
            extra = len(frame(bytes.fromhex(reply)))
        else:
            assert reply == exchange.get("reply", "5a" + UNLOCK_TEXT.hex()), exchange
    assert (desk.tower.bytes_sent, desk.brick.bytes_sent - extra) == (
        vector["bytes_to_brick"],
        vector["bytes_from_brick"],
    )
    assert desk.air.air_time == pytest.approx(244.6, abs=0.15)
    assert (desk.brick.release.version, desk.brick.firmware_image) == (332, firmware)


def test_direct_commands(new_desk):
    desk = new_desk()
    for vector in VECTORS["direct_commands"]:
        assert desk.ask(vector["request"]) == vector["reply"], vector["what"]


def test_opcode_05_and_toggle(new_desk):
    desk, values = new_desk(), []
    for count in range(1, len(VECTORS["opcode_05_and_toggle"]) + 1):
        desk = new_desk()
        for vector in VECTORS["opcode_05_and_toggle"][:count]:
            assert desk.ask(vector["request"]) == vector["reply"], vector["what"]
        values.append(desk.variable(3))
    assert values[:4] == [0x1234, 0x1234, 0x5678, 0x5678]
    desk.load(image_of("2781"))
    desk.start()
    desk.ask("050800020000")
    assert not desk.brick.is_running


@pytest.mark.parametrize("toggle", [0, 8])
def test_opcode_scan(new_desk, toggle):
    scan = VECTORS["opcode_scan"]
    expected = {**dict.fromkeys(scan["known_but_silent"] + scan["unknown_and_silent"]), **scan["replies"]}
    for name, reply in expected.items():
        opcode = int(name, 16)
        if opcode | toggle in (0x00, 0x55, 0xFF):
            continue
        if reply and name != "b2":
            reply = f"{int(reply[:2], 16) ^ toggle:02x}{reply[2:]}"
        desk = new_desk()
        desk.await_battery()
        assert desk.ask(bytes([opcode | toggle]) + bytes(packet_operand_count(opcode))) == reply, name


@pytest.mark.parametrize("vector", VECTORS["message_bursts"], ids=str)
def test_message_bursts(new_desk, vector):
    # while (true) { m = Message(); if (m != 0) { ClearMessage(); log(m); } }
    desk = new_desk(program=image_of("14000f0000 85c20000000005 90 620000 2791"))
    desk.start()
    header = bytes.fromhex(vector["header"].replace("none", ""))
    messages = [7 if vector["identical"] else 1 + index for index in range(vector["sent"])]
    for message in messages:
        data = header + frame(bytes([0xF7, message]))[3:]
        desk.tower.write(data)
        desk.timeline.sleep(len(data) * desk.tower.line.byte_time + vector["gap_ms"] / 1000)
    desk.timeline.sleep(0.1)
    assert desk.printed == messages[: vector["seen_by_polling_loop"]]


@pytest.mark.parametrize("vector", VECTORS["overheard_packets"], ids=str)
def test_overheard_packets(new_desk, vector):
    """A wrong length drew a reply about once in a thousand, which is all that can be compared."""
    desk, chance, replies = new_desk(), Random(1), 0
    desk.air.instant = True
    for _ in range(vector["random_packets"]):
        desk.tower.write(
            frame(bytes.fromhex(vector["first_byte"]) + chance.randbytes(vector["payload_bytes"]))
        )
        if desk.tower.read(0.05):
            replies += 1
            while desk.tower.read(0.05):  # The rest of a long reply.
                pass
    start = int(vector["first_byte"], 16)
    if start != 0x55 and vector["payload_bytes"] == packet_operand_count(start):
        assert replies == vector["replies"] == 0
        assert [desk.variable(slot) for slot in range(32)] == [0] * 32
    assert replies <= 10


MATCHED = VECTORS["timing"]["ms_per_bytecode"]["matched"]
ADD = "2403020100"
INSTRUCTIONS = {
    "jump (to next)": "2701",
    "set const": "1403020100",
    "set var": "1403000400",
    "add const": ADD,
    "add var": "2403000400",
    "add local": "242f002e00",
    "mul": "5403020300",
    "div": "4403020300",
    "and": "8403020300",
    "abs": "7403000400",
    "test not taken": "85c20001000301",
    "test sensor": "85c90200000001",
    "read sensor": "1403090000",
    "read fast timer": "14031a0000",
    "random": "1403046400",
    "indirect read": "1403240400",
    "set (05) indirect": "052404020000",
    "motor on": "2181",
    "motor dir": "e181",
    "motor power": "13010207",
    "clear timer": "a100",
    "clear message": "90",
    "write var 0 (counter)": "2400020100",
    "call+return": "1700",
}
SURROUNDINGS = {
    **{
        f"{count} tasks": ("".join(f"710{n}" for n in range(1, count)), ADD * 25 + "27fe")
        for count in range(1, 11)
    },
    "1 busy + 7 sleeping": ("".join(f"710{n}" for n in range(1, 8)), "4302ff7f"),
    "3 light sensors": ("320003 320103 320203", ""),
    "8 events": ("".join(f"930{n}000a" for n in range(8)), ""),
}


@pytest.mark.parametrize("name", MATCHED)
def test_time_per_bytecode(new_desk, name):
    set_up, other_task = SURROUNDINGS.get(name, ("", ""))
    body = INSTRUCTIONS.get(name, ADD) * 300
    desk = new_desk(program=image_of(f"{set_up} 620000 {body} 620000 50", *[other_task] * 9, subs=[""]))
    desk.run()
    first, last = desk.all(Printed)
    count = 601 if name == "call+return" else 301
    assert (last.time - first.time) * 1000 / count == pytest.approx(MATCHED[name], rel=0.06)


@pytest.mark.parametrize(("ticks", "figures"), VECTORS["timing"]["wait_ticks_to_ms_min_mean_max"].items())
def test_wait(new_desk, ticks, figures):
    wait = "4302" + int(ticks).to_bytes(2, "little", signed=True).hex()
    desk = new_desk(program=image_of(f"620000 {wait * 20} 620000"))
    desk.run()
    first, last = desk.all(Printed)
    _, mean, _ = figures
    assert ((last.time - first.time) * 1000 - MATCHED["add const"]) / 20 == pytest.approx(
        mean, abs=0.8, rel=0.01
    )


def test_fast_timer_keeps_its_phase_when_cleared(new_desk):
    desk = new_desk(program=image_of(f"a100 14001a0000 620000 {ADD * 2}" * 200))
    assert sorted(set(desk.run())) == VECTORS["timing"]["fast_timer_right_after_clear"]


@pytest.mark.needs("nqc")
@pytest.mark.parametrize("vector", VECTORS["timing"]["control_loops"], ids=lambda vector: vector["name"])
def test_control_loops(new_desk, vector, tmp_path):
    desk = new_desk(program=compile_nqc(vector["nqc"], tmp_path))
    desk.run(30)
    desk.brick.press_run()
    passes = desk.variable(11)  # n
    assert 30_000 / passes == pytest.approx(vector["main_loop_ms_matched"], rel=0.05)
