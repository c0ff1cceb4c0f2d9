"""A round robot on two wheels, driven by a brick's motors."""

import math
from functools import partial
from typing import Any

import pymunk

from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.brick.happenings import MotorChanged
from rcxhost.sim.world.physics import STEP, Mover
from rcxhost.sim.world.plan import A, B, BumperMount, C, Chassis, EyeMount, Mount
from rcxhost.sim.world.sensors import Encoder, Eye, SensorPort, Switch
from rcxhost.sim.world.shapes import Disc, Pose
from rcxhost.sim.world.things import STILL
from rcxhost.sim.world.wheels import MOST_SLIP, ROLLING, SPIN_UP_SECONDS, Shaft, Wheel
from rcxhost.sim.world.world import Kind, World

INFRARED_HEIGHT = 0.15
PATH_POINTS_PER_SECOND = 10
FRESH_STRENGTH = 1.4  # More than the grip, so the wheel spins.
MOTOR_MISMATCH = 0.015
SLIP_STEPS = 12  # How long one patch of dust lasts.
SHAFT_TURNS = 1.0  # A second, of a motor that drives no wheel: it is taken to be geared down as they are.

USED_MILLIVOLTS, FRESH_MILLIVOLTS = 8400, 9300
SAG_MILLIVOLTS = 1100  # With both wheels stalled.
SAG_SECONDS = 0.35


class Body(Mover):
    def __init__(
        self, world: World, name: str, brick: Brick, chassis: Chassis, home: Pose | None = None
    ) -> None:
        # With all its mass over the wheels, each wheel can be worked out alone.
        body = pymunk.Body(chassis.mass, chassis.mass * (chassis.track / 2) ** 2)
        home = home or world.free_start(chassis.radius)
        super().__init__(world.physics, name, body, Disc(0, 0, chassis.radius), home)
        self.world, self.brick, self.chassis, self.kind = world, brick, chassis, chassis.kind
        self.fresh_batteries = False
        self.speed = 0.0
        self.travelled = 0.0
        self.path: list[list[float]] = []
        self._random = world.random(name)
        self._free_speed = chassis.top_speed / (1 - ROLLING)
        self._stall_force = chassis.mass / 2 * self._free_speed / SPIN_UP_SECONDS
        self._steps = 0
        self._contacts: dict[pymunk.Shape, float] = {}  # The direction in which each lies.
        self._sag = 0.0
        self._millivolts_set = 0

        mismatch = self._random.uniform(-MOTOR_MISMATCH, MOTOR_MISMATCH)
        free_turns = self._free_speed / (math.pi * chassis.wheel_diameter)
        self._left, self._right = (
            Wheel(motor, motor in chassis.reversed_motors, free_turns, vigour, chassis.grip)
            for motor, vigour in zip(chassis.wheel_motors, (1 + mismatch, 1 - mismatch), strict=True)
        )
        self._shafts = {
            motor: Shaft(motor, motor in chassis.reversed_motors, SHAFT_TURNS) for motor in (A, B, C)
        }
        self._shafts |= {wheel.motor: wheel for wheel in (self._left, self._right)}
        for motor, shaft in self._shafts.items():
            shaft.drive(brick.motors[motor], world.timeline.now())

        self.ports = [SensorPort(sensor) for sensor in brick.sensors]
        for mount in chassis.sensors:
            self._mount(mount)
        self.eyes = [port.eye for port in self.ports if port.eye]
        self.switches = [switch for port in self.ports for switch in port.switches]
        self._counts_turns = any(port.encoder for port in self.ports)
        self._feels_direction = any(0 < switch.mount.arc < math.tau for switch in self.switches)

        world.robots[name] = self
        brick.infrared.position = lambda: (self._pose.x, self._pose.y, INFRARED_HEIGHT)
        brick.watch(self._on_brick)
        self.place(home)

    @property
    def radius(self) -> float:
        return self.chassis.radius

    @property
    def brightness(self) -> float:
        motor = self.chassis.lamp_motor
        return self.chassis.lamp * (1.0 if motor is None else abs(self.brick.motors[motor].duty))

    @property
    def wheels(self) -> tuple[int, int]:
        """The left and right motors' levels, -8 to 8; 0 is braked or coasting."""
        left, right = (
            round(self.brick.motors[w.motor].duty * 8) * w.direction for w in (self._left, self._right)
        )
        return left, right

    @property
    def touching(self) -> bool:
        return bool(self._contacts)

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

    def tap(self, port: int | None = None) -> None:
        """Press the touch sensors for a moment: all, or those on one port."""
        for switch in self.switches if port is None else self.ports[port].switches:
            switch.hold()
            switch.release()

    def record_path(self) -> None:
        """From now on, `path` grows by `[seconds, x, y, degrees]` as time passes."""
        timeline, (x, y, degrees) = self.world.timeline, self.pose.in_degrees()
        self.path.append([round(timeline.now(), 6), round(x, 4), round(y, 4), round(degrees, 1)])
        timeline.call_at(self.path[0][0] + len(self.path) / PATH_POINTS_PER_SECOND, self.record_path)

    def snapshot(self) -> dict[str, Any]:
        x, y, heading = self.pose
        state = {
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
            "shield": any(switch.closed for switch in self.switches),
            "mouth": self.brick.motors[B].duty != 0,
        }
        if self.kind == "rover":  # The other kinds have pictures of their own.
            state["track"] = self.chassis.track
            state["eyes"] = [list(eye.mount[2:5]) for eye in self.eyes]
            state["bumpers"] = [[each.mount.facing, each.mount.arc, each.closed] for each in self.switches]
        return state | ({"brightness": self.brightness} if self.chassis.lamp else {})

    def push(self) -> None:
        left, right = self._left, self._right
        if self.lifted:
            left.load = right.load = 0.0
            return
        if self._steps % SLIP_STEPS == 0:
            for wheel in (left, right):
                wheel.pace = wheel.vigour * (1 - self._random.uniform(0, MOST_SLIP))
        self._steps += 1
        cos, sin = math.cos(self._pose.heading), math.sin(self._pose.heading)
        arm, grip, strength = self.chassis.track / 2, self.chassis.sideways_grip, self._strength
        ahead = (self._vx * cos + self._vy * sin) / self._free_speed
        aside = (self._vy * cos - self._vx * sin) / self._free_speed
        turning = self._spin * arm / self._free_speed
        left_force = left.force(ahead - turning, strength) * self._stall_force
        right_force = right.force(ahead + turning, strength) * self._stall_force
        forward = left_force + right_force
        sideways = max(-grip, min(grip, -aside * SPIN_UP_SECONDS / STEP)) * (2 * self._stall_force)
        self._body.force = (forward * cos - sideways * sin, forward * sin + sideways * cos)
        self._body.torque = (right_force - left_force) * arm

    def settle(self, now: float) -> bool:
        self._sag += ((self._left.load + self._right.load) / 2 - self._sag) * STEP / SAG_SECONDS
        if abs((millivolts := self.millivolts) - self._millivolts_set) >= 10:
            self._millivolts_set = millivolts
            self.brick.battery.set(millivolts)
        is_moving = False
        if not self.lifted:
            self.travelled += self.speed * STEP
            self._take_motion(now)
            self.speed = math.hypot(self._vx, self._vy)
            if self._contacts and self._feels_direction:
                self._body.each_arbiter(self._follow_contact)
                self._feel()
            is_driven = bool(self._left.duty or self._right.duty)
            is_moving = is_driven or self.speed + abs(self._spin) * self.chassis.radius > STILL
            if not is_moving:
                self._halt()
        if self._counts_turns:
            self._roll_wheels(now)
        return is_moving or self._sag > 0.01

    def touch(self, other: pymunk.Shape, name: str, direction: float | None) -> None:
        if direction is None:
            del self._contacts[other]
        else:
            self._contacts[other] = direction
        self._feel()
        if direction is not None:
            self.world.announce(Kind.BUMP, self.name, name)

    @property
    def _strength(self) -> float:
        return self.chassis.strength * (FRESH_STRENGTH if self.fresh_batteries else 1.0)

    def _mount(self, mount: Mount) -> None:
        port, timeline = self.ports[mount.port], self.world.timeline
        if isinstance(mount, EyeMount):
            port.eye = Eye(self, mount)
        elif isinstance(mount, BumperMount):
            on_press = partial(self.world.announce, Kind.PRESS, self.name, mount.port)
            port.switches.append(Switch(port, mount, timeline, on_press))
        else:
            port.encoder = Encoder(self._shafts[mount.motor], mount.gearing, timeline)
        port.connect()

    def _halt(self) -> None:
        super()._halt()
        self.speed = 0.0

    def _follow_contact(self, arbiter: pymunk.Arbiter) -> None:
        self._contacts[arbiter.shapes[1]] = arbiter.normal.angle

    def _feel(self) -> None:
        bearings = [direction - self._pose.heading for direction in self._contacts.values()]
        for switch in self.switches:
            switch.feel(bearings)

    def _roll_wheels(self, now: float) -> None:
        ahead = self._vx * math.cos(self._pose.heading) + self._vy * math.sin(self._pose.heading)
        turning = self._spin * self.chassis.track / 2
        for wheel, speed in ((self._left, ahead - turning), (self._right, ahead + turning)):
            wheel.roll(wheel.duty if self.lifted else speed / self._free_speed, self._strength, now)

    def _on_brick(self, happening: object) -> None:
        if isinstance(happening, MotorChanged):
            now = self.world.timeline.now()
            self._shafts[happening.motor].drive(happening.state, now)
            self._physics.wake(self)
            if happening.motor in self.chassis.wheel_motors:
                self.world.announce(Kind.WHEELS, self.name, ago=now - happening.time)
