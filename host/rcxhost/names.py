"""Names that people type, of players and of teams."""

import unicodedata

from rcxc.errors import UserError

LONGEST_NAME = 32


def clean_name(text: str) -> str:
    """One line, with no characters that would steer a terminal or turn the writing round."""
    kept = (
        c for c in text if c.isspace() or c in "\u200c\u200d" or unicodedata.category(c) not in ("Cc", "Cf")
    )
    name = " ".join(unicodedata.normalize("NFC", "".join(kept)).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(f"a name has 1 to {LONGEST_NAME} letters")
    return name
