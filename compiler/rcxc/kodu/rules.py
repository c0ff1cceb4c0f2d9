"""A checked Kodu program. Every tile's meaning is resolved here: `it` has become a thing, and so on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rcxc.diagnostics import Diagnostic, Span

ANYTHING = "anything"


class Amount(NamedTuple):
    """`fixed`, and on top of it a random number from 1 to `drawn`. A timer's is in milliseconds."""

    fixed: int
    drawn: int = 0


@dataclass(frozen=True)
class Phrase:
    """A condition or an action: its first tile, and what the tiles after it say."""

    head: str
    span: Span
    is_negated: bool = False
    is_once: bool = False
    thing: str | None = None
    manner: str | None = None  # The way to move or turn, the sound, or how the score compares.
    speed: str | None = None
    amount: Amount | None = None
    text: str | None = None


@dataclass
class Rule:
    number: int  # On its page, from 1.
    span: Span
    condition: Phrase | None
    action: Phrase | None
    children: list["Rule"] = field(default_factory=list)


class Search(NamedTuple):
    """A `toward` rule, which makes the robot look for `thing` while the `conditions` above it hold."""

    thing: str
    conditions: tuple[Phrase, ...]
    span: Span


@dataclass
class Page:
    number: int
    span: Span
    rules: list[Rule] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)

    def all_rules(self) -> Iterator[Rule]:
        pending = self.rules[::-1]
        while pending:
            rule = pending.pop()
            yield rule
            pending += rule.children[::-1]

    def phrases(self, *heads: str) -> list[Phrase]:
        """The conditions and actions that start with one of these tiles, or all of them."""
        parts = (part for rule in self.all_rules() for part in (rule.condition, rule.action))
        return [part for part in parts if part and (not heads or part.head in heads)]


class RuleBook(NamedTuple):
    pages: list[Page]  # By number. The robot starts on the first.
    warnings: list[Diagnostic]

    def phrases(self, *heads: str) -> list[Phrase]:
        return [phrase for page in self.pages for phrase in page.phrases(*heads)]
