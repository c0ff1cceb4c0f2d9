"""What a brick asks of the software that it runs: the bare ROM, LEGO's firmware or leJOS."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from rcx import Button
from rcxc.artifact import SourceMap
from rcxc.formats.lego_image import Image
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.happenings import OnDisplay

ROM_VERSION = bytes((0, 3, 0, 1))


@dataclass(frozen=True)
class Switches:
    """What software can do to its own brick."""

    power_off: Callable[[], None]
    power_on: Callable[[], None]
    erase: Callable[[], None]
    unlock: Callable[[FirmwareImage], None]


class System(ABC):
    """By default it holds no program, and its buttons do nothing."""

    def __init__(self, hardware: Hardware, switches: Switches) -> None:
        self.hardware = hardware
        self.switches = switches

    @abstractmethod
    def receive(self, body: bytes) -> None: ...

    @abstractmethod
    def switch_on(self) -> None: ...

    @abstractmethod
    def switch_off(self) -> None: ...

    @property
    def is_running(self) -> bool:
        return False

    @property
    def display(self) -> OnDisplay:
        return self.hardware.shown

    @property
    def bytecodes(self) -> int:
        processor = self.hardware.processor
        if processor is None:
            return 0
        processor.interrupt()
        return processor.bytecodes

    @property
    def free_memory(self) -> int:
        return 0

    def stored_program(self, slot: int) -> Image | bytes | None:
        return None

    def load(self, image: bytes, slot: int, name: str) -> None:
        raise ValueError("a brick without firmware takes no program")

    def attach(self, source_map: SourceMap) -> None:
        if (processor := self.hardware.processor) is not None:
            processor.interrupt()
            processor.source_map = source_map
            processor.forget_code()

    def close(self) -> None:
        """Another system takes its place."""
        self.switch_off()

    def press_run(self) -> None:
        return

    def press_prgm(self) -> None:
        return

    def set_button(self, button: Button, is_down: bool) -> None:
        """View or Prgm, for a program to read."""
        return
