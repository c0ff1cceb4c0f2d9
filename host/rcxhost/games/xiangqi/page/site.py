"""What the board's page may see and do. The rules stay in the host."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from rcx.boardcodes import COLUMNS, ROWS, Heading
from rcxc.errors import UserError
from rcxhost.games.xiangqi import saved
from rcxhost.games.xiangqi.grid import CROSSINGS, Stance, crossing_name
from rcxhost.games.xiangqi.live import LiveBoard
from rcxhost.games.xiangqi.pieces import Side
from rcxhost.web.server import Client, Site
from rcxhost.web.server.site import Message

SPEEDS = (1, 2, 4, 8)
USUAL_SPEED = 2
LOOK_SECONDS = 0.1

Crossing = Annotated[int, Field(ge=0, lt=len(CROSSINGS), strict=True)]


class _Move(BaseModel):
    type: Literal["move"]
    move: str


class _Sit(BaseModel):
    type: Literal["sit"]
    side: Side | None


class _Button(BaseModel):
    type: Literal["save", "new_game", "try_again"]


class _PickUp(BaseModel):
    type: Literal["pick_up"]
    robot: int = Field(strict=True)


class _Place(BaseModel):
    type: Literal["place"]
    robot: int = Field(strict=True)
    crossing: Crossing
    heading: Heading


class _Upload(BaseModel):
    """A part of a saved game, since a whole one can be longer than a message may be."""

    type: Literal["upload"]
    text: str
    is_first: bool
    is_last: bool


class _Obstacle(BaseModel):
    type: Literal["obstacle"]
    crossing: Crossing


class _Speed(BaseModel):
    type: Literal["speed"]
    speed: int = Field(ge=min(SPEEDS), le=max(SPEEDS))


_Request = _Move | _Sit | _Button | _PickUp | _Place | _Upload | _Obstacle | _Speed
_REQUESTS: TypeAdapter[_Request] = TypeAdapter(Annotated[_Request, Field(discriminator="type")])


class BoardSite(Site):
    files = Path(__file__).parent / "static"

    def __init__(self, board: LiveBoard) -> None:
        super().__init__()
        self._board = board
        self._table = board.session.table
        self._simulator = board.session.simulator
        self._speed = USUAL_SPEED
        self._seats: dict[Side, Client] = {}
        self._uploads: WeakKeyDictionary[Client, str] = WeakKeyDictionary()

    async def run(self) -> None:
        if self._simulator is not None:
            # No one need watch the first roll call in real time.
            view = self._board.snapshot
            while self._board.is_running and view()["unplaced"] and not view()["troubles"]:
                await asyncio.sleep(LOOK_SECONDS / 10)
            self._simulator.set_speed(self._speed)
        while self._board.is_running:
            await asyncio.sleep(LOOK_SECONDS)

    def greet(self, client: Client) -> Message:
        grid = {
            "columns": COLUMNS,
            "rows": ROWS,
            "names": [crossing_name(crossing) for crossing in CROSSINGS],
        }
        return grid | {"speeds": SPEEDS, "largest_file": saved.LARGEST_FILE}

    def snapshot(self, client: Client) -> Message:
        seats = {
            side: "mine" if holder is client else "taken" for side, holder in self._taken_seats().items()
        }
        view = self._board.snapshot()
        world = None
        if self._simulator is not None:
            world = (view["world"] or self._simulator.picture()) | {"speed": self._speed}
        return view | {
            "seats": seats,
            "world": world,
            "saved_in": view["saved_in"] if client.is_operator else "",
        }

    def receive(self, client: Client, message: Message) -> None:
        try:
            request = _REQUESTS.validate_python(message)
        except ValidationError:
            raise UserError("the board does not understand that message", "reload the page") from None
        match request:
            case _Sit(side=side):
                self._sit(client, side)
            case _Move(move=text):
                others = {side for side, holder in self._taken_seats().items() if holder is not client}
                self._do(client, lambda: self._move(text, others))
            case _Button(type="save"):
                self._send_saved_game(client)
            case _:
                client.require_operator()
                self._operate(client, request)

    def _operate(self, client: Client, request: _Request) -> None:
        simulator = self._simulator
        match request:
            case _Button(type="new_game"):
                self._do(client, self._table.new_game, ends_script=True)
            case _Button(type="try_again"):
                self._do(client, self._table.conductor.forget_barriers)
            case _PickUp(robot=robot):
                self._do(client, lambda: self._table.pick_up(robot))
            case _Place(robot=robot, crossing=crossing, heading=heading):
                self._do(client, lambda: self._board.session.place(robot, Stance(crossing, heading)))
            case _Upload():
                self._upload(client, request)
            case _Obstacle(crossing=crossing) if simulator:
                self._do(client, lambda: simulator.toggle_obstacle(crossing))
            case _Speed(speed=speed) if simulator:
                self._speed = speed
                simulator.set_speed(speed)
            case _:
                raise UserError("only the simulator can do that")

    def _do(self, client: Client, job: Callable[[], object], ends_script: bool = False) -> None:
        def run() -> None:
            job()
            if ends_script:
                self._board.session.script.clear()

        client.follow(self._board.submit(run))

    def _taken_seats(self) -> dict[Side, Client]:
        return {side: holder for side, holder in self._seats.items() if holder in self.clients}

    def _sit(self, client: Client, side: Side | None) -> None:
        """The operator can take over the seat of a player who has walked away."""
        seats = {seat: holder for seat, holder in self._taken_seats().items() if holder is not client}
        if side in seats and not client.is_operator:
            raise UserError(f"someone else plays {side}")
        self._seats = seats if side is None else seats | {side: client}

    def _move(self, text: str, others_sides: set[Side]) -> None:
        if (turn := self._table.game.position.turn) in others_sides:
            raise UserError(f"it is {turn}'s turn, and {turn} plays at another screen")
        if self._board.session.script:
            raise UserError("the robots are still making the moves that were given at the start")
        self._table.move(text)

    def _send_saved_game(self, client: Client) -> None:
        loop = asyncio.get_running_loop()

        def send() -> None:
            message = {"type": "saved", "text": saved.to_text(self._table)}
            if not loop.is_closed():
                loop.call_soon_threadsafe(client.send, message)

        self._do(client, send)

    def _upload(self, client: Client, part: _Upload) -> None:
        before = self._uploads.pop(client, "")
        text = (("" if part.is_first else before) + part.text)[: saved.LARGEST_FILE + 1]
        if part.is_last:
            self._do(
                client, lambda: self._table.resume(saved.from_text(text, "that file").game), ends_script=True
            )
        else:
            self._uploads[client] = text
