"""The printer: the IR as text that looks like Python, for `--dump-ir` and for tests."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import may_overflow
from rcxc.ir.faults import checks_of

_Named = ir.Storage | ir.Label | ir.Routine


class Printer:
    """Globals start with `$`, and things that share a name are told apart by `#2`, `#3` and so on.

    `+.` adds floats, and `+%` wraps. With the ranges come the checks: `+?` and `items[i]?` have one.
    """

    def __init__(self, shows_ranges: bool = False) -> None:
        self._shows_ranges = shows_ranges  # As in `x{0..9}`.
        self._names: dict[_Named, str] = {}
        self._counts: Counter[str] = Counter()

    def text(self, routines: Iterable[ir.Routine]) -> str:
        return "".join(f"{line}\n" for routine in routines for line in self._routine(routine))

    def _routine(self, routine: ir.Routine) -> Iterator[str]:
        if isinstance(routine, ir.Task):
            yield f"task {self._name(routine)}:"
        else:
            yield f"def {self._name(routine)}({', '.join(map(self._name, routine.parameters))}):"
        yield from self._body(routine.body)

    def _name(self, thing: _Named) -> str:
        if thing not in self._names:
            is_global = isinstance(thing, ir.Storage) and thing.is_global
            name = f"${thing.name}" if is_global else thing.name
            self._counts[name] += 1
            self._names[thing] = name if self._counts[name] == 1 else f"{name}#{self._counts[name]}"
        return self._names[thing]

    def _body(self, body: ir.Body) -> list[str]:
        return [f"    {line}" for stmt in body for line in self._statement(stmt)] or ["    pass"]

    def _statement(self, stmt: ir.Stmt) -> list[str]:
        match stmt:
            case ir.If():
                lines = [f"if {self._expression(stmt.condition)}:", *self._body(stmt.then)]
                if len(stmt.otherwise) == 1 and isinstance(stmt.otherwise[0], ir.If):
                    first, *rest = self._statement(stmt.otherwise[0])
                    return [*lines, f"el{first}", *rest]
                return [*lines, "else:", *self._body(stmt.otherwise)] if stmt.otherwise else lines
            case ir.Loop():
                head = f"while {self._expression(stmt.condition)} as {self._name(stmt.label)}:"
                return [
                    head,
                    *self._body(stmt.body),
                    *(["step:", *self._body(stmt.step)] if stmt.step else []),
                ]
            case ir.Block():
                return [f"block {self._name(stmt.label)}:", *self._body(stmt.body)]
            case ir.Assign():
                line = f"{self._name(stmt.var)} = {self._expression(stmt.value)}"
            case ir.Store():
                place = f"{self._name(stmt.array)}[{self._expression(stmt.index)}]"
                line = f"{place} = {self._expression(stmt.value)}"
            case ir.Fill():
                line = f"{self._name(stmt.array)}[:] = {self._expression(stmt.value)}"
            case ir.Restart():
                line = f"restart {self._name(stmt.watch)}"
            case ir.Do():
                line = f"{stmt.effect.name.lower()}({self._list(stmt.arguments)})"
            case ir.Wait():
                line = f"wait({self._expression(stmt.milliseconds)})"
            case ir.Idle():
                line = "idle"
            case ir.Call():
                results = f"{', '.join(map(self._name, stmt.results))} = " if stmt.results else ""
                line = f"{results}{self._name(stmt.function)}({self._list(stmt.arguments)})"
            case ir.Return():
                line = f"return {self._list(stmt.values)}".rstrip()
            case ir.Break() | ir.Continue():
                line = f"{type(stmt).__name__.lower()} {self._name(stmt.label)}"
            case ir.Start() | ir.Stop():
                line = f"{type(stmt).__name__.lower()} {self._name(stmt.task)}"
            case ir.Fail():
                line = f"fail {stmt.fault.name.lower()}"
        return [line]

    def _range(self, load: ir.Load | ir.Element) -> str:
        storage, values = load.var if isinstance(load, ir.Load) else load.sequence, load.bounds
        is_shown = self._shows_ranges and values != storage.type.bounds
        return f"{{{values.low}..{values.high}}}" if values and is_shown else ""

    def _sign(self, expr: ir.Arithmetic | ir.FloatBinary) -> str:
        sign = expr.op.value + "." * isinstance(expr, ir.FloatBinary)
        if self._shows_ranges and checks_of(expr):
            return f"{sign}?"
        is_wrapping = isinstance(expr, ir.Arithmetic) and expr.overflow is ir.Overflow.WRAPS
        return f"{sign}%" if is_wrapping and may_overflow(expr) else sign

    def _list(self, exprs: Iterable[ir.Expr]) -> str:
        return ", ".join([self._expression(expr) for expr in exprs])

    def _expression(self, expr: ir.Expr, is_operand: bool = False) -> str:
        match expr:
            case ir.Const() | ir.FloatConst():
                return str(expr.value)
            case ir.Load():
                return self._name(expr.var) + self._range(expr)
            case ir.Element():
                sequence = expr.sequence
                name = self._name(sequence) if isinstance(sequence, ir.Array) else str(sequence.values)
                check = "?" * bool(self._shows_ranges and checks_of(expr))
                return f"{name}[{self._expression(expr.index)}]{check}{self._range(expr)}"
            case ir.Read():
                return f"{expr.reading.name.lower()}({expr.argument})"
            case ir.Elapsed():
                after = f", after {expr.skipped}" if expr.skipped else ""
                return f"{'seconds' if expr.in_seconds else 'elapsed'}({self._name(expr.watch)}{after})"
            case ir.Unary(op=ir.UnaryOp.ABS):
                return f"{self._sign(expr)}({self._expression(expr.operand)})"
            case ir.FloatUnary():
                return f"{expr.op.value}.({self._expression(expr.operand)})"
            case ir.SignBit():
                return f"sign_bit({self._expression(expr.operand)})"
            case ir.ToFloat() | ir.ToInt():
                return f"{'int' if isinstance(expr, ir.ToInt) else 'float'}({self._expression(expr.operand)})"
            case ir.Scale():
                value = self._expression(expr.value, True)
                return f"exact({value} * {expr.factor} {self._sign(expr)} {expr.divisor})"
            case ir.Binary() | ir.FloatBinary() if expr.op.value in ("min", "max"):
                return f"{expr.op.value}({self._list((expr.left, expr.right))})"
            case ir.Unary():
                sign = "not " if expr.op is ir.UnaryOp.NOT else self._sign(expr)
                text = sign + self._expression(expr.operand, True)
            case ir.Binary() | ir.FloatBinary():
                text = self._infix(expr.left, self._sign(expr), expr.right)
            case ir.FloatCompare():
                text = self._infix(expr.left, f"{expr.relation.value}.", expr.right)
            case ir.Compare():
                text = self._infix(expr.left, expr.relation.value, expr.right)
            case ir.Logical():
                text = self._infix(expr.left, "and" if expr.is_and else "or", expr.right)
            case ir.Select():
                text = self._infix(
                    expr.then, f"if {self._expression(expr.condition, True)} else", expr.otherwise
                )
        return f"({text})" if is_operand else text

    def _infix(self, left: ir.Expr, sign: str, right: ir.Expr) -> str:
        return f"{self._expression(left, True)} {sign} {self._expression(right, True)}"
