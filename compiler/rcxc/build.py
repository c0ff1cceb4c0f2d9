"""From a file to an image."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from rcxc import kodu
from rcxc.artifact import Artifact
from rcxc.capabilities import Capabilities
from rcxc.checks.sure_faults import refuse_sure_faults
from rcxc.diagnostics import CompileError, Diagnostic
from rcxc.ir.nodes import Program
from rcxc.options import DEFAULT_OPTIONS, Options
from rcxc.targets import Target
from rcxc.translation import Defines, Translation


@dataclass(frozen=True)
class Request:
    path: Path
    target: Target = Target.DIRECT
    defines: Defines = field(default_factory=dict)
    name: str | None = None  # For the image and the generated files; by default the file's stem.
    options: Options = DEFAULT_OPTIONS

    @property
    def capabilities(self) -> Capabilities:
        return self.target.capabilities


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
    artifacts: dict[int, Artifact] = {}
    for target in dict.fromkeys(request.target for request in requests):
        share = [index for index, request in enumerate(requests) if request.target is target]
        built = _generate(
            target, [requests[index] for index in share], [translations[index] for index in share]
        )
        artifacts.update(zip(share, built, strict=True))
    return [artifacts[index] for index in range(len(requests))]


def check(path: Path | str, target: Target | None = None, defines: Defines | None = None) -> list[Diagnostic]:
    """A program's warnings; errors are raised. With a target, the program must also fit that brick."""
    if target is not None:
        return list(build(path, target, defines).warnings)
    return translate(Request(Path(path), defines=defines or {})).warnings


def translate(request: Request) -> Program:
    """Run the front end, which knows no target."""
    return _translate(request).program


def _translate(request: Request) -> Translation:
    from rcxc import frontend  # Slow to import, and commands that only flash do not need it.

    language = kodu.translate if kodu.is_kodu(request.path) else frontend.translate
    translation = language(
        request.path, request.name or request.path.stem, request.defines, request.capabilities
    )
    refuse_sure_faults(translation.program)
    translation.program.options = request.options
    return translation


def _generate(target: Target, requests: list[Request], translations: list[Translation]) -> list[Artifact]:
    try:
        artifacts = import_module(target.backend).generate([each.program for each in translations])
    except CompileError as error:
        if not all(request.options.runs_every_pass for request in requests):
            hint = "try it without -O0 and --disable-pass"
            raise CompileError(
                *(replace(each, hint=f"{hint}, or {each.hint}") for each in error.diagnostics)
            ) from None
        for request, translation in zip(requests, translations, strict=True):
            if translation.reword:
                if len(requests) == 1:
                    raise translation.reword(error) from None
                build_all([request])  # Alone, since an error in a library does not say whose it is.
        raise
    pairs = zip(artifacts, translations, strict=True)
    return [replace(artifact, texts=translation.texts | artifact.texts) for artifact, translation in pairs]
