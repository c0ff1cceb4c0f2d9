"""The user's names, made safe for NQC."""

import re
import unicodedata

KEYWORDS = frozenset({
    "abs", "acquire", "asm", "break", "case", "catch", "const", "continue", "default", "defined", "do",
    "else", "false", "for", "goto", "if", "int", "main", "monitor", "repeat", "return", "sign", "start",
    "stop", "sub", "switch", "task", "true", "until", "void", "while",
})  # fmt: skip
LONGEST = 40


class Names:
    """One scope. No name hides one from the scope around it."""

    def __init__(self, outer: "Names | None" = None) -> None:
        self._taken: set[str] = set(outer._taken if outer else ())
        self._tried: dict[str, int] = {}

    def claim(self, wish: str) -> str:
        name = stem = _identifier(wish)
        while name in self._taken:
            self._tried[stem] = self._tried.get(stem, 1) + 1
            name = _identifier(f"{stem.rstrip('_')}_{self._tried[stem]}", LONGEST * 2)
        self._taken.add(name)
        return name


def _identifier(text: str, longest: int = LONGEST) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    plain = "".join(c if c.isascii() else f"u{ord(c):x}" for c in letters)
    name = re.sub(r"[\W_]+", "_", plain).strip("_")[:longest] or "t"
    name = f"n{name}" if name[0].isdigit() else name
    # All of NQC's API starts with a capital or an underscore, and none of it ends with one.
    return f"{name}_" if name in KEYWORDS or name[0].isupper() else name
