"""Letters on the brick's display, which has five places of seven segments each."""

PLACES = 5
BYTES = 9  # Of the controller's memory.
ROM_BUFFER = 0xEF43  # Where the ROM keeps them between refreshes.

# The lowest bit is the top segment. The rest follow clockwise, and the middle one is last.
SHAPES = dict(
    zip(
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ -_=?",
        bytes.fromhex(
            "3f 06 5b 4f 66 6d 7d 07 7f 6f 77 7c 39 5e 79 71 3d 76 30 1e 75 38 55 54 5c 73 67 50 6d 78 3e 1c"
            "6a 64 6e 1b 00 40 08 48 53"
        ),
        strict=True,
    )
)
# For each place from the left, and each of its segments: a byte's number, and a bit's.
SEGMENTS = tuple(
    tuple(divmod(code, 16) for code in bytes.fromhex(place))
    for place in (
        "34 71 73 37 77 75 35",
        "30 81 83 33 87 85 31",
        "10 51 53 13 67 65 11",
        "04 41 43 07 57 55 05",
        "14 25 27 17 47 45 15",
    )
)


def picture_of(text: str) -> bytes:
    """The controller's memory for up to five characters of `SHAPES`."""
    picture = bytearray(BYTES)
    for character, segments in zip(text, SEGMENTS, strict=False):
        for place, (index, bit) in enumerate(segments):
            picture[index] |= (SHAPES[character] >> place & 1) << bit
    return bytes(picture)
