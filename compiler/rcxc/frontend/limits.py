"""The front end's limits. A program past one is refused at once; docs/language.md lists them."""

CONSTANT_BITS = 4096
SEQUENCE_ITEMS = 4096  # Of a list, or of a tuple together with those inside it.
CHAIN_LENGTH = 256  # Operands of one `and`, `or` or comparison; cases of one `match`.
MODULES = 200
CALL_DEPTH = 100
BASE_CLASSES = 30  # One above another.
NESTING = 600  # Of the IR, after calls have been inlined.
OPERATIONS = 12_000  # In the IR: far more than any can hold, and few enough to optimise quickly.
UNROLLED_ITERATIONS = 256
STEPS = 70_000  # Statements and expressions evaluated, counting each expansion.
ITEMS_PER_STEP = 8  # Of the items and variables that are only copied or scanned.
RUNS = 60  # Of the whole translation, each with what the last has learnt.
STEPS_IN_ALL_RUNS = 4 * STEPS
INLINED_RECURSION_STEPS = 1500  # A longer one gets a stack, where the target has the room.
STEPS_PER_RETRY = 20  # Rolling back a call or a loop, to inline or unroll it instead.

# Calls with constant arguments are folded while that takes no more steps than this.
FOLDING_STEPS_PER_CALL = 3000
FOLDING_STEPS = 20_000
FOLDING_STEPS_IN_ALL = 60_000
FOLDING_STEPS_PER_TABLE = 30_000  # For a comprehension, or a loop that appends.
DURATION_STEPS = 5000  # Statements followed in one call or loop, in search of a time that overflows.

ERRORS = 20  # Shown in one run.
PYTHON_RECURSION = 20_000
