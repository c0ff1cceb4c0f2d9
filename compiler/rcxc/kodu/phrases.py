"""Checks the tiles of one condition or action, and resolves what they mean."""

from dataclasses import replace
from fractions import Fraction

from lark import Token, Tree

from rcxc.diagnostics import Diagnostic, Source, Span, error_at
from rcxc.kodu.parser import span_of
from rcxc.kodu.rules import ANYTHING, Amount, Phrase

Node = Tree[Token]

COLOURS = {"red": "apple", "green": "tree", "blue": "rock"}
SOUNDS = ("click", "beep", "down", "up", "buzz", "whoop")  # In the order of the brick's numbers.
LOWEST_TONE, HIGHEST_TONE = 31, 20_000
LARGEST = 32_767
LONGEST_NUMBER = 20  # Characters.
BARE_RANDOM = 5
SECOND, MINUTE = 1000, 60_000
SHORTEST_TIMER, LONGEST_TIMER = 100, 500 * MINUTE
LONGEST_FINE_TIMER = 5 * MINUTE  # The brick's clock wraps soon after, so longer timers count whole seconds.


def tiles_of(node: Node) -> list[Token]:
    return list(node.scan_values(lambda _: True))


def part_of(node: Node, name: str) -> Node | None:
    return next(node.find_data(name), None)


class PhraseChecker:
    def __init__(self, source: Source, warnings: list[Diagnostic]) -> None:
        self._source = source
        self._warnings = warnings

    def span(self, node: Node) -> Span:
        tiles = tiles_of(node)
        return span_of(self._source, tiles[0], tiles[-1])

    def check(self, node: Node, it: str | None) -> Phrase:
        """`it` is the thing that this rule's condition, or else the nearest above it, has found."""
        body = next(child for child in node.children if isinstance(child, Tree))
        words = [tile.value for tile in tiles_of(node)]
        speeds = list(body.find_data("speed"))
        if len(speeds) > 1:
            raise error_at(self.span(speeds[-1]), "this action has two speeds", "keep one of them")
        phrase = Phrase(
            str(body.data),
            self.span(node),
            is_negated="not" in words,
            is_once="once" in words,
            thing=self._thing(body, it),
            speed=_first_word(body, "speed"),
        )
        match phrase.head:
            case "see":
                return replace(phrase, thing=phrase.thing or ANYTHING)
            case "timer":
                return replace(phrase, amount=self._duration(body))
            case "scored":
                return replace(phrase, manner=_first_word(body, "relation"), amount=self._amount(body))
            case "move":
                return self._move(phrase, _first_word(body, "way") or "forward", it)
            case "turn":
                return replace(phrase, manner="left" if "left" in words else "right")
            case "grab":
                return replace(phrase, thing=phrase.thing or it)
            case "drop":
                return replace(phrase, thing=None if "it" in words else phrase.thing)
            case "say" if tiles_of(body)[1].type == "TEXT":
                return replace(phrase, text=words[1][1:-1])
            case "say" if words[1] == "score":
                return replace(phrase, manner="score")
            case "play":
                return self._play(phrase, tiles_of(body)[-1])
            case "say" | "score" | "subtract" | "set_score":
                return replace(phrase, amount=self._amount(body))
            case "switch_to_page":
                return replace(phrase, amount=Amount(self.page_number(tiles_of(body)[1])))
        return phrase

    def page_number(self, tile: Token) -> int:
        return self._whole_number(tile, 1, "pages are numbered")

    def _thing(self, body: Node, it: str | None) -> str | None:
        if (node := part_of(body, "thing")) is None:
            return None
        first, last = (tiles_of(node)[index].value for index in (0, -1))
        if first == "it":
            if it is None and body.data in ("see", "bump"):
                raise error_at(
                    self.span(node), "'it' stands for nothing here", "name an apple, a tree or a rock"
                )
            return it
        thing: str = COLOURS.get(first, first)
        if last not in (first, thing):
            raise error_at(
                self.span(node),
                f"this robot cannot tell a {first} {last} from another: it sees only how dark the floor is",
                "these can stand here: " + ", ".join(f"{colour} {name}" for colour, name in COLOURS.items()),
            )
        return thing

    def _move(self, phrase: Phrase, way: str, it: str | None) -> Phrase:
        thing = (phrase.thing or it) if way in ("toward", "away") else None
        if way == "toward" and thing is None:
            raise error_at(
                phrase.span,
                "there is nothing to move toward",
                "name it, as in 'WHEN see apple DO move toward'; these can follow: apple, tree, rock",
            )
        return replace(phrase, manner=way, thing=thing)

    def _play(self, phrase: Phrase, tile: Token) -> Phrase:
        name = tile.value
        if tile.type == "NUMBER":
            number = self._number(tile)
            if number in range(len(SOUNDS)):
                return replace(phrase, manner=SOUNDS[int(number)])
            subject = f"sounds are numbered from 0 to {len(SOUNDS) - 1}, and tones in hertz go"
            return replace(
                phrase, amount=Amount(self._whole_number(tile, LOWEST_TONE, subject, HIGHEST_TONE))
            )
        if tile.type == "TEXT":
            name = name[1:-1].strip().lower()
            if name not in SOUNDS:
                message = "the brick has no such sound, so it will beep"
                hint = f"these can stand here: {', '.join(SOUNDS)}"
                self._warnings.append(Diagnostic(span_of(self._source, tile), message, hint, "warning"))
        return replace(phrase, manner=name if name in SOUNDS or tile.type == "RANDOM" else "beep")

    def _amount(self, body: Node) -> Amount:
        fixed, drawn = _around_random(body, "points")
        if not _is_random(body):
            return Amount(self._whole_number(fixed[0], -LARGEST - 1, "the brick counts") if fixed else 1)
        base = self._whole_number(fixed[0], -LARGEST - 1, "the brick counts") if fixed else 0
        most = (
            self._whole_number(drawn[0], 1, "'random' draws", LARGEST - max(base, 0))
            if drawn
            else BARE_RANDOM
        )
        return Amount(base, most)

    def _duration(self, body: Node) -> Amount:
        fixed, drawn = _around_random(body, "time")
        amount = Amount(self._milliseconds(fixed))
        if _is_random(body):
            amount = Amount(amount.fixed, self._milliseconds(drawn) or BARE_RANDOM * SECOND)
        if sum(amount) > LONGEST_FINE_TIMER and (amount.drawn or amount.fixed % SECOND):
            raise error_at(
                self.span(body),
                f"a timer of over {LONGEST_FINE_TIMER // MINUTE} minutes must be a fixed number of seconds",
                "shorten it, or leave out 'random' and fractions",
            )
        return amount

    def _milliseconds(self, tiles: list[Token]) -> int:
        if not tiles:
            return 0
        milliseconds = self._number(tiles[0]) * (MINUTE if tiles[-1].value == "minute" else SECOND)
        if not SHORTEST_TIMER <= milliseconds <= LONGEST_TIMER:
            raise error_at(
                span_of(self._source, tiles[0], tiles[-1]),
                f"a timer runs from {SHORTEST_TIMER / SECOND} seconds to {LONGEST_TIMER // MINUTE} minutes",
                "choose a time in that range",
            )
        return round(milliseconds / 10) * 10

    def _whole_number(self, tile: Token, lowest: int, subject: str, highest: int = LARGEST) -> int:
        number = self._number(tile)
        if number.denominator != 1 or not lowest <= number <= highest:
            raise error_at(
                span_of(self._source, tile),
                f"{subject} from {lowest} to {highest}, in whole numbers",
                "choose a whole number in that range",
            )
        return int(number)

    def _number(self, tile: Token) -> Fraction:
        if len(tile.value) > LONGEST_NUMBER:
            raise error_at(
                span_of(self._source, tile), "this number is too long", f"the brick counts to {LARGEST}"
            )
        return Fraction(tile.value)


def _first_word(body: Node, part: str) -> str | None:
    node = part_of(body, part)
    return str(tiles_of(node)[0].value) if node else None


def _is_random(body: Node) -> bool:
    return any(tile.type == "RANDOM" for tile in tiles_of(body))


def _around_random(body: Node, part: str) -> tuple[list[Token], list[Token]]:
    """The tiles of the fixed number and of the drawn one. With `random`, a lone number is drawn."""
    numbers = sorted(map(tiles_of, body.find_data(part)), key=lambda tiles: (tiles[0].line, tiles[0].column))
    first, second = ([[], [], *numbers] if _is_random(body) else [[], *numbers, []])[-2:]
    return first, second
