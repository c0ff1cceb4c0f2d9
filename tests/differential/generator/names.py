"""What generated code may refer to at one place."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: object = "int"  # Or "list", "function", or a `Class`.
    has_default: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple = ()
    results: int = 1
    is_pure: bool = False


@dataclass(frozen=True, eq=False)
class Class:
    name: str
    constructor: tuple  # Its parameters.
    fields: tuple  # Attributes that can be assigned.
    readable: tuple  # Class attributes and properties.
    lists: tuple
    methods: tuple
    base: "Class | None" = None

    def is_a(self, other):
        return self is other or (self.base is not None and self.base.is_a(other))


@dataclass(frozen=True)
class Sequence:
    name: str
    length: int | None  # A parameter's is not known.
    is_list: bool = False
    columns: int = 0  # Of a nested table.


@dataclass(frozen=True)
class Enumeration:
    name: str
    members: tuple
    is_int: bool


@dataclass
class Names:
    numbers: list = field(default_factory=list)  # Expressions that can be read.
    targets: list = field(default_factory=list)  # Those that can also be assigned.
    readings: list = field(default_factory=list)
    sequences: list = field(default_factory=list)
    functions: list = field(default_factory=list)
    classes: list = field(default_factory=list)
    objects: list = field(default_factory=list)  # (name, class)
    groups: list = field(default_factory=list)  # (name, class, length): tuples of objects.
    enumerations: list = field(default_factory=list)
    states: list = field(default_factory=list)  # (name, enumeration): variables that hold a member.
    reals: list = field(default_factory=list)  # Floats that no compiler can know.
    # What a definition offers. Each takes these names and a depth.
    values: list = field(default_factory=list)  # Give an expression for an integer.
    actions: list = field(default_factory=list)  # Give lines.
    assignments: list = field(default_factory=list)  # Likewise, but only for the routine that it is in.
    is_pure: bool = False  # Nothing but the routine's own locals may change.
    in_lambda: bool = False
    in_loop: bool = False
    results: int | None = None  # How many values `return` takes; None where it cannot stand.

    def inner(self, **changes):
        """What is defined in the copy is forgotten after it, as it may not have run."""
        lists = {name: list(value) for name, value in vars(self).items() if isinstance(value, list)}
        return replace(self, **lists | changes)

    def add_variable(self, name):
        self.numbers.append(name)
        self.targets.append(name)

    def add_object(self, name, cls):
        self.objects.append((name, cls))
        self.numbers += [f"{name}.{attribute}" for attribute in cls.fields + cls.readable]
        if not self.is_pure:
            self.targets += [f"{name}.{attribute}" for attribute in cls.fields]
        self.sequences += [replace(items, name=f"{name}.{items.name}") for items in cls.lists]
        self.functions += [replace(method, name=f"{name}.{method.name}") for method in cls.methods]
