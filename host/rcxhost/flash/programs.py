"""A program that is ready for a brick."""

from dataclasses import dataclass

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxc.formats import lego_image as stock_image
from rcxc.formats import limits
from rcxc.formats.lejos_image import check_image
from rcxhost.link.firmware_image import Firmware


@dataclass(frozen=True)
class Program:
    """Making one checks the whole image, so a bad one never costs a brick its old program."""

    name: str
    image: bytes
    needs: Firmware

    def __post_init__(self) -> None:
        if self.needs is Firmware.LEJOS:
            check_image(self.image, self.name)
        elif self.size > limits.MEMORY:
            raise UserError(
                f"{self.name} needs {self.size} bytes, and a brick's memory has only {limits.MEMORY}",
                "shorten the program",
            )

    @property
    def chunks(self) -> stock_image.Image:
        return stock_image.read_image(self.image, self.name)

    @property
    def size(self) -> int:
        return len(self.image) if self.needs is Firmware.LEJOS else self.chunks.size

    @classmethod
    def from_artifact(cls, artifact: Artifact) -> "Program":
        return cls(artifact.name, artifact.image, Firmware.needed_by(artifact.target))

    @classmethod
    def from_image(cls, image: bytes, name: str = "the program") -> "Program":
        return cls(name, image, Firmware.for_image(image))
