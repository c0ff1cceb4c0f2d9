"""Dataclasses and named tuples: their fields, and the values that a call of the class gives those."""

import ast
from dataclasses import replace

from rcxc.diagnostics import Span, did_you_mean, error_at
from rcxc.frontend.analysis.scopes import last_name
from rcxc.frontend.evaluate import arrays, sequences, variables
from rcxc.frontend.evaluate.arguments import Arguments
from rcxc.frontend.evaluate.numbers import numeric, stabilise, string_of
from rcxc.frontend.state.cache import Pool
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Home
from rcxc.frontend.state.values import (
    NONE,
    TRUE,
    ArrayList,
    Builtin,
    Class,
    Columns,
    Constant,
    FieldSpec,
    Instance,
    Items,
    Layout,
    Number,
    Record,
    Value,
    class_of,
    describe,
    parts,
)
from rcxc.ir import nodes as ir

_OPTIONS = {"frozen": "is_frozen", "eq": "has_equality", "order": "has_order"}


def dataclass_(cx: Context, span: Span, cls: Value = NONE, **options: Value) -> Value:
    if unknown := options.keys() - {*_OPTIONS, "slots", "repr", "kw_only", "unsafe_hash"}:
        raise error_at(
            span, f"dataclass() does not take '{min(unknown)}' on the brick", "it takes frozen, eq and order"
        )
    settings = Items(tuple(options.get(name, Constant(name == "eq")) for name in _OPTIONS))
    return Builtin("dataclass.with_options", settings) if cls == NONE else decorate(cx, span, settings, cls)


def decorate(cx: Context, span: Span, settings: Items, cls: Value) -> Class:
    if not isinstance(cls, Class) or cls.scope is None:
        raise error_at(
            span, f"@dataclass needs a class, but is given {describe(cls)}", "put it just above 'class'"
        )
    is_frozen, has_equality, has_order = (bool(numeric(setting)) for setting in settings.items)
    cls.layout = Layout(annotated_fields(cx, cls, span), False, is_frozen, has_equality, has_order)
    return cls


def field_(
    cx: Context,
    span: Span,
    *,
    default: Value | None = None,
    default_factory: Value | None = None,
    init: Value = TRUE,
    compare: Value = TRUE,
    repr: Value = TRUE,
) -> FieldSpec:
    return FieldSpec("", default, default_factory, *(bool(numeric(each)) for each in (init, compare, repr)))


def namedtuple_(cx: Context, span: Span, name: Value, names: Value, *, defaults: Value = NONE) -> Class:
    cls, fields = class_from_names(cx, name, names, span, 'namedtuple("Point", "x y")')
    values = () if defaults == NONE else sequences.items_of(cx, stabilise(cx, defaults, span), span)
    if len(values) > len(fields):
        raise error_at(span, "there are more defaults than fields", "give them for the last fields")
    given = [None] * (len(fields) - len(values)) + list(values)
    cls.layout = Layout(tuple(map(FieldSpec, fields, given)), is_tuple=True)
    return cls


def class_from_names(
    cx: Context, name: Value, names: Value, span: Span, example: str
) -> tuple[Class, list[str]]:
    """A blank class, and the names for its fields or members."""
    title, spelt = string_of(name) or "", string_of(names)
    words = (
        spelt.replace(",", " ").split()
        if spelt
        else [string_of(each) or "" for each in sequences.items_of(cx, names, span)]
    )
    if not all(word.isidentifier() for word in (title, *words)):
        raise error_at(span, "this needs a name for the class, and the names in it", f"write {example}")
    return lasting_class(cx, cx.key_at(span), title, cx.is_setup and cx.frame.scope.parent is None), words


def lasting_class(cx: Context, key: object, name: str, is_made_once: bool) -> Class:
    """A blank class. If it is made once, every run of the translation gets the same object."""
    blank = Class(name, None, is_lasting=is_made_once)
    kept = cx.lessons.classes.setdefault((key, name), blank) if is_made_once else blank
    vars(kept).update(vars(blank))
    return kept


def annotated_fields(cx: Context, cls: Class, span: Span) -> tuple[FieldSpec, ...]:
    assert cls.scope is not None
    node = cls.scope.facts.node
    assert isinstance(node, ast.ClassDef)
    fields = {each.name: each for each in cls.layout.fields} if cls.layout else {}
    for line in node.body:
        if isinstance(line, ast.AnnAssign) and "ClassVar" not in ast.unparse(line.annotation):
            name = last_name(line.target)
            given = variables.load(cx, cls.scope.cells[name], span) if line.value else None
            fields[name] = (
                replace(given, name=name) if isinstance(given, FieldSpec) else FieldSpec(name, given)
            )
    return tuple(fields.values())


def bind_fields(cx: Context, cls: Class, arguments: Arguments, span: Span) -> dict[str, Value]:
    assert cls.layout is not None
    names = [each.name for each in cls.layout.fields if each.is_parameter]
    usage = f"call it as {cls.name}({', '.join(names)})"
    given = dict(zip(names, arguments.positional, strict=False))
    if len(arguments.positional) > len(names):
        raise error_at(span, f"{cls.name}() is given too many arguments", usage)
    for name in arguments.keywords:
        if name in given or name not in names:
            problem = f"is given '{name}' twice" if name in given else f"has no field '{name}'"
            raise error_at(
                arguments.span(cx, name, span), f"{cls.name}() {problem}", did_you_mean(name, names) or usage
            )
    given = {name: stabilise(cx, value, span) for name, value in (given | arguments.keywords).items()}
    values = {}
    for each in cls.layout.fields:
        if value := given.get(each.name) or each.default:
            values[each.name] = value
        elif each.factory:
            with cx.inside(
                replace(cx.frame, scope=replace(cx.frame.scope, key=(cx.frame.scope.key, each.name)))
            ):
                values[each.name] = stabilise(cx, cx.call(each.factory, [], span), span)
        elif each.is_parameter:
            raise error_at(span, f"{cls.name}() needs a value for '{each.name}'", usage)
    return values


def field_of(cx: Context, value: Value, name: str, span: Span) -> Value:
    found = find_field(cx, value, name, span)
    if found is None:
        raise error_at(span, f"the field '{name}' has no value yet", "assign it in __post_init__")
    return found


def find_field(cx: Context, value: Value, name: str, span: Span) -> Value | None:
    match value:
        case Instance() if name in value.fields and cx.env.get(value.fields[name]) is not None:
            return variables.load(cx, value.fields[name], span)
        case Record(names=names) | Items(owner=Class(layout=Layout(names=names))) if name in names:
            stable = stabilise(cx, value, span) if any(map(may_fail, parts(value))) else value
            return parts(stable)[names.index(name)]
        case Number(kind=Class(is_enum=False) as cls) if _is_pooled_field(cx, cls, name, span):
            return arrays.read(cx, _pooled_field(cx, cls, name, span), _index(value), span)
    return None


def set_pooled_field(cx: Context, owner: Number, cls: Class, name: str, value: Value, span: Span) -> None:
    arrays.write(cx, _pooled_field(cx, cls, name, span), _index(owner), value, span)


def pool_of(cx: Context, cls: Class, span: Span) -> Pool:
    if cls not in cx.cache.pools:
        room = ir.Room(cls.name, span, ir.Var("room", span), "objects")
        cx.cache.pools[cls] = Pool(ir.Var(f"{cls.name}.count", span, is_global=True), room, {})
        cx.cache.rooms.append(room)
    return cx.cache.pools[cls]


def _is_pooled_field(cx: Context, cls: Class, name: str, span: Span) -> bool:
    """In a loop, a field may be read above the line that makes the first object."""
    if name in pool_of(cx, cls, span).fields or (cls.layout and name in cls.layout.names):
        return True
    lineage = cls.lineage()
    is_in_class = any(base.scope and name in base.scope.cells for base in lineage)
    return not is_in_class and any(name in base.assigned_fields for base in lineage)


def _pooled_field(cx: Context, cls: Class, name: str, span: Span) -> ArrayList:
    pool = pool_of(cx, cls, span)
    if name not in pool.fields:
        home = Home(0, cx.main, 0)
        pool.fields[name] = Columns((cls, name), f"{cls.name}.{name}", span, home, 0, room=pool.room)
        arrays.use_declared_shape(cx, pool.fields[name])
    return ArrayList(pool.fields[name])


def compared_fields(cx: Context, value: Value, span: Span) -> Items:
    cls = class_of(value)
    assert cls and cls.layout
    return Items(
        tuple(field_of(cx, value, each.name, span) for each in cls.layout.fields if each.is_compared)
    )


def may_fail(value: Value) -> bool:
    """Whether leaving it unused could hide a fault."""
    return (
        not isinstance(value.expr, ir.Load) and not value.is_stable
        if isinstance(value, Number)
        else any(map(may_fail, parts(value)))
    )


def _index(pooled: Number) -> Number:
    return Number(pooled.expr, is_stable=pooled.is_stable)
