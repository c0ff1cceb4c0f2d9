"""A virtual RCX: its buttons and ports, and the firmware that it acts as."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from rcx import Button
from rcxc.artifact import Artifact, SourceMap
from rcxc.errors import UserError
from rcxc.formats import lego_image
from rcxhost.link.downloads.fast_stub import TRIAL_SECONDS, stub_line
from rcxhost.link.firmware_image import BLANK, RELEASES, FirmwareImage, Release
from rcxhost.link.packets import NORMAL
from rcxhost.platforms import DEFAULT, PUBLISHED, Firmware, load, platform_of_image
from rcxhost.sim.air import Air, Position
from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.emulated.monitors.monitor import ImageMonitor
from rcxhost.sim.brick.emulated.rom.loader import LoaderState
from rcxhost.sim.brick.emulated.system import ChooseMonitor, EmulatedSystem, known_monitor
from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.profile import Profile
from rcxhost.sim.brick.happenings import Happening, MotorChanged, OnDisplay, Started
from rcxhost.sim.brick.rom.loader import Loader
from rcxhost.sim.brick.rom.system import Switches, System
from rcxhost.sim.timeline import HeadStart


class Brick:
    """It starts switched on and idle, and has been so for `uptime` seconds."""

    def __init__(
        self,
        air: Air,
        name: str = "brick",
        firmware: Firmware | str = DEFAULT.firmware,
        position: Position | None = None,
        uptime: float = 0.0,
    ) -> None:
        hardware = self._hardware = Hardware(air, name, position, self._receive)
        hardware.switched_on_at -= uptime
        self.name = name
        self.sensors = hardware.sensors
        self.battery = hardware.battery
        self.motors = hardware.motors
        self.infrared = hardware.infrared
        self.is_on = True
        self.release: Release | None = None  # None for an unknown firmware.
        self.firmware_image: bytes | None = None  # The last that was downloaded and started.
        self.models_stub = True  # Or else it executes our fast-mode stub too, which takes longer.
        self._is_starting_up = self._is_ahead = False
        self._switches = Switches(self.switch_off, self.switch_on, self._erase, self._unlock)
        self._system: System = Loader(hardware, self._switches)
        self.install(firmware)

    @property
    def firmware(self) -> Firmware | None:
        return self.release.firmware if self.release else None

    @property
    def is_running(self) -> bool:
        return self._system.is_running or self._hardware.endings_to_come > 0

    @property
    def is_fast(self) -> bool:
        return self.infrared.line != NORMAL

    @property
    def is_sounding(self) -> bool:
        return self._hardware.speaker.is_playing or self._hardware.is_beeping

    @property
    def fault(self) -> UserError | None:
        """What stopped the program, if it failed."""
        return self._hardware.fault

    @property
    def display(self) -> OnDisplay:
        return self._system.display

    @property
    def bytecodes(self) -> int:
        """How many its firmware has run."""
        return self._system.bytecodes

    @property
    def bytes_sent(self) -> int:
        return self.infrared.bytes_sent

    @property
    def now(self) -> float:
        """While it executes, it is a little ahead of the world."""
        return self._hardware.now - self._hardware.timeline.lead

    @property
    def processor(self) -> Cpu:
        assert isinstance(self._system, EmulatedSystem), "a fast model has no processor"
        return self._system.board.cpu

    @property
    def free_memory(self) -> int:
        return self._system.free_memory

    @property
    def deaf_after_sending(self) -> float:
        """Seconds for which it misses bytes after it has sent, as the real ROM sometimes does."""
        return self.infrared.deaf_after_sending

    @deaf_after_sending.setter
    def deaf_after_sending(self, seconds: float) -> None:
        self.infrared.deaf_after_sending = seconds

    @property
    def tears_clock(self) -> bool:
        """Whether a fast model tears every reading of its clock that firmware now and then does."""
        return self._hardware.tears_clock

    @tears_clock.setter
    def tears_clock(self, does: bool) -> None:
        self._hardware.tears_clock = does

    def watch(self, watcher: Callable[[Happening], object]) -> None:
        self._hardware.watchers.append(watcher)

    def unwatch(self, watcher: Callable[[Happening], object]) -> None:
        self._hardware.watchers.remove(watcher)

    def stored_program(self, slot: int = 0) -> lego_image.Image | bytes | None:
        return self._system.stored_program(slot)

    def install(self, firmware: Firmware | str, version: int | None = None) -> None:
        """Replace the firmware at once, by default with its newest version. The programs are lost."""
        firmware, hardware = Firmware(firmware), self._hardware
        firmware = (
            firmware if firmware in PUBLISHED else Firmware.NONE
        )  # A native one comes with its program.
        versions = [release.version for release in RELEASES.values() if release.firmware is firmware] or [0]
        if version is not None and version not in versions:
            raise ValueError(f"the versions of {firmware.label} are {versions}")
        self.release = Release(firmware, version or max(versions))
        self._stop_system(self._system.close)
        hardware.processor = None
        system = load(firmware.platform.virtual_machine) if firmware in PUBLISHED else None
        self._system = (
            system(hardware, self._switches, self.release.version)
            if system
            else Loader(hardware, self._switches)
        )
        if self.is_on:
            self._system.switch_on()

    @contextmanager
    def head_start(self) -> Iterator[Air]:
        """Make it ready on the emulated processor, unseen and unheard, while the world stands still."""
        hardware, world = self._hardware, self.infrared.air
        if self._is_ahead:
            yield world
            return
        self._is_ahead = True
        watchers, hardware.watchers = hardware.watchers, []
        hardware.timeline.sleep(0)  # What it has done so far is announced by the old clock.
        ahead = hardware.timeline = HeadStart(hardware.timeline)
        self.infrared.move_to(Air(ahead, instant=True))
        yield self.infrared.air
        self._is_ahead = False
        self.infrared.move_to(world)
        self.infrared.bytes_sent = 0
        ahead.join()
        hardware.watchers += watchers
        for motor, state in enumerate(self.motors):
            hardware.announce(MotorChanged(ahead.now(), motor, state))
        if self.is_running:
            hardware.announce(Started(ahead.now()))

    def emulate(self, image: FirmwareImage | None = None, is_program: bool = False) -> EmulatedSystem:
        """From now on, execute firmware on the emulated processor. The brick is blank, or starts `image`.

        With `is_program`, the image itself counts as the program, which runs until it returns to the ROM.
        """
        return self._start_processor(image, ImageMonitor.of if is_program else known_monitor)

    def load(self, program: Artifact | bytes, slot: int = 0, name: str = "the image") -> None:
        """Put a program in without a download, and the firmware that it needs."""
        image = program.image if isinstance(program, Artifact) else program
        platform = platform_of_image(image)
        if platform.is_firmware:
            self.install(Firmware.NONE)
            with self.head_start() as air:
                system = self._execute(load(platform.image_check)(image, name))
                air.timeline.sleep(system.monitor.boot_seconds)
        else:
            if self.firmware is not platform.firmware:
                self.install(platform.firmware)
            self._hardware.interrupt()
            self._system.load(image, slot, name)
        self.attach(program.source_map if isinstance(program, Artifact) else SourceMap())

    def attach(self, source_map: SourceMap) -> None:
        """Check the guards of the program that it holds, and name Python lines in its faults."""
        self._hardware.catalogue = source_map.catalogue
        self._system.attach(source_map)

    def count_states(self) -> Callable[[], int]:
        """From now on, those of the emulated processor in a program's tasks and in what they call."""
        return Profile(self.processor).program_states

    def end_line(self) -> None:
        """Report what has been printed since the last newline."""
        self._hardware.end_line(self._hardware.timeline.now())

    def press_run(self) -> None:
        if self.is_on:
            self._hardware.interrupt()
            self._system.press_run()

    def press_prgm(self) -> None:
        if self.is_on:
            self._hardware.interrupt()
            self._system.press_prgm()

    def set_button(self, button: Button, is_down: bool) -> None:
        self._hardware.interrupt()
        self._system.set_button(button, is_down)

    def switch_off(self) -> None:
        """Stop the program. It is kept, and so is the firmware."""
        if self.is_on:
            self.is_on = False
            self._stop_system(self._system.switch_off)
            self.infrared.reset()

    def switch_on(self) -> None:
        if not self.is_on:
            self.is_on = True
            self._hardware.switched_on_at = self._hardware.timeline.now()
            self._hardware.interrupt()
            self._system.switch_on()

    def _stop_system(self, stop: Callable[[], None]) -> None:
        self._hardware.interrupt()
        stop()
        self._hardware.speaker.clear()
        self._hardware.is_beeping = False
        self._hardware.show(None)
        self.infrared.line = NORMAL
        self._is_starting_up = False

    def _receive(self, body: bytes) -> None:
        if self._is_starting_up:  # LEGO's firmware misses the first packet after its unlock.
            self._is_starting_up = False
        elif self.is_on:
            self._system.receive(body)

    def _start_processor(self, image: FirmwareImage | None, monitor: ChooseMonitor) -> EmulatedSystem:
        self.install(Firmware.NONE)
        self.is_on = True
        switches = replace(self._switches, erase=self._note_return, unlock=self._note_entry)
        self._system = EmulatedSystem(self._hardware, switches, image, monitor)
        return self._system

    def _note_entry(self, image: FirmwareImage) -> None:
        self.release, self.firmware_image = image.release, image.data
        self._hardware.say(f"{_arrival(image)}: executing {image.label}")

    def _note_return(self) -> None:
        self.release, self.firmware_image = BLANK, None
        self._hardware.say(f"back in the ROM, at {self.infrared.line.baud} baud")

    def _erase(self) -> None:
        self._hardware.say(f"{self.release} has been deleted")
        self.install(Firmware.NONE)
        self.firmware_image = None

    def _unlock(self, image: FirmwareImage) -> None:
        """A fast model acts as a firmware whose checksum is known. Any other is executed."""
        if image.release and image.release.firmware in PUBLISHED:
            self.install(*image.release)
            self.firmware_image = image.data
            self._is_starting_up = image.release.firmware.platform.misses_first_packet
            self._hardware.say(f"{_arrival(image)}: acting as {image.release}")
        elif self.models_stub and not image.release and (line := stub_line(image.checksum)):
            self.install(Firmware.NONE)
            self.firmware_image, self.infrared.line = image.data, line
            trial_end = self.infrared.busy_until + TRIAL_SECONDS
            self._hardware.timeline.call_at(trial_end, partial(self._end_trial, self._system))
            self._hardware.say(f"{_arrival(image)}: a fast-mode stub, so now at {line.baud} baud")
        else:
            self._execute(image)

    def _execute(self, image: FirmwareImage) -> EmulatedSystem:
        system = self._start_processor(image, known_monitor)
        system.hand_back = self._take_back
        return system

    def _end_trial(self, loader: System) -> None:
        if self._system is loader and isinstance(loader, Loader) and not loader.has_heard and self.is_fast:
            self.infrared.line = NORMAL
            self._hardware.say("heard nothing in fast mode, so back at normal speed")

    def _take_back(self, state: LoaderState) -> None:
        """The image has returned to the ROM, as a fast-mode stub does. The model of that is much quicker."""
        self.install(Firmware.NONE)
        self.infrared.line = state.line
        self._note_return()
        if state.waiting_packet:
            self._system.receive(state.waiting_packet)
        if not state.is_on:
            self.switch_off()


def _arrival(image: FirmwareImage) -> str:
    return f"got {len(image.data)} bytes of firmware with checksum {image.checksum:04X}"
