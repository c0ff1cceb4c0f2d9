"""The high scores for a spreadsheet."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from rcxhost.web.scores import Entry, League

COLUMNS = (
    "place", "name", "team", "score", "robot", "played_at",
    "mode", "difficulty", "seconds", "simulated", "rules", "line_up",
)  # fmt: skip
_FORMULA_SIGNS = tuple("=+-@\N{FULLWIDTH EQUALS SIGN}\N{FULLWIDTH PLUS SIGN}\N{FULLWIDTH HYPHEN-MINUS}")


def as_csv(entries: Iterable[Entry]) -> str:
    """A place is that in the list which the display shows."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    by_rules: dict[League, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_rules[entry.league._replace(line_up="")].append(entry)
    for group in by_rules.values():
        group.sort(key=lambda entry: (-entry.score, entry.played_at))
        for league in dict.fromkeys(entry.league for entry in group):
            listed = (entry for entry in group if league.admits(entry.league))
            writer.writerows(_row(place, e) for place, e in enumerate(listed, 1) if e.league == league)
    return file.getvalue()


def _row(place: int, entry: Entry) -> list[object]:
    league, when = entry.league, f"{datetime.fromtimestamp(entry.played_at):%Y-%m-%d %H:%M:%S}"
    cells = (
        *(place, entry.name, entry.team, entry.score, entry.robot, when, league.mode, league.difficulty),
        *(f"{league.seconds:g}", "yes" if league.is_simulated else "no", league.rules, league.line_up),
    )
    return [_as_text(cell) if isinstance(cell, str) else cell for cell in cells]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell such as =1+1. Where it splits at semicolons, each begins a cell too."""
    return ";".join(
        f"'{part}" if part.lstrip().startswith(_FORMULA_SIGNS) else part for part in cell.split(";")
    )
