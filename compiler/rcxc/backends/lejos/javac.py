"""Running javac: once for many programs, and not at all for those that it has compiled before."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from rcxc.backends.lejos.cache import Cache, ClassFiles
from rcxc.backends.lejos.linker.classfile import read_class
from rcxc.backends.lejos.linker.instructions import JavaClass
from rcxc.errors import MissingToolError, UserError
from rcxc.targets import INSTALL_HINTS, require_tool

LIBRARY_PACKAGE = "rcx"
# No -source or -target: the linker reads every version, and each JDK knows its own.
FLAGS = ("-encoding", "UTF-8", "-g:lines", "-proc:none", "-nowarn", "-implicit:none", "-XDrawDiagnostics")
# A short run starts sooner with the simple compiler and collector. Long expressions need the stack.
JVM_FLAGS = ("-XX:+IgnoreUnrecognizedVMOptions", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss64m")

Classes = dict[str, JavaClass]


class RejectedError(Exception):
    """javac refused one of the sources."""

    def __init__(self, index: int, line: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index
        self.line = line
        self.reason = reason  # javac's own key, such as "limit.code", which is the same in every language.


def library_folder() -> Path:
    spec = find_spec("rcx")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "java" / LIBRARY_PACKAGE


def compile_sources(sources: Sequence[str]) -> list[Classes]:
    """For each source its classes and the support library's, by name. A source has no public class."""
    javac = os.path.abspath(require_tool("javac"))  # It will run in another folder.
    library = {
        path.name: path.read_text(encoding="utf-8") for path in sorted(library_folder().glob("*.java"))
    }
    tool = Path(javac).resolve()
    context = repr((str(tool), tool.stat().st_mtime_ns, FLAGS, library))
    library_key = _digest(context)
    keys = [_digest(library_key + source) for source in sources]

    cache = Cache()
    found = {key: files for key in dict.fromkeys([library_key, *keys]) if (files := cache.load(key))}
    missing = {_package(key): source for key, source in zip(keys, sources, strict=True) if key not in found}
    fresh: dict[str, ClassFiles] = {}
    if missing or library_key not in found:
        packages = _run(javac, library, missing, [_package(key) for key in keys])
        fresh = {key: packages[_package(key)] for key in keys if key not in found}
        fresh[library_key] = packages[LIBRARY_PACKAGE]
    # Read before saving, so that a damaged file is never kept.
    classes = {key: _read(files) for key, files in (found | fresh).items()}
    cache.save(fresh)
    return [classes[key] | classes[library_key] for key in keys]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def _package(key: str) -> str:
    """Each source gets a package of its own, so that programs of one name can share a run."""
    return f"p{key[:16]}"


def _read(files: ClassFiles) -> Classes:
    return {(found := read_class(data, name)).name: found for name, data in files.items()}


def _run(
    javac: str, library: dict[str, str], sources: dict[str, str], order: list[str]
) -> dict[str, ClassFiles]:
    files = library | {f"{package}.java": f"package {package}; {text}" for package, text in sources.items()}
    with tempfile.TemporaryDirectory(prefix="rcxpy-") as scratch:
        folder = Path(scratch)
        try:
            for name, text in files.items():
                (folder / name).write_text(text, encoding="utf-8")
            (folder / "sources").write_text("\n".join(files), encoding="utf-8")
            command = [javac, *(f"-J{flag}" for flag in JVM_FLAGS), *FLAGS, "-cp", ".", "-d", ".", "@sources"]
            result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        except OSError as error:
            raise _unusable(javac, error.strerror or str(error)) from error
        if result.returncode:
            output = (result.stderr + result.stdout).decode(errors="replace")
            for package, line, reason in re.findall(
                r"(\w+)\.java:(\d+):\d+: compiler\.err\.([\w.]+)", output
            ):
                if package in sources:
                    raise RejectedError(order.index(package), int(line), reason)
            raise _unusable(javac, _first_complaint(output) or f"exit status {result.returncode}")
        packages = {
            package: {path.name: path.read_bytes() for path in sorted((folder / package).glob("*.class"))}
            for package in (LIBRARY_PACKAGE, *sources)
        }
    if not all(packages.values()):
        raise _unusable(javac, "it wrote no class files")
    return packages


def _first_complaint(output: str) -> str:
    """The JVM first announces any options that it has found in the environment."""
    return next((line for line in output.splitlines() if line.strip() and "Picked up" not in line), "")


def _unusable(javac: str, reason: str) -> UserError:
    return MissingToolError(
        f"the Java compiler {javac} does not work: {reason}",
        f"{INSTALL_HINTS['javac']}, or use --target direct, which needs nothing",
    )
