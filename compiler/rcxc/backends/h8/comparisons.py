"""Compares two integers in the fewest bits that their ranges allow, and branches."""

from typing import NamedTuple

from rcxc.backends.h8.emitter import Emitter, high_byte, low_byte
from rcxc.backends.h8.steps import Word, Words
from rcxc.backends.h8.words import is_byte
from rcxc.formats.h8.nodes import Register, Symbol
from rcxc.ir.arithmetic import MIRRORED
from rcxc.ir.bounds import contains, join
from rcxc.ir.nodes import Bounds, Relation, Type


class Branches(NamedTuple):
    signed: str
    unsigned: str


BRANCHES = {
    Relation.EQUAL: Branches("beq", "beq"),
    Relation.NOT_EQUAL: Branches("bne", "bne"),
    Relation.LESS: Branches("blt", "bcs"),
    Relation.LESS_EQUAL: Branches("ble", "bls"),
    Relation.GREATER: Branches("bgt", "bhi"),
    Relation.GREATER_EQUAL: Branches("bge", "bcc"),
}
_BY_SIGN = {Relation.LESS: "bmi", Relation.GREATER_EQUAL: "bpl"}
_INCLUSIVE = {Relation.GREATER: Relation.GREATER_EQUAL, Relation.LESS_EQUAL: Relation.LESS}  # With 1 more.
_EQUALITIES = (Relation.EQUAL, Relation.NOT_EQUAL)


def compare(
    out: Emitter,
    relation: Relation,
    left: Words,
    right: Words,
    of_left: Bounds,
    of_right: Bounds,
    target: Symbol,
) -> None:
    if isinstance(left[-1], int) and isinstance(right[-1], Register):
        relation, left, right, of_left, of_right = MIRRORED[relation], right, left, of_right, of_left
    if len(left) == 1:
        _words(out, relation, out.register(left[0]), right[0], join(of_left, of_right), target)
    elif all(word == 0 for word in right) and relation in _BY_SIGN:
        _words(out, relation, out.register(left[0]), 0, Type.INT16.bounds, target)
    elif relation in _EQUALITIES:
        unequal = out.new_label() if relation is Relation.EQUAL else target
        _words(out, Relation.NOT_EQUAL, out.register(left[1]), right[1], Type.INT16.bounds, unequal)
        _words(out, relation, out.register(left[0]), right[0], Type.INT16.bounds, target)
        if unequal is not target:
            out.place(unequal)
    else:
        # `subx` never sets Z, so the flags are those of the whole difference.
        low, other, high = out.register(left[1]), out.register(right[1]), out.copy(left[0])
        with out.together():
            out.emit("cmp.w", other, low)
            out.emit("subx", low_byte(right[0]), high.low)
            out.emit("subx", high_byte(right[0]), high.high)
            out.emit(BRANCHES[relation].signed, target)


def _words(
    out: Emitter, relation: Relation, left: Register, right: Word, values: Bounds, target: Symbol
) -> None:
    is_signed = values.low < 0
    branch = BRANCHES[relation][not is_signed]
    if isinstance(right, int) and relation in _INCLUSIVE and right & 0xFF == 0xFF and right < values.high:
        return _words(out, _INCLUSIVE[relation], left, right + 1, values, target)
    test: tuple[str, Word, Register]
    if right == 0 and (is_signed or relation in _EQUALITIES):
        test, branch = ("mov.w", left, left), _BY_SIGN.get(relation, branch)
    elif is_byte(values) or contains(Type.INT8.bounds, values):
        test = "cmp.b", right if isinstance(right, int) else right.low, left.low
    elif isinstance(right, int) and right & 0xFF == 0 and relation in _BY_SIGN:
        test = "cmp.b", right >> 8, left.high
    else:
        test = "cmp.w", out.register(right), left
    with out.together():
        out.emit(*test)
        out.emit(branch, target)
