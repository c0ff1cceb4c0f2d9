"""Flashing a native program, which takes the place of the brick's firmware."""

from rcxc.errors import UserError
from rcxc.formats.native_image import is_native
from rcxhost.flash.datalogs import rescue
from rcxhost.flash.options import Options
from rcxhost.flash.programs import Program
from rcxhost.flash.srecords import read_srecords
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads import native
from rcxhost.link.downloads.dialogue import LINK_HINT
from rcxhost.link.downloads.firmware import install_firmware
from rcxhost.link.firmware_image import NATIVE, FirmwareImage, Release

SECONDS_PER_ENTRY = 0.065


def read_image(file: bytes, name: str) -> FirmwareImage:
    image = read_srecords(file, name)
    if not is_native(image.data):
        raise UserError(f"{name} is not a program", f"install firmware with 'rcxpy firmware {name}'")
    return image


class NativeProgram(Program):
    @property
    def size(self) -> int:
        return len(read_image(self.image, self.name).data)

    def download(self, visit: Visit, release: Release, options: Options) -> str:
        image = read_image(self.image, self.name)
        if visit.run(install_firmware(visit.dialogue, image, options.fast)) != NATIVE:
            raise UserError(f"the brick has taken {self.name}, but does not answer", LINK_HINT)
        return "as its firmware"


def rescue_datalog(visit: Visit, options: Options) -> None:
    count = visit.query(native.count_datalog)
    rescue(visit, options, count, SECONDS_PER_ENTRY, lambda: visit.query(native.fetch_datalog).entries)
