"""Saved games: JSON that holds the first position, the moves, and where each robot stands."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from rcx.boardcodes import COLUMNS, ROBOTS, ROWS, Heading
from rcxc.errors import UserError
from rcxc.files import read_bounded
from rcxhost.games.xiangqi.game import MOST_MOVES, Game
from rcxhost.games.xiangqi.grid import Stance, column_and_row
from rcxhost.games.xiangqi.notation import FULL_SET, format_fen, parse_fen
from rcxhost.games.xiangqi.table import ChessTable

FORMAT = "rcxpy xiangqi"
VERSION = 1
LARGEST_FILE = 100_000


class _Robot(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    number: int = Field(ge=1, le=ROBOTS)
    piece: str = Field(pattern=f"^[{''.join(FULL_SET)}]$")
    column: int = Field(ge=0, lt=COLUMNS)
    row: int = Field(ge=0, lt=ROWS)
    facing: Annotated[Literal["north", "east", "south", "west"], BeforeValidator(lambda v: str(v).lower())]


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    format: str
    version: int
    start: str
    moves: list[str] = Field(max_length=MOST_MOVES)
    robots: list[_Robot] = Field(min_length=1, max_length=ROBOTS)


def to_text(table: ChessTable) -> str:
    robots = []
    for number, (crossing, heading) in sorted(table.conductor.stances.items()):
        column, row = column_and_row(crossing)
        piece, facing = table.cast[number], heading.name.lower()
        robots.append({"number": number, "piece": piece, "column": column, "row": row, "facing": facing})
    game = {"start": format_fen(table.game.start), "moves": list(map(str, table.game.moves))}
    return json.dumps({"format": FORMAT, "version": VERSION, **game, "robots": robots}, indent=1) + "\n"


def from_text(text: str | bytes, name: str) -> ChessTable:
    saved = _validate(_parse(text, name), name)
    cast = {robot.number: robot.piece for robot in saved.robots}
    stances = {r.number: Stance(r.row * COLUMNS + r.column, Heading[r.facing.upper()]) for r in saved.robots}
    if len({stance.crossing for stance in stances.values()}) != len(saved.robots):
        raise UserError(f"{name} is damaged: two robots have one number or one place")
    try:
        return ChessTable(Game(parse_fen(saved.start), saved.moves), cast, stances)
    except UserError as error:
        raise UserError(f"{name} is damaged: {error.message}") from None


def load(path: Path) -> ChessTable:
    return from_text(read_bounded(path, LARGEST_FILE, "a saved game"), str(path))


def _parse(text: str | bytes, name: str) -> Any:
    if len(text) > LARGEST_FILE:
        raise UserError(f"{name} is too large for a saved game, which has at most {LARGEST_FILE} bytes")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        detail = (
            f"line {error.lineno}: {error.msg}" if isinstance(error, json.JSONDecodeError) else "not JSON"
        )
        raise UserError(f"{name} is not a saved Xiangqi game ({detail})") from None


def _validate(document: Any, name: str) -> _File:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UserError(f"{name} is not a saved Xiangqi game", "--save and the page's Save button make one")
    version = document.get("version")
    if type(version) is not int:
        raise UserError(f"{name} is damaged: its version is missing, or is not a whole number")
    if version != VERSION:
        raise UserError(
            f"{name} has format version {str(version)[:20]}, and this rcxpy reads {VERSION}",
            "use the rcxpy that saved it, or a newer one",
        )
    try:
        return _File.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{name} is damaged: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
