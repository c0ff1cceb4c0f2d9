"""Build programs, run them, and compare what they print with CPython's answers."""

import re
import tempfile
import traceback
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from rcxc.build import Request, build_all, translate
from rcxc.diagnostics import CompileError
from rcxc.errors import UserError
from rcxc.optimise.costs import FOR_SIZE, FOR_SPEED
from rcxc.optimise.pipeline import optimise
from rcxc.options import DEFAULT_OPTIONS
from rcxc.targets import Target
from tests.differential.oracle import Answer
from tests.rcxc.ir.interpreter import interpret

# Beside the real targets, the IR can be interpreted at these stages, which shows where a fault came in.
STAGES = {"front-end": None, "speed": FOR_SPEED, "size": FOR_SIZE}
BRICK_SECONDS = 900


class Verdict(StrEnum):
    SAME = "same"
    REFUSED = "refused"
    DIFFERENT = "different"
    CRASHED = "crashed"


class Result(NamedTuple):
    verdict: Verdict
    detail: str = ""


def compare(cases, answers, target, options=DEFAULT_OPTIONS):
    """One result for each case. `target` is a real one or a stage. The verifier runs between passes."""
    options = replace(options, verify_ir=True)
    with tempfile.TemporaryDirectory() as folder:
        paths = [case.write(Path(folder, str(number))) for number, case in enumerate(cases)]
        requests = [Request(path, name=f"case{path.parent.name}", options=options) for path in paths]
        if target in STAGES:
            built = [_attempt(_stage, request, STAGES[target]) for request in requests]
        else:
            built = build_each([replace(request, target=Target(target)) for request in requests])
        return [_judge(*parts, target) for parts in zip(cases, answers, built, strict=True)]


def _attempt(action, *arguments):
    try:
        return action(*arguments)
    except Exception as error:
        return error


def _stage(request, costs):
    program = translate(request)
    if costs:
        optimise(program, costs)
    return program


def build_each(requests):
    """An artifact or an error for each. A batch shares one javac run, and is taken apart if it fails."""
    if len(requests) > 1 and requests[0].target is not Target.LEJOS:
        return [built for request in requests for built in build_each([request])]
    built = _attempt(build_all, requests)
    if not isinstance(built, Exception):
        return built
    if len(requests) == 1:
        return [built]
    source = built.diagnostics[0].span.source.name if isinstance(built, CompileError) else ""
    for place, request in enumerate(requests):
        if request.path.parent == Path(source).parent:
            others = build_each(requests[:place] + requests[place + 1 :])
            return [*others[:place], built, *others[place:]]
    return build_each(requests[: len(requests) // 2]) + build_each(requests[len(requests) // 2 :])


def _judge(case, expected, built, target):
    if isinstance(built, CompileError):
        # A program that is going to fault may be refused for that instead.
        is_right = built.diagnostics[0].span.line == expected.fault_line
        return Result(Verdict.SAME if is_right else Verdict.REFUSED, built.message)
    actual = (
        built
        if isinstance(built, Exception)
        else _attempt(_interpret if target in STAGES else _run, case, built)
    )
    if isinstance(actual, Exception):
        frame = traceback.extract_tb(actual.__traceback__)[-1]
        return Result(Verdict.CRASHED, f"{type(actual).__name__} in {frame.name}: {actual}")
    if actual == expected:
        return Result(Verdict.SAME)
    return Result(Verdict.DIFFERENT, f"expected {expected}\n     got {actual}")


def _interpret(case, program):
    run = interpret(program, case.sensors)
    if not run.has_ended and run.fault is None:
        raise TimeoutError("the program does not end")
    return Answer(run.printed, run.line)


def _run(case, artifact):
    from rcx import Port
    from rcxhost.testing import Robot

    robot = Robot(artifact)
    for port, raw in zip((Port.S1, Port.S2, Port.S3), case.sensors, strict=True):
        robot.set_sensor(port, raw)
    try:
        robot.run_to_end(timeout=BRICK_SECONDS)
    except UserError as error:
        if (place := re.search(r"\.py:(\d+):", str(error))) is None:
            raise
        return Answer(list(robot.printed), int(place[1]))
    return Answer(list(robot.printed))
