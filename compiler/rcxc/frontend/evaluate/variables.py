"""Reading and writing variables and fields."""

from dataclasses import replace

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice, limits
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.evaluate import sequences, tagged_unions
from rcxc.frontend.evaluate.numbers import not_a_number, numeric, stabilise, unrepresentable_in
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell, Problem, Scope, Unusable
from rcxc.frontend.state.errors import AlreadyReportedError, not_static
from rcxc.frontend.state.shapes import SMALL_TUPLE, Keep, as_number, fill, is_plain_data, split
from rcxc.frontend.state.values import (
    Builtin,
    Choice,
    Constant,
    Hole,
    Instance,
    Items,
    NumberList,
    Value,
    describe,
    is_static,
)
from rcxc.ir import nodes as ir


def cell_in(cx: Context, scope: Scope, name: str) -> Cell:
    if name not in scope.cells:
        facts = scope.facts
        is_module = (
            scope.parent is None and scope.file.origin is not Origin.CORE and scope.file.name != "__main__"
        )
        from_outside = (
            cx.inputs.changed_class_attributes
            if scope.defines
            else cx.inputs.changed_attributes
            if is_module
            else ()
        )
        is_final = scope.parent is None and name in scope.file.facts.finals
        is_volatile = name in facts.changed_from_inside or name in from_outside
        is_once = is_final or (facts.bindings[name] <= 1 and not is_volatile)
        shown = f"{scope.defines.name}.{name}" if scope.defines else name
        scope.cells[name] = Cell(shown, scope.home, is_once, is_volatile and not is_final, is_final)
    return scope.cells[name]


def scope_of(cx: Context, name: str) -> Scope:
    scope = cx.frame.scope
    home = scope.facts.home_of(name)
    while scope.facts is not home and scope.parent is not None:
        scope = scope.parent
    return scope


def cell_named(cx: Context, name: str) -> Cell:
    return cell_in(cx, scope_of(cx, name), name)


def load_name(cx: Context, name: str, span: Span) -> Value:
    scope = scope_of(cx, name)
    # Until a class or a module has assigned a name, it refers to the outer one.
    if scope.defines and not is_bound(cx, scope, name):
        scope = scope.module
    if scope.parent is None and not is_bound(cx, scope, name):
        if name in advice.BUILTIN_NAMES:
            if name in scope.facts.bindings:
                assume_unbound(cx, cell_in(cx, scope, name))
            return Constant(scope.file.name) if name == "__name__" else Builtin(name)
        if name not in scope.facts.bindings:
            own = cx.frame.scope.facts
            known = [*own.visible_names(span.line), *(n for n in scope.cells if is_bound(cx, scope, n))]
            raise error_at(span, *advice.unknown_name(name, known, cx.file.facts.members_of_self(own)))
    cell = cell_in(cx, scope, name)
    outer = scope.facts.enclosing.home_of(name) if scope.facts.enclosing else None
    if outer and name in outer.bindings and _may_be_unbound(cx, cell):
        keyword = "global" if outer.enclosing is None else "nonlocal"
        raise error_at(
            span,
            f"'{name}' may have no value here: assigning it anywhere in this function makes it local",
            f"to use the one outside, write '{keyword} {name}' at the start of the function",
        )
    return load(cx, cell, span)


def is_bound(cx: Context, scope: Scope, name: str) -> bool:
    return name in scope.cells and cx.env.get(scope.cells[name]) is not None


def assume_unbound(cx: Context, cell: Cell) -> None:
    """Record that the code being written is valid only while this cell stays unbound."""
    cell.is_assumed_unbound = True
    if cell.home.routine is not cx.routine:
        cx.routine.reads[cell] = None


def load(cx: Context, cell: Cell, span: Span) -> Value:
    state = cx.env.get(cell)
    if not isinstance(state, Binding):
        raise _unusable_error(cx, cell, state, span)
    if cell.home.routine is not cx.routine:
        if not cell.is_permanent:
            cx.routine.reads[cell] = state.shape
    elif state.constant is not None and _is_trackable(cx, cell):
        return state.constant
    if state.tag:
        return tagged_unions.read(state.tag, state.shape, span)
    is_stable = cell.is_once or cell.is_permanent
    return fill(state.shape, (cx.load(variable, is_stable) for variable in state.variables))


def store(cx: Context, cell: Cell, value: Value, span: Span) -> None:
    sequences.check_size(cx, value, span)
    value = _for_storing(cx, cell, value, span)
    if cx.state.folding_since is not None:
        if cell.home.serial < cx.state.folding_since.serial:
            cx.abort_folding()
        cx.env.set(cell, Binding(value, (), None, span))
        return
    if cx.strategy.tag_objects and tagged_unions.can_tag(cell, value):
        return set_tagged(cx, cell, tagged_unions.write(cx, cell, value, span))
    keep = Keep.ALL if cell.is_once else Keep.TABLES
    shape, numbers = split(cx, value, keep)
    if len(numbers) > 1:
        cx.charge(span, len(numbers))
        numbers = split(cx, stabilise(cx, value, span), keep)[1]
    _check_shape_change(cx, cell, shape, span)
    if shape not in cell.storage:
        names = [cell.name] if len(numbers) == 1 else [f"{cell.name}.{n}" for n in range(len(numbers))]
        cell.storage[shape] = tuple(ir.Var(name, span) for name in names)
        cx.cache.tuple_parts.update(cell.storage[shape] if len(numbers) > 1 else ())
    for variable, number in zip(cell.storage[shape], numbers, strict=True):
        cx.assign(variable, number, span)
    is_known = bool(numbers) and is_static(value) and _is_trackable(cx, cell)
    cx.env.set(cell, Binding(shape, cell.storage[shape], value if is_known else None, span))
    cell.is_permanent = cell.is_once and cx.is_setup


def set_tagged(cx: Context, cell: Cell, binding: Binding) -> None:
    state = cx.env.get(cell)
    is_in_other_task = cell.home.routine is not cx.routine and not cx.routine.is_function
    if is_in_other_task and isinstance(state, Binding) and state.tag and state.shape != binding.shape:
        raise tagged_unions.MoreOptionsError(cell, binding)
    _check_shape_change(cx, cell, binding.shape, binding.span)
    cx.env.set(cell, binding)


def bind_parameter(cx: Context, cell: Cell, value: Value, span: Span, may_change: bool = False) -> None:
    """Like `store`, but with no copy where the argument's own variables will do."""
    shape, numbers = split(cx, value, Keep.ALL)
    variables = tuple(n.expr.var for n in numbers if n.is_stable and isinstance(n.expr, ir.Load))
    if len(variables) == len(numbers) and (cell.is_once or (may_change and isinstance(shape, Hole))):
        cell.storage[shape] = variables
        cx.env.set(cell, Binding(shape, variables, None, span))
    else:
        store(cx, cell, value, span)


def freeze(cx: Context, cell: Cell) -> None:
    """A field that only the constructor assigns is read-only from now on."""
    state = cx.env.get(cell)
    if isinstance(state, Binding) and not cell.is_volatile:
        cell.is_permanent = True
        if state.constant is not None:
            cx.env.set(cell, Binding(state.constant, (), None, state.span))


def _is_trackable(cx: Context, cell: Cell) -> bool:
    """Whether the evaluator sees every write to the cell, in order."""
    if cell.home.routine is not cx.routine:
        return False
    return not cell.is_volatile or (
        cell.home.serial > cx.state.loop and cell not in cx.cache.written_by_tasks
    )


def _for_storing(cx: Context, cell: Cell, value: Value, span: Span) -> Value:
    match value:
        case Constant() if not cell.is_final:
            if numeric(value) is None or as_number(cx, value):
                return Constant(value.value, is_literal=False)
            may_vary = cx.state.depth and not (value.is_literal or cell.is_once)
            if isinstance(value.value, int) and may_vary and not cx.strategy.keep_large:
                cx.diagnostics.wants_large = True
                raise not_a_number(cx, value, span)
            return replace(value, origin=value.origin or span)
        case NumberList() if value.array.name == sequences.UNNAMED:
            value.array.name = cell.name
        case Instance() if value.name == value.owner.name and not cell.name.startswith("("):
            value.name = cell.name
            _rename_fields(value)
        case Choice(options=(Items(size=size), *_)) if not cell.is_once and size <= SMALL_TUPLE:
            # A row of a table, in a variable that may hold other tuples of numbers too.
            shapes = {split(cx, option, Keep.TABLES)[0] for option in value.options}
            if len(shapes) == 1 and is_plain_data(cx, shapes.pop()):
                return Items(sequences.items_of(cx, value, span))
    return value


def _rename_fields(instance: Instance) -> None:
    for name, cell in instance.fields.items():
        old, cell.name = cell.name, f"{instance.name}.{name}"
        for shape, variables in cell.storage.items():
            for storage in (shape.array,) if isinstance(shape, NumberList) else variables:
                if storage.name.startswith(old):
                    storage.name = cell.name + storage.name.removeprefix(old)


def _check_shape_change(cx: Context, cell: Cell, shape: Value, span: Span) -> None:
    state = cx.env.get(cell)
    if state == Unusable(Problem.REPORTED) and cell.home.routine is not cx.routine:
        raise AlreadyReportedError
    if cell.is_permanent:
        raise error_at(span, f"'{cell.name}' cannot be assigned again", "use another name")
    is_foreign = cell.home.routine is not cx.routine
    if cell in cx.cache.read_by_tasks and cx.cache.read_by_tasks[cell] != shape:
        raise shared_shape_error(cx, cell, cx.cache.read_by_tasks[cell], shape, span)
    if isinstance(state, Binding):
        if state.shape != shape and is_foreign:
            if not cx.routine.is_function:
                cx.diagnostics.wants_tags |= tagged_unions.can_tag(cell, shape)
                raise shared_shape_error(cx, cell, state.shape, shape, span)
            raise _conflict_error(cx, cell, (state, Binding(shape, (), None, span)), span)
    elif is_foreign and cx.routine.is_function:
        raise not_static(span, f"'{cell.name}' gets its first value here", "give it one at the top level")
    if is_foreign:
        cx.routine.reads[cell] = shape
        cx.routine.writes.add(cell)


def shared_shape_error(
    cx: Context, cell: Cell, first: Value | None, second: Value | None, span: Span
) -> Exception:
    if error := unrepresentable_in(cx, first, span) or unrepresentable_in(cx, second, span):
        return error
    before, after = ("no value" if shape is None else describe(shape) for shape in (first, second))
    message = f"'{cell.name}' cannot change from {before} to {'another' if before == after else after}"
    hint = _conflict_hint([first, second]) if first and second else "assign it before the task is started"
    return not_static(span, f"{message}, since a task shares it", hint)


def _may_be_unbound(cx: Context, cell: Cell) -> bool:
    return cx.env.get(cell) in (None, Unusable(Problem.MAYBE_UNBOUND))


def _unusable_error(cx: Context, cell: Cell, state: Unusable | None, span: Span) -> Exception:
    if state is None:
        is_outside_task = cx.routine.task is not cell.home.routine.task
        when = "the task is started" if is_outside_task else "this line runs"
        return error_at(span, f"'{cell.name}' has no value yet", f"define or assign it before {when}")
    if state.problem is Problem.REPORTED:
        return AlreadyReportedError()
    if state.problem is Problem.CONFLICT:
        return _conflict_error(cx, cell, state.candidates, span)
    where = "before the 'if' or the loop that assigns it"
    if "." in cell.name and not cell.is_assumed_unbound:
        where = "in __init__"
    return not_static(span, f"'{cell.name}' may be unassigned here", f"give it a first value {where}")


def _conflict_error(cx: Context, cell: Cell, candidates: tuple[Binding, ...], span: Span) -> Exception:
    for candidate in candidates:
        if error := unrepresentable_in(cx, candidate.shape, span):
            return error
    first, second = (describe(candidate.shape) for candidate in candidates)
    cx.diagnostics.wants_tags |= all(tagged_unions.can_tag(cell, candidate.shape) for candidate in candidates)
    return not_static(
        span,
        f"'{cell.name}' cannot change from {first} (line {candidates[0].span.line}) to "
        f"{'another' if first == second else second} (line {candidates[1].span.line}) while the program runs",
        _conflict_hint([candidate.shape for candidate in candidates]),
    )


def _conflict_hint(shapes: list[Value | None]) -> str:
    if any(isinstance(shape, Hole) for shape in shapes):
        return "keep to one sort of value; a number such as -1 can stand for 'nothing'"
    if any(isinstance(shape, NumberList) for shape in shapes):
        return "keep the same list, and assign its items in a loop"
    if any(isinstance(shape, Constant) and isinstance(shape.value, str) for shape in shapes):
        return advice.NO_STRINGS
    if all(isinstance(shape, Items) for shape in shapes):
        return (
            "put the tuples in one tuple, and change an index into it; a tuple can grow only in code "
            f"that runs once, with loops of up to {limits.UNROLLED_ITERATIONS} passes"
        )
    return (
        "make them all at the start, in a tuple, and change an index into it; or change one object's fields"
    )
