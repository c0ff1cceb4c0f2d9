"""What tuples, lists, strings and ranges share: their length, their items and their slices."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.evaluate import arithmetic, arrays, library, lists, methods
from rcxc.frontend.evaluate.branches import among_constants, choose, distribute, table_lookup
from rcxc.frontend.evaluate.numbers import (
    expr_of,
    hint_for_number,
    is_literal,
    is_numeric,
    numeric,
    stabilise,
    string_of,
    whole_constant,
    without_none,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell
from rcxc.frontend.state.errors import UnreachableError, not_static
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.shapes import check_length, common_hole
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Builtin,
    Choice,
    Class,
    Columns,
    Constant,
    Enumerated,
    Items,
    IteratorValue,
    List,
    Number,
    Range,
    Slot,
    StaticList,
    Text,
    Value,
    Window,
    Zipped,
    describe,
    function_name,
    is_static,
    options_of,
    parts,
)
from rcxc.ir import nodes as ir

UNKNOWN_LENGTH = "the number of these items must be known when the program is built"
Indexable = Items | StaticList | ArrayList | Range | Window | Enumerated | Zipped


def repeat(cx: Context, items: Sequence[Value], times: Value, span: Span) -> list[Value]:
    count = max(0, whole_constant(cx, times, span, "the length of a list or tuple")) if items else 0
    check_length(len(items) * count, span)
    cx.charge_items(len(items) * count, span)
    return [stabilise(cx, item, span) for item in items] * count


def constant_range(cx: Context, numbers: Range, span: Span) -> range:
    return range(*(whole_constant(cx, end, span, "this range") for end in parts(numbers)))


def range_value(numbers: range) -> Range:
    return Range(Constant(numbers.start), Constant(numbers.stop), Constant(numbers.step))


def range_length(numbers: range) -> int:
    """`len` refuses ranges beyond the machine's word."""
    return (numbers[-1] - numbers[0]) // numbers.step + 1 if numbers else 0


def as_sequence(cx: Context, value: Value, span: Span) -> Value:
    """A string or an enum as a tuple. All else stays as it is."""
    if (text := string_of(value)) is not None:
        cx.charge_items(len(text), span)
        return Items(tuple(Constant(character, is_literal=False) for character in text))
    return Items(value.distinct_members()) if isinstance(value, Class) and value.is_enum else value


def is_indexable(value: Value) -> bool:
    if isinstance(value, Enumerated | Zipped):
        return all(
            map(is_indexable, value.iterables.items if isinstance(value, Zipped) else [value.iterable])
        )
    return isinstance(value, Indexable)


def length(cx: Context, value: Value, span: Span) -> Value:
    binary = partial(arithmetic.binary, cx, span=span)
    match value := as_sequence(cx, value, span):
        case Items():
            return Constant(len(value.items))
        case StaticList() | ArrayList():
            return lists.length(cx, value)
        case Range() if is_static(value):
            return Constant(range_length(constant_range(cx, value, span)))
        case Range():
            return library.call(cx, "_range_length", span, *parts(value))
        case Window():
            return binary(ir.BinaryOp.SUBTRACT, value.stop, value.start)
        case Enumerated():
            return length(cx, value.iterable, span)
        case Zipped():
            lengths = [length(cx, each, span) for each in value.iterables.items]
            return reduce(partial(binary, ir.BinaryOp.MIN), lengths) if lengths else Constant(0)
        case Choice():
            return distribute(
                cx, [without_none(cx, value, span)], span, lambda option: length(cx, option, span)
            )
    if found := methods.call_special(cx, value, "__len__", span):
        return found
    raise not_a_sequence(value, span)


def known_length(cx: Context, value: Value, span: Span) -> int | None:
    """It emits nothing."""
    match value:
        case Enumerated():
            return known_length(cx, value.iterable, span)
        case Zipped():
            lengths = [known_length(cx, each, span) for each in value.iterables.items]
            return None if None in lengths else min((each or 0 for each in lengths), default=0)
        case Range() if not is_static(value):
            return None
        case Window() if not (is_static(value.start) and is_static(value.stop)):
            return None
        case ArrayList(Columns(room=ir.Room())):
            return None
    return whole_constant(cx, length(cx, value, span), span, "a length") if is_indexable(value) else None


def make_iterator(cx: Context, iterable: Value) -> IteratorValue:
    return IteratorValue(iterable, Cell("iterator", cx.home(), (), is_internal=True))


def consume(cx: Context, value: Value, span: Span) -> Value:
    """What a loop goes through. An iterator is refused wherever CPython might find it exhausted."""
    value = without_none(cx, value, span)
    if methods.special(cx, value, "__iter__", span):
        iterator = methods.call_special(cx, value, "__iter__", span) or NONE
        is_own = methods.special(cx, iterator, "__next__", span)
        return consume(cx, library.call(cx, "_by_next", span, iterator) if is_own else iterator, span)
    if methods.special(cx, value, "__getitem__", span) and methods.special(cx, value, "__len__", span):
        return consume(cx, library.call(cx, "_by_index", span, value), span)
    if not isinstance(value, IteratorValue):
        return as_sequence(cx, value, span)
    home = value.used.home
    if home.routine is not cx.routine or home.loop != cx.state.loop or cx.env.get(value.used) is not None:
        hint = "write the call in the 'for' itself, or keep its items with list(...)"
        raise not_static(span, f"{describe(value)} cannot be kept: an earlier loop may have used it up", hint)
    cx.env.set(value.used, Binding(NONE, (), None, span))
    return value.iterable


def items_of(cx: Context, value: Value, span: Span) -> tuple[Value, ...]:
    """All the items, whose number must be known at build time."""
    value = consume(cx, value, span)
    if isinstance(value, Items):
        cx.charge_items(len(value.items), span)
        return value.items
    if isinstance(value, Choice):
        lengths = {known_length(cx, as_sequence(cx, option, span), span) for option in options_of(value)}
        if len(lengths) > 1 or (count := lengths.pop()) is None:
            raise not_static(span, "these rows differ in length", "give every row the same length")
        row = stabilise(cx, value, span)
        return tuple(stabilise(cx, index(cx, row, Constant(place), span), span) for place in range(count))
    if not is_indexable(value):
        return cx.evaluator.unrolled_items(cx, value, span)
    if (count := known_length(cx, value, span)) is None:
        raise unknown_length(span)
    check_length(count, span)
    cx.charge_items(count, span)
    value = stabilise(cx, value, span)
    return tuple(item_at(cx, value, Constant(place, is_literal=False), span) for place in range(count))


def unknown_length(span: Span) -> Exception:
    return not_static(span, UNKNOWN_LENGTH, "use a 'for' loop, or list()")


def not_a_sequence(value: Value, span: Span) -> Exception:
    if is_numeric(value):
        hint = "only a tuple or a list has items; to count up to a number, use range()"
    elif isinstance(value, Text):
        hint = advice.NO_NEW_TEXT
    elif isinstance(value, IteratorValue):
        hint = "put list() round it"
    elif function_name(value) or isinstance(value, Constant):
        hint = hint_for_number(value)
    else:
        hint = "use a tuple, a list or a range"
    return error_at(span, f"this is {describe(value)}, which has no items", hint)


def item_at(cx: Context, container: Value, place: Value, span: Span, name: str = "table") -> Value:
    """For a place that is valid, and counts from the front."""
    binary, known = partial(arithmetic.binary, cx, span=span), numeric(place)
    match container:
        case ArrayList():
            return arrays.read(cx, container, place, span)
        case Range():
            return binary(
                ir.BinaryOp.ADD, container.start, binary(ir.BinaryOp.MULTIPLY, place, container.step)
            )
        case Enumerated():
            return Items(
                (
                    binary(ir.BinaryOp.ADD, place, container.start),
                    item_at(cx, container.iterable, place, span),
                )
            )
        case Zipped():
            return Items(tuple(item_at(cx, each, place, span) for each in container.iterables.items))
        case Window(inner, start, stop, is_reversed):
            if is_reversed:
                place = binary(ir.BinaryOp.SUBTRACT, binary(ir.BinaryOp.SUBTRACT, stop, Constant(1)), place)
            return item_at(
                cx, inner, place if is_reversed else binary(ir.BinaryOp.ADD, start, place), span, name
            )
    items = _stored_items(cx, container, place, span)
    if not items:
        cx.fail(ir.Fault.BAD_INDEX, span, "there are no items")
        raise UnreachableError
    if known is not None:
        return lists.value_of(cx, items[int(known)], span)
    return table_lookup(cx, items, expr_of(cx, place, span), name, span) or pick(cx, items, place, span)


def index(cx: Context, container: Value, place: Value, span: Span, name: str = "table") -> Value:
    is_one_of_several = isinstance(container, Choice)

    def of_options(container: Value, place: Value) -> Value:
        if found := methods.call_special(cx, container, "__getitem__", span, place):
            return found
        if not isinstance(container := as_sequence(cx, container, span), Items | List | Range):
            raise not_a_sequence(container, span)
        # Every item is computed, in order, whichever is picked.
        container = stabilise(cx, container, span)
        if isinstance(place := _collapsed(cx, place, span), Number) and isinstance(
            container, Items | StaticList
        ):
            items = _stored_items(cx, container, place, span)
            if items and (found := table_lookup(cx, items, expr_of(cx, place, span), name, span)):
                return found
        return item_at(cx, container, valid_place(cx, container, place, span, is_one_of_several), span, name)

    return _each(cx, container, place, span, of_options)


def store_item(cx: Context, container: Value, place: Value, value: Value, span: Span) -> None:
    is_one_of_several = isinstance(container, Choice)

    def of_options(container: Value, place: Value) -> None:
        if methods.call_special(cx, container, "__setitem__", span, place, value):
            return
        if isinstance(container, Items) or string_of(container) is not None:
            raise error_at(
                span, f"{describe(container)} cannot be changed", "make it a list, with square brackets"
            )
        if not isinstance(container, List):
            raise not_a_sequence(container, span)
        place = valid_place(cx, container, _collapsed(cx, place, span), span, is_one_of_several)
        if isinstance(container, StaticList):
            lists.assign_item(cx, container, place, value, span)
        else:
            arrays.write(cx, container, place, value, span)

    if is_one_of_several:
        value = stabilise(cx, value, span)
    _each(cx, container, place, span, of_options)


def valid_place(
    cx: Context, container: Value, place: Value, span: Span, is_one_of_several: bool = False
) -> Value:
    """Check an index. The library's own are valid."""
    count = known_length(cx, container, span)
    if count is not None and not isinstance(place, Number):
        known = whole_constant(cx, place, span, "an index")
        if not -count <= known < count:
            hint = f"the first item is 0, and the last {count - 1}" if count else "there are no items"
            message = f"index {known} is out of range for {count} items"
            is_sure = is_literal(place) and not is_one_of_several and not isinstance(container, StaticList)
            detail = f"the index is {known}, and the length is {count}"
            raise cx.fault(ir.Fault.BAD_INDEX, span, message, hint, is_sure, detail)
        return Constant(known % count, is_literal=False)
    if cx.file.name in library.MODULES and count != 0:
        return place
    if isinstance(container, ArrayList):
        return arrays.checked_place(cx, container, place, span)
    if count == 0:
        cx.fail(ir.Fault.BAD_INDEX, span, "there are no items")
        raise UnreachableError
    return arrays.require_index(cx, place, length(cx, container, span), span)


def pick(cx: Context, items: tuple[Value, ...], place: Value, span: Span) -> Value:
    """`items[place]`, for a valid place and for values that a lookup table cannot hold."""
    place = stabilise(cx, place, span)
    if any(isinstance(item, Slot) for item in items) or common_hole(cx, items):
        return choose(cx, Choice(place, items), span, lambda item: lists.value_of(cx, item, span))
    return among_constants(cx, items, place, span) if all(map(is_static, items)) else Choice(place, items)


def take_slice(cx: Context, container: Value, bounds: list[Value], span: Span, is_copied: bool) -> Value:
    """Where it need not be copied, a slice of a list is a window onto that."""
    if numeric(bounds[2]) == 0:
        raise error_at(span, "a slice cannot have a step of 0", "leave the step out")
    sequence, is_known = as_sequence(cx, container, span), all(map(is_static, bounds))
    if not isinstance(sequence, Items | List | Range):
        raise not_a_sequence(container, span)
    is_whole_backwards = bounds == [NONE, NONE, Constant(-1)]
    is_plain = is_whole_backwards or bounds[2] in (NONE, Constant(1))
    if isinstance(sequence, ArrayList):
        is_copied |= cx.lessons.has(sequence.columns.key, Need.COPY)
        is_known &= known_length(cx, sequence, span) is not None and (is_copied or not is_plain)
    if is_known:
        cut = slice(*(None if end == NONE else whole_constant(cx, end, span, "a slice") for end in bounds))
        if (text := string_of(container)) is not None:
            return Constant(text[cut])
        if isinstance(sequence, Range):
            return range_value(constant_range(cx, sequence, span)[cut])
        items = items_of(cx, sequence, span)[cut]
        return (
            lists.make(cx, items, span, is_table=isinstance(sequence, StaticList))
            if isinstance(sequence, List)
            else Items(items)
        )
    if is_copied and not isinstance(sequence, List):
        hint = "use it in a 'for' or a built-in such as sum(), or slice a list"
        raise not_static(span, f"the bounds of this slice of {describe(container)} must be constants", hint)
    if isinstance(sequence, StaticList):
        is_copied |= any(isinstance(item, Slot) for item in lists.contents(cx, sequence))
    sequence, count = stabilise(cx, sequence, span), stabilise(cx, length(cx, sequence, span), span)
    if not is_plain:
        return library.call_in(cx, library.LISTS, "_stepped_slice", span, sequence, *bounds)
    start, stop = items_of(
        cx, library.call_in(cx, library.LISTS, "_slice_bounds", span, count, *bounds[:2]), span
    )
    window = stabilise(cx, Window(sequence, start, stop, is_whole_backwards), span)
    return cx.call(Builtin("list"), [window], span) if is_copied else window


def _each(
    cx: Context, container: Value, place: Value, span: Span, action: Callable[[Value, Value], Value | None]
) -> Value:
    if not isinstance(container, Choice):
        return action(container, place) or NONE
    container, place = stabilise(cx, container, span), stabilise(cx, place, span)
    return distribute(cx, [without_none(cx, container, span)], span, lambda option: action(option, place))


def _collapsed(cx: Context, place: Value, span: Span) -> Value:
    return Number(expr_of(cx, place, span)) if isinstance(place, Choice) else place


def _stored_items(cx: Context, container: Value, place: Value, span: Span) -> tuple[Value, ...]:
    if isinstance(container, Items):
        return container.items
    assert isinstance(container, StaticList)
    if not is_static(place):
        lists.prefer_arrays(cx, container, span)
    return lists.contents(cx, container)
