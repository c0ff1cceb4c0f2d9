"""The linker alone, on Java that the generator would never write."""

import struct

import pytest

from rcxc.backends.lejos.javac import compile_sources
from rcxc.errors import UserError
from rcxc.formats import lejos_image as records
from rcxhost.testing import Robot
from tests.rcxc.backends.lejos.java_images import link_classes

pytestmark = pytest.mark.needs("javac")


def main(body, members="", classes=""):
    return (
        f"import rcx.*; {classes} class Main {{ {members} public static void main(String[] a) {{ {body} }} }}"
    )


def repeat(pattern, count, separator=" "):
    return separator.join(pattern.replace("#", str(number)) for number in range(count))


RUN = {
    "inherited fields": (
        main(
            "B b = new B(); b.x = 3; b.y = 4; B.s = 5; Display.print(b.x * b.y + A.s);"
            "Display.print(((A) b).f());",
            classes="class A { short x; static int s; int f() { return 1; } }"
            "class B extends A { int y; int f() { return y; } }",
        ),
        [17, 4],
    ),
    "wide increment": (main("int i = 1; i += 1000; i -= 3; Display.print(i);"), [998]),
    "switch": (
        main(
            "for (int i = 0; i < 4; i++)"
            "switch (i * i) { case 1: Display.print(7); case 9: Display.print(i); }"
        ),
        [7, 1, 3],
    ),
    "constants far down the pool": (
        main(
            f"{repeat('f# = 1;', 120)} int big = 100000; Display.print(big / 1000 + f119);",
            f"static int {repeat('f#', 120, ',')};",
        ),
        [101],
    ),
    "handler": (
        main("int[] x = new int[1]; try { x[1] = 0; } catch (Throwable e) { Display.print(9); }"),
        [9],
    ),
    "string": (
        main(r'char[] c = "\0\377".toCharArray(); Display.print(c[0]); Display.print(c[1]);'),
        [0, 255],
    ),
}
REFUSED = {
    "256 static fields, and this makes 257": main(
        repeat("f# = 1;", 257), f"static int {repeat('f#', 257, ',')};"
    ),
    "256 tables and large constants": main("int x;" + repeat("x = 100000 + #;", 257)),
    "255 bytes in a string": main(f'"{"x" * 256}".toCharArray();'),
    "255 methods in a class": main(repeat("m#();", 255), repeat("static void m#() {}", 255)),
    "16 words of parameters": main(
        f"m({repeat('#', 17, ',')});", f"static void m({repeat('int p#', 17, ',')}) {{}}"
    ),
    "255 local variables": main(repeat("int v# = 0;", 255)),
    "256 classes": main(repeat("new C#();", 240), classes=repeat("class C# {}", 240)),
    "does not fit a brick": main(f"int x; while (a == null) {{ {'x = 1000;' * 8300} }}"),
    "lacks the JVM's opcode 97": main("long x = a.length; x = x + x;"),
    "java.lang.Math is not available": main("Math.abs(1);"),
    "no native method blink": main("blink();", "static native void blink();"),
}
OTHERS = {"empty": main(""), "unused": main("", "static int f; static void m() { Display.print(f); }")}


@pytest.fixture(scope="module")
def compiled():
    sources = {name: source for name, (source, _) in RUN.items()} | REFUSED | OTHERS
    return dict(zip(sources, compile_sources(list(sources.values())), strict=True))


@pytest.mark.parametrize("name", RUN)
def test_runs(compiled, name, tmp_path):
    path = tmp_path / "main.bin"
    path.write_bytes(link_classes(compiled[name]))
    robot = Robot(path)
    robot.run_to_end()
    assert robot.printed == RUN[name][1]


@pytest.mark.parametrize("message", REFUSED)
def test_what_the_firmware_would_misread_is_refused(compiled, message):
    with pytest.raises(UserError, match=message):
        link_classes(compiled[message])


def test_an_empty_main_gives_the_image_that_is_known_to_run_on_the_firmware(compiled):
    image = link_classes(compiled["empty"])
    assert len(image) == 210
    assert image[:16] == bytes.fromhex("ca f6 00 c4 00 c4 00 c4 00 00 00 00 00 d1 01 11")
    assert image[200:] == bytes.fromhex("00 d0 01 00 01 00 04 00 b1 11")


def test_what_main_cannot_reach_costs_nothing(compiled):
    assert link_classes(compiled["unused"]) == link_classes(compiled["empty"])


def test_little_endian_swaps_the_records_and_not_the_code(compiled):
    big, little = (link_classes(compiled["wide increment"], order=order) for order in ("big", "little"))
    assert struct.unpack_from("<" + records.HEADER, little) == struct.unpack_from(">" + records.HEADER, big)
    assert little[:2] != big[:2]
    assert little[-30:] == big[-30:]
