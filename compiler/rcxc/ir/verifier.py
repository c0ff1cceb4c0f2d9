"""The verifier: it checks the rules of `nodes` that the types cannot, to catch a faulty pass at once."""

from math import isfinite

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import single
from rcxc.ir.bounds import bounds, contains, is_float
from rcxc.ir.control_flow import falls_through
from rcxc.ir.primitives import CONSTANT_ARGUMENTS
from rcxc.ir.walk import bodies, expressions, operands, parts_of, routines, written_by


class InvalidIRError(Exception):
    """A fault in the compiler, never in the user's program."""


def verify(program: ir.Program, only: ir.Routine | None = None) -> None:
    owners: dict[ir.Storage, ir.Routine] = {}
    for routine in [only] if only else routines(program):
        _Verifier(program, routine, owners).run()


def _wanted_types(stmt: ir.Stmt) -> list[ir.Type]:
    """For each of a statement's expressions, as far as the statement says."""
    match stmt:
        case ir.Assign(storage) | ir.Store(storage) | ir.Fill(storage):
            return [storage.type, ir.Type.INT32]
        case ir.Call(function):
            return [parameter.type for parameter in function.parameters]
    return [ir.Type.INT32] if isinstance(stmt, ir.If | ir.Loop | ir.Wait) else []


class _Verifier:
    def __init__(
        self, program: ir.Program, routine: ir.Routine, owners: dict[ir.Storage, ir.Routine]
    ) -> None:
        self._routine, self._owners, self._tasks = routine, owners, program.tasks
        self._span, self._capabilities = routine.span, program.capabilities
        self._callable, self._result_count = program.functions, 0
        if isinstance(routine, ir.Function):
            self._callable = program.functions[: program.functions.index(routine)]
            self._result_count = routine.result_count

    def run(self) -> None:
        routine = self._routine
        for parameter in routine.parameters if isinstance(routine, ir.Function) else ():
            self._require(not parameter.is_global, "a parameter is global")
            self._use(parameter)
        self._require(not (self._result_count and falls_through(routine.body)), "a path returns no result")
        self._body(routine.body, {})

    def _body(self, body: ir.Body, enclosing: dict[ir.Label, ir.Stmt]) -> None:
        for stmt in body:
            self._span = stmt.span
            self._statement(stmt, enclosing)
            if not (isinstance(stmt, ir.Wait) and isinstance(stmt.milliseconds, ir.Const)):
                for expr in parts_of(stmt):
                    self._expression(expr)
            around = enclosing
            if isinstance(stmt, ir.Loop | ir.Block):
                self._require(stmt.label not in enclosing, "a label is nested in itself")
                around = enclosing | {stmt.label: stmt}
            for inner in bodies(stmt):
                self._body(inner, around)

    def _statement(self, stmt: ir.Stmt, enclosing: dict[ir.Label, ir.Stmt]) -> None:
        for storage in written_by(stmt):
            self._use(storage)
        for expr, wanted in zip(expressions(stmt), _wanted_types(stmt), strict=False):
            self._require(is_float(expr) == (wanted is ir.Type.FLOAT), "a float meets an integer")
        match stmt:
            case ir.Do(effect, arguments):
                leading = arguments[: CONSTANT_ARGUMENTS.get(effect, 0)]
                self._require(all(isinstance(each, ir.Const) for each in leading), "a constant is needed")
            case ir.Call(function, arguments, results):
                self._require(function in self._callable, "the callee is not listed before its caller")
                self._require(len(arguments) == len(function.parameters), "wrong number of arguments")
                self._require(len(results) == function.result_count, "wrong number of results")
            case ir.Return(values):
                self._require(len(values) == self._result_count, "wrong number of returned values")
            case ir.Loop(step=step):
                self._require(all(isinstance(each, ir.Assign) for each in step), "a step may only assign")
            case ir.Break(label):
                self._require(label in enclosing, "break is outside its loop or block")
            case ir.Continue(label):
                self._require(isinstance(enclosing.get(label), ir.Loop), "continue is outside its loop")
            case ir.Start(task) | ir.Stop(task):
                self._require(task in self._tasks, "the task is not in the program")

    def _expression(self, expr: ir.Expr) -> None:
        int_type, kinds = self._capabilities.int_type, [is_float(operand) for operand in operands(expr)]
        if isinstance(expr, ir.Select):
            self._require(not kinds[0] and kinds[1] == kinds[2], "a float meets an integer")
        else:
            takes_floats = isinstance(
                expr, ir.FloatUnary | ir.FloatBinary | ir.FloatCompare | ir.SignBit | ir.ToInt
            )
            self._require(all(kind == takes_floats for kind in kinds), "a float meets an integer")
        self._require(self._capabilities.has_floats or not is_float(expr), "the target has no floats")
        match expr:
            case ir.Const(value):
                self._require(int_type.holds(value), "a constant does not fit")
            case ir.FloatConst(real):
                self._require(isfinite(real) and single(real) == real, "a constant is not a finite single")
            case ir.Unary() | ir.Binary() | ir.Scale() | ir.ToInt():
                self._require(expr.type is int_type, "an operation has not the type of the target's int")
            case ir.Load(storage) | ir.Element(ir.Array() as storage) | ir.Elapsed(storage):
                self._use(storage)
        if isinstance(expr, ir.Load | ir.Element):
            values = bounds(expr)
            self._require(values.low <= values.high and contains(int_type.bounds, values), "a bad range")

    def _use(self, storage: ir.Storage) -> None:
        is_own = storage.is_global or self._owners.setdefault(storage, self._routine) is self._routine
        if not isinstance(storage, ir.Watch) and storage.type is not ir.Type.FLOAT:
            self._require(storage.type is self._capabilities.int_type, "storage has not the type of int")
        self._require(is_own, "a local belongs to another routine")

    def _require(self, holds: bool, problem: str) -> None:
        if not holds:
            raise InvalidIRError(f"{self._span}: in {self._routine.name}: {problem}")
