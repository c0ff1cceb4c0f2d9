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
from rcxc.targets import Target, capabilities_of
from tests.differential.oracle import Answer
from tests.rcxc.ir.interpreter import interpret

# Beside the real targets, the IR can be interpreted at these stages, which shows where a fault came in.
STAGES = {"front-end": None, "speed": FOR_SPEED, "size": FOR_SIZE}
BRICK_SECONDS = 900
NO_ROOM = re.compile("no slot left|too large for|bytes|has room for")
STOPPED = "stopped at an overflow"


class Verdict(StrEnum):
    SAME = "same"
    NO_ROOM = "too large for the brick"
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
        real = Target.DIRECT if target in STAGES else Target(target)
        requests = [Request(path, real, name=f"case{path.parent.name}", options=options) for path in paths]
        if target in STAGES:
            built = [_attempt(_stage, request, STAGES[target]) for request in requests]
        else:
            built = build_each(requests)
        bits = capabilities_of(real).int_type.bits
        return [_judge(*parts, target, bits) for parts in zip(cases, answers, built, strict=True)]


def is_roomy(target):
    """Whether it has 32 bits, floats and recursion."""
    return target not in STAGES and capabilities_of(Target(target)).has_floats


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


def _judge(case, expected, built, target, bits):
    if isinstance(built, CompileError):
        # A program that is going to fault may be refused for that instead.
        is_right = built.diagnostics[0].span.line in dict(expected.stops(bits))
        refusal = Verdict.NO_ROOM if NO_ROOM.search(built.message) else Verdict.REFUSED
        return Result(Verdict.SAME if is_right else refusal, built.message)
    actual = (
        built
        if isinstance(built, Exception)
        else _attempt(_interpret if target in STAGES else _run, case, built)
    )
    if isinstance(actual, UserError) and NO_ROOM.search(str(actual)):
        return Result(Verdict.NO_ROOM, "a list or a stack outgrew its room")
    if isinstance(actual, Exception):
        frame = traceback.extract_tb(actual.__traceback__)[-1]
        return Result(Verdict.CRASHED, f"{type(actual).__name__} in {frame.name}: {actual}")
    if expected.allows(actual, bits):
        return Result(Verdict.SAME, "" if actual.fault_line == expected.fault_line else STOPPED)
    return Result(Verdict.DIFFERENT, f"expected {expected[:2]}\n     got {actual[:2]}")


def _interpret(case, program):
    run = interpret(program, case.sensors)
    if not run.has_ended and run.fault is None:
        raise TimeoutError("the program does not end")
    return Answer(run.output, run.line)


def _run(case, artifact):
    from rcx import Port
    from rcxhost.testing import Robot

    robot = Robot(artifact)
    for port, raw in zip((Port.S1, Port.S2, Port.S3), case.sensors, strict=True):
        robot.set_sensor(port, raw)
    try:
        robot.run_to_end(timeout=BRICK_SECONDS)
    except UserError as error:
        if (place := re.search(r"\.py:(\d+):", str(error))) is None or "has room for" in str(error):
            raise
        return Answer(robot.output, int(place[1]))
    return Answer(robot.output)
