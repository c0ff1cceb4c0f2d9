"""Programs do the same on the real firmware as on the fast model, and in nearly the same time."""

import re
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rcxc.artifact import Artifact
from rcxc.build import Request, build_all
from rcxc.capabilities import SMALLEST
from rcxc.kodu import is_kodu, translate
from rcxc.options import Tracing
from rcxc.targets import Target
from rcxhost.sim import Air, Brick, Timeline
from rcxhost.sim.brick.happenings import Ended, Faulted, MotorChanged, Printed, Sent, Sound, Tone
from rcxhost.sim.launch import launch
from tests.differential.compare import build_each, is_roomy
from tests.differential.generator import control_loops, programs
from tests.test_examples import EXAMPLES, PROGRAMS

# The share by which times may differ, and one tick of the firmware's clock: a wait ends on a tick.
TOLERANCES = {Target.DIRECT: (0.05, 0.01), Target.LEJOS: (0.10, 0.001)}
EXAMPLE_SECONDS, GENERATED_SECONDS = 6, 20
# A moment, a port and a raw value. Each example finds its bumper pressed, and its light changed.
STIMULI = ((0, 0, 760), (1.225, 0, 50), (1.725, 0, 810), (2.225, 2, 50), (2.725, 2, 1023), (4.725, 0, 50))
PRINTS_MILLISECONDS = {"reaction_timer.py"}  # So what it prints is held to the tolerance of a time.


class Job(NamedTuple):
    name: str
    artifact: Artifact
    stimuli: tuple
    seconds: float


class Outcome(NamedTuple):
    name: str
    difference: str  # Empty if there is none.
    model_seconds: float  # Until the last thing that both did.
    real_seconds: float


def examples(target):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(EXAMPLES, Path(scratch, "examples")))
        originals = [*PROGRAMS, *sorted(EXAMPLES.glob("kodu/*.kodu"))]
        builds = build_all([Request(_seeded(path, folder), target) for path in originals])
    for path, built in zip(originals, builds, strict=True):
        yield Job(path.name, built, STIMULI, EXAMPLE_SECONDS)


def _seeded(path, folder):
    """A copy that draws the same random numbers on every brick."""
    texts = translate(path, path.stem, {}, SMALLEST, Tracing.NONE).texts if is_kodu(path) else {}
    source = texts.get(f"{path.stem}.py") or path.read_text("utf-8")
    if is_kodu(path) or "import random" in source:
        source = f"import random; random.seed(1)\n{source}"
    copy = folder / f"{path.stem}.py"
    copy.write_text(source, "utf-8")
    return copy


def generated(target, count, seed):
    """The first `count` that the target takes. Every third is a control loop."""
    while count:
        cases = [
            control_loops.generate(n) if n % 3 == 2 else programs.generate(n, is_roomy(target))
            for n in range(seed, seed + min(count, 50))
        ]
        seed += len(cases)
        with tempfile.TemporaryDirectory() as folder:
            paths = [case.write(Path(folder, str(number))) for number, case in enumerate(cases)]
            builds = build_each([Request(path, target, name=f"case{path.parent.name}") for path in paths])
        for case, built in zip(cases, builds, strict=True):
            if isinstance(built, Artifact):
                count -= 1
                stimuli = tuple((0, port, raw) for port, raw in enumerate(case.sensors))
                yield Job(case.name, built, stimuli, GENERATED_SECONDS)


def compare(job, bench):
    model, real = on_model(job), on_firmware(job, bench)
    share, tick = TOLERANCES[job.artifact.target]

    def is_near(model_time, real_time):
        return abs(model_time - real_time) <= share * real_time + tick

    model_seconds = real_seconds = 0.0
    problems = []
    for channel in {**model, **real}:
        expected, actual = model.get(channel, []), real.get(channel, [])
        for (model_time, wanted), (real_time, got) in zip(expected, actual, strict=False):
            if channel == "print" and job.name in PRINTS_MILLISECONDS:
                got = wanted if is_near(wanted / 1000, got / 1000) else got
            if wanted != got:
                problems.append(
                    f"{channel}: {wanted} on the model, {got} on the firmware, at {real_time:.3f} s"
                )
                break
            model_seconds, real_seconds = max((model_seconds, real_seconds), (model_time, real_time))
        else:
            # One may have got a little further than the other when the time was up.
            extra = expected[len(actual) :] or actual[len(expected) :]
            if extra and extra[0][0] < job.seconds * (1 - share):
                where = "model" if len(expected) > len(actual) else "firmware"
                problems.append(f"{channel}: {extra[0][1]} only on the {where}, at {extra[0][0]:.3f} s")
    if not is_near(model_seconds, real_seconds):
        problems.append(f"{model_seconds:.4f} s on the model, {real_seconds:.4f} s on the firmware")
    return Outcome(job.name, "; ".join(problems), model_seconds, real_seconds)


def on_model(job):
    timeline, happenings = Timeline(), []
    brick = Brick(Air(timeline))
    _set_sensors(job, brick)
    launch(brick, job.artifact)
    timeline.sleep(0)
    brick.watch(happenings.append)
    return _record(job, timeline, brick, happenings)


def on_firmware(job, bench):
    bench.rewind()
    _set_sensors(job, bench.brick)
    bench.download(job.artifact.image)
    bench.brick.attach(job.artifact.source_map)
    bench.start()
    return _record(job, bench.timeline, bench.brick, bench.happenings)


def _set_sensors(job, brick):
    first = {port: raw for moment, port, raw in job.stimuli if not moment}
    for port, sensor in enumerate(brick.sensors):
        sensor.set(first.get(port, 1023))


def _record(job, timeline, brick, happenings):
    """What it does, by channel, each with its time. The order between two channels is a matter of timing."""
    start = timeline.now()
    changes = [
        timeline.call_later(moment, partial(brick.sensors[port].set, raw))
        for moment, port, raw in job.stimuli
    ]
    timeline.run_until(start + job.seconds, lambda: brick.fault or not brick.is_running)
    for change in changes:
        change.cancel()
    channels = {}
    for happening in happenings:
        if entry := _entry(happening):
            channel, value = entry
            earlier = channels.setdefault(channel, [])
            # How often a loop repeats its message between two stimuli is a matter of timing too.
            if not (channel == "infrared" and earlier and earlier[-1][1] == value):
                earlier.append((happening.time - start, value))
            if channel == "end":
                break
    return channels


def _entry(happening):
    match happening:
        case Printed(value=value):
            return "print", value
        case MotorChanged(motor=motor, state=state):
            return f"motor {'ABC'[motor]}", f"{state.mode.name.lower()} {state.percent}"
        case Tone(hertz=hertz, seconds=seconds):
            return "speaker", (hertz, seconds)
        case Sound(number=number):
            return "speaker", number
        case Sent(body=body):
            return "infrared", body.hex()
        case Faulted(error=error):  # Only the model knows the operands' values.
            return "end", re.sub(r"(error: [^:]*):.*", r"\1", str(error).splitlines()[0])
        case Ended():
            return "end", "the end"
    return None
