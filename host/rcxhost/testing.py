"""Test a robot with pytest. Its real image runs on a virtual brick, on simulated time.

    def test_it_backs_off():
        robot = Robot("bumper.py")
        robot.press(Port.S1, at=2.0)
        robot.advance(2.2)
        assert robot.motor(Port.A).percent == -100

Times are seconds. `at` is a time on the robot's clock, `now`; without it, a change comes at once.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from rcx import Button, Port
from rcxc.artifact import Artifact
from rcxc.formats.opcodes import Op
from rcxc.options import Options, Tracing
from rcxc.targets import Target
from rcxc.translation import Defines
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.link.packets import frame
from rcxhost.programs import check_firmware, open_firmware, open_runnable
from rcxhost.sim import Air, Brick, MotorState, Timeline, VirtualTower
from rcxhost.sim.brick.devices.inputs import HIGHEST_RAW
from rcxhost.sim.brick.happenings import Happening, Printed, Sent, Sound, Tone, Wrote
from rcxhost.sim.buttons import Fingers
from rcxhost.sim.debugger import Debugger
from rcxhost.sim.launch import launch

if TYPE_CHECKING:
    from rcxhost.sim.outing import Outing
    from rcxhost.sim.world import Body
    from rcxhost.sim.world.shapes import Place

__all__ = ["MotorState", "Robot", "Tone"]

MOTOR_PORTS = (Port.A, Port.B, Port.C)
SENSOR_PORTS = (Port.S1, Port.S2, Port.S3)
PRESSED_RAW = 50

_Kind = TypeVar("_Kind", bound=Happening)


class Robot:
    """Builds a program, or reads an image, and presses Run.

    A robot that is `near` another shares its clock and hears its infrared. An error in the program is
    raised, with its line, by the call that advances the clock.

    With `firmware`, a file such as firm0332.lgo, the emulated processor executes that firmware in place of
    a fast model. It also executes a `.srec` image. Either way the clock counts from the program's start.

    With `world`, a world file or a bundled world's name, the robot has a body there, which moves and senses.
    With `debug`, the build logs its assignments for `variable`, which makes it slower.
    """

    def __init__(
        self,
        program: str | PathLike[str] | Artifact,
        target: Target | str | None = None,
        defines: Defines | None = None,
        *,
        near: "Robot | None" = None,
        firmware: str | PathLike[str] | None = None,
        world: str | PathLike[str] | None = None,
        debug: bool = False,
    ) -> None:
        image = None if firmware is None else open_firmware(Path(firmware))
        runnable: Artifact | FirmwareImage
        if isinstance(program, Artifact):
            if debug:
                raise ValueError("debug needs the program's source, since it is built in another way")
            runnable = program
            if image:
                check_firmware(program, image)
        else:
            path, settings = Path(program), tuple((defines or {}).items())
            options, chosen = (
                Options(tracing=Tracing.VARIABLES if debug else Tracing.NONE),
                Target(target) if target else None,
            )
            runnable = _build(path, chosen, settings, options, image, _folder_state(path))
        self._air: Air = near._air if near else Air(Timeline())
        self._tower: VirtualTower = near._tower if near else VirtualTower(self._air)
        self._robots: list[Robot] = near._robots if near else []
        self._timeline = self._air.timeline
        self.happenings: list[Happening] = []
        # Bricks are never switched on in the same instant, which is what makes their random numbers differ.
        self.brick = Brick(self._air, runnable.name, uptime=1.237 * len(self._robots))
        self._fingers = Fingers(self._air, self.brick)
        self._outing: Outing | None = None
        self._own_body: Body | None = None
        if world is not None:
            self._enter(world, runnable)
        self._robots.append(self)
        self.brick.watch(self.happenings.append)
        self._debugger = Debugger() if debug else None
        if self._debugger:
            self.brick.watch(self._debugger.watch)
        launch(self.brick, runnable, image)

    # What the world does to the robot.

    def set_sensor(self, port: Port, raw: int, *, at: float | None = None) -> None:
        """Hold a port at a raw value, 0-1023. An empty port reads 1023, and more light gives less."""
        if not 0 <= raw <= HIGHEST_RAW:
            raise ValueError(f"a raw value is 0-{HIGHEST_RAW}, not {raw}")
        self._at(at, partial(self._hold, _sensor_number(port), raw))

    def press(self, port: Port | Button, *, at: float | None = None, seconds: float | None = None) -> None:
        """Press a touch sensor or a `Button`, for so many `seconds` or until `release`."""
        if isinstance(port, Button):
            self._at(at, partial(self._fingers.set, port, True))
        else:
            self.set_sensor(port, PRESSED_RAW, at=at)
        if seconds is not None:
            self.release(port, at=(self.now if at is None else at) + seconds)

    def release(self, port: Port | Button, *, at: float | None = None) -> None:
        """Let go of a port or a button. In a world, a port reads what the body senses again."""
        if isinstance(port, Button):
            self._at(at, partial(self._fingers.set, port, False))
        else:
            self._at(at, partial(self._hold, _sensor_number(port), None))

    def set_rotation(self, port: Port, steps: int, *, at: float | None = None) -> None:
        """Turn a rotation sensor's axle to a position, in sixteenths of a turn from where it began."""
        self._at(at, partial(self.brick.sensors[_sensor_number(port)].set_rotation, steps))

    def set_battery(self, millivolts: int, *, at: float | None = None) -> None:
        self._at(at, partial(self.brick.battery.set, millivolts))

    def send_message(self, message: int, *, at: float | None = None) -> None:
        """Send a one-byte message from a tower. It arrives 41 ms later."""
        self.send_packet(bytes([Op.MESSAGE, message]), at=at)

    def send_packet(self, body: bytes, *, at: float | None = None) -> None:
        """Send any packet from a tower: an opcode and its operands, without the framing."""
        self._at(at, partial(self._tower.write, frame(body)))

    def place(self, x: float, y: float, degrees: float | None = None, *, name: str | None = None) -> None:
        """Carry the robot to a place in its world, or else the other robot, thing or lamp of that name."""
        world = self._body.world
        heading = None if degrees is None else math.radians(degrees)
        world.carry(self._body if name is None else world.find(name), x, y, heading)

    # The clock.

    @property
    def now(self) -> float:
        return self._timeline.now()

    def advance(self, seconds: float) -> None:
        self.run_until(lambda: False, seconds)

    def run_until(self, condition: Callable[[], object], timeout: float = 60.0) -> bool:
        """Advance until `condition()` holds, and say whether it did. It is tried after each event."""

        def is_over() -> bool:
            for robot in self._robots:
                if robot.brick.fault is not None:
                    raise robot.brick.fault
                if robot._outing and (fault := robot._outing.fault):
                    raise fault
            return bool(condition())

        return self._timeline.run_until(self.now + timeout, is_over) or is_over()

    def run_to_end(self, timeout: float = 60.0) -> list[int | float]:
        """Advance until the program has ended, and return all that it printed."""
        if not self.run_until(lambda: not self.is_running, timeout):
            raise TimeoutError(
                f"the program still runs after {timeout:g} s; it last printed {self.printed[-5:]}"
            )
        return self.printed

    # What the robot has done.

    @property
    def is_running(self) -> bool:
        return self.brick.is_running

    @property
    def pose(self) -> "Place":
        """`x` and `y` in metres, and `heading` in degrees, which goes on counting past a full turn."""
        return self.pose_of(self._body.name)

    def pose_of(self, name: str) -> "Place":
        """Where another robot, a thing or a lamp of its world is."""
        return self._body.world.find(name).pose.in_degrees()

    @property
    def path(self) -> list[list[float]]:
        """`[seconds, x, y, degrees]` for every tenth of a second so far."""
        return self._body.path

    def motor(self, port: Port) -> MotorState:
        if port not in MOTOR_PORTS:
            raise ValueError(f"{port} is not a motor's port: use Port.A, Port.B or Port.C")
        return self.brick.motors[MOTOR_PORTS.index(port)]

    @property
    def printed(self) -> list[int | float]:
        """The numbers among all that it has printed."""
        return [printed.value for printed in self._all(Printed)]

    @property
    def output(self) -> list[str]:
        """The lines that it has printed."""
        return [wrote.line for wrote in self._all(Wrote)]

    def variable(self, name: str) -> object:
        """What a variable holds now, by its name in the program, such as `error` or `pid.total`."""
        if self._debugger is None:
            raise ValueError("this robot does not tell its variables: write Robot(program, debug=True)")
        return self._debugger.value_of(name)

    @property
    def display(self) -> int | float | str | None:
        """The number that it shows, or a text in capitals."""
        return self.brick.display

    @property
    def tones(self) -> list[Tone]:
        """Each tone that has begun, with its `time`, `hertz` and `seconds`."""
        return self._all(Tone)

    @property
    def sounds(self) -> list[int]:
        """The numbers of the built-in sounds that have begun."""
        return [sound.number for sound in self._all(Sound)]

    @property
    def packets(self) -> list[bytes]:
        """All that the program has sent, without the framing."""
        return [sent.body for sent in self._all(Sent)]

    @property
    def messages(self) -> list[int]:
        """The one-byte messages among those packets."""
        return [body[1] for body in self.packets if len(body) == 2 and body[0] == Op.MESSAGE]

    @property
    def bytecodes(self) -> int:
        return self.brick.bytecodes

    def _all(self, kind: type[_Kind]) -> list[_Kind]:
        return [happening for happening in self.happenings if isinstance(happening, kind)]

    @property
    def _body(self) -> "Body":
        if self._own_body is None:
            raise ValueError('this robot has no body: give it a world, as in Robot(program, world="field")')
        return self._own_body

    def _enter(self, world: str | PathLike[str], program: Artifact | FirmwareImage) -> None:
        from rcxhost.sim.outing import Outing  # Physics is slow to import.
        from rcxhost.sim.world import open_world

        plan = open_world(world)
        self._outing = next((robot._outing for robot in self._robots if robot._outing), None)
        if self._outing is None:
            self._outing = Outing(self._air, plan, self.brick, program)
            self._own_body = self._outing.body
        elif plan.files[0].samefile(self._outing.world.plan.files[0]):
            self._own_body = self._outing.add(self.brick, program)
        else:
            raise ValueError(f"robots that are near each other share one world, and {world} is another")
        self._own_body.record_path()

    def _hold(self, port: int, raw: int | None) -> None:
        if self._own_body:
            self._own_body.ports[port].hold(raw)
        else:
            self.brick.sensors[port].set(HIGHEST_RAW if raw is None else raw)

    def _at(self, moment: float | None, change: Callable[[], object]) -> None:
        if moment is None:
            change()
        elif moment < self.now - 1e-9:
            raise ValueError(f"{moment:g} s has already passed: the clock reads {self.now:g} s")
        else:
            self._timeline.call_at(moment, change)


def _sensor_number(port: Port) -> int:
    if port not in SENSOR_PORTS:
        raise ValueError(f"{port} is not a sensor's port: use Port.S1, Port.S2 or Port.S3")
    return SENSOR_PORTS.index(port)


def _folder_state(path: Path) -> object:
    """Changes when the program does, or a file beside it that it may import or read its settings from."""
    try:
        files = {path, *path.parent.glob("*.py"), *path.parent.glob("*/*.py"), *path.parent.glob("*.toml")}
        return path.resolve(), frozenset((file, hash(file.read_bytes())) for file in files)
    except OSError:
        return object()


@lru_cache(maxsize=64)
def _build(
    path: Path,
    target: Target | None,
    defines: tuple[tuple[str, int | float | str], ...],
    options: Options,
    firmware: FirmwareImage | None,
    _state: object,
) -> Artifact | FirmwareImage:
    return open_runnable(path, target, dict(defines), options, firmware)
