"""Writes checked Kodu rules as Python that a child can read, and remembers where each line came from."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from rcxc.diagnostics import Span, printable
from rcxc.kodu import DEFAULT_READINGS, reading_defines
from rcxc.kodu.phrases import COLOURS, SECOND, SOUNDS
from rcxc.kodu.rules import ANYTHING, Amount, Page, Rule, RuleBook
from rcxc.translation import Defines

# Each operator, and its opposite for `not`.
RELATIONS = {"equal": ("==", "!="), "above": (">", "<="), "below": ("<", ">=")}
SCORE_ACTIONS = {"score": "+=", "subtract": "-=", "set_score": "="}
FEWEST_CHIRPS, MOST_CHIRPS = 2, 12
# The template marks lines with the number of a span. No source holds a null character.
MARK = re.compile("\0([0-9]+)\0")


class PythonText(NamedTuple):
    text: str
    origins: list[Span]  # For each line.


def write_python(book: RuleBook, defines: Defines) -> PythonText:
    spans = [book.pages[0].span]

    def at(span: Span) -> str:
        spans.append(span)
        return f"\0{len(spans) - 1}\0"

    phrases = book.phrases()
    things = _things(book)
    needed = {
        "Kodu": True,
        "Patch": things,
        "Speed": any(phrase.speed for phrase in phrases),
        "Thing": things or any(phrase.thing for phrase in phrases),
        "Timer": book.phrases("timer"),
    }
    marked = _template().render(
        at=at,
        book=book,
        file_name=re.sub(r"[^\w .,+()-]", "_", Path(spans[0].source.name).name),
        imports=[name for name, is_needed in needed.items() if is_needed],
        readings=_readings(defines),
        things=things,
        switches=book.phrases("switch_to_page"),
        uses_random=any(
            p.manner == "random" or (p.amount and p.amount.drawn and p.head != "timer") for p in phrases
        ),
        uses_score=book.phrases("scored", *SCORE_ACTIONS) or any(p.manner == "score" for p in phrases),
    )
    lines, origins, origin = [], [], spans[0]
    for line in marked.lstrip("\n").split("\n"):
        if marks := MARK.findall(line):
            origin = spans[int(marks[-1])]
        lines.append(MARK.sub("", line))
        origins.append(origin)
    return PythonText("\n".join(lines), origins)


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(RELATIONS=RELATIONS, SCORE_ACTIONS=SCORE_ACTIONS, SOUNDS=SOUNDS)
    environment.filters.update(
        chirps=_chirps,
        tiles=_tiles,
        timer_name=_timer_name,
        timers=_timers,
        timers_asked_first=_timers_asked_first,
    )
    environment.tests.update(once=_is_once)
    return environment.get_template("program.py.jinja")


def _readings(defines: Defines) -> dict[str, object]:
    """Plain numbers from `-D` or the roster go into the text, so that it builds the same robot by itself."""
    readings: dict[str, object] = {}
    for thing, default in DEFAULT_READINGS.items():
        for name, value in reading_defines(thing, *default).items():
            given = str(defines.get(name))
            readings[name] = given if re.fullmatch("0|[1-9][0-9]{0,2}", given) else value
    return readings


def _things(book: RuleBook) -> dict[str, Span]:
    """What the sensors must look out for, each with the first place that asks. The rest costs no time."""
    found: dict[str, Span] = {}
    for phrase in book.phrases("see", "bump", "got", "move", "drop"):
        names = [*COLOURS.values()] if phrase.thing == ANYTHING else [phrase.thing] if phrase.thing else []
        for name in names + ["border"] * (phrase.manner in ("wander", "toward")):
            found.setdefault(name, phrase.span)
    return {name: found[name] for name in DEFAULT_READINGS if name in found}


def _timers(rules: Page | RuleBook) -> dict[Amount, Span]:
    """Timers of one length always ring together, so one serves them all."""
    found: dict[Amount, Span] = {}
    for phrase in rules.phrases("timer"):
        assert phrase.amount is not None
        found.setdefault(phrase.amount, phrase.span)
    return found


def _timers_asked_first(page: Page) -> dict[Amount, Span]:
    """A timer must be asked exactly once in each frame. A lone, unindented rule can do that itself."""
    uses = Counter(phrase.amount for phrase in page.phrases("timer"))
    unindented = {c.amount for rule in page.rules if (c := rule.condition) and c.head == "timer"}
    return {
        amount: span for amount, span in _timers(page).items() if uses[amount] > 1 or amount not in unindented
    }


def _timer_name(amount: Amount) -> str:
    times = (amount.fixed, sum(amount)) if amount.drawn else (amount.fixed,)
    return "timer_" + "_to_".join(f"{time}ms" if time % SECOND else f"{time // SECOND}s" for time in times)


def _is_once(rule: Rule) -> bool:
    """A switch leaves the page, so it needs no flag."""
    return rule.action is not None and rule.action.is_once and rule.action.head != "switch_to_page"


def _chirps(text: str) -> int:
    return min(max(len(text), FEWEST_CHIRPS), MOST_CHIRPS)


def _tiles(span: Span) -> str:
    """The user's text, safe to stand in a comment."""
    return printable(span.text[span.column : span.end_column]).rstrip()
