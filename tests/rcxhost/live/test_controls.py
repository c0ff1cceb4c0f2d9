from concurrent.futures import Future

from rcxc.errors import UserError
from rcxhost.live.commands import Keys, Press, Steer
from rcxhost.live.controls import MOST_PENDING, Controls


class Game:
    """Takes commands, and leaves it to the test to finish them."""

    def __init__(self):
        self.commands, self.futures = [], []
        self.controls = Controls(self.send)

    def send(self, command):
        self.commands.append(command)
        self.futures.append(Future())
        return self.futures[-1]

    def press(self, client, **keys):
        self.controls.press(client, Press(robot="hammer", keys=Keys(**keys)))


def test_two_pages_share_a_robot_and_each_releases_only_its_own_keys():
    game = Game()
    game.press("driver", up=True)
    game.press("striker", action=True)
    game.press("striker", action=True)
    game.controls.release("driver")
    game.controls.release("spectator")
    assert [c.keys for c in game.commands] == [Keys(up=True), Keys(up=True, action=True), Keys(action=True)]


def test_a_busy_game_gets_few_presses_and_then_the_newest():
    game = Game()
    for count in range(100):
        game.press("page", up=count % 2 == 0)
    game.press("page", left=True)
    assert len(game.commands) == MOST_PENDING
    for future in game.futures:
        future.set_result(None)
    game.controls.catch_up(["hammer"])
    game.controls.catch_up(["hammer"])
    assert [c.keys for c in game.commands[MOST_PENDING:]] == [Keys(left=True)]


def test_only_the_page_that_asked_last_steers_and_only_until_it_falls_silent():
    controls = Game().controls
    controls.steer("first", Steer(robot="bug1"))
    controls.steer("second", Steer(robot="bug2"))
    assert controls.is_steering("second", "bug2")
    assert not controls.is_steering("second", "bug1")
    assert not controls.is_steering("first", "bug1")
    controls.release("second")
    assert not controls.is_steering("second", "bug2")


def test_releases_that_were_refused_are_sent_again():
    game = Game()
    game.press("page", up=True)
    game.controls.steer("page", Steer(robot="bug1"))
    game.controls.release("page")
    for future in game.futures:
        future.set_exception(UserError("the game is busy"))
    game.controls.catch_up(["hammer"])
    assert game.commands[2:] == [Press(robot="hammer"), Steer()] * 2
