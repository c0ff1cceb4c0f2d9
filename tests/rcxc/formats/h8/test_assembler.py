import random

import pytest

from rcxc.formats.h8.encoding import FORMS
from rcxc.formats.h8.linker import FREE, Memory, NoRoomError, assemble, link
from rcxc.formats.h8.listing import listing
from rcxc.formats.h8.nodes import R0, R1, AssemblyError, Comment, Displaced, Label, Place, Section, Symbol, op
from rcxc.formats.h8.parser import parse
from tests.rcxc.formats.h8.binutils import gnu_image, needs_binutils

MEMORY = Memory(range(0x8000, 0x8100), chip=range(0xFE00, 0xFE08), eight=range(0xFF00, 0xFF04))


def linked(text):
    return link(parse(text), ["start"], MEMORY)


def sample(form, chance):
    name, _, kinds = form.partition(" ")
    values = (-128, 255)
    if name in ("adds", "subs"):
        values = (1, 2)
    elif name == "mov.w":
        values = (-32768, 65535)
    elif name.startswith("b"):
        values = (0, 7)

    def operand(kind):
        word = f"r{chance.randrange(8)}"
        return {
            "B": word + chance.choice("hl"),
            "#": f"#{chance.randint(*values)}",
            "@8": f"@{chance.randrange(0xFF00, 0x10000)}:8",
            # GNU as gets a jump to a plain number wrong from 0x8000 up.
            "@16": f"@{chance.randrange(0, 0x8000 if name in ('jmp', 'jsr') else 0x10000, 2)}:16",
            "@(W)": f"@({chance.randrange(-32768, 65536)}:16, {word})",
            "L": chance.choice(["1b", "1f"]),
            "CCR": "ccr",
        }.get(kind, kind.replace("W", word))

    return f"1: {name} {', '.join(operand(kind) for kind in kinds.split(',') if kind)}\nnop\n"


@needs_binutils
def test_binutils_encodes_every_form_as_we_do(tmp_path):
    chance = random.Random(1)
    source = "".join(sample(form, chance) for form in FORMS for _ in range(8)) + "1:\n"
    assert assemble(source, 0x8000).data == gnu_image(source, tmp_path)


@needs_binutils
def test_binutils_makes_the_same_image_of_a_listing_with_branches_near_and_far(tmp_path):
    chance = random.Random(2)
    targets = [min(max(n + chance.randint(-90, 90), 0), 599) for n in range(600)]
    lines = (f"at{n}: {chance.choice(['bra', 'bsr', 'bne', 'bgt'])} at{to}" for n, to in enumerate(targets))
    image = assemble("\n".join(lines) + '\n.word at7+2, -1\n.ascii "a;b"', 0x8000)
    text = listing(image)
    assert all(form in text for form in ("jmp @", "jsr @", "bsr at", "bne at", "beq .L"))
    assert image.data == gnu_image(text, tmp_path)


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("bne end\n.space 126\nend: rts", "467e"),
        ("bne end\n.space 128\nend: rts", "47045a008086"),
        ("bsr end\n.space 128\nend: rts", "5e008084"),
        ("bra end\n.space 128\nend: rts", "5a008084"),
        ("bra end\nbeq end\nend: rts", "5470"),
        ("bra end\nbra far\n.space 124\nend: nop\nnop\nfar: rts", "5a0080845a008088"),
        (".equ A, 3\n.equ B, (A << 4) | 1\nmov.b #~B & 0xff, r0l ; a comment", "f8ce"),
        (".irp n, 1, 2\nadds #\\n, sp\n.endr", "0b070b87"),
    ],
)
def test_code(source, start):
    assert assemble(source, 0x8000).data.hex().startswith(start)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("and.w r0, r1", "has no instruction"),
        ("add.w #1, r1", "has no instruction"),
        ("mov.w @0xff00:8, r1", "has no instruction"),
        ("adds #4, r1", "not allowed"),
        ("bset #8, r1l", "not allowed"),
        ("mov.b #256, r6l", "does not fit"),
        (".word 65536", "does not fit"),
        ("mov.b r6l, @0xef51:8", "no 8-bit form"),
        ("bne nowhere", "nowhere is not defined"),
        ("a: nop\na: nop", "defined twice"),
        (".byte 1\nnop", "odd address"),
        (".space later", "must be a constant"),
        (".ifdef a\nnop", "is missing"),
        (".macro a", "not allowed"),
    ],
)
def test_mistakes_are_refused(source, problem):
    with pytest.raises(AssemblyError, match=problem):
        assemble(source, 0x8000)


DRIVERS = """
start: {}
.ifdef speaker
    bsr play
.endif
    rts
.section .text.play
play: mov.b @volume:8, r0l
    rts
.section .text.speaker
speaker: rts
.section .eight.volume
volume: .space 1
"""


def test_only_what_is_reachable_is_linked():
    assert linked(DRIVERS.format("nop")).data.hex() == "00005470"
    assert {"play", "volume"} <= linked(DRIVERS.format("bsr speaker")).symbols.keys()
    assert linked(DRIVERS.format(".global speaker")).data.hex() == "5502547028005470" + "5470"


def test_a_later_section_replaces_an_earlier_one():
    text = "start: bra f\n.section .text.a\nf: sleep\n.section .text.b\nf: rts"
    assert linked(text).data.hex() == "5470"


def variables(**sizes):
    sections = "".join(
        f".section .{name.split('_')[0]}\n{name}: .space {size}\n" for name, size in sizes.items()
    )
    return linked(f"start: .word {', '.join(sizes)}\n{sections}")


def test_variables_stay_aligned_and_leave_the_chip_when_it_is_full():
    symbols = variables(chip_a=1, chip_b=3, chip_c=6, chip_d=2).symbols
    assert [symbols[f"chip_{name}"] for name in "abcd"] == [0xFE06, 0xFE00, 0x8008, 0xFE04]
    assert symbols[FREE] == 0x800E


@pytest.mark.parametrize("place", [Place.TEXT, Place.BSS, Place.EIGHT])
def test_what_does_not_fit_is_refused(place):
    with pytest.raises(NoRoomError) as caught:
        variables(**{f"{place.value}_a": 300})
    assert caught.value.place is place
    assert caught.value.needed > caught.value.room


def test_objects_need_no_text():
    items = [
        Label("start"),
        Comment("x = y\nrts"),
        Label(".Lmark"),
        op("mov.w", Displaced(Symbol("start", 2), R1), R0),
    ]
    image = link([Section(Place.TEXT, items)], ["start"], MEMORY)
    assert image.data.hex() == "6f108002"
    assert listing(image).endswith("start:\n    ; x = y rts\n    mov.w @(start+2:16, r1), r0\n")
