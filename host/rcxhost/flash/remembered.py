"""Which firmware file a brick gets: the one that was given, or the published one that was used last."""

from contextlib import suppress
from pathlib import Path

from rcxc.errors import UserError
from rcxhost.flash.firmware_files import FirmwareFile, load_firmware
from rcxhost.flash.settings import firmware_paths
from rcxhost.platforms import PUBLISHED, Firmware


def remember(file: FirmwareFile) -> None:
    """Only a published file that runs our programs. What a brick says of any other proves nothing."""
    release = file.image.release
    if release is not None and release.is_usable and release.firmware in PUBLISHED:
        paths = firmware_paths()
        paths.write({**paths.read(), release.firmware: str(file.path.absolute())})


def recall(needed: Firmware) -> FirmwareFile:
    """The file is checked again: it may have been replaced, and release 1 remembered unknown ones."""
    path = firmware_paths().read().get(needed)
    if path is None:
        raise UserError(f"no file of {needed.label} is known")
    file = load_firmware(Path(path))
    if file.image.release is None or not file.image.release.runs(needed):
        raise UserError(f"no file of {needed.label} is known: the remembered {path} is {file.image.label}")
    return file


def remembered_kinds() -> set[Firmware]:
    kinds = set()
    for firmware in PUBLISHED:
        with suppress(UserError):
            recall(firmware)
            kinds.add(firmware)
    return kinds
