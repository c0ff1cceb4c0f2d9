"""Rewriting and cloning IR trees. A rewrite that changes nothing returns the same object."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import is_
from typing import TypeVar

from rcxc.ir import nodes as ir
from rcxc.ir.walk import routines

ExprChange = Callable[[ir.Expr], ir.Expr]
_Node = TypeVar("_Node")
_Storage = TypeVar("_Storage", ir.Var, ir.Array, ir.Watch)


def same_or_new(old: tuple[_Node, ...], new: Sequence[_Node]) -> tuple[_Node, ...]:
    return old if len(old) == len(new) and all(map(is_, old, new)) else tuple(new)


def map_operands(expr: ir.Expr, change: ExprChange) -> ir.Expr:
    """Change the expressions directly inside this one, in the order of evaluation."""
    match expr:
        case ir.Const() | ir.Load():
            return expr
        case ir.Binary() | ir.Compare() | ir.Logical():
            left, right = change(expr.left), change(expr.right)
            if left is expr.left and right is expr.right:
                return expr
            if isinstance(expr, ir.Binary):
                return ir.Binary(expr.op, left, right, expr.span, expr.type, expr.overflow)
            if isinstance(expr, ir.Compare):
                return ir.Compare(expr.relation, left, right)
            return ir.Logical(expr.is_and, left, right)
        case ir.Element():
            index = change(expr.index)
            return expr if index is expr.index else ir.Element(expr.sequence, index, expr.span, expr.bounds)
        case ir.Select():
            condition, then, otherwise = change(expr.condition), change(expr.then), change(expr.otherwise)
            if condition is expr.condition and then is expr.then and otherwise is expr.otherwise:
                return expr
            return ir.Select(condition, then, otherwise)
        case ir.Unary() | ir.FloatUnary() | ir.SignBit() | ir.ToFloat() | ir.ToInt():
            operand = change(expr.operand)
            return expr if operand is expr.operand else replace(expr, operand=operand)
        case ir.Scale():
            value = change(expr.value)
            return expr if value is expr.value else replace(expr, value=value)
        case ir.FloatBinary() | ir.FloatCompare():
            left, right = change(expr.left), change(expr.right)
            return (
                expr if left is expr.left and right is expr.right else replace(expr, left=left, right=right)
            )
    return expr


def map_tree(expr: ir.Expr, change: ExprChange) -> ir.Expr:
    """Change every node of an expression, operands first."""

    def visit(node: ir.Expr) -> ir.Expr:
        return change(map_operands(node, visit))

    return visit(expr)


def map_expressions(stmt: ir.Stmt, change: ExprChange) -> ir.Stmt:
    """Change the expressions that a statement evaluates itself, in order; not those of inner ones."""
    match stmt:
        case ir.Assign():
            value = change(stmt.value)
            return stmt if value is stmt.value else ir.Assign(stmt.var, value, stmt.span)
        case ir.If() | ir.Loop():
            condition = change(stmt.condition)
            return stmt if condition is stmt.condition else replace(stmt, condition=condition)
        case ir.Do() | ir.Call():
            arguments = same_or_new(stmt.arguments, [change(argument) for argument in stmt.arguments])
            return stmt if arguments is stmt.arguments else replace(stmt, arguments=arguments)
        case ir.Wait():
            value = change(stmt.milliseconds)
            return stmt if value is stmt.milliseconds else ir.Wait(value, stmt.span)
        case ir.Return():
            values = same_or_new(stmt.values, [change(value) for value in stmt.values])
            return stmt if values is stmt.values else ir.Return(values, stmt.span)
        case ir.Store():
            value, index = change(stmt.value), change(stmt.index)
            return (
                stmt
                if value is stmt.value and index is stmt.index
                else replace(stmt, index=index, value=value)
            )
        case ir.Fill():
            value = change(stmt.value)
            return stmt if value is stmt.value else ir.Fill(stmt.array, value, stmt.span)
    return stmt


def with_branches(stmt: ir.If, condition: ir.Expr, then: ir.Body, otherwise: ir.Body) -> ir.If:
    if condition is stmt.condition and then is stmt.then and otherwise is stmt.otherwise:
        return stmt
    return ir.If(condition, then, otherwise, stmt.span)


def with_loop_parts(stmt: ir.Loop, condition: ir.Expr, body: ir.Body, step: ir.Body) -> ir.Loop:
    if condition is stmt.condition and body is stmt.body and step is stmt.step:
        return stmt
    return ir.Loop(stmt.label, condition, body, step, stmt.span)


def map_bodies(stmt: ir.Stmt, change: Callable[[ir.Body], ir.Body]) -> ir.Stmt:
    """Change the bodies directly inside a statement."""
    match stmt:
        case ir.If():
            return with_branches(stmt, stmt.condition, change(stmt.then), change(stmt.otherwise))
        case ir.Loop():
            return with_loop_parts(stmt, stmt.condition, change(stmt.body), change(stmt.step))
        case ir.Block():
            body = change(stmt.body)
            return stmt if body is stmt.body else ir.Block(stmt.label, body, stmt.span)
    return stmt


def map_statements(body: ir.Body, change: Callable[[ir.Stmt], ir.Stmt | ir.Body]) -> ir.Body:
    """Replace every statement at any depth, inner ones first, by one statement or by a tuple of them."""

    def visit(statements: ir.Body) -> ir.Body:
        result: list[ir.Stmt] = []
        for stmt in statements:
            changed = change(map_bodies(stmt, visit))
            if isinstance(changed, tuple):
                result.extend(changed)
            else:
                result.append(changed)
        return same_or_new(statements, result)

    return visit(body)


def map_all_expressions(body: ir.Body, change: ExprChange) -> ir.Body:
    """Change every node of every expression in a body, operands first."""

    def visit(node: ir.Expr) -> ir.Expr:
        return change(map_operands(node, visit))

    return map_statements(body, lambda stmt: map_expressions(stmt, visit))


def forget_bounds(expr: ir.Expr) -> ir.Expr:
    """Drop a node's recorded range, which may not hold once its code has moved."""
    return replace(expr, bounds=None) if isinstance(expr, ir.Load | ir.Element) else expr


def rename(body: ir.Body, var_for: Callable[[ir.Var], ir.Var]) -> ir.Body:
    """Replace variables wherever they are read or written."""

    def in_expression(expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Load):
            var = var_for(expr.var)
            return expr if var is expr.var else ir.Load(var, expr.bounds)
        return map_operands(expr, in_expression)

    def in_statement(stmt: ir.Stmt) -> ir.Stmt:
        stmt = map_expressions(stmt, in_expression)
        if isinstance(stmt, ir.Assign) and (var := var_for(stmt.var)) is not stmt.var:
            return ir.Assign(var, stmt.value, stmt.span)
        if isinstance(stmt, ir.Call) and (results := tuple(map(var_for, stmt.results))) != stmt.results:
            return replace(stmt, results=results)
        return stmt

    return map_statements(body, in_statement)


class Cloner:
    """Copies bodies. Each loop and block gets a fresh label, and each local a fresh one of the same name."""

    def __init__(self, fresh_locals: bool = True) -> None:
        self._fresh_locals = fresh_locals
        self._storage: dict[object, object] = {}
        self._labels: dict[ir.Label, ir.Label] = {}

    def storage(self, old: _Storage) -> _Storage:
        """The variable, array or watch that the copies use in place of `old`."""
        if old.is_global or not self._fresh_locals:
            return old
        new = self._storage.get(old)
        if not isinstance(new, type(old)):
            new = self._storage[old] = replace(old)
        return new

    def body(self, body: ir.Body) -> ir.Body:
        return tuple([self._statement(stmt) for stmt in body])

    def _statement(self, stmt: ir.Stmt) -> ir.Stmt:
        stmt = map_expressions(stmt, self._expression)
        match stmt:
            case ir.Assign():
                return ir.Assign(self.storage(stmt.var), stmt.value, stmt.span)
            case ir.Loop() | ir.Block():
                label = self._labels[stmt.label] = ir.Label(stmt.label.name)
                stmt = replace(stmt, label=label)
            case ir.Break() | ir.Continue():
                return replace(stmt, label=self._labels.get(stmt.label, stmt.label))
            case ir.Store() | ir.Fill():
                return replace(stmt, array=self.storage(stmt.array))
            case ir.Restart():
                return replace(stmt, watch=self.storage(stmt.watch))
            case ir.Call():
                return replace(stmt, results=tuple([self.storage(var) for var in stmt.results]))
        return map_bodies(stmt, self.body)

    def _expression(self, expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Load():
                return ir.Load(self.storage(expr.var), expr.bounds)
            case ir.Element(sequence=ir.Array() as array):
                return replace(expr, sequence=self.storage(array), index=self._expression(expr.index))
            case ir.Elapsed():
                return replace(expr, watch=self.storage(expr.watch))
        return map_operands(expr, self._expression)


def copy_program(program: ir.Program) -> ir.Program:
    """A copy that passes can change freely. It shares the storage and the nodes, which no pass changes."""
    functions = {function: replace(function) for function in program.functions}
    tasks = {task: replace(task) for task in program.tasks}

    def retarget(stmt: ir.Stmt) -> ir.Stmt:
        if isinstance(stmt, ir.Call):
            return replace(stmt, function=functions[stmt.function])
        return replace(stmt, task=tasks[stmt.task]) if isinstance(stmt, ir.Start | ir.Stop) else stmt

    copy = replace(program, tasks=list(tasks.values()), functions=list(functions.values()))
    for routine in routines(copy):
        routine.body = map_statements(routine.body, retarget)
    return copy


def expand_call(call: ir.Call) -> ir.Body:
    """Statements that do what the call does, with a fresh copy of the function's body in a `Block`."""
    function, cloner = call.function, Cloner()
    label = ir.Label(function.name)
    # Several results go through temporaries, since a returned value may read a global that is also a result.
    is_direct = len(call.results) == 1
    results = call.results if is_direct else tuple(replace(var, is_global=False) for var in call.results)

    def leave(stmt: ir.Stmt) -> ir.Stmt | ir.Body:
        if not isinstance(stmt, ir.Return):
            return stmt
        pairs = zip(results, stmt.values, strict=True)
        return *(ir.Assign(var, value, stmt.span) for var, value in pairs), ir.Break(label, stmt.span)

    arguments = zip(function.parameters, call.arguments, strict=True)
    copies = () if is_direct else zip(call.results, results, strict=True)
    return (
        *(ir.Assign(cloner.storage(parameter), value, call.span) for parameter, value in arguments),
        ir.Block(label, map_statements(cloner.body(function.body), leave), call.span),
        *(ir.Assign(var, ir.Load(result), call.span) for var, result in copies),
    )


def expand_calls(body: ir.Body, is_chosen: Callable[[ir.Call], bool]) -> ir.Body:
    """Inline the chosen calls, one level deep. For more, expand callees before their callers."""
    return map_statements(
        body, lambda stmt: expand_call(stmt) if isinstance(stmt, ir.Call) and is_chosen(stmt) else stmt
    )
