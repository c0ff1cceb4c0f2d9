"""Random expressions. A maker returns None where it has nothing to work with."""

from collections import Counter

from tests.differential.generator.names import Class
from tests.differential.oracle import may_compile

EXTREMES = (
    32767,
    -32768,
    -32767,
    32766,
    16384,
    -16384,
    255,
    256,
    -255,
    -256,
    127,
    128,
    -128,
    -129,
    1000,
    181,
)
WIDE_EXTREMES = (2**31 - 1, -(2**31), 2**30, 32768, -32769, 65535, 65536, -65536, 46341, 100_000, -1_000_003)
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
OPERATORS = ("+", "+", "-", "-", "*", "//", "//", "%", "%", "&", "|", "^", "<<", ">>")
# Words that Java or NQC keep for themselves, and letters that they may not take.
AWKWARD_NAMES = (
    "new",
    "final",
    "repeat",
    "sub",
    "main",
    "Wait",
    "goto",
    "größe",
    "速度",
    "long",
    "this",
    "start",
)


class Expressions:
    def __init__(self, random, is_roomy):
        self.random, self.is_roomy = random, is_roomy
        self.is_wide = is_roomy and self.chance(0.6)
        self._counts = Counter()
        self._taste = {}

    def chance(self, share):
        return self.random.random() < share

    def pick(self, options):
        """Later definitions are preferred, so that most get used."""
        options = list(options)
        return self.random.choice(options[-3:] if self.chance(0.4) else options) if options else None

    def fresh(self, stem):
        if (
            stem.islower()
            and self.chance(0.04)
            and not self._counts[word := self.random.choice(AWKWARD_NAMES)]
        ):
            self._counts[word] += 1
            return word
        self._counts[stem] += 1
        return f"{stem}{self._counts[stem]}"

    def one_of(self, makers, *arguments):
        """Each program has a taste of its own, so that rare features also meet each other often."""
        weights = [
            weight * self._taste.setdefault(maker.__name__, self.random.choice((0.3, 1, 1, 3)))
            for maker, weight in makers.items()
        ]
        while (made := self.random.choices(list(makers), weights)[0](*arguments)) is None:
            pass
        return made

    def literal(self):
        if self.is_wide and self.chance(0.08):
            return self.random.choice(WIDE_EXTREMES)
        if self.chance(0.12):
            return self.random.choice(EXTREMES)
        return self.random.randint(-9, 12) if self.chance(0.75) else self.random.randint(-300, 300)

    def atom(self, names):
        if names.numbers and self.chance(0.68):
            return self.pick(names.numbers)
        if names.readings and self.chance(0.25):
            return self.random.choice(names.readings)
        return self.random.choice(("True", "False")) if self.chance(0.05) else _text(self.literal())

    def number(self, names, depth=2):
        if depth <= 0 or self.chance(0.15):
            return self.atom(names)
        makers = {
            self._binary: 10,
            self._unary: 1.5,
            self._built_in: 2,
            self._scaled: 1.5,
            self._choice: 1.2,
            self._and_or: 1.2,
            self.condition: 1.2,
            self._element: 3,
            self._aggregate: 0.8,
            self._call: 6,
            self._walrus: 0.8,
            self._member_value: 0.5,
            self._dispatch: 2,
            self._offered: 3 * min(len(names.values), 3),
        }
        return self.one_of(makers, names, depth - 1)

    def condition(self, names, depth=1):
        makers = {
            self._comparison: 8,
            self._threshold: 2,
            self._chain: 1.5,
            self._logic: 3,
            self._membership: 1,
            self._state_test: 1.5,
            self.number: 1.5,
        }
        return self.one_of(makers, names, depth)

    def operand(self, op, names, depth):
        """A right operand that is usually valid for the operator."""
        if op in ("<<", ">>"):
            if self.chance(0.55):
                return str(self.random.choice((0, 1, 1, 2, 3, 4, 7, 8, 14, 15, 16, 20)))
            return f"({self.number(names, depth - 1)} {self.random.choice(('& 3', '& 7', '% 18'))})"
        if op in ("//", "%", "*") and self.is_wide and self.chance(0.15):
            return _text(self.random.choice(WIDE_EXTREMES))
        if op in ("//", "%", "*") and self.chance(0.55):
            return _text(self.random.choice((1, -1, 2, -2, 3, -3, 4, 5, 7, -7, 8, -8, 10, 16, 100, 256)))
        value = self.number(names, depth)
        if op in ("//", "%") and self.chance(0.6):
            return f"({value} {self.random.choice(('or 3', 'or -2', '| 1'))})"
        return f"({value} % 9 - 4)" if op == "*" and self.chance(0.5) else value

    def index(self, names, length, depth=1):
        """`length` is a number, or the text of one."""
        if self.chance(0.35):
            return str(
                self.random.randrange(-length, length) if isinstance(length, int) else self.pick((0, -1))
            )
        value = self.number(names, depth)
        forms = (
            f"{value} % {length}",
            f"{value} % {length} - {length}",
            f"{value} % (2 * {length}) - {length}",
        )
        return value if self.chance(0.04) else self.random.choice((forms[0], *forms))

    def item(self, names, sequence, depth=1):
        text = f"{sequence.name}[{self.index(names, sequence.length or f'len({sequence.name})', depth)}]"
        return f"{text}[{self.index(names, sequence.columns, depth)}]" if sequence.columns else text

    def row(self, names, depth=0):
        """A flat list or tuple."""
        if (sequence := self.pick(names.sequences)) is None or self.chance(0.1):
            return f"({', '.join(_text(self.literal()) for _ in range(self.random.randint(2, 4)))})"
        return (
            f"{sequence.name}[{self.index(names, sequence.length, depth)}]"
            if sequence.columns
            else sequence.name
        )

    def member(self, names, enumeration):
        first, second = (f"{enumeration.name}.{self.random.choice(enumeration.members)}" for _ in range(2))
        return f"({first} if {self.condition(names, 0)} else {second})" if self.chance(0.5) else first

    def call(self, names, results, depth=1):
        """`results` is the number that the function must return, or None for any."""
        function = self.pick(
            function
            for function in names.functions
            if results in (None, function.results) and (function.is_pure or not names.is_pure)
        )
        arguments = None if function is None else self.arguments(names, function.parameters, depth)
        return None if arguments is None else f"{function.name}({arguments})"

    def arguments(self, names, parameters, depth=1):
        positional, keywords = [], []
        by_name = False
        for parameter in parameters:
            by_name = by_name or (self.chance(0.15) and parameter.name != "")
            if parameter.has_default and self.chance(0.5):
                by_name = True
                continue
            if (value := self._argument(names, parameter.kind, depth)) is None:
                return None
            (keywords if by_name else positional).append(f"{parameter.name}={value}" if by_name else value)
        self.random.shuffle(keywords)
        return ", ".join(positional + keywords)

    def _argument(self, names, kind, depth):
        if isinstance(kind, Class):
            return self.pick(name for name, cls in names.objects if cls.is_a(kind))
        if kind == "list":
            return self.pick(sequence.name for sequence in names.sequences if sequence.is_list)
        if kind == "int":
            return self.number(names, depth)
        suitable = [
            function.name
            for function in names.functions
            if function.results == 1
            and [parameter.kind for parameter in function.parameters] == ["int"]
            and (function.is_pure or not names.is_pure)
        ]
        if suitable and self.chance(0.5):
            return self.pick(suitable)
        inner, parameter = names.inner(in_lambda=True), self.fresh("e")
        inner.numbers += [parameter] * 2
        return f"lambda {parameter}: {self.number(inner, max(depth, 1))}"

    def _offered(self, names, depth):
        return self.pick(names.values)(names, depth - 1)

    def _binary(self, names, depth):
        if self.chance(0.04):
            return f"({self.number(names, depth)} % 11 - 5) ** {self.random.randint(0, 4)}".join("()")
        op = self.random.choice(OPERATORS)
        text = f"({self.number(names, depth)} {op} {self.operand(op, names, depth)})"
        return text if may_compile(text) else None

    def _unary(self, names, depth):
        return f"({self.random.choice(('-', '-', '~', '+', 'not '))}{self.number(names, depth)})"

    def _built_in(self, names, depth):
        name = self.random.choice(("abs", "abs", "min", "min", "max", "max", "int", "bool", "divmod"))
        if name == "divmod":
            return (
                f"divmod({self.number(names, depth)}, {self.operand('%', names, depth)})[{self.pick((0, 1))}]"
            )
        count = self.random.choice((2, 2, 3)) if name in ("min", "max") else 1
        return f"{name}({', '.join(self.number(names, depth) for _ in range(count))})"

    def _scaled(self, names, depth):
        """A chain of operations with constants, as in a change of units."""
        text = self.number(names, depth - 1)
        for _ in range(self.random.randint(1, 3)):
            constant = _text(self.random.choice((-100, -7, -3, -2, -1, 1, 2, 3, 4, 6, 10, 25)))
            form = self.random.choice(
                (
                    "({} + {})",
                    "({} - {})",
                    "({1} - {0})",
                    "({} * {})",
                    "({} // {})",
                    "({} * 100 // {})",
                    "min({}, {})",
                    "max({}, {})",
                )
            )
            text = f"({text} >> 2)" if self.chance(0.1) else form.format(text, constant)
        return text if may_compile(text) else self.atom(names)

    def _choice(self, names, depth):
        then, otherwise = self.number(names, depth), self.number(names, depth)
        return f"({then} if {self.condition(names, depth)} else {otherwise})"

    def _and_or(self, names, depth):
        word = self.random.choice((" and ", " or "))
        return f"({word.join(self.number(names, depth) for _ in range(self.random.choice((2, 2, 3))))})"

    def _element(self, names, depth):
        sequence = self.pick(names.sequences)
        return sequence and self.item(names, sequence, depth)

    def _aggregate(self, names, depth):
        return f"{self.random.choice(('sum', 'sum', 'min', 'max', 'len'))}({self.row(names, depth)})"

    def _call(self, names, depth):
        return self.call(names, 1, depth)

    def _walrus(self, names, depth):
        target = self.pick(target for target in names.targets if target.isidentifier())
        return None if target is None or names.in_lambda else f"({target} := {self.number(names, depth)})"

    def _member_value(self, names, depth):
        if (state := self.pick(names.states)) is None:
            return None
        return state[0] if state[1].is_int and self.chance(0.6) else f"{state[0]}.value"

    def _dispatch(self, names, depth):
        if (group := self.pick(names.groups)) is None:
            return None
        name, cls, length = group
        chosen = f"{name}[{self.index(names, length, depth)}]"
        method = self.pick(m for m in cls.methods if m.results == 1 and (m.is_pure or not names.is_pure))
        if method is None or self.chance(0.25):
            return f"{chosen}.{self.pick(cls.fields + cls.readable)}"
        return f"{chosen}.{method.name}({self.arguments(names, method.parameters, depth)})"

    def _comparison(self, names, depth):
        return (
            f"({self.number(names, depth)} {self.random.choice(RELATIONS)} {self.number(names, depth - 1)})"
        )

    def _threshold(self, names, depth):
        return f"({self._scaled(names, depth)} {self.random.choice(RELATIONS)} {self.literal()})"

    def _chain(self, names, depth):
        rest = (
            f" {self.random.choice(RELATIONS)} {self.number(names, depth)}"
            for _ in range(self.pick((2, 2, 3)))
        )
        return f"({self.number(names, depth - 1)}{''.join(rest)})"

    def _logic(self, names, depth):
        if depth < 0:
            return None
        first, second = self.condition(names, depth - 1), self.condition(names, depth - 1)
        return self.random.choice((f"({first} and {second})", f"({first} or {second})", f"(not {first})"))

    def _membership(self, names, depth):
        items = f"({self.number(names, depth)}, {self.atom(names)})" if self.chance(0.25) else self.row(names)
        return f"({self.number(names, depth)} {self.random.choice(('in', 'not in'))} {items})"

    def _state_test(self, names, depth):
        if (state := self.pick(names.states)) is None:
            return None
        name, enumeration = state
        first, second = (f"{enumeration.name}.{self.random.choice(enumeration.members)}" for _ in range(2))
        relation = self.random.choice(("==", "!=", "is", "is not", "in"))
        return f"({name} in ({first}, {second}))" if relation == "in" else f"({name} {relation} {first})"


def _text(value):
    return f"({value})" if value < 0 else str(value)
