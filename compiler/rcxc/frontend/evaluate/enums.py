"""Enums at run time, and finding a number among constants such as their codes or a dict's keys."""

from collections.abc import Sequence

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate import records
from rcxc.frontend.evaluate.numbers import stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import Choice, Class, Constant, Member, Number, Value
from rcxc.ir import nodes as ir

MISSING = -1
_SPARSEST_TABLE = 3  # Entries of a table for each key. With more, a chain of tests is smaller.


def position(cx: Context, number: Value, codes: Sequence[int], span: Span, is_present: bool = False) -> Value:
    """Its index in `codes`, or `MISSING`."""
    if not codes:
        return Constant(MISSING)
    low, high = min(codes), max(codes)
    stable = stabilise(cx, number, span)
    assert isinstance(stable, Number)
    given = stable.expr
    places = {code: place for place, code in enumerate(codes)}
    offset = ir.Binary(ir.BinaryOp.SUBTRACT, given, ir.Const(low), span) if low else given
    found: ir.Expr
    if list(codes) == list(range(low, high + 1)):
        found = offset
    elif len(codes) > _SPARSEST_TABLE and high - low < _SPARSEST_TABLE * len(codes):
        table = tuple(places.get(code, 0 if is_present else MISSING) for code in range(low, high + 1))
        found = ir.Element(ir.LookupTable("places", table), offset, span)
    else:
        return Number(_search(given, sorted(places.items()), is_present))
    tests = (
        ir.Compare(ir.Relation.GREATER_EQUAL, given, ir.Const(low)),
        ir.Compare(ir.Relation.LESS_EQUAL, given, ir.Const(high)),
    )
    return Number(found if is_present else ir.Select(ir.Logical(True, *tests), found, ir.Const(MISSING)))


def as_choice(cx: Context, member: Number, enum: Class, span: Span) -> Value:
    cx.cache.kinds.rely_on(member)
    members = enum.distinct_members()
    cx.charge_items(len(members), span)
    return Choice(position(cx, member, [each.code for each in members], span, is_present=True), members)


def from_names(cx: Context, base: Class, name: Value, names: Value, span: Span) -> Class:
    """`Enum("Mode", "SEEK FLEE")`."""
    cls, words = records.class_from_names(cx, name, names, span, 'Enum("Mode", "SEEK FLEE")')
    cls.base, cls.is_enum, cls.is_int_enum = base, True, base.is_int_enum
    cls.members = {word: Member(cls, word, Constant(code), code) for code, word in enumerate(words, 1)}
    return cls


def _search(given: ir.Expr, places: list[tuple[int, int]], is_present: bool) -> ir.Expr:
    (code, place), half = places[0], len(places) // 2
    if len(places) > 2 * _SPARSEST_TABLE:
        is_low = ir.Compare(ir.Relation.LESS, given, ir.Const(places[half][0]))
        return ir.Select(
            is_low, _search(given, places[:half], is_present), _search(given, places[half:], is_present)
        )
    if len(places) == 1 and is_present:
        return ir.Const(place)
    others = _search(given, places[1:], is_present) if len(places) > 1 else ir.Const(MISSING)
    return ir.Select(ir.Compare(ir.Relation.EQUAL, given, ir.Const(code)), ir.Const(place), others)
