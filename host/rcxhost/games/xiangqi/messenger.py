"""Carries the conductor's exchanges over one or more towers."""

from collections.abc import Sequence

from rcxc.formats.opcodes import Op
from rcxhost.games.xiangqi.conductor import Conductor, Exchange
from rcxhost.games.xiangqi.protocol import REPORT_BYTES, Report, read_report
from rcxhost.link.packets import air_time
from rcxhost.link.towers import Tower
from rcxhost.live.towers import REOPEN_SECONDS, TowerPool
from rcxhost.wire import UnpluggedError

MESSAGE_GAP = 0.03  # LEGO's firmware holds one message, and needs this long to deal with it.
REPLY_SECONDS = 0.35 + air_time(1 + REPORT_BYTES)
IDLE_SECONDS = 0.05


class Messenger:
    """Towers take turns, so no two send at once. Each robot is tried through the one that last reached it."""

    def __init__(self, towers: Sequence[Tower]) -> None:
        self.towers = TowerPool(towers)
        self.clock = self.towers.clock
        self._turns: dict[int, int] = {}

    def serve(self, conductor: Conductor) -> None:
        """Make one exchange, or wait a moment if none is due. Either takes less than a second."""
        exchange = conductor.next_exchange(self.clock.now())
        if exchange is None:
            self.clock.sleep(IDLE_SECONDS)
            return
        turn = self._turns.get(exchange.robot, 0)
        tower = self.towers.all[turn % len(self.towers.all)]
        report = None
        try:
            if self.towers.is_ready(tower):
                report = self.exchange(tower, exchange)
        except UnpluggedError:
            self.towers.lose(tower)
        if not self.towers.working:
            self.clock.sleep(REOPEN_SECONDS)
        self._turns[exchange.robot] = turn + (report is None)
        conductor.hear(exchange.robot, report, self.clock.now())

    def exchange(self, tower: Tower, exchange: Exchange) -> Report | None:
        tower.poll()  # Nothing old may pass for the reply.
        tower.keep_alive()
        free_at = max(other.free_at for other in self.towers.all)
        for message in exchange.messages:
            self.clock.sleep(max(0.0, free_at - self.clock.now()))
            free_at = tower.send(bytes([Op.MESSAGE, message])) + MESSAGE_GAP
        while (left := free_at + REPLY_SECONDS - self.clock.now()) > 0.001:
            for body in tower.poll(left):
                report = read_report(body[1:])
                if report is not None and report.robot == exchange.robot:
                    return report
        return None
