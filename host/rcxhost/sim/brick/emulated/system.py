"""The emulated RCX as a brick's `System`: it runs on the timeline, and has buttons to press."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import rcx
from rcxc.artifact import SourceMap
from rcxc.errors import UserError
from rcxc.formats.lego_image import Image
from rcxc.formats.native_image import is_native
from rcxhost.link.firmware_image import FirmwareImage, Release
from rcxhost.platforms import Firmware
from rcxhost.sim.air import Transmission
from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.emulated.layout import ROM, SECOND
from rcxhost.sim.brick.emulated.monitors import lego, lejos
from rcxhost.sim.brick.emulated.monitors.monitor import Monitor
from rcxhost.sim.brick.emulated.monitors.native import NativeMonitor
from rcxhost.sim.brick.emulated.rom.loader import Loader, LoaderState
from rcxhost.sim.brick.emulated.rules import Rules
from rcxhost.sim.brick.h8.cpu import NEVER
from rcxhost.sim.brick.h8.errors import InvalidInstructionError, ProcessorError
from rcxhost.sim.brick.h8.instructions import STACK_POINTER
from rcxhost.sim.brick.happenings import Faulted, Happening, Started
from rcxhost.sim.brick.rom.system import Switches, System
from rcxhost.sim.timeline import Worker

# It runs less than a byte ahead of the timeline, so no byte that another brick sends can reach it late.
LONGEST_SLICE = 0.004
PRESS_SECONDS = 0.3  # LEGO's firmware looks at the buttons every 0.13 s, and at On-Off twice before it acts.
SWITCH_SECONDS = 2.0  # By then, any firmware has shut down or is ready for the next button.
BOUNCE_SECONDS = 0.0002
START_SECONDS = 0.3  # From the release of Run, within which a program starts or does not.

ChooseMonitor = Callable[[Board, FirmwareImage], Monitor]

MONITORS: Mapping[Release | None, Callable[[Board], Monitor]] = {
    **{Release(Firmware.LEGO, each): partial(lego.LegoMonitor, version=each) for each in lego.VERSIONS},
    **{Release(Firmware.LEJOS, each): partial(lejos.LejosMonitor, version=each) for each in lejos.VERSIONS},
}


def known_monitor(board: Board, image: FirmwareImage) -> Monitor:
    return (NativeMonitor if is_native(image.data) else MONITORS.get(image.release, Monitor))(board)


class EmulatedSystem(System):
    """It starts in the ROM's loader, or in `image`. `switches` are only told what has happened."""

    def __init__(
        self,
        hardware: Hardware,
        switches: Switches,
        image: FirmwareImage | None,
        choose_monitor: ChooseMonitor,
    ) -> None:
        super().__init__(hardware, switches)
        board = self.board = Board(hardware)
        self.rules = Rules(board)
        self.monitor = Monitor(board)
        self._choose_monitor = choose_monitor
        self.is_halted = False
        # If set, the processor halts when an image returns to the ROM, and this takes over.
        self.hand_back: Callable[[LoaderState], None] | None = None
        self._cpu, self._timeline = board.cpu, hardware.timeline
        self._worker = Worker(self._work)
        self._is_executing = self._is_closed = False
        self._hands_free_at = self._last_switch = self._starts_by = 0.0
        board.before_standby.append(lambda _: self._later(self._on_power_change))
        board.after_standby.append(lambda: self._later(self._on_power_change))
        hardware.watchers.append(self._on_happening)
        hardware.clock = self._now
        hardware.infrared.on_start = self._hear
        self._loader = Loader(board, self._on_entry, self._on_return)
        self._loader.boot(image)
        self._run_to(self._cpu.now + 1)  # Far enough to have entered the image.
        self._wake()

    @property
    def is_running(self) -> bool:
        """From the press of Run, as on a modelled brick, although firmware takes its time to react."""
        return self.monitor.is_running or self._timeline.now() < self._starts_by

    @property
    def bytecodes(self) -> int:
        return self.monitor.bytecodes

    @property
    def free_memory(self) -> int:
        return self.monitor.free_memory

    def stored_program(self, slot: int) -> Image | bytes | None:
        return self.monitor.stored_program(slot)

    def load(self, image: bytes, slot: int, name: str) -> None:
        raise ValueError("an emulated brick takes a program only by a download")

    def attach(self, source_map: SourceMap) -> None:
        self.monitor.attach(source_map)

    def receive(self, body: bytes) -> None:
        """Packets reach it byte by byte, through its serial port."""

    def press_run(self) -> None:
        if self.monitor.is_lingering and self.monitor.run_stops:
            self.press(Button.RUN)
        release = self.press(Button.RUN)
        if not self.monitor.is_running:
            self._starts_by = release + START_SECONDS
            self._timeline.call_at(self._starts_by, lambda: None)  # Whoever waits for the end looks again.

    def press_prgm(self) -> None:
        self.press(Button.PRGM)

    def set_button(self, button: rcx.Button, is_down: bool) -> None:
        self._move((Button[button.name],), is_down)

    def press(self, *buttons: Button, seconds: float = PRESS_SECONDS) -> float:
        """Hold buttons together, after any earlier press has ended. Returns when they are let go."""
        start = self._take_hands(seconds + PRESS_SECONDS)
        self._timeline.call_at(start, partial(self._hold, buttons, seconds))
        return start + seconds

    def switch_on(self) -> None:
        if self.is_halted:  # As when the batteries are taken out and put in again.
            self.is_halted = False
            self._cpu.spend(max(0, self._present() - self._cpu.now))
            self._loader.boot(None)
            self._wake()
        else:
            self._switch(to_standby=False)

    def switch_off(self) -> None:
        """It is up to the firmware to obey."""
        if not self.is_halted:
            self._switch(to_standby=True)

    def catch_up(self) -> None:
        """Bring the processor to the present. Call it before and after changing the board from outside."""
        if not (self._is_closed or self.is_halted):
            self._run_to(self._present())
            self._wake()

    def close(self) -> None:
        self._is_closed = True
        self.monitor.close()
        self.board.motors.hand_back()
        self.hardware.watchers.remove(self._on_happening)
        self.hardware.clock = self.hardware.infrared.on_start = None
        self._timeline.employ(self._worker, math.inf)

    def _now(self) -> float | None:
        return self._cpu.now / SECOND if self._is_executing else None

    def _present(self) -> int:
        return round(self._timeline.now() * SECOND)

    def _later(self, action: Callable[[], object]) -> None:
        """When the timeline has caught up with the processor."""
        self._timeline.call_at(self._cpu.now / SECOND, lambda: self._is_closed or action())

    def _wake(self) -> None:
        self._timeline.employ(self._worker, self._due())

    def _due(self) -> float:
        due = NEVER if self.is_halted or self._is_closed else self._cpu.next_due
        return due / SECOND if due < NEVER else math.inf

    def _work(self, horizon: float) -> float:
        self._run_to(round(min(horizon, self._timeline.now() + LONGEST_SLICE) * SECOND) + 1)
        return self._due()

    def _run_to(self, end: int) -> None:
        self._is_executing = True
        try:
            self._cpu.run(end)
        except ProcessorError as error:
            self._crash(error)
        finally:
            self._is_executing = False

    def _crash(self, error: ProcessorError) -> None:
        """The motors stay as they are, as they would on a brick."""
        address, stack = error.address or 0, self._cpu.registers[STACK_POINTER]
        if isinstance(error, InvalidInstructionError) and address < ROM.end:
            caller = self.board.memory.words[stack & ~1]
            problem = UserError(
                f"the stand-in ROM has no routine at {address:#06x} (its caller goes on at {caller:#06x})",
                "docs/emulator.md lists the routines that it has",
            )
        else:
            problem = UserError(
                f"the processor has stopped: {error}", "check that the image is for the H8/300"
            )
        self.is_halted = True
        self.hardware.tell(Faulted(self.hardware.now, problem))
        self.monitor.set_running(False)

    def _hear(self, transmission: Transmission) -> None:
        if not self.is_halted:
            self.board.transceiver.hear(transmission)
            self._wake()

    def _take_hands(self, seconds: float) -> float:
        start = max(self._timeline.now(), self._hands_free_at)
        self._hands_free_at = start + seconds
        return start

    def _switch(self, to_standby: bool) -> None:
        def press_if_needed() -> None:
            if self.board.is_in_standby != to_standby:
                self._hold((Button.ON_OFF,), PRESS_SECONDS)

        if self.board.is_in_standby != to_standby or self._timeline.now() < self._hands_free_at:
            self._last_switch = self._take_hands(SWITCH_SECONDS)
            self._timeline.call_at(self._last_switch, press_if_needed)

    def _hold(self, buttons: tuple[Button, ...], seconds: float) -> None:
        for delay, is_pressed in ((0, True), (seconds, False)):
            for bounce, level in enumerate((is_pressed, not is_pressed, is_pressed)):
                self._timeline.call_later(
                    delay + bounce * BOUNCE_SECONDS, partial(self._move, buttons, level)
                )

    def _move(self, buttons: tuple[Button, ...], is_pressed: bool) -> None:
        self.catch_up()
        for button in buttons:
            self.board.set_button(button, is_pressed)
        self._wake()

    def _on_happening(self, happening: Happening) -> None:
        if isinstance(happening, Started | Faulted):
            self._starts_by = 0.0

    def _on_power_change(self) -> None:
        if self._timeline.now() >= self._last_switch:
            (self.switches.power_off if self.board.is_in_standby else self.switches.power_on)()

    def _on_entry(self, image: FirmwareImage) -> None:
        self.monitor = self._choose_monitor(self.board, image)
        self._later(partial(self.switches.unlock, image))

    def _on_return(self, state: LoaderState) -> None:
        self.monitor.close()
        self.monitor = Monitor(self.board)
        if self.hand_back:
            self.is_halted = True
            self._cpu.stop()
        self._later(partial(self.hand_back, state) if self.hand_back else self.switches.erase)
