"""From a file to an image."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from rcxc.artifact import Artifact
from rcxc.checks.sure_faults import refuse_sure_faults
from rcxc.diagnostics import CompileError, Diagnostic
from rcxc.ir.nodes import Program
from rcxc.kodu import is_kodu
from rcxc.kodu.equivalent import python_file
from rcxc.options import DEFAULT_OPTIONS, Options
from rcxc.targets import Target

# Values for module-level `Final`s. A string is Python source, as typed after `-D NAME=`.
Defines = Mapping[str, int | float | str]


@dataclass(frozen=True)
class Request:
    path: Path
    target: Target = Target.DIRECT
    defines: Defines = field(default_factory=dict)
    name: str | None = None  # For the image and the generated files; by default the file's stem.
    options: Options = DEFAULT_OPTIONS


def build(
    path: Path | str,
    target: Target | str = Target.DIRECT,
    defines: Defines | None = None,
    options: Options = DEFAULT_OPTIONS,
) -> Artifact:
    """Compile one program. Raises `UserError`, or its subclass `CompileError`, and writes nothing."""
    return build_all([Request(Path(path), Target(target), defines or {}, options=options)])[0]


def build_all(requests: Sequence[Request]) -> list[Artifact]:
    """Compile several programs. Each back end gets its share at once, so one javac run serves a roster."""
    translations = [_translate(request) for request in requests]
    programs = [program for program, _ in translations]
    artifacts: dict[int, Artifact] = {}
    for target in dict.fromkeys(request.target for request in requests):
        share = [index for index, request in enumerate(requests) if request.target is target]
        built = _generate(target, [requests[index] for index in share], [programs[index] for index in share])
        artifacts.update(zip(share, built, strict=True))
    return [
        replace(artifacts[index], texts=texts | artifacts[index].texts)
        for index, (_, texts) in enumerate(translations)
    ]


def _generate(target: Target, requests: list[Request], programs: list[Program]) -> list[Artifact]:
    try:
        artifacts: list[Artifact] = import_module(target.backend).generate(programs)
    except CompileError as error:
        if not all(request.options.runs_every_pass for request in requests):
            hint = "try it without -O0 and --disable-pass"
            raise CompileError(
                *(replace(each, hint=f"{hint}, or {each.hint}") for each in error.diagnostics)
            ) from None
        for request, program in zip(requests, programs, strict=True):
            if is_kodu(request.path) and len(requests) == 1:
                from rcxc.kodu.translation import too_many_rules

                raise too_many_rules(error, program) from None
            if is_kodu(request.path):
                build_all([request])  # A line of the library does not say which program is at fault.
        raise
    return artifacts


def check(path: Path | str, target: Target | None = None, defines: Defines | None = None) -> list[Diagnostic]:
    """A program's warnings; errors are raised. With a target, the program must also fit that brick."""
    if target is not None:
        return list(build(path, target, defines).warnings)
    return translate(Request(Path(path), defines=defines or {})).warnings


def translate(request: Request) -> Program:
    """Run the front end, which knows no target."""
    return _translate(request)[0]


def _translate(request: Request) -> tuple[Program, dict[str, str]]:
    """The program, and the text that was generated on the way to it, by file name."""
    if is_kodu(request.path):
        from rcxc.kodu.translation import translate_kodu

        program, python = translate_kodu(request.path, request.defines)
    else:
        from rcxc.frontend import translate_file

        program, python = translate_file(request.path, request.defines), ""
    refuse_sure_faults(program)
    program.name, program.options = request.name or program.name, request.options
    return program, python_file(program.name, python) if python else {}
