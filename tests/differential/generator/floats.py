"""Floats. Each operation has an operand that comes from a sensor, since constants keep double precision."""

from tests.differential.generator.definitions import Definitions
from tests.differential.generator.expressions import RELATIONS
from tests.differential.generator.statements import indent

LITERALS = ("0.5", "4.5", "0.1", "(-0.02)", "2.0", "3", "(-7)", "1e-3", "1000.25", "3.14159", "1e6", "(-1.5)")


class Floats(Definitions):
    def real(self, names, depth=2):
        if depth <= 0 or self.chance(0.15):
            if names.reals and self.chance(0.8):
                return self.pick(names.reals)
            reading = self.pick(("eye.raw()", "dial.raw()"))
            return self.pick((f"({reading} / 7)", f"(({reading} - 500) * 0.3)", f"float({reading})"))
        known = self.real(names, depth - 1)
        other = self.random.choice(
            (self.real(names, depth - 1), self.pick(LITERALS), f"({self.number(names, 0)} % 2000 - 900)")
        )
        first, second = self.random.sample((known, other), 2)
        return self.random.choice(
            [
                *(f"({first} {op} {second})" for op in "++--**/"),
                f"({known} {self.pick(('//', '%'))} {self.pick(('2.5', '360', '(-3.25)', '100.1'))})",
                f"{self.pick(('abs', '-', '+'))}({known})",
                f"({known} ** 2)",
                f"float({self.pick(('min', 'max'))}({first}, {second}))",
                f"({known} if {self._real_test(names, 0)} else {self.real(names, 0)})",
            ]
        )

    def float_variable(self, names):
        name, value = self.fresh("real"), self.real(names)
        lines = [f"{name} = {value}"]
        if self.chance(0.25):
            lines = [f"{name} = 0", f"for _ in range({self.pick((1, 3))}):", f"    {name} += {value}"]
        self._offer_real(names, name, names.assignments)
        return [*lines, *self._print_real(names, 0)]

    def float_list(self, names):
        name, length = self.fresh("reals"), self.random.randint(2, 5)
        value = f"[{', '.join(self.real(names, 1) for _ in range(length))}]"
        if self.chance(0.4):
            value = f"[{self.real(names, 1)} * k for k in range({length})]"
        names.reals.append(f"{self.pick(('sum', 'min', 'max'))}({name})")
        self._offer_real(
            names, f"{name}[{self.index(names.inner(targets=[], is_pure=True), length, 0)}]", names.actions
        )
        return [f"{name} = {value}"]

    def float_function(self, names):
        name = self.fresh("scale")
        inner = names.inner(reals=[*names.reals, "x", "x"], targets=[], is_pure=True)
        body = [
            f"if {self._real_test(inner, 0)}:",
            f"    return {self.real(inner, 1)}",
            f"return {self.real(inner)}",
        ]
        names.reals.append(f"{name}({self.real(names.inner(targets=[], is_pure=True), 1)})")
        return [f"def {name}(x: float) -> float:", *indent(body), *self._print_real(names, 0)]

    def _offer_real(self, names, target, changes):
        names.reals.append(target)
        names.values += [self._real_test, self._whole_of_real]
        names.actions.append(self._print_real)
        changes.append(
            lambda names, _: [f"{target} {self.pick(('=', '+=', '-=', '*=', '/='))} {self.real(names, 1)}"]
        )

    def _real_test(self, names, depth):
        other = self.pick((self.real(names, depth), self.pick(LITERALS)))
        return f"({self.real(names, depth)} {self.random.choice(RELATIONS)} {other})"

    def _whole_of_real(self, names, depth):
        return f"{self.pick(('int', 'round'))}({self.real(names, max(depth, 1))})"

    def _print_real(self, names, depth):
        value = f"{self.real(names)} + 0.0"  # A variable that may hold a float has a -0.0, where 0 has none.
        return [self.pick((f"print({value})", f'print("real", {value})', f'print(f"{{{value}:9.2f}} V")'))]
