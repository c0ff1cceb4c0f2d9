"""Programs of the kind that the optimiser works hardest on: a loop that filters, counts and changes mode."""

import random
from textwrap import indent

from tests.differential.case import MAIN, Case
from tests.differential.oracle import answer

STATES = ("mode", "count", "last", "total")
PRELUDE = """\
from rcx import LightSensor, Port
noise = LightSensor(Port.S1).raw()
def grade(number):
    if number < {0}:
        return 0
    if number < {1}:
        return 1
    return 2
def approach(number, goal):
    if number < goal - 2:
        return number + 2
    if number > goal + 2:
        return number - 2
    return goal
"""


def generate(seed):
    chance = random.Random(seed)
    while True:
        case = Case(f"loop-{seed}", {MAIN: _Writer(chance).program()}, (chance.randrange(1024), 0, 0))
        if answer(case):
            return case


class _Writer:
    def __init__(self, chance):
        self.chance = chance

    def program(self):
        text = PRELUDE.format(*sorted((self.small(), self.small())))
        text += "".join(f"{name} = {self.chance.choice((0, 0, 1, -1))}\n" for name in STATES)
        reading = f"noise = (noise * 29 + 7) % 1021\nvalue = noise % {self.pick(5, 13)} - {self.pick(0, 4)}\n"
        body = reading + f"flag = {self.test()}\n" + self.block(2, self.chance.randint(2, 6))
        text += f"for step in range({self.pick(3, 12, 20)}):\n" + indent(body, "    ")
        return text + "".join(f"print({name})\n" for name in self.chance.sample(STATES, self.pick(1, 1, 4)))

    def pick(self, *options):
        return self.chance.choice(options)

    def small(self):
        return self.chance.randint(-2, 6)

    def name(self):
        return self.pick(*STATES, "value", "value")

    def test(self):
        name, relation = self.name(), self.pick("<", "<=", "==", "==", "!=", ">=", ">")
        return self.pick(
            lambda: name,
            lambda: f"{name} {relation} {self.small()}",
            lambda: f"{name} {relation} {self.small()}",
            lambda: f"{name} {relation} {self.name()}",
            lambda: f"abs({name} - {self.pick(self.small(), self.name())}) {relation} {self.small()}",
            lambda: f"{name} {self.pick('// 3', '>> 1', '% 3')} {relation} {self.pick(-1, 0, 1)}",
            lambda: f"grade({name}) {relation} 1",
            lambda: f"({self.test()} {self.pick('and', 'or', 'and not')} {self.test()})",
        )()

    def number(self, own):
        name = self.pick(own, own, self.name())
        return self.pick(
            self.small,
            self.name,
            lambda: "flag",
            lambda: f"int({self.test()})",
            lambda: f"min({name} + 1, {self.small()})",
            lambda: f"max({name} - 1, {self.small()})",
            lambda: f"({name} {self.pick('+', '-')} 1) % {self.pick(3, 4, 5)}",
            lambda: f"({name} > 0) - ({name} < 0)",
            lambda: f"(1 if {name} > 0 else -1 if {name} < 0 else {self.pick(0, 0, 1)})",
            lambda: (
                f"{name} {self.pick(*'+-*|&')} ({self.small()} if {self.test()} else {self.pick(0, 1, -1)})"
            ),
            lambda: f"{name} {self.pick(*'+-*|&')} bool({self.test()})",
            lambda: f"({self.number(own)} if {self.test()} else {self.number(own)})",
            lambda: f"abs({name} - {self.name()})",
            lambda: f"grade({name})",
            lambda: f"approach({name}, {self.name()})",
        )()

    def block(self, depth, length):
        return "".join(self.statement(depth) for _ in range(length))

    def statement(self, depth):
        own, other = self.chance.sample(STATES, 2)

        def under(head, start=""):
            return f"{head}:\n" + indent(start + self.block(depth - 1, self.pick(1, 1, 2)), "    ")

        plain = (
            *[lambda: f"{own} = {self.number(own)}\n"] * 4,
            lambda: f"{own} = {self.small()}\n",
            lambda: f"{own}, {other} = {self.number(own)}, {own}\n",
            lambda: f"flag = {self.test()}\n{own} = {self.pick('value', self.small())}\n",
            lambda: f"print({self.pick(own, self.number(own))})\n",
            lambda: f"if {self.test()}:\n    {self.pick('continue', 'continue', 'break')}\n",
        )
        nested = (
            lambda: under(f"if {self.pick('flag', 'not flag', self.test())}"),
            lambda: under(f"if {self.pick('flag', self.test())}") + under("else"),
            lambda: "el".join(under(f"if {own} == {mode} and {self.test()}") for mode in range(3)),
            lambda: under(f"for _ in range({self.pick(2, 3)})"),
            lambda: (
                f"rest{depth} = noise % 9\n"
                + under(f"while rest{depth} > 0", f"rest{depth} {self.pick('-= 3', '//= 2', '>>= 1')}\n")
            ),
        )
        return self.pick(*plain, *(nested if depth else ()))()
