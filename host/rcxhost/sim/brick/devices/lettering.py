"""Reading a text off the display's segments."""

import re

from rcxc.formats.lcd import SEGMENTS, SHAPES

_CHARACTERS = {shape: character for character, shape in reversed(SHAPES.items())}
_FIVES_AMONG_LETTERS = re.compile(r"(?<=[A-Z])5+|5+(?=[A-Z])")


def read_text(memory: bytes | bytearray) -> str | None:
    """In capitals. None unless the four large places hold more than a number could."""
    shapes = (
        sum((memory[index] >> bit & 1) << place for place, (index, bit) in enumerate(segments))
        for segments in SEGMENTS
    )
    text = "".join(_CHARACTERS.get(shape, "?") for shape in shapes)
    if re.fullmatch(r"[ \d]*", text[:-1]):
        return None
    # S and 5 have one shape.
    return _FIVES_AMONG_LETTERS.sub(lambda fives: "S" * len(fives[0]), text).rstrip()
