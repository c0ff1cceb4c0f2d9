"""Skipping idle time must change nothing but the cost."""

from operator import add, and_, eq, floordiv, ge, gt, le, lt, mod, mul, ne, or_, sub, xor
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcxhost.link.packets import frame
from rcxhost.sim.brick.vm.drift import Proof, parts
from rcxhost.sim.brick.vm.idling import Idler
from rcxhost.sim.brick.vm.processor import Processor
from tests.rcxc.backends.lejos.java_images import link_many
from tests.rcxhost.sim.desk import Desk, image_of

OPERATORS = [add, sub, mul, floordiv, mod, and_, or_, xor, lt, le, gt, ge, eq, ne]
numbers = st.integers(-70000, 70000)


@given(
    numbers,
    st.integers(-300, 300),
    st.one_of(numbers, st.sampled_from([10, 255, 0x7FFF, 0xFF00, 0x8000])).filter(bool),
    st.integers(0, 5000),
)
def test_a_drifting_number_predicts_every_pass_that_it_vouches_for(value, step, other, passes):
    functions = [lambda x, each=each: each(x, other) for each in OPERATORS]
    functions += [lambda x, each=each: each(other, x or 1) for each in OPERATORS]
    for function in (*functions, abs, bool, lambda x: x >> 3, lambda x: x << 3, lambda x: x * x):
        proof = Proof()
        result, slope = parts(function(proof.number(value, step)))
        for count in (0, min(passes, proof.passes), min(10**6, proof.passes)):
            assert function(value + count * step) == result + count * slope


def story(program, seed, seconds):
    """All that a program does while its inputs change now and then."""
    desk, chance = (
        Desk(program=program, uptime=Random(seed).choice((0, 320.001, 2**32 / 1000 - 3))),
        Random(seed),
    )
    for _ in range(6):
        port, raw, message = chance.randrange(2), chance.choice((0, 1023)), chance.randrange(4)
        sensor, packet = desk.brick.sensors[port], frame(bytes([0xF7, message]))
        desk.timeline.call_at(chance.uniform(0, seconds), lambda sensor=sensor, raw=raw: sensor.set(raw))
        desk.timeline.call_at(chance.uniform(0, seconds), lambda packet=packet: desk.tower.write(packet))
    desk.run(seconds + 0.000123)
    return desk.happenings, desk.brick.bytecodes


def compare(monkeypatch, programs, seconds):
    """Returns the share of the slices that skipping leaves."""
    slices, run_to = [], Processor._run_to
    monkeypatch.setattr(Processor, "_run_to", lambda *arguments: slices.append(run_to(*arguments)))
    skipping = [story(program, seed, seconds) for seed, program in enumerate(programs)]
    with_skipping = len(slices)
    monkeypatch.setattr(Idler, "look", lambda _: None)
    for seed, program in enumerate(programs):
        assert skipping[seed] == story(program, seed, seconds), seed
    return with_skipping / (len(slices) - with_skipping)


def random_task(chance):
    def word(value):
        return value.to_bytes(2, "little", signed=True).hex()

    def operand():
        constant, variable = (
            "02" + word(chance.choice((1, 3, 10, -7, 255, 1000))),
            f"000{chance.randrange(3)}00",
        )
        return chance.choice([constant, variable] * 2 + ["1a0000", "010100", "0c0000", "0f0000"])

    def statement():
        slot = f"0{chance.randrange(3)}"
        if chance.random() < 0.35:
            action = chance.choice(
                [f"6200{slot} 14{slot}020000", f"6200{slot} a100", "620101 a101", "90", "2181"]
            )
            relation, limit = chance.choice(("02", "42", "82")), word(chance.choice((0, 2, 20, 500, 20000)))
            source, skip = operand(), len(bytes.fromhex(action)) + 1
            return f"85{relation}{source[:2]}{limit}{source[2:4]}{skip:02x}{action}"
        if chance.random() < 0.3:
            return "4302" + word(chance.choice((1, 1, 2, 5, 300)))
        return chance.choice(("14", "14", "24", "24", "34", "44", "54", "74", "84")) + slot + operand()

    body = "".join(statement() for _ in range(chance.randint(1, 5)))
    return f"{body}27{0x80 + len(bytes.fromhex(body)) + 1:02x}"


def test_random_stock_programs(monkeypatch):
    chance = Random(1)
    programs = [
        image_of(
            "7101 7102" + random_task(chance), *[random_task(chance) for _ in range(chance.randrange(3))]
        )
        for _ in range(50)
    ]
    assert compare(monkeypatch, programs, seconds=12) < 0.9


STOCK_IDLERS = {
    "spinning": ["14000f0000 85c20000000005 90 620000 2791"],
    "counting": ["2400020100 85c20f00000005 90 620000 2791"],
    "watching a timer": ["43020200 14001a0000 854200d0070006 620000 a100 2796"],
    "several tasks": ["7101 7102 2781", "43020100 2785", "4302d007 620000 2788"],
    "awaiting an event": ["320001 93000000 b402010007 4302ff7f 2785 620900 278f"],
}


@pytest.mark.parametrize("name", STOCK_IDLERS)
def test_idle_stock_programs_cost_little(monkeypatch, name):
    assert compare(monkeypatch, [image_of(*STOCK_IDLERS[name])], seconds=100) < 0.2


JAVA_LOOPS = [
    "Receiver.keep(Receiver.fetch()); if (Receiver.message != 0) { Receiver.message = 0; Display.print(1); }",
    "n++; if (Sensors.raw(0) < 500 && n > 0) { Display.print(n); n = -20000; }",
    "if (Clock.now() - due >= 0) { Display.print(n); due += 2500; } n += 3; Clock.nap(3);",
    "n = Clock.ticks(); if (((n - due) & 32767) > 300) { Display.print(n); due = n; } Clock.sleep(4);",
    "if (Clock.secondsSince(due) > 2) { Display.print(Clock.millisecondsSince(due)); due = Clock.now(); }"
    "Clock.nap(3);",
]


@pytest.mark.needs("javac")
def test_idle_java_programs_cost_little(monkeypatch):
    main = "public static void main(String[] s) { int n = 0, due = Clock.now(); while (true) { %s } }"
    programs = link_many([f"import rcx.*; class Main {{ {main % loop} }}" for loop in JAVA_LOOPS])
    assert compare(monkeypatch, programs * 2, seconds=8) < 0.4
