"""The speed of virtual bricks"""

import tempfile
import time
from pathlib import Path

from bench._table import print_table
from rcxc.artifact import Artifact
from rcxc.build import Request, build_all
from rcxc.targets import Target
from rcxhost.link.packets import frame
from rcxhost.sim import Air, Brick, Timeline, VirtualTower

SECONDS = 60
CROWD = 32
MESSAGE = frame(b"\xf7\x01")

PROGRAMS = {
    "busy": """
from rcx import LightSensor, Port
eye, mixed = LightSensor(Port.S1), 1
while True:
    mixed = (mixed * 7 + eye.raw()) % 4001 ^ 5
    if mixed == 0:
        print(mixed)
""",
    "idle": """
from rcx import StopWatch, ir, task, wait_until
silence = StopWatch()

@task
def watchdog() -> None:
    while True:
        wait_until(lambda: silence.seconds() > 600)
        print(0)

watchdog.start()
while True:
    wait_until(ir.available)
    if ir.receive() == 2:
        silence.reset()
""",
}


def measure(artifact: Artifact, bricks: int, message_period: float | None = None) -> tuple[float, int]:
    """CPU seconds for the whole run, and the bytecodes that it stands for."""
    timeline = Timeline()
    air = Air(timeline)
    noise = timeline.random("light")
    tower, crowd = VirtualTower(air), [Brick(air) for _ in range(bricks)]
    for brick in crowd:
        brick.sensors[0].set(lambda: noise.randrange(1024))
        brick.load(artifact)
        brick.press_run()
    if message_period:
        timeline.every(message_period, lambda: tower.write(MESSAGE))
    start = time.process_time()
    timeline.sleep(SECONDS)
    return time.process_time() - start, sum(brick.bytecodes for brick in crowd)


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{name}.py") for name in PROGRAMS]
        for path, source in zip(paths, PROGRAMS.values(), strict=True):
            path.write_text(source, encoding="utf-8")
        for target in (Target.DIRECT, Target.LEJOS):
            if not target.is_at_hand:
                continue
            busy, idle = build_all([Request(path, target) for path in paths])
            runs = [
                measure(busy, 1),
                measure(idle, CROWD),
                measure(idle, CROWD, 1.0),
                measure(idle, CROWD, 0.1),
            ]
            seconds, bytecodes = runs[0]
            rows.append(
                [target, f"{bytecodes / seconds / 1e6:.1f}", *(f"{SECONDS / cpu:.0f}" for cpu, _ in runs)]
            )
    print(
        f"Times real time, by CPU time, over {SECONDS} s. Idle bricks poll for messages and read a watch.\n"
    )
    header = [
        "Target",
        "Million bytecodes a second",
        "1 busy",
        f"{CROWD} idle",
        "1 packet a second",
        "10 a second",
    ]
    print_table(header, rows)
