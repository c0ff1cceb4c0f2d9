"""Random IR, with tangles of blocks and jumps that no Python program gives the front end."""

from itertools import count
from random import Random

from rcxc.checks.insertion import insert_checks
from rcxc.diagnostics import Source, Span
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect, Reading

SOURCE = Source("random.py", "")


SMALL = (0, 0, 1, 1, -1, 2, 3, 4, -5, 7, 16)
LARGE = (100, -255, 1023, 16384, 30011, 32767, -32768)


def random_program(seed):
    """One in four has large constants, and is likely to overflow."""
    program = _Maker(seed, SMALL * 3 + LARGE if seed % 8 in (3, 6) else SMALL).program()
    insert_checks(program)
    return program


class _Maker:
    def __init__(self, seed, constants):
        self.constants = constants
        self.random = Random(seed)
        self.lines = count(1)
        self.globals = [ir.Var(f"g{number}", self.span(), True) for number in range(3)]
        self.array = ir.Array("items", self.span(), 3, True)
        self.functions = []

    def span(self):
        return Span(SOURCE, next(self.lines))

    def program(self):
        for number in range(self.random.randint(0, 3)):
            parameters = tuple(ir.Var(f"p{place}", self.span()) for place in range(self.random.randint(0, 2)))
            function = ir.Function(f"f{number}", self.span(), parameters, self.random.randint(0, 2))
            function.body = (*self.routine(parameters, function.result_count), self.leave())
            self.functions.append(function)
        # The task and the top-level code take turns, so that every schedule prints the same.
        busy = ir.Var("busy", self.span(), True)
        task = ir.Task(
            "other", self.span(), (*self.routine((), None), ir.Assign(busy, ir.Const(0), self.span()))
        )
        body = [ir.Assign(var, self.leaf([]), self.span()) for var in self.globals]
        body += [ir.Fill(self.array, self.leaf([]), self.span()), *self.routine((), None)]
        for _ in range(self.random.choice((0, 0, 1, 2))):
            body += [ir.Assign(busy, ir.Const(1), self.span()), ir.Start(task, self.span())]
            body += [ir.Loop(ir.Label("spin"), ir.Load(busy), (), (), self.span()), *self.body(1, [])]
        body += [
            ir.Do(Effect.PRINT, (ir.Load(var),), self.span())
            for var in self.variables[:: self.random.randint(1, 3)]
        ]
        return ir.Program("random", [ir.Task("main", self.span(), tuple(body)), task], self.functions)

    def routine(self, parameters, results):
        own = [ir.Var(name, self.span()) for name in ("x", "_t", "y")]
        self.variables, self.results = [*self.random.sample(self.globals, 2), *parameters], results
        first = [ir.Assign(var, self.leaf(self.variables), self.span()) for var in own]
        self.variables += own
        return (*first, *self.body(3, []), *self.body(2, []))

    def leave(self):
        return ir.Return(tuple(self.expression(1) for _ in range(self.results)), self.span())

    def body(self, depth, jumps):
        body = [stmt for _ in range(self.random.randint(0, 3)) for stmt in self.statement(depth, jumps)]
        if jumps and self.random.random() < 0.3:
            kind, label = self.random.choice(jumps)
            body.append(kind(label, self.span()))
        elif self.results is not None and depth < 2 and self.random.random() < 0.1:
            body.append(self.leave())
        return tuple(body)

    def statement(self, depth, jumps):
        span, label, var = self.span(), ir.Label("label"), self.random.choice(self.variables)
        match self.random.randrange(12 if depth else 6):
            case 0:
                return [ir.Do(Effect.PRINT, (self.expression(2),), span)]
            case 1:
                return [ir.Store(self.array, self.index(1), self.expression(1), span)]
            case 2 if self.functions:
                function = self.random.choice(self.functions)
                arguments = tuple(self.expression(1) for _ in function.parameters)
                return [
                    ir.Call(
                        function,
                        arguments,
                        tuple(self.random.sample(self.variables, function.result_count)),
                        span,
                    )
                ]
            case 6 | 7 | 8:
                condition = ir.Load(var) if self.random.random() < 0.3 else self.test(1)
                return [ir.If(condition, self.body(depth - 1, jumps), self.body(depth - 1, jumps), span)]
            case 9:
                return [ir.Block(label, self.body(depth - 1, [*jumps, (ir.Break, label)]), span)]
            case 10 | 11:
                return self.loop(label, depth, [*jumps, (ir.Break, label), (ir.Continue, label)])
        return [ir.Assign(var, self.expression(self.random.choice((0, 0, 1, 2))), span)]

    def loop(self, label, depth, jumps):
        span = self.span()
        counter = ir.Var("i", span)
        start = ir.Assign(counter, ir.Const(self.random.randint(-2, 2)), span)
        step = (ir.Assign(counter, ir.Binary(ir.BinaryOp.ADD, ir.Load(counter), ir.Const(1), span), span),)
        condition = ir.Compare(ir.Relation.LESS, ir.Load(counter), ir.Const(self.random.randint(0, 5)))
        body = (ir.Assign(self.random.choice(self.variables), ir.Load(counter), span),) * self.random.randint(
            0, 1
        )
        body += self.body(depth - 1, jumps)
        if self.random.random() < 0.4:
            finish = (*self.body(0, []), ir.Break(label, span))
            condition, body = ir.Const(1), (ir.If(condition, (), finish, span), *body)
        return [start, ir.Loop(label, condition, body, step, span)]

    def leaf(self, variables):
        share = self.random.random()
        if variables and share < 0.55:
            return ir.Load(self.random.choice(variables))
        return ir.Read(Reading.SENSOR_RAW, self.random.randrange(3)) if share > 0.85 else self.constant()

    def constant(self):
        return ir.Const(self.random.choice(self.constants))

    def index(self, depth):
        if self.random.random() < 0.6:
            return ir.Const(self.random.randint(-3, 2))
        return ir.Binary(
            ir.BinaryOp.MODULO, self.expression(depth), ir.Const(self.random.choice((3, -3))), self.span()
        )

    def test(self, depth):
        if depth > 0 and self.random.random() < 0.3:
            return ir.Logical(self.random.random() < 0.5, self.test(depth - 1), self.expression(depth))
        return ir.Compare(
            self.random.choice(list(ir.Relation)), self.expression(depth), self.leaf(self.variables)
        )

    def expression(self, depth):
        if depth <= 0:
            return self.leaf(self.variables)
        inner = self.expression(depth - 1)
        match self.random.randrange(10):
            case 0:
                return ir.Unary(self.random.choice(list(ir.UnaryOp)), inner, self.span())
            case 1 | 2:
                return self.test(depth - 1)
            case 3:
                return ir.Select(self.expression(depth - 1), inner, self.expression(depth - 1))
            case 4:
                sequence = self.random.choice(
                    (self.array, ir.LookupTable("t", (5, -1, 2)), ir.LookupTable("t", (1, 3, 5)))
                )
                return ir.Element(sequence, self.index(depth - 1), self.span())
        op, right = self.random.choice(list(ir.BinaryOp)), self.expression(self.random.randrange(depth))
        if op.value in ("<<", ">>"):
            right = ir.Binary(ir.BinaryOp.AND, right, ir.Const(3), self.span())
        elif op.value in ("//", "%") and self.random.random() < 0.97:
            right = ir.Binary(ir.BinaryOp.OR, right, ir.Const(self.random.choice((1, 2))), self.span())
        return ir.Binary(op, inner, right, self.span())
