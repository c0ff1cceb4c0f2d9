"""What the bug and the hammer share: a wheel on each side, on A and C."""

from rcx import Motor, Port
from rcx.codes import Move

left = Motor(Port.A)
right = Motor(Port.C)


def drive(move: int, power: int) -> None:
    """Carry out a `Move`. They come in threes: the left wheel's way picks the three, and the right's one."""
    if move >= Move.SPIN_RIGHT:
        left.dc(power)
        move -= Move.SPIN_RIGHT
    elif move >= Move.BACK_LEFT:
        left.brake()
        move -= Move.BACK_LEFT
    else:
        left.dc(-power)
    if move > 1:
        right.dc(power)
    elif move == 1:
        right.brake()
    else:
        right.dc(-power)
