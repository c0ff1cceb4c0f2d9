"""What `--port sim` stands for: a virtual tower, with one virtual brick at a time in front of it."""

from rcxhost.link.towers import Tower
from rcxhost.link.towers.ports import SIM
from rcxhost.platforms import Firmware
from rcxhost.sim import Air, Brick, Timeline, VirtualTower


class VirtualDesk:
    def __init__(self, trace: bool) -> None:
        timeline = Timeline()
        self._air = Air(timeline)
        self.brick: Brick | None = None
        self.tower = Tower(VirtualTower(self._air), timeline, name=SIM, trace=trace)

    def present(self, firmware: Firmware) -> None:
        if self.brick is not None:
            self.brick.switch_off()
        self.brick = Brick(self._air, firmware=firmware)


def tower_facing(firmware: Firmware, trace: bool = False) -> Tower:
    desk = VirtualDesk(trace)
    desk.present(firmware)
    return desk.tower
