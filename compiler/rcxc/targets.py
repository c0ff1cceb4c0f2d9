"""The three ways to a brick, and the outside programs that they need."""

import os
import shutil
from enum import StrEnum
from pathlib import Path

from rcxc.errors import MissingToolError

INSTALL_HINTS = {
    "nqc": "install it (Debian and Ubuntu: sudo apt install nqc)",
    "javac": "install a JDK, version 8 or newer (Debian and Ubuntu: sudo apt install default-jdk-headless)",
}


class Target(StrEnum):
    LEJOS = "lejos"
    NQC = "nqc"
    DIRECT = "direct"

    @property
    def backend(self) -> str:
        return "rcxc.backends.lejos" if self is Target.LEJOS else f"rcxc.backends.lego.{self}"

    @property
    def image_suffix(self) -> str:
        return ".bin" if self is Target.LEJOS else ".rcx"

    @property
    def tool(self) -> str | None:
        return {Target.LEJOS: "javac", Target.NQC: "nqc"}.get(self)

    @property
    def is_at_hand(self) -> bool:
        return self.tool is None or find_tool(self.tool) is not None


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
            f"{INSTALL_HINTS[name]}, or use --target direct, which needs nothing",
        )
    return found
