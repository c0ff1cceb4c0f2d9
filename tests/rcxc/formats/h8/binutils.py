"""GNU's assembler and linker, as a second opinion."""

import subprocess

import pytest

needs_binutils = pytest.mark.needs("h8300-hms-objdump")


def gnu_image(source, folder, origin=0x8000):
    (folder / "image.s").write_text(source, encoding="utf-8")
    for command in (
        "as --fatal-warnings image.s -o image.o",
        f"ld -Ttext {origin:#x} -e {origin:#x} image.o -o image.coff",
        "objcopy -j .text -O binary image.coff image.bin",
    ):
        subprocess.run(f"h8300-hms-{command}".split(), cwd=folder, check=True)
    return (folder / "image.bin").read_bytes()
