"""The floor's crossings: the board, and one ring of margin around it."""

from functools import cache
from typing import NamedTuple

from rcx.boardcodes import COLUMNS, NEXT_CROSSING, ROWS, Heading
from rcxhost.games.xiangqi.pieces import FILES, SQUARES, Side, square_name

SPACING = 0.3  # Metres.
CROSSINGS = range(COLUMNS * ROWS)
FACING = {Side.RED: Heading.NORTH, Side.BLACK: Heading.SOUTH}


class Stance(NamedTuple):
    crossing: int
    heading: Heading


def crossing_of(square: int) -> int:
    return (square // FILES + 1) * COLUMNS + square % FILES + 1


SQUARE_AT = {crossing_of(square): square for square in SQUARES}
CORNERS = frozenset({0, COLUMNS - 1, len(CROSSINGS) - COLUMNS, len(CROSSINGS) - 1})
MARGIN = frozenset(CROSSINGS) - SQUARE_AT.keys()


def column_and_row(crossing: int) -> tuple[int, int]:
    return crossing % COLUMNS, crossing // COLUMNS


def distance(start: int, end: int) -> int:
    return abs(start % COLUMNS - end % COLUMNS) + abs(start // COLUMNS - end // COLUMNS)


@cache
def neighbours(crossing: int) -> dict[Heading, int]:
    beside = {heading: crossing + NEXT_CROSSING[heading] for heading in Heading}
    return {
        heading: end for heading, end in beside.items() if end in CROSSINGS and distance(crossing, end) == 1
    }


def crossing_name(crossing: int) -> str:
    if crossing in SQUARE_AT:
        return square_name(SQUARE_AT[crossing])
    nearest = min(SQUARE_AT, key=lambda other: distance(crossing, other))
    column, row = column_and_row(crossing)
    north_south = {0: "south", ROWS - 1: "north"}.get(row, "")
    east_west = {0: "west", COLUMNS - 1: "east"}.get(column, "")
    return f"the margin {north_south}{east_west} of {crossing_name(nearest)}"
