"""The stated limits of reading. Input past one of them is refused at once, with the figure."""

MAX_FILE_BYTES = 500_000
MAX_TOKENS = 100_000  # About 15,000 lines of ordinary code.
MAX_NUMBER_LENGTH = 1_000  # Characters. Even in hexadecimal, that is short enough for `str` to print.

# CPython's own limits.
MAX_BRACKET_DEPTH = 200
MAX_BLOCK_DEPTH = 99

# No path from the module to a leaf holds more nodes, so later passes may recurse.
# Each operator in `a + b + c` and each `elif` is a level.
MAX_TREE_DEPTH = 400

MAX_SYNTAX_ERRORS = 10  # Reported for one file in one run.
