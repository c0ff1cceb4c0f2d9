"""Links a program with as much of the runtime as it uses."""

import struct
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rcxc.errors import UserError
from rcxc.formats import native_image
from rcxc.formats.h8.linker import Linked, Memory, NoRoomError, link
from rcxc.formats.h8.nodes import Data, Label, Place, Section, Space, Symbol
from rcxc.formats.h8.parser import parse
from rcxc.formats.native_image import FAULT_NAMES, News, State, Tag, Variable
from rcxc.formats.opcodes import KEY, TOGGLE, Op

# In the order of the image, which begins with the header. What a program calls most comes nearest to it.
SOURCES = (
    "hardware", "power", "display", "control", "tick", "infrared", "pc", "sound", "sensors", "random",
    "floats", "time", "tasks", "motors", "output", "divide", "multiply",
)  # fmt: skip
SYSTEM_STACK = range(0xFDC0, 0xFDF0)  # For the tick, the scheduler and standby.
MEMORY = Memory(
    main=range(native_image.START, native_image.END),
    chip=range(SYSTEM_STACK.stop, Variable.RANDOM_STATE),
    eight=range(native_image.VARIABLES_END, 0xFF80),
)
STACK_RESERVE = 28  # On a task's stack: 20 bytes for the deepest routine of the runtime, and an interrupt.


class TaskStack(NamedTuple):
    entry: str
    size: int  # The bytes that the task's own code puts on it.


def task_record(number: int) -> Symbol:
    return Symbol(f"rt_task_{number}")


def link_program(sections: Sequence[Section], tasks: Sequence[TaskStack]) -> Linked:
    """The first task is the one that Run starts."""
    try:
        return link([*runtime(), *_stacks(tasks), *sections, _ring(tasks)], ["header"], MEMORY)
    except NoRoomError as error:
        if error.place is Place.EIGHT:
            raise
        what = "its code needs" if error.place is Place.TEXT else "its variables and stacks need"
        raise UserError(
            f"the program does not fit the brick: {what} {error.needed:,} bytes, and {error.room:,} are free",
            "make its lists and tables shorter, or move repeated code into a function",
        ) from None


@cache
def runtime() -> list[Section]:
    folder = Path(__file__).parent
    sources = [(folder / f"{name}.s").read_text(encoding="utf-8") for name in SOURCES]
    sources += (
        f".section .text\nrt_fail_{name.lower()}: mov.b #{state}, r0l\nbra fail"
        for state, name in enumerate(FAULT_NAMES, State.FAILED)
    )
    return parse("\n".join(sources), _constants())


def _constants() -> dict[str, int]:
    """What the assembly shares with the PC and the simulator."""
    opcodes = (Op.PING, Op.VERSIONS, Op.UPLOAD_DATALOG, Op.DELETE_FIRMWARE, Op.REMOTE)
    texts = {
        "SIGNATURE": struct.unpack(">3H", native_image.SIGNATURE),
        "VERSION_MARK": struct.unpack(">2H", native_image.VERSION_MARK),
        "KEY": struct.unpack("<2HB", KEY),
    }
    return {
        **{member.name: member.value for member in (*Variable, *State, *News, *Tag, *opcodes)},
        **{f"{name}_{index}": part for name, parts in texts.items() for index, part in enumerate(parts)},
        "MESSAGE": Op.MESSAGE.value,
        "TOGGLE": TOGGLE,
        "SENDING": native_image.SENDING,
        "LONGEST_READ": native_image.LONGEST_READ,
        "LOG_TOP": native_image.LOG_TOP,
        "LOG_ENTRY": native_image.LOG_ENTRY.size,
        "STANDBY_CODE": SYSTEM_STACK.start,
        "SYSTEM_STACK": SYSTEM_STACK.stop,
        "EIGHT_END": MEMORY.eight.stop,
    }


def _stacks(tasks: Sequence[TaskStack]) -> Iterator[Section]:
    for number, task in enumerate(tasks):
        yield Section(Place.CHIP, [Space(STACK_RESERVE + task.size), Label(f"rt_stack_{number}")])


def _ring(tasks: Sequence[TaskStack]) -> Section:
    """The records that tasks.s describes."""
    items: list[Label | Data] = []
    for number, task in enumerate(tasks):
        stack, following = f"rt_stack_{number}", task_record((number + 1) % len(tasks))
        fields = (0, 0, following, Symbol(stack), Symbol(task.entry))
        items += [Label(task_record(number).name), Data(2, fields)]
    return Section(Place.TEXT, tuple(items))
