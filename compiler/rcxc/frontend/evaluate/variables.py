"""Reading and writing variables and fields."""

from dataclasses import replace

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.evaluate import library, ownership, tagged_unions
from rcxc.frontend.evaluate.coercion import coerce, fits
from rcxc.frontend.evaluate.numbers import as_tested, not_a_number, numeric, stabilise, unrepresentable_in
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell, Changes, Problem, Scope, Unusable
from rcxc.frontend.state.errors import AlreadyReportedError, not_static
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.shapes import (
    Keep,
    as_number,
    check_size,
    fill,
    holes_in,
    is_plain_data,
    labels_in,
    rename,
    split,
)
from rcxc.frontend.state.unification import is_portable, unify
from rcxc.frontend.state.values import (
    NONE,
    UNNAMED,
    ArrayList,
    Builtin,
    Choice,
    Class,
    Constant,
    Hole,
    Instance,
    Items,
    List,
    Marker,
    Record,
    Slot,
    StaticList,
    Text,
    Value,
    class_of,
    describe,
    is_static,
    parts,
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
        scope.cells[name] = Cell(
            shown, scope.home, (scope.key, name), is_once, is_volatile and not is_final, is_final
        )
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
            if name == "__name__":
                return Constant(scope.file.name)
            return (
                Marker.NOT_IMPLEMENTED
                if name == "NotImplemented"
                else library.find(cx, name) or Builtin(name)
            )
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
    if isinstance(state, Unusable) and (
        widened := _declare(cx, cell, [c.shape for c in state.candidates], span)
    ):
        state = widened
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


def store(cx: Context, cell: Cell, value: Value, span: Span, is_parameter: bool = False) -> None:
    check_size(cx, value, span)
    value = _for_storing(cx, cell, value, span)
    if (since := cx.state.folding_since) is not None:
        is_outer = cell.home.serial < since.serial
        if is_outer and not (
            cx.state.folds_outer_cells and cell.home.routine is cx.routine and is_static(value)
        ):
            cx.abort_folding()
        cx.env.set(cell, Binding(value, (), None, span))
        return
    if not is_parameter:
        ownership.hold(cx, value, cell)
    declared = cx.lessons.shape(cell.key)
    if declared is not None and fits(cx, value, declared):
        return _store_declared(cx, cell, stabilise(cx, value, span), declared, span)
    if cx.strategy.tag_objects and tagged_unions.can_tag(cell, value):
        return set_tagged(cx, cell, tagged_unions.write(cx, cell, value, span))
    cx.env.set(cell, _write_as_it_is(cx, cell, value, span))
    cell.is_permanent = cell.is_once and cx.is_setup


def _write_as_it_is(cx: Context, cell: Cell, value: Value, span: Span) -> Binding:
    keep = Keep.ALL if cell.is_once else Keep.TABLES
    shape, numbers = split(cx, value, keep)
    if len(numbers) > 1:
        cx.charge(span, len(numbers))
        numbers = split(cx, stabilise(cx, value, span), keep)[1]
    if widened := _check_shape_change(cx, cell, shape, span):
        return widened
    variables = _variables_for(cx, cell, shape, span)
    for variable, number in zip(variables, numbers, strict=True):
        cx.assign(variable, number, span)
    is_known = bool(numbers) and is_static(value) and _is_trackable(cx, cell)
    return Binding(shape, variables, value if is_known else None, span)


def _store_declared(cx: Context, cell: Cell, value: Value, declared: Value, span: Span) -> None:
    """Unless others share the cell, it also keeps the value as it is, until paths meet."""
    is_shared = cell.is_volatile or cx.lessons.has(cell.key, Need.ALWAYS_WIDE)
    if is_shared and (widened := _check_shape_change(cx, cell, declared, span)):
        return cx.env.set(cell, widened)
    variables = _variables_for(cx, cell, declared, span)
    pairs = list(zip(variables, coerce(cx, value, declared, span), strict=True))
    before = cx.env.get(cell)
    if value == NONE and isinstance(before, Binding) and (before.wide or before).shape == declared:
        del pairs[1:]
    # The tag of a union goes last, so that another task never finds it before its number.
    for variable, number in pairs[::-1] if isinstance(declared, Choice) else pairs:
        cx.assign(variable, number, span)
    wide = Binding(declared, variables, value if is_static(value) and _is_trackable(cx, cell) else None, span)
    if is_shared or split(cx, value, Keep.TABLES)[0] == declared:
        cx.env.set(cell, wide)
    else:
        cx.env.set(cell, _write_as_it_is(cx, cell, value, span)._replace(wide=wide))


def _variables_for(cx: Context, cell: Cell, shape: Value, span: Span) -> tuple[ir.Var, ...]:
    if shape not in cell.storage:
        holes = holes_in(shape)
        labels = labels_in(shape)
        cell.storage[shape] = variables = tuple(ir.Var(cell.name + label, span) for label in labels)
        is_atomic = len(holes) <= 1 + (isinstance(shape, Choice) and len(shape.payloads) == 1)
        cx.cache.tuple_parts.update(() if is_atomic else variables)
    return cell.storage[shape]


def _declare(
    cx: Context, cell: Cell, shapes: list[Value], span: Span, is_shared: bool = False
) -> Binding | None:
    """Learn a shape that holds all of these. The binding lets this run go on, to learn more."""
    if not shapes or all(tagged_unions.can_tag(cell, shape) for shape in shapes):
        return None
    old = cx.lessons.shape(cell.key)
    declared = unify(cx, [old, *shapes] if old else shapes)
    if declared is None or not is_portable(declared):
        return None
    cx.abort_folding()
    if declared != old:
        cx.lessons.declare(cell.key, declared)
    elif (
        not (is_shared and cx.lessons.learn(cell.key, Need.ALWAYS_WIDE))
        and cx.lessons.count == cx.lessons_known
    ):
        return None
    variables = _variables_for(cx, cell, declared, span)
    for variable, hole in zip(variables, holes_in(declared), strict=True):
        cx.cache.kinds.write(variable, hole.kind)
    cx.env.set(cell, binding := Binding(declared, variables, None, span))
    return binding


def narrowed(cx: Context, cell: Cell, is_none: bool) -> Changes:
    """What a union of `None` and one other shape is known to be, after a test."""
    state = cx.env.get(cell)
    if not isinstance(state, Binding) or state.tag or not isinstance(shape := state.shape, Choice):
        return {}
    if (
        len(shape.options) != 2
        or NONE not in shape.options
        or cell.is_volatile
        or cell.home.routine is not cx.routine
    ):
        return {}
    [other] = (option for option in shape.options if option != NONE)
    variables = () if is_none else state.variables[1:]
    return {cell: Binding(NONE if is_none else other, variables, None, state.span, wide=state.wide or state)}


def without(cx: Context, cell: Cell, excluded: Value) -> Changes:
    """What a choice among constants is known to be, once a test has ruled one out."""
    state = cx.env.get(cell)
    if not (isinstance(state, Binding) and isinstance(shape := state.shape, Choice)) or shape.payloads:
        return {}
    other = next((option for option in shape.options if option != excluded), None)
    if (
        other is None
        or state.tag
        or not cell.is_once
        or cell.is_permanent
        or cell.home.routine is not cx.routine
    ):
        return {}
    options = tuple(other if option == excluded else option for option in shape.options)
    return {cell: state._replace(shape=Choice(shape.selector, options), wide=state.wide or state)}


def set_tagged(cx: Context, cell: Cell, binding: Binding) -> None:
    state = cx.env.get(cell)
    is_in_other_task = cell.home.routine is not cx.routine and not cx.routine.is_function
    if is_in_other_task and isinstance(state, Binding) and state.tag and state.shape != binding.shape:
        raise tagged_unions.MoreOptionsError(cell, binding)
    cx.env.set(cell, _check_shape_change(cx, cell, binding.shape, binding.span) or binding)


def bind_parameter(cx: Context, cell: Cell, value: Value, span: Span, may_change: bool = False) -> None:
    """Like `store`, but with no copy where the argument's own variables will do."""
    shape, numbers = split(cx, value, Keep.ALL)
    variables = tuple(n.expr.var for n in numbers if n.is_stable and isinstance(n.expr, ir.Load))
    may_change &= isinstance(shape, Hole) and cx.lessons.shape(cell.key) is None
    if len(variables) == len(numbers) and (cell.is_once or may_change):
        cell.storage[shape] = variables
        cx.env.set(cell, Binding(shape, variables, None, span))
    else:
        store(cx, cell, value, span, is_parameter=True)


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
        case Constant(value=None) if not cell.is_once and not cell.name.startswith("("):
            return NONE
        case Constant() if not cell.is_final and value != NONE:
            if numeric(value) is None or as_number(cx, value):
                return Constant(value.value, is_literal=False)
            may_vary = cx.state.depth and not (value.is_literal or cell.is_once)
            if isinstance(value.value, int) and may_vary and not cx.strategy.keep_large:
                cx.diagnostics.wants_large = True
                raise not_a_number(cx, value, span)
            return replace(value, origin=value.origin or span)
        case ArrayList(columns) if columns.name == UNNAMED and cx.file.origin is not Origin.CORE:
            rename(columns, cell.name)
        case StaticList() if value.name == UNNAMED and cx.file.origin is not Origin.CORE:
            _rename_slots(value, cell.name)
        case Instance() if value.name == value.owner.name and not cell.name.startswith("("):
            value.name = cell.name
            _rename_fields(value)
        case Choice(options=(Items() | Record(), *_)) if not cell.is_once:
            # A row of a table, in a variable that may hold other tuples of numbers too.
            shapes = {split(cx, option, Keep.TABLES)[0] for option in value.options}
            if len(shapes) == 1 and is_plain_data(cx, shape := shapes.pop()) and not is_static(shape):
                return fill(shape, iter(coerce(cx, value, shape, span)))
        case Choice() if NONE in value.options and not (cell.is_once or cell.name.startswith("(")):
            return as_tested(value)
    return value


def _rename_slots(values: StaticList, name: str) -> None:
    for cell in (item.cell for item in values.first_items.items if isinstance(item, Slot)):
        cell.name = name + cell.name.removeprefix(values.name)
        for variable in (variable for variables in cell.storage.values() for variable in variables):
            variable.name = name + variable.name.removeprefix(values.name)
    values.name = name


def _rename_fields(instance: Instance) -> None:
    for name, cell in instance.fields.items():
        old, cell.name = cell.name, f"{instance.name}.{name}"
        for shape, variables in cell.storage.items():
            if isinstance(shape, ArrayList) and shape.columns.name in (old, UNNAMED):
                rename(shape.columns, instance.name if shape.columns.name == UNNAMED else cell.name)
            if isinstance(shape, StaticList) and shape.name in (old, UNNAMED):
                _rename_slots(shape, instance.name if shape.name == UNNAMED else cell.name)
            for storage in variables:
                if storage.name.startswith(old):
                    storage.name = cell.name + storage.name.removeprefix(old)


def _check_shape_change(cx: Context, cell: Cell, shape: Value, span: Span) -> Binding | None:
    """Other routines are written for one shape. If a wider one has been learnt, this gives its binding."""
    state = cx.env.get(cell)
    if state == Unusable(Problem.REPORTED) and cell.home.routine is not cx.routine:
        raise AlreadyReportedError
    if cell.is_permanent:
        raise error_at(span, f"'{cell.name}' cannot be assigned again", "use another name")
    is_foreign = cell.home.routine is not cx.routine
    if cell in cx.cache.read_by_tasks and (relied_on := cx.cache.read_by_tasks[cell]) != shape:
        if relied_on and (widened := _declare(cx, cell, [relied_on, shape], span, is_shared=True)):
            return widened
        cx.diagnostics.wants_tags |= tagged_unions.can_tag(cell, shape)
        raise shared_shape_error(cx, cell, relied_on, shape, span)
    if isinstance(state, Binding):
        if state.shape != shape and is_foreign:
            if widened := _declare(cx, cell, [state.shape, shape], span, is_shared=True):
                return widened
            if not cx.routine.is_function:
                cx.diagnostics.wants_tags |= tagged_unions.can_tag(cell, shape)
                raise shared_shape_error(cx, cell, state.shape, shape, span)
            raise _conflict_error(cx, cell, (state, Binding(shape, (), None, span)), span)
    elif is_foreign and cx.routine.is_function:
        raise not_static(span, f"'{cell.name}' gets its first value here", "give it one at the top level")
    if is_foreign:
        cx.routine.reads[cell] = shape
        cx.routine.writes.add(cell)
    return None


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
    shapes = [candidate.shape for candidate in candidates]
    for shape in shapes:
        if error := unrepresentable_in(cx, shape, span):
            return error
    can_tag = all(tagged_unions.can_tag(cell, shape) for shape in shapes)
    cx.diagnostics.wants_tags |= can_tag
    if not can_tag:
        _consider_copying(cx, cell, shapes)
    first, second, *_ = map(describe, shapes)
    return not_static(
        span,
        f"'{cell.name}' cannot change from {first} (line {candidates[0].span.line}) to "
        f"{'another' if first == second else second} (line {candidates[1].span.line}) while the program runs",
        _conflict_hint(list(shapes)),
    )


def _consider_copying(cx: Context, cell: Cell, shapes: list[Value]) -> None:
    """Ways for a variable to keep lists and objects that are made while the program runs."""
    classes = {class_of(shape) for shape in shapes}
    if not cx.lessons.has(cell.key, Need.NO_REUSE):
        if all(isinstance(shape, List) for shape in shapes):
            cx.restart_with(cell.key, Need.REUSE)
        elif len(classes) == 1 and (cls := classes.pop()) and not is_unchanging(cx, cls) and not is_core(cls):
            cx.as_last_resort(cell.key, Need.REUSE)
            cx.as_last_resort(cls, Need.REWRITTEN)
            return
    for shape in shapes:
        allow_making_many(cx, shape)


def allow_making_many(cx: Context, value: Value) -> None:
    """If all else fails, the objects in this value must be copied, or come from a pool."""
    if isinstance(value, Instance) and (cls := value.owner).is_lasting and not is_core(cls):
        cx.as_last_resort(cls, Need.BY_VALUE if is_unchanging(cx, cls) else Need.POOLED)
    for inner in value.options if isinstance(value, Choice) else parts(value):
        allow_making_many(cx, inner)


def is_unchanging(cx: Context, cls: Class) -> bool:
    """Whether nothing in the program assigns a field of its objects once they are made."""
    names = cls.layout.names if cls.layout else cls.assigned_fields
    return not cls.changing_fields and cx.inputs.changed_attributes.isdisjoint(names)


def is_core(cls: Class) -> bool:
    return cls.scope is not None and cls.scope.file.origin is Origin.CORE


def _conflict_hint(shapes: list[Value | None]) -> str:
    if any(isinstance(shape, Text) for shape in shapes):
        return advice.NO_NEW_TEXT
    if any(isinstance(shape, Hole) for shape in shapes):
        return "keep numbers and objects in separate variables"
    if any(isinstance(shape, List) for shape in shapes):
        return (
            "keep the same list, and give it the new items with values[:] = ...; to keep the old ones, copy()"
        )
    if all(isinstance(shape, Items) for shape in shapes):
        return "use a list, which can grow; or put the tuples in one tuple, and change an index into it"
    return (
        "make them all at the start, in a tuple, and change an index into it; or change one object's fields"
    )
