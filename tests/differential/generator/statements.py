"""Random statements, as lists of lines."""

from tests.differential.generator.expressions import OPERATORS, Expressions
from tests.differential.generator.names import Sequence


def indent(lines):
    return [f"    {line}" for line in lines]


class Statements(Expressions):
    def block(self, names, depth, count=None):
        lines = []
        for _ in range(count or self.random.choice((1, 1, 2, 2, 3))):
            lines += self.statement(names, depth)
        return lines

    def statement(self, names, depth):
        makers = {
            self.define: 3,
            self._assign: 4,
            self._augment: 4,
            self._assign_many: 1.5,
            self._print: 5,
            self._call_statement: 2,
            self._change_state: 1,
            self._assert: 0.3,
            self._exit: 2,
            self._wait: 1,
            self._offered_action: 0 if names.is_pure else 4 * min(len(names.actions + names.assignments), 3),
        }
        if depth > 0:
            makers |= {
                self._if: 5,
                self._match: 1.5,
                self._while: 2,
                self._for_range: 2.5,
                self._for_items: 2.5,
            }
        return self.one_of(makers, names, depth)

    def _offered_action(self, names, depth):
        return self.random.choice(names.actions + names.assignments)(names, depth)

    def define(self, names, depth=0):
        if self.chance(0.06) and not names.is_pure:
            return self.define_list(names)
        value, name = self.number(names), self.fresh("v")
        names.add_variable(name)
        return [f"{name}{': int' if self.chance(0.1) else ''} = {value}"]

    def define_list(self, names):
        name, length = self.fresh("items"), self.random.randint(1, 5)
        if self.chance(0.35):
            value = f"[{self.atom(names)}] * {length}"
        else:
            is_constant = self.chance(0.3)
            items = (str(self.literal()) if is_constant else self.number(names, 1) for _ in range(length))
            value = f"[{', '.join(items)}]"
        names.sequences.append(Sequence(name, length, is_list=True))
        return [f"{name} = {value}"]

    def _target(self, names):
        lists = [sequence for sequence in names.sequences if sequence.is_list and not names.is_pure]
        if lists and self.chance(0.3):
            return self.item(names, self.pick(lists))
        if names.groups and not names.is_pure and self.chance(0.1):
            name, cls, length = self.pick(names.groups)
            return f"{name}[{self.index(names, length)}].{self.pick(cls.fields)}"
        return self.pick(names.targets)

    def _assign(self, names, depth):
        target = self._target(names)
        return target and [f"{target} = {self.number(names, self.random.choice((1, 2, 2, 3)))}"]

    def _augment(self, names, depth):
        target, op = self._target(names), self.random.choice(("+", "-", *OPERATORS))
        return target and [f"{target} {op}= {self.operand(op, names, 1)}"]

    def _assign_many(self, names, depth):
        if not names.targets:
            return None
        first, second = self._target(names), self._target(names)
        forms = [
            f"{first}, {second} = {second}, {first}",
            f"{first}, {second} = {self.number(names, 1)}, {self.number(names, 1)}",
            f"{first} = {second} = {self.number(names)}",
            f"{first} = {self.number(names, 1)}; {second} = {self.number(names, 1)}",
            f"{first}, {second} = divmod({self.number(names, 1)}, {self.operand('%', names, 1)})",
        ]
        if call := self.call(names, 2):
            forms += [f"{first}, {second} = {call}"] * 5
        if table := self.pick(sequence for sequence in names.sequences if sequence.columns == 2):
            forms += [f"{first}, {second} = {table.name}[{self.index(names, table.length)}]"] * 2
        return [self.random.choice(forms)]

    def _print(self, names, depth):
        return None if names.is_pure else [f"print({self.number(names, self.random.choice((1, 2, 2, 3)))})"]

    def _call_statement(self, names, depth):
        call = self.call(names, 0) or self.call(names, None)
        return call and [call]

    def _change_state(self, names, depth):
        state = self.pick(names.states)
        if state is None or names.results is not None or names.is_pure:
            return None
        return [f"{state[0]} = {self.member(names, state[1])}"]

    def _assert(self, names, depth):
        return [f"assert {self.condition(names)}" + (', "must hold"' if self.chance(0.5) else "")]

    def _wait(self, names, depth):
        return [f"wait({self.pick(('10', '0', f'{self.atom(names)} % 30 - 5'))})"]

    def leave(self, names):
        values = ", ".join(self.number(names) for _ in range(names.results))
        return f"return {values}".rstrip()

    def _jump(self, names):
        jumps = ["break", "continue"] if names.in_loop else []
        return self.pick(jumps + ([] if names.results is None else [self.leave(names)]))

    def _exit(self, names, depth):
        jump = self._jump(names)
        return jump and [f"if {self.condition(names)}:", *indent([jump])]

    def _arm(self, names, depth, **changes):
        inner = names.inner(**changes)
        if self.chance(0.03):
            return indent(["pass"])
        lines = self.block(inner, depth - 1, self.random.choice((1, 1, 2)))
        jump = self._jump(inner) if self.chance(0.2) else None
        return indent([*lines, jump] if jump else lines)

    def _if(self, names, depth):
        # A flag that the branches set and the next statement tests, or a last line that they share.
        flag = self.fresh("flag") if self.chance(0.25) else None
        tail = indent(self._print(names, 0) or []) if self.chance(0.1) else []
        lines = [f"{flag} = {self.pick(('False', 'True', '2'))}"] if flag else []
        heads = [f"if {self.condition(names)}:"]
        heads += [f"elif {self.condition(names)}:" for _ in range(self.random.choice((0, 0, 0, 1, 2)))]
        for head in heads + ["else:"] * self.chance(0.5):
            sets = (
                indent([f"{flag} = {self.pick(('True', 'False', self.condition(names, 0)))}"]) if flag else []
            )
            lines += [head, *(sets if sets and self.chance(0.6) else self._arm(names, depth) + sets), *tail]
        if flag:
            lines += [f"if {self.pick((flag, f'not {flag}', f'{flag} == 1'))}:", *self._arm(names, depth)]
            names.add_variable(flag)
        return lines

    def _match(self, names, depth):
        state = self.pick(names.states) if self.chance(0.5) else None
        if state:
            subject, values = state[0], [f"{state[1].name}.{member}" for member in state[1].members]
        else:
            subject, values = f"{self.number(names, 1)} % 6 - 2", [str(value) for value in range(-2, 5)]
        lines = []
        for _ in range(self.random.randint(1, 3)):
            pattern = " | ".join(self.random.sample(values, self.random.choice((1, 1, 2))))
            guard = f" if {self.condition(names)}" if self.chance(0.25) else ""
            lines += [f"case {pattern}{guard}:", *self._arm(names, depth)]
        if self.chance(0.6):
            lines += ["case _:", *self._arm(names, depth)]
        return [f"match {subject}:", *indent(lines)]

    def _loop(self, names, depth, head, inner, first=()):
        inner.in_loop = True
        lines = [head, *indent([*first, *self.block(inner, depth - 1)])]
        return [*lines, "else:", *self._arm(names, depth)] if self.chance(0.25) else lines

    def _while(self, names, depth):
        count, inner = self.fresh("n"), names.inner()
        inner.numbers += [count]
        limit = self.random.randint(1, 5)
        start, test, first = self.random.choice(
            (
                ("0", f"{count} < {limit}", [f"{count} += 1"]),
                (f"{self.number(names, 1)} % 5", count, [f"{count} -= 1"]),
                ("0", f"({count} := {count} + 1) <= {limit}", []),
                (str(limit), f"{count} > -2 and {self.condition(inner)}", [f"{count} -= 2"]),
                (self.number(names, 1), f"{count} not in (0, -1)", [f"{count} //= 16"]),
                ("0", "True", [f"{count} += 1", f"if {count} > {limit}:", "    break"]),
            )
        )
        lines = [f"{count} = {start}", *self._loop(names, depth, f"while {test}:", inner, first)]
        names.numbers.append(count)
        return lines

    def _for_range(self, names, depth):
        def small():
            return str(self.random.randint(-3, 5)) if self.chance(0.5) else f"{self.number(names, 1)} % 7 - 2"

        step = self.random.choice((1, 2, 3, -1, -1, -2, f"({self.atom(names)} % 5 - 2 or 1)"))
        limits = self.random.choice(
            (
                str(self.random.randint(1, 5)),
                small(),
                f"{small()}, {small()}",
                f"{small()}, {small()}, {step}",
                self.pick(("32760, 32767, 3", "-32760, -32768, -5", "-30000, 30000, 25000", "4, -1, -1")),
                f"32767 - {self.atom(names)} % 9, 32767, 4",
            )
        )
        # A variable that exists already shows what the loop leaves in it, also after no pass at all.
        known = self.pick(target for target in names.targets if target.isidentifier())
        variable, inner = known if known and self.chance(0.3) else self.fresh("i"), names.inner()
        inner.add_variable(variable)
        return self._loop(names, depth, f"for {variable} in range({limits}):", inner)

    def _for_items(self, names, depth):
        inner, item = names.inner(), self.fresh("item")
        table = self.pick(sequence for sequence in names.sequences if sequence.columns)
        if names.groups and self.chance(0.4):
            items, cls, _ = self.pick(names.groups)
            inner.add_object(item, cls)
            depth = 1
        elif table and self.chance(0.5):
            items = table.name
            if self.chance(0.5):
                inner.sequences.append(Sequence(item, table.columns))
            else:
                columns = [self.fresh("column") for _ in range(table.columns)]
                inner.numbers += columns
                item = f"({', '.join(columns)})"
        else:
            items = f"({self.number(names, 1)}, {self.atom(names)})" if self.chance(0.15) else self.row(names)
            inner.add_variable(item)
        if self.chance(0.35):
            place = self.fresh("place")
            inner.numbers.append(place)
            item, items = f"{place}, {item}", f"enumerate({items}{self.pick(('', '', ', 1', ', -2'))})"
        return self._loop(names, depth, f"for {item} in {items}:", inner)
