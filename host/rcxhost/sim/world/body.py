"""A round robot on two wheels, driven by a brick's motors A (left) and C (right)."""

import math
from typing import Any

import pymunk

from rcx._ports import MotorMode
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.brick.happenings import MotorChanged
from rcxhost.sim.world.light import raw_reading
from rcxhost.sim.world.plan import A, B, C, Chassis, EyeMount
from rcxhost.sim.world.shapes import Pose
from rcxhost.sim.world.world import STEP, Kind, World

NOISE, MOST_BIAS = 1.0, 2.0  # Of a light sensor's raw reading.
RAW_OPEN, RAW_CLOSED = 1023, 60
INFRARED_HEIGHT = 0.15

# Forces on one wheel, as shares of what a stalled motor gives on used batteries.
ROLLING = 0.12
GRIP = 1.15
FRESH_STRENGTH = 1.4  # More than the grip, so the wheel spins.
SIDEWAYS_GRIP = 3.0
COASTING_DRAG = 0.25

SPIN_UP_SECONDS = 0.07
LOWEST_DUTY = 0.4  # A motor's lowest level is far more than an eighth of its highest.
WHEEL_MISMATCH = 0.015
MOST_SLIP = 0.04
SLIP_STEPS = 12  # How long one patch of dust lasts.
STILL = 0.001  # Metres a second.

USED_MILLIVOLTS, FRESH_MILLIVOLTS = 8400, 9300
SAG_MILLIVOLTS = 1100  # With both wheels stalled.
SAG_SECONDS = 0.35
BUMPER_SECONDS = 0.15


class Eye:
    def __init__(self, body: "Body", mount: EyeMount, world: World) -> None:
        self._body, self._mount, self._floor = body, mount, world.floor
        self._random = world.random(f"{body.name} {mount.name}")
        self._bias = self._random.uniform(-MOST_BIAS, MOST_BIAS)
        body.brick.sensors[mount.port].set(self.read)

    @property
    def position(self) -> tuple[float, float]:
        return self._body.pose.offset(self._mount.ahead, self._mount.left)

    def read(self) -> int:
        # Held in the air, the sensor gets none of its own light back.
        darkness = 1.0 if self._body.lifted else self._floor.darkness(*self.position)
        return round(raw_reading(darkness, self._floor.lux) + self._random.gauss(self._bias, NOISE))


class Switch:
    """A touch sensor that several things can hold closed at once."""

    def __init__(self, world: World, brick: Brick, port: int) -> None:
        self._timeline, self._input = world.timeline, brick.sensors[port]
        self._holds = 0

    @property
    def closed(self) -> bool:
        return self._holds > 0

    def hold(self) -> None:
        self._holds += 1
        self._input.set(RAW_CLOSED)

    def release(self, after: float) -> None:
        self._timeline.call_later(after, self._let_go)

    def _let_go(self) -> None:
        self._holds -= 1
        if not self._holds:
            self._input.set(RAW_OPEN)


def motor_duty(brick: Brick, motor: int) -> float:
    """The share of its full strength that a motor gives, -1 to 1."""
    state = brick.motors[motor]
    if not state.duty:
        return 0.0
    return math.copysign(LOWEST_DUTY + (1 - LOWEST_DUTY) * state.power / 7, state.duty)


class Wheel:
    def __init__(self, motor: int, size: float) -> None:
        self.motor = motor
        self.size = size  # No two are quite alike.
        self.pace = size  # Less whatever it slips just now.
        self.duty = 0.0
        self.drag = 1.0
        self.load = 0.0
        self.slipping = False

    def force(self, speed: float, strength: float) -> float:
        """What the wheel pushes with when the floor passes at `speed`, a share of the free-running speed."""
        if self.duty:
            force = strength * (self.duty - speed / self.pace)
            self.slipping = abs(force) > GRIP
            self.load = ROLLING if self.slipping else min(abs(force), 1.0)
            if self.slipping:
                force = math.copysign(GRIP, force)
        else:
            force = -speed * self.drag
        # Friction is never more than it takes to stop, or the wheel would tremble.
        return force - max(-ROLLING, min(ROLLING, force + speed * SPIN_UP_SECONDS / STEP))


class Body:
    def __init__(
        self, world: World, name: str, brick: Brick, chassis: Chassis, home: Pose | None = None
    ) -> None:
        home = home or world.free_start(chassis.radius)
        self.name, self.brick, self.chassis, self.home = name, brick, chassis, home
        self.kind = chassis.kind
        self.fresh_batteries = False
        self.lifted = True
        self.speed = 0.0
        self.travelled = 0.0
        self.bumper = None if chassis.bumper is None else Switch(world, brick, chassis.bumper)
        self.eyes = [Eye(self, mount, world) for mount in chassis.eyes]
        self._world = world
        self._random = world.random(name)
        mismatch = self._random.uniform(-WHEEL_MISMATCH, WHEEL_MISMATCH)
        self._left, self._right = Wheel(A, 1 + mismatch), Wheel(C, 1 - mismatch)
        self._free_speed = chassis.top_speed / (1 - ROLLING)
        self._stall_force = chassis.mass / 2 * self._free_speed / SPIN_UP_SECONDS
        self._steps = 0
        self._contacts = 0
        self._sag = 0.0
        self._pose, self._posed_at = home, 0.0
        self._vx = self._vy = self._spin = 0.0
        # With all its mass over the wheels, each wheel can be worked out alone.
        self._body = pymunk.Body(chassis.mass, chassis.mass * (chassis.track / 2) ** 2)
        self._shape = pymunk.Circle(self._body, chassis.radius)
        world.add_mover(self, self._shape)
        world.robots[name] = self
        brick.infrared.position = lambda: (self._pose.x, self._pose.y, INFRARED_HEIGHT)
        brick.watch(self._on_brick)
        self._millivolts_set = 0
        self._read_motors()
        self.place(home)

    @property
    def pose(self) -> Pose:
        """Exact between steps too: the next step will move the body at these same speeds."""
        if not (self._vx or self._vy or self._spin):
            return self._pose
        x, y, heading = self._pose
        since = self._world.timeline.now() - self._posed_at
        return Pose(x + self._vx * since, y + self._vy * since, heading + self._spin * since)

    @property
    def wheels(self) -> tuple[int, int]:
        """The left and right motors' levels, -8 to 8; 0 is braked or coasting."""
        return round(self.brick.motors[A].duty * 8), round(self.brick.motors[C].duty * 8)

    @property
    def touching(self) -> bool:
        return self._contacts > 0

    @property
    def is_pressed(self) -> bool:
        return self.bumper is not None and self.bumper.closed

    @property
    def slipping(self) -> bool:
        return self._left.slipping or self._right.slipping

    @property
    def stalled(self) -> bool:
        """Driven, but held by something."""
        turning = abs(self._spin) * self.chassis.track / 2
        return self.touching and any(self.wheels) and self.speed + turning < self.chassis.top_speed / 5

    @property
    def millivolts(self) -> int:
        if self.fresh_batteries:
            return round(FRESH_MILLIVOLTS - self._sag * SAG_MILLIVOLTS / 2)
        return round(USED_MILLIVOLTS - self._sag * SAG_MILLIVOLTS)

    def tap(self) -> None:
        if self.bumper is not None:
            self.bumper.hold()
            self.bumper.release(BUMPER_SECONDS)

    def lift(self) -> None:
        """Take the robot off the floor. Its program goes on."""
        if not self.lifted:
            self._pose = self.pose
            self._world.space.remove(self._shape, self._body)
        self.lifted = True
        self._vx = self._vy = self._spin = self.speed = 0.0

    def place(self, pose: Pose) -> None:
        self.lift()
        self._pose, self._posed_at = pose, self._world.timeline.now()
        self._body.position, self._body.angle = (pose.x, pose.y), pose.heading
        self._body.velocity, self._body.angular_velocity = (0, 0), 0
        self._world.space.add(self._body, self._shape)
        self.lifted = False
        self._world.wake(self)

    def snapshot(self) -> dict[str, Any]:
        x, y, heading = self.pose
        return {
            "name": self.name,
            "kind": self.kind,
            "x": round(x, 4),
            "y": round(y, 4),
            "heading": round(heading % math.tau, 3),
            "radius": self.chassis.radius,
            "wheels": list(self.wheels),
            "lifted": self.lifted,
            "running": self.brick.is_running,
            "bumping": self.touching,
            "shield": self.is_pressed,
            "mouth": self.brick.motors[B].duty != 0,
        }

    def push(self) -> None:
        """Apply forces for the coming step."""
        left, right = self._left, self._right
        if self.lifted:
            left.load = right.load = 0.0
            return
        if self._steps % SLIP_STEPS == 0:
            for wheel in (left, right):
                wheel.pace = wheel.size * (1 - self._random.uniform(0, MOST_SLIP))
        self._steps += 1
        cos, sin = math.cos(self._pose.heading), math.sin(self._pose.heading)
        arm = self.chassis.track / 2
        ahead = (self._vx * cos + self._vy * sin) / self._free_speed
        aside = (self._vy * cos - self._vx * sin) / self._free_speed
        turning = self._spin * arm / self._free_speed
        strength = FRESH_STRENGTH if self.fresh_batteries else 1.0
        left_force = left.force(ahead - turning, strength) * self._stall_force
        right_force = right.force(ahead + turning, strength) * self._stall_force
        forward = left_force + right_force
        sideways = max(-SIDEWAYS_GRIP, min(SIDEWAYS_GRIP, -aside * SPIN_UP_SECONDS / STEP))
        sideways *= 2 * self._stall_force
        self._body.force = (forward * cos - sideways * sin, forward * sin + sideways * cos)
        self._body.torque = (right_force - left_force) * arm

    def settle(self, now: float) -> bool:
        """Take in the step's result, and say whether another step is needed."""
        self._sag += ((self._left.load + self._right.load) / 2 - self._sag) * STEP / SAG_SECONDS
        if abs((millivolts := self.millivolts) - self._millivolts_set) >= 10:
            self._millivolts_set = millivolts
            self.brick.battery.set(millivolts)
        is_recovering = self._sag > 0.01
        if self.lifted:
            return is_recovering
        body = self._body
        self.travelled += self.speed * STEP
        self._pose, self._posed_at = Pose(*body.position, body.angle), now
        self._vx, self._vy = body.velocity
        self._spin = body.angular_velocity
        self.speed = math.hypot(self._vx, self._vy)
        if self._left.duty or self._right.duty or self.speed + abs(self._spin) * self.chassis.radius > STILL:
            return True
        body.velocity, body.angular_velocity = (0, 0), 0
        self._vx = self._vy = self._spin = self.speed = 0.0
        return is_recovering

    def touch(self, other: str, begins: bool) -> None:
        self._contacts += 1 if begins else -1
        if self.bumper is not None:
            self.bumper.hold() if begins else self.bumper.release(BUMPER_SECONDS)
        if begins:
            self._world.announce(Kind.BUMP, self.name, other)

    def _on_brick(self, happening: object) -> None:
        if isinstance(happening, MotorChanged):
            self._read_motors()
            self._world.wake(self)
            if happening.motor != B:
                self._world.announce(Kind.WHEELS, self.name, ago=self._world.timeline.now() - happening.time)

    def _read_motors(self) -> None:
        for wheel in (self._left, self._right):
            wheel.duty = motor_duty(self.brick, wheel.motor)
            wheel.drag = 1.0 if self.brick.motors[wheel.motor].mode is MotorMode.BRAKE else COASTING_DRAG
            wheel.load, wheel.slipping = 0.0, False
