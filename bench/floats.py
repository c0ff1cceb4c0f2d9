"""A PID loop with float gains, two prints and a wait of 10 ms"""

from pathlib import Path

from bench._table import print_table
from bench.kernels_vs_nqc import readings
from rcxc.build import build
from rcxc.targets import Target
from rcxhost.testing import Robot

PROGRAM = Path(__file__).with_name("programs") / "pid.py"
SECONDS = 10


def measure(target: Target) -> list[object]:
    artifact = build(PROGRAM, target)
    robot = Robot(artifact)
    robot.brick.sensors[0].set(readings().__next__)
    robot.advance(SECONDS)
    return [target, artifact.usage[0].used, f"{len(robot.printed) / 2 / SECONDS:.1f}"]


def main() -> None:
    targets = (target for target in Target if target.capabilities.has_floats and target.is_at_hand)
    print_table(["Target", "Bytes", "Rounds a second"], map(measure, targets))
