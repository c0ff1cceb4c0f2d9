"""Flashing one brick: see what it has, install firmware if need be, download, and say what it holds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from rcxc.errors import UserError
from rcxhost.flash import problems
from rcxhost.flash.firmware_files import FirmwareFile, load_firmware
from rcxhost.flash.programs import Program
from rcxhost.flash.settings import firmware_paths
from rcxhost.link.downloads import lejos, queries, stock
from rcxhost.link.downloads.dialogue import UNCHANGED, BrickLostError, Dialogue, Setback, Steps
from rcxhost.link.downloads.firmware import install_firmware
from rcxhost.link.firmware_image import PASSWORD, Firmware, Release
from rcxhost.link.packets import NORMAL
from rcxhost.link.runner import Reporter, run
from rcxhost.link.towers import Tower
from rcxhost.wire import UnpluggedError

QUERY_ATTEMPTS = 3
LINK_FAILURES = (Setback, BrickLostError, UnpluggedError)
T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    slot: int = 1  # As on the display, 1-5. leJOS holds one program.
    firmware: FirmwareFile | None = None  # Installed only where the brick needs it.
    fast: bool = False
    clear: bool = False


class Flasher:
    """One visit to one brick. Work inside `visit()`, so that a failure says what state the brick is in."""

    def __init__(self, tower: Tower, reporter: Reporter, options: Options | None = None) -> None:
        self._tower = tower
        self._reporter = reporter
        self._options = options or Options()
        self._dialogue = Dialogue(tower.fast_line)

    @contextmanager
    def visit(self) -> Iterator["Flasher"]:
        try:
            yield self
        except KeyboardInterrupt:
            raise UserError(f"interrupted; {self._dialogue.state}", "run the same command again") from None
        except UserError as error:
            if self._dialogue.state == UNCHANGED and not isinstance(error, LINK_FAILURES):
                raise
            raise UserError(f"{error.message}; {self._dialogue.state}", error.hint) from error
        finally:
            with suppress(UserError):
                self._tower.set_line(NORMAL)

    @property
    def is_in_fast_mode(self) -> bool:
        return self._dialogue.line != NORMAL

    def find(self, needed: Firmware | None = None) -> None:
        self._tower.forget_what_was_heard()
        if not self._run(queries.find_brick(self._dialogue)):
            raise problems.no_answer(self._tower, needed)

    def query(self, question: Callable[[Dialogue], Steps[T]]) -> T:
        return self._run(self._dialogue.persist(lambda: question(self._dialogue), QUERY_ATTEMPTS))

    def flash(self, program: Program) -> str:
        """The result says what the brick now holds."""
        self.find(program.needs)
        # Starting the download tells leJOS from the ROM too, and spares it the beeps.
        release = self.query(queries.read_version if program.needs is Firmware.LEJOS else queries.identify)
        return self._flash(release, lambda _: program)

    def flash_to_suit(self, program_for: Callable[[Firmware], Program]) -> str:
        """Flash a program that can be built for whichever firmware the brick has, or gets."""
        self.find()
        return self._flash(
            self.query(queries.identify),
            lambda firmware: program_for(
                self._likeliest_firmware() if firmware is Firmware.NONE else firmware
            ),
        )

    def replace_firmware(self, file: FirmwareFile) -> str:
        self.find()
        release = self.query(queries.identify)
        self._reporter.note(f"the brick has {release}")
        must_ask = self._warn_of(file) or release.firmware is not Firmware.NONE
        if must_ask and not self._reporter.confirm(f"Erase the brick and install {file.image.name}?"):
            raise UserError(f"the firmware was not installed; {UNCHANGED}", "answer yes, or give --yes")
        installed = self._install(file)
        size = f"{file.image.name}, {len(file.image.data)} bytes"
        if installed is None:
            return f"the brick has accepted {size}; it answers neither as LEGO's firmware nor as leJOS"
        return f"the brick now has {installed} ({size}) and no programs"

    def _run(self, steps: Steps[T]) -> T:
        return run(self._tower, steps, self._reporter)

    def _flash(self, release: Release, program_for: Callable[[Firmware], Program]) -> str:
        if given := self._options.firmware:  # This brick may not need it until its batteries are changed.
            self._remember(given, given.image.release)
        program = program_for(release.firmware)
        if release.runs(program.needs):
            try:
                return self._download(program, release)
            except lejos.NoLejosError:
                release = Release(Firmware.NONE, 0)
                program = program_for(release.firmware)
        file = self._agreed_file(release, program)
        installed = self._install(file)
        if installed is None:
            raise UserError(
                f"{file.image.name} runs no programs of ours", problems.where_to_get(program.needs)
            )
        program = program_for(installed.firmware)
        if not installed.runs(program.needs):
            raise problems.unusable_firmware(installed, program.needs, program.name)
        return self._download(program, installed)

    def _download(self, program: Program, release: Release) -> str:
        summary = f"{program.name} ({program.size} bytes)"
        if program.needs is Firmware.LEJOS:
            self._run(lejos.download_program(self._dialogue, program.image, program.name))
            if self._options.slot != 1:
                self._reporter.warn("leJOS holds only one program, so the slot has no effect")
            return f"the brick now holds {summary} on {release}; press Run to start it"
        millivolts = self.query(queries.read_battery)
        if millivolts is not None:
            self._reporter.note(f"the brick has {release}, and its battery gives {millivolts / 1000:.1f} V")
            if weak := problems.weak_battery(millivolts):
                self._reporter.warn(f"{weak.message}; {weak.hint}")
        if self._options.clear:
            self.query(stock.clear_memory)
        slot = self._options.slot
        memory = self._run(stock.download_program(self._dialogue, program.chunks, program.name, slot))
        if memory is None:
            self._reporter.warn("the brick acknowledged every block, but its memory map could not be read")
        free = f", with {memory.free} bytes free" if memory else ""
        return f"the brick now holds {summary} in slot {slot} on {release}{free}; press Run to start it"

    def _likeliest_firmware(self) -> Firmware:
        if self._options.firmware:
            return self._options.firmware.image.firmware or Firmware.LEGO
        with suppress(UserError):
            if set(firmware_paths().read()) == {Firmware.LEJOS}:
                return Firmware.LEJOS
        return Firmware.LEGO

    def _agreed_file(self, release: Release, program: Program) -> FirmwareFile:
        misfit = problems.describe_misfit(release, program.needs, program.name)
        try:
            file = self._file_for(program.needs)
        except UserError as error:
            hint = f"give the file with --firmware FILE: {problems.where_to_get(program.needs)}"
            if release.firmware not in (program.needs, Firmware.NONE):
                other = "lejos" if release.firmware is Firmware.LEJOS else "direct"
                hint = f"build with --target {other}, or {hint}"
            raise UserError(f"{misfit}; {error.message}", hint) from error
        self._reporter.note(misfit)
        self._warn_of(file)
        erasing = "" if release.firmware is Firmware.NONE else ", which erases the brick's programs"
        if not self._reporter.confirm(f"Install {file.path}{erasing}?"):
            raise UserError(
                f"{misfit}; nothing was installed", f"agree to install {file.path}, or give --yes"
            )
        return file

    def _file_for(self, needed: Firmware) -> FirmwareFile:
        """The file that was given, if it can be the right one, else the one that is remembered."""

        def suits(file: FirmwareFile) -> bool:
            release = file.image.release
            return release.runs(needed) if release else file.image.firmware in (needed, None)

        given = self._options.firmware
        if given and suits(given):
            return given
        if (path := firmware_paths().read().get(needed)) and suits(remembered := load_firmware(Path(path))):
            return remembered
        if given:
            raise UserError(
                f"{given.image.name} will not do: it is {given.image.release or Firmware.LEJOS.label}"
            )
        raise UserError(f"no file of {needed.label} is known")

    def _warn_of(self, file: FirmwareFile) -> bool:
        if is_doubtful := PASSWORD not in file.image.data:
            self._reporter.warn(
                f"{file.image.name} lacks the text '{PASSWORD.decode()}', so a real brick will not start it"
            )
        return is_doubtful

    def _install(self, file: FirmwareFile) -> Release | None:
        release = self._run(install_firmware(self._dialogue, file.image, self._options.fast))
        self._remember(file, release)
        return release

    def _remember(self, file: FirmwareFile, release: Release | None) -> None:
        if release is not None and release.runs(release.firmware):
            try:
                paths = firmware_paths()
                paths.write({**paths.read(), release.firmware: str(file.path.absolute())})
            except UserError as error:
                self._reporter.warn(f"the file will not be remembered: {error.message}")
