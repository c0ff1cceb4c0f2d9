"""The processor against GNU's compiler and disassembler, which we did not write."""

import re
import struct
import subprocess
from itertools import product
from pathlib import Path

import pytest

from rcxhost.sim.brick.h8.instructions import decode
from tests.rcxhost.sim.h8.chip import DEVICE, SLOW, chip, run

SAMPLE = Path(__file__).with_name("sample.c")


def output_of(*command, folder=None):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def in_our_words(listing):
    listing = re.sub(r"@(0x\w+):8", lambda match: f"@{int(match[1], 16) | 0xFF00:#x}", listing)
    listing = re.sub(r"(@@|#)(\d+)\b", lambda match: f"{match[1]}{int(match[2]):#x}", listing)
    listing = re.sub(r":\d+| \(\w+\)|\.b\b", "", listing).replace("\t.0", "\t.+0")
    return [" ".join(text.split()) for text in re.findall(r"^ *\w+:\t[^\t]*\t(.*)$", listing, re.MULTILINE)]


@pytest.mark.needs("h8300-hms-objdump")
def test_the_decoder_agrees_with_binutils_on_every_valid_first_word(tmp_path):
    """Not on the others: objdump also decodes the instructions of later processors."""
    pairs = [(first, 0x598F) for first in range(0x10000)]
    pairs += product(range(0x7C00, 0x8000), (0x7230, 0x7330))
    pairs += product((0x7C30, 0x7D30, 0x7E12, 0x7F12), range(0x6000, 0x7800, 0x10))
    valid = [(pair, instruction) for pair in pairs if (instruction := decode(*pair))]
    (tmp_path / "image").write_bytes(
        b"".join(struct.pack(">HH", *pair)[: each.length] for pair, each in valid)
    )
    listing = output_of("h8300-hms-objdump", "-D", "-z", "-b", "binary", "-m", "h8300", tmp_path / "image")
    both = zip((str(instruction) for _, instruction in valid), in_our_words(listing), strict=True)
    assert [(ours, theirs) for ours, theirs in both if ours != theirs][:20] == []
    assert len(valid) > 50_000


@pytest.fixture(scope="module")
def answers_of_the_pc(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pc")
    output_of("cc", "-fwrapv", "-o", "sample", SAMPLE, folder=folder)
    return [int(line) for line in output_of(folder / "sample").split()]


@pytest.mark.needs("h8300-hms-gcc", "cc")
@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os"])
def test_compiled_c_gives_the_answers_that_it_gives_on_the_pc(level, answers_of_the_pc, tmp_path):
    (tmp_path / "start.s").write_text("jsr @_main\nsleep\n.global ___main\n___main: rts\n", encoding="utf-8")
    (tmp_path / "layout").write_text(
        f"SECTIONS {{ .text {SLOW:#x} : {{ *(.text) *(.rodata) *(.data) *(.bss) *(COMMON) }} }}",
        encoding="utf-8",
    )
    compile_it = ("h8300-hms-gcc", level, "-nostdlib", "-Wl,-T,layout", "start.s", SAMPLE, "-lgcc")
    output_of(*compile_it, "-o", "sample", folder=tmp_path)
    output_of("h8300-hms-objcopy", "-O", "binary", "sample", "image", folder=tmp_path)
    cpu, sent = chip((tmp_path / "image").read_bytes(), r7=0xEE00), bytearray()
    for address in (DEVICE, DEVICE + 1):
        cpu.memory.connect(address, int, sent.append)
    run(cpu)
    assert [int.from_bytes(sent[at : at + 2], "big") for at in range(0, len(sent), 2)] == answers_of_the_pc
    assert len(answers_of_the_pc) > 1000
