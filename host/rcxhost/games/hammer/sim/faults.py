"""The faults that only the hammer game can have."""

from functools import cached_property

from rcxhost.games.hammer.sim.table import HammerTable
from rcxhost.sim.match.faults import KINDS, FaultKind, Faults
from rcxhost.sim.timeline import Appointment

TAP_PERIOD = 0.7


class HammerFaults(Faults):
    kinds = KINDS | {
        "stuck_shield": FaultKind("The shield sticks closed", "bug"),
        "counter_wraps": FaultKind(
            "A spectator taps the shield again and again, so the hit counter wraps", "bug"
        ),
        "box": FaultKind("The control box is unplugged"),
    }
    _table: HammerTable

    @cached_property
    def _taps(self) -> dict[str, Appointment]:
        return {}

    def _apply(self, name: str, robot: str, on: bool) -> None:
        table = self._table
        match name:
            case "stuck_shield":
                table.bug(robot).stuck_shield = on
            case "counter_wraps" if on:
                self._taps[robot] = table.timeline.every(TAP_PERIOD, table.bug(robot).hit_shield)
            case "counter_wraps":
                self._taps.pop(robot).cancel()
            case "box":
                table.box.set_adapter(not on)
            case _:
                super()._apply(name, robot, on)
