"""The operator's view with a second tab, a hasty hand and a loose cable, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.rcxhost.games.hammer.page.live import wait_for

pytestmark = pytest.mark.needs("chromium")


def test_a_second_tab_takes_the_steering_from_the_first(start_game, open_page):
    game = start_game().hide_arena()
    first, second = open_page(game.server.operators_url), open_page(game.server.operators_url)
    first.locator("tr[data-robot=bug1]").get_by_text("Steer").click()
    expect(first.locator("#steering")).to_contain_text("You steer bug1")
    expect(second.locator("#steered-elsewhere")).to_have_text("bug1 is steered from another page.")
    second.locator("tr[data-robot=bug1]").get_by_text("Steer").click()
    expect(first.locator("#steering")).to_be_hidden()
    expect(first.locator("#robots [aria-pressed=true]")).to_have_count(0)
    first.keyboard.down("ArrowLeft")
    second.keyboard.down("ArrowUp")
    wait_for(lambda: game.keys("bug1") == ["up"])
    second.close()
    expect(first.locator("#steered-elsewhere")).to_be_empty()
    expect(first.locator("#steering")).to_be_hidden()


def test_a_double_click_sends_one_message(start_game, open_page):
    game = start_game()
    heard, receive = [], game.site.receive
    game.site.receive = lambda client, message: (heard.append(message["type"]), receive(client, message))
    page = open_page(game.server.operators_url)
    bug = page.locator("tr[data-robot=bug1]")
    page.locator("#bugs button").dblclick()
    expect(page.locator("#bugs button")).to_have_attribute("aria-pressed", "true")
    bug.get_by_text("Steer").dblclick()
    expect(page.locator("#steering")).to_be_visible()
    bug.get_by_text("Flash").dblclick()
    page.get_by_role("button", name="Hard").press("Enter")
    wait_for(lambda: "difficulty" in heard)
    assert heard == ["player", "steer", "flash", "difficulty"]


def test_the_lamp_test_needs_the_box_and_a_break(start_game, open_page):
    game = start_game(bugs=0).hide_arena()
    page = open_page(game.server.operators_url)
    button, lit = page.locator("#lamp-test"), page.locator("#targets .lit")
    game.rig.timeline.speed = 0.1  # So that the lamps stay on for long enough to be seen.
    button.click()
    expect(lit).not_to_have_count(0)
    game.rig.timeline.speed = 2.0
    game.play()
    expect(button).to_be_disabled()
    expect(lit).to_have_count(1)
    game.send("fault", name="box")
    expect(page.locator("#hardware")).to_contain_text("not connected")
    expect(lit).to_have_count(0)
    game.send("force_end")
    expect(page.locator("#stage")).to_have_text("FINAL")
    expect(button).to_be_disabled()
    game.send("fault", name="box", on=False)
    expect(button).to_be_enabled()
