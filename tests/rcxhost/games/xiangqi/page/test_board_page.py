import json
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from rcxc.targets import Target
from rcxhost.games.xiangqi import saved
from rcxhost.games.xiangqi.autosave import Autosave
from rcxhost.games.xiangqi.live import LiveBoard
from rcxhost.games.xiangqi.page import BoardSite
from rcxhost.web.server import Server
from tests.rcxhost.games.xiangqi.sim.floor_game import AT, FloorGame
from tests.rcxhost.web.browser import lan_on_loopback

pytestmark = pytest.mark.needs("chromium")

ENDING = "3k5/9/9/9/9/9/9/9/9/1NB1K4 w"
HORSE = 2
PHONE = {"viewport": {"width": 390, "height": 600}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def start_board(tmp_path):
    """Ask for it ahead of `open_page`, so that pages close before their server."""
    with ExitStack() as stack:

        def start_board(fen=ENDING):
            game = FloorGame(Target.DIRECT, fen, is_attended=True)
            game.session.autosave = stack.enter_context(Autosave(game.table, print))
            game.session.autosave.use(tmp_path / "kept.json", game.table.game)
            game.board = stack.enter_context(LiveBoard(game.session))
            game.server = stack.enter_context(Server(BoardSite(game.board), lan_on_loopback(), 0))
            return game

        yield start_board


@pytest.fixture
def game(start_board):
    return start_board()


def spot(page, name):
    return page.locator(f'[data-name="{name}"]')


def click(page, *names):
    for name in names:
        spot(page, name).click()


def wait_until_ready(page, moves):
    expect(page.locator("#moves span")).to_have_text(moves.split())
    page.wait_for_selector("body[data-ready]", state="attached")


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def swipe(page, start, end):
    """One finger, through the browser's own handling of gestures."""
    screen = page.context.new_cdp_session(page)
    for step in range(6):
        point = {axis: start[axis] + (end[axis] - start[axis]) * step / 5 for axis in "xy"}
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def open_ready(open_page, game, **options):
    """The operator's page, with the robots as fast as they can be."""
    page = open_page(game.server.url, **options)
    wait_until_ready(page, "")
    page.get_by_text("8\N{MULTIPLICATION SIGN}").dispatch_event("click")
    return page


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
    expect(page.locator("#saved-in")).to_contain_text("kept.json")
    page.click("#new-game")
    wait_until_ready(page, "")
    assert json.loads((tmp_path / "kept.json").read_text(encoding="utf-8"))["moves"] == ["b0c2"]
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


def test_on_a_phone_a_drag_and_two_taps_move_and_a_scroll_does_not(game, open_page):
    page = open_ready(open_page, game, **PHONE)
    swipe(page, centre(spot(page, "e0")), centre(spot(page, "e1")))
    wait_until_ready(page, "e0e1")
    assert page.evaluate("scrollY") == 0
    spot(page, "d9").tap()
    spot(page, "d8").tap()
    wait_until_ready(page, "e0e1 d9d8")

    spot(page, "b0").tap()
    expect(page.locator(".legal")).to_have_count(2)
    swipe(page, centre(spot(page, "c2")), centre(spot(page, "c7")))
    page.wait_for_function("() => scrollY > 0")
    expect(page.locator(".legal")).to_have_count(2)
    page.fill("[name=move]", "e1e0")
    page.press("[name=move]", "Enter")
    expect(page.locator("#moves span")).to_have_text(["e0e1", "d9d8", "e1e0"])


def test_a_chosen_piece_that_is_captured_is_let_go_and_hides_no_label(start_board, open_page):
    game = start_board("3k5/9/9/9/p8/R8/9/9/9/4K4 w")
    page = open_ready(open_page, game)
    click(page, "a5")
    expect(page.locator(".chosen")).to_have_count(1)
    game.board.submit(lambda: game.table.move("a4a5"))
    wait_until_ready(page, "a4a5")
    expect(page.locator(".chosen")).to_have_count(0)
    click(page, "e5", "d9", "d8")
    wait_until_ready(page, "a4a5 d9d8")
    assert "undefined" not in page.locator("body").inner_text()

    captured = page.locator(".captured .halo").bounding_box()
    assert captured["x"] < spot(page, "a5").bounding_box()["x"]
    for label in page.locator(".label", has_text=re.compile(r"\d")).all():
        box = label.bounding_box()
        assert page.locator(".rim").bounding_box()["x"] < box["x"] < captured["x"] - box["width"]


def test_resume_works_however_long_its_question_is_open(game, open_page, tmp_path):
    page = open_ready(open_page, game)
    (tmp_path / "start.json").write_text(saved.to_text(game.table), encoding="utf-8")
    click(page, "e0", "e1")
    wait_until_ready(page, "e0e1")
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    with page.expect_file_chooser() as chooser:
        page.click("#resume")
    assert questions == []  # A click opens a file chooser for only 5 s, so nothing may come between them.
    chooser.value.set_files(tmp_path / "start.json")
    wait_until_ready(page, "")
    assert questions == ["Abandon this game?"]


@pytest.mark.parametrize("by_button", [False, True])
def test_a_robot_that_has_left_the_floor_can_be_picked_up(game, open_page, by_button):
    page = open_ready(open_page, game)
    body = game.hall.bodies[HORSE]
    game.board.submit(lambda: body.place(body.pose._replace(x=-1.0, y=0.45)))
    expect(page.locator(".trouble")).to_contain_text("robot 2 (red horse) is lost")
    expect(page.locator("body[data-ready]")).to_have_count(0)
    if by_button:
        page.click("text=Place robot 2")
    else:
        page.dblclick("text=Place a robot")  # It acts once, and so stays switched on.
        page.mouse.click(**centre(page.locator(f'[data-robot="{HORSE}"] .disc')))
    click(page, "b0")
    wait_until_ready(page, "")
    assert game.hall.misplaced(game.table.goals) == []
