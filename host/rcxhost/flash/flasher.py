"""Flashing one brick: see what it has, install firmware if need be, download, and say what it holds."""

from collections.abc import Callable
from functools import partial

from rcxc.errors import UserError
from rcxhost.flash import native, problems, remembered
from rcxhost.flash.firmware_files import FirmwareFile
from rcxhost.flash.options import Options
from rcxhost.flash.programs import Program
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.dialogue import LINK_HINT, UNCHANGED, BlankBrickError
from rcxhost.link.downloads.firmware import install_firmware
from rcxhost.link.downloads.identify import identify
from rcxhost.link.firmware_image import BLANK, NATIVE, PASSWORD, Release
from rcxhost.link.runner import Reporter
from rcxhost.link.towers import Tower
from rcxhost.platforms import DEFAULT, PUBLISHED, SELF_CONTAINED, Firmware


class Flasher(Visit):
    def __init__(self, tower: Tower, reporter: Reporter, options: Options | None = None) -> None:
        super().__init__(tower, reporter)
        self._options = options or Options()

    def flash(self, program: Program, stand_in: Callable[[], Program] | None = None) -> str:
        """The result says what the brick now holds.

        `stand_in` builds it self-contained. That is offered if the brick has no firmware, and none is known.
        """
        program.check(self._options)
        self.find(program.needs)
        return self._flash(program.identify(self), lambda _: program, stand_in)

    def flash_to_suit(self, program_for: Callable[[Firmware], Program]) -> str:
        """Flash a program that can be built for whichever firmware the brick has, or gets."""
        self.find()
        release, stand_in = self.query(identify), partial(program_for, SELF_CONTAINED.firmware)
        if release == BLANK and not (self._options.firmware or remembered.remembered_kinds()):
            return self._offer(release, None, stand_in, "no firmware file is known")
        return self._flash(
            release,
            lambda firmware: program_for(
                self._likeliest_firmware() if firmware is Firmware.NONE else firmware
            ),
        )

    def replace_firmware(self, file: FirmwareFile) -> str:
        self.find()
        release = self.query(identify)
        self.reporter.note(f"the brick has {release}")
        self._warn_of(file)
        must_ask = PASSWORD not in file.image.data or release.firmware is not Firmware.NONE
        if must_ask and not self.reporter.confirm(f"Erase the brick and install {file.image.name}?"):
            raise UserError(f"the firmware was not installed; {UNCHANGED}", "answer yes, or give --yes")
        self._rescue(release)
        installed = self._install(file)
        size = f"{file.image.name}, {len(file.image.data)} bytes"
        if file.image.release is None:
            answer = (
                f"as {installed}"
                if installed
                else f"neither as {' nor as '.join(each.label for each in PUBLISHED)}"
            )
            return f"the brick has accepted {file.image.label} ({size}); it answers {answer}"
        if installed is None:
            return (
                f"the brick has accepted {file.image.label} ({size}), but does not answer; try 'rcxpy doctor'"
            )
        return f"the brick now has {installed} ({size}) and no programs"

    def _flash(
        self,
        release: Release,
        program_for: Callable[[Firmware], Program],
        stand_in: Callable[[], Program] | None = None,
    ) -> str:
        program = program_for(release.firmware)
        program.check(self._options)
        if given := self._options.firmware:  # This brick may not need it until its batteries are changed.
            self._remember(given)
        if program.needs.platform.is_firmware:
            return self._replace_with(program, release)
        if release.runs(program.needs):
            try:
                outcome = self._download(program, release)
            except BlankBrickError:
                release = BLANK
                program = program_for(release.firmware)
            else:
                if given or self._options.fast:
                    unused = given.path if given else "--fast"
                    self.reporter.note(f"{unused} was passed over: the brick keeps {release}")
                return outcome
        if (
            stand_in
            and release in (BLANK, NATIVE)
            and not given
            and program.needs not in remembered.remembered_kinds()
        ):
            return self._offer(release, program.needs, stand_in, f"no file of {program.needs.label} is known")
        file = self._agreed_file(release, program)
        self._rescue(release)
        installed = self._install(file)
        if installed is None and file.image.release:
            raise UserError("the brick does not answer after its new firmware", LINK_HINT)
        if installed is None:
            raise UserError(
                f"{file.image.name} is {file.image.label}, and runs no programs of ours",
                problems.where_to_get(program.needs),
            )
        program = program_for(installed.firmware)
        program.check(self._options)
        if not installed.runs(program.needs):
            raise problems.unusable_firmware(installed, program.needs, program.name)
        return self._download(program, installed)

    def _offer(
        self, release: Release, needed: Firmware | None, build: Callable[[], Program], lack: str
    ) -> str:
        has = problems.describe_misfit(release, None, "") if release == BLANK else f"the brick has {release}"
        self.reporter.note(f"{has}, and {lack}; {problems.UNTRIED}")
        if not self.reporter.confirm(
            f"Build it for the {SELF_CONTAINED.target} target, which needs no firmware?"
        ):
            hint = (
                f"agree or give --yes; or give the file with --firmware FILE: {problems.where_to_get(needed)}"
            )
            raise UserError(f"{has}; {lack}", hint)
        program = build()
        program.check(self._options)
        return self._replace_with(program, release)

    def _replace_with(self, program: Program, release: Release) -> str:
        if release not in (BLANK, NATIVE):
            if refusal := self._options.keeps_firmware:
                raise refusal
            self.reporter.note(f"the brick has {release}; {problems.UNTRIED}")
            if not self.reporter.confirm(f"Erase {release} and its programs, and install {program.name}?"):
                raise UserError(
                    f"{program.name} would replace {release}; {UNCHANGED}", "answer yes, or give --yes"
                )
        self._rescue(release)
        return self._download(program, release)

    def _rescue(self, release: Release) -> None:
        if release == NATIVE:
            native.rescue_datalog(self, self._options)

    def _download(self, program: Program, release: Release) -> str:
        place = program.download(self, release, self._options)
        return f"the brick now holds {program.name} ({program.size} bytes) {place}; press Run to start it"

    def _likeliest_firmware(self) -> Firmware:
        if given := self._options.firmware:
            return (given.image.release or DEFAULT).firmware
        known = remembered.remembered_kinds()
        return known.pop() if len(known) == 1 else DEFAULT.firmware

    def _agreed_file(self, release: Release, program: Program) -> FirmwareFile:
        misfit = problems.describe_misfit(release, program.needs, program.name)
        try:
            file = self._file_for(program.needs)
        except UserError as error:
            hint = f"give the file with --firmware FILE: {problems.where_to_get(program.needs)}"
            if release.firmware not in (program.needs, Firmware.NONE):
                hint = f"build with --target {release.firmware.platform.target}, or {hint}"
            elif release == BLANK:
                hint += f"; or build with --target {SELF_CONTAINED.target}, which needs none"
            raise UserError(f"{misfit}; {error.message}", hint) from error
        self.reporter.note(misfit)
        self._warn_of(file)
        erasing = "" if release.firmware is Firmware.NONE else ", which erases the brick's programs"
        if not self.reporter.confirm(f"Install {file.path}{erasing}?"):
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
        self.reporter.warn(f"{misfit}, so it is passed over for {file.path}")
        return file

    def _warn_of(self, file: FirmwareFile) -> None:
        for doubt in problems.doubts_about(file.image):
            self.reporter.warn(doubt)

    def _install(self, file: FirmwareFile) -> Release | None:
        release = self.run(install_firmware(self.dialogue, file.image, self._options.fast))
        self._remember(file)
        return release

    def _remember(self, file: FirmwareFile) -> None:
        if not self._options.is_rehearsal:
            try:
                remembered.remember(file)
            except UserError as error:
                self.reporter.warn(f"the file will not be remembered: {error.message}")
