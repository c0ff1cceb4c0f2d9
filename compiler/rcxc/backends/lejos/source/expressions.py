"""Python's arithmetic in Java, as leJOS runs it.

Its virtual machine cuts a divisor to 16 bits, and orders two ints by the sign of their wrapped difference.
Where the ranges allow either to matter, a helper from `Py` takes over.
"""

from rcxc.artifact import NOTED
from rcxc.backends.lejos.source import library
from rcxc.backends.lejos.source.scope import MethodScope
from rcxc.backends.lejos.source.storage import PAGE_BITS, PAGE_LENGTH, Sequence, element_type
from rcxc.backends.lejos.source.text import Java, Level, Site, call, cast, choice, infix, number, real
from rcxc.diagnostics import Span
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import MIRRORED, OPPOSITE
from rcxc.ir.bounds import binary_bounds, bounds, contains, is_valid_index, length, type_of
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Fault, Relation, Type, UnaryOp
from rcxc.optimise.simplify.floats import fold_float

LONGEST_SHIFT = 31  # Java takes a count modulo 32.
_CHECKED = {
    BinaryOp.ADD: "add",
    BinaryOp.SUBTRACT: "subtract",
    BinaryOp.MULTIPLY: "multiply",
    BinaryOp.SHIFT_LEFT: "shiftLeft",
}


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
        case ir.Select(ir.Const(condition), then, otherwise):
            return then if condition else otherwise
    return ir.Const(value) if isinstance(value, int) else fold_float(expr)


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
            case ir.Compare() | ir.FloatCompare() | ir.Logical() | ir.Unary(op=UnaryOp.NOT):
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
        return self._real(expr)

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
                return self._comparison(relation, expr.left, expr.right)
            case ir.FloatCompare():  # There is no NaN, so each relation has an opposite.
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
            case ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT, ir.Load(source), operand) if (
                source is var and not self._tests(expr)
            ):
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
        is_narrowed = element_type(stmt.array.type) == "short" and not (
            isinstance(stmt.value, ir.Const) and Type.INT16.holds(stmt.value.value)
        )
        return f"{target} = {cast('short', value) if is_narrowed else value}"

    def note(self, expr: ir.Expr, span: Span) -> Java:
        value = self.value(expr)
        self._sites.append(Site(span, limit=NOTED))
        return call("Check.note", value, 0)

    def _locate(
        self, source: ir.Array | ir.LookupTable, index: ir.Expr, span: Span
    ) -> tuple[Sequence, Java, Java, Site | None]:
        """The layout, the index for a first and for any further use, and the guard."""
        outer = self._scope.outer
        layout = (
            self._scope.array(source) if isinstance(source, ir.Array) else outer.fields.table(source, span)
        )
        site = None if is_valid_index(source, index) else Site(span, indices=range(length(source)))
        outer.can_throw |= site is not None and not outer.is_checked
        if site and outer.is_checked:
            detail = f"the index is {ir.BLANK}, and the length is {ir.BLANK}"
            java, site = (
                self._check(
                    "index", Fault.BAD_INDEX, span, self.value(index), number(length(source)), detail=detail
                ),
                None,
            )
        elif isinstance(index, ir.Const):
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

    def _through_temporary(self, java: Java, kind: Type = Type.INT32) -> tuple[Java, Java]:
        name = self._scope.temporary(self._temporary_count, kind)
        self._temporary_count += 1
        return Java(f"({name} = {java})"), Java(name)

    def _operand(self, expr: ir.Expr, is_constant_fault: bool) -> Java:
        """A fault among constants must stay in the code, where the simulator can see it."""
        java = self.value(expr)
        return self._through_temporary(java, type_of(expr))[0] if is_constant_fault else java

    def _tests(self, expr: ir.Expr) -> tuple[Fault, ...]:
        """The checks that the image makes."""
        return checks_of(expr) if self._scope.outer.is_checked else ()

    def _guard(self, expr: ir.Arithmetic | ir.FloatBinary | ir.ToInt) -> Site | None:
        """Under `--unchecked`, what the simulator checks in the image's place."""
        checks = set() if self._scope.outer.is_checked else set(checks_of(expr))
        return Site(expr.span, no_overflow=bool(checks - {Fault.ZERO_DIVISOR})) if checks else None

    def _check(self, method: str, fault: Fault, span: Span, *operands: Java, detail: str = "") -> Java:
        self._sites.append(Site(span, pending=fault, detail=detail))
        return call(f"Check.{method}", *operands, span.line)

    def _comparison(self, relation: Relation, left: ir.Expr, right: ir.Expr) -> Java:
        if relation in (Relation.EQUAL, Relation.NOT_EQUAL) or _can_subtract(left, right):
            return infix(self.value(left), relation.value, self.value(right))
        if isinstance(left, ir.Const):
            left, relation, right = right, MIRRORED[relation], left
        if not isinstance(right, ir.Const):
            return infix(call("Py.order", self.value(left), self.value(right)), relation.value, number(0))
        # On the far side of 0 the sign decides, and on the near side the difference cannot wrap.
        first, again = self.twice(left)
        decides_yes = (right.value > 0) == (relation in (Relation.LESS, Relation.LESS_EQUAL))
        sign = infix(first, "<" if (right.value > 0) == decides_yes else ">=", number(0))
        return infix(sign, "||" if decides_yes else "&&", infix(again, relation.value, number(right.value)))

    def _unary(self, expr: ir.Unary) -> Java:
        operand = self._operand(expr.operand, isinstance(expr.operand, ir.Const))
        if self._tests(expr):
            detail = f"{expr.op.value}({ir.BLANK})"
            operand = self._check("negatable", Fault.OVERFLOW, expr.span, operand, detail=detail)
        guard = self._guard(expr)
        if expr.op is UnaryOp.ABS and not guard:
            return call("Py.abs", operand)
        if expr.op is not UnaryOp.INVERT:
            self._sites.append(guard)
        if expr.op is UnaryOp.ABS:
            first, again = self._through_temporary(operand)
            return choice(infix(first, "<", number(0)), Java(f"-{again}", Level.UNARY), again)
        return Java(expr.op.value + operand.within(Level.ATOM), Level.UNARY)

    def _binary(self, expr: ir.Binary) -> Java:
        op, tests, span = expr.op, self._tests(expr), expr.span
        left = self._operand(expr.left, isinstance(expr.left, ir.Const) and isinstance(expr.right, ir.Const))
        if op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO):
            return self._division(expr, left)
        right = self.value(expr.right)
        if op in (BinaryOp.MIN, BinaryOp.MAX):
            method = op.value if _can_subtract(expr.left, expr.right) else f"wide{op.value.title()}"
            return call(f"Py.{method}", left, right)
        if Fault.NEGATIVE_SHIFT in tests:
            right = self._check("count", Fault.NEGATIVE_SHIFT, span, right, detail=f"the count is {ir.BLANK}")
        if Fault.OVERFLOW in tests:
            detail = f"{ir.BLANK} {op.value} {ir.BLANK}"
            return self._check(_CHECKED[op], Fault.OVERFLOW, span, left, right, detail=detail)
        if op in (BinaryOp.SHIFT_LEFT, BinaryOp.SHIFT_RIGHT) and bounds(expr.right).high > LONGEST_SHIFT:
            if op is BinaryOp.SHIFT_RIGHT:
                right = call("Py.wideMin", right, LONGEST_SHIFT)
            elif expr.overflow is ir.Overflow.WRAPS:
                first, again = self._through_temporary(right)
                shifted = self.operation(left, "<<", first, self._guard(expr))
                return infix(
                    shifted, "&", choice(infix(again, ">", number(LONGEST_SHIFT)), number(0), number(-1))
                )
        return self.operation(left, op.value, right, self._guard(expr))

    def _division(self, expr: ir.Binary, left: Java) -> Java:
        is_modulo, span = expr.op is BinaryOp.MODULO, expr.span
        if isinstance(expr.right, ir.Const) and (power := expr.right.value) > 0 and power.bit_count() == 1:
            operator, operand = ("&", power - 1) if is_modulo else (">>", power.bit_length() - 1)
            return self.operation(left, operator, number(operand))
        dividend, divisor, checks = bounds(expr.left), bounds(expr.right), checks_of(expr)
        is_narrow = contains(Type.INT16.bounds, divisor) and Fault.OVERFLOW not in checks
        is_alike = min(dividend.low, divisor.low) >= 0 or max(dividend.high, divisor.high) <= 0
        is_inline = is_narrow and (is_alike or is_modulo or _can_subtract(expr.left, expr.right, margin=1))
        right = self.value(expr.right)
        # Inside a helper the simulator would not know the line, so there even `--unchecked` tests.
        if Fault.ZERO_DIVISOR in (self._tests(expr) if is_inline else checks):
            right = self._check("divisor", Fault.ZERO_DIVISOR, span, right)
        if Fault.OVERFLOW in checks:
            return self._check(
                "divide", Fault.OVERFLOW, span, left, right, detail=f"{ir.BLANK} // {ir.BLANK}"
            )
        if not is_inline:
            return call(
                "Py.wideModulo" if is_modulo else "Py.divide" if is_narrow else "Py.wideDivide", left, right
            )
        site = self._guard(expr)
        self._scope.outer.can_throw |= site is not None
        if is_alike:
            return self.operation(left, "%" if is_modulo else "/", right, site)
        first, again = (
            (right, right) if right.constant or right.text.isidentifier() else self._through_temporary(right)
        )
        if is_modulo:
            return call("Py.modulo", self.operation(left, "%", first, site), again)
        return self.operation(call("Py.floored", left, first), "/", again, site)

    def _real(self, expr: ir.Expr) -> Java:
        match expr:
            case ir.FloatConst():
                return real(expr.value)
            case ir.FloatUnary(ir.FloatUnaryOp.ABS, operand):
                return call("Py.abs", self.value(operand))
            case ir.FloatUnary(_, operand):
                return Java(f"-{self.value(operand).within(Level.ATOM)}", Level.UNARY)
            case ir.SignBit(operand):
                return call("Py.signBit", self.value(operand))
            case ir.ToFloat(operand):
                return cast("float", self.value(operand))
            case ir.ToInt(operand) if self._tests(expr):
                return self._check("toInt", Fault.OVERFLOW, expr.span, self.value(operand))
            case ir.ToInt(operand):
                java = self._operand(operand, isinstance(operand, ir.FloatConst))
                self._sites.append(self._guard(expr))
                return cast("int", java)
            case ir.FloatBinary(ir.FloatOp.MIN | ir.FloatOp.MAX as op, left, right):
                return call(f"Py.{op.value}", self.value(left), self.value(right))
        assert isinstance(expr, ir.FloatBinary)
        tests, is_constant = (
            self._tests(expr),
            isinstance(expr.left, ir.FloatConst) and isinstance(expr.right, ir.FloatConst),
        )
        first, second = self._operand(expr.left, is_constant), self.value(expr.right)
        if Fault.ZERO_DIVISOR in tests:
            second = self._check("divisor", Fault.ZERO_DIVISOR, expr.span, second)
        result = self.operation(first, expr.op.value, second, self._guard(expr))
        return (
            self._check("finite", Fault.FLOAT_OVERFLOW, expr.span, result)
            if Fault.FLOAT_OVERFLOW in tests
            else result
        )


def _can_subtract(left: ir.Expr, right: ir.Expr, margin: int = 0) -> bool:
    low, high = binary_bounds(BinaryOp.SUBTRACT, bounds(left), bounds(right))
    return Type.INT32.holds(low - margin) and Type.INT32.holds(high + margin)
