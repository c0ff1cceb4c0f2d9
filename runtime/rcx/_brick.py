"""The primitives that the API is written on. The compiler supplies them; see `rcxc.ir.primitives`.

Under plain Python there is no brick, so each says what to run instead.
"""

import sys
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])


def no_brick() -> NoReturn:
    program = sys.argv[0] if sys.argv[0].endswith(".py") else "FILE"
    raise SystemExit(
        "This is a robot program: it needs a brick, so plain Python cannot run it.\n"
        f"  On a virtual brick:  rcxpy run {program}\n"
        f"  On a real brick:     rcxpy flash {program}"
    )


class Watch:
    """A stopwatch; restart it before reading it."""


# fmt: off
def sensor_raw(port: int, /) -> int: no_brick()
def sensor_boolean(port: int, /) -> int: no_brick()
def sensor_value(port: int, /) -> int: no_brick()
def battery() -> int: no_brick()
def ticks() -> int: no_brick()
def random(highest: int, /) -> int: no_brick()
def message() -> int: no_brick()
def heard(index: int, /) -> int: no_brick()
def buttons() -> int: no_brick()
def remote() -> int: no_brick()

def motor(mask: int, mode: int, power: int, /) -> None: no_brick()
def set_sensor(port: int, kind: int, mode: int, /) -> None: no_brick()
def clear_sensor(port: int, /) -> None: no_brick()
def tone(hertz: int, ticks: int, /) -> None: no_brick()
def sound(number: int, /) -> None: no_brick()
def show(decimals: int, value: int, /) -> None: no_brick()
def text(words: str, /) -> None: no_brick()
def clear_display() -> None: no_brick()
def seed(value: int, /) -> None: no_brick()
def send_message(value: int, /) -> None: no_brick()
def clear_message() -> None: no_brick()
def clear_heard() -> None: no_brick()
def load_packet(index: int, value: int, /) -> None: no_brick()
def send_packet(length: int, /) -> None: no_brick()
def ir_range(is_long: bool, /) -> None: no_brick()

def wait(milliseconds: int, /) -> None: no_brick()
def idle() -> None: no_brick()
def restart(watch: Watch, /) -> None: no_brick()
def elapsed(watch: Watch, /) -> int: no_brick()
def elapsed_seconds(watch: Watch, /) -> int: no_brick()
def elapsed_after(watch: Watch, skipped: int, /) -> int: no_brick()


# A warning at the program's call of this API function. There is none if the API itself made the call.
def warn(message: str, hint: str, /) -> None: no_brick()

# Tells the simulator what is built onto the brick; see `rcxc.ir.primitives.Device`. It makes no code.
def declare(kind: str, /, *numbers: float) -> None: pass

# Between these two, no other task gets past `acquire` for the same object. Plain Python has no tasks.
def acquire(guarded: object, /) -> None: pass
def release(guarded: object, /) -> None: pass

# Questions for the compiler, so that what is unused costs nothing.
def is_float(value: float, /) -> bool: no_brick()
def is_constant(value: object, /) -> bool: no_brick()
def largest_int() -> int: return 2**31 - 1  # On the PC too, since modules ask as they are imported.
def is_mentioned(attribute: str, /) -> bool: no_brick()
def is_stacked(port: int, /) -> bool: no_brick()  # Whether a touch and a light sensor share it.

# The value, which is known not to be None.
def known(value: Any, /) -> Any: no_brick()

# Whether it is below 0, or is -0.0.
def sign_bit(value: float, /) -> bool: no_brick()

# A function of CPython's `math`, on constants.
def on_pc(function: str, /, *operands: float) -> Any: no_brick()

# What containers are written on; see `rcxc.frontend.evaluate.list_primitives`.
def append(values: list[Any], item: object, /) -> None: no_brick()
def is_editable(values: list[Any], /, *places: int) -> bool: no_brick()
def splice(values: list[Any], start: int, stop: int, items: object, /) -> None: no_brick()
def shorten(values: list[Any], count: int, /) -> None: no_brick()
def rearrange(values: list[Any], keys: list[Any] | None, is_descending: bool, /) -> bool: no_brick()
def buffer(length: int | None, /) -> list[Any]: no_brick()
def require_room(values: list[Any], used: int, /) -> None: no_brick()
def unzip(*pairs: object) -> tuple[list[Any], list[Any]]: no_brick()
def distinct(items: object, /) -> list[Any]: no_brick()
def change_keys(keys: list[Any], place: int, new: tuple[Any, ...], /) -> None: no_brick()
def find(keys: list[Any], key: object, /) -> int: no_brick()

# A function of the API that is compiled once, and not inlined. Its floats must be sure to stay finite.
def shared(function: _Function, /) -> _Function: return function

def contextmanager(function: Any, /) -> Any: return function
def namedtuple(name: str, fields: object, /) -> Any: no_brick()
# fmt: on
