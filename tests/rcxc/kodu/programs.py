"""What the Kodu tests share."""

from rcxc.diagnostics import Source
from rcxc.kodu.checker import check_program
from rcxc.kodu.codegen import write_python

# The sample program of Touretzky's "Kodu in Tekkotsu", with its line breaks as they were printed.
SAMPLE = """\
PAGE 1

WHEN see red apple DO move toward WHEN bump red apple DO grab it

: WHEN DO say "Yum"

: WHEN DO switch_to_page 2

PAGE 2

WHEN see green tree DO move towards WHEN bump green tree DO drop
"""

CONDITIONS = [
    *("", "see", "see apple", "see close blue rock", "not see green", "bump", "not bump", "bump tree", "got"),
    *("not got apple", "timer 1 second", "not timer 0.5", "timer random 2", "timer 1 random 2 seconds"),
    *("timer 10 minutes", "scored 6 points", "scored above 2", "not scored 3 points below"),
]
ACTIONS = [
    *("", "move", "move forward quickly", "move slowly wander", "move toward rock", "move away"),
    *(
        "move away from tree slowly",
        "turn left",
        "turn right quickly",
        "grab",
        "grab it",
        "grab apple",
        "drop",
    ),
    *("drop tree", "say 7", 'say "hi"', "say score", "say random 6", "play", "play buzz", "play 440"),
    *(
        "play random",
        "score",
        "score 2 points",
        "subtract random 3",
        "set_score 5 random 2",
        "switch_to_page 1",
    ),
]


def random_program(random, rules):
    lines, level = ["PAGE 1"], -1
    for _ in range(rules):
        level = random.randint(0, level + 1)
        action = random.choice(ACTIONS)
        once = " once" if action and random.random() < 0.3 else ""
        lines.append(f"{':' * level} WHEN {random.choice(CONDITIONS)} DO {action}{once}")
    return "\n".join(lines)


def checked(text):
    return check_program(Source("robot.kodu", text))


def python_of(text):
    return write_python(checked(text), {}).text


def code_of(text):
    """The Python without the comments that quote the rules."""
    return [line for line in python_of(text).splitlines() if not line.lstrip().startswith("#")]


def saved(folder, text, name="robot.kodu"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path
