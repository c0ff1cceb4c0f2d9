"""From the file that a user names to something that a brick can load, real or virtual."""

from dataclasses import replace
from pathlib import Path

from rcxc.artifact import Artifact, SourceMap
from rcxc.build import ChecksDoNotFitError, Request, build_all
from rcxc.diagnostics import CompileError
from rcxc.errors import UserError
from rcxc.files import read_bounded
from rcxc.options import DEFAULT_OPTIONS, Options
from rcxc.targets import Target
from rcxc.translation import Defines
from rcxhost.link.firmware_image import NATIVE, FirmwareImage
from rcxhost.platforms import DEFAULT, FIRMWARES, PLATFORMS, PUBLISHED, SELF_CONTAINED, Platform, load

IMAGE_TARGETS = {row.target.image_suffix: row.target for row in FIRMWARES.values()}
MACHINE_CODE_SUFFIX = ".srec"
LARGEST_IMAGE = 1 << 20  # Far more than fits a brick, even with an `.rcx` file's table of names.


def is_image(path: Path) -> bool:
    """Of a program, and not of a firmware."""
    if path.suffix.lower() == MACHINE_CODE_SUFFIX:
        return open_firmware(path).release == NATIVE
    return path.suffix.lower() in IMAGE_TARGETS


def build_for_any(request: Request) -> Artifact:
    """For the default target if that takes the program, and otherwise self-contained."""
    try:
        return build_all([replace(request, target=DEFAULT.target)])[0]
    except ChecksDoNotFitError:
        raise
    except CompileError as error:
        [artifact], first = build_all([replace(request, target=SELF_CONTAINED.target)]), error.diagnostics[0]
        why = f"{DEFAULT.target} cannot take line {first.span.line}: {first.message}"
        return replace(artifact, note=f"{request.path} is built for {artifact.target}, since {why}")


def open_program(
    path: Path,
    target: Target | None = None,
    defines: Defines | None = None,
    options: Options = DEFAULT_OPTIONS,
) -> Artifact:
    """Read an image, or build a program: with no target, for one that takes it."""
    if path.suffix.lower() == ".toml":
        raise UserError(f"{path} is a roster, not one program", f"to run its robots: rcxpy play --sim {path}")
    usual_target = IMAGE_TARGETS.get(path.suffix.lower())
    if usual_target is None:
        request = Request(path, target or DEFAULT.target, defines or {}, options=options)
        return build_all([request])[0] if target else build_for_any(request)
    target = target or usual_target
    if target.image_suffix != usual_target.image_suffix:
        raise UserError(
            f"{path} is not an image for the target {target}",
            "leave the target out, or name the program's source",
        )
    if defines or options != DEFAULT_OPTIONS:
        what = "constants" if defines else "passes" if options.checked else "checks"
        if options.tracing:
            raise UserError(
                f"{path} is already built, and has no lines to follow", "name the program's source"
            )
        raise UserError(f"{path} is already built, so its {what} cannot change", "name the program's source")
    image = _read(path)
    load(PLATFORMS[target].image_check)(image, str(path))
    return Artifact(path.stem, target, image, {}, SourceMap(), ())


def open_runnable(
    path: Path,
    target: Target | None = None,
    defines: Defines | None = None,
    options: Options = DEFAULT_OPTIONS,
    firmware: FirmwareImage | None = None,
) -> Artifact | FirmwareImage:
    """As `open_program`, for a virtual brick: it also takes machine code, and builds to suit `firmware`."""
    if path.suffix.lower() == MACHINE_CODE_SUFFIX and (firmware or not is_image(path)):
        if target or defines or firmware or options != DEFAULT_OPTIONS:
            raise UserError(
                f"{path} is machine code, which is already built and runs in place of any firmware",
                "leave out the target, constants, checks, passes and firmware",
            )
        return open_firmware(path)
    if firmware and not target and not is_image(path):
        target = _usable_platform(firmware).target
    program = open_program(path, target, defines, options)
    if firmware:
        check_firmware(program, firmware)
    return program


def open_firmware(path: Path) -> FirmwareImage:
    from rcxhost.flash import load_firmware  # Late, so that a run on a fast model does not load it.

    return load_firmware(path).image


def check_firmware(program: Artifact, firmware: FirmwareImage) -> None:
    has, needs = _usable_platform(firmware), PLATFORMS[program.target]
    if has.firmware is not needs.firmware:
        raise UserError(
            f"{program.name} is built for {needs.label}, and {firmware.name} is {firmware.label}",
            f"build it for the target {has.target}, or "
            + ("leave the firmware out" if needs.is_firmware else f"use {needs.published_at}"),
        )


def _usable_platform(firmware: FirmwareImage) -> Platform:
    if firmware.release is None or not firmware.release.is_usable or firmware.release == NATIVE:
        published = "; or ".join(row.published_at for row in PUBLISHED.values())
        raise UserError(
            f"{firmware.name} is {firmware.label}, which runs no programs of ours", f"use {published}"
        )
    return firmware.release.firmware.platform


def _read(path: Path) -> bytes:
    image = read_bounded(path, LARGEST_IMAGE, "an image")
    if len(image) > LARGEST_IMAGE:
        raise UserError(f"{path} is far too large to be a program image", "make one with 'rcxpy build'")
    return image
