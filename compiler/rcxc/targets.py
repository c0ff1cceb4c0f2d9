"""The table of targets, and the outside programs that their back ends need."""

import os
import shutil
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Self

from rcxc.capabilities import ROOMIEST, SMALLEST, Capabilities
from rcxc.errors import MissingToolError

INSTALL_HINTS = {
    "nqc": "install it (Debian and Ubuntu: sudo apt install nqc)",
    "javac": "install a JDK, version 8 or newer (Debian and Ubuntu: sudo apt install default-jdk-headless)",
}


class Target(StrEnum):
    """One row for each target: its name, back end, image suffix, outside program and capabilities."""

    LEJOS = "lejos", "rcxc.backends.lejos", ".bin", "javac", ROOMIEST
    NATIVE = "native", "rcxc.backends.h8", ".srec", None, replace(ROOMIEST, data_words=4000)
    NQC = "nqc", "rcxc.backends.lego.nqc", ".rcx", "nqc", SMALLEST
    DIRECT = "direct", "rcxc.backends.lego.direct", ".rcx", None, SMALLEST

    backend: str  # A module with `generate(programs) -> list[Artifact]`, imported only to build.
    image_suffix: str
    tool: str | None
    capabilities: Capabilities

    # The defaults let type checkers accept the look-up `Target(name)`.
    def __new__(
        cls,
        name: str,
        backend: str = "",
        image_suffix: str = "",
        tool: str | None = None,
        capabilities: Capabilities = SMALLEST,
    ) -> Self:
        row = str.__new__(cls, name)
        row._value_, row.backend, row.image_suffix, row.tool = name, backend, image_suffix, tool
        row.capabilities = capabilities
        return row

    @property
    def is_at_hand(self) -> bool:
        return self.tool is None or find_tool(self.tool) is not None


def roomiest() -> Target:
    """The target that takes the most programs."""
    return max(Target, key=lambda target: (_room(target.capabilities), target.capabilities.data_words))


def capabilities_of(target: Target) -> Capabilities:
    """Its row's, with the names of the targets that can do more."""
    own, most = _room(target.capabilities), _room(roomiest().capabilities)
    roomier = (other.value for other in Target if _room(other.capabilities) == most != own)
    return replace(target.capabilities, roomier=tuple(roomier))


def _room(capabilities: Capabilities) -> tuple[int, bool, bool]:
    return capabilities.int_type.bits, capabilities.has_floats, capabilities.has_recursion


def find_tool(name: str) -> str | None:
    found = shutil.which(name)
    if found is None and name == "javac" and (home := os.environ.get("JAVA_HOME")):
        return shutil.which(name, path=Path(home, "bin"))
    return found


def require_tool(name: str) -> str:
    found = find_tool(name)
    if found is None:
        raise MissingToolError(
            f"this target needs the program '{name}', which is not on the PATH",
            f"{INSTALL_HINTS[name]}, or use --target direct or native, which need nothing",
        )
    return found
