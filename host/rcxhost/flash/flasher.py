"""Flashing one brick: see what it has, install firmware if need be, download, and say what it holds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from rcxc.errors import UserError
from rcxc.formats.datalog import datalog_sizes, entries_in, fit_datalog
from rcxhost.flash import problems, remembered
from rcxhost.flash.firmware_files import FirmwareFile
from rcxhost.flash.options import Options
from rcxhost.flash.programs import Program
from rcxhost.flash.room import make_room
from rcxhost.link.downloads import lego as stock
from rcxhost.link.downloads import lejos, queries, swapping
from rcxhost.link.downloads.dialogue import LINK_HINT, UNCHANGED, BrickLostError, Dialogue, Setback, Steps
from rcxhost.link.downloads.firmware import install_firmware
from rcxhost.link.firmware_image import PASSWORD, Firmware, Release
from rcxhost.link.packets import NORMAL
from rcxhost.link.runner import Reporter, run
from rcxhost.link.towers import Tower
from rcxhost.wire import UnpluggedError

QUERY_ATTEMPTS = 3
LINK_FAILURES = (Setback, BrickLostError, UnpluggedError)
T = TypeVar("T")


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

    def has_gone(self) -> bool:
        """Whether the brick of this visit has stopped answering."""
        return self._run(swapping.has_gone(self._dialogue))

    def find(self, needed: Firmware | None = None) -> None:
        self._tower.forget_what_was_heard()
        if not self._run(queries.find_brick(self._dialogue)):
            raise problems.no_answer(self._tower, needed)

    def query(self, question: Callable[[Dialogue], Steps[T]]) -> T:
        return self._run(self._dialogue.persist(lambda: question(self._dialogue), QUERY_ATTEMPTS))

    def flash(self, program: Program) -> str:
        """The result says what the brick now holds."""
        self._options.check(program)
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
        self._warn_of(file)
        must_ask = PASSWORD not in file.image.data or release.firmware is not Firmware.NONE
        if must_ask and not self._reporter.confirm(f"Erase the brick and install {file.image.name}?"):
            raise UserError(f"the firmware was not installed; {UNCHANGED}", "answer yes, or give --yes")
        installed = self._install(file)
        size = f"{file.image.name}, {len(file.image.data)} bytes"
        if file.image.release is None:
            answer = f"as {installed}" if installed else "neither as LEGO's firmware nor as leJOS"
            return f"the brick has accepted {file.image.label} ({size}); it answers {answer}"
        if installed is None:
            return (
                f"the brick has accepted {file.image.label} ({size}), but does not answer; try 'rcxpy doctor'"
            )
        return f"the brick now has {installed} ({size}) and no programs"

    def _run(self, steps: Steps[T]) -> T:
        return run(self._tower, steps, self._reporter)

    def _flash(self, release: Release, program_for: Callable[[Firmware], Program]) -> str:
        program = program_for(release.firmware)
        self._options.check(program)
        if given := self._options.firmware:  # This brick may not need it until its batteries are changed.
            self._remember(given)
        if release.runs(program.needs):
            try:
                outcome = self._download(program, release)
            except lejos.NoLejosError:
                release = Release(Firmware.NONE, 0)
                program = program_for(release.firmware)
            else:
                if given or self._options.fast:
                    unused = given.path if given else "--fast"
                    self._reporter.note(f"{unused} was passed over: the brick keeps {release}")
                return outcome
        file = self._agreed_file(release, program)
        installed = self._install(file)
        if installed is None and file.image.release:
            raise UserError("the brick does not answer after its new firmware", LINK_HINT)
        if installed is None:
            raise UserError(
                f"{file.image.name} is {file.image.label}, and runs no programs of ours",
                problems.where_to_get(program.needs),
            )
        program = program_for(installed.firmware)
        self._options.check(program)
        if not installed.runs(program.needs):
            raise problems.unusable_firmware(installed, program.needs, program.name)
        return self._download(program, installed)

    def _download(self, program: Program, release: Release) -> str:
        if program.needs is Firmware.LEJOS:
            self._run(lejos.download_program(self._dialogue, program.image, program.name))
            place = f"on {release}"
        else:
            self._check_battery(release)
            place = f"in slot {self._options.slot} on {release}{self._fill_slot(program)}"
        return f"the brick now holds {program.name} ({program.size} bytes) {place}; press Run to start it"

    def _check_battery(self, release: Release) -> None:
        millivolts = self.query(queries.read_battery)
        if millivolts is not None:
            self._reporter.note(f"the brick has {release}, and its battery gives {millivolts / 1000:.1f} V")
            if weak := problems.weak_battery(millivolts):
                self._reporter.warn(f"{weak.message}; {weak.hint}")

    def _fill_slot(self, program: Program) -> str:
        """The result says what room is left, if that is known."""
        image, options, room = program.chunks, self._options, ""
        free = make_room(self.query, program, options, self._reporter)
        if free is not None:
            room = f", with {free} bytes free"
            if max(datalog_sizes(image), default=0) > (entries := entries_in(free)):
                image = fit_datalog(image, entries)
                self._reporter.note(f"beside the other programs, the datalog has room for {entries} entries")
        if options.stamp is not None:
            self.query(stock.stop_program)
            self.query(partial(swapping.stamp, value=options.stamp))
        self._run(
            stock.download_program(
                self._dialogue, image, program.name, options.slot, has_map=free is not None
            )
        )
        return room

    def _likeliest_firmware(self) -> Firmware:
        if given := self._options.firmware:
            return given.image.release.firmware if given.image.release else Firmware.LEGO
        return Firmware.LEJOS if remembered.remembered_kinds() == {Firmware.LEJOS} else Firmware.LEGO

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
        given = self._options.firmware
        if given is None:
            return remembered.recall(needed)
        if given.image.release is None or given.image.release.runs(needed):
            return given
        misfit = f"{given.image.name} will not do: it is {given.image.label}"
        try:
            file = remembered.recall(needed)
        except UserError as error:
            raise UserError(misfit) from error
        self._reporter.warn(f"{misfit}, so it is passed over for {file.path}")
        return file

    def _warn_of(self, file: FirmwareFile) -> None:
        for doubt in problems.doubts_about(file.image):
            self._reporter.warn(doubt)

    def _install(self, file: FirmwareFile) -> Release | None:
        release = self._run(install_firmware(self._dialogue, file.image, self._options.fast))
        self._remember(file)
        return release

    def _remember(self, file: FirmwareFile) -> None:
        if not self._options.is_rehearsal:
            try:
                remembered.remember(file)
            except UserError as error:
                self._reporter.warn(f"the file will not be remembered: {error.message}")
