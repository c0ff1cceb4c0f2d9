"""Everyday Python. Each definition offers expressions and statements, which then turn up anywhere.

In a template, `N` is a number, `C` a condition, `K` a small constant, and `BLOCK` some statements.
"""

import re
from functools import partial
from textwrap import dedent

from tests.differential.generator.definitions import Definitions

EVERYDAY_IMPORTS = [
    "from collections import deque, namedtuple",
    "from contextlib import contextmanager",
    "from dataclasses import dataclass, field, replace",
    "from typing import NamedTuple",
]
_HOLE = re.compile(r"\b[NCK]\b|@[A-Za-z]+\b")
_DECORATORS = ("@dataclass", "@contextmanager", "@property")


class Everyday(Definitions):
    def everyday_definitions(self):
        return [
            self.record,
            self.named_tuple,
            self.changing_record,
            self.growing_list,
            self.list_of_pairs,
            self.grid,
            self.queue,
            self.comprehension,
            self.dictionary,
            self.strings,
            self.optional,
            self.generator,
            self.exception,
            self.context_manager,
            self.recursion,
        ]

    def _filled(self, template, own, names, depth=0):
        """`@word` is a name of this definition's own."""

        def hole(found):
            word = found[0]
            if word in _DECORATORS:
                return word
            if word[0] == "@":
                own[word] = own.get(word) or self.fresh(word[1:] + "_")
                return own[word]
            if word == "K":
                return str(self.random.randint(1, 4))
            return f"(+{self.number(quiet, depth)})" if word == "N" else self.condition(quiet, 0)

        # Holes may land in comprehensions and lambdas, or in a loop over what a call would change.
        quiet = names.inner(in_lambda=True, is_pure=True)
        if self.chance(0.8):
            quiet.values = []
        lines = []
        for line in dedent(template).strip("\n").split("\n"):
            margin, _, rest = line.partition("BLOCK")
            if "BLOCK" in line:
                inner = names.inner(in_loop=rest == " IN LOOP" or names.in_loop)
                lines += [margin + each for each in self.block(inner, 0, 1)]
            else:
                lines.append(_HOLE.sub(hole, line))
        return lines

    def _define(self, names, text, values=(), actions=(), assignments=()):
        own = {}
        lines = self._filled(text, own, names.inner(targets=[], assignments=[], is_pure="def " in text))

        def value(names, depth):
            return f"({self._filled(self.random.choice(values), own, names, depth)[0]})"

        def statement(templates, names, depth):
            return self._filled(self.random.choice(templates), own, names)

        names.values += [value] * bool(values)
        names.actions += [partial(statement, actions)] * bool(actions)
        names.assignments += [partial(statement, assignments)] * bool(assignments)
        for _ in range(2):
            lines += statement((*actions, *assignments), names, 0) if actions or assignments else []
        return [*lines, f"print({value(names, 0)})"] if values else lines

    def record(self, names):
        return self._define(
            names,
            """
            @dataclass(frozen=True, order=True)
            class @Vector:
                x: int
                y: int = K
                def __add__(self, other):
                    return @Vector(self.x + other.x, self.y + other.y)
                def __neg__(self):
                    return @Vector(-self.x, -self.y)
                def __len__(self):
                    return abs(self.x % 9)
                def __getitem__(self, place):
                    return self.y if place else self.x
            @vector = @Vector(N, N)
            """,
            [
                "@vector.x",
                "(@vector + @Vector(N)).y",
                "@vector == @Vector(N, N)",
                "@vector < @Vector(N, N)",
                "len(-@vector)",
                "@vector[N % 2]",
                "max(@vector, @Vector(N)).x",
            ],
            ["print(@vector)", 'print("at", @vector.x, @vector.y, sep=":")'],
            [
                "@vector += @Vector(N, N)",
                "@vector = replace(@vector, y=N)",
                "@vector = -@vector if C else @Vector(N)",
            ],
        )

    def named_tuple(self, names):
        return self._define(
            names,
            self.pick(
                ('@Pose = namedtuple("@Pose", "x y")', "class @Pose(NamedTuple):\n    x: int\n    y: int = 3")
            )
            + "\ndef @moved(p, step):\n    return p._replace(x=p.x + step) if step > 0 else @Pose(p.y, N)"
            + "\n@pose = @Pose(N, y=N)",
            ["@pose.x", "@pose[1]", "@moved(@pose, N).x", "sum(@pose)", "@pose == (N, N)", "N in @pose"],
            ["print(@pose)", "@first, @second = @moved(@pose, N)\nprint(@first, @second)"],
            ["@pose = @moved(@pose, N)", "@pose = @Pose(*divmod(N, K))"],
        )

    def changing_record(self, names):
        return self._define(
            names,
            """
            @dataclass
            class @Tally:
                low: int
                high: int = 0
                last: list = field(default_factory=lambda: [0, 0])
                def __post_init__(self):
                    self.high += self.low % 5
                def note(self, value):
                    self.low, self.high = min(self.low, value), max(self.high, value)
                    self.last[value % 2] = value
            @tally = @Tally(N)
            """,
            ["@tally.low", "@tally.high - @tally.last[N % 2]", "@tally == @Tally(N)"],
            ["@tally.note(N)", "@tally.high = N", "print(@tally)"],
        )

    def growing_list(self, names):
        return self._define(
            names,
            self.pick(("@log = []", "@log = [N]", "@log = [K, N]")) + "\nif C:\n    @log.append(N)",
            [
                "len(@log)",
                "sum(@log)",
                "max(@log, default=K)",
                "@log[N % len(@log)] if @log else 0",
                "@log[-1] if @log else N",
                "N in @log",
                "@log.count(N)",
                "sum(@log[N % 4 - 2 :])",
                "any(v > N for v in @log)",
                "all(v % 2 for v in @log[: N % 3])",
                "min(@log, key=lambda v: v % 7) if @log else 0",
            ],
            [
                "if len(@log) < 4:\n    @log.append(N)",
                "if len(@log) < 4:\n    @log.insert(N % 5 - 2, N)",
                "if len(@log) < 3:\n    @log.extend((N, N))",
                "if @log:\n    print(@log.pop())",
                "if @log:\n    print(@log.pop(N % len(@log)))",
                "if len(@log) > 1:\n    @log.remove(@log[1])",
                "if @log:\n    print(@log.index(@log[-1]))",
                "if C:\n    @log.clear()",
                "@log.sort()",
                "@log.sort(key=lambda v: v % 5, reverse=True)",
                "@log.reverse()",
                "print(@log)",
                "for @each in reversed(@log):\n    print(@each)",
                "for @each in @log[1:]:\n    print(@each)",
            ],
            ["@log = [v for v in @log if v % 3]", "@log = @log[-2:] + [N]"],
        )

    def list_of_pairs(self, names):
        return self._define(
            names,
            "@pairs = [(N, K), (N, N)]",
            [
                "@pairs[N % 2][0]",
                "max(@pairs)[1]",
                "min(@pairs, key=lambda p: p[1])[0]",
                "sum(b for _, b in @pairs)",
            ],
            [
                "if len(@pairs) < 3:\n    @pairs.append((N, N))",
                "@pairs[N % 2] = N, N",
                "@pairs.sort()",
                "for @a, @b in @pairs:\n    print(f'{@a:4}|{@b:<3}|')",
            ],
        )

    def grid(self, names):
        return self._define(
            names,
            self.pick(
                (
                    "@grid = [[N] * 2 for _ in range(3)]",
                    "@grid = [[r * K + c for c in range(2)] for r in range(3)]",
                    "@grid = [[N, 1], [2, N], [K, K]]",
                )
            ),
            ["@grid[N % 3][N % 4 - 2]", "sum(@grid[N % 3])", "max(v for row in @grid for v in row)"],
            ["@grid[N % 3][N % 2] = N", "@grid[1][N % 2] += K", "for @row in @grid:\n    print(@row)"],
        )

    def queue(self, names):
        return self._define(
            names,
            "@queue = deque([N], maxlen=K)",
            [
                "len(@queue)",
                "sum(@queue)",
                "@queue[-1] if @queue else 0",
                "max(@queue, default=0)",
                "N in @queue",
            ],
            [
                "@queue.append(N)",
                "@queue.append(N)",
                "@queue.appendleft(N)",
                "if @queue:\n    print(@queue.popleft())",
                "if @queue:\n    print(@queue.pop())",
                "for @each in @queue:\n    print(@each)",
            ],
        )

    def comprehension(self, names):
        return self._define(
            names,
            self.pick(
                (
                    "@made = [k * N for k in range(1, 4)]",
                    "@made = [a + b for a in (N, K) for b in range(2)]",
                    "@made = sorted((N, N, K))",
                    "@made = [a - b for a, b in zip((N, N, N), range(9))]",
                    "def @make(v):\n    return [v, v % 7, N]\n@made = @make(N)",
                )
            ),
            [
                "@made[N % 3]",
                "sum(v % 9 for v in @made if v > N)",
                "sorted(@made)[1]",
                "sum(p * (v % 5) for p, v in enumerate(@made))",
                "any(a < b for a, b in zip(@made, @made[1:]))",
                "len([v for v in @made if v % 2])",
                "@made.index(max(@made))",
            ],
            ["@made[N % 3] = N", "@made.reverse()", "@made.sort()", "print(@made, len(@made))"],
        )

    def dictionary(self, names):
        keys, chosen = self.pick(
            (
                ((0, 1, 2), "N % 3"),
                ((-5, 10, 400), "(-5, 10, 400)[N % 3]"),
                (("'up'", "'down'", "'left'"), "('up' if C else 'left')"),
            )
        )
        listed = ", ".join(map(str, keys))
        return self._define(
            names,
            self.pick(
                (
                    "@table = {" + ", ".join(f"{key}: {self.pick('NK')}" for key in keys) + "}",
                    f"@table = dict.fromkeys(({listed}), N)",
                    f"@table = {{key: K for key in ({listed})}}",
                )
            ),
            [
                f"@table[{chosen}]",
                f"@table[{keys[1]}]",
                "@table.get(N % 12, N)",
                "N % 3 in @table",
                f"{chosen} in {{{keys[0]}, {keys[1]}}}",
                "sum(@table.values())",
                f"max(@table, key=@table.get) == {keys[0]}",
            ],
            [
                f"@table[{chosen}] = N",
                f"@table[{chosen}] += K",
                "for @key, @value in @table.items():\n    print(@key, @value)",
                "print(@table)",
            ],
        )

    def strings(self, names):
        return self._define(
            names,
            """
            def @name(v):
                if v % 3 == 0:
                    return "stop"
                return "go" if C else "turn"
            @word = @name(N)
            """,
            [
                '@word == "go"',
                "len(@word)",
                '@word in ("go", "stop")',
                'ord("lego"[N % 4])',
                "@name(N) != @word",
                '@word.startswith("t")',
            ],
            [
                "print(@word)",
                'print(f"{@word:>5}: {N:+d}")',
                'print("%s=%3d" % (@word.upper(), N))',
                'for @letter in "ab.":\n    if @letter != ".":\n        print(@letter, N)',
                'match @word:\n    case "go":\n        BLOCK\n    case _:\n        print(0)',
            ],
            ["@word = @name(N)", '@word = "turn" if C else "wait"'],
        )

    def optional(self, names):
        return self._define(
            names,
            """
            def @find(v) -> int | None:
                for k in range(K):
                    if (v + k) % 4 == 0:
                        return k
                return None
            @best = None
            if C:
                @best = N
            """,
            [
                "@best is None",
                "@best or K",
                "N if @best is None else @best + 1",
                "@find(N) == 1",
                "@find(N) or 0",
            ],
            ["print('best', @best)", "if (@found := @find(N)) is not None:\n    print(@found * K)"],
            ["@best = @find(N)", "@best = None", "if @best is None or @best < N:\n    @best = N"],
        )

    def generator(self, names):
        return self._define(
            names,
            """
            def @steps(count, base):
                for k in range(count % 4):
                    if C:
                        yield base + k
                yield K
            def @both(v):
                yield from @steps(v, N)
                if v % 2:
                    return
                yield from (v, K)
            """,
            [
                "sum(@steps(N, N))",
                "max(@both(N))",
                "any(v > N for v in @both(N))",
                "next(@steps(N, N))",
                "len(list(@steps(N, K)))",
            ],
            [
                "for @each in @steps(N, N):\n    BLOCK IN LOOP\n    print(K)",
                "for @at, @each in enumerate(@both(N)):\n    if C:\n        break\n    print(@at, @each)",
                "for @at, @each in zip((5, 6), @both(N)):\n    print(@at, @each)",
            ],
        )

    def exception(self, names):
        return self._define(
            names,
            """
            class @Trouble(Exception):
                pass
            class @Stall(@Trouble):
                def __init__(self, code):
                    self.code = code
            def @risky(v):
                if v % 3 == 0:
                    raise @Stall(v)
                if v % 5 == 1:
                    raise @Trouble("no")
                return v % 11
            def @safely(v):
                try:
                    return @risky(v)
                except @Stall as error:
                    return error.code % 7
                except @Trouble:
                    return -1
            """,
            ["@safely(N)"],
            [
                "try:\n    print(@risky(N))\nexcept @Trouble:\n    BLOCK",
                "try:\n    @risky(N)\n    BLOCK\nexcept @Stall as @error:\n    print(@error.code)\n"
                "except @Trouble:\n    pass\nelse:\n    print(K)\nfinally:\n    print('end')",
                "try:\n    try:\n        print(@risky(N))\n    finally:\n        print(K)\n"
                "except @Trouble:\n    print(0)",
                "if C:\n    print(@risky(N))",
            ],
        )

    def context_manager(self, names):
        return self._define(
            names,
            self.pick(
                (
                    """
                    @contextmanager
                    def @held(v):
                        print("in", v)
                        try:
                            yield v % 5
                        finally:
                            print("out")
                    """,
                    """
                    class @held:
                        def __init__(self, v):
                            self.v = v
                        def __enter__(self):
                            return self.v % 5
                        def __exit__(self, kind, error, trace):
                            print(self.v, kind is None)
                            return kind is ValueError
                    """,
                )
            ),
            actions=[
                "with @held(N) as @got:\n    print(@got)\n    BLOCK",
                "with @held(N), @held(K):\n    BLOCK",
                "try:\n    with @held(N):\n        if C:\n            raise ValueError\n        print(K)\n"
                "except ValueError:\n    print(0)",
            ],
        )

    def recursion(self, names):
        depth = "N % 6" if self.is_roomy else "K - 1"
        return self._define(
            names,
            self.pick(
                (
                    "def @down(n, v):\n    return v if n <= 0 else @down(n - 1, v + N) + n",
                    "def @down(n, v):\n    if n < 2:\n        return v % 9\n"
                    "    first = @down(n - 1, v + 1)\n    return first + @down(n - 2, N)",
                    "def @down(n, v):\n    return v if n == 0 else @up(n - 1, v) - 1\n"
                    "def @up(n, v):\n    total = 0\n    for k in range(2):\n"
                    "        total += @down(n, k) if C else v % 5\n    return total",
                )
            ),
            [f"@down({depth}, N)"],
        )
