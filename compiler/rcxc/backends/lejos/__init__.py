"""The leJOS back end: IR to Java source, javac to class files, and our own linker to a `.bin` image."""

from collections.abc import Sequence

from rcxc.artifact import Artifact
from rcxc.ir.nodes import Program


def generate(programs: Sequence[Program]) -> list[Artifact]:
    # Late, so that checking an image does not load the compiler.
    from rcxc.backends.lejos import backend

    return backend.generate(programs)
