import json

import pytest
from playwright.sync_api import expect

from rcxc.targets import Target
from rcxhost.board.live import LiveBoard
from rcxhost.web.board import BoardSite
from rcxhost.web.server import Server
from tests.rcxhost.sim.board.floor_game import AT, FloorGame
from tests.rcxhost.web.browser import lan_on_loopback

pytestmark = pytest.mark.needs("chromium")

ENDING = "3k5/9/9/9/9/9/9/9/9/1NB1K4 w"
HORSE = 2


@pytest.fixture
def game():
    game = FloorGame(Target.DIRECT, ENDING)
    with (
        LiveBoard(game.session) as board,
        Server(BoardSite(board, game.hall), lan_on_loopback(), 0) as server,
    ):
        game.server = server
        yield game


def spot(page, name):
    return page.locator(f'[data-name="{name}"]')


def click(page, *names):
    for name in names:
        spot(page, name).click()


def wait_until_ready(page, moves):
    expect(page.locator("#moves span")).to_have_text(moves.split())
    page.wait_for_selector("body[data-ready]", state="attached")


def test_moves_by_mouse_and_the_operators_tools(game, open_page, tmp_path):
    page = open_page(game.server.url)
    page.on("dialog", lambda dialog: dialog.accept())
    wait_until_ready(page, "")
    click(page, "b0")
    expect(page.locator(".legal")).to_have_count(2)
    click(page, "d1")
    expect(page.locator(".toast")).to_contain_text("the horse's leg is blocked by the red elephant on c0")
    assert all(body.travelled == 0 for body in game.hall.bodies.values())

    click(page, "b0", "c2")
    expect(page.locator(".trip")).to_have_count(1)
    page.click("text=8\N{MULTIPLICATION SIGN}")
    wait_until_ready(page, "b0c2")
    assert game.table.goals[HORSE].crossing == AT["c2"]
    assert game.hall.misplaced(game.table.goals) == []
    drawn, there = (
        page.locator(f'[data-robot="{HORSE}"] .disc').bounding_box(),
        spot(page, "c2").bounding_box(),
    )
    for start, size in (("x", "width"), ("y", "height")):
        assert drawn[start] + drawn[size] / 2 == pytest.approx(there[start] + there[size] / 2, abs=5)

    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text(encoding="utf-8"))["moves"] == ["b0c2"]
    page.click("#new-game")
    wait_until_ready(page, "")
    page.set_input_files("#file", {"name": "x", "mimeType": "text/plain", "buffer": b"<b>" * 3000})
    expect(page.locator(".toast")).to_contain_text("not a saved Xiangqi game")

    page.click("text=Place a robot")
    click(page, "b0", "b2")
    page.set_input_files("#file", tmp_path / "game.json")
    wait_until_ready(page, "b0c2")
    assert (game.hall.misplaced(game.table.goals), game.hall.collisions) == ([], 0)


def test_two_screens_each_play_their_own_side(game, open_page):
    red, black = (open_page(game.server.players_urls[0]) for _ in range(2))
    red.click('[data-side="red"]')
    black.click('[data-side="black"]')
    expect(black.locator('[data-side="red"]')).to_be_disabled()
    expect(black.locator("#operator")).to_be_hidden()
    wait_until_ready(black, "")
    click(black, "e0", "e1")
    expect(black.locator(".toast")).to_contain_text("red plays at another screen")
    black.evaluate("document.getElementById('new-game').click()")
    expect(black.locator(".toast")).to_contain_text("only the operator")

    spot(red, "e0").drag_to(spot(red, "e1"))
    black.reload()
    wait_until_ready(black, "e0e1")
    expect(black.locator('[data-side="black"]')).to_have_attribute("aria-pressed", "true")
    assert spot(black, "d9").bounding_box()["y"] > spot(black, "d0").bounding_box()["y"]
    black.fill("[name=move]", "D9-D8")
    black.press("[name=move]", "Enter")
    expect(red.locator("#moves span")).to_have_text(["e0e1", "d9d8"])
