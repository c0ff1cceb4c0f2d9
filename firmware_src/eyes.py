"""What the hunter and the stock cars share: two hooded light sensors that look ahead for a lamp."""

from typing import Final

from rcx import LightSensor, Port
from rcx.codes import Move

FAINTEST: Final = 12  # So far below the room's own reading, a sensor sees a lamp.
ON_COURSE: Final = 25  # The sensors differ by less than this when the lamp is about straight ahead.
FORGETTING: Final = 8  # Looks after which the room is taken to be a step brighter, in case it has become so.

left = LightSensor(Port.S1)
right = LightSensor(Port.S3)
# They calibrate themselves as they go: the darkest that each has seen of late is the room with no lamp.
left_room = right_room = looks = 0
brightness = 0


def way_to_lamp() -> int:
    """A `Move`, which is STOP if no lamp is in sight. It also sets `brightness`."""
    global left_room, right_room, looks, brightness
    left_raw, right_raw = left.raw(), right.raw()
    looks = (looks + 1) % FORGETTING
    left_room = max(left_raw, left_room - (looks == 0))
    right_room = max(right_raw, right_room - (looks == 0))
    on_left, on_right = left_room - left_raw, right_room - right_raw
    brightness = max(on_left, on_right)
    if brightness < FAINTEST:
        return Move.STOP
    if on_left > on_right + ON_COURSE:
        return Move.LEFT
    return Move.RIGHT if on_right > on_left + ON_COURSE else Move.FORWARD
