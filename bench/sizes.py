"""Image sizes and build times"""

import os
import re
import shutil
import tempfile
import uuid
from pathlib import Path

from bench._table import print_table
from rcxc.build import Request, build_all
from rcxc.diagnostics import CompileError
from rcxc.targets import Target
from rcxhost.stock import stock_folder

ROBOTS = ("bug", "hammer")
REPEATS = 3
COPIES = (1, 10)


def measure(path: Path, target: Target, is_changed: bool = True) -> tuple[str, str]:
    """The image's size and the best time. A new name makes it a new program for the cache of class files."""
    times = []
    for _ in range(REPEATS):
        request = Request(path, target, name=f"robot{uuid.uuid4().hex}" if is_changed else "robot")
        start = sum(os.times()[:4])
        try:
            size = str(build_all([request])[0].usage[0].used)
        except CompileError as error:
            size = f"refused: {error.message}"
        times.append(sum(os.times()[:4]) - start)
    return size, f"{min(times):.2f}"


def write_copies_of_the_bug(folder: Path, count: int) -> Path:
    """One program that imports them all. Each has its own tasks and variables."""
    shutil.copytree(stock_folder(), folder)
    text = (folder / "bug.py").read_text(encoding="utf-8")
    # Serving never returns, so each copy does it in a task.
    text = re.sub(r"(?m)^link\.serve\(.*", r"@task\ndef serve() -> None:\n    \g<0>\nserve.start()", text)
    for number in range(count):
        (folder / f"bug{number}.py").write_text(text, encoding="utf-8")
    path = folder / "bugs.py"
    path.write_text("".join(f"import bug{number}\n" for number in range(count)), encoding="utf-8")
    return path


def main() -> None:
    print(
        f"Seconds of processor time, the best of {REPEATS}: with javac and nqc, without Python's start-up.\n"
    )
    targets = [target for target in Target if target.is_at_hand]

    def stock_row(robot: str, target: Target) -> list[object]:
        path = stock_folder() / f"{robot}.py"
        return [robot, target, *measure(path, target), measure(path, target, is_changed=False)[1]]

    header = ["Robot", "Target", "Bytes", "Build", "Build again, unchanged"]
    print_table(header, (stock_row(robot, target) for robot in ROBOTS for target in targets))

    print("Ten bugs fit no brick, so their time is that until the refusal.\n")
    with tempfile.TemporaryDirectory() as scratch:
        paths = {count: write_copies_of_the_bug(Path(scratch, str(count)), count) for count in COPIES}
        rows = ([target, count, *measure(paths[count], target)] for target in targets for count in COPIES)
        print_table(["Target", "Copies of the bug", "Bytes", "Build"], rows)
