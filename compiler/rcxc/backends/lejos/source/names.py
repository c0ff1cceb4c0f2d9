"""The user's names and text, made safe for Java."""

import re
import unicodedata
from collections.abc import Iterable

from rcxc.diagnostics import printable

LONGEST_NAME = 60
LONGEST_COMMENT = 100
NAMELESS = "round"  # For the `_` of a loop.
RESERVED = frozenset(
    """
    abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new
    null package private protected public return short static strictfp super switch synchronized this throw
    throws transient true try void volatile while yield
    clone equals finalize getClass hashCode main notify notifyAll toString wait
    Object String Throwable
    Battery Buttons Check Clock Dice Display Ending Failure Heard Motors Py Receiver Remote Sender Sensors
    Speaker
    """.split()  # noqa: SIM905 (as a list, this would take a line for each word)
)


def identifier(name: str) -> str:
    """As near to the name as every JDK accepts."""
    text = "".join(map(_identifier_part, name[:LONGEST_NAME].rstrip("])").replace("._", ".")))
    text = text if text.strip("_") else NAMELESS
    text = f"_{text}" if text[0].isdigit() else text
    return f"{text}_" if text in RESERVED else text


def _identifier_part(character: str) -> str:
    if character.isascii():
        return character if character.isalnum() else "_"
    # The oldest JDK knows fewer letters than Python does.
    is_letter = unicodedata.ucd_3_2_0.category(character).startswith("L") and character.isalpha()
    return character if is_letter else f"U{ord(character):04X}"


def class_name(name: str) -> str:
    """Only ASCII, since javac names a file after it."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    text = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", plain))[:LONGEST_NAME]
    # Windows has devices with names such as CON and AUX.
    is_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", text, re.IGNORECASE)
    return text if text[:1].isalpha() and text not in RESERVED and not is_device else f"Robot{text}"


def comment(text: str) -> str:
    """One line of comment. javac would read a backslash and a `u` as an escape even there."""
    text = printable(text.strip())
    text = text if len(text) <= LONGEST_COMMENT else text[: LONGEST_COMMENT - 3] + "..."
    return "// " + re.sub(r"(\\+)u", lambda run: run[0] if len(run[1]) % 2 == 0 else "\\" + run[0], text)


class Names:
    """Hands out identifiers that differ from each other. Those of `outer` are in scope too."""

    def __init__(self, users_names: Iterable[str] = (), outer: "Names | None" = None) -> None:
        self._outer = outer
        self._users: set[str] = outer._users if outer else set(map(identifier, users_names))
        self._taken: set[str] = set()
        self._taken_inside: set[str] = set()
        self._last_number: dict[str, int] = {}

    def user(self, name: str) -> str:
        return self._take(identifier(name), is_users=True)

    def own(self, name: str) -> str:
        """A name of the generator's, which gives way to all of the user's."""
        return self._take(identifier(name), is_users=False)

    def _take(self, wanted: str, is_users: bool) -> str:
        name = wanted
        while self._is_taken(name) or (name in self._users and not (is_users and name == wanted)):
            number = self._last_number[wanted] = self._last_number.get(wanted, 1) + 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        if self._outer:
            self._outer._taken_inside.add(name)
        return name

    def _is_taken(self, name: str) -> bool:
        in_outer = self._outer is not None and name in self._outer._taken
        return in_outer or name in self._taken or name in self._taken_inside
