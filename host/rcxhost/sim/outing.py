"""Programs in a world: each gets a body, and the world's own robots come along."""

from collections.abc import Mapping
from itertools import count

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.programs import open_program
from rcxhost.sim.air import Air
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.launch import launch
from rcxhost.sim.world import Body, Plan, Pose, World
from rcxhost.sim.world.fitting import fit

UPTIME_STEP = 1.237  # Bricks are never switched on together, which is what makes their random numbers differ.


def build_others(plan: Plan) -> dict[str, Artifact]:
    """The programs of the world's own robots, by robot."""
    images = {program: open_program(program) for program in dict.fromkeys(r.program for r in plan.robots)}
    return {robot.name: images[robot.program] for robot in plan.robots}


class Outing:
    """The user's robot has its body from the start, but is the caller's to launch."""

    def __init__(
        self,
        air: Air,
        plan: Plan,
        brick: Brick,
        program: Artifact | FirmwareImage,
        others: Mapping[str, Artifact] | None = None,
    ) -> None:
        others = build_others(plan) if others is None else others
        self.world = World(air.timeline, plan)
        self.others = [
            Brick(air, robot.name, uptime=UPTIME_STEP * (number + 0.5))
            for number, robot in enumerate(plan.robots)
        ]
        if plan.start:
            self.body = self.add(brick, program, plan.start)
        # Those with no start of their own come last, and find places that are left.
        for robot, other in sorted(
            zip(plan.robots, self.others, strict=True), key=lambda pair: not pair[0].start
        ):
            Body(self.world, robot.name, other, fit(others[robot.name].devices, robot.body), robot.start)
            launch(other, others[robot.name])
        if not plan.start:
            self.body = self.add(brick, program)

    def add(self, brick: Brick, program: Artifact | FirmwareImage, start: Pose | None = None) -> Body:
        """A body for one of the user's programs, under a name that nothing else has."""
        plan = self.world.plan
        taken = {*self.world.robots, *self.world.things, *(robot.name for robot in plan.robots)}
        names = (f"{program.name} {number}" if number > 1 else program.name for number in count(1))
        chassis = fit(program.devices if isinstance(program, Artifact) else (), plan.body)
        return Body(self.world, next(name for name in names if name not in taken), brick, chassis, start)

    @property
    def fault(self) -> UserError | None:
        """What stopped one of the world's own robots."""
        return next((brick.fault for brick in self.others if brick.fault), None)
