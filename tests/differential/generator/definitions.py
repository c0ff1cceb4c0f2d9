"""Random pieces of a module: constants, enums, functions, classes, objects, builders and tasks."""

from dataclasses import replace

from tests.differential.generator.names import Class, Enumeration, Function, Parameter, Sequence
from tests.differential.generator.statements import Statements, indent


class Definitions(Statements):
    def constant(self, names):
        name = self.fresh("LIMIT")
        value = self.pick(
            (self.literal(), self.literal(), "int(2.5 * 7)", "2**7 - 1", "-17 // 5", "int(1e3 / 8)")
        )
        names.numbers.append(name)
        return [f"{name}: Final = {value}"]

    def table(self, names):
        name, length, columns = self.fresh("TABLE"), self.random.randint(1, 5), self.pick((0, 0, 2, 3))

        def row(count, item):
            return f"({', '.join(str(item()) for _ in range(count))},)"

        names.sequences.append(Sequence(name, length, columns=columns))
        return [f"{name} = {row(length, (lambda: row(columns, self.literal)) if columns else self.literal)}"]

    def enumeration(self, names):
        members = ("IDLE", "SEEK", "FLEE", "REST")[: self.random.randint(2, 4)]
        kind = Enumeration(self.fresh("Mode"), members, is_int=self.chance(0.6))
        values = ["auto()"] * 4 if self.chance(0.5) else self.random.sample(range(-4, 300), 4)
        lines = indent(f"{member} = {value}" for member, value in zip(members, values, strict=False))
        state = self.fresh("mode")
        lines = [f"class {kind.name}({'IntEnum' if kind.is_int else 'Enum'}):", *lines]
        lines.append(f"{state} = {self.member(names, kind)}")
        names.enumerations.append(kind)
        names.states.append((state, kind))
        return lines

    def noisy_function(self, names):
        """Its effects show the order of evaluation."""
        name, changed = self.fresh("note"), self.pick(t for t in names.targets if t.isidentifier())
        effect = [f"global {changed}", f"{changed} = {changed} // 2 + x % 7"] if changed else []
        lines = effect if effect and self.chance(0.5) else [*effect, "print(x)"]
        names.functions.append(Function(name, (Parameter("x"),)))
        return [f"def {name}(x):", *indent([*lines, "return x"])]

    def function(self, names):
        parameters = [Parameter(self.fresh("p")) for _ in range(self.random.choice((0, 1, 1, 2, 2, 3)))]
        kinds = [
            "function",
            *["list"] * any(s.is_list for s in names.sequences),
            *(c for _, c in names.objects),
        ]
        if self.chance(0.45):
            parameters.insert(0, Parameter(self.fresh("given"), self.random.choice(kinds)))
        if self.chance(0.35):
            parameters.append(Parameter(self.fresh("p"), has_default=True))
        results = self.random.choice((1, 1, 1, 1, 0, 2))
        function = Function(self.fresh("f"), tuple(parameters), results, results > 0 and self.chance(0.3))
        lines = self._def(names, function)
        names.functions.append(function)
        return lines + [
            f"print({call})" for _ in range(2) if (call := self.call(names, 1)) and self.chance(0.6)
        ]

    def _inside(self, names, is_pure, results):
        """The names in a routine, and its `global` line."""
        variables = [target for target in names.targets if target.isidentifier() and not is_pure]
        written = list(dict.fromkeys(self.pick(variables) for _ in range(self.pick((0, 1, 2))) if variables))
        attributes = [target for target in names.targets if not target.isidentifier() and not is_pure]
        inner = names.inner(
            targets=attributes + written, is_pure=is_pure, results=results, in_loop=False, assignments=[]
        )
        return inner, [f"global {', '.join(written)}"] if written else []

    def _def(self, names, function, cls=None, inherited=None):
        inner, lines = self._inside(names, function.is_pure, function.results)
        heads = []
        if cls:
            heads.append("self")
            inner.add_object("self", cls)
        for parameter in function.parameters:
            annotation = ": int" if parameter.kind == "int" and self.chance(0.3) else ""
            heads.append(
                parameter.name + annotation + (f" = {self.literal()}" if parameter.has_default else "")
            )
            if parameter.kind == "int":
                inner.add_variable(parameter.name)
            elif parameter.kind == "list":
                inner.sequences.append(Sequence(parameter.name, None, is_list=True))
            elif parameter.kind == "function":
                inner.functions.append(Function(parameter.name, (Parameter(""),), is_pure=False))
            else:
                inner.add_object(parameter.name, parameter.kind)
        if inherited:
            inner.functions += [replace(inherited, name=f"super().{inherited.name}")]
        if self.chance(0.1):
            lines.insert(0, '"""A docstring."""')
        if not function.results or self.chance(0.75):
            lines += self.block(inner, 1 if cls else self.pick((1, 1, 2)), self.pick((1, 1, 2)))
        lines += [self.leave(inner)] if function.results else []
        return [f"def {function.name}({', '.join(heads)}):", *indent(lines)]

    def class_(self, names):
        base = self.pick(names.classes) if self.chance(0.6) else None
        cls = base or Class("", (), (), (), (), ())
        cls = replace(cls, name=self.fresh("Thing"), base=base)
        lines = []
        if self.chance(0.5):
            shared = [name for name in cls.readable if name.startswith("SIZE")]
            attribute = shared[0] if shared else self.fresh("SIZE")
            lines.append(f"{attribute} = {self.literal()}")
            cls = replace(cls, readable=tuple(dict.fromkeys((*cls.readable, attribute))))
        if base is None or self.chance(0.6):
            cls = self._constructor(names, cls, lines)
        if self.chance(0.5):
            cls = self._property(names, cls, lines)
        if base:
            # An override calls only what was defined before the method that it replaces, so nothing recurses.
            place = self.random.randrange(len(base.methods))
            method = base.methods[place]
            lines += self._def(names, method, replace(cls, methods=base.methods[:place]), method)
        for _ in range(self.pick((0, 1)) if base else self.pick((1, 2))):
            parameters = tuple(Parameter(self.fresh("p")) for _ in range(self.pick((0, 1, 1, 2))))
            results = self.pick((1, 1, 1, 0))
            method = Function(self.fresh("act"), parameters, results, results > 0 and self.chance(0.3))
            lines += self._def(names, method, cls)
            cls = replace(cls, methods=(*cls.methods, method))
        names.classes.append(cls)
        return [
            f"class {cls.name}{f'({base.name})' if base else ''}:",
            *indent(lines),
            *self.instance(names, cls),
        ]

    def _constructor(self, names, cls, lines):
        parameter = Parameter(self.fresh("p"), has_default=self.chance(0.4))
        inner = names.inner(targets=[])
        inner.numbers += [parameter.name] * 3
        body = [f"super().__init__({self.arguments(inner, cls.constructor)})"] if cls.base else []
        fields = tuple(self.fresh("field") for _ in range(self.pick((1, 2))))
        body += [f"self.{name} = {self.number(inner, self.pick((0, 1)))}" for name in fields]
        if self.chance(0.2):
            items = Sequence(self.fresh("log"), self.random.randint(2, 3), is_list=True)
            body.append(f"self.{items.name} = [{self.atom(inner)}] * {items.length}")
            cls = replace(cls, lists=(*cls.lists, items))
        default = f"={self.literal()}" if parameter.has_default else ""
        lines += [f"def __init__(self, {parameter.name}{default}):", *indent(body)]
        return replace(cls, constructor=(parameter,), fields=cls.fields + fields)

    def _property(self, names, cls, lines):
        name, inner = self.fresh("level"), names.inner(targets=[], is_pure=True, objects=[], groups=[])
        inner.functions, inner.numbers = [], [number for number in inner.numbers if number.isidentifier()]
        inner.add_object("self", replace(cls, methods=()))
        lines += ["@property", f"def {name}(self):", f"    return {self.number(inner)}"]
        if self.chance(0.6):
            return replace(cls, readable=(*cls.readable, name))
        lines += [f"@{name}.setter", f"def {name}(self, value):", f"    self.{cls.fields[0]} = value // 2"]
        return replace(cls, fields=(*cls.fields, name))

    def instance(self, names, cls=None):
        if (cls := cls or self.pick(names.classes)) is None:
            return None
        name = self.fresh("thing")
        lines = [f"{name} = {cls.name}({self.arguments(names, cls.constructor)})"]
        names.add_object(name, cls)
        return lines

    def group(self, names):
        if not names.objects:
            return None
        cls = self.pick(names.objects)[1]
        cls = cls.base or cls
        lines = self.instance(names, cls)
        members = [name for name, own in names.objects if own.is_a(cls)][-3:]
        name = self.fresh("things")
        names.groups.append((name, cls, len(members)))
        if self.chance(0.3):
            return [*lines, f"{name} = ()", *(f"{name} += ({member},)" for member in members)]
        return [*lines, f"{name} = ({', '.join(members)},)"]

    def builder(self, names):
        """Set-up code that stores callbacks, tests them with `is`, and sizes a list from an argument."""
        cls, name, size = self.fresh("Chain"), self.fresh("chain"), self.random.randint(1, 3)
        callback = (Parameter("", "function"),)
        last = self.arguments(names, callback) if self.chance(0.5) else "None"
        steps = "".join(f".then({self.arguments(names, callback)})" for _ in range(self.pick((1, 2))))
        names.functions.append(Function(f"{name}.run", (Parameter("value"),)))
        names.sequences.append(Sequence(f"{name}.seen", size, is_list=True))
        return [
            f"class {cls}:",
            "    def __init__(self, size, last=None):",
            "        self.seen = [0] * size",
            "        self.steps = ()",
            "        self.last = last",
            "    def then(self, step):",
            "        self.steps = self.steps + (step,)",
            "        return self",
            "    def run(self, value):",
            "        for step in self.steps:",
            "            value = step(value)",
            "        self.seen[value % len(self.seen)] = value",
            "        return value if self.last is None else self.last(value)",
            f"{name} = {cls}({size}, {last}){steps}",
        ]

    def tasks(self, names):
        """Every pattern prints the same under any schedule."""
        return self.random.choice((self._taking_turns, self._side_by_side, self._restarted))(names)

    def _await(self, condition):
        return self.random.choice(
            (
                [f"wait_until(lambda: {condition})"],
                [f"while not ({condition}):", "    pass"],
                [f"while not ({condition}):", "    wait(10)"],
            )
        )

    def _taking_turns(self, names):
        name, turn, rounds = self.fresh("worker"), self.fresh("turn"), self.random.randint(1, 3)
        inner, declared = self._inside(names, False, None)
        inner.states = []
        before = self.define(inner)
        work = [*self._await(f"{turn} == 1"), *self.block(inner, 1, 1), f"{turn} = 0"]
        own = [*self.block(names.inner(), 0, 1), f"{turn} = 1", *self._await(f"{turn} == 0")]
        body = [
            *declared,
            f"global {turn}",
            *before,
            f"{turn} = 0",
            f"for _ in range({rounds}):",
            *indent(work),
        ]
        return [
            f"{turn} = 2",
            *("@task", f"def {name}():", *indent(body)),
            f"{name}.start()",
            *self._await(f"{turn} == 0"),
            *(f"for _ in range({rounds}):", *indent(own)),
        ]

    def _side_by_side(self, names):
        cls, jobs = self.fresh("Job"), [self.fresh("job") for _ in range(self.pick((1, 2)))]
        # Several tasks are inside this function at once.
        shared = Function(self.fresh("f"), (Parameter(self.fresh("p")),), is_pure=True)
        definition = self._def(names, shared)
        names.functions.append(shared)
        inner = names.inner(targets=[], is_pure=True)
        inner.numbers += ["self.seed"] * 3
        body = [*self.define(inner), *self.block(inner, 1, 1), f"wait({self.pick((0, 20))})"]
        body += [f"self.result = {shared.name}({self.number(inner, 1)})", "self.done = True"]
        own = self.fresh("v")
        lines = [
            *definition,
            f"class {cls}:",
            "    def __init__(self, seed):",
            "        self.seed, self.result, self.done = seed, 0, False",
            *indent(["@task", "def run(self):", *indent(body)]),
            *(f"{job} = {cls}({self.atom(names)})" for job in jobs),
            *(f"{job}.run.start()" for job in jobs),
            f"{own} = {shared.name}({self.number(names.inner(targets=[], is_pure=True))})",
            *self._await(" and ".join(f"{job}.done" for job in jobs)),
            *(f"print({job}.result)" for job in jobs),
        ]
        names.add_variable(own)
        return lines

    def _restarted(self, names):
        name, ready, count = self.fresh("worker"), self.fresh("ready"), self.fresh("count")
        inner, declared = self._inside(names, False, None)
        inner.states = []
        inner.numbers += [count] * 2
        body = [
            *declared,
            f"global {ready}, {count}",
            f"{count} += 1",
            *self.block(inner, 1, 1),
            f"print({count})",
        ]
        body += [f"{ready} = True", *(["while True:", "    wait(10)"] if self.chance(0.6) else [])]
        again = [f"{ready} = False", f"{name}.start()", *self._await(ready)]
        return [
            f"{count} = {self.literal()}",
            f"{ready} = False",
            *("@task", f"def {name}():", *indent(body)),
            *(again * 2 if self.chance(0.5) else ["for _ in range(2):", *indent(again)]),
            f"{name}.stop()",
        ]
