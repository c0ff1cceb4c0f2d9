"""Python's arithmetic in Java. Its ints have 32 bits, so nothing overflows on the way to a result."""

from rcxc.backends.lejos.source import library
from rcxc.backends.lejos.source.scope import MethodScope
from rcxc.backends.lejos.source.storage import PAGE_BITS, PAGE_LENGTH, Sequence
from rcxc.backends.lejos.source.text import Java, Level, Site, call, choice, infix, number
from rcxc.diagnostics import Span
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import OPPOSITE
from rcxc.ir.bounds import bounds, is_valid_index, length
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Relation, UnaryOp

LONGEST_SHIFT = 31  # Java takes a count modulo 32.


def fold(expr: ir.Expr) -> ir.Expr:
    """Fold one node. javac refuses code behind a constant condition, so we must find every constant."""
    value: int | ir.Fault | None = None
    match expr:
        case ir.Binary(_, ir.Const(left), ir.Const(right)):
            value = arithmetic.evaluate(expr, left, right)
        case ir.Unary(_, ir.Const(operand)):
            value = arithmetic.evaluate(expr, operand)
        case ir.Compare(relation, ir.Const(left), ir.Const(right)):
            value = int(arithmetic.RELATIONS[relation](left, right))
        case ir.Logical(is_and, ir.Const(left), other):
            is_decided = bool(left) != is_and
            return (
                ir.Const(int(not is_and))
                if is_decided
                else fold(ir.Compare(Relation.NOT_EQUAL, other, ir.Const(0)))
            )
        case ir.Scale(op, scaled, factor, divisor, span):
            product = fold(ir.Binary(BinaryOp.MULTIPLY, scaled, ir.Const(factor), span, ir.Type.INT32))
            return fold(ir.Binary(op, product, ir.Const(divisor), span, expr.type, expr.overflow))
        case ir.Select(ir.Const(condition), then, otherwise):
            return then if condition else otherwise
    return ir.Const(value) if isinstance(value, int) else expr


class ExpressionWriter:
    """Operands are written in the order of evaluation, so that `sites` matches the bytecode."""

    def __init__(self, scope: MethodScope) -> None:
        self._scope = scope
        self._sites: list[Site | None] = []
        self._temporary_count = 0

    def take_sites(self) -> tuple[Site | None, ...]:
        """Ends a line."""
        sites, self._sites, self._temporary_count = tuple(self._sites), [], 0
        return sites

    def value(self, expr: ir.Expr) -> Java:
        match expr:
            case ir.Const():
                return number(expr.value)
            case ir.Load():
                return Java(self._scope.variable(expr.var))
            case ir.Binary():
                return self._binary(expr)
            case ir.Compare() | ir.Logical() | ir.Unary(op=UnaryOp.NOT):
                return choice(self.condition(expr), number(1), number(0))
            case ir.Unary():
                return self._unary(expr)
            case ir.Select():
                return choice(
                    self.condition(expr.condition), self.value(expr.then), self.value(expr.otherwise)
                )
            case ir.Element():
                return self.element(expr.sequence, expr.index, expr.span)
            case ir.Read():
                return library.reading(expr)
            case ir.Elapsed():
                method = "secondsSince" if expr.in_seconds else "millisecondsSince"
                return call(f"Clock.{method}", self._scope.variable(expr.watch))
        raise AssertionError(f"{type(expr).__name__} is beyond the capabilities of this target")

    def condition(self, expr: ir.Expr, wanted: bool = True) -> Java:
        """A boolean that holds when the expression's truth is `wanted`."""
        match expr:
            case ir.Unary(op=UnaryOp.NOT):
                return self.condition(expr.operand, not wanted)
            case ir.Logical():
                left, right = self.condition(expr.left, wanted), self.condition(expr.right, wanted)
                return infix(left, "&&" if expr.is_and == wanted else "||", right)
            case ir.Compare():
                relation = expr.relation if wanted else OPPOSITE[expr.relation]
                return infix(self.value(expr.left), relation.value, self.value(expr.right))
            case ir.Select():
                test = self.condition(expr.condition)
                return choice(test, self.condition(expr.then, wanted), self.condition(expr.otherwise, wanted))
            case ir.Const():
                return Java("true" if bool(expr.value) == wanted else "false")
        return infix(self.value(expr), "!=" if wanted else "==", number(0))

    def assignment(self, name: str, var: ir.Var, expr: ir.Expr) -> str:
        match expr:
            case ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT, ir.Load(source), operand) if source is var:
                text = f"{name} {expr.op.value}= {self.value(operand)}"
                self._sites.append(self._guard(expr))
                return text
        return f"{name} = {self.value(expr)}"

    def operation(self, left: Java, operator: str, right: Java, site: Site | None = None) -> Java:
        if operator not in "&|^":
            self._sites.append(site)
        return infix(left, operator, right)

    def twice(self, expr: ir.Expr) -> tuple[Java, Java]:
        """A first use that evaluates the expression, and a second that does not do so again."""
        java = self.value(expr)
        return (java, java) if isinstance(expr, ir.Const | ir.Load) else self._through_temporary(java)

    def element(self, source: ir.Array | ir.LookupTable, index: ir.Expr, span: Span) -> Java:
        layout, first, again, site = self._locate(source, index, span)
        result = self._subscript(layout.planes[0], layout, first, again, site)
        for plane in layout.planes[1:]:
            high = self.operation(result, "*", number(256))
            result = self.operation(high, "+", self._subscript(plane, layout, again, again, site))
        if layout.bias:
            result = self.operation(result, "+" if layout.bias > 0 else "-", number(abs(layout.bias)))
        return result

    def store(self, stmt: ir.Store) -> str:
        layout, first, again, site = self._locate(stmt.array, stmt.index, stmt.span)
        target = self._subscript(layout.planes[0], layout, first, again, site)
        access = self._sites.pop()
        value = self.value(stmt.value)
        self._sites.append(access)
        cast = "" if isinstance(stmt.value, ir.Const) else "(short) "
        return f"{target} = {cast}{value.within(Level.UNARY)}"

    def index_report(self, length: ir.Expr, index: ir.Expr, span: Span) -> str:
        """A shift whose only purpose is to give the simulator a place to check the index."""
        given = self._operand(index, isinstance(index, ir.Const))
        shift = self.operation(given, ">>", number(PAGE_BITS), Site(span, indices=range(bounds(length).low)))
        return f"{self._scope.temporary(0)} = {shift};"

    def _locate(
        self, source: ir.Array | ir.LookupTable, index: ir.Expr, span: Span
    ) -> tuple[Sequence, Java, Java, Site | None]:
        """The layout, the index for a first and for any further use, and the guard."""
        outer = self._scope.outer
        layout = (
            self._scope.array(source) if isinstance(source, ir.Array) else outer.fields.table(source, span)
        )
        site = None if is_valid_index(source, index) else Site(span, indices=range(length(source)))
        outer.can_throw |= site is not None
        if isinstance(index, ir.Const):
            java = number(index.value + length(source) * (index.value < 0))
        elif bounds(index).low < 0:
            java = call("Py.index", self.value(index), length(source))
        else:
            java = self.value(index)
        is_repeated = layout.is_paged or len(layout.planes) > 1
        is_simple = (java.constant is not None and site is None) or java.text.isidentifier()
        first, again = self._through_temporary(java) if is_repeated and not is_simple else (java, java)
        return layout, first, again, site

    def _subscript(self, name: str, layout: Sequence, first: Java, again: Java, site: Site | None) -> Java:
        if not layout.is_paged:
            subscripts = [first]
        elif first.constant is not None:
            subscripts = [number(part) for part in divmod(first.constant, PAGE_LENGTH)]
        else:
            page = self.operation(first, ">>", number(PAGE_BITS), site)
            site = site and Site(site.span)
            subscripts = [page, infix(again, "&", number(PAGE_LENGTH - 1))]
        self._sites += [site] * len(subscripts)
        return Java(name + "".join(f"[{subscript}]" for subscript in subscripts))

    def _through_temporary(self, java: Java) -> tuple[Java, Java]:
        name = self._scope.temporary(self._temporary_count)
        self._temporary_count += 1
        return Java(f"({name} = {java})"), Java(name)

    def _operand(self, expr: ir.Expr, is_constant_fault: bool) -> Java:
        """A fault among constants must stay in the code, where the simulator can see it."""
        return self._through_temporary(self.value(expr))[0] if is_constant_fault else self.value(expr)

    def _guard(self, expr: ir.Binary | ir.Unary) -> Site | None:
        checks = checks_of(expr)
        if ir.Fault.OVERFLOW in checks or ir.Fault.NEGATIVE_SHIFT in checks:
            return Site(expr.span, no_overflow=True)
        return Site(expr.span) if checks else None

    def _unary(self, expr: ir.Unary) -> Java:
        if expr.op is UnaryOp.ABS:
            return call("Py.abs", self.value(expr.operand))
        operand = self._operand(expr.operand, isinstance(expr.operand, ir.Const))
        if expr.op is UnaryOp.NEGATE:
            self._sites.append(self._guard(expr))
        return Java(expr.op.value + operand.within(Level.ATOM), Level.UNARY)

    def _binary(self, expr: ir.Binary) -> Java:
        left = self._operand(expr.left, isinstance(expr.left, ir.Const) and isinstance(expr.right, ir.Const))
        if expr.op in (BinaryOp.MIN, BinaryOp.MAX):
            return call(f"Py.{expr.op.value}", left, self.value(expr.right))
        if expr.op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO):
            return self._division(expr, left)
        right = self.value(expr.right)
        if expr.op is BinaryOp.SHIFT_RIGHT and bounds(expr.right).high > LONGEST_SHIFT:
            right = call("Py.min", right, LONGEST_SHIFT)
        return self.operation(left, expr.op.value, right, self._guard(expr))

    def _division(self, expr: ir.Binary, left: Java) -> Java:
        is_modulo = expr.op is BinaryOp.MODULO
        if isinstance(expr.right, ir.Const) and (power := expr.right.value) > 0 and power.bit_count() == 1:
            operator, operand = ("&", power - 1) if is_modulo else (">>", power.bit_length() - 1)
            return self.operation(left, operator, number(operand))
        site = self._guard(expr)
        self._scope.outer.can_throw |= ir.Fault.ZERO_DIVISOR in checks_of(expr)
        dividend, divisor = bounds(expr.left), bounds(expr.right)
        if min(dividend.low, divisor.low) >= 0 or max(dividend.high, divisor.high) <= 0:
            return self.operation(left, "%" if is_modulo else "/", self.value(expr.right), site)
        first, again = self.twice(expr.right)
        if is_modulo:
            return call("Py.modulo", self.operation(left, "%", first, site), again)
        return self.operation(call("Py.floored", left, first), "/", again, site)
