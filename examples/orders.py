"""What remote.py says to remote_car.py. Both import it, so they cannot disagree."""

from enum import IntEnum, auto


class Order(IntEnum):
    STOP = auto()  # It counts from 1, and a message of 0 means "none".
    FORWARD = auto()
    LEFT = auto()
    RIGHT = auto()
