"""From a file to an image."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from rcxc import kodu
from rcxc.artifact import Artifact
from rcxc.capabilities import Capabilities
from rcxc.checks.insertion import insert_checks
from rcxc.checks.sure_faults import refuse_sure_faults
from rcxc.diagnostics import CompileError, Diagnostic
from rcxc.ir.nodes import Program
from rcxc.options import DEFAULT_OPTIONS, Options
from rcxc.targets import Target, capabilities_of, roomiest
from rcxc.translation import Defines, Translation

THRIFT_STEP = 0.6


@dataclass(frozen=True)
class Request:
    path: Path
    target: Target = Target.DIRECT
    defines: Defines = field(default_factory=dict)
    name: str | None = None  # For the image and the generated files; by default the file's stem.
    options: Options = DEFAULT_OPTIONS
    thrift: float = 1.0  # Scales the shares of memory for growing lists and recursion.

    @property
    def capabilities(self) -> Capabilities:
        return capabilities_of(self.target)


class ChecksDoNotFitError(CompileError):
    """The program would fit its brick under `--unchecked`."""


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


def check(
    path: Path | str,
    target: Target | None = None,
    defines: Defines | None = None,
    options: Options = DEFAULT_OPTIONS,
) -> list[Diagnostic]:
    """A program's warnings; errors are raised. With a target, the program must also fit that brick."""
    if target is not None:
        return list(build(path, target, defines, options).warnings)
    return translate(Request(Path(path), roomiest(), defines or {})).warnings


def translate(request: Request) -> Program:
    """Run the front end, which is told what the target can do, and insert the checks."""
    return _translate(request).program


def _translate(request: Request) -> Translation:
    from rcxc import frontend  # Slow to import, and commands that only flash do not need it.

    language = kodu.translate if kodu.is_kodu(request.path) else frontend.translate
    translation = language(
        request.path,
        request.name or request.path.stem,
        request.defines,
        request.capabilities,
        request.options.tracing,
    )
    program = translation.program
    program.options, program.capabilities = request.options, request.capabilities
    insert_checks(program)
    if program.rooms:
        from rcxc.optimise.rooms import allot_rooms  # The optimiser is slow to import too.

        translation = translation._replace(rooms=allot_rooms(program, request.thrift))
    refuse_sure_faults(program)
    return translation


def _generate(target: Target, requests: list[Request], translations: list[Translation]) -> list[Artifact]:
    try:
        artifacts = import_module(target.backend).generate([each.program for each in translations])
    except CompileError as error:
        if len(requests) > 1:
            # Alone, since an error in a library does not say whose it is.
            return [artifact for request in requests for artifact in build_all([request])]
        [request], [translation] = requests, translations
        smaller = replace(request, thrift=request.thrift * THRIFT_STEP)
        if translation.rooms and (retry := _translate(smaller)).rooms != translation.rooms:
            return _generate(target, [smaller], [retry])
        raise _explained(error, request, translation) from None
    return [
        replace(
            artifact,
            texts=translation.texts | artifact.texts,
            source_map=replace(artifact.source_map, catalogue=translation.program.catalogue),
            rooms=translation.rooms,
            devices=translation.program.devices,
        )
        for artifact, translation in zip(artifacts, translations, strict=True)
    ]


def _explained(error: CompileError, request: Request, translation: Translation) -> CompileError:
    """A back end's refusal, with the ways out that the back end does not know."""
    if not request.options.runs_every_pass:
        return CompileError(*_with_hint(error, "try it without -O0 and --disable-pass"))
    if translation.reword:
        error = translation.reword(error)
    if not request.options.checked or not _builds(
        replace(request, options=replace(request.options, checked=False))
    ):
        return error
    hint = "it fits without its checks: use --unchecked"
    if roomier := request.capabilities.roomier:
        hint += f", or --target {' or '.join(roomier)}, with more room"
    return ChecksDoNotFitError(*_with_hint(error, hint))


def _with_hint(error: CompileError, first: str) -> list[Diagnostic]:
    return [replace(each, hint=f"{first}, or {each.hint}") for each in error.diagnostics]


def _builds(request: Request) -> bool:
    try:
        import_module(request.target.backend).generate([translate(request)])
    except CompileError:
        return False
    return True
