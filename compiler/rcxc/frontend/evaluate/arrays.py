"""Lists whose items lie in arrays on the brick, one array for each number in an item."""

from collections.abc import Sequence

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate import arithmetic, library, ownership, variables
from rcxc.frontend.evaluate.coercion import coerce, fits
from rcxc.frontend.evaluate.numbers import expr_of, stabilise, unrepresentable_in
from rcxc.frontend.evaluate.tagged_unions import outlives
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import RestartError, UnreachableError, not_static
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.shapes import Keep, as_number, fill, hole_for, holes_in, labels_in, split
from rcxc.frontend.state.undoable import Rows
from rcxc.frontend.state.unification import is_portable, unify
from rcxc.frontend.state.values import (
    UNNAMED,
    ArrayList,
    Choice,
    Columns,
    Constant,
    Function,
    Hole,
    Instance,
    Items,
    Key,
    Number,
    Record,
    StaticList,
    Value,
    describe,
    is_static,
    parts,
    with_parts,
)
from rcxc.ir import nodes as ir

_LONG_FILL = 4  # From here on, a loop fills a row in fewer bytes than a store for each item.


def allocate(cx: Context, key: Key, length: int | None, span: Span, rows: Rows | None = None) -> ArrayList:
    """With no length, it has a room, and no count yet."""
    cx.abort_folding()
    cx.routine.is_private = True
    columns = rows.columns if rows and rows.columns else Columns(key, UNNAMED, span, cx.home(), length or 0)
    if length is None:
        columns.room = ir.Room(UNNAMED, span, ir.Var("room", span))
        cx.cache.rooms.append(columns.room)
    use_declared_shape(cx, columns)
    if rows is None or length is None:
        return ArrayList(columns)
    cx.state.rows = rows._replace(columns=columns, used=rows.used + length)
    columns.length = max(columns.length, rows.used + length)
    for array in columns.arrays:
        array.length = columns.length
    return ArrayList(columns, Constant(rows.used), length)


def use_declared_shape(cx: Context, columns: Columns) -> None:
    if columns.item is None and (declared := cx.lessons.shape(columns.key)):
        _set_item(cx, columns, declared)


def make_fixed(
    cx: Context, key: Key, items: Sequence[Value], span: Span, rows: Rows | None = None
) -> ArrayList:
    made = allocate(cx, key, len(items), span, rows)
    expect(cx, made.columns, list(dict.fromkeys(items)), span)
    is_uniform = len(set(items)) == 1
    if is_uniform and (not rows or (not rows.used and is_static(items[0]))):
        for array, number in _numbers(cx, made.columns, items[0], span):
            cx.emit(ir.Fill(array, number, span))
        if rows and cx.state.rows:
            cx.state.rows = cx.state.rows._replace(filled_with=items[0])
    elif is_uniform and len(items) >= _LONG_FILL and rows and rows.filled_with != items[0]:
        library.call_in(cx, library.LISTS, "_fill", span, made, items[0])
    elif not (is_uniform and rows and rows.filled_with == items[0]):
        cx.charge(span, len(items))
        for place, item in enumerate(items):
            write(cx, made, Constant(place), item, span)
    return made


def make_growing(cx: Context, key: Key, items: Sequence[Value], span: Span) -> ArrayList:
    items = [stabilise(cx, item, span) for item in items]
    made = allocate(cx, key, None, span)
    made.columns.count = ir.Var(f"{UNNAMED}.length", span)
    if items:
        cx.charge(span, len(items))
        expect(cx, made.columns, list(dict.fromkeys(items)), span)
        require_room(cx, made.columns.room, ir.Const(len(items) - 1), span, is_doubtful=False)
    for place, item in enumerate(items):
        write(cx, made, Constant(place), item, span)
    cx.assign(made.columns.count, Number(ir.Const(len(items))), span)
    return made


def length(cx: Context, values: ArrayList) -> Value:
    columns = values.columns
    if columns.count or columns.room:
        cx.abort_folding()
    if columns.count:
        return Number(ir.Load(columns.count))
    if columns.room:
        return Number(ir.Load(columns.room.size), is_stable=True)
    return Constant(values.row_length if values.start else columns.length)


def checked_place(cx: Context, values: ArrayList, place: Value, span: Span) -> Value:
    """An index that counts from the front, or one that the array's own check covers."""
    columns = values.columns
    if not (values.start or columns.room) and columns.arrays:
        return place
    return require_index(cx, place, length(cx, values), span)


def require_index(cx: Context, place: Value, length: Value, span: Span) -> Value:
    """Check an index, and give it as counted from the front."""
    given, count = (expr_of(cx, stabilise(cx, value, span), span) for value in (place, length))
    from_end = ir.Binary(ir.BinaryOp.ADD, given, count, span)
    if isinstance(given, ir.Const):
        index: ir.Expr = from_end if given.value < 0 else given
    else:
        index = ir.Select(ir.Compare(ir.Relation.LESS, given, ir.Const(0)), from_end, given)
    checked = stabilise(cx, Number(index, is_stable=isinstance(index, ir.Const)), span)
    index = expr_of(cx, checked, span)
    tests = (
        ir.Compare(ir.Relation.GREATER_EQUAL, index, ir.Const(0)),
        ir.Compare(ir.Relation.LESS, index, count),
    )
    if isinstance(given, ir.Const):
        holds: ir.Expr = tests[given.value >= 0]
    else:
        holds = ir.Logical(True, *tests)
    known = [str(each.value) if isinstance(each, ir.Const) else ir.BLANK for each in (given, count)]
    noted = (each for each in (given, count) if not isinstance(each, ir.Const))
    cx.require(
        holds, ir.Fault.BAD_INDEX, span, "the index is {}, and the length is {}".format(*known), *noted
    )
    return checked


def read(cx: Context, values: ArrayList, place: Value, span: Span) -> Value:
    columns = values.columns
    cx.abort_folding()
    columns.is_read = True
    if columns.item is None:  # If a later line does put something in, the program is translated again.
        cx.fail(ir.Fault.BAD_INDEX, span, "the list is empty")
        raise UnreachableError
    index = _index(cx, values, place, span)
    numbers = (Number(ir.Element(array, index, span), cx.cache.kinds.read(array)) for array in columns.arrays)
    return fill(columns.item, numbers)


def write(cx: Context, values: ArrayList, place: Value, value: Value, span: Span) -> None:
    expect(cx, values.columns, [value], span)
    numbers = _numbers(cx, values.columns, value, span)
    index = _index(cx, values, place, span)
    cx.routine.changed_lists.add(values.columns)
    for array, number in numbers:
        cx.emit(ir.Store(array, index, number, span))


def append(cx: Context, values: ArrayList, value: Value, span: Span) -> None:
    columns, value = values.columns, stabilise(cx, value, span)
    assert columns.count is not None
    end = stabilise(cx, length(cx, values), span)
    require_room(cx, columns.room, expr_of(cx, end, span), span, cx.state.is_doubtful or bool(cx.state.jumps))
    write(cx, values, end, value, span)
    cx.assign(
        columns.count, Number(ir.Binary(ir.BinaryOp.ADD, expr_of(cx, end, span), ir.Const(1), span)), span
    )


def shorten(cx: Context, values: ArrayList, count: Value, span: Span) -> None:
    columns = values.columns
    assert columns.count is not None and columns.room is not None
    columns.room.is_needed_whole = False
    cx.routine.changed_lists.add(columns)
    cx.assign(columns.count, Number(expr_of(cx, count, span)), span)


def require_room(cx: Context, room: ir.Room | None, used: ir.Expr, span: Span, is_doubtful: bool) -> None:
    if room:
        room.is_needed_whole &= not is_doubtful
        is_full = ir.Compare(ir.Relation.GREATER_EQUAL, used, ir.Load(room.size))
        cx.emit(ir.If(is_full, (ir.Fail(ir.Fault.NO_ROOM, cx.frame.user_call or span),), (), span))


def expect(cx: Context, columns: Columns, values: list[Value], span: Span) -> None:
    """Widen the shape of the items until it holds these."""
    old = columns.item
    for value in values:
        _require_lasting(cx, columns, value, span)
        ownership.hold(cx, value, columns)
    if old is not None and all(fits(cx, value, old) for value in values):
        return
    shapes = [split(cx, value, Keep.ALL)[0] for value in values]
    wider = unify(cx, [old, *shapes] if old else shapes)
    if wider and is_portable(wider):
        if old or columns.is_read:
            cx.lessons.declare(columns.key, wider)
        if columns.is_read and not old:
            raise RestartError
        return _set_item(cx, columns, wider)
    wider = wider and _open_ended(wider)
    if wider and not columns.is_read and (not old or holes_in(wider) == holes_in(old)):
        return _set_item(cx, columns, wider, keep_arrays=bool(old))
    if not columns.room:
        cx.restart_with(columns.key, Need.NO_ARRAYS, Need.SLOTS)
    for shape in shapes:
        if error := unrepresentable_in(cx, shape, span):
            raise error
    message = f"this list cannot take {describe(values[-1])} while the program runs"
    raise not_static(span, message, "put the objects in a tuple, and keep indices into that in the list")


def _require_lasting(cx: Context, columns: Columns, value: Value, span: Span) -> None:
    if isinstance(value, Instance | StaticList | ArrayList | Function) and not outlives(value, columns.home):
        variables.allow_making_many(cx, value)
        raise not_static(
            span,
            f"each pass would need to make {describe(value)} for this list, and a brick has no heap",
            "keep tuples or records in the list, or make them all at the start",
        )
    for inner in value.options if isinstance(value, Choice) else parts(value):
        _require_lasting(cx, columns, inner, span)


def _open_ended(shape: Value) -> Value:
    """A lone object gets a selector too, so that others can join it."""
    if isinstance(shape, Choice) or is_portable(shape) or (isinstance(shape, ArrayList) and shape.start):
        return shape
    if isinstance(shape, Items | Record):
        return with_parts(shape, [_open_ended(part) for part in parts(shape)])
    return shape if isinstance(shape, Hole) else Choice(Hole(), (shape,))


def _set_item(cx: Context, columns: Columns, shape: Value, keep_arrays: bool = False) -> None:
    columns.item = shape
    if not keep_arrays:
        columns.arrays = [
            ir.Array(columns.name + label, columns.span, columns.length) for label in labels_in(shape)
        ]
    if columns.room:
        columns.room.arrays += [array for array in columns.arrays if array not in columns.room.arrays]
    for array, hole in zip(columns.arrays, holes_in(shape), strict=True):
        cx.cache.kinds.write(array, hole.kind)


def _numbers(cx: Context, columns: Columns, value: Value, span: Span) -> list[tuple[ir.Array, ir.Expr]]:
    assert columns.item is not None
    plain = as_number(cx, value)
    numbers = (
        [plain] if plain and hole_for(plain.kind) == columns.item else coerce(cx, value, columns.item, span)
    )
    for array, number in zip(columns.arrays, numbers, strict=True):
        cx.cache.kinds.write(array, number.kind)
    return [(array, number.expr) for array, number in zip(columns.arrays, numbers, strict=True)]


def _index(cx: Context, values: ArrayList, place: Value, span: Span) -> ir.Expr:
    if values.start:
        place = arithmetic.binary(cx, ir.BinaryOp.ADD, values.start, place, span)
    return expr_of(cx, stabilise(cx, place, span) if len(values.columns.arrays) != 1 else place, span)
