"""A checked program, ready for a brick. Each firmware's subclass knows how to download it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.flash.options import Options
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads.identify import identify
from rcxhost.link.firmware_image import Release
from rcxhost.platforms import DEFAULT, PLATFORMS, Firmware, Platform, load, platform_of_image


@dataclass(frozen=True)
class Program(ABC):
    """Making one checks the whole image, so a bad one never costs a brick its old program."""

    name: str
    image: bytes
    needs: Firmware

    def __post_init__(self) -> None:
        load(self.needs.platform.image_check)(self.image, self.name)

    @staticmethod
    def from_artifact(artifact: Artifact) -> "Program":
        return _program(PLATFORMS[artifact.target], artifact.name, artifact.image)

    @staticmethod
    def from_image(image: bytes, name: str = "the program") -> "Program":
        return _program(platform_of_image(image), name, image)

    @property
    def size(self) -> int:
        """The bytes that it takes on the brick."""
        return len(self.image)

    def check(self, options: Options) -> None:
        """Refuse an option that would be ignored."""
        platform = self.needs.platform
        for option, is_ignored in (
            ("--clear", options.clear and platform.slots == 1),
            (f"--slot {options.slot}", options.slot > platform.slots),
        ):
            if is_ignored:
                raise UserError(
                    f"{option} needs {DEFAULT.label}, and {self.name} is for {platform.label}, "
                    "which holds one program",
                    f"leave {option} out: the new program replaces the old one",
                )

    def identify(self, visit: Visit) -> Release:
        """What the brick has. If this mistakes a blank brick, `download` must raise `BlankBrickError`."""
        return visit.query(identify)

    @abstractmethod
    def download(self, visit: Visit, release: Release, options: Options) -> str:
        """The result says where the program then is, as in "on leJOS 3.0"."""


def _program(platform: Platform, name: str, image: bytes) -> Program:
    subclass: type[Program] = load(platform.download)
    return subclass(name, image, platform.firmware)
