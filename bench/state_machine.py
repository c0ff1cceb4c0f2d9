"""A state machine against a plain `while` and `match`"""

from pathlib import Path

from bench._table import print_table
from rcx import Port
from rcxc.build import build
from rcxc.targets import Target
from rcxhost.testing import Robot

# What each turn adds to the level: the first stays about 15 turns in a state, the second leaves at once.
RATES = (7, 200)


def measure(name: str, target: Target) -> tuple[list[int], list[list[int | float]]]:
    artifact = build(Path(__file__).with_name("machines") / f"{name}.py", target)
    figures, outputs = (
        [next(usage.used for usage in artifact.usage if usage.resource.startswith("bytes"))],
        [],
    )
    for rate in RATES:
        robot = Robot(artifact)
        robot.set_sensor(Port.S1, rate)
        outputs.append(robot.run_to_end(timeout=120))
        figures.append(robot.bytecodes)
    return figures, outputs


def main() -> None:
    rows = []
    for target in (target for target in Target if target.is_at_hand):
        (ours, printed), (plain, expected) = measure("library", target), measure("plain", target)
        assert printed == expected, "the two programs must do the same"
        rows.append([target, *(f"{a} / {b} = {a / b:.2f}" for a, b in zip(ours, plain, strict=True))])
    print_table(["Target", "Bytes", "Bytecodes, long stays", "Bytecodes, a transition each turn"], rows)
