"""Running nqc, and finding our instructions in what it made."""

import os
import subprocess
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

from rcxc.backends.lego.instructions import FAILED_LINE, Code
from rcxc.backends.lego.plan import Placed
from rcxc.errors import UserError
from rcxc.formats.lego_image import Chunk, Image, read_image
from rcxc.formats.opcodes import FAR_JUMPS, Op, operand_count

TIMEOUT_SECONDS = 60
NEAR_JUMPS = {far.value: near.value for near, far in FAR_JUMPS.items()}
HINT = "check that nqc is version 3.1 or newer, or use --target direct, which needs no outside program"


def run_nqc(nqc: str, text: str) -> Image:
    environment = {name: value for name, value in os.environ.items() if name != "NQC_OPTIONS"}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "robot.nqc").write_text(text, encoding="utf-8")
        command = [os.path.abspath(nqc), "-TRCX2", "-Orobot.rcx", "robot.nqc"]
        try:
            done = subprocess.run(
                command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=TIMEOUT_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(f"cannot run {nqc}: {error}", HINT) from error
        output = Path(folder, "robot.rcx")
        if done.returncode or not output.exists():
            said = (
                (done.stderr + done.stdout).decode(errors="replace").strip().partition("\n")[0].lstrip("# ")
            )
            raise UserError(
                f"{nqc} made no image (exit status {done.returncode}): {said or 'no message'}", HINT
            )
        return read_image(output.read_bytes(), "what nqc wrote")


def align(chunk: Chunk, expected: Code) -> list[Placed]:
    """Match nqc's code with `expected`, which has no plain jumps. A mismatch only loses source marks."""
    found = []
    start = 0
    while start < len(chunk.code):
        opcode = chunk.code[start]
        end = start + 1 + operand_count(opcode)
        if (opcode := NEAR_JUMPS.get(opcode, opcode)) != Op.JUMP:
            found.append((opcode, start, end))
        start = end
    theirs = [opcode for opcode, _, _ in found]
    ours = [int(Op.SET if instr.args[:1] == (FAILED_LINE,) else instr.op or 0) for instr in expected]
    blocks = (
        [(0, 0, len(ours))] if theirs == ours else SequenceMatcher(None, theirs, ours).get_matching_blocks()
    )
    return [
        Placed(chunk.unit, *found[first + step][1:], expected[second + step])
        for first, second, size in blocks
        for step in range(size)
    ]
