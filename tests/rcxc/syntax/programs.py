"""Seeded programs for the parser: drawn from a grammar of their own, and then damaged."""

import keyword
import re
from pathlib import Path

CORPUS = Path(__file__).with_name("corpus.txt").read_text(encoding="utf-8").split("---\n")

# The first choice of each form ends the drawing. Brackets are left to chance, so some programs are invalid.
FORMS = {
    "name": ["a", "b", "match", "case", "type", "größe", "_x"],
    "value": [
        *("<name>", "<name>", "1", "0x1f", "2.5", "3j", "'s'", "b'b'", "f'{a}'", "'é' \"t\"", "None", "..."),
        *("<value> <operator> <value>", "(<value> <operator>\n <value>)", "-<value>", "not <value>"),
        *("(<value>)", "(<values>)", "[<values>]", "{<values>}", "{<value>: <value>, **<name>}", "()"),
        *("<name>.<name>", "<name>(<arguments>)", "(<value>)(<arguments>)", "<name>[<index>]"),
        *("<value> if <name> else <value>", "lambda <parameters>: <value>", "(<name> := <value>)"),
        *("[<value> <loop>]", "(<value> <loop>)", "{<name>: <value> <loop>}", "(yield <values>)", "await a"),
    ],
    "operator": re.split(",", "+,-,*,/,//,%,@,**,<<,>>,&,|,^,<,>=,==,!=,in,not in,is,is not,and,or"),
    "values": ["<value>", "<value>,", "<value>, <values>", "*<name>, <values>"],
    "arguments": ["", "<value>", "<value>, <arguments>", "k=<value>, <arguments>", "*a, <arguments>", "**a"],
    "index": ["<value>", "<value>:", ":<value>:<value>", "::", "<index>, <index>", "*<name>"],
    "parameters": [
        "",
        "p",
        "p, <parameters>",
        "q=<value>, <parameters>",
        "p, /",
        "*r, <parameters>",
        "*, s",
        "**t",
    ],
    "loop": ["for <target> in <name>", "for <target> in <name> if <name>", "<loop> <loop>", "async <loop>"],
    "target": [
        "<name>",
        "<name>.b",
        "a[<index>]",
        "(<target>, <target>)",
        "[*<name>, <target>]",
        "(<target>)",
    ],
    "pattern": [
        *("<name>", "_", "-1", "'s'", "None", "a.b", "<pattern> | <pattern>", "(<pattern> as b)"),
        *("[<pattern>, *_]", "(<pattern>,)", "{1: <pattern>, **b}", "A(<pattern>, k=<pattern>)"),
    ],
    "simple": [
        *("pass", "<values>", "<target> = <values>", "<target> = <target> = <value>", "<name> += <values>"),
        *("<target>: <value> = <value>", "del <target>", "return <values>", "assert <value>, <value>"),
        *("raise <value> from <name>", "import a.b as c", "from .a import (b, c)", "<simple>; <simple>"),
    ],
    "statement": [
        *("<simple>\n", "<simple>\n", "<simple>  # note\n\n", "if <value>:<block>", "while <value>:<block>"),
        "if <value>:<block>elif <value>:<block>else:<block>",
        "for <target> in <values>:<block>else:<block>",
        *("with <value> as <target>:<block>", "with (<values>):<block>", "with (<value> as a, b):<block>"),
        "try:<block>except <name> as e:<block>finally:<block>",
        *("@<value>\ndef f(<parameters>) -> <value>:<block>", "class A(<arguments>):<block>"),
        "match <values>:<cases>",
    ],
    "statements": ["<statement>", "<statement><statements>"],
    "case": ["case <pattern>:<block>", "case <pattern>, <pattern> if <value>:<block><case>"],
}
INDENTED = {"block": "statements", "cases": "case"}
PIECES = re.compile(r"\w+|\n *|[^\w\s]| ")
SPARE_PIECES = [
    *keyword.kwlist,
    *"()[]{},:;.=*@-<>!?$#'\"\\\t\f\n 01_é\u201c\u00a0",
    "\n    ",
    ":=",
    "**",
    "->",
]


def generated(random, form="statements", depth=6):
    if form in INDENTED:
        lines = generated(random, INDENTED[form], depth).splitlines(keepends=True)
        return "\n" + "".join("    " + line for line in lines)
    choice = random.choice(FORMS[form]) if depth > 0 else FORMS[form][0]
    return re.sub(r"<([a-z]+)>", lambda part: generated(random, part[1], depth - 1), choice)


def mutated(random, text):
    pieces = PIECES.findall(text)
    for _ in range(random.choice((1, 1, 2, 3))):
        place = random.randrange(len(pieces) + 1)
        new = random.choice(([], [random.choice(SPARE_PIECES)], random.sample(pieces, min(1, len(pieces)))))
        pieces[place : place + random.randint(0, 1)] = new
    return "".join(pieces)


def junk(random):
    return "".join(random.choices([*SPARE_PIECES, "f'", 'f"""', "a", " "], k=random.randint(1, 25)))
