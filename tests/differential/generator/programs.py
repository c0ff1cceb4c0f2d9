"""Whole programs. CPython tries each piece as it is made, and one that fails is usually made again."""

import re
from dataclasses import replace
from random import Random

from tests.differential.case import MAIN, Case
from tests.differential.generator.everyday import EVERYDAY_IMPORTS, Everyday
from tests.differential.generator.floats import Floats
from tests.differential.generator.names import Names
from tests.differential.generator.statements import indent
from tests.differential.oracle import FAULTS, MISTAKES, NoAnswerError, Oracle

HELPERS = "helpers"
IMPORTS = ["from enum import Enum, IntEnum, auto", "from typing import Final"]
SENSORS = [
    "from rcx import LightSensor, Port, TouchSensor, task, wait, wait_until",
    "eye, dial, bumper = LightSensor(Port.S1), LightSensor(Port.S2), TouchSensor(Port.S3)",
]
RAW_READINGS = ("eye.raw()", "dial.raw()", "bumper.raw()")
# Ways from a reading of 0-1023 to operands of every size and sign, which no compiler can know.
SPREADS = (
    "{} - 512",
    "{} % 19 - 9",
    "{} * 32 + 31",
    "-32 * {} - 32",
    "({} - 512) * 64",
    "{} // 8",
    "-{}",
    "{}",
)
WIDE_SPREADS = (
    "{} * 2099202",
    "-2097152 * {} - 2097152",
    "({} - 512) * 4194304",
    "{} * 1000 - 70000",
    "{} << 12",
)
MAX_TEXT = 2600  # Characters, so that nearly every program fits the stock firmware.
ATTEMPTS = 6


def generate(seed, is_roomy=False):
    """A roomy program may use 32 bits, floats and recursion to any depth."""
    return _Writer(Random(seed), is_roomy).case(f"seed-{seed}")


class _Writer(Everyday, Floats):
    def case(self, name):
        self.sensors = tuple(
            self.pick((0, 1, 511, 512, 1023, *self.random.sample(range(1024), 4))) for _ in range(3)
        )
        self.modules = {}
        self.has_ended = False
        self.may_fault, self.may_overflow = self.chance(0.1), self.chance(0.35)
        imports = self._helpers() if self.chance(0.3) else None
        self._begin(
            IMPORTS + EVERYDAY_IMPORTS + SENSORS,
            Names(readings=[*RAW_READINGS, "eye.reflection()", "bumper.pressed()"]),
        )
        if imports:
            self._add(imports)
        for _ in range(self.random.randint(2, 3)):
            self._add(self._operand)
        makers = {
            self.constant: 1,
            self.table: 2,
            self.define_list: 2,
            self.enumeration: 1.5,
            self.noisy_function: 2,
            self.function: 4,
            self.class_: 3,
            self.group: 4,
            self.builder: 0.5,
            self.tasks: 1.2,
            self._code: 3,
        }
        if self.chance(0.65):
            makers |= dict.fromkeys(self.everyday_definitions(), 2.5)
        if self.is_roomy and self.chance(0.5):
            makers |= {self.float_variable: 10, self.float_function: 3, self.float_list: 3}
        limit = self.random.triangular(MAX_TEXT // 8, MAX_TEXT, MAX_TEXT // 8)
        for maker, share in ((lambda names: self.one_of(makers, names), 0.65), (self._code, 1)):
            for _ in range(12):
                if sum(map(len, [*self.pieces[1:], *self.modules.values()])) < limit * share:
                    self._add(maker)
        self._add(self._last_values)
        if self.may_fault:
            self._add(self._risk)
        return Case(name, {**self.modules, MAIN: "".join(self.pieces)}, self.sensors)

    def _begin(self, lines, names):
        self.pieces, self.names = ["\n".join(lines) + "\n"], names
        self._replay()

    def _replay(self):
        self.oracle = Oracle(self.modules, self.sensors)
        for piece in self.pieces:
            self.oracle.execute(piece)

    def _add(self, maker):
        for _ in range(0 if self.has_ended else ATTEMPTS):
            names = self.names.inner()
            piece = "\n".join(maker(names)) + "\n"
            if len(piece) > MAX_TEXT // 2:
                continue
            if self._is_acceptable(piece):
                self.pieces.append(piece)
                self.names = names
                return
            self._replay()

    def _is_acceptable(self, piece):
        try:
            self.oracle.execute(piece)
        except MISTAKES:
            raise
        except NoAnswerError:
            return False
        except Exception as error:
            # A fault stops a brick at once, where CPython would still run its clean-ups.
            has_clean_ups = re.search("finally|with ", "".join([*self.pieces, piece]))
            self.has_ended = bool(
                self.may_fault and self.oracle.output and not (has_clean_ups and isinstance(error, FAULTS))
            )
            return self.has_ended
        bits = 32 if self.is_roomy else 16
        return self.may_overflow or all(each.bits <= bits for each in self.oracle.overflows)

    def _helpers(self):
        """Write a second module, and return what makes the lines that import it."""
        risks, self.may_fault, self.may_overflow = (self.may_fault, self.may_overflow), False, False
        self._begin([*IMPORTS, "from rcx import wait"], Names())
        for maker in (
            self.define,
            self.pick((self.constant, self.table)),
            self.pick((self.function, self.class_)),
        ):
            self._add(maker)
        self._add(self.noisy_function)
        self.modules[HELPERS], theirs = "".join(self.pieces), self.names
        self.may_fault, self.may_overflow = risks

        def imports(names):
            prefix = self.pick((f"{HELPERS}.", "kit."))
            plain = [function for function in theirs.functions if function.name.isidentifier()]
            names.numbers += [prefix + number for number in theirs.numbers]
            names.sequences += [
                replace(sequence, name=prefix + sequence.name) for sequence in theirs.sequences
            ]
            names.functions += [
                replace(function, name=prefix + function.name) for function in theirs.functions
            ]
            names.functions += plain
            names.classes += theirs.classes
            listed = ", ".join(thing.name for thing in plain + theirs.classes)
            return [f"import {HELPERS}", f"import {HELPERS} as kit", f"from {HELPERS} import {listed}"]

        return imports

    def _operand(self, names):
        name = self.fresh("a")
        names.add_variable(name)
        spreads = WIDE_SPREADS if self.is_wide and self.chance(0.6) else SPREADS
        return [f"{name} = {self.random.choice(spreads).format(self.random.choice(RAW_READINGS))}"]

    def _code(self, names):
        return self.statement(names, 2)

    def _risk(self, names):
        """Likely to divide by zero or use a bad index, perhaps for a result that nobody reads."""
        unknown = f"({self.random.choice(RAW_READINGS)} & {self.number(names, 1)})"
        risky = f"{self.number(names, 1)} {self.pick(('//', '%'))} ({unknown} % 2)"
        if (sequence := self.pick(s for s in names.sequences if not s.columns)) and self.chance(0.6):
            risky = f"{sequence.name}[{unknown} % 16 - 8]"
            if sequence.is_list and self.chance(0.4):
                return [f"{risky} = {self.atom(names)}", "print(1)"]
        return [self.pick((f"print({risky})", f"unread = {risky}")), "print(1)"]

    def _last_values(self, names):
        values = [*names.targets[-6:], *(f"{s.name}[-1]" for s in names.sequences if s.is_list)]
        lines = [f"print({value})" for value in values if self.chance(0.75)] or ["print(0)"]
        return ['if __name__ == "__main__":', *indent(lines)] if self.chance(0.2) else lines
