"""Starting one program on a virtual brick: on a fast model, on real firmware, or as the firmware itself."""

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.link.towers import Tower
from rcxhost.platforms import PLATFORMS
from rcxhost.sim.air import Air
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.brick.happenings import Happening, Started
from rcxhost.sim.tower import VirtualTower

START_PATIENCE = 2.0  # Seconds from the press of Run.
QUIET_STEP = 0.05


def launch(
    brick: Brick,
    program: Artifact | FirmwareImage,
    firmware: FirmwareImage | None = None,
    name: str = "the image",
) -> None:
    """Put the program on the brick and start it. For the rest of the world that takes no time.

    With `firmware`, the emulated processor boots that, and the program gets there by the real download.
    """
    if isinstance(program, FirmwareImage):
        brick.emulate(program, is_program=True)
    elif PLATFORMS[program.target].is_firmware:
        with brick.head_start() as air:
            brick.load(program, name=name)
            _press_run(brick, air, program.name)
    elif firmware is None:
        brick.load(program, name=name)
        brick.press_run()
    else:
        with brick.head_start() as air:
            air.timeline.sleep(brick.emulate(firmware).monitor.boot_seconds)
            download_and_run(brick, air, program)


def boot(brick: Brick, firmware: FirmwareImage) -> None:
    """Start firmware on the emulated processor. One that is known is then ready for a packet at once."""
    if firmware.release is None:
        brick.emulate(firmware)
        return
    with brick.head_start() as air:
        air.timeline.sleep(brick.emulate(firmware).monitor.boot_seconds)


def download_and_run(brick: Brick, air: Air, program: Artifact) -> None:
    """Flash a brick that is alone on `air`, press Run, and return as the program begins."""
    from rcxhost.flash import flash_program  # Late, so that a run on a fast model does not load it.

    timeline, wire = air.timeline, VirtualTower(air, sleep_after=None)
    flash_program(Tower(wire, timeline), program, is_rehearsal=True)
    air.stations.remove(wire)
    brick.attach(program.source_map)
    timeline.sleep(QUIET_STEP)  # The download's jingle begins, and must not delay the program's first sound.
    while brick.is_sounding:
        timeline.sleep(QUIET_STEP)
    _press_run(brick, air, program.name)


def _press_run(brick: Brick, air: Air, name: str) -> None:
    timeline = air.timeline
    heard: list[Happening] = []
    brick.watch(heard.append)
    brick.press_run()
    timeline.run_until(timeline.now() + START_PATIENCE, lambda: heard and isinstance(heard[-1], Started))
    brick.unwatch(heard.append)
    if not (heard and isinstance(heard[-1], Started)):
        raise brick.fault or UserError(
            f"{brick.release} does not start {name}", "check that the image is a whole program"
        )
