"""The leJOS machine on Java programs. Expected values are what the real firmware gave."""

from itertools import pairwise
from random import Random

import pytest

from rcxc.errors import UserError
from rcxhost.sim.brick.happenings import BRAKING, Printed, Sent
from tests.rcxc.backends.lejos.java_images import link_many
from tests.rcxhost.sim.desk import Desk

pytestmark = pytest.mark.needs("javac")

PRELUDE = """
import rcx.*;
class Os {
    static native long currentTimeMillis();
    static native void sleep(long time);
    static native void call(short address);
    static native void call(short address, short a, short b, short c);
    static native long freeMemory();
    static int id(int value) { return value; }
    static void p(int value) { Display.print(value); }
    static void p(boolean value) { p(value ? 1 : 0); }
    static void wide(int value) { p(value >> 16); p(value); }
}
"""

# Name: (members and further classes, the body of main, what it prints).
PROGRAMS = {
    "arithmetic wraps at 32 bits": (
        "",
        "wide(id(200) * 200 * 200); wide(id(2147483647) + 1); wide(-id(-2147483648));",
        [122, 4608, -32768, 0, -32768, 0],
    ),
    "division": (
        "",
        "p(id(-7) / 2); p(id(-7) % 2); p(id(7) % -2); p(id(1000000) / 100000); p(id(1000000) / 40000);"
        "try { p(id(5) / 65536); } catch (ArithmeticException e) { p(99); }",
        [-3, -1, 1, -32, -39, 99],
    ),
    "comparisons use the wrapped difference": (
        "",
        "p(id(2000000000) > id(-2000000000)); p(id(2147483647) > id(-1));"
        "p(id(3) > id(-3)); p(id(3) <= id(3));",
        [0, 0, 1, 1],
    ),
    "shifts and narrowing": (
        "static char c; static byte b;",
        "p(id(1) << 33); p(id(-8) >> 1); p(id(-8) >>> 28); p((char) id(65535) < 0); p((byte) id(200));"
        "c = (char) id(65535); p(c == 65535); p(id(12) ^ 10); p(id(12) | 3); p(id(12) & 6);",
        [2, -4, 15, 1, -56, 0, 6, 15, 4],
    ),
    "arrays": (
        "",
        "int[] x = new int[511]; x[1] = 7; x[1] += 2; p(x[id(65537)]); p(x.length);"
        "try { x[id(511)] = 1; } catch (ArrayIndexOutOfBoundsException e) { p(1); }"
        "try { x = new int[id(512)]; } catch (OutOfMemoryError e) { p(2); }"
        "try { x = new int[id(-1)]; } catch (OutOfMemoryError e) { p(3); }"
        "short[][] m = {new short[3], new short[3]};"
        "m[1][2] = -5; p(m[1][2] + m[0][2]); byte[] b = {-1}; p(b[0]);"
        "long[] l = {5L}; p((int) l[0]); x = null;"
        "try { p(x.length); } catch (NullPointerException e) { p(4); }",
        [9, 511, 1, 2, 3, -5, -1, 5, 4],
    ),
    "objects": (
        "interface Face {} static class A { short s = 3; int f() { return s; } }"
        "static class B extends A { long l = 4; int f() { return super.f() + (int) l; } }",
        "A a = new A(), b = new B(); p(a.f()); p(b.f());"
        "p(a instanceof B); p(b instanceof A); p(a instanceof Face);"
        "try { p(((B) a).f()); } catch (ClassCastException e) { p(8); }",
        [3, 7, 0, 1, 1, 8],
    ),
    "initialisers run on first use": (
        "static { p(1); } static class A { static int x = 5; static { p(3); } }",
        "p(2); p(A.x); p(A.x);",
        [1, 2, 3, 5, 5],
    ),
    "floats": (
        "",
        "float f = id(7); p((int) (f / 2 * 10)); double d = f; p((int) (d * d - 0.5));"
        "p(f > 6.5f); p((int) -f);",
        [35, 48, 1, -7],
    ),
    "a string literal allocates each time": (
        'static char[] text() { return "abc".toCharArray(); }',
        "p(text()[1]); int before = (int) freeMemory(); text(); p(before - (int) freeMemory());",
        [98, 18],
    ),
    "calls nest 210 deep": (
        "static int depth; static void down() { depth++; down(); }",
        "try { down(); } catch (StackOverflowError e) { p(depth); }",
        [210],
    ),
    "finally": (
        "",
        "try { try { p(1 % id(0)); } finally { p(1); } } catch (ArithmeticException e) { p(2); }",
        [1, 2],
    ),
}
OTHERS = {
    "timed": (
        "static int g; static void nothing() {}",
        "p(0); for (int i = 0; i < 1000; i++) {} p(0); for (int i = 0; i < 1000; i++) g = g + 1; p(0);"
        "for (int i = 0; i < 1000; i++) nothing(); p(0); sleep(250); p(0);",
    ),
    "greedy": ("", "for (int count = 0; ; count++) { byte[] b = new byte[96]; p(count); }"),
    "crash": ("", "Motors.set(Motors.A, Motors.FORWARD, 7); p(1 / id(0));"),
    "strange call": ("", "call((short) 0x1234);"),
    "clock": ("", "wide((int) currentTimeMillis());"),
    "show": ("", "Display.show(5); p(6); Display.clear(); p(7); Display.show(8); sleep(1000);"),
    "echo": (
        "",
        "while (true) { Receiver.keep(Receiver.fetch()); int m = Receiver.message;"
        "if (m != 0) { Receiver.message = 0; Sender.message(m + 1); Sender.message(0); } }",
    ),
}


@pytest.fixture(scope="module")
def images():
    programs = {**PROGRAMS, **OTHERS}
    sources = [
        f"{PRELUDE} class Main extends Os {{ {members} public static void main(String[] s) {{ {body} }} }}"
        for members, body, *_ in programs.values()
    ]
    return dict(zip(programs, link_many(sources), strict=True))


@pytest.mark.parametrize("name", PROGRAMS)
def test_programs(images, name):
    desk = Desk(program=images[name])
    assert desk.run() == PROGRAMS[name][2]
    assert desk.brick.fault is None
    assert desk.brick.motors == [BRAKING] * 3


def test_timing(images):
    desk = Desk(program=images["timed"])
    desk.run()
    times = [printed.time for printed in desk.all(Printed)]
    empty, with_static, with_call, asleep = (after - before for before, after in pairwise(times))
    # As leJOS 3.0 runs this on the emulated processor.
    measured = (empty, with_static - empty, with_call - empty, asleep)
    assert measured == pytest.approx((0.227, 0.22, 0.18, 0.25), rel=0.1)


@pytest.mark.parametrize(("version", "room"), [(300, 13888), (210, 14780)])
def test_memory_runs_out(images, version, room):
    desk = Desk()
    desk.brick.install("lejos", version)
    desk.brick.load(images["greedy"])
    assert len(desk.run()) == pytest.approx((room - len(images["greedy"]) - 220) / 100, abs=1)
    assert "OutOfMemoryError" in desk.brick.fault.message


def test_an_uncaught_exception_leaves_the_motors_on_until_on_off(images):
    desk = Desk(program=images["crash"])
    desk.run()
    assert "division by zero" in desk.brick.fault.message
    assert desk.brick.motors[0].percent == 100
    assert desk.ask("10") is None
    desk.brick.switch_off()
    desk.brick.switch_on()
    assert desk.ask("10") == "ef"
    assert desk.brick.motors[0].percent == 0


def test_a_rom_routine_that_is_lacking_is_named(images):
    desk = Desk(program=images["strange call"])
    desk.run()
    assert "0x1234" in desk.brick.fault.message


def test_the_clock_is_not_reset_by_a_start(images):
    assert Desk(program=images["clock"], uptime=66).run() == [1, 464]


def test_only_print_is_output(images):
    desk = Desk(program=images["show"])
    assert desk.run(0.5) == [6, 7]
    assert desk.brick.display == 8


def test_a_running_program_gets_every_packet_and_cannot_send_while_sending(images):
    desk = Desk(program=images["echo"])
    desk.brick.press_run()
    assert [desk.ask(body) for body in ("10", "f707", "f707", "12caf6")] == [None, "f708", "f708", None]
    assert [sent.body.hex() for sent in desk.all(Sent)] == ["f708", "f708"]


def test_damage_is_an_error_and_never_a_traceback(images):
    chance, faults = Random(3), 0
    for _ in range(400):
        image = bytearray(images[chance.choice(list(PROGRAMS))])
        for _ in range(chance.choice((1, 3, 10))):
            image[chance.randrange(len(image))] = chance.randrange(256)
        try:
            desk = Desk(
                program=bytes(image[: chance.choice((len(image),) * 9 + (chance.randrange(len(image)),))])
            )
        except UserError:
            continue
        desk.run(0.2)
        faults += desk.brick.fault is not None
    assert faults > 50
