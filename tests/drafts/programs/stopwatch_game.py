"""Two players try to press their button after exactly so many seconds."""
import random
from dataclasses import dataclass, field

from rcx import Port, StopWatch, TouchSensor, display, speaker, wait

ROUNDS = 5
WORST_MISS = 3000


@dataclass
class Player:
    label: str
    button: TouchSensor
    misses: list[int] = field(default_factory=list)

    @property
    def score(self) -> int:
        return sum(abs(miss) for miss in self.misses)

    def __str__(self) -> str:
        return f"{self.label}: {self.score / 1000:.2f} s off in all"


def play_round(players: list[Player], target_ms: int) -> None:
    pressed_at: dict[str, int] = {}
    speaker.beep(1000, 200)
    watch = StopWatch()
    while len(pressed_at) < len(players) and watch.time() < target_ms + WORST_MISS:
        for player in players:
            if player.label not in pressed_at and player.button.pressed():
                pressed_at[player.label] = watch.time()
                speaker.beep(600, 30, wait=False)

    for player in players:
        miss = pressed_at.get(player.label, target_ms + WORST_MISS) - target_ms
        player.misses.append(miss)
        print(f"{player.label} {miss:+d} ms")


def main() -> None:
    players = [Player("left", TouchSensor(Port.S1)), Player("right", TouchSensor(Port.S3))]
    targets = list(range(3, 3 + ROUNDS))
    random.shuffle(targets)

    for seconds in targets:
        display.number(seconds)
        wait(2000)
        display.off()
        play_round(players, seconds * 1000)

    winner, runner_up = sorted(players, key=lambda player: player.score)
    print("draw" if winner.score == runner_up.score else f"{winner.label} wins")
    for player in players:
        print(player)
    display.number(players.index(winner) + 1)
    speaker.play(3)


if __name__ == "__main__":
    main()
