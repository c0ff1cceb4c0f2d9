"""The stock robots' built images on a virtual brick, and the PC's side of a conversation with them."""

from rcx import Port, codes
from rcx.codes import Move, Phase
from rcxc.build import Request
from rcxc.targets import Target
from rcxhost.live.protocol.reports import read_report
from rcxhost.stock import stock_folder
from rcxhost.testing import Robot
from tests.firmware_src.builds import build_once

WHITE, PATCH, BLACK = 686, 713, 760
NUMBERS = {"hammer": 1, "bug": 2}  # As in the stock roster, whose images are then shared.


def image(name, target, **defines):
    request = Request(
        stock_folder() / f"{name}.py", Target(target), {"NUMBER": NUMBERS[name]} | defines, name
    )
    return build_once([request])[0]


class GameRobot(Robot):
    def __init__(self, name, target, **defines):
        super().__init__(image(name, target, **defines))
        self.number = defines.get("NUMBER", NUMBERS[name])
        self.phase = None
        if name == "bug":
            self.floor(WHITE, WHITE)
        self.advance(0.8)

    @property
    def move(self):
        left, right = ((m.duty > 0) - (m.duty < 0) for m in (self.motor(Port.A), self.motor(Port.C)))
        return Move(3 * (left + 1) + right + 1)

    def floor(self, left, right):
        self.set_sensor(Port.S1, left)
        self.set_sensor(Port.S3, right)

    def tell(self, code):
        self.send_message(code)
        self.advance(0.3)

    def set_phase(self, phase):
        self.phase = phase
        self.tell(codes.PHASE + phase)

    def order(self, move, action=False):
        self.tell(codes.first_code(self.number) + move + codes.ACTION * action)

    def ask(self, code=None):
        """Its report, or None."""
        sent = len(self.packets)
        self.tell(code or codes.first_code(self.number) + codes.REQUEST)
        return read_report(self.packets[-1]) if len(self.packets) > sent else None

    @property
    def hits(self):
        return (self.ask().hits - codes.FIRST_HIT_COUNT) % codes.HIT_COUNTS

    def moves(self, seconds, step=0.02):
        """What the wheels do over some time, while the PC, if there is one, shows that it is alive."""
        seen = []
        for tick in range(round(seconds / step)):
            if self.phase is not None and tick % round(1 / step) == 0:
                self.send_message(codes.PHASE + self.phase)
            self.advance(step)
            seen.append(self.move)
        return seen


def playing(name, target, **defines):
    robot = GameRobot(name, target, **defines)
    robot.set_phase(Phase.PLAY)
    return robot
