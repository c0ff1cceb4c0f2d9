"""What one run of the translation learns for the next.

A variable's or a list's form is chosen where it is first met, and the cheapest is tried first. A later line
may need more, and then the program is translated again.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from rcxc.frontend.state.values import Class, Key, Value


class Need(Enum):
    ALWAYS_WIDE = auto()  # A variable that other routines assign or tasks read has only its declared shape.
    REUSE = auto()  # A variable keeps its list or object, and a new one is copied into that.
    NO_REUSE = auto()  # That was tried, but something else refers to it.
    ARRAYS = auto()  # A list is indexed at run time.
    SLOTS = auto()  # Its items change, and each is a variable.
    NO_ARRAYS = auto()  # Its items have no common shape.
    GROWTH = auto()
    COPY = auto()  # A list changes while a loop goes through a slice of it.
    BY_VALUE = auto()  # A class's objects never change, and are copied.
    REWRITTEN = auto()  # Its fields are all variables, since a new object may be copied into an old one.
    POOLED = auto()  # Its objects change, and any number is made.


@dataclass
class Lessons:
    shapes: dict[Key, Value] = field(default_factory=dict)  # Declared for a variable, or a list's items.
    classes: dict[object, Class] = field(default_factory=dict)  # Kept, since those shapes name them.
    count: int = 0
    _needs: set[tuple[object, Need]] = field(default_factory=set)

    def has(self, key: Key | Class, need: Need) -> bool:
        return bool(self._needs) and (key, need) in self._needs

    def learn(self, key: Key | Class, need: Need) -> bool:
        """Says whether that is news."""
        if is_new := not self.has(key, need):
            self._needs.add((key, need))
            self.count += 1
        return is_new

    def shape(self, key: Key) -> Value | None:
        return self.shapes.get(key) if self.shapes else None

    def declare(self, key: Key, shape: Value) -> None:
        self.shapes[key] = shape
        self.count += 1
