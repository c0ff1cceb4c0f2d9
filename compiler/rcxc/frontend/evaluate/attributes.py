"""What follows a dot: fields, methods, properties, and the names in classes and modules."""

import ast

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.analysis.modules import Origin, shown_name
from rcxc.frontend.evaluate import (
    enums,
    imports,
    library,
    methods,
    records,
    reuse,
    sequences,
    variables,
)
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import hint_for_number, stabilise, without_none
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Cell
from rcxc.frontend.state.errors import AlreadyReportedError, not_static
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.shapes import as_number
from rcxc.frontend.state.values import (
    ArrayList,
    Builtin,
    Choice,
    Class,
    Constant,
    Descriptor,
    Function,
    Instance,
    Items,
    Layout,
    Member,
    Method,
    Module,
    Number,
    Record,
    Scalar,
    StaticList,
    Super,
    TaskValue,
    Text,
    Value,
    class_of,
    describe,
    function_name,
)

TASK_METHODS = ("start", "stop", "running")


def get(cx: Context, owner: Value, name: str, span: Span) -> Value:
    if isinstance(owner, Choice):
        owner = without_none(cx, owner, span)
        return distribute(cx, [owner], span, lambda option: get(cx, option, name, span))
    found = find(cx, owner, name, span)
    if found is None:
        raise _missing_error(cx, owner, name, span)
    return found


def find(cx: Context, owner: Value, name: str, span: Span) -> Value | None:
    if found := records.find_field(cx, owner, name, span):
        return found
    match owner:
        case Instance():
            found = _class_attribute(cx, owner.owner.lineage(), owner, name, span)
            if found and name in cx.inputs.assigned_attributes:
                variables.assume_unbound(cx, field_cell(cx, owner, name))
            return found
        case (
            Class(layout=Layout(is_tuple=True) as layout) | Items(owner=Class(layout=Layout() as layout))
        ) if name == "_fields":
            return Items(tuple(map(Constant, layout.names)))
        case Class() | Function() if name == "__name__":
            return Constant(owner.name.rpartition(".")[2])
        case Class():
            return owner.members.get(name) or _class_attribute(cx, owner.lineage(), owner, name, span)
        case Module():
            return imports.name_in(cx, owner, name, span)
        case Super():
            found = _class_attribute(cx, owner.after.lineage()[1:], owner.receiver, name, span)
            return found or (Builtin("object.__init__") if name == "__init__" else None)
        case Member() if name in ("value", "name"):
            return owner.value if name == "value" else Constant(owner.name)
        case Number(kind=Class(is_enum=True) as enum) if name == "value":
            return _value_of_member(cx, owner, enum, span)
        case Number(kind=Class(is_enum=True) as enum) if name == "name":
            return get(cx, enums.as_choice(cx, owner, enum, span), name, span)
        case Record(cls):
            return _class_attribute(cx, cls.lineage(), owner, name, span)
        case Items(owner=Class()) if name == "_replace":
            return Builtin("dataclasses.replace", owner)
        case Items(owner=Class() as cls) if found := _class_attribute(cx, cls.lineage(), owner, name, span):
            return found
        case StaticList() | ArrayList() | Items() if name[0] != "_" and hasattr(
            tuple if isinstance(owner, Items) else list, name
        ):
            method = library.find(cx, name, library.LISTS)
            return Method(method, owner) if isinstance(method, Function) else None
        case Number(kind=Scalar.INT) | Constant(value=int()) if name in ("to_bytes", "bit_length"):
            return (
                Method(method, owner)
                if isinstance(method := library.find(cx, f"_{name}"), Function)
                else None
            )
        case Constant(value=str()) | Text() if name[0] != "_" and hasattr(str, name):
            return Builtin(f"str.{name}", owner)
        case Member(owner=enum) | Number(kind=Class() as enum):
            cx.cache.kinds.rely_on(owner)
            return _class_attribute(cx, enum.lineage(), owner, name, span)
        case TaskValue() if name in TASK_METHODS:
            return Builtin(f"task.{name}", owner)
        case Descriptor(decorator="property") if name == "setter":
            return Builtin("property.setter", owner)
    return None


def set_(cx: Context, owner: Value, name: str, value: Value, span: Span) -> None:
    match owner:
        case Choice():
            stable = stabilise(cx, value, span)
            owner = without_none(cx, owner, span)
            distribute(cx, [owner], span, lambda option: set_(cx, option, name, stable, span))
        case Instance():
            _set_field(cx, owner, owner.owner, name, value, span)
        case Number(kind=Class(is_enum=False) as cls):
            _set_field(cx, owner, cls, name, value, span)
        case Record(cls) | Items(owner=Class() as cls):
            how = (
                f"value._replace({name}=...)"
                if isinstance(owner, Items)
                else f"dataclasses.replace(value, {name}=...)"
            )
            raise error_at(
                span,
                f"'{name}' cannot be assigned, since a {cls.name} never changes",
                f"make a new one: {how}",
            )
        case Class(scope=scope, is_enum=False) | Module(scope=scope) if (
            scope and scope.file.origin is not Origin.CORE
        ):
            if isinstance(owner, Class) and name not in cx.inputs.changed_class_attributes:
                hint = f"name the class itself: {owner.name}.{name}"
                raise error_at(span, "a class attribute cannot be assigned through another name", hint)
            variables.store(cx, variables.cell_in(cx, scope, name), value, span)
        case _:
            raise error_at(
                span, f"'{name}' cannot be assigned on {describe(owner)}", "use a variable of your own"
            )


def field_cell(cx: Context, instance: Instance, name: str) -> Cell:
    if name not in instance.fields:
        is_volatile = (
            name in instance.owner.changing_fields
            or cx.lessons.has(instance.owner, Need.REWRITTEN)
            or (name in cx.inputs.changed_attributes and not variables.is_core(instance.owner))
        )
        instance.fields[name] = Cell(
            f"{instance.name}.{name}", instance.home, (instance.key, name), is_volatile=is_volatile
        )
    return instance.fields[name]


def store_field(cx: Context, owner: Value, name: str, value: Value, span: Span) -> None:
    if isinstance(owner, Instance):
        reuse.store(cx, field_cell(cx, owner, name), value, span)
    else:
        assert isinstance(owner, Number) and isinstance(owner.kind, Class)
        records.set_pooled_field(cx, owner, owner.kind, name, value, span)


def _set_field(cx: Context, owner: Value, cls: Class, name: str, value: Value, span: Span) -> None:
    cell = methods.class_cell(cx, cls.lineage(), name)
    declared = variables.load(cx, cell, span) if cell else None
    if isinstance(declared, Descriptor) and declared.decorator == "property":
        if declared.setter is None:
            raise error_at(span, f"the property '{name}' has no setter", f"add a method under @{name}.setter")
        cx.call(declared.setter, [owner, value], span)
    elif variables.is_core(cls) and cx.file.origin is Origin.USER:
        hint = f"call it: {name}(...)" if declared else "keep the value in a variable of your own"
        raise error_at(span, f"'{name}' cannot be assigned on {describe(owner)}", hint)
    else:
        store_field(cx, owner, name, value, span)


def _class_attribute(
    cx: Context, lineage: list[Class], receiver: Value, name: str, span: Span
) -> Value | None:
    cell = methods.class_cell(cx, lineage, name)
    if cell is None:
        return None
    found = variables.load(cx, cell, span)
    match found:
        case Descriptor(decorator="staticmethod"):
            return found.function
        case Descriptor(decorator="classmethod"):
            cls = receiver if isinstance(receiver, Class) else class_of(receiver)
            return Method(found.function, cls or lineage[0])
        case _ if isinstance(receiver, Class):
            return found
        case Function():
            return Method(found, receiver)
        case Descriptor():
            return cx.call(found.function, [receiver], span)
        case TaskValue(target=Function() as function) if (
            function.node.args.args + function.node.args.posonlyargs
        ):
            home = receiver.home if isinstance(receiver, Instance) else found.home
            return TaskValue(Method(function, receiver), found.serial, home)
    return found


def _value_of_member(cx: Context, member: Number, enum: Class, span: Span) -> Value:
    members = enum.distinct_members()
    cx.charge_items(len(members), span)
    if all(each.value == Constant(each.code) for each in members):
        return Number(member.expr, is_stable=member.is_stable)
    # Otherwise the members are numbered in order.
    values = tuple(each.value for each in members)
    return sequences.pick(cx, values, Number(member.expr), span)


def _constructors(cls: Class) -> list[tuple[Class, ast.FunctionDef]]:
    return [
        (base, node)
        for base in cls.lineage()
        if base.scope and isinstance(base.scope.facts.node, ast.ClassDef)
        for node in base.scope.facts.node.body
        if isinstance(node, ast.FunctionDef) and node.name == "__init__"
    ]


def _is_local_of_constructor(cls: Class, name: str) -> bool:
    return any(
        base.scope and name in base.scope.file.facts.scopes[node].bindings
        for base, node in _constructors(cls)
    )


def _skipped_constructor(cls: Class, field: str) -> Class | None:
    """The base whose `__init__` assigns this field, if a subclass overrides that `__init__`."""
    for base, node in _constructors(cls)[1:]:
        if any(isinstance(inner, ast.Attribute) and inner.attr == field for inner in ast.walk(node)):
            return base
    return None


def _missing_error(cx: Context, owner: Value, name: str, span: Span) -> Exception:
    cls = owner if isinstance(owner, Class) else owner.after if isinstance(owner, Super) else class_of(owner)
    match owner:
        case _ if cls:
            known = [n for base in cls.lineage() if base.scope for n in base.scope.cells]
            known += (
                owner.fields
                if isinstance(owner, Instance)
                else owner.names
                if isinstance(owner, Record)
                else ()
            )
            known += cls.layout.names if cls.layout else ()
            hint = advice.unknown_attribute(
                [base.name for base in cls.lineage() if variables.is_core(base)], name, known
            )
            if name in cls.changing_fields or name in known or _is_local_of_constructor(cls, name):
                hint = f"give it a first value in __init__, as in self.{name} = 0"
            if isinstance(owner, Instance) and (base := _skipped_constructor(cls, name)):
                hint = f"{base.name}'s __init__ assigns it: call super().__init__(...) in that of {cls.name}"
            return error_at(span, f"{cls.name} has no attribute '{name}'", hint)
        case Module(is_loading=True):
            message = f"'{name}' is not yet defined in {owner.name}, because the modules import each other"
            return error_at(span, message, "move what they share to a third file")
        case Module() if owner.scope and name in owner.scope.facts.bindings and cx.diagnostics.failures:
            return AlreadyReportedError()
        case Module():
            shown = shown_name(owner.name)
            hint = advice.unknown_attribute([shown], name, imports.public_names(cx, owner))
            return error_at(span, f"the module {shown} has no '{name}'", hint)
        case StaticList() | ArrayList() | Items():
            hint = (
                "use a list, with square brackets"
                if hasattr(list, name)
                else advice.unknown_attribute([], name, dir(list))
            )
        case Number(kind=Scalar.INT):
            # Once the call is inlined or the loop unrolled, it may turn out to be a member of one IntEnum.
            hint = "leave out the dot; to use an IntEnum's own names, keep plain numbers out of the variable"
            return not_static(span, f"this is a number, which has no attribute '{name}'", hint)
        case TaskValue():
            hint = advice.unknown_attribute([], name, TASK_METHODS)
        case Function() | Method() if name in TASK_METHODS:
            hint = f"to run it as a task, write @task above 'def {function_name(owner)}'"
        case _:
            hint = "leave out the dot" if as_number(cx, owner) else hint_for_number(owner)
    return error_at(span, f"this is {describe(owner)}, which has no attribute '{name}'", hint)


def name_span(cx: Context, node: ast.Attribute) -> Span:
    """Just the name after the dot."""
    span = cx.span(node)
    if span.source is not cx.file.source or node.end_lineno is None or node.end_col_offset is None:
        return span
    return Span(
        span.source, node.end_lineno, max(0, node.end_col_offset - len(node.attr)), node.end_col_offset
    )
