"""Firmware files, bare or inside a ZIP, and where to get one."""

import io
import lzma
import os
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from rcxc.errors import UserError
from rcxhost.flash.srecords import FETCH_AGAIN, looks_like_srecords, read_srecords
from rcxhost.link.firmware_image import FirmwareImage

LARGEST_TEXT = 1 << 20  # The largest firmware takes a twelfth of this as it is published.
LARGEST_ZIP = 64 << 20
MOST_MEMBERS = 20_000
MOST_LISTED = 20
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
# Python inflates the other methods without a limit on the output.
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class FirmwareFile(NamedTuple):
    path: Path  # `archive.zip/member` names one file in an archive.
    image: FirmwareImage


def load_firmware(path: Path) -> FirmwareFile:
    """Read and check all of it."""
    path = Path(os.path.expanduser(path))  # Not every shell does this in FIRMWARE=~/file.
    try:
        outer = path if path.exists() else next((parent for parent in path.parents if parent.is_file()), path)
        with outer.open("rb") as file:
            data = file.read(LARGEST_TEXT + 1)
            if is_zip := data.startswith(b"PK"):
                data += file.read(LARGEST_ZIP)
    except OSError as error:
        raise UserError(
            f"cannot read {path}: {error.strerror}", "check the name of the firmware file"
        ) from error
    if len(data) > (LARGEST_ZIP if is_zip else LARGEST_TEXT):
        raise _too_large(outer.name)
    if is_zip:
        return FirmwareFile(
            path, _from_zip(data, outer, "" if outer == path else path.relative_to(outer).as_posix())
        )
    if outer != path:
        raise UserError(
            f"cannot read {path}: {outer} is not a ZIP file", "check the name of the firmware file"
        )
    return FirmwareFile(path, read_srecords(data, path.name))


def _from_zip(data: bytes, path: Path, wanted: str) -> FirmwareImage:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = _choose_member(archive, path, wanted)
            text = _read_member(archive, member, LARGEST_TEXT + 1)
    except ZIP_ERRORS as error:
        raise UserError(
            f"{path} cannot be unpacked: {error}", f"{FETCH_AGAIN}, or unpack it yourself"
        ) from error
    name = member.filename.rpartition("/")[2]
    if len(text) > LARGEST_TEXT:
        raise _too_large(name)
    return read_srecords(text, name)


def _choose_member(archive: zipfile.ZipFile, path: Path, wanted: str) -> zipfile.ZipInfo:
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    if len(members) > MOST_MEMBERS:
        raise ValueError(f"it holds more than {MOST_MEMBERS} files")
    if named := [member for member in members if wanted and member.filename == wanted]:
        return named[0]
    found = [member for member in members if looks_like_srecords(_read_member(archive, member, 256))]
    if len(found) == 1 and not wanted:
        return found[0]
    if not found:
        raise UserError(
            f"{path} holds no S-record firmware; its contents: {_list(members)}", "choose another file"
        )
    problem = f"has no {wanted}; its firmware files are" if wanted else "holds several firmware files:"
    raise UserError(f"{path} {problem} {_list(found)}", f"name one, as in {path / _shown(found[0])}")


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.compress_type not in BOUNDED_METHODS:
        raise ValueError("it uses an unusual kind of compression")
    if member.flag_bits & 1:
        raise ValueError("it needs a password")
    with archive.open(member) as file:
        return file.read(limit)


def _list(members: list[zipfile.ZipInfo]) -> str:
    more = f" and {len(members) - MOST_LISTED} more" if len(members) > MOST_LISTED else ""
    return ", ".join(map(_shown, members[:MOST_LISTED])) + more or "nothing"


def _shown(member: zipfile.ZipInfo) -> str:
    return member.filename if member.filename.isprintable() else ascii(member.filename)


def _too_large(name: str) -> UserError:
    return UserError(f"{name} is too large to be firmware for the RCX", "check that it is the right file")
