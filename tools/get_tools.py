"""Get the outside programs that the tests use, where that needs no password. It never fails.

Usage: get_tools.py FOLDER. What cannot be installed system-wide is linked into FOLDER/bin.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rcxc.targets import find_tool

DEBIAN_PACKAGES = {
    "nqc": "nqc",
    "javac": "default-jdk-headless",
    "chromium": "chromium",
    "h8300-hms-objdump": "binutils-h8300-hms",
    "h8300-hms-gcc": "gcc-h8300-hms",
    "cc": "gcc",
    "firmdl3": "brickos",  # The tests want the kernel that comes with it.
}
PATIENCE = 600  # Seconds for one step.


def succeeds(*command: str | Path, folder: str | None = None) -> bool:
    try:
        result = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return result.returncode == 0


def missing() -> list[str]:
    return [tool for tool in DEBIAN_PACKAGES if find_tool(tool) is None]


def install_with_apt() -> None:
    if shutil.which("apt-get"):
        as_root = [] if succeeds("test", "-w", "/var/lib/dpkg") else ["sudo", "--non-interactive"]
        apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        if succeeds(*apt, "update"):
            for tool in missing():
                succeeds(*apt, "install", "--yes", "--no-install-recommends", DEBIAN_PACKAGES[tool])


def unpack_nqc(home: Path) -> Path:
    """The package is one small program, so it runs without being installed."""
    with tempfile.TemporaryDirectory() as folder:
        if succeeds("apt-get", "download", "nqc", folder=folder):
            succeeds("dpkg-deb", "--extract", *Path(folder).glob("*.deb"), home)
    return home / "usr/bin/nqc"


def fetch_jdk(home: Path) -> Path:
    if conda := next(filter(shutil.which, ("micromamba", "mamba", "conda")), None):
        succeeds(
            conda, "create", "--yes", "--prefix", home, "--override-channels", "-c", "conda-forge", "openjdk"
        )
    return home / "bin/javac"


def main(folder: Path) -> None:
    links = folder / "bin"
    os.environ["PATH"] += os.pathsep + str(links)
    if not missing():
        return
    print(f"Getting {', '.join(missing())} for the tests...", flush=True)
    install_with_apt()
    links.mkdir(parents=True, exist_ok=True)
    for tool, fetch in (("nqc", unpack_nqc), ("javac", fetch_jdk)):
        if tool in missing() and (program := fetch(folder / tool)).exists():
            (links / tool).unlink(missing_ok=True)
            (links / tool).symlink_to(program)
    if missing():
        print(f"Could not get {', '.join(missing())}; the tests that need them will be skipped.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
