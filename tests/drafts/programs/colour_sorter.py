"""Sort bricks from a conveyor belt into bins by how much light they reflect."""
from collections import Counter
from typing import NamedTuple

from rcx import LightSensor, Motor, Port, RotationSensor, display, speaker, wait, wait_until


class Colour(NamedTuple):
    name: str
    reflection: int
    chute_angle: int


COLOURS = [
    Colour("black", 28, -90),
    Colour("green", 37, -45),
    Colour("red", 48, 45),
    Colour("yellow", 58, 90),
]
EMPTY_BELT = 20

belt, chute = Motor(Port.A), Motor(Port.B)
eye = LightSensor(Port.S1)
position = RotationSensor(Port.S2)


def identify() -> Colour | None:
    level = sum(eye.reflection() for _ in range(5)) / 5
    best = min(COLOURS, key=lambda colour: abs(colour.reflection - level))
    return best if abs(best.reflection - level) <= 4 else None


def aim(target: int) -> None:
    while abs(error := target - position.angle()) > 12:
        chute.dc(35 if error > 0 else -35)
    chute.brake()


def main() -> None:
    counts = Counter()
    belt.dc(40)
    while wait_until(lambda: eye.reflection() > EMPTY_BELT, timeout=10_000):
        belt.brake()
        if colour := identify():
            counts[colour.name] += 1
            aim(colour.chute_angle)
        else:
            counts["unknown"] += 1
            speaker.play(4)
            aim(0)
        display.number(sum(counts.values()))
        belt.dc(40)
        wait(800)

    belt.stop()
    for name, count in counts.most_common():
        print(f"{name:<8}{count:3d}")


if __name__ == "__main__":
    main()
