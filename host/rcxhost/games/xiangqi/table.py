"""A game and the robots that carry it out."""

from collections.abc import Collection, Mapping

from rcxc.errors import UserError
from rcxhost.games.xiangqi.conductor import Conductor
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.grid import FACING, Stance, crossing_name, crossing_of
from rcxhost.games.xiangqi.notation import OPENING
from rcxhost.games.xiangqi.pieces import FILES, piece_name, side_of, square_name
from rcxhost.games.xiangqi.planner import Goal
from rcxhost.games.xiangqi.rules import Position

Cast = Mapping[int, str]  # The piece that each robot plays, by its number.


def reading_order(position: Position) -> list[int]:
    """The occupied squares, as a FEN lists them."""
    return sorted(position.pieces(), key=lambda square: (-(square // FILES), square))


def cast_for(position: Position, numbers: Collection[int]) -> Cast:
    """Robots take the pieces in the order of the FEN. In a full set, each keeps its piece of the opening."""
    if len(numbers) == len(OPENING.pieces()):
        full_set = dict(zip(sorted(numbers), (OPENING.board[s] for s in reading_order(OPENING)), strict=True))
        return {robot: full_set[robot] for robot in sorted(squares_of(Game(position), full_set).values())}
    pieces = [position.board[square] for square in reading_order(position)]
    if len(pieces) > len(numbers):
        raise UserError(
            f"this position has {len(pieces)} pieces, but the roster has only {len(numbers)} robots for them",
            f"give --fen an ending with at most {len(numbers)} pieces, or add robots to the roster",
        )
    return dict(zip(sorted(numbers), pieces, strict=False))


def squares_of(game: Game, cast: Cast) -> dict[int, int]:
    """The robot on each occupied square, after all of the game's moves."""
    free = sorted(cast)
    robots = {}
    for square in reading_order(game.start):
        piece = game.start.board[square]
        robot = next((robot for robot in free if cast[robot] == piece), None)
        if robot is None:
            raise UserError(f"no robot plays the {piece_name(piece)} that starts on {square_name(square)}")
        free.remove(robot)
        robots[square] = robot
    for move in game.moves:
        robots[move.end] = robots.pop(move.start)
    return robots


def stances_of(game: Game, cast: Cast) -> dict[int, Stance]:
    """Where the robots of the pieces that are still in play belong."""
    robots = squares_of(game, cast)
    return {robot: Stance(crossing_of(s), FACING[side_of(cast[robot])]) for s, robot in robots.items()}


class ChessTable:
    def __init__(self, game: Game, cast: Cast, stances: Mapping[int, Stance]) -> None:
        """`stances` say where the robots stand now. Those that belong elsewhere drive there."""
        self.cast = cast
        self._home = game.start
        self.conductor = Conductor(stances)
        self.resume(game)

    @classmethod
    def set_up(cls, start: Position, numbers: Collection[int]) -> "ChessTable":
        game, cast = Game(start), cast_for(start, numbers)
        return cls(game, cast, stances_of(game, cast))

    def resume(self, game: Game) -> None:
        """Take up a game. Everyone drives to its position."""
        goals: dict[int, Goal] = dict.fromkeys(self.cast)
        goals.update(stances_of(game, self.cast))
        self.game, self.goals = game, goals
        self.conductor.aim(goals)

    def new_game(self) -> None:
        """Back to where this table began, even if a smaller game has been taken up since."""
        self.resume(Game(self._home))

    def move(self, text: str) -> None:
        """Raises `UserError` with the reason, and then nothing drives."""
        if not self.conductor.is_settled:
            raise UserError("the robots are not ready for the next move yet")
        self.game.play(text)
        self.resume(self.game)

    def pick_up(self, robot: int) -> None:
        """A person is about to place a robot, so it must stop driving."""
        self._check_cast(robot)
        if robot == self.conductor.driving:
            self.conductor.halt(robot)

    def place(self, robot: int, stance: Stance) -> None:
        """Say where a robot really stands. One whose wheels may be turning does not stay there."""
        self.pick_up(robot)
        if self.conductor.may_be_moving(robot):
            raise UserError(
                f"{self.name(robot)} may still be driving, and is being stopped",
                "when it stands still, put it on the crossing and place it again",
            )
        self.check_room(robot, stance.crossing)
        self.conductor.place(robot, stance)

    def check_room(self, robot: int, crossing: int) -> None:
        """Raises `UserError` if another robot is on the crossing, or is about to be."""
        self._check_cast(robot)
        conductor, where = self.conductor, crossing_name(crossing)
        driver = conductor.driving
        if driver is not None and driver != robot and crossing in conductor.crossings_ahead:
            raise UserError(
                f"{self.name(driver)} is driving over {where}", "wait, or choose another crossing"
            )
        for other, there in conductor.stances.items():
            if other != robot and there.crossing == crossing:
                verb = "was last seen" if other in conductor.lost else "stands"
                raise UserError(f"{self.name(other)} {verb} on {where}; move it first")

    def _check_cast(self, robot: int) -> None:
        if robot not in self.cast:
            raise UserError(f"there is no robot {robot} in this game")

    def name(self, robot: int) -> str:
        return f"robot {robot} ({piece_name(self.cast[robot])})"

    def whereabouts(self, robot: int) -> str:
        crossing, heading = self.conductor.stances[robot]
        return f"{self.name(robot)} on {crossing_name(crossing)}, facing {heading.name.lower()}"

    def troubles(self) -> list[UserError]:
        """What a person must see to."""
        conductor = self.conductor
        found = [
            UserError(
                f"{self.name(robot)} is lost near {crossing_name(conductor.stances[robot].crossing)}",
                "put it on a crossing, and say which",
            )
            for robot in sorted(conductor.lost)
        ]
        if conductor.no_way is not None:
            message = f"there is no way for {self.name(conductor.no_way)}"
            found.append(UserError(message, "take the obstacles away and try again, or carry the robot"))
        if conductor.silent:
            found.append(self.no_answer(conductor.silent))
        return found

    def no_answer(self, robots: Collection[int]) -> UserError:
        numbers = ", ".join(map(str, sorted(robots)))
        names = self.name(*robots) if len(robots) == 1 else f"robots {numbers}"
        return UserError(f"no answer from {names}", "press On and Run, in view of the tower")
