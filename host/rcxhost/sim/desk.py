"""What `--port sim` stands for: a virtual tower, with one virtual brick at a time in front of it."""

from rcxhost.link.towers import Tower
from rcxhost.link.towers.ports import SIM
from rcxhost.platforms import Firmware
from rcxhost.sim import Air, Brick, Timeline, VirtualTower


class VirtualDesk:
    def __init__(self, trace: bool) -> None:
        timeline = Timeline()
        self._air = Air(timeline)
        self._brick: Brick | None = None
        self.tower = Tower(VirtualTower(self._air), timeline, name=SIM, trace=trace)

    def present(self, firmware: Firmware) -> None:
        if self._brick is not None:
            self._brick.switch_off()
        self._brick = Brick(self._air, firmware=firmware)
