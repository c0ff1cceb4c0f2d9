"""Flashing a program onto leJOS."""

from rcxhost.flash.options import Options
from rcxhost.flash.programs import Program
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.identify import read_version
from rcxhost.link.downloads.lejos import download_program
from rcxhost.link.firmware_image import Release


class LejosProgram(Program):
    def identify(self, visit: Visit) -> Release:
        # Starting the download tells leJOS from the ROM too, and spares it the beeps.
        return visit.query(read_version)

    def download(self, visit: Visit, release: Release, options: Options) -> str:
        visit.run(download_program(visit.dialogue, self.image, self.name))
        return f"on {release}"
